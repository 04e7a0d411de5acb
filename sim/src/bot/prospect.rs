//! What a charge at one rival, in one gear, is likely to come to.

use super::pilot::{Gear, turning_speed_mps};
use super::sight::{Rival, Sight};
use crate::Mode;
use crate::math::{Fx, Vec3, fx, lerp, ramp, ratio, sqrt};

const TOP_REVERSING_MPS: Fx = fx!(15);
/// Few keep to one course for longer than this.
const FORESIGHT_S: Fx = fx!(1.6);
/// It aims no further ahead of a target than this.
const AIMING_S: Fx = fx!(2.2);
/// A faster hit is not worth a longer drive.
const AMPLE_MPS: Fx = fx!(18);

pub(super) struct Prospect {
    /// Where the two would meet.
    pub(super) aim: Vec3,
    /// The cosine of the turn that it takes to face there.
    pub(super) alignment: Fx,
    /// How fast they would close, counting only the speed that the charger brings.
    pub(super) closing_mps: Fx,
    /// Only good for comparing with another's.
    pub(super) worth: Fx,
}

impl Prospect {
    /// There is none if the rival is too close to turn to.
    pub(super) fn new(sight: &Sight<'_>, rival: &Rival<'_>, gear: Gear) -> Option<Self> {
        let (heading, speed_mps) = (sight.heading(gear), sight.speed_mps(gear));
        // Reversing is for a car that has been stopped, with its tail already toward someone.
        let is_backing = gear == Gear::Reverse;
        if is_backing && speed_mps < fx!(-3) {
            return None;
        }
        let (aim, rival_velocity) = intercept(sight, rival, speed_mps);
        let offset = aim - sight.position;
        let (way, distance_m) = (offset.direction()?, offset.length().min(fx!(500)));
        let (alignment, sine) = (heading.dot(way), heading.cross(way).y.abs());
        // A car can shed some speed on the way, but not all.
        let turning_mps = speed_mps.max(Fx::ZERO) * fx!(0.75);
        let radius_m = ratio(turning_mps * turning_mps, sight.grip_mps2);
        let diameter_m = radius_m.max(sight.turning_radius_m()) * 2;
        let turn_m = diameter_m * if alignment > Fx::ZERO { sine } else { Fx::ONE };
        let is_awkward = is_backing && alignment < fx!(0.3);
        // At the last moment, any part of the one car will meet any part of the other.
        let is_unavoidable = alignment > fx!(0.7) && distance_m < sight.length_m() * fx!(1.5);
        if (distance_m < turn_m && !is_unavoidable) || is_awkward {
            return None;
        }

        let entry_mps =
            speed_mps.clamp(Fx::ZERO, turning_speed_mps(sight, heading, way, distance_m));
        let run_m = (distance_m - sight.length_m() - turn_m / 2).max(Fx::ZERO);
        let gained = sight.acceleration_mps2 * run_m * 2;
        let hit_mps = sqrt(entry_mps * entry_mps + gained).min(top_speed_mps(sight, gear));
        let seconds = (Fx::ONE - alignment) * fx!(2.2)
            + ratio((-speed_mps).max(Fx::ZERO), sight.grip_mps2)
            + ratio(run_m * 2, (entry_mps + hit_mps).max(Fx::ONE));
        let certainty = Fx::ONE - ramp(seconds, FORESIGHT_S, FORESIGHT_S * 4);
        let fleeing_mps = rival_velocity.dot(way);
        if is_bad_trade(sight, rival, ratio(-fleeing_mps, hit_mps), distance_m) {
            return None;
        }
        let closing_mps = hit_mps - fleeing_mps.max(Fx::ZERO) * certainty;

        let merit = ratio(closing_mps.min(AMPLE_MPS), seconds + fx!(1.5));
        let wisdom = wisdom(sight, rival, gear, -fleeing_mps);
        Some(Self {
            aim,
            alignment,
            closing_mps,
            worth: merit * lerp(Fx::ONE, wisdom, sight.skill.cunning) * gear_liking(sight, gear),
        })
    }
}

pub(super) fn top_speed_mps(sight: &Sight<'_>, gear: Gear) -> Fx {
    match gear {
        Gear::Forward => sight.skill.fighting_mps,
        Gear::Reverse => sight.skill.fighting_mps.min(TOP_REVERSING_MPS),
    }
}

/// Where a rival will be by the time the car gets there, and its velocity then.
fn intercept(sight: &Sight<'_>, rival: &Rival<'_>, speed_mps: Fx) -> (Vec3, Vec3) {
    let own_mps = speed_mps.max(fx!(6)) + fx!(2);
    let offset = rival.position - sight.position;
    let fleeing_mps = (offset.direction()).map_or(Fx::ZERO, |line| rival.velocity.dot(line));
    let gap_m =
        |place: Vec3| ((place - sight.position).length() - sight.length_m() / 2).max(Fx::ZERO);
    let guess_s = ratio(gap_m(rival.position), (own_mps - fleeing_mps).max(fx!(4))).min(AIMING_S);
    // One round of correction, for the rival's curve and the car's own acceleration.
    let mean_mps = speed_mps.max(fx!(3)) + sight.acceleration_mps2 * guess_s * fx!(0.3);
    let seconds = (guess_s + ratio(gap_m(rival.after(guess_s).0), mean_mps)) / 2;
    rival.after(seconds.min(AIMING_S) * sight.skill.lead)
}

/// In a derby health never comes back, and only a hit on a slower car takes much more of it than it costs.
fn is_bad_trade(sight: &Sight<'_>, rival: &Rival<'_>, oncoming_share: Fx, distance_m: Fx) -> bool {
    const DANGEROUS_MPS: Fx = fx!(9);
    const COMMITTED_M: Fx = fx!(9);
    let is_careful = sight.skill.picks_its_fights && sight.world.setup.mode == Mode::Derby;
    let is_dangerous = oncoming_share > fx!(0.7) || rival.velocity.is_longer_than(DANGEROUS_MPS);
    let can_afford_it = sight.car.health > rival.car.health + fx!(0.3);
    is_careful
        && is_dangerous
        && distance_m > COMMITTED_M
        && !can_afford_it
        && !sight.is_desperate()
}

/// What a cunning driver makes of a target: above 1 for a weak one, and far below for a losing head-on.
fn wisdom(sight: &Sight<'_>, rival: &Rival<'_>, gear: Gear, oncoming_mps: Fx) -> Fx {
    let is_outmatched =
        rival.car.health * rival.mass_kg >= sight.car.health * sight.model.mass_kg();
    let head_on = match (gear, is_outmatched) {
        (Gear::Forward, true) => fx!(0.3),
        (Gear::Forward, false) | (Gear::Reverse, true) => fx!(0.6),
        (Gear::Reverse, false) => fx!(0.9),
    };
    let weakness = Fx::ONE + (Fx::ONE - rival.car.health) / 2;
    weakness * lerp(Fx::ONE, head_on, ramp(oncoming_mps, fx!(3), fx!(9)))
}

/// A driver who guards the engine hits with the tail once the nose is bent.
fn gear_liking(sight: &Sight<'_>, gear: Gear) -> Fx {
    let is_towing = sight.car.trailer.is_some();
    match gear {
        Gear::Forward => Fx::ONE,
        Gear::Reverse if is_towing || sight.skill.cunning == Fx::ZERO => Fx::ZERO,
        Gear::Reverse => lerp(
            fx!(0.7),
            fx!(1.3),
            ramp(sight.nose_wear_m(), fx!(0.1), fx!(0.5)),
        ),
    }
}
