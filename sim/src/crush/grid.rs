//! Where the nodes of a lattice are before any damage.

use crate::math::{Bounds, Face, Fx, Vec3, fx, lerp};

/// Nodes along each side of a chunk.
pub(crate) const CHUNK_SIDE: usize = 4;

/// A node's position in the grid.
pub(crate) type At = [usize; 3];

#[derive(Clone, Copy, Debug)]
pub(crate) struct Grid {
    pub(crate) nodes: [usize; 3],
    pub(crate) spacing: Vec3,
    origin: Vec3,
    per_metre: Vec3,
}

/// A block of nodes, both ends included.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Block {
    pub(super) low: At,
    pub(super) high: At,
}

impl Grid {
    pub(super) fn new(bounds: &Bounds, resolution: [u8; 3]) -> Self {
        let spacing = Vec3::from_fn(|axis| bounds.size()[axis] / i64::from(resolution[axis] - 1));
        Self {
            nodes: resolution.map(usize::from),
            spacing,
            origin: bounds.min,
            per_metre: spacing.map(Fx::recip),
        }
    }

    /// A grid that only numbers its nodes, and has no size.
    pub(crate) fn without_size(resolution: [u8; 3]) -> Self {
        Self {
            nodes: resolution.map(|side| usize::from(side).next_multiple_of(CHUNK_SIDE)),
            spacing: Vec3::ZERO,
            origin: Vec3::ZERO,
            per_metre: Vec3::ZERO,
        }
    }

    pub(crate) fn chunk_count(&self) -> usize {
        self.nodes.iter().product::<usize>() / CHUNK_SIDE.pow(3)
    }

    /// The chunk that holds a node.
    #[inline]
    pub(crate) fn chunk_of(&self, at: At) -> usize {
        let strides = self.chunk_strides();
        (0..3)
            .map(|axis| at[axis] / CHUNK_SIDE * strides[axis])
            .sum()
    }

    /// How a chunk's number changes from one to the next along each axis.
    #[inline]
    pub(super) fn chunk_strides(&self) -> [usize; 3] {
        let (across, up) = (self.nodes[0] / CHUNK_SIDE, self.nodes[1] / CHUNK_SIDE);
        [1, across, across * up]
    }

    /// The nodes of a chunk.
    pub(crate) fn chunk_block(&self, chunk: usize) -> Block {
        let [across, up, _] = self.nodes.map(|count| count / CHUNK_SIDE);
        let low =
            [chunk % across, chunk / across % up, chunk / across / up].map(|n| n * CHUNK_SIDE);
        Block {
            low,
            high: low.map(|index| index + CHUNK_SIDE - 1),
        }
    }

    /// A node's place in the order of [`Self::whole`].
    #[inline]
    pub(super) fn index_of(&self, [x, y, z]: At) -> usize {
        (z * self.nodes[1] + y) * self.nodes[0] + x
    }

    pub(crate) fn whole(&self) -> Block {
        Block {
            low: [0; 3],
            high: self.nodes.map(|count| count - 1),
        }
    }

    #[inline]
    pub(crate) fn position(&self, at: At) -> Vec3 {
        self.origin + Vec3::from_fn(|axis| self.spacing[axis] * at[axis] as i64)
    }

    /// A point in units of nodes, kept within the grid.
    #[inline]
    fn coordinates(&self, point: Vec3) -> Vec3 {
        let free = (point - self.origin).scaled(self.per_metre);
        Vec3::from_fn(|axis| {
            free[axis]
                .min(Fx::ONE * (self.nodes[axis] as i64 - 1) - Fx::DELTA)
                .max(Fx::ZERO)
        })
    }

    /// The lowest of the eight nodes around a point, and how far beyond it the point lies, in units of nodes.
    #[inline(always)]
    pub(super) fn locate(&self, point: Vec3) -> (At, Vec3) {
        let place = self.coordinates(point);
        // The coordinates are never negative.
        let low = |axis: usize| (place[axis].to_bits() >> Fx::FRAC_NBITS) as usize;
        ([low(0), low(1), low(2)], place.map(Fx::frac))
    }

    /// The nodes nearest to a box. Ties go outward, so that a mirrored box gets mirrored nodes.
    pub(crate) fn block(&self, bounds: &Bounds) -> Block {
        let (low, high) = (self.coordinates(bounds.min), self.coordinates(bounds.max));
        Block {
            low: [0, 1, 2].map(|axis| (low[axis] + fx!(0.499)).to_num()),
            high: [0, 1, 2].map(|axis| (high[axis] + fx!(0.501)).to_num()),
        }
    }

    /// A value of the nodes, blended trilinearly at a point.
    #[inline]
    pub(super) fn blend(&self, point: Vec3, value: impl Fn(usize) -> Fx) -> Fx {
        let (low, beyond) = self.locate(point);
        let (first, up) = (self.index_of(low), self.nodes[0]);
        let line = |start: usize| lerp(value(start), value(start + 1), beyond.x);
        let sheet = |start: usize| lerp(line(start), line(start + up), beyond.y);
        lerp(sheet(first), sheet(first + up * self.nodes[1]), beyond.z)
    }

    /// The eight nodes around a point, with their trilinear weights.
    #[inline]
    pub(super) fn around(&self, point: Vec3) -> impl Iterator<Item = (At, Fx)> {
        let (low, beyond) = self.locate(point);
        let sides = |axis: usize| {
            [
                (low[axis], Fx::ONE - beyond[axis]),
                (low[axis] + 1, beyond[axis]),
            ]
        };
        let (x, y, z) = (sides(0), sides(1), sides(2));
        (0..8).map(move |corner: usize| {
            let (x, y, z) = (x[corner & 1], y[corner >> 1 & 1], z[corner >> 2]);
            ([x.0, y.0, z.0], x.1 * y.1 * z.1)
        })
    }
}

impl Block {
    /// Every node, X first.
    pub(crate) fn nodes(self) -> impl Iterator<Item = At> {
        let along = move |axis: usize| self.low[axis]..self.high[axis] + 1;
        along(2).flat_map(move |z| along(1).flat_map(move |y| along(0).map(move |x| [x, y, z])))
    }

    pub(super) fn joined(self, other: Self) -> Self {
        Self {
            low: [0, 1, 2].map(|axis| self.low[axis].min(other.low[axis])),
            high: [0, 1, 2].map(|axis| self.high[axis].max(other.high[axis])),
        }
    }

    pub(super) fn meets(&self, other: &Self) -> bool {
        (0..3).all(|axis| self.low[axis] <= other.high[axis] && other.low[axis] <= self.high[axis])
    }

    /// The index of a face's layer of nodes.
    pub(super) fn end(&self, face: Face) -> usize {
        if face.high {
            self.high[face.axis]
        } else {
            self.low[face.axis]
        }
    }

    /// This block, flattened to one index on an axis.
    pub(super) fn layer(mut self, axis: usize, index: usize) -> Self {
        (self.low[axis], self.high[axis]) = (index, index);
        self
    }

    pub(super) fn face(self, face: Face) -> Self {
        self.layer(face.axis, self.end(face))
    }
}
