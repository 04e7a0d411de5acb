//! A hinged part. While it swings it is a pendulum that its car shakes: too light to push back, and
//! far cheaper than a body on a joint.

use serde::{Deserialize, Serialize};

use crate::PartPhase;
use crate::definition;
use crate::math::{Fx, Quat, RADIANS_PER_DEGREE, Vec3, fx, ratio, sin_cos};
use crate::physics::TICK_HZ;

const FASTEST_RADPS: Fx = fx!(14);
const BOUNCE: Fx = fx!(0.35);
/// The hinge's dry friction, as the rate that it takes away in a tick.
const FRICTION_RADPS: Fx = fx!(0.012);
/// The wind's acceleration of a panel, for each (m/s)^2.
const WINDAGE: Fx = fx!(0.04);

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Part {
    pub(crate) phase: PartPhase,
    pub(crate) angle_rad: Fx,
    rate_radps: Fx,
}

impl Part {
    pub(super) const LATCHED: Self = Self {
        phase: PartPhase::Latched,
        angle_rad: Fx::ZERO,
        rate_radps: Fx::ZERO,
    };

    /// It springs open as the latch goes.
    pub(super) const UNLATCHED: Self = Self {
        phase: PartPhase::Swinging,
        rate_radps: fx!(5),
        ..Self::LATCHED
    };

    pub(super) const DETACHED: Self = Self {
        phase: PartPhase::Detached,
        ..Self::LATCHED
    };

    pub(super) fn is_moving(&self) -> bool {
        self.rate_radps != Fx::ZERO
    }

    pub(super) fn is_valid(&self) -> bool {
        Vec3::new(self.angle_rad, self.rate_radps, Fx::ZERO).fits(FASTEST_RADPS)
    }

    /// How it is turned from shut, in model space.
    pub(super) fn turn(&self, definition: &definition::Part) -> Quat {
        Quat::about(axis(definition), self.angle_rad)
    }

    /// One tick. `felt` is gravity less the car's acceleration; both vectors are in body space.
    pub(crate) fn swing(&mut self, definition: &definition::Part, felt: Vec3, velocity: Vec3) {
        if self.phase != PartPhase::Swinging {
            return;
        }
        let (axis, (sin, cos)) = (axis(definition), sin_cos(self.angle_rad));
        let shut = (definition.bounds.centre() - definition.hinge).flattened(axis);
        let arm = shut * cos + axis.cross(shut) * sin;
        let push = felt - velocity * (velocity.length() * WINDAGE);
        // A plate hinged at its edge has 4/3 of the inertia of its mass at its middle.
        let angular = ratio(
            arm.cross(push).dot(axis),
            (arm.dot(arm) * 4 / 3).max(fx!(0.01)),
        );
        let rate = crate::math::approach(
            self.rate_radps + angular / TICK_HZ,
            Fx::ZERO,
            FRICTION_RADPS,
        );
        self.rate_radps = rate.clamp(-FASTEST_RADPS, FASTEST_RADPS);

        let [least, most] = definition.swing.map(|degrees| degrees * RADIANS_PER_DEGREE);
        let free = self.angle_rad + self.rate_radps / TICK_HZ;
        self.angle_rad = free.clamp(least, most);
        if (free < least && self.rate_radps < Fx::ZERO)
            || (free > most && self.rate_radps > Fx::ZERO)
        {
            let is_hard = self.rate_radps.abs() > Fx::ONE;
            self.rate_radps = if is_hard {
                -self.rate_radps * BOUNCE
            } else {
                Fx::ZERO
            };
        }
    }
}

fn axis(definition: &definition::Part) -> Vec3 {
    definition.axis.direction().unwrap_or(Vec3::Y)
}
