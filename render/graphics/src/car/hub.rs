//! Where a wheel is drawn on its car.

use std::f32::consts::{PI, TAU};

use bevy::prelude::*;
use crumple_sim::view::{CarView, ModelView, WheelMount};

use crate::{Feed, lattice};

/// A wheel in crushed metal runs out of true, by this much for each metre of dent and no more than the limit.
const BUCKLE_RAD_PER_M: f32 = 0.5;
const MAX_BUCKLE_RAD: f32 = 0.11;

/// Turns a wheel's mesh so that its outer face is away from the car.
pub(super) fn facing_out(mount: &WheelMount) -> Quat {
    if mount.hub[0] < 0.0 {
        Quat::from_rotation_y(PI)
    } else {
        Quat::IDENTITY
    }
}

/// Takes a wheel's mesh to model space, unless the wheel has come off.
pub(super) fn wheel_place(
    feed: &Feed,
    car: &CarView,
    view: &ModelView,
    wheel: u8,
    is_dented: bool,
) -> Option<Transform> {
    let index = usize::from(wheel);
    let (mount, now) = (
        view.wheels.get(index)?,
        car.wheels.get(index).filter(|wheel| wheel.attached)?,
    );
    let (earlier, blend) = feed.earlier(car);
    let before = earlier.wheels.get(index).unwrap_or(now);
    let rolled_rad = (now.roll_rad - before.roll_rad + PI).rem_euclid(TAU) - PI;
    let roll = Quat::from_rotation_x(-(before.roll_rad + rolled_rad * blend));
    let steer = Quat::from_rotation_y(before.steer_rad.lerp(now.steer_rad, blend));
    let hub = Vec3::from(before.hub).lerp(now.hub.into(), blend);
    let dent = is_dented.then(|| lattice::offset_at(view, &car.lattice, mount.hub.into()));
    let buckle_rad = BUCKLE_RAD_PER_M * dent.unwrap_or_default().length();
    let buckle = Quat::from_rotation_z(buckle_rad.min(MAX_BUCKLE_RAD));
    Some(Transform::from_translation(hub).with_rotation(steer * roll * buckle * facing_out(mount)))
}
