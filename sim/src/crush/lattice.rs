//! How far each node has moved, and how scuffed it is.

use serde::{Deserialize, Serialize};

use super::grid::{At, Block, CHUNK_SIDE, Grid};
use crate::encoding;
use crate::math::{Fx, Vec3};
use crate::shared::{Digest, Shared, combine};

/// An offset counts in 1/8192 m, so an `i16` reaches 4 m.
const OFFSET_SHIFT: u32 = 32 - 13;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Node {
    offset: [i16; 3],
    pub(crate) wear: u8,
}

impl Node {
    pub(crate) fn new(displacement: [Fx; 3], wear: u8) -> Self {
        let steps = |distance: Fx| distance.to_bits() >> OFFSET_SHIFT;
        let offset =
            displacement.map(|it| steps(it).clamp(i16::MIN.into(), i16::MAX.into()) as i16);
        Self { offset, wear }
    }

    #[inline]
    pub(crate) fn displacement(self) -> Vec3 {
        Vec3::from_fn(|axis| Fx::from_bits(i64::from(self.offset[axis]) << OFFSET_SHIFT))
    }

    /// Rounds toward zero, so that left and right dent alike and no limit is passed.
    #[inline]
    pub(super) fn moved(mut self, axis: usize, distance: Fx) -> Self {
        let steps = distance.to_bits() / (1 << OFFSET_SHIFT);
        self.offset[axis] = self.offset[axis].saturating_add(steps as i16);
        self
    }
}

/// Indexed by Z, Y, then X.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
struct Chunk([[[Node; CHUNK_SIDE]; CHUNK_SIDE]; CHUNK_SIDE]);

impl Digest for Chunk {
    fn digest(&self) -> u64 {
        encoding::digest(self)
    }
}

/// Only damaged chunks exist, and an undamaged lattice has no list of them at all.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Lattice {
    chunks: Vec<Option<Shared<Chunk>>>,
}

impl Lattice {
    pub(crate) fn is_damaged(&self) -> bool {
        !self.chunks.is_empty()
    }

    pub(super) fn fits(&self, grid: &Grid) -> bool {
        self.chunks.is_empty() || self.chunks.len() == grid.chunk_count()
    }

    pub(crate) fn chunk_digest(&self, chunk: usize) -> Option<u64> {
        self.chunks.get(chunk)?.as_ref().map(Digest::digest)
    }

    #[inline]
    pub(crate) fn node(&self, grid: &Grid, at: At) -> Node {
        match self.chunks.get(grid.chunk_of(at)) {
            Some(Some(chunk)) => {
                chunk.0[at[2] % CHUNK_SIDE][at[1] % CHUNK_SIDE][at[0] % CHUNK_SIDE]
            }
            _ => Node::default(),
        }
    }

    /// Writing a node as it was leaves its chunk shared.
    #[inline]
    pub(crate) fn set(&mut self, grid: &Grid, at: At, node: Node) {
        if self.node(grid, at) != node {
            let [x, y, z] = at.map(|index| index % CHUNK_SIDE);
            self.chunks.resize(grid.chunk_count(), None);
            self.chunks[grid.chunk_of(at)]
                .get_or_insert_default()
                .edit()
                .0[z][y][x] = node;
        }
    }

    /// How far the metal that began at a point has moved.
    pub(crate) fn displacement(&self, grid: &Grid, rest: Vec3) -> Vec3 {
        if !self.is_damaged() {
            return Vec3::ZERO;
        }
        let weighted = grid
            .around(rest)
            .map(|(at, share)| self.node(grid, at).displacement() * share);
        weighted.fold(Vec3::ZERO, |sum, part| sum + part)
    }

    pub(crate) fn displacements(&self, grid: &Grid, block: Block) -> impl Iterator<Item = Vec3> {
        block.nodes().map(|at| self.node(grid, at).displacement())
    }

    /// Strips paint around a point. An amount of 1 takes the node at that point to bare metal.
    pub(crate) fn scuff(&mut self, grid: &Grid, rest: Vec3, amount: Fx) {
        for (at, share) in grid.around(rest) {
            let node = self.node(grid, at);
            let added = (amount * share * i64::from(u8::MAX))
                .round()
                .saturating_to_num();
            self.set(
                grid,
                at,
                Node {
                    wear: node.wear.saturating_add(added),
                    ..node
                },
            );
        }
    }
}

impl Digest for Lattice {
    fn digest(&self) -> u64 {
        combine(
            self.chunks
                .iter()
                .map(|chunk| chunk.as_ref().map_or(0, Digest::digest)),
        )
    }
}
