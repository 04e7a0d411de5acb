//! Picks fights: charge whoever promises the best hit soonest, and with no such hit in view, make room for one.
//!
//! Chasing the nearest car ends in a slow scrum. Leaving it for a run-up is what makes the hits big.

use arrayvec::ArrayVec;
use serde::{Deserialize, Serialize};

use super::THOUGHTS_PER_SECOND;
use super::pilot::{Gear, Intent};
use super::prospect::{Prospect, top_speed_mps};
use super::sight::{Rival, Sight};
use crate::math::{Fx, Random, Vec3, fx, ratio, sqrt};
use crate::{Driver, MAX_SEATS, SeatId};

/// Any hit that dents will do for a car that is about to be counted out.
const DESPERATE_RUN_UP_M: Fx = fx!(4);
/// A charge goes on while it promises this share of what it takes to begin one.
const PERSEVERANCE: Fx = fx!(0.6);
/// Another target must be this much better to be worth the change.
const LOYALTY: Fx = fx!(1.3);
const SPEED_WORTH_KEEPING_MPS: Fx = fx!(5);
const PATIENCE_THOUGHTS: u8 = 6 * THOUGHTS_PER_SECOND;
const RUN_UP_M: Fx = fx!(32);
const ARRIVED_M: Fx = fx!(8);
const MOST_CANDIDATES: usize = 7;
const SEAT_IDS: usize = 1 << u8::BITS;

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(super) struct Fight {
    plan: Option<Plan>,
    thoughts_until_review: u8,
    /// How long it has gone without a charge.
    prowling_thoughts: u8,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
enum Plan {
    Charge(Charge),
    /// Heads for one of the arena's starting places, which are known to be open ground.
    RunUp {
        spawn: u8,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
struct Charge {
    target: SeatId,
    gear: Gear,
}

impl Fight {
    pub(super) fn intent(&mut self, sight: &Sight<'_>, random: &mut Random) -> Intent {
        self.thoughts_until_review = self.thoughts_until_review.saturating_sub(1);
        self.prowling_thoughts = match self.charge() {
            Some(_) => 0,
            None => self.prowling_thoughts.saturating_add(1),
        };
        let going_on = self.plan.and_then(|plan| plan.intent(sight));
        if let Some(intent) = going_on.filter(|_| self.thoughts_until_review > 0) {
            return intent;
        }
        self.thoughts_until_review = sight.skill.review_thoughts;
        let is_running_up =
            |plan: &Plan| matches!(plan, Plan::RunUp { .. }) && plan.intent(sight).is_some();
        self.plan = (self.best_charge(sight, random).map(Plan::Charge))
            .or(self.plan.filter(is_running_up))
            .or_else(|| best_run_up(sight, random));
        let straight_on = || cruise_to(sight, sight.position + sight.forward * RUN_UP_M);
        (self.plan.and_then(|plan| plan.intent(sight))).unwrap_or_else(straight_on)
    }

    /// Makes it look round again at its next thought.
    pub(super) fn reconsider(&mut self) {
        self.thoughts_until_review = 0;
    }

    fn charge(&self) -> Option<Charge> {
        match self.plan? {
            Plan::Charge(charge) => Some(charge),
            Plan::RunUp { .. } => None,
        }
    }

    fn best_charge(&self, sight: &Sight<'_>, random: &mut Random) -> Option<Charge> {
        let (mut best, hunters) = ((Fx::ZERO, None), hunters(sight));
        for rival in self.candidates(sight) {
            // Spreading out keeps the field from bunching, and from ganging up on one player.
            let appeal = (fx!(0.9) + random.share() / 5)
                / (2 + i64::from(hunters[usize::from(rival.seat.0)]));
            for gear in [Gear::Forward, Gear::Reverse] {
                let charge = Charge {
                    target: rival.seat,
                    gear,
                };
                let worth = self.worth(sight, &rival, gear) * appeal;
                if worth > best.0 {
                    best = (worth, Some(charge));
                }
            }
        }
        best.1
    }

    /// The nearest rivals, and the one that it is already after.
    fn candidates<'a>(&self, sight: &Sight<'a>) -> impl Iterator<Item = Rival<'a>> {
        let target = self.charge().map(|charge| charge.target);
        let rank = |rival: Rival<'_>| {
            let is_new = Some(rival.seat) != target;
            (
                is_new,
                (rival.position - sight.position).length(),
                rival.seat,
            )
        };
        let mut ranked: ArrayVec<_, { MAX_SEATS as usize }> = sight.rivals().map(rank).collect();
        ranked.sort_unstable();
        (ranked.into_iter().take(MOST_CANDIDATES)).filter_map(|(.., seat)| sight.rival(seat))
    }

    /// Zero for a charge that is not worth beginning, or going on with.
    fn worth(&self, sight: &Sight<'_>, rival: &Rival<'_>, gear: Gear) -> Fx {
        let Some(prospect) = Prospect::new(sight, rival, gear) else {
            return Fx::ZERO;
        };
        let (target, least_mps) = (rival.seat, least_hit_mps(sight, gear));
        if self.charge() == Some(Charge { target, gear }) {
            let is_alive = prospect.closing_mps >= least_mps * PERSEVERANCE;
            return if is_alive {
                prospect.worth * LOYALTY
            } else {
                Fx::ZERO
            };
        }
        // Turning round throws speed away, so a fast car waits a while for someone to come up ahead.
        let would_waste_speed = prospect.alignment < fx!(0.5)
            && sight.speed_mps(gear) > SPEED_WORTH_KEEPING_MPS
            && self.prowling_thoughts < PATIENCE_THOUGHTS;
        if prospect.closing_mps < least_mps || would_waste_speed {
            return Fx::ZERO;
        }
        prospect.worth
    }
}

impl Plan {
    /// What to do for it now, unless it has come to an end.
    fn intent(self, sight: &Sight<'_>) -> Option<Intent> {
        match self {
            Self::Charge(Charge { target, gear }) => {
                let prospect = Prospect::new(sight, &sight.rival(target)?, gear)?;
                (prospect.closing_mps >= least_hit_mps(sight, gear) * PERSEVERANCE).then(|| {
                    Intent {
                        goal: prospect.aim,
                        gear,
                        speed_mps: top_speed_mps(sight, gear),
                        is_charge: true,
                    }
                })
            }
            Self::RunUp { spawn } => {
                let spawns = &sight.content.arena().data().definition.spawns;
                let goal = Vec3::on_plan(spawns.get(usize::from(spawn))?.at);
                let is_far = (goal - sight.position).is_longer_than(ARRIVED_M);
                is_far.then(|| cruise_to(sight, goal))
            }
        }
    }
}

fn cruise_to(sight: &Sight<'_>, goal: Vec3) -> Intent {
    Intent {
        goal,
        gear: Gear::Forward,
        speed_mps: sight.skill.fighting_mps.min(fx!(18)),
        is_charge: false,
    }
}

fn least_hit_mps(sight: &Sight<'_>, gear: Gear) -> Fx {
    let run_up_m = if sight.is_desperate() {
        DESPERATE_RUN_UP_M
    } else {
        sight.skill.run_up_m
    };
    match gear {
        Gear::Forward => sqrt(sight.acceleration_mps2 * run_up_m * 2),
        // A tail is cheap, so half the run-up will do.
        Gear::Reverse => sqrt(sight.acceleration_mps2 * run_up_m),
    }
}

/// By seat: how many other bots are charging it.
fn hunters(sight: &Sight<'_>) -> [u8; SEAT_IDS] {
    let others = (sight.world.seats.iter())
        .filter(|&(id, seat)| id != sight.seat && seat.driver == Driver::Bot);
    let mut counts = [0; SEAT_IDS];
    for charge in others.filter_map(|(_, seat)| seat.mind.fight.charge()) {
        counts[usize::from(charge.target.0)] += 1;
    }
    counts
}

/// Likes a place that is ahead, a run-up away, and clear of rivals.
fn best_run_up(sight: &Sight<'_>, random: &mut Random) -> Option<Plan> {
    let spawns = &sight.content.arena().data().definition.spawns;
    let rivals: ArrayVec<Vec3, { MAX_SEATS as usize }> =
        sight.rivals().map(|rival| rival.position).collect();
    let merits = spawns.iter().zip(0..=u8::MAX).filter_map(|(spawn, index)| {
        let place = Vec3::on_plan(spawn.at);
        let offset = place - sight.position;
        let distance_m = Some(offset.length()).filter(|&metres| metres > ARRIVED_M * 2)?;
        let is_crowding = |other: Vec3| !(other - place).is_longer_than(RUN_UP_M / 2);
        let crowd = rivals.iter().filter(|&&rival| is_crowding(rival));
        let merit = ratio(offset.dot(sight.forward), distance_m) * 16 + random.share() * 8
            - distance_m.dist(RUN_UP_M) / 2
            - Fx::from_num(crowd.count()) * 5;
        Some((merit, index))
    });
    merits.max().map(|(_, spawn)| Plan::RunUp { spawn })
}
