//! Frees a car that does not move: first by backing off, and then with a reset.

use serde::{Deserialize, Serialize};

use super::THINK_TICKS;
use super::pilot::{Gear, Intent, steer_toward};
use super::sight::Sight;
use crate::math::{Fx, Random, Vec3, fx};
use crate::{Controls, EnginePhase, TICKS_PER_SECOND};

const THOUGHTS_PER_SECOND: u8 = (TICKS_PER_SECOND / THINK_TICKS) as u8;

/// A car that has gained less than this in each of so many thoughts, at a crawl, is pushing something.
const CRAWL_MPS: Fx = fx!(2.5);
const LEAST_GAIN_MPS: Fx = fx!(0.03);
const BLOCKED_THOUGHTS: u8 = 5;

/// A car that has stayed this near one spot for so long is trapped, and waits that much longer for a reset.
const TRAP_RADIUS_M: Fx = fx!(3);
const TRAPPED_THOUGHTS: u8 = 4 * THOUGHTS_PER_SECOND;
const WAITING_THOUGHTS: u8 = 5 * THOUGHTS_PER_SECOND;

/// Only a car that is trying to move, and does not, is allowed a reset.
const ASKING_FOR_RESET: Controls = Controls {
    throttle: 1,
    steer: 0,
    brake: u8::MAX,
    buttons: Controls::RESET,
};

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(super) struct Recovery {
    /// Forward, at the last thought.
    speed_mps: Fx,
    blocked_thoughts: u8,
    escape_gear: Gear,
    escape_thoughts_left: u8,
    /// A spot that it has been near for `lingering_thoughts`.
    spot: Vec3,
    lingering_thoughts: u8,
    /// The car's count of them, which tells of a reset.
    placements: u32,
}

impl Recovery {
    /// The controls, if the car needs freeing before it can do as it intends.
    pub(super) fn take_over(
        &mut self,
        sight: &Sight<'_>,
        intent: &Intent,
        random: &mut Random,
    ) -> Option<Controls> {
        let is_overturned = sight.body.rotation.basis().up().y < fx!(0.5);
        if self.is_trapped(sight) || is_overturned {
            return Some(ASKING_FOR_RESET);
        }
        let is_escaping = self.escape_thoughts_left > 0;
        let gear = if is_escaping {
            self.escape_gear
        } else {
            intent.gear
        };
        if self.is_blocked(sight, gear) {
            self.escape_gear = gear.opposite();
            self.escape_thoughts_left = random.between(16, 28) as u8;
        }
        self.escape_thoughts_left = self.escape_thoughts_left.checked_sub(1)?;

        let way = (intent.goal - sight.position)
            .direction()
            .unwrap_or(sight.forward);
        if self.escape_gear == intent.gear && sight.speed_mps(intent.gear) > CRAWL_MPS {
            self.escape_thoughts_left = 0;
        }
        // Whichever way it rolls, this swings the intended end toward the goal.
        Some(Controls {
            throttle: self.escape_gear.full_throttle(),
            steer: steer_toward(sight, intent.gear, way),
            ..Controls::default()
        })
    }

    pub(super) fn is_valid(&self) -> bool {
        (fx!(-1000)..=fx!(1000)).contains(&self.speed_mps) && self.spot.fits(fx!(1000000))
    }

    fn is_trapped(&mut self, sight: &Sight<'_>) -> bool {
        let placements = sight.car.counts.placements;
        if placements != self.placements
            || (sight.position - self.spot).is_longer_than(TRAP_RADIUS_M)
            || self.lingering_thoughts >= TRAPPED_THOUGHTS + WAITING_THOUGHTS
        {
            (self.spot, self.lingering_thoughts, self.placements) = (sight.position, 0, placements);
        }
        self.lingering_thoughts += 1;
        self.lingering_thoughts > TRAPPED_THOUGHTS
    }

    fn is_blocked(&mut self, sight: &Sight<'_>, gear: Gear) -> bool {
        let forward_mps = sight.speed_mps(Gear::Forward);
        let gain_mps = (forward_mps - self.speed_mps) * gear.sign();
        self.speed_mps = forward_mps;
        let is_pushing = sight.car.drivetrain.phase == EnginePhase::Running
            && sight.speed_mps(gear) < CRAWL_MPS
            && gain_mps < LEAST_GAIN_MPS;
        let thoughts = if is_pushing {
            self.blocked_thoughts.saturating_add(1)
        } else {
            0
        };
        self.blocked_thoughts = thoughts % BLOCKED_THOUGHTS;
        thoughts >= BLOCKED_THOUGHTS
    }
}
