//! Presses, balls, arms and pistons. Their poses follow from the tick alone, so they have no state, and
//! are in phase for whoever joins.

use crate::HazardKind;
use crate::definition::Hazard;
use crate::math::{Bounds, Fx, Quat, RADIANS_PER_DEGREE, TAU, Vec3, fx, hypot, ramp, sin_cos};
use crate::physics::{Body, BodyKind, TICK_HZ, ticks_in};

/// The shares of a stroke's period at which it sets out, arrives, turns back and is home.
const PRESS_TIMES: [Fx; 4] = [fx!(0.25), fx!(0.6), fx!(0.7), fx!(1)];
const PISTON_TIMES: [Fx; 4] = [fx!(0.35), fx!(0.5), fx!(0.6), fx!(1)];

/// How far a hazard has got from its rest.
struct Excursion {
    shift: Vec3,
    /// About [`Hazard::axis`].
    angle_rad: Fx,
}

impl Hazard {
    /// Its centre and rotation at a tick.
    pub(crate) fn pose(&self, tick: u32) -> (Vec3, Quat) {
        let Excursion { shift, angle_rad } = self.excursion(tick);
        (
            self.centre + self.rotation.turn(shift),
            self.rotation * Quat::about(self.axis(), angle_rad),
        )
    }

    /// A body that nothing can deflect, on its way from its pose at this tick to its pose at the next.
    pub(crate) fn body(&self, tick: u32) -> Body {
        let ((position, rotation), next) = (self.pose(tick), tick.wrapping_add(1));
        let (from, to) = (self.excursion(tick), self.excursion(next));
        let turn_rad = match self.cycle.motion {
            HazardKind::Arm => TAU / i64::from(self.period_ticks()),
            _ => to.angle_rad - from.angle_rad,
        };
        Body {
            position,
            rotation,
            velocity: self.rotation.turn(to.shift - from.shift) * Fx::from_num(TICK_HZ),
            spin: self.rotation.turn(self.axis()) * (turn_rad * TICK_HZ),
            inverse_mass: Fx::ZERO,
            inverse_inertia: Vec3::ZERO,
            ..Body::solid_box(BodyKind::Hazard, Fx::ONE, self.size, self.friction)
        }
    }

    /// The pivot of a ball's chain; for the others, the centre at rest.
    pub(crate) fn anchor(&self) -> Vec3 {
        match self.cycle.motion {
            HazardKind::Ball => self.centre + self.rotation.turn(Vec3::Y * self.cycle.travel),
            _ => self.centre,
        }
    }

    /// Everywhere that it gets to, in the world.
    pub(crate) fn zone(&self) -> Bounds {
        let (half, travel) = (self.size / 2, self.cycle.travel);
        let rest = Bounds::around(Vec3::ZERO, half);
        let swept = match self.cycle.motion {
            HazardKind::Press => rest.joined(&rest.shifted(-Vec3::Y * travel)),
            HazardKind::Piston => rest.joined(&rest.shifted(-Vec3::Z * travel)),
            HazardKind::Arm => {
                let radius = hypot(half.x, half.z);
                Bounds::around(Vec3::ZERO, Vec3::new(radius, half.y, radius))
            }
            HazardKind::Ball => {
                let top = self.swung(self.cycle.swing * RADIANS_PER_DEGREE).shift;
                let path = Bounds::spanning(Vec3::X * -top.x, top);
                path.grown(hypot(half.x, half.y).max(half.z))
            }
        };
        swept.placed(self.centre, &self.rotation.basis())
    }

    fn period_ticks(&self) -> u32 {
        ticks_in(self.cycle.period)
    }

    fn axis(&self) -> Vec3 {
        if self.cycle.motion == HazardKind::Ball {
            Vec3::Z
        } else {
            Vec3::Y
        }
    }

    /// Whole ticks are reduced first, so it is as exact on the third day as in the first second.
    fn excursion(&self, tick: u32) -> Excursion {
        let period = self.period_ticks();
        let share = (Fx::from_num(tick % period) / i64::from(period) + self.cycle.phase).frac();
        let stroke = |direction: Vec3, [out, there, back, home]: [Fx; 4]| Excursion {
            shift: direction
                * (self.cycle.travel
                    * (eased(ramp(share, out, there)) - eased(ramp(share, back, home)))),
            angle_rad: Fx::ZERO,
        };
        match self.cycle.motion {
            HazardKind::Press => stroke(-Vec3::Y, PRESS_TIMES),
            HazardKind::Piston => stroke(-Vec3::Z, PISTON_TIMES),
            HazardKind::Arm => Excursion {
                shift: Vec3::ZERO,
                angle_rad: share * TAU,
            },
            HazardKind::Ball => {
                self.swung(self.cycle.swing * RADIANS_PER_DEGREE * sin_cos(share * TAU).1)
            }
        }
    }

    fn swung(&self, angle_rad: Fx) -> Excursion {
        let (sin, cos) = sin_cos(angle_rad);
        Excursion {
            shift: Vec3::new(sin, Fx::ONE - cos, Fx::ZERO) * self.cycle.travel,
            angle_rad,
        }
    }
}

/// From 0 to 1, starting and ending at rest.
fn eased(share: Fx) -> Fx {
    share * share * (fx!(3) - share * 2)
}
