//! The height, slope and surface of the ground at any place.
//!
//! Heights are interpolated bilinearly. Unlike triangles, that has no diagonal to favour a direction,
//! and no inner edges for a body to catch on.

use crate::definition::{HEIGHT_STEPS_PER_METRE, Terrain};
use crate::math::{Fx, Vec3, lerp};

/// The ground under a point.
#[derive(Clone, Copy)]
pub(crate) struct Ground {
    pub(crate) height: Fx,
    pub(crate) normal: Vec3,
    pub(crate) surface: u8,
}

/// The four heights around a place, and how far across them it is.
struct Patch {
    corners: [[Fx; 2]; 2],
    across: [Fx; 2],
    /// Squares for each metre, or zero beyond the rim, where the ground no longer changes.
    scale: [Fx; 2],
    nearest: usize,
}

impl Terrain {
    /// The height of the ground at `[x, z]`.
    #[inline]
    pub fn height(&self, at: [Fx; 2]) -> Fx {
        match self {
            Self::Plane { gradient, .. } => -at[1] * gradient,
            Self::Heightfield {
                points,
                spacing,
                heights,
                ..
            } => Patch::new(at, *points, *spacing, heights).height(),
        }
    }

    #[inline]
    pub(crate) fn height_under(&self, point: Vec3) -> Fx {
        self.height([point.x, point.z])
    }

    pub(crate) fn under(&self, point: Vec3) -> Ground {
        let (height, rise, surface) = match self {
            Self::Plane { gradient, surface } => {
                (self.height_under(point), [Fx::ZERO, -*gradient], *surface)
            }
            Self::Heightfield {
                points,
                spacing,
                heights,
                surfaces,
            } => {
                let patch = Patch::new([point.x, point.z], *points, *spacing, heights);
                (patch.height(), patch.rise(), surfaces[patch.nearest])
            }
        };
        let normal = match rise {
            level if level == [Fx::ZERO; 2] => Vec3::Y,
            [x, z] => Vec3::new(-x, Fx::ONE, -z).direction().unwrap_or(Vec3::Y),
        };
        Ground {
            height,
            normal,
            surface,
        }
    }

    /// The turn that stands something upright on the ground at `[x, z]`.
    pub fn tilt(&self, at: [Fx; 2]) -> crate::math::Quat {
        crate::math::Quat::between(
            Vec3::Y,
            self.under(Vec3::new(at[0], Fx::ZERO, at[1])).normal,
        )
    }

    pub(crate) fn is_plane(&self) -> bool {
        matches!(self, Self::Plane { .. })
    }
}

impl Patch {
    #[inline(always)]
    fn new(at: [Fx; 2], points: [u16; 2], spacing: Fx, heights: &[i32]) -> Self {
        // A 64-bit division, where `Fx`'s own needs 128 bits. The spacing is at least a quarter metre.
        let per_metre = Fx::from_bits(((1 << 62) / spacing.to_bits()) << 2);
        let locate = |axis: usize| {
            let squares = Fx::from_num(points[axis] - 1);
            let position = at[axis] * per_metre + squares / 2;
            let inside = position.clamp(Fx::ZERO, squares - Fx::DELTA);
            let scale = if inside == position {
                per_metre
            } else {
                Fx::ZERO
            };
            (inside.to_num::<usize>(), inside.frac(), scale)
        };
        let ((column, across_x, scale_x), (row, across_z, scale_z)) = (locate(0), locate(1));
        let index = |x: usize, z: usize| (row + z) * usize::from(points[0]) + column + x;
        let height = |x, z| Fx::from_num(heights[index(x, z)]) / i64::from(HEIGHT_STEPS_PER_METRE);
        Self {
            corners: [[height(0, 0), height(1, 0)], [height(0, 1), height(1, 1)]],
            across: [across_x, across_z],
            scale: [scale_x, scale_z],
            nearest: index(across_x.round().to_num(), across_z.round().to_num()),
        }
    }

    #[inline(always)]
    fn height(&self) -> Fx {
        let along = |row: [Fx; 2]| lerp(row[0], row[1], self.across[0]);
        lerp(
            along(self.corners[0]),
            along(self.corners[1]),
            self.across[1],
        )
    }

    /// Metres of rise for each metre along X and Z.
    fn rise(&self) -> [Fx; 2] {
        let [[a, b], [c, d]] = self.corners;
        [
            lerp(b - a, d - c, self.across[1]) * self.scale[0],
            lerp(c - a, d - b, self.across[0]) * self.scale[1],
        ]
    }
}
