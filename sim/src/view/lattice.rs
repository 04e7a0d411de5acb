//! A body's dents and paint wear.

use super::floats;
use crate::crush::{Grid, Node, Shell};
use crate::math::Fx;
use crate::shared::Shared;

/// A lattice as it was at one tick. Cloning it is cheap.
///
/// Chunks are 4x4x4 nodes. Chunks, and the nodes within one, are ordered X first, then Y, then Z.
#[derive(Clone, Debug)]
pub struct LatticeView {
    pub(super) shell: Shared<Shell>,
    pub(super) grid: Grid,
}

/// One node of a lattice.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct NodeView {
    /// How far it has moved, in model space.
    pub offset_m: [f32; 3],
    /// 0 is whole paint, and 1 is bare metal.
    pub wear: f32,
}

impl Default for LatticeView {
    /// A single undamaged chunk.
    fn default() -> Self {
        Self::undamaged([4; 3])
    }
}

impl LatticeView {
    /// A lattice for [`Self::set_chunk`] to fill. Each side is rounded up to whole chunks.
    pub fn undamaged(resolution: [u8; 3]) -> Self {
        Self {
            shell: Shared::default(),
            grid: Grid::without_size(resolution),
        }
    }

    /// Replaces a chunk's nodes, in the order of [`Self::chunk_nodes`]. A chunk beyond the last is ignored.
    pub fn set_chunk(&mut self, chunk: usize, nodes: impl IntoIterator<Item = NodeView>) {
        if chunk >= self.chunk_count() {
            return;
        }
        let lattice = &mut self.shell.edit().lattice;
        for (at, node) in self.grid.chunk_block(chunk).nodes().zip(nodes) {
            let offset = |metres: f32| Fx::from_bits((metres * Fx::ONE.to_bits() as f32) as i64);
            let wear = (node.wear * f32::from(u8::MAX)).round() as u8;
            lattice.set(&self.grid, at, Node::new(node.offset_m.map(offset), wear));
        }
    }

    /// Whether any node has moved or lost paint.
    pub fn is_damaged(&self) -> bool {
        self.shell.lattice.is_damaged()
    }

    /// How many chunks it has, damaged or not.
    pub fn chunk_count(&self) -> usize {
        self.grid.chunk_count()
    }

    /// A hash that changes whenever the chunk does; none for an untouched chunk.
    pub fn chunk_hash(&self, chunk: usize) -> Option<u64> {
        self.shell.lattice.chunk_digest(chunk)
    }

    /// The nodes of a chunk, with their places in the grid.
    pub fn chunk_nodes(&self, chunk: usize) -> impl Iterator<Item = ([u8; 3], NodeView)> {
        let places = self
            .grid
            .chunk_block(chunk)
            .nodes()
            .map(|at| at.map(|index| index as u8));
        places.map(|at| (at, self.node(at)))
    }

    /// The node at a place in the grid. Outside the grid nothing is damaged.
    pub fn node(&self, at: [u8; 3]) -> NodeView {
        let at = at.map(usize::from);
        if (0..3).any(|axis| at[axis] >= self.grid.nodes[axis]) {
            return NodeView::default();
        }
        let node = self.shell.lattice.node(&self.grid, at);
        NodeView {
            offset_m: floats(node.displacement()),
            wear: f32::from(node.wear) / f32::from(u8::MAX),
        }
    }
}
