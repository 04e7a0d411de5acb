//! A wheel's mesh: about the X axis, with its outer face toward +X.

use std::f32::consts::{FRAC_PI_2, TAU};

use bevy::prelude::*;
use crumple_assets::look::WheelLook;
use crumple_sim::view::WheelMount;

use super::Detail;
use super::tyres::SPOKES;
use crate::bodywork::{Pattern, shadow_line};
use crate::mesh::{Assembly, Coat, Faces, Point, Triangle, shapes};
use crate::palette::linear;

/// A tyre from its inner bead to its outer one: the share of the way from rim to tread, and of the half width.
const TYRE_PROFILE: [[f32; 2]; 14] = [
    [0.0, -0.84],
    [0.25, -0.97],
    [0.5, -1.02],
    [0.7, -1.01],
    [0.87, -0.95],
    [0.97, -0.78],
    [1.0, -0.4],
    [1.0, 0.4],
    [0.97, 0.78],
    [0.87, 0.95],
    [0.7, 1.01],
    [0.5, 1.02],
    [0.25, 0.97],
    [0.0, 0.84],
];

pub(super) fn build(mount: &WheelMount, look: &WheelLook, detail: Detail) -> Assembly {
    faces(mount.radius_m, mount.width_m, look, detail).into()
}

pub(super) fn faces(radius_m: f32, width_m: f32, look: &WheelLook, detail: Detail) -> Faces {
    let (rim_m, half_m) = (radius_m * look.rim, width_m / 2.0);
    // Each ring of the tyre lies on one of the spokes along which the ground is probed.
    let segments = detail.pick(SPOKES, SPOKES / 2);
    let upright = Transform::from_rotation(Quat::from_rotation_z(-FRAC_PI_2));
    let alloy = Coat {
        pattern: Pattern::Steel as u8,
        colour: linear(look.colour),
    };
    let mut wheel = Faces::new();
    let mut add = |shape: &[Triangle], place: Transform, coat: Coat| {
        wheel.extend(
            shape
                .iter()
                .map(|&triangle| (shapes::placed(triangle, place), coat)),
        );
    };

    let profile =
        TYRE_PROFILE.map(|[out, across]| vec2(rim_m.lerp(radius_m, out), across * half_m));
    for triangle in shapes::lathe(&profile, segments) {
        // Charted by turn, by share of the half width, and by share of the way from rim to tread.
        let chart = |at: Vec3| {
            vec3(
                at.x,
                at.y / half_m,
                f32::inverse_lerp(rim_m, radius_m, at.z),
            )
        };
        let charted = triangle.map(|point| Point {
            chart: chart(point.chart),
            ..point
        });
        add(&[charted], upright, Pattern::Tyre.coat([44, 44, 47]));
    }
    let mut turn = |profile: &[[f32; 2]], coat: Coat| {
        let profile: Vec<Vec2> = profile
            .iter()
            .map(|&[out, across]| vec2(out * rim_m, across * half_m))
            .collect();
        add(&shapes::turned(&profile, segments), upright, coat);
    };
    turn(
        &[[0.0, -0.5], [1.0, -0.84]],
        Pattern::Steel.coat([60, 58, 56]),
    );
    turn(
        &[[1.02, 0.8], [1.0, 0.94], [0.92, 0.94], [0.84, 0.3]],
        alloy,
    );
    if look.spokes == 0 {
        turn(&[[0.84, 0.3], [0.62, 0.36], [0.44, 0.7], [0.3, 0.7]], alloy);
    } else {
        turn(&[[0.84, 0.3], [0.66, 0.3]], shadow_line());
        // The brake disc.
        turn(
            &[[0.66, 0.3], [0.0, 0.3]],
            Pattern::Steel.coat([92, 84, 78]),
        );
    }
    turn(&[[0.38, 0.3], [0.3, 0.86], [0.14, 0.9]], alloy);
    turn(
        &[[0.14, 0.9], [0.12, 1.0], [0.0, 1.02]],
        Pattern::Matt.coat([50, 50, 54]),
    );

    let mut ring = |shape: &[Triangle], count: u8, at: Vec2, coat: Coat| {
        for index in 0..count {
            let round = Quat::from_rotation_x(TAU * f32::from(index) / f32::from(count));
            let place = Transform::from_xyz(at.x * half_m, at.y * rim_m, 0.0);
            add(shape, Transform::from_rotation(round) * place, coat);
        }
    };
    let nut = shapes::cuboid(Vec3::splat(0.075 * rim_m));
    ring(
        &nut,
        detail.pick(5, 0),
        vec2(0.88, 0.22),
        Pattern::Steel.coat([70, 70, 74]),
    );
    if look.spokes == 0 {
        let vent = shapes::ball(0.085 * rim_m, 8);
        ring(&vent, detail.pick(8, 0), vec2(0.28, 0.7), shadow_line());
    }
    let breadth_m = rim_m * (1.25 / f32::from(look.spokes.max(1))).min(0.3);
    let spoke = shapes::bevelled(
        vec3(0.4 * half_m, 0.74 * rim_m, breadth_m),
        detail.pick(0.01, 0.0),
    );
    ring(&spoke, look.spokes, vec2(0.64, 0.57), alloy);
    wheel
}
