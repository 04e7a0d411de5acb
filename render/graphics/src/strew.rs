//! Ways to spread things about so that no pattern shows.

use bevy::prelude::*;
use fastrand::Rng;

/// Things that are each turned this far from the last never line up.
pub(crate) const GOLDEN_ANGLE_RAD: f32 = 2.399_963;

/// From -1 to 1 along each axis.
pub(crate) fn wobble(random: &mut Rng) -> Vec3 {
    Vec3::from(std::array::from_fn(|_| 2.0 * random.f32() - 1.0))
}
