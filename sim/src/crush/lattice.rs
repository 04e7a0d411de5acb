//! How far each node has moved, and how scuffed it is.

use arrayvec::ArrayVec;
use serde::{Deserialize, Serialize};

use super::chunk::{Chunk, Node, OFFSET_SHIFT};
use super::grid::{At, Block, CHUNK_SIDE, Grid};
use crate::math::{Face, Fx, Vec3};
use crate::shared::{Digest, Shared, combine};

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

    #[inline(always)]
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
            *self.node_mut(grid, at) = node;
        }
    }

    #[inline(always)]
    pub(super) fn node_mut(&mut self, grid: &Grid, at: At) -> &mut Node {
        if self.chunks.is_empty() {
            self.chunks.resize(grid.chunk_count(), None);
        }
        let chunk = self.chunks[grid.chunk_of(at)]
            .get_or_insert_default()
            .edit();
        &mut chunk.0[at[2] % CHUNK_SIDE][at[1] % CHUNK_SIDE][at[0] % CHUNK_SIDE]
    }

    /// How far the metal that began at a point has moved.
    pub(crate) fn displacement(&self, grid: &Grid, rest: Vec3) -> Vec3 {
        if !self.is_damaged() {
            return Vec3::ZERO;
        }
        // The hottest reader of the lattice, so it blends whole steps with 16-bit shares.
        const SHARE_BITS: u32 = 16;
        let place = grid.coordinates(rest);
        let (low, beyond) = (
            |axis: usize| (place[axis].to_bits() >> Fx::FRAC_NBITS) as usize,
            |axis: usize| place[axis].frac().to_bits() >> (Fx::FRAC_NBITS - SHARE_BITS),
        );
        let blend = |axis: usize, [a, b]: [[i64; 3]; 2]| {
            let (near, far) = ((1 << SHARE_BITS) - beyond(axis), beyond(axis));
            let part = |index: usize| a[index] * near + b[index] * far;
            [part(0), part(1), part(2)]
        };
        let steps = |x: usize, y: usize, z: usize| {
            let [x, y, z] = self.node(grid, [low(0) + x, low(1) + y, low(2) + z]).offset;
            [x.into(), y.into(), z.into()]
        };
        let sum = blend(
            2,
            [
                blend(
                    1,
                    [
                        blend(0, [steps(0, 0, 0), steps(1, 0, 0)]),
                        blend(0, [steps(0, 1, 0), steps(1, 1, 0)]),
                    ],
                ),
                blend(
                    1,
                    [
                        blend(0, [steps(0, 0, 1), steps(1, 0, 1)]),
                        blend(0, [steps(0, 1, 1), steps(1, 1, 1)]),
                    ],
                ),
            ],
        );
        Vec3::from_fn(|axis| Fx::from_bits(sum[axis] >> (3 * SHARE_BITS - OFFSET_SHIFT)))
    }

    /// How far a node has moved into a face.
    #[inline(always)]
    pub(super) fn depth(&self, grid: &Grid, at: At, face: Face) -> Fx {
        let steps = i64::from(self.node(grid, at).offset[face.axis]);
        -face.outward(Fx::from_bits(steps << OFFSET_SHIFT))
    }

    pub(crate) fn displacements(&self, grid: &Grid, block: Block) -> impl Iterator<Item = Vec3> {
        block.nodes().map(|at| self.node(grid, at).displacement())
    }

    /// The nodes that a scrape changes. An amount of 1 takes a node at that point to bare metal.
    pub(crate) fn scuffed(&self, grid: &Grid, rest: Vec3, amount: Fx) -> ArrayVec<(At, Node), 8> {
        let scuffed = |(at, share): (At, Fx)| {
            let (node, added) = (self.node(grid, at), amount * share * i64::from(u8::MAX));
            let wear = node.wear.saturating_add(added.round().saturating_to_num());
            (wear != node.wear).then_some((at, Node { wear, ..node }))
        };
        grid.around(rest).filter_map(scuffed).collect()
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
