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

/// The eight nodes around a point, X first, and how far between them it lies along each axis.
pub(super) struct Surround<'a> {
    nodes: [&'a Node; 8],
    shares: [i64; 3],
}

/// With shares this short, three blends of a node's offset fit 64 bits with no rounding.
const SHARE_BITS: u32 = 16;

impl Surround<'_> {
    #[inline(always)]
    pub(super) fn displacement(&self, axis: usize) -> Fx {
        let blend = |along: usize, near: i64, far: i64| {
            (near << SHARE_BITS).wrapping_add((far - near).wrapping_mul(self.shares[along]))
        };
        let steps = |corner: usize| i64::from(self.nodes[corner].offset[axis]);
        let line = |first: usize| blend(0, steps(first), steps(first + 1));
        let sheet = |first: usize| blend(1, line(first), line(first + 2));
        Fx::from_bits(blend(2, sheet(0), sheet(4)) >> (3 * SHARE_BITS - OFFSET_SHIFT))
    }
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
        let around = self.surround(grid, rest);
        Vec3::from_fn(|axis| around.displacement(axis))
    }

    /// The hottest reader of the lattice. It finds each side's chunk and node once, not once for each corner.
    #[inline(always)]
    pub(super) fn surround(&self, grid: &Grid, rest: Vec3) -> Surround<'_> {
        static UNDAMAGED: Chunk = Chunk(
            [[[Node {
                offset: [0; 3],
                wear: 0,
            }; CHUNK_SIDE]; CHUNK_SIDE]; CHUNK_SIDE],
        );
        let ((low, beyond), strides) = (grid.locate(rest), grid.chunk_strides());
        let sides = |axis: usize| {
            let side = |at: usize| (at / CHUNK_SIDE * strides[axis], at % CHUNK_SIDE);
            [side(low[axis]), side(low[axis] + 1)]
        };
        let (x, y, z) = (sides(0), sides(1), sides(2));
        let mut nodes = [&UNDAMAGED.0[0][0][0]; 8];
        for (corner, node) in nodes.iter_mut().enumerate() {
            let (x, y, z) = (x[corner & 1], y[corner >> 1 & 1], z[corner >> 2]);
            let chunk = self.chunks.get(x.0 + y.0 + z.0).and_then(Option::as_deref);
            *node = &chunk.unwrap_or(&UNDAMAGED).0[z.1][y.1][x.1];
        }
        let share = |axis: usize| beyond[axis].to_bits() >> (Fx::FRAC_NBITS - SHARE_BITS);
        Surround {
            nodes,
            shares: [share(0), share(1), share(2)],
        }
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
