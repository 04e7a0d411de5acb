//! What a charge at one rival, in one gear, is likely to come to.

use super::pilot::{Gear, turning_speed_mps};
use super::sight::{Rival, Sight};
use crate::math::{Fx, Vec3, fx, lerp, ramp, ratio, sqrt};
use crate::vehicle::Car;

/// About what a stock car manages on loose ground.
const ACCELERATION_MPS2: Fx = fx!(3.5);
const TOP_REVERSING_MPS: Fx = fx!(15);
/// Nobody keeps to one course for longer than this.
const FORESIGHT_S: Fx = fx!(1.6);
/// A faster hit is not worth a longer drive.
const AMPLE_MPS: Fx = fx!(18);

pub(super) struct Prospect {
    /// Where the two would meet.
    pub(super) aim: Vec3,
    pub(super) closing_mps: Fx,
    /// Only good for comparing with another's.
    pub(super) worth: Fx,
}

impl Prospect {
    /// There is none if the rival is too close to turn to.
    pub(super) fn new(sight: &Sight<'_>, rival: &Rival<'_>, gear: Gear) -> Option<Self> {
        let (heading, speed_mps) = (sight.heading(gear), sight.speed_mps(gear));
        let aim = intercept(sight, rival, speed_mps);
        let offset = aim - sight.position;
        let (way, distance_m) = (offset.direction()?, offset.length().min(fx!(500)));
        let (alignment, sine) = (heading.dot(way), heading.cross(way).y.abs());
        let diameter_m = sight.turning_radius_m() * 2;
        let turn_m = diameter_m * if alignment > Fx::ZERO { sine } else { Fx::ONE };
        if distance_m < turn_m {
            return None;
        }

        let entry_mps =
            speed_mps.clamp(Fx::ZERO, turning_speed_mps(sight, heading, way, distance_m));
        let run_m = (distance_m - sight.length_m() - turn_m / 2).max(Fx::ZERO);
        let gained = ACCELERATION_MPS2 * sight.car.harm.power * run_m * 2;
        let hit_mps = sqrt(entry_mps * entry_mps + gained).min(top_speed_mps(sight, gear));
        let seconds = (Fx::ONE - alignment) * fx!(1.6)
            + ratio((-speed_mps).max(Fx::ZERO), sight.grip_mps2)
            + ratio(run_m * 2, (entry_mps + hit_mps).max(Fx::ONE));
        let certainty = Fx::ONE - ramp(seconds, FORESIGHT_S, FORESIGHT_S * 4);
        let fleeing_mps = rival.velocity.dot(way);
        let closing_mps = hit_mps - fleeing_mps * certainty;

        // Only the speed that it brings itself earns points.
        let merit = ratio(closing_mps.min(hit_mps).min(AMPLE_MPS), seconds + fx!(1.5));
        let wisdom = wisdom(sight, rival, gear, -fleeing_mps);
        Some(Self {
            aim,
            closing_mps,
            worth: merit * lerp(Fx::ONE, wisdom, sight.skill.cunning) * gear_liking(sight, gear),
        })
    }
}

pub(super) fn top_speed_mps(sight: &Sight<'_>, gear: Gear) -> Fx {
    match gear {
        Gear::Forward => sight.skill.top_speed_mps,
        Gear::Reverse => sight.skill.top_speed_mps.min(TOP_REVERSING_MPS),
    }
}

/// Where a rival will be by the time the car gets there.
fn intercept(sight: &Sight<'_>, rival: &Rival<'_>, speed_mps: Fx) -> Vec3 {
    let own_mps = speed_mps.max(fx!(6)) + fx!(2);
    let offset = rival.position - sight.position;
    let fleeing_mps = (offset.direction()).map_or(Fx::ZERO, |line| rival.velocity.dot(line));
    let gap_m = (offset.length() - sight.length_m() / 2).max(Fx::ZERO);
    let seconds = ratio(gap_m, (own_mps - fleeing_mps).max(fx!(4)));
    rival.position + rival.velocity * (seconds.min(FORESIGHT_S) * sight.skill.lead)
}

/// What a cunning driver makes of a target: above 1 for a weak one, and far below for a losing head-on.
fn wisdom(sight: &Sight<'_>, rival: &Rival<'_>, gear: Gear, oncoming_mps: Fx) -> Fx {
    let reserve = |car: &Car| {
        let body = sight.content.model(car.model).definition.body;
        car.health * (body.mass / 1000) * body.toughness
    };
    let is_outmatched = reserve(rival.car) >= reserve(sight.car);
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
            fx!(0.6),
            fx!(1.3),
            ramp(sight.nose_wear_m(), fx!(0.1), fx!(0.5)),
        ),
    }
}
