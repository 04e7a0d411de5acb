//! What is bolted to the outside of a body.

use std::f32::consts::FRAC_PI_2;

use bevy::prelude::*;
use crumple_assets::look::{Finish, WheelLook};

use super::kit::{Kit, mirrored};
use crate::bodywork::{Pattern, coat};
use crate::car::wheel;
use crate::mesh::{Coat, Point, shapes};

const RUNG_PITCH_M: f32 = 0.28;

pub(super) fn wing_mirror(kit: &mut Kit, shell: Coat) {
    let is_left = kit.place.translation.x < 0.0;
    let side = |point| if is_left { mirrored(point) } else { point };
    let mut block = |from, to, round_m, coat| {
        kit.block(
            side(from).min(side(to)),
            side(from).max(side(to)),
            round_m,
            coat,
        )
    };
    block(vec3(0.1, 0.0, 0.0), vec3(1.0, 1.0, 0.94), 0.03, shell);
    block(
        vec3(0.2, 0.16, 0.6),
        vec3(0.9, 0.84, 1.0),
        0.008,
        Pattern::Chrome.coat([150, 170, 190]),
    );
    let stalk = [vec3(0.3, 0.3, 0.45), vec3(-0.3, 0.0, 0.3)];
    kit.tube(&stalk.map(side), 0.018, coat(Finish::Plastic, None));
}

pub(super) fn spare_wheel(kit: &mut Kit, look: &WheelLook) {
    let radius_m = kit.size.x.min(kit.size.z) / 2.0;
    let face_up = Quat::from_rotation_z(FRAC_PI_2);
    for (triangle, coat) in wheel::faces(radius_m, kit.size.y, look, kit.detail) {
        kit.put(&[triangle], Vec3::splat(0.5), face_up, coat);
    }
}

/// The pod is chrome, and the finish is that of the lens.
pub(super) fn lamp(kit: &mut Kit, lens: Coat) {
    let scale = vec2(kit.size.x.min(kit.size.y), kit.size.z) / 2.0;
    let segments = kit.detail.pick(16, 8);
    let turned = |profile: &[[f32; 2]]| {
        let profile: Vec<_> = profile.iter().map(|&at| Vec2::from(at) * scale).collect();
        shapes::lathe(&profile, segments)
    };
    let pod = turned(&[
        [0.0, -1.0],
        [0.6, -0.7],
        [0.95, 0.1],
        [1.0, 0.8],
        [0.85, 0.85],
    ]);
    // As a patch that is one bulb wide would be.
    let charted = |point: Point| Point {
        chart: (0.9 * point.position.xz() / scale.x).extend(1.0),
        ..point
    };
    let glass = shapes::warped(turned(&[[0.87, 0.8], [0.5, 0.95], [0.0, 1.0]]), charted);
    let (middle, forward) = (Vec3::splat(0.5), Quat::from_rotation_x(-FRAC_PI_2));
    kit.put(&pod, middle, forward, coat(Finish::Chrome, None));
    kit.put(&glass, middle, forward, lens);
}

/// It stands at the back of its box, on brackets that reach the front.
pub(super) fn ladder(kit: &mut Kit, tubing: Coat) {
    let upright = [Vec3::ZERO, Vec3::Z, vec3(0.0, 1.0, 1.0), Vec3::Y];
    kit.tube(&upright, 0.018, tubing);
    kit.tube(&upright.map(mirrored), 0.018, tubing);
    let rungs = (kit.size.y / RUNG_PITCH_M).round().clamp(1.0, 16.0);
    for rung in 0..rungs as u8 {
        let left = vec3(0.0, (f32::from(rung) + 0.5) / rungs, 1.0);
        kit.tube(&[left, mirrored(left)], 0.013, tubing);
    }
}
