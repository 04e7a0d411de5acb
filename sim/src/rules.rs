//! The rules of a match: what damage costs, points, wrecks, respawning and the end of the round.

use serde::{Deserialize, Serialize};

use crate::event::{EventKind, Happening};
use crate::math::{Fx, Vec3, fx};
use crate::state::World;
use crate::{CarId, Content, Mode, SeatId, Service, TICKS_PER_SECOND};

const POINTS_FOR_A_WHOLE_CAR: Fx = fx!(100);
const POINTS_FOR_A_WRECK: Fx = fx!(50);
const MOST_POINTS: Fx = fx!(1000000000);
const RESPAWN_TICKS: u32 = 4 * TICKS_PER_SECOND;
/// A new car dents, but loses no health, for this long.
const PROTECTED_TICKS: u32 = 2 * TICKS_PER_SECOND;
/// A wreck is credited to whoever last hit the car within this time.
const CREDIT_TICKS: u32 = 5 * TICKS_PER_SECOND;
/// A car that brought less of the closing speed than this was only in the way.
const LEAST_CREDITED_SHARE: Fx = fx!(0.25);
const SERVICE_TICKS: u8 = 90;

/// The choices that a match starts from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Setup {
    /// The rules.
    pub mode: Mode,
    /// Picks the starting places and the bots' whims.
    pub seed: u64,
    /// The length of the round, if it has an end.
    pub duration_ticks: Option<u32>,
    /// What a dent costs its driver in health and handling: 100 is realistic. Dents are as deep at any value.
    pub damage_percent: u16,
}

impl Setup {
    /// A mode's usual match: five minutes, seed 0. A scenario has no end.
    pub fn new(mode: Mode) -> Self {
        let duration_ticks = (mode != Mode::Scenario).then_some(300 * TICKS_PER_SECOND);
        Self {
            mode,
            seed: 0,
            duration_ticks,
            damage_percent: 100,
        }
    }

    pub(crate) fn damage_scale(&self) -> Fx {
        Fx::from_num(self.damage_percent) / 100
    }
}

/// How a seat is doing.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Standing {
    points: Fx,
    pub(crate) wrecks: u32,
    pub(crate) respawn_tick: Option<u32>,
    protected_until_tick: u32,
    last_hit: Option<(SeatId, u32)>,
}

impl Standing {
    pub(crate) fn new(setup: &Setup, tick: u32) -> Self {
        let protected_ticks = if setup.mode == Mode::Scenario {
            0
        } else {
            PROTECTED_TICKS
        };
        let protected_until_tick = tick.saturating_add(protected_ticks);
        Self {
            points: Fx::ZERO,
            wrecks: 0,
            respawn_tick: None,
            protected_until_tick,
            last_hit: None,
        }
    }

    pub(crate) fn score(&self) -> u32 {
        self.points.round().to_num()
    }

    pub(crate) fn is_valid(&self) -> bool {
        (Fx::ZERO..=MOST_POINTS).contains(&self.points)
    }
}

/// Another car's part in some damage.
#[derive(Clone, Copy)]
pub(crate) struct Blame {
    pub(crate) car: CarId,
    /// How much of the closing speed was that car's.
    pub(crate) share: Fx,
}

impl World {
    pub(crate) fn is_over(&self) -> bool {
        self.setup
            .duration_ticks
            .is_some_and(|end| self.tick >= end)
    }

    /// Takes from a car's health what a crash would at realistic damage, as the rules allow.
    pub(crate) fn hurt(&mut self, car: CarId, amount: Fx, blame: Option<Blame>) {
        let victim = self.cars[car].seat;
        let (is_driven, standing) = (self.seats[victim].car == car, self.seats[victim].standing);
        let lost = amount
            .saturating_mul(self.setup.damage_scale())
            .min(self.cars[car].health);
        let is_after_the_end = self.setup.duration_ticks.is_some_and(|end| self.tick > end);
        if lost <= Fx::ZERO || is_after_the_end || self.tick < standing.protected_until_tick {
            return;
        }
        self.cars[car].health -= lost;
        if !is_driven {
            return;
        }
        if let Some(blame) = blame.filter(|blame| self.cars[blame.car].seat != victim) {
            let attacker = self.cars[blame.car].seat;
            // Meeting head-on earns both drivers full points; being run into earns none.
            self.award(
                attacker,
                lost * POINTS_FOR_A_WHOLE_CAR * (blame.share * 2).min(Fx::ONE),
            );
            if blame.share >= LEAST_CREDITED_SHARE {
                self.seats[victim].standing.last_hit = Some((attacker, self.tick));
            }
        }
        if self.cars[car].health == Fx::ZERO {
            self.wreck(victim);
        }
    }

    fn award(&mut self, seat: SeatId, points: Fx) {
        if self.setup.mode == Mode::Deathmatch {
            let standing = &mut self.seats[seat].standing;
            standing.points = (standing.points + points).min(MOST_POINTS);
        }
    }

    fn wreck(&mut self, seat: SeatId) {
        let standing = &mut self.seats[seat].standing;
        if self.setup.mode != Mode::Scenario {
            standing.respawn_tick = Some(self.tick.saturating_add(RESPAWN_TICKS));
        }
        let recent = standing
            .last_hit
            .take()
            .filter(|&(_, tick)| self.tick.saturating_sub(tick) <= CREDIT_TICKS);
        let by = recent
            .map(|(attacker, _)| attacker)
            .filter(|&attacker| self.seats.get(attacker).is_some());
        if let Some(attacker) = by {
            self.award(attacker, POINTS_FOR_A_WRECK);
            let wrecks = &mut self.seats[attacker].standing.wrecks;
            *wrecks = wrecks.saturating_add(1);
        }
        let position = self.body_of(self.seats[seat].car).position;
        self.events
            .push(Happening::at(position, EventKind::Wrecked { seat, by }));
    }

    /// The rules' part of every tick.
    pub(crate) fn referee(&mut self, content: &Content) {
        if self.setup.duration_ticks == Some(self.tick) {
            self.events
                .push(Happening::at(Vec3::ZERO, EventKind::RoundOver));
        }
        if self.is_over() {
            return;
        }
        for id in self.seats.ids() {
            let due = self
                .seats
                .get(id)
                .and_then(|seat| seat.standing.respawn_tick);
            if due.is_some_and(|tick| tick <= self.tick) {
                self.respawn(content, id);
            }
        }
        if !content.arena().data().definition.bays.is_empty() {
            self.cars.ids().for_each(|car| self.serve(content, car));
        }
    }

    fn respawn(&mut self, content: &Content, id: SeatId) {
        let vehicle = self.cars[self.seats[id].car].model.vehicle;
        let car = self.spawn_rig(content, id, vehicle);
        let seat = &mut self.seats[id];
        let Standing { points, wrecks, .. } = seat.standing;
        (seat.car, seat.standing) = (
            car,
            Standing {
                points,
                wrecks,
                ..Standing::new(&self.setup, self.tick)
            },
        );
        self.events.push(Happening::at(
            self.body_of(car).position,
            EventKind::Respawned { seat: id },
        ));
    }

    /// Serves a car that has stood in a bay for long enough, once for each visit.
    fn serve(&mut self, content: &Content, id: CarId) {
        let Some(car) = self.cars.get(id) else { return };
        let body = self.bodies.get(car.body);
        let bay = content.arena().data().definition.bays.iter().find(|bay| {
            let offset = Vec3::new(
                bay.at[0] - body.position.x,
                Fx::ZERO,
                bay.at[1] - body.position.z,
            );
            !offset.is_longer_than(bay.radius)
        });
        let is_waiting = car.health > Fx::ZERO && !body.velocity.is_longer_than(Fx::ONE);
        let ticks = bay.map_or(0, |_| car.bay_ticks.saturating_add(is_waiting.into()));
        self.cars[id].bay_ticks = ticks;
        match bay
            .filter(|_| is_waiting && ticks == SERVICE_TICKS)
            .map(|bay| bay.service)
        {
            Some(Service::Repair) => self.repair(content, id),
            Some(Service::Wash) => self.wash(id),
            None => {}
        }
    }
}
