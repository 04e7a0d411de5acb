//! Frees a car that does not move: first by backing off, and then with a reset.

use serde::{Deserialize, Serialize};

use super::THOUGHTS_PER_SECOND;
use super::obstacles::{Menace, Obstacles};
use super::pilot::{Gear, Intent, steer_toward};
use super::sight::Sight;
use crate::math::{Fx, Random, Vec3, fx, ratio, sqrt};
use crate::{Controls, EnginePhase};

/// A car that has gained less than this in each of so many thoughts, at a crawl, is pushing something.
const CRAWL_MPS: Fx = fx!(2.5);
const LEAST_GAIN_MPS: Fx = fx!(0.03);
const BLOCKED_THOUGHTS: u8 = 5;

/// A car is lingering while it stays this near a spot that trails it on a leash, and slowly catches up.
/// Unlike its speed, that is not fooled by rocking to and fro.
const LINGERING_M: Fx = fx!(2.2);
const LEASH_M: Fx = fx!(3);
const CATCH_UP_THOUGHTS: i64 = 40;

/// A car that has lingered so long is trapped. It pushes one way for longer than a reset takes to come.
const TRAPPED_THOUGHTS: u8 = 5 * THOUGHTS_PER_SECOND / 2;
const HEAVING_THOUGHTS: u8 = 9 * THOUGHTS_PER_SECOND / 2;

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(super) struct Recovery {
    /// Forward, at the last thought.
    speed_mps: Fx,
    blocked_thoughts: u8,
    escape_gear: Gear,
    escape_thoughts_left: u8,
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
        self.watch_for_lingering(sight);
        let is_escaping = self.escape_thoughts_left > 0;
        let gear = if is_escaping {
            self.escape_gear
        } else {
            intent.gear
        };
        let is_blocked = self.is_blocked(sight, gear);
        let is_overturned = sight.body.is_overturned();
        if self.lingering_thoughts >= TRAPPED_THOUGHTS || is_overturned {
            return Some(self.heave(sight, gear));
        }
        if is_blocked {
            let room_m = random.share() * 4 + fx!(3);
            let seconds = sqrt(ratio(room_m * 2, sight.acceleration_mps2.max(fx!(1.5))));
            self.escape_gear = gear.opposite();
            self.escape_thoughts_left = (seconds * i64::from(THOUGHTS_PER_SECOND)).to_num();
        }
        self.escape_thoughts_left = self.escape_thoughts_left.checked_sub(1)?;
        if self.escape_gear == intent.gear && sight.speed_mps(intent.gear) > CRAWL_MPS {
            self.escape_thoughts_left = 0;
        }
        let way = (intent.goal - sight.position)
            .direction()
            .unwrap_or(sight.forward);
        Some(Controls {
            throttle: self.escape_gear.full_throttle(),
            steer: steer_toward(sight, intent.gear, self.escape_gear, way),
            ..Controls::default()
        })
    }

    pub(super) fn is_valid(&self) -> bool {
        (fx!(-1000)..=fx!(1000)).contains(&self.speed_mps) && self.spot.fits(fx!(1000000))
    }

    /// Pushes straight toward the most room. If the car stays put, that is what earns it a reset.
    fn heave(&mut self, sight: &Sight<'_>, gear: Gear) -> Controls {
        if self.lingering_thoughts == TRAPPED_THOUGHTS {
            let range_m = sight.length_m() + fx!(4);
            let obstacles = Obstacles::around(sight, range_m);
            let room_m =
                |gear| obstacles.clear_run_m(sight.heading(gear), range_m, Menace::Traffic);
            let is_better_behind = room_m(gear.opposite()) > room_m(gear);
            self.escape_gear = if is_better_behind {
                gear.opposite()
            } else {
                gear
            };
        }
        self.escape_thoughts_left = THOUGHTS_PER_SECOND / 3;
        let is_hopeless = !sight.velocity.is_longer_than(fx!(0.5));
        Controls {
            throttle: self.escape_gear.full_throttle(),
            buttons: if is_hopeless { Controls::RESET } else { 0 },
            ..Controls::default()
        }
    }

    fn watch_for_lingering(&mut self, sight: &Sight<'_>) {
        let lag = (self.spot - sight.position).capped(LEASH_M);
        self.spot = sight.position + lag - lag / CATCH_UP_THOUGHTS;
        let placements = sight.car.counts.placements;
        let is_lingering = !lag.is_longer_than(LINGERING_M)
            && placements == self.placements
            && self.lingering_thoughts < TRAPPED_THOUGHTS + HEAVING_THOUGHTS;
        self.lingering_thoughts = if is_lingering {
            self.lingering_thoughts + 1
        } else {
            0
        };
        self.placements = placements;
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
