//! Follows a race course: aims a little way along it, and brakes in time for its bends.

use super::pilot::{Gear, Intent};
use super::sight::Sight;
use crate::math::{Fx, Vec3, fx, ratio, sqrt};
use crate::rules::{Course, Gate};

/// It starts to turn at most this far before a checkpoint.
const LONGEST_TURN_IN_M: Fx = fx!(16);
const BENDS_IN_VIEW: u32 = 5;

pub(super) fn intent(sight: &Sight<'_>, course: Course<'_>, lane: Fx) -> Intent {
    let passed = sight.world.seats[sight.seat].standing.progress.gates;
    let next = u32::from(course.index(passed));
    Intent {
        goal: aim(sight, &course.gate(next), lane),
        gear: Gear::Forward,
        speed_mps: speed_for_bends(sight, course, next),
        is_charge: false,
    }
}

fn aim(sight: &Sight<'_>, gate: &Gate, lane: Fx) -> Vec3 {
    let offset = gate.centre - sight.position;
    let is_missed = offset.dot(gate.forward()) < Fx::ZERO;
    if is_missed {
        return gate.centre;
    }
    let ahead_m = fx!(8) + sight.velocity.length() * fx!(0.6);
    let beyond_m = ahead_m - offset.dot(gate.way_in.direction);
    // Aiming too far round the bend would take it inside the gate.
    let (leg, along_m) = if beyond_m > Fx::ZERO {
        (gate.way_out, beyond_m.min(gate.radius_m))
    } else {
        (gate.way_in, beyond_m)
    };
    let aside_m = lane * (gate.radius_m / 4).min(fx!(2.5));
    gate.centre + leg.direction * along_m + leg.direction.cross(Vec3::Y) * aside_m
}

/// The fastest that it can go now and still slow down for each bend ahead.
fn speed_for_bends(sight: &Sight<'_>, course: Course<'_>, next: u32) -> Fx {
    let mut distance_m = (course.centre(next) - sight.position)
        .length()
        .min(fx!(1000));
    let mut allowed_mps = sight.skill.racing_mps;
    for gate in (next..next + BENDS_IN_VIEW).map(|index| course.gate(index)) {
        let (way_in, way_out) = (gate.way_in, gate.way_out);
        // The arc that touches both legs this far from the gate has a radius of that over tan(turn / 2).
        let turn_in_m = (way_in.length_m.min(way_out.length_m) / 2).min(LONGEST_TURN_IN_M);
        let sine = way_in.direction.cross(way_out.direction).y.abs();
        let cosine = way_in.direction.dot(way_out.direction);
        let radius_m = ratio(turn_in_m * (Fx::ONE + cosine), sine.max(fx!(0.01)));
        let cornering = sight.grip_at(gate.centre) * radius_m.max(sight.turning_radius_m());
        let braking = sight.grip_mps2 * (distance_m - turn_in_m / 2).max(Fx::ZERO) * fx!(1.6);
        allowed_mps = allowed_mps.min(sqrt(cornering + braking));
        distance_m += way_out.length_m;
    }
    allowed_mps
}
