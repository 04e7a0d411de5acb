//! What damage costs its victim and earns its dealer: points, awards and wrecks.

use serde::{Deserialize, Serialize};

use super::{OutReason, derby};
use crate::event::{EventKind, Happening};
use crate::math::{Fx, fx};
use crate::physics::TICK_HZ;
use crate::state::World;
use crate::{CarId, Content, Mode, SeatId, TICKS_PER_SECOND};

const POINTS_FOR_A_WHOLE_CAR: Fx = fx!(100);
const POINTS_FOR_A_HARD_HIT: Fx = fx!(10);
const POINTS_FOR_A_SPIN: Fx = fx!(15);
const POINTS_FOR_A_WRECK: Fx = fx!(50);

/// A car that brought less of the closing speed than this was only in the way.
const LEAST_CREDITED_SHARE: Fx = fx!(0.25);
/// Less is a nudge, and not a hit.
const LEAST_HIT_KJ: Fx = fx!(2);
/// About a sedan's nose in another's side at 50 km/h.
const HARD_HIT_KJ: Fx = fx!(55);
/// A crash hurts for several ticks. It is announced once it has done no harm for this many.
const SETTLING_TICKS: u32 = 6;

/// A spin is a quarter turn within this time of a hit, made faster than any car turns by steering.
const SPIN_TICKS: u32 = 2 * TICKS_PER_SECOND;
const LEAST_SPIN_RADPS: Fx = fx!(1.6);

/// A wreck is credited to whoever last hit the car within this time.
const CREDIT_TICKS: u32 = 5 * TICKS_PER_SECOND;
const RESPAWN_TICKS: u32 = 4 * TICKS_PER_SECOND;

/// What points were given for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Award {
    /// The health that one hit took.
    Hit,
    /// The same, with a bonus for its force.
    HardHit,
    /// A hit sent the victim spinning.
    Spin,
    /// The victim was wrecked soon after a hit.
    Wreck,
}

/// Another car's part in some damage.
#[derive(Clone, Copy)]
pub(crate) struct Blame {
    pub(crate) car: CarId,
    /// How much of the closing speed was that car's.
    pub(crate) share: Fx,
}

/// A car in a pile-up takes hits from several others at once, and each is counted whole.
pub(super) const MOST_HITS: usize = 4;

/// A hit that a seat took from another.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct Hit {
    by: SeatId,
    /// When it last did harm.
    tick: u32,
    /// As far as `by` is to blame, and counted only until it is hard.
    energy_kj: Fx,
    /// What it has earned, until that is announced.
    points: Option<Fx>,
    /// How far the victim has spun since, until that is rewarded.
    spun_rad: Option<Fx>,
}

impl Hit {
    pub(super) fn is_valid(&self) -> bool {
        let is_modest = |value: Fx| (fx!(-1000)..=fx!(1000)).contains(&value);
        is_modest(self.energy_kj)
            && [self.points, self.spun_rad]
                .into_iter()
                .flatten()
                .all(is_modest)
    }
}

impl World {
    /// Takes from a car's health for the energy that its metal has taken up, as the rules allow.
    pub(crate) fn hurt(
        &mut self,
        content: &Content,
        car: CarId,
        energy_kj: Fx,
        blame: Option<Blame>,
    ) {
        let (victim, health) = (self.cars[car].seat, self.cars[car].health);
        let attacker = blame
            .map(|blame| (self.cars[blame.car].seat, blame))
            .filter(|&(seat, _)| seat != victim);
        let is_spared = self.is_after_the_end()
            || self.is_protected(victim)
            || attacker.is_some_and(|(seat, _)| self.are_teammates(seat, victim));
        if is_spared || energy_kj <= Fx::ZERO || health == Fx::ZERO {
            return;
        }
        let energy_kj = self.charged_kj(content, victim, attacker.map(|(seat, _)| seat), energy_kj);
        if energy_kj == Fx::ZERO {
            return;
        }
        let amount = match attacker {
            Some((_, blame)) if self.setup.mode == Mode::Derby => {
                derby::health_cost(energy_kj, blame)
            }
            _ => content.model(self.cars[car].model).health_cost(energy_kj),
        };
        let lost = amount.saturating_mul(self.setup.damage_scale()).min(health);
        self.cars[car].health -= lost;
        if self.seats[victim].car != car {
            return;
        }
        if let Some((by, blame)) = attacker.filter(|(_, blame)| blame.share >= LEAST_CREDITED_SHARE)
        {
            // Meeting head-on earns both drivers full credit.
            let credit = (blame.share * 2).min(Fx::ONE);
            let points = lost * POINTS_FOR_A_WHOLE_CAR * credit;
            self.add_to_hit(victim, by, energy_kj * credit, points);
        }
        if lost == health {
            self.wreck(victim);
        }
    }

    fn add_to_hit(&mut self, victim: SeatId, by: SeatId, energy_kj: Fx, points: Fx) {
        let hits = self.seats[victim].standing.hits;
        let own = (hits.iter()).position(|hit| hit.is_some_and(|hit| hit.by == by));
        let place =
            (own.or_else(|| hits.iter().position(Option::is_none))).unwrap_or(MOST_HITS - 1);
        let so_far = hits[place].filter(|hit| hit.by == by && hit.points.is_some());
        if so_far.is_none() {
            self.settle_hit(victim, place);
        }
        let (old_kj, old_points) = so_far.map_or_else(Default::default, |hit| {
            (hit.energy_kj, hit.points.unwrap_or_default())
        });
        let hit = Hit {
            by,
            tick: self.tick,
            energy_kj: old_kj.saturating_add(energy_kj).min(HARD_HIT_KJ),
            points: Some((old_points + points).min(POINTS_FOR_A_WHOLE_CAR)),
            spun_rad: Some(Fx::ZERO),
        };
        let hits = &mut self.seats[victim].standing.hits;
        hits[place] = Some(hit);
        hits[..=place].rotate_right(1);
        if hit.energy_kj >= LEAST_HIT_KJ {
            self.seats[by].standing.hiding_ticks = 0;
        }
    }

    /// Watches what comes of the hits on a seat. Only the last can make it spin.
    pub(super) fn follow_hits(&mut self, victim: SeatId) {
        for place in 0..MOST_HITS {
            let Some(hit) = self.seats[victim].standing.hits[place] else {
                continue;
            };
            let age_ticks = self.tick.saturating_sub(hit.tick);
            if age_ticks >= SETTLING_TICKS {
                self.settle_hit(victim, place);
            }
            if age_ticks > CREDIT_TICKS {
                self.seats[victim].standing.hits[place] = None;
            } else if place == 0 && age_ticks <= SPIN_TICKS && hit.energy_kj >= LEAST_HIT_KJ {
                self.watch_for_spin(victim);
            }
        }
    }

    /// Lets nothing more come of the hits that a seat has dealt.
    pub(super) fn forget_hits_by(&mut self, by: SeatId) {
        for victim in self.seats.ids() {
            if let Some(seat) = self.seats.get_mut(victim) {
                for hit in &mut seat.standing.hits {
                    hit.take_if(|hit| hit.by == by);
                }
            }
        }
    }

    /// Pays for the hits on a seat that are still owed.
    pub(super) fn settle_hits(&mut self, victim: SeatId) {
        (0..MOST_HITS).for_each(|place| self.settle_hit(victim, place));
    }

    fn settle_hit(&mut self, victim: SeatId, place: usize) {
        let Some(hit) =
            (self.seats.get_mut(victim)).and_then(|seat| seat.standing.hits[place].as_mut())
        else {
            return;
        };
        let (by, is_hard) = (hit.by, hit.energy_kj >= HARD_HIT_KJ);
        match hit.points.take() {
            Some(points) if is_hard => {
                self.award(by, victim, Award::HardHit, points + POINTS_FOR_A_HARD_HIT);
            }
            Some(points) => self.award(by, victim, Award::Hit, points),
            None => {}
        }
    }

    fn watch_for_spin(&mut self, victim: SeatId) {
        let spin_radps = self.body_of(self.seats[victim].car).spin.y;
        if spin_radps.abs() >= LEAST_SPIN_RADPS
            && let Some(hit) = &mut self.seats[victim].standing.hits[0]
            && let Some(spun_rad) = &mut hit.spun_rad
        {
            *spun_rad += spin_radps / TICK_HZ;
            if spun_rad.abs() >= Fx::FRAC_PI_2 {
                let by = hit.by;
                hit.spun_rad = None;
                self.award(by, victim, Award::Spin, POINTS_FOR_A_SPIN);
            }
        }
    }

    fn award(&mut self, seat: SeatId, victim: SeatId, award: Award, points: Fx) {
        // Whole points, so that a score is the sum of what the feed has shown.
        let points = points.round();
        let Some(standing) = self.seats.get_mut(seat).map(|seat| &mut seat.standing) else {
            return;
        };
        let tally = match award {
            Award::Hit => &mut 0,
            Award::HardHit => &mut standing.hard_hits,
            Award::Spin => &mut standing.spins,
            Award::Wreck => &mut standing.wrecks,
        };
        *tally = tally.saturating_add(1);
        let has_finished = (standing.out).is_some_and(|out| out.reason == OutReason::Finished);
        if self.setup.mode.has_points() && points > Fx::ZERO && !has_finished {
            standing.score = standing.score.saturating_add(points.to_num());
            let position = self.body_of(self.seats[victim].car).position;
            let kind = EventKind::Awarded {
                seat,
                victim,
                award,
            };
            self.events.push(Happening {
                strength: points,
                ..Happening::at(position, kind)
            });
        }
    }

    /// Wrecks a car that has lost too many wheels to drive, since it could only sit out the round. Where
    /// there are new cars to be had, asking for a reset with any wheel off does the same.
    pub(super) fn write_off_if_crippled(&mut self, content: &Content, seat: SeatId) {
        let id = self.seats[seat].car;
        let car = &self.cars[id];
        let lost = car.wheels.iter().filter(|wheel| !wheel.attached).count();
        if lost == 0 || car.health == Fx::ZERO || self.setup.mode == Mode::Scenario {
            return;
        }
        let mut wheels = car.wheels.iter().zip(&content.model(car.model).wheels);
        let has_drive = wheels.any(|(wheel, mount)| wheel.attached && mount.axle.driven);
        let is_given_up = car.reset_in_ticks.is_some() && self.setup.mode != Mode::Derby;
        if !has_drive || lost * 2 >= car.wheels.len() || is_given_up {
            self.cars[id].health = Fx::ZERO;
            self.wreck(seat);
        }
    }

    fn wreck(&mut self, seat: SeatId) {
        self.settle_hits(seat);
        let standing = &mut self.seats[seat].standing;
        standing.times_wrecked = standing.times_wrecked.saturating_add(1);
        let by = std::mem::take(&mut standing.hits)[0].map(|hit| hit.by);
        match self.setup.mode {
            Mode::Deathmatch | Mode::Race | Mode::Free => {
                standing.respawn_tick = Some(self.tick.saturating_add(RESPAWN_TICKS));
            }
            Mode::Derby => self.retire(seat, OutReason::Wrecked),
            Mode::Scenario => {}
        }
        self.announce_at(seat, EventKind::Wrecked { seat, by });
        if let Some(attacker) = by {
            self.award(attacker, seat, Award::Wreck, POINTS_FOR_A_WRECK);
        }
    }
}
