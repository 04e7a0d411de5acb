//! The one policy that drives every car in both engines: ram toward the middle, back off, repeat.

use crumple_sim::{Controls, TICKS_PER_SECOND};
use rapier3d::math::Pose;

use crate::scene;

const RAM_TICKS: usize = 4 * TICKS_PER_SECOND as usize;
const BACK_OFF_TICKS: usize = 4 * TICKS_PER_SECOND as usize;

/// Each car runs this far ahead of the last in the cycle, so that some ram while others back off.
const STAGGER_TICKS: usize = 67;

/// The wheel is at full lock when the middle lies this far off the nose.
const FULL_LOCK_BEARING_RAD: f32 = 0.5;

/// What the driver of car number `index` does at a tick.
pub(crate) fn controls(tick: usize, index: usize, pose: &Pose) -> Controls {
    let is_ramming = (tick + index * STAGGER_TICKS) % (RAM_TICKS + BACK_OFF_TICKS) < RAM_TICKS;
    let middle = pose.inverse_transform_point(scene::middle_near(pose.translation));
    let steer = (middle.x.atan2(-middle.z) / FULL_LOCK_BEARING_RAD).clamp(-1.0, 1.0);
    Controls {
        throttle: if is_ramming { i8::MAX } else { -i8::MAX },
        steer: if is_ramming {
            (steer * f32::from(i8::MAX)) as i8
        } else {
            0
        },
        ..Controls::default()
    }
}
