//! Boxes that lie along the axes, and their faces.

use serde::{Deserialize, Serialize};

use super::{Fx, Mat3, Vec3, places_in, signed_like};

/// A box along the axes of some frame.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Bounds {
    pub min: Vec3,
    pub max: Vec3,
}

impl Bounds {
    /// The box with these two opposite corners.
    pub fn spanning(a: Vec3, b: Vec3) -> Self {
        Self {
            min: a.zip(b, Fx::min),
            max: a.zip(b, Fx::max),
        }
    }

    #[inline]
    pub(crate) fn around(centre: Vec3, half: Vec3) -> Self {
        Self {
            min: centre - half,
            max: centre + half,
        }
    }

    #[inline]
    pub fn centre(&self) -> Vec3 {
        (self.min + self.max) / 2
    }

    #[inline]
    pub fn size(&self) -> Vec3 {
        self.max - self.min
    }

    #[inline]
    pub(crate) fn half(&self) -> Vec3 {
        self.size() / 2
    }

    #[inline]
    pub(crate) fn shifted(&self, by: Vec3) -> Self {
        Self {
            min: self.min + by,
            max: self.max + by,
        }
    }

    #[inline]
    pub(crate) fn grown(&self, by: Fx) -> Self {
        Self {
            min: self.min - Vec3::splat(by),
            max: self.max + Vec3::splat(by),
        }
    }

    #[inline]
    pub(crate) fn joined(&self, other: &Self) -> Self {
        Self {
            min: self.min.zip(other.min, Fx::min),
            max: self.max.zip(other.max, Fx::max),
        }
    }

    /// The point of the box that is closest to `point`.
    #[inline]
    pub(crate) fn nearest(&self, point: Vec3) -> Vec3 {
        point.zip(self.min, Fx::max).zip(self.max, Fx::min)
    }

    pub(crate) fn contains(&self, point: Vec3) -> bool {
        self.nearest(point) == point
    }

    /// Whether it is a proper box, with no side further than `limit` from the origin.
    pub(crate) fn is_within(&self, limit: Fx) -> bool {
        self.min.fits(limit)
            && self.max.fits(limit)
            && (0..3).all(|axis| self.min[axis] <= self.max[axis])
    }

    /// How far two boxes overlap along each axis; negative across a gap.
    #[inline]
    pub(crate) fn overlap(&self, other: &Self) -> Vec3 {
        self.max.zip(other.max, Fx::min) - self.min.zip(other.min, Fx::max)
    }

    /// The box around this one once it is turned and moved.
    #[inline]
    pub(crate) fn placed(&self, origin: Vec3, basis: &Mat3) -> Self {
        Self::around(
            origin + basis.to_world(self.centre()),
            basis.abs().to_world(self.half()),
        )
    }

    /// Corner 0 to 7: each bit chooses the high end of one axis.
    #[inline]
    pub(crate) fn corner(&self, index: u8) -> Vec3 {
        Vec3::from_fn(|axis| {
            if index >> axis & 1 == 1 {
                self.max[axis]
            } else {
                self.min[axis]
            }
        })
    }

    /// Where a face lies on its axis.
    #[inline]
    pub(crate) fn side(&self, face: Face) -> Fx {
        if face.high {
            self.max[face.axis]
        } else {
            self.min[face.axis]
        }
    }

    /// Moves one face inward.
    pub(crate) fn inset(&mut self, face: Face, depth: Fx) {
        if face.high {
            self.max[face.axis] -= depth
        } else {
            self.min[face.axis] += depth
        }
    }
}

/// One of the six faces of a box.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Face {
    pub(crate) axis: usize,
    pub(crate) high: bool,
}

impl Face {
    pub(crate) const LEFT: Self = Self {
        axis: 0,
        high: false,
    };
    pub(crate) const RIGHT: Self = Self {
        axis: 0,
        high: true,
    };
    pub(crate) const BOTTOM: Self = Self {
        axis: 1,
        high: false,
    };
    pub(crate) const TOP: Self = Self {
        axis: 1,
        high: true,
    };
    pub(crate) const FRONT: Self = Self {
        axis: 2,
        high: false,
    };
    pub(crate) const REAR: Self = Self {
        axis: 2,
        high: true,
    };
    pub(crate) const ALL: [Self; 6] = [
        Self::LEFT,
        Self::RIGHT,
        Self::BOTTOM,
        Self::TOP,
        Self::FRONT,
        Self::REAR,
    ];

    /// Of the two faces on an axis, the one that a direction leaves through.
    #[inline]
    pub(crate) fn on(axis: usize, direction: Vec3) -> Self {
        Self {
            axis,
            high: direction[axis] >= Fx::ZERO,
        }
    }

    /// The face that looks most nearly in a direction.
    #[inline]
    pub(crate) fn toward(direction: Vec3) -> Self {
        Self::on(direction.dominant_axis(), direction)
    }

    pub(crate) fn opposite(self) -> Self {
        Self {
            high: !self.high,
            ..self
        }
    }

    /// The two axes that lie in the face.
    #[inline]
    pub(crate) fn lateral_axes(self) -> [usize; 2] {
        [[1, 2], [2, 0], [0, 1]][self.axis]
    }

    /// Turns a length out of the face into one along its axis, or back.
    #[inline]
    pub(crate) fn outward(self, length: Fx) -> Fx {
        signed_like(length, if self.high { Fx::ONE } else { Fx::NEG_ONE })
    }

    /// How far a displacement goes into the face.
    #[inline]
    pub(crate) fn depth(self, displacement: Vec3) -> Fx {
        -self.outward(displacement[self.axis])
    }

    pub(crate) fn normal(self) -> Vec3 {
        Vec3::along(self.axis, self.outward(Fx::ONE))
    }

    /// The [`Bounds::corner`] indices of the face, in order around it.
    #[inline]
    pub(crate) fn corners(self) -> [u8; 4] {
        let [u, v] = self.lateral_axes().map(|axis| 1 << axis);
        let base = u8::from(self.high) << self.axis;
        [base, base | u, base | u | v, base | v]
    }

    pub(crate) fn index(self) -> usize {
        self.axis * 2 + usize::from(self.high)
    }
}

/// A set of a box's faces.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Faces(u8);

impl Faces {
    #[inline]
    pub(crate) fn has(self, face: Face) -> bool {
        self.0 >> face.index() & 1 == 1
    }

    #[inline]
    pub(crate) fn is_empty(self) -> bool {
        self.0 == 0
    }

    #[inline]
    pub(crate) fn with(self, face: Face) -> Self {
        Self(self.0 | 1 << face.index())
    }

    #[inline]
    pub(crate) fn iter(self) -> impl Iterator<Item = Face> {
        places_in(self.0.into()).map_while(|place| Face::ALL.get(place).copied())
    }

    pub(crate) fn those(mut belongs: impl FnMut(Face) -> bool) -> Self {
        let faces = Face::ALL.into_iter().filter(|&face| belongs(face));
        faces.fold(Self::default(), Self::with)
    }
}
