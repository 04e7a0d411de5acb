//! Contact with the ground: the lowest corners of each cell against the height under them.

use arrayvec::ArrayVec;

use super::{Collider, Manifold, ManifoldPoint};
use crate::definition::Terrain;
use crate::math::{Bounds, Face, Fx, Vec3, fx};
use crate::physics::{NEAR_M, TICK_HZ};

/// How much steeper than under a body's middle uneven ground is taken to get within a tick.
const UNSEEN_GRADIENT: Fx = fx!(0.15);

/// Adds a collider's manifolds with the ground, and says which surface lies under it.
pub(crate) fn collide_with_ground(
    body: &Collider<'_>,
    terrain: &Terrain,
    found: &mut Vec<Manifold>,
) -> u8 {
    let ground = terrain.under(body.origin);
    let uneven_mps = if terrain.is_plane() {
        Fx::ZERO
    } else {
        body.velocity.length() * UNSEEN_GRADIENT
    };
    let sinking_mps = (-body.velocity.dot(ground.normal)).max(Fx::ZERO);
    let margin_m = NEAR_M + (sinking_mps + uneven_mps + body.swing_mps) / TICK_HZ;
    let down = body.basis.to_local(-ground.normal);

    // One look at the ground under the whole body spares most cells a look under each corner.
    let is_worth_a_look = terrain.is_plane() || body.cells().len() > 1;
    let rise_m = is_worth_a_look
        .then(|| {
            terrain.rise_under(
                &body.outline.placed(body.origin, &body.basis),
                body.origin,
                &ground,
            )
        })
        .flatten();
    let is_clear = |bounds: &Bounds| {
        rise_m.is_some_and(|rise_m| {
            let centre_m = (body.origin.y - ground.height - rise_m) * ground.normal.y
                - bounds.centre().dot(down);
            centre_m - bounds.half().dot(down.abs()) > margin_m
        })
    };
    if is_clear(&body.outline) {
        return ground.surface;
    }

    let lowest_face = Face::toward(down);
    for (index, cell) in body
        .cells()
        .iter()
        .enumerate()
        .filter(|(_, cell)| !cell.seams.has(lowest_face))
    {
        if is_clear(&cell.undented) {
            continue;
        }
        let corners = lowest_face.corners().map(|feature| {
            let local = cell.bounds.corner(feature);
            let world = body.origin + body.basis.to_world(local);
            (feature, local, world, world.y - terrain.height_under(world))
        });
        let Some(&(.., deepest, clearance_m)) = corners.iter().min_by_key(|corner| corner.3) else {
            continue;
        };
        if clearance_m * ground.normal.y > margin_m + cell.bulge_m() {
            continue;
        }
        let normal = if terrain.is_plane() {
            ground.normal
        } else {
            terrain.under(deepest).normal
        };
        let point = |(feature, local, on_a, clearance_m): (u8, Vec3, Vec3, Fx)| ManifoldPoint {
            on_a,
            on_b: on_a - normal * (clearance_m * normal.y),
            separation_m: clearance_m * normal.y
                - body.relief(index, || (local, body.basis.to_local(-normal))),
            closing_mps: -body.velocity_at(on_a).dot(normal),
            feature,
        };
        let points = ArrayVec::from(corners.map(point));
        if points.iter().any(|point| point.separation_m < margin_m) {
            let (size, [u, v]) = (cell.bounds.size(), lowest_face.lateral_axes());
            let point_area_m2 = size[u] * size[v] * down[lowest_face.axis].abs() / 4;
            found.push(Manifold {
                cells: [index as u8, 0],
                axis: 0,
                normal,
                point_area_m2,
                margin_m,
                points,
            });
        }
    }
    ground.surface
}
