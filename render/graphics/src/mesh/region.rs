//! Convex volumes that pick out a piece of a skin.

use std::f32::consts::PI;

use bevy::math::bounding::Aabb3d;
use bevy::prelude::*;

/// Facets in a half turn of a round corner.
const CORNER_FACETS: f32 = 6.0;

/// Everything on or behind a plane.
#[derive(Clone, Copy, Debug)]
pub(super) struct HalfSpace {
    normal: Vec3,
    offset_m: f32,
}

impl HalfSpace {
    fn through(point: Vec3, normal: Vec3) -> Self {
        Self {
            normal,
            offset_m: normal.dot(point),
        }
    }

    /// How far outside a point is.
    pub(super) fn distance(&self, point: Vec3) -> f32 {
        self.normal.dot(point) - self.offset_m
    }
}

/// A convex prism.
#[derive(Clone, Debug)]
pub(crate) struct Region {
    /// The sides, and last the two ends.
    pub(super) planes: Vec<HalfSpace>,
    pub(super) bounds: Aabb3d,
}

impl Region {
    /// The prism that reaches `reach_m` each way along `axis` from a convex outline, with its corners rounded.
    pub(crate) fn prism(outline: &[Vec3], axis: Vec3, reach_m: f32, round_m: f32) -> Self {
        let centre = outline.iter().sum::<Vec3>() / outline.len() as f32;
        let outward = |from: Vec3, to: Vec3| {
            let normal = (to - from).cross(axis).normalize_or_zero();
            normal * normal.dot(from - centre).signum()
        };
        let mut planes = Vec::new();
        for (index, &corner) in outline.iter().enumerate() {
            let before = outward(outline[(index + outline.len() - 1) % outline.len()], corner);
            let after = outward(corner, outline[(index + 1) % outline.len()]);
            planes.push(HalfSpace::through(corner, after));
            if round_m > 0.0 {
                planes.extend(corner_planes(corner, before, after, round_m));
            }
        }
        planes.extend([axis, -axis].map(|end| HalfSpace::through(centre + end * reach_m, end)));
        let ends = outline
            .iter()
            .flat_map(|&corner| [corner + axis * reach_m, corner - axis * reach_m]);
        Self {
            planes,
            bounds: Aabb3d::from_point_cloud(Isometry3d::IDENTITY, ends),
        }
    }

    /// A box, with the four edges that run along `axis` rounded. The axis is one of the box's own.
    pub(crate) fn cuboid(min: Vec3, max: Vec3, axis: Vec3, round_m: f32) -> Self {
        let (centre, half, along) = (min.midpoint(max), (max - min) / 2.0, axis.abs());
        let (across, up) = (along.zxy() * half, along.yzx() * half);
        let outline = [
            centre - across - up,
            centre + across - up,
            centre + across + up,
            centre - across + up,
        ];
        Self::prism(
            &outline,
            along,
            half.dot(along),
            round_m.min(across.length()).min(up.length()),
        )
    }

    /// The same, with every side moved out. A negative margin shrinks it.
    pub(crate) fn grown(&self, margin_m: f32) -> Self {
        let planes = self.planes.iter().map(|plane| HalfSpace {
            offset_m: plane.offset_m + margin_m,
            ..*plane
        });
        // A sharp corner moves further than its sides do.
        let reach_m = 3.0 * margin_m.max(0.0);
        Self {
            planes: planes.collect(),
            bounds: Aabb3d {
                min: self.bounds.min - reach_m,
                max: self.bounds.max + reach_m,
            },
        }
    }

    pub(crate) fn contains(&self, point: Vec3) -> bool {
        self.planes
            .iter()
            .rev()
            .all(|plane| plane.distance(point) <= 0.0)
    }

    /// How far inside its outline a point is.
    pub(crate) fn inset(&self, point: Vec3) -> f32 {
        self.planes
            .iter()
            .rev()
            .skip(2)
            .map(|plane| -plane.distance(point))
            .fold(f32::MAX, f32::min)
    }
}

/// Planes that touch the circle which fits in a corner between sides with these outward normals.
fn corner_planes(
    corner: Vec3,
    before: Vec3,
    after: Vec3,
    radius_m: f32,
) -> impl Iterator<Item = HalfSpace> {
    let centre = corner - (before + after) * radius_m / (1.0 + before.dot(after)).max(0.05);
    let turn_rad = before.dot(after).clamp(-1.0, 1.0).acos();
    let facets = (turn_rad / PI * CORNER_FACETS * (radius_m / 0.05).clamp(1.0, 2.5)).round() as u32;
    (1..facets).map(move |facet| {
        let share = facet as f32 / facets as f32;
        let normal = (before * ((1.0 - share) * turn_rad).sin() + after * (share * turn_rad).sin())
            .normalize_or_zero();
        HalfSpace::through(centre + normal * radius_m, normal)
    })
}
