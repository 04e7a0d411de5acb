//! The solid things in and on a body: mirrors, seats, the engine, the driver.

use std::f32::consts::FRAC_PI_2;

use bevy::prelude::*;
use crumple_assets::look::{Finish, Fitting, Shape};

use super::Detail;
use super::finish::{Pattern, coat};
use crate::mesh::shapes::{self, Block};
use crate::mesh::{Assembly, Coat, Triangle};

/// Adds one copy of a fitting, with its coordinates multiplied by `mirror`.
pub(super) fn add(
    assembly: &mut Assembly,
    fitting: &Fitting,
    mirror: Vec3,
    bends: bool,
    detail: Detail,
) {
    let (from, to) = (
        Vec3::from(fitting.from) * mirror,
        Vec3::from(fitting.to) * mirror,
    );
    let turn_rad = fitting.turn.to_radians() * mirror.x;
    let rotation = Quat::from_euler(EulerRot::YXZ, turn_rad, fitting.lean.to_radians(), 0.0);
    let place = Transform::from_translation(from.midpoint(to)).with_rotation(rotation);
    let anchor = (!bends).then_some(place.translation);
    let mut kit = Kit {
        assembly,
        place,
        size: (to - from).abs(),
        anchor,
        detail,
    };
    let main = coat(fitting.finish, fitting.colour);
    match fitting.shape {
        Shape::Drum => kit.drum(Vec3::ZERO, Vec3::ONE, main),
        Shape::Seat => seat(&mut kit, main),
        Shape::Engine => engine(&mut kit, main),
        Shape::SteeringWheel => steering_wheel(&mut kit, main),
        Shape::Driver => driver(&mut kit, main),
        _ => kit.block(Vec3::ZERO, Vec3::ONE, fitting.round, main),
    }
}

/// Builds inside a fitting's box. Corners are shares of that box, from its left, bottom and front.
struct Kit<'a> {
    assembly: &'a mut Assembly,
    place: Transform,
    size: Vec3,
    anchor: Option<Vec3>,
    detail: Detail,
}

impl Kit<'_> {
    fn block(&mut self, from: Vec3, to: Vec3, round_m: f32, coat: Coat) {
        let size = (to - from) * self.size;
        let spacing_m = self
            .detail
            .pick(0.16, 0.4_f32)
            .max(self.size.max_element() / 12.0);
        let round_m = if round_m > 0.04 {
            round_m
        } else {
            self.detail.pick(round_m, 0.0)
        };
        self.put(
            &Block {
                size,
                round_m,
                facets: 1,
                spacing_m,
            }
            .triangles(),
            from.midpoint(to),
            Quat::IDENTITY,
            coat,
        );
    }

    /// A cylinder along the side whose length is least like the other two.
    fn drum(&mut self, from: Vec3, to: Vec3, coat: Coat) {
        let size = (to - from) * self.size;
        let axis = Vec3::AXES[(size.yzx() - size.zxy()).abs().min_position()];
        let radius_m = size.dot(Vec3::ONE - axis) / 4.0;
        let shape = shapes::cylinder(radius_m, size.dot(axis), self.detail.pick(14, 8));
        self.put(
            &shape,
            from.midpoint(to),
            Quat::from_rotation_arc(Vec3::Y, axis),
            coat,
        );
    }

    fn put(&mut self, shape: &[Triangle], at: Vec3, rotation: Quat, coat: Coat) {
        let place = self.place
            * Transform::from_translation((at - 0.5) * self.size).with_rotation(rotation);
        for triangle in shape {
            self.assembly
                .push(shapes::placed(*triangle, place), coat, self.anchor);
        }
    }
}

fn seat(kit: &mut Kit, cloth: Coat) {
    kit.block(Vec3::ZERO, vec3(1.0, 0.26, 0.85), 0.05, cloth);
    kit.block(vec3(0.0, 0.15, 0.74), vec3(1.0, 0.8, 0.97), 0.05, cloth);
    let places = (kit.size.x / 0.55).round().clamp(1.0, 4.0);
    for place in 0..places as u8 {
        let [left, right] = [0.26, 0.74].map(|edge| (f32::from(place) + edge) / places);
        kit.block(vec3(left, 0.8, 0.83), vec3(right, 1.0, 1.0), 0.035, cloth);
    }
}

fn engine(kit: &mut Kit, iron: Coat) {
    let (plastic, chrome) = (coat(Finish::Plastic, None), coat(Finish::Chrome, None));
    kit.block(vec3(0.24, 0.0, 0.24), vec3(0.76, 0.74, 0.95), 0.03, iron);
    kit.block(
        vec3(0.06, 0.0, 0.0),
        vec3(0.94, 0.8, 0.07),
        0.01,
        coat(Finish::Grille, None),
    );
    kit.block(vec3(0.46, 0.62, 0.05), vec3(0.54, 0.74, 0.3), 0.02, plastic);
    kit.block(vec3(0.82, 0.4, 0.5), vec3(1.0, 0.84, 0.85), 0.01, plastic);
    kit.block(
        vec3(0.0, 0.45, 0.6),
        vec3(0.15, 0.82, 0.85),
        0.03,
        Pattern::Matt.coat([225, 215, 170]),
    );
    for left in [0.22, 0.6] {
        kit.block(
            vec3(left, 0.66, 0.28),
            vec3(left + 0.18, 0.88, 0.92),
            0.025,
            Pattern::Enamel.coat([170, 36, 26]),
        );
    }
    for front in [0.32, 0.48, 0.64, 0.8] {
        kit.block(
            vec3(0.14, 0.52, front),
            vec3(0.86, 0.62, front + 0.07),
            0.02,
            Pattern::Steel.coat([128, 88, 62]),
        );
    }
    let filter = shapes::cylinder(
        0.19 * kit.size.x.min(kit.size.z),
        0.13 * kit.size.y,
        kit.detail.pick(14, 8),
    );
    kit.put(&filter, vec3(0.5, 0.93, 0.62), Quat::IDENTITY, chrome);
}

fn steering_wheel(kit: &mut Kit, coat: Coat) {
    let rim = shapes::torus(kit.size.x / 2.0, 0.02, kit.detail.pick(16, 8));
    kit.put(
        &rim,
        vec3(0.5, 0.5, 1.0),
        Quat::from_rotation_x(FRAC_PI_2),
        coat,
    );
    kit.block(vec3(0.0, 0.44, 0.9), vec3(1.0, 0.56, 1.0), 0.0, coat);
    kit.block(vec3(0.4, 0.4, 0.0), vec3(0.6, 0.6, 1.0), 0.02, coat);
}

fn driver(kit: &mut Kit, overalls: Coat) {
    kit.block(vec3(0.1, 0.0, 0.64), vec3(0.9, 0.64, 1.0), 0.08, overalls);
    kit.block(vec3(0.12, 0.0, 0.0), vec3(0.88, 0.17, 0.8), 0.06, overalls);
    for left in [0.0, 0.8] {
        kit.block(
            vec3(left, 0.42, 0.1),
            vec3(left + 0.2, 0.55, 0.9),
            0.045,
            overalls,
        );
    }
    let helmet = shapes::ball(0.18 * kit.size.y, kit.detail.pick(12, 6));
    kit.put(
        &helmet,
        vec3(0.5, 0.81, 0.78),
        Quat::IDENTITY,
        coat(Finish::Accent, None),
    );
    kit.block(
        vec3(0.3, 0.76, 0.55),
        vec3(0.7, 0.88, 0.8),
        0.03,
        Pattern::Enamel.coat([14, 18, 26]),
    );
}
