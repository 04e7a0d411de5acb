//! The rules of a match: its start and end, what damage costs, points, and each mode's own.

mod bays;
mod course;
mod custom;
mod derby;
mod race;
mod scoring;
mod setup;
mod standing;

pub(crate) use course::{Course, Gate};
pub use custom::{Damage, Proposal, Rules};
pub(crate) use derby::HIDE_TICKS;
pub use scoring::Award;
pub(crate) use scoring::Blame;
pub use setup::{MAX_COUNTDOWN_SECONDS, MAX_DAMAGE_PERCENT, MAX_LAPS, MAX_TEAMS};
pub use setup::{Setup, SetupError, TEAM_NAMES};
pub(crate) use standing::Standing;
pub use standing::{Out, OutReason};

use crate::event::{EventKind, Happening};
use crate::math::Vec3;
use crate::roster::Seat;
use crate::state::World;
use crate::{Content, Controls, Driver, Mode, SeatId, TICKS_PER_SECOND};

/// A new car dents, but loses no health, for this long.
const PROTECTED_TICKS: u32 = 2 * TICKS_PER_SECOND;

impl World {
    pub(crate) fn is_over(&self) -> bool {
        self.end_tick.is_some_and(|end| self.tick >= end)
    }

    /// Whether the cars may move: the countdown has run, and the round has not ended.
    pub(crate) fn is_under_way(&self) -> bool {
        self.tick >= self.setup.countdown_ticks && !self.is_over()
    }

    /// The round's clock, which runs from the end of the countdown to the end of the round.
    pub(crate) fn elapsed_ticks(&self) -> u32 {
        let until = self.end_tick.map_or(self.tick, |end| end.min(self.tick));
        until.saturating_sub(self.setup.countdown_ticks)
    }

    pub(crate) fn are_teammates(&self, a: SeatId, b: SeatId) -> bool {
        let team = self.setup.team_of(a);
        a != b && team.is_some() && team == self.setup.team_of(b)
    }

    /// Whether a seat's car is too new to lose health.
    pub(crate) fn is_protected(&self, seat: SeatId) -> bool {
        self.tick < self.seats[seat].standing.protected_until_tick
    }

    /// Whether a derby has put a seat out for good.
    pub(crate) fn is_knocked_out(&self, seat: SeatId) -> bool {
        let is_out = |seat: &Seat| seat.standing.out.is_some();
        self.setup.mode == Mode::Derby && self.seats.get(seat).is_some_and(is_out)
    }

    /// Brings a seat that has just been filled into the round.
    pub(crate) fn admit(&mut self, seat: SeatId) {
        self.protect(seat);
        self.forget_hits_by(seat);
        if self.setup.mode == Mode::Derby {
            self.handicap_latecomer(seat);
        }
    }

    /// Counts the coming step toward each seat's time under a bot or an autopilot.
    pub(crate) fn log_drivers(&mut self, controls: &[Controls]) {
        if !self.is_under_way() {
            return;
        }
        for id in self.seats.ids() {
            let is_on_autopilot = (controls.get(usize::from(id.0)))
                .is_some_and(|controls| controls.is_pressed(Controls::AUTOPILOT));
            let Some(seat) = self.seats.get_mut(id) else {
                continue;
            };
            let ticks = match seat.driver {
                _ if seat.standing.out.is_some() => continue,
                Driver::Bot => &mut seat.standing.bot_ticks,
                Driver::Player if is_on_autopilot => &mut seat.standing.autopilot_ticks,
                Driver::Player => continue,
            };
            *ticks = ticks.saturating_add(1);
        }
    }

    /// The rules' part of every tick.
    pub(crate) fn referee(&mut self, content: &Content) {
        if self.is_after_the_end() {
            return;
        }
        if self.tick <= self.setup.countdown_ticks {
            self.count_down();
        } else {
            self.judge(content);
        }
        if self.is_over() {
            self.seats.ids().for_each(|seat| self.settle_hits(seat));
            self.announce_to_all(EventKind::RoundOver);
        }
    }

    fn is_after_the_end(&self) -> bool {
        self.end_tick.is_some_and(|end| self.tick > end)
    }

    fn count_down(&mut self) {
        let ticks_left = self.setup.countdown_ticks - self.tick;
        if ticks_left == 0 {
            self.announce_to_all(EventKind::RoundStarted);
        } else if (ticks_left + 1).is_multiple_of(TICKS_PER_SECOND) {
            let seconds = ticks_left.div_ceil(TICKS_PER_SECOND) as u8;
            self.announce_to_all(EventKind::Countdown { seconds });
        }
    }

    fn judge(&mut self, content: &Content) {
        for id in self.seats.ids() {
            let Some(seat) = self.seats.get(id) else {
                continue;
            };
            let respawn_tick = seat.standing.respawn_tick;
            if respawn_tick.is_some_and(|tick| tick <= self.tick) && !self.is_over() {
                self.respawn(content, id);
            }
            self.follow_hits(id);
            self.write_off_if_crippled(content, id);
        }
        match self.setup.mode {
            Mode::Derby => self.judge_derby(),
            Mode::Race => self.judge_race(content),
            Mode::Deathmatch | Mode::Free | Mode::Scenario => {}
        }
        self.serve_bays(content);
    }

    fn respawn(&mut self, content: &Content, id: SeatId) {
        let vehicle = self.cars[self.seats[id].car].model.vehicle;
        let car = self.spawn_rig(content, id, vehicle);
        let seat = &mut self.seats[id];
        (seat.car, seat.standing.respawn_tick) = (car, None);
        self.protect(id);
        self.announce_at(id, EventKind::Respawned { seat: id });
    }

    fn protect(&mut self, seat: SeatId) {
        if self.setup.mode != Mode::Scenario {
            self.seats[seat].standing.protected_until_tick =
                self.tick.saturating_add(PROTECTED_TICKS);
        }
    }

    /// Ends the round this many ticks from now, unless it would end sooner.
    fn end_within(&mut self, ticks: u32) {
        let latest = self.tick.saturating_add(ticks);
        self.end_tick = Some(self.end_tick.map_or(latest, |end| end.min(latest)));
    }

    /// Takes a seat out of the round, which fixes its place.
    fn retire(&mut self, seat: SeatId, reason: OutReason) {
        let elapsed_ticks = self.elapsed_ticks();
        self.seats[seat].standing.out.get_or_insert(Out {
            reason,
            elapsed_ticks,
        });
    }

    /// The seats that are still in the round.
    fn contenders(&self) -> impl Iterator<Item = SeatId> {
        (self.seats.iter())
            .filter(|(_, seat)| seat.standing.out.is_none())
            .map(|(id, _)| id)
    }

    fn announce_at(&mut self, seat: SeatId, kind: EventKind) {
        let position = self.body_of(self.seats[seat].car).position;
        self.events.push(Happening::at(position, kind));
    }

    fn announce_to_all(&mut self, kind: EventKind) {
        self.events.push(Happening::at(Vec3::ZERO, kind));
    }
}
