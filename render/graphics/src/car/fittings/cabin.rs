//! What is in a cabin.

use std::f32::consts::{FRAC_PI_2, PI, TAU};

use bevy::prelude::*;
use crumple_assets::look::Finish;

use super::kit::{Kit, mirrored};
use crate::bodywork::{Pattern, coat};
use crate::car::Detail;
use crate::mesh::{Coat, Point, shapes};

/// Where in a driver's box the cabin camera is.
pub(crate) const EYES: Vec3 = vec3(0.5, 0.89, 0.74);
const DIAL_RADIUS_M: f32 = 0.058;

pub(super) fn seat(kit: &mut Kit, cloth: Coat) {
    kit.block(Vec3::ZERO, vec3(1.0, 0.26, 0.85), 0.05, cloth);
    kit.block(vec3(0.0, 0.15, 0.74), vec3(1.0, 0.8, 0.97), 0.05, cloth);
    let places = (kit.size.x / 0.55).round().clamp(1.0, 4.0);
    for place in 0..places as u8 {
        let [left, right] = [0.26, 0.74].map(|edge| (f32::from(place) + edge) / places);
        kit.block(vec3(left, 0.78, 0.8), vec3(right, 1.0, 0.96), 0.04, cloth);
    }
}

/// It turns about the length of its box.
pub(super) fn steering_wheel(kit: &mut Kit, grip: Coat) {
    let (sides, segments) = kit.detail.pick((8, 28), (4, 8));
    let section = |side: usize| {
        Vec2::X * kit.size.x / 2.0 + Vec2::from_angle(side as f32 / sides as f32 * TAU) * 0.016
    };
    let rim = shapes::lathe(&(0..=sides).map(section).collect::<Vec<_>>(), segments);
    let hub = vec3(0.5, 0.5, 0.88);
    kit.put(
        &rim,
        hub.with_z(1.0),
        Quat::from_rotation_x(FRAC_PI_2),
        grip,
    );
    kit.tube(&[hub.with_z(0.0), hub.with_z(0.95)], 0.041, grip);
    let alloy = Pattern::Steel.coat([170, 172, 178]);
    for end in [
        vec3(0.01, 0.42, 1.0),
        vec3(0.99, 0.42, 1.0),
        vec3(0.5, 0.0, 1.0),
    ] {
        kit.tube(&[hub, end], 0.011, alloy);
    }
    // A band of tape shows which way is up.
    let top = vec3(0.5, 0.5 + 0.5 * kit.size.x / kit.size.y, 1.0);
    kit.tube(
        &[top.with_x(0.46), top.with_x(0.54)],
        0.018,
        coat(Finish::Paint, None),
    );
}

pub(super) fn driver(kit: &mut Kit, overalls: Coat) {
    let (accent, black) = (coat(Finish::Accent, None), coat(Finish::Plastic, None));
    kit.block(vec3(0.12, 0.0, 0.66), vec3(0.88, 0.64, 1.0), 0.09, overalls);
    for side in [|point| point, mirrored] {
        let arm = [
            vec3(0.14, 0.54, 0.82),
            vec3(0.07, 0.36, 0.46),
            vec3(0.17, 0.53, 0.08),
        ];
        kit.tube(&arm.map(side), 0.046, overalls);
        let glove = shapes::ball(0.05, kit.detail.pick(8, 4));
        kit.put(&glove, side(arm[2]), Quat::IDENTITY, accent);
        let leg = [
            vec3(0.32, 0.1, 0.8),
            vec3(0.28, 0.18, 0.1),
            vec3(0.28, -0.15, -0.3),
        ];
        kit.tube(&leg.map(side), 0.07, overalls);
    }
    let (head, radius_m) = (vec3(0.5, 0.81, 0.78), 0.18 * kit.size.y);
    let segments = kit.detail.pick(16, 8);
    kit.put(
        &shapes::ball(radius_m, segments),
        head,
        Quat::IDENTITY,
        accent,
    );
    let band = [-0.3, 0.0, 0.35].map(|up_rad| Vec2::from_angle(up_rad) * 1.06 * radius_m);
    let mut visor = shapes::lathe(&band, segments);
    visor.retain(|triangle| triangle.iter().all(|point| point.position.z < 0.01));
    kit.put(
        &visor,
        head,
        Quat::IDENTITY,
        Pattern::Enamel.coat([14, 18, 26]),
    );
    kit.tube(&[head.with_y(0.6), head.with_y(0.7)], 0.6 * radius_m, black);
}

pub(super) fn dashboard(kit: &mut Kit, trim: Coat) {
    let per_m = kit.size.recip();
    // Measured in metres from the top of the box, so that it suits a bus as well as a hatchback.
    let at = |x: f32, aside_m: f32, down_m: f32, z: f32| {
        vec3(x + aside_m * per_m.x, (1.0 - down_m * per_m.y).max(0.0), z)
    };
    let black = Pattern::Matt.coat([24, 24, 27]);
    kit.block(Vec3::ZERO, at(1.0, 0.0, 0.2, 0.5), 0.0, black);
    kit.block(
        at(0.0, 0.0, 0.34, 0.0),
        at(1.0, 0.0, 0.085, 0.88),
        0.05,
        trim,
    );
    kit.block(
        at(0.25, -0.17, 0.2, 0.45),
        at(0.25, 0.17, 0.0, 0.99),
        0.042,
        black,
    );
    if kit.detail == Detail::Far {
        return;
    }
    for (needle, aside_m) in [(0.0, 0.068), (1.0, -0.068)] {
        let charted = |point: Point| Point {
            chart: (point.position.xz() * vec2(1.0, -1.0) / DIAL_RADIUS_M).extend(needle),
            ..point
        };
        let disc = shapes::lathe(&[vec2(DIAL_RADIUS_M, 0.0), Vec2::ZERO], 20);
        let face = shapes::warped(disc, charted);
        let dial = Pattern::Dial.coat([0; 3]);
        kit.put(
            &face,
            at(0.25, aside_m, 0.085, 1.0),
            Quat::from_rotation_x(PI / 2.0),
            dial,
        );
    }
    let (grille, alloy) = (
        coat(Finish::Grille, None),
        Pattern::Steel.coat([150, 152, 158]),
    );
    for middle in [0.07, 0.5, 0.93] {
        kit.block(
            at(middle, -0.065, 0.2, 0.8),
            at(middle, 0.065, 0.135, 0.9),
            0.008,
            grille,
        );
    }
    kit.block(
        at(0.5, -0.13, 0.42, 0.5),
        at(0.5, 0.13, 0.225, 0.93),
        0.015,
        alloy,
    );
    for (aside_m, colour) in [
        (-0.07, [210, 30, 20]),
        (0.0, [240, 170, 20]),
        (0.07, [30, 30, 34]),
    ] {
        let switch = at(0.5, aside_m, 0.27, 0.9);
        kit.tube(
            &[switch, switch.with_z(0.98)],
            0.017,
            Pattern::Enamel.coat(colour),
        );
    }
    kit.block(
        at(0.64, 0.0, 0.29, 0.8),
        at(0.86, 0.0, 0.15, 0.895),
        0.012,
        black,
    );
}

/// It is full width up to the waist, and narrower and shorter at the roof.
pub(super) fn cage(kit: &mut Kit, tubing: Coat) {
    const RADIUS_M: f32 = 0.018;
    let front = [
        vec3(0.0, 0.0, 0.0),
        vec3(0.0, 0.58, 0.03),
        vec3(0.115, 1.0, 0.44),
    ];
    let rear = [
        vec3(0.115, 1.0, 1.0),
        vec3(0.0, 0.58, 1.0),
        vec3(0.0, 0.0, 1.0),
    ];
    for side in [|point| point, mirrored] {
        let hoop: Vec<_> = front.into_iter().chain(rear).map(side).collect();
        kit.tube(&hoop, RADIUS_M, tubing);
        for [from, to] in [[0.42, 0.08], [0.08, 0.42]] {
            let door_bar = [vec3(0.0, from, 0.02), vec3(0.0, to, 1.0)];
            kit.tube(&door_bar.map(side), RADIUS_M, tubing);
        }
    }
    for [from, to] in [
        [front[2]; 2],
        [rear[0]; 2],
        [rear[1]; 2],
        [rear[0], rear[2]],
    ] {
        kit.tube(&[from, mirrored(to)], RADIUS_M, tubing);
    }
}
