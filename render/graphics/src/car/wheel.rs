//! A wheel's mesh: about the X axis, with its outer face toward +X.

use std::f32::consts::{FRAC_PI_2, TAU};

use bevy::prelude::*;
use crumple_assets::look::WheelLook;
use crumple_sim::view::WheelMount;

use super::Detail;
use super::finish::{Pattern, shadow_line};
use super::tyres::SPOKES;
use crate::mesh::{Assembly, Coat, Point, shapes};
use crate::palette::linear;

/// A tyre from its inner bead to its outer one: the share of the way from rim to tread, and of the half width.
const TYRE_PROFILE: [[f32; 2]; 10] = [
    [0.0, -0.84],
    [0.45, -1.0],
    [0.82, -0.96],
    [0.97, -0.78],
    [1.0, -0.4],
    [1.0, 0.4],
    [0.97, 0.78],
    [0.82, 0.96],
    [0.45, 1.0],
    [0.0, 0.84],
];

pub(super) fn build(mount: &WheelMount, look: &WheelLook, detail: Detail) -> Assembly {
    let (rim_m, half_m) = (mount.radius_m * look.rim, mount.width_m / 2.0);
    // Each ring of the tyre lies on one of the spokes along which the ground is probed.
    let segments = detail.pick(SPOKES, SPOKES / 2);
    let upright = Transform::from_rotation(Quat::from_rotation_z(-FRAC_PI_2));
    let alloy = Coat {
        pattern: Pattern::Steel as u8,
        colour: linear(look.colour),
    };
    let mut wheel = Assembly::default();

    let profile =
        TYRE_PROFILE.map(|[out, across]| vec2(rim_m.lerp(mount.radius_m, out), across * half_m));
    for triangle in shapes::lathe(&profile, segments) {
        // Charted by turn, by share of the half width, and by share of the way from rim to tread.
        let chart = |at: Vec3| {
            vec3(
                at.x,
                at.y / half_m,
                f32::inverse_lerp(rim_m, mount.radius_m, at.z),
            )
        };
        let charted = triangle.map(|point| Point {
            chart: chart(point.chart),
            ..point
        });
        wheel.add(&[charted], upright, Pattern::Tyre.coat([44, 44, 47]));
    }
    let mut turn = |profile: &[[f32; 2]], coat: Coat| {
        let profile: Vec<Vec2> = profile
            .iter()
            .map(|&[out, across]| vec2(out * rim_m, across * half_m))
            .collect();
        wheel.add(&shapes::turned(&profile, segments), upright, coat);
    };
    turn(
        &[[0.0, -0.5], [1.0, -0.84]],
        Pattern::Steel.coat([60, 58, 56]),
    );
    turn(
        &[[1.02, 0.8], [1.0, 0.94], [0.92, 0.94], [0.84, 0.3]],
        alloy,
    );
    turn(
        &[[0.84, 0.3], [0.0, 0.3]],
        if look.spokes == 0 {
            alloy
        } else {
            shadow_line()
        },
    );
    turn(&[[0.38, 0.3], [0.3, 0.86], [0.14, 0.9]], alloy);
    turn(
        &[[0.14, 0.9], [0.12, 1.0], [0.0, 1.02]],
        Pattern::Matt.coat([50, 50, 54]),
    );

    let breadth_m = rim_m * (1.25 / f32::from(look.spokes.max(1))).min(0.3);
    let spoke = shapes::bevelled(
        vec3(0.4 * half_m, 0.74 * rim_m, breadth_m),
        detail.pick(0.01, 0.0),
    );
    for index in 0..look.spokes {
        let round = Transform::from_rotation(Quat::from_rotation_x(
            TAU * f32::from(index) / f32::from(look.spokes),
        ));
        wheel.add(
            &spoke,
            round * Transform::from_xyz(0.64 * half_m, 0.57 * rim_m, 0.0),
            alloy,
        );
    }
    wheel
}
