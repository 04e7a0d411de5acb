//! The cameras that follow no car.

use std::f32::consts::FRAC_PI_2;

use bevy::prelude::*;

use super::{CLEARANCE_M, FlyInput};
use crate::arena::Ground;

const FLY_MPS: f32 = 12.0;
const FAST_FLY_MPS: f32 = 40.0;
const ORBIT_RADPS: f32 = 0.05;

pub(super) fn fly(from: Transform, input: &FlyInput, ground: &Ground, elapsed_s: f32) -> Transform {
    let (yaw_rad, pitch_rad, _) = from.rotation.to_euler(EulerRot::YXZ);
    let pitch_rad = (pitch_rad + input.turn_rad.y).clamp(0.02 - FRAC_PI_2, FRAC_PI_2 - 0.02);
    let rotation = Quat::from_euler(EulerRot::YXZ, yaw_rad - input.turn_rad.x, pitch_rad, 0.0);
    let way = rotation * vec3(input.travel.x, 0.0, -input.travel.z) + Vec3::Y * input.travel.y;
    let to = from.translation + way * elapsed_s * if input.fast { FAST_FLY_MPS } else { FLY_MPS };
    Transform::from_translation(to.with_y(to.y.max(ground.height(to.xz()) + CLEARANCE_M)))
        .with_rotation(rotation)
}

pub(super) fn orbit(ground: &Ground, time_s: f32) -> Transform {
    let radius_m = 0.6 * ground.reach_m();
    let at = Vec2::from_angle(time_s * ORBIT_RADPS + 1.0) * radius_m;
    let target = Vec3::Y * ground.height(Vec2::ZERO);
    Transform::from_xyz(at.x, ground.height(at) + 0.28 * radius_m, at.y).looking_at(target, Vec3::Y)
}
