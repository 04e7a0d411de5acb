//! Things of planks: crates, fences, decks and window frames.

use std::f32::consts::FRAC_PI_2;

use bevy::prelude::*;

use super::{CORNERS, DARK_STEEL, Order, RAW_WOOD, SIDES, WARNING_YELLOW, count, spread};
use crate::props::material::Pattern;
use crate::props::model::{Fate, Model};
use crate::props::shapes::{prism, snapped};

/// Planks in a frame of battens, with a brace across each side.
pub(super) fn packing_crate(model: &mut Model, order: &mut Order) {
    let (size, batten_m) = (order.size, 0.115 * order.size.min_element());
    let (batten, inner) = (
        Pattern::Wood.coat(order.colour * 0.62),
        size - 2.0 * batten_m,
    );
    for (axis, corner) in Vec3::AXES
        .into_iter()
        .flat_map(|axis| CORNERS.map(|at| (axis, at)))
    {
        let length = if axis == Vec3::Y { size } else { inner };
        let centre = (size - batten_m) / 2.0 * (axis.yzx() * corner.x + axis.zxy() * corner.y);
        (model.part(Fate::Frame)).block(centre, length * axis + (1.0 - axis) * batten_m, batten);
    }
    let faces = [(Vec3::X, Vec3::Y), (Vec3::Z, Vec3::Y), (Vec3::Y, Vec3::Z)];
    for (axis, across, side) in faces
        .into_iter()
        .flat_map(|(a, b)| SIDES.map(|side| (a, b, side)))
    {
        let (out, along) = (axis * side, 1.0 - axis - across);
        let (length_m, width_m) = (inner.dot(along), inner.dot(across));
        let plank = along * (length_m + batten_m) + across * width_m / 3.0 + axis * 0.3 * batten_m;
        for offset_m in spread(width_m, 3) {
            let fate = Fate::Frail(0.2 + 2.0 * order.random.f32());
            let centre = out * (size / 2.0 - 0.55 * batten_m) + across * offset_m;
            model
                .part(fate)
                .block(centre, plank, order.shade(Pattern::Wood, 0.14));
        }
        if axis != Vec3::Y {
            let diagonal = along * length_m * side + across * width_m;
            let way = diagonal.normalize();
            let place = Transform::from_translation(out * (size / 2.0 - 0.25 * batten_m))
                .looking_to(way, out);
            let brace = vec3(0.9 * batten_m, 0.3 * batten_m, diagonal.length());
            model.part(Fate::Filling).turned_block(place, brace, batten);
        }
    }
    order.splinters(model, 0.3, Pattern::Wood.hex(RAW_WOOD));
}

/// Rails on a post at each end. Both snap, and the posts leave stubs.
pub(super) fn fence(model: &mut Model, order: &mut Order) {
    let size = order.size;
    let (post_m, buried_m) = (0.09_f32.min(size.x / 4.0), 0.3);
    for side in SIDES {
        let x_m = side * (size.x - post_m) / 2.0;
        let post = vec3(0.96 * size.y + buried_m, post_m, size.z);
        let place = Transform::from_xyz(x_m, (post.x - size.y) / 2.0 - buried_m, 0.0)
            .with_rotation(Quat::from_rotation_z(FRAC_PI_2));
        let break_m = buried_m + (0.16 + 0.05 * side) * size.y - post.x / 2.0;
        let [stub, rest] = snapped(post, break_m, 0.07 * side * size.y);
        let coat = Pattern::Wood.coat(order.colour * 0.85);
        model.part(Fate::Root).add(&stub, place, coat);
        let gable = [
            vec2(-size.z / 2.0, 0.0),
            vec2(size.z / 2.0, 0.0),
            vec2(0.0, 0.06 * size.y),
        ];
        let top = Transform::from_xyz(x_m, 0.46 * size.y, 0.0).looking_to(Vec3::X, Vec3::Y);
        (model.part(Fate::Frame).add(&rest, place, coat)).add(&prism(&gable, post_m), top, coat);
    }
    let mut heights_m: Vec<f32> = (order.pieces.iter())
        .map(|piece| piece.min[1].midpoint(piece.max[1]))
        .collect();
    if heights_m.is_empty() {
        heights_m.extend([-0.22, 0.05, 0.32].map(|share| share * size.y));
    }
    let rail = vec3(size.x - post_m, 0.13 * size.y, 0.4 * size.z);
    for y_m in heights_m {
        let coat = order.shade(Pattern::Wood, 0.16);
        let break_m = (order.random.f32() - 0.5) * 0.5 * rail.x;
        for half in snapped(rail, break_m, 0.07 * rail.x) {
            (model.part(Fate::Filling)).add(&half, Transform::from_xyz(0.0, y_m, 0.0), coat);
        }
    }
    order.splinters(model, 0.4, Pattern::Wood.hex(RAW_WOOD));
}

/// Planks across steel beams, between striped edges with a light handrail. It is driven along X.
pub(super) fn deck(model: &mut Model, order: &mut Order) {
    let size = order.size;
    let (edge_m, top_m) = (0.04 * size.z, size.y / 2.0);
    let planks = count(size.x, 0.4, 32);
    let plank = vec3(
        size.x / f32::from(planks) - 0.015,
        0.3 * size.y,
        size.z - 2.0 * edge_m,
    );
    for x_m in spread(size.x, planks) {
        let centre = vec3(x_m, top_m - plank.y / 2.0, 0.0);
        model
            .part(Fate::Filling)
            .block(centre, plank, order.shade(Pattern::Wood, 0.2));
    }
    let (steel, rail) = (Pattern::Paint.hex(DARK_STEEL), Pattern::Paint.hex(0xc93a2b));
    // The steelwork comes in bays, so that each piece takes its own.
    let bays = count(size.x, 1.33, 12);
    let bay_m = size.x / f32::from(bays);
    for x_m in spread(size.x, bays) {
        for z_m in spread(size.z, 3) {
            let beam = vec3(bay_m, 0.68 * size.y, edge_m);
            model
                .part(Fate::Filling)
                .block(vec3(x_m, -0.15 * size.y, z_m), beam, steel);
        }
        for side in SIDES {
            let foot = vec3(x_m, 0.0, side * (size.z - edge_m) / 2.0);
            let (edge, stripes) = (
                vec3(bay_m, size.y + 0.06, edge_m),
                Pattern::Hazard.hex(WARNING_YELLOW),
            );
            model
                .part(Fate::Filling)
                .block(foot + Vec3::Y * 0.03, edge, stripes);
            let part = model.part(Fate::Filling);
            part.bar(foot, foot + Vec3::Y * (top_m + 0.8), 0.06, rail);
            for (y_m, thickness_m) in [(top_m + 0.8, 0.075), (top_m + 0.43, 0.04)] {
                let [from, to] = SIDES.map(|end| foot + vec3(end * bay_m / 2.0, y_m, 0.0));
                part.bar(from, to, thickness_m, rail);
            }
        }
    }
    order.splinters(model, 0.5, Pattern::Wood.hex(RAW_WOOD));
}

/// One painted bar. Bars that run different ways differ a little in girth, so that no faces coincide at a joint.
pub(super) fn frame(model: &mut Model, order: &mut Order) {
    let longest = order.size.max_position();
    let size = order.size * (1.0 - (1.0 - Vec3::AXES[longest]) * [0.1, 0.0, 0.05][longest]);
    (model.part(Fate::Frame)).block(Vec3::ZERO, size, Pattern::Rubber.coat(order.colour * 0.9));
}
