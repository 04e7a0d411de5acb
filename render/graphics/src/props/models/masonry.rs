//! Things of brick and stone.

use bevy::prelude::*;

use super::{CEMENT, Order, WARNING_YELLOW, count, spread};
use crate::props::material::Pattern;
use crate::props::model::{Fate, Model};

const MORTAR: u32 = 0xc9bba2;
/// A footing shows this much, and goes deep enough to meet sloping ground.
const FOOTING_M: f32 = 0.05;
const BURIED_M: f32 = 0.4;

/// Bricks under a stone coping.
pub(super) fn wall(model: &mut Model, order: &mut Order) {
    let size = order.size;
    footing(model, size, 0.0);
    let coping_m = (0.06 * size.y).min(0.15);
    let (columns, courses) = (count(size.x, 0.5, 24), count(size.y, 0.21, 16));
    for (_, centre, brick) in running_bond(size.xy() - Vec2::Y * coping_m, columns, courses) {
        model.part(Fate::Filling).edged(
            Transform::from_xyz(centre.x, centre.y - coping_m / 2.0, 0.0),
            brick.extend(size.z * (0.88 + 0.04 * order.random.f32())),
            0.011,
            [
                order.shade(Pattern::Stone, 0.28),
                Pattern::Stone.hex(MORTAR),
            ],
        );
    }
    let slab = vec3(size.x / f32::from(columns), coping_m, size.z);
    for x_m in spread(size.x, columns) {
        let fate = Fate::Frail(0.1 + 1.2 * order.random.f32());
        let centre = vec3(x_m, (size.y - coping_m) / 2.0, 0.0);
        model
            .part(fate)
            .block(centre, slab, Pattern::Stone.hex(MORTAR));
    }
    order.lumps(model, 0.06, Pattern::Stone.coat(order.colour));
}

/// Courses of dressed stone along Z, under a wider one, with a warning band at the height of a car.
pub(super) fn pier(model: &mut Model, order: &mut Order) {
    let size = order.size;
    footing(model, size, 0.25);
    let (columns, courses) = (count(size.z, 0.6, 12), count(size.y, 0.29, 24));
    for (course, centre, stone) in running_bond(size.zy(), columns, courses) {
        let (coat, overhang_m) = match course {
            _ if course + 1 == courses => (Pattern::Stone.hex(CEMENT), 0.16),
            3 => (Pattern::Hazard.hex(WARNING_YELLOW), 0.02),
            _ => (
                order.shade(Pattern::Stone, 0.18),
                -0.03 * order.random.f32() * size.x,
            ),
        };
        model.part(Fate::Filling).edged(
            Transform::from_xyz(0.0, centre.y, centre.x),
            vec3(size.x + overhang_m, stone.y, stone.x),
            0.02,
            [coat, Pattern::Stone.coat(order.colour * 0.6)],
        );
    }
    order.lumps(model, 0.08, Pattern::Stone.coat(order.colour));
}

/// The course, centre and size of each brick of a face about the origin. Its chamfers will be its mortar.
fn running_bond(face: Vec2, columns: u8, courses: u8) -> impl Iterator<Item = (u8, Vec2, Vec2)> {
    let brick = face / vec2(columns.into(), courses.into());
    (0..)
        .zip(spread(face.y, courses))
        .flat_map(move |(course, y_m): (u8, f32)| {
            (0..columns + course % 2).map(move |column| {
                let start_m = (f32::from(column) - f32::from(course % 2) / 2.0) * brick.x;
                let (from_m, to_m) = (start_m.max(0.0), (start_m + brick.x).min(face.x));
                let centre = vec2(from_m.midpoint(to_m) - face.x / 2.0, y_m);
                (course, centre, brick.with_x(to_m - from_m))
            })
        })
}

fn footing(model: &mut Model, size: Vec3, margin_m: f32) {
    let centre = Vec3::Y * (FOOTING_M - BURIED_M - size.y) / 2.0;
    let slab = vec3(
        size.x + margin_m,
        FOOTING_M + BURIED_M,
        size.z + 0.1 + margin_m,
    );
    model
        .part(Fate::Root)
        .block(centre, slab, Pattern::Stone.hex(CEMENT));
}
