//! The height, slope and surface of the ground at any place.
//!
//! Heights are interpolated bilinearly. Unlike triangles, that has no diagonal to favour a direction,
//! and no inner edges for a body to catch on.

use crate::definition::{HEIGHT_STEPS_PER_METRE, Terrain};
use crate::math::{Bounds, Fx, Vec3, lerp, ratio};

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
            Self::Plane { gradient, .. } => -at[1] * *gradient,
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

    /// How far the ground under a box rises, at most, above the plane that touches it at `centre`. It is
    /// unknown for a box that is too large to be worth the search, or that reaches past the rim.
    pub(crate) fn rise_under(&self, bounds: &Bounds, centre: Vec3, ground: &Ground) -> Option<Fx> {
        const MOST_POINTS: usize = 256;
        let Self::Heightfield {
            points,
            spacing,
            heights,
            ..
        } = self
        else {
            return Some(Fx::ZERO);
        };
        let per_metre = spacing.recip();
        let position = |far_m: Fx, axis: usize| far_m * per_metre + middle(points[axis]);
        let span = |low_m: Fx, high_m: Fx, axis: usize| {
            let [low, high] = [low_m, high_m].map(|far_m| whole(position(far_m, axis)));
            (low >= 0 && high + 1 < i64::from(points[axis]))
                .then(|| low as usize..high as usize + 2)
        };
        let columns = span(bounds.min.x, bounds.max.x, 0)?;
        let rows = span(bounds.min.z, bounds.max.z, 1)?;
        if columns.len() * rows.len() > MOST_POINTS {
            return None;
        }
        let drop_m = ground.normal * ratio(*spacing, ground.normal.y);
        let first_m =
            drop_m.x * (Fx::ONE * columns.start as i64 - position(centre.x, 0)) - ground.height;
        let highest_in = |row: usize| {
            let start_m = first_m + drop_m.z * (Fx::ONE * row as i64 - position(centre.z, 1));
            let steps = heights[row * usize::from(points[0])..][columns.clone()].iter();
            (steps
                .zip(0..)
                .map(|(&steps, column): (_, i64)| metres(steps) + start_m + drop_m.x * column))
            .max()
        };
        rows.filter_map(highest_in).max()
    }

    pub(crate) fn is_plane(&self) -> bool {
        matches!(self, Self::Plane { .. })
    }
}

/// Where the origin lies along a row of points.
#[inline(always)]
fn middle(points: u16) -> Fx {
    Fx::ONE / 2 * (i64::from(points) - 1)
}

#[inline(always)]
fn whole(position: Fx) -> i64 {
    position.to_bits() >> Fx::FRAC_NBITS
}

#[inline(always)]
fn metres(steps: i32) -> Fx {
    Fx::ONE / i64::from(HEIGHT_STEPS_PER_METRE) * i64::from(steps)
}

impl Patch {
    #[inline(always)]
    fn new(at: [Fx; 2], points: [u16; 2], spacing: Fx, heights: &[i32]) -> Self {
        let per_metre = spacing.recip();
        let locate = |axis: usize| {
            let position = at[axis] * per_metre + middle(points[axis]);
            let inside = position
                .min(middle(points[axis]) * 2 - Fx::DELTA)
                .max(Fx::ZERO);
            let scale = if inside == position {
                per_metre
            } else {
                Fx::ZERO
            };
            (whole(inside) as usize, inside.frac(), scale)
        };
        let ((column, across_x, scale_x), (row, across_z, scale_z)) = (locate(0), locate(1));
        let index = |x: usize, z: usize| (row + z) * usize::from(points[0]) + column + x;
        let height = |x, z| metres(heights[index(x, z)]);
        Self {
            corners: [[height(0, 0), height(1, 0)], [height(0, 1), height(1, 1)]],
            across: [across_x, across_z],
            scale: [scale_x, scale_z],
            nearest: index(whole(across_x * 2) as usize, whole(across_z * 2) as usize),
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
