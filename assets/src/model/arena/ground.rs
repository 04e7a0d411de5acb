//! Turns a model's ground into heights and surfaces of the terrain, which the game then draws as its own.

use crumple_sim::definition::{Fx, HEIGHT_STEPS_PER_METRE, Terrain};
use glam::{Vec2, Vec3Swizzles};

use crate::model::Cause;
use crate::model::extent::Extent;
use crate::model::facet::Facet;

/// An unnamed piece is ground if it covers this much, and lies no higher than this.
const FLOOR_M2: f32 = 200.0;
const FLOOR_HEIGHT_M: f32 = 0.1;
/// A face is a slope, and no wall, if its normal rises at least this much.
const SLOPE: f32 = 0.3;
/// How many times points of the terrain may be tried against triangles.
const MAX_TRIES: usize = 8_000_000;
/// So that a point on a triangle's edge is inside it.
const SLACK: f32 = 1e-3;

/// Whether a piece is broad, and is either all slopes that come down to height zero, or a slab that ends there.
pub(super) fn is_a_floor(piece: &[Facet]) -> bool {
    let normals = || piece.iter().map(|facet| facet.face.area_normal());
    let covered_m2: f32 = normals().map(|normal| normal.y.max(0.0)).sum();
    let is_all_slopes = normals().all(|normal| normal.y > SLOPE * normal.length());
    let Extent { min, max } = Extent::of(piece);
    covered_m2 >= FLOOR_M2 && if is_all_slopes { min.y } else { max.y } <= FLOOR_HEIGHT_M
}

pub(super) fn height(terrain: &Terrain, at: Vec2) -> f32 {
    terrain.height(at.to_array().map(Fx::from_num)).to_num()
}

/// Raises each point by the height of the highest facet over it, and gives it that facet's surface.
pub(super) fn lay(
    ground: &[Facet],
    surface_of_materials: &[Option<u8>],
    terrain: &mut Terrain,
) -> Result<(), Cause> {
    let Terrain::Heightfield {
        points,
        spacing,
        heights,
        surfaces,
    } = terrain
    else {
        return Ok(());
    };
    let last = Vec2::from(points.map(f32::from)) - 1.0;
    let mut tops: Vec<Option<(f32, usize)>> = vec![None; heights.len()];
    let mut tries = 0;
    for facet in ground {
        let corners = facet.face.positions();
        let [a, b, c] = corners.map(|at| at.xz() / spacing.to_num::<f32>() + last / 2.0);
        let whole = (b - a).perp_dot(c - a);
        let first = a
            .min(b)
            .min(c)
            .floor()
            .clamp(Vec2::ZERO, last)
            .as_usizevec2();
        let end = a
            .max(b)
            .max(c)
            .ceil()
            .clamp(Vec2::ZERO, last)
            .as_usizevec2()
            + 1;
        tries += (end - first).element_product();
        if tries > MAX_TRIES {
            return Err("has ground of too many large triangles over each other".into());
        }
        for (row, column) in (first.y..end.y).flat_map(|y| (first.x..end.x).map(move |x| (y, x))) {
            let at = Vec2::new(column as f32, row as f32);
            let shares = [(b, c), (c, a), (a, b)].map(|(p, q)| (p - at).perp_dot(q - at) / whole);
            // A wall has no area from above, and its shares fail this.
            if shares.iter().all(|it| (-SLACK..=1.0 + SLACK).contains(it)) {
                let height_m = corners
                    .iter()
                    .zip(shares)
                    .map(|(at, share)| at.y * share)
                    .sum();
                let top = &mut tops[row * usize::from(points[0]) + column];
                // Of two that are level, the later is a road laid on a field.
                if top.is_none_or(|(highest_m, _)| height_m > highest_m - SLACK) {
                    *top = Some((height_m, facet.material));
                }
            }
        }
    }
    for ((top, height), surface) in tops.into_iter().zip(heights).zip(surfaces) {
        if let Some((height_m, material)) = top {
            let steps = (height_m * HEIGHT_STEPS_PER_METRE as f32).round() as i32;
            *height = height.saturating_add(steps);
            *surface = surface_of_materials[material].unwrap_or(*surface);
        }
    }
    Ok(())
}
