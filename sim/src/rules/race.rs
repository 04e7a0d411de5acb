//! The race: checkpoints in order, laps, the grid and the finish.

use serde::{Deserialize, Serialize};

use super::{Course, OutReason};
use crate::event::EventKind;
use crate::math::{Fx, Quat, Vec3, fx};
use crate::state::World;
use crate::{Content, Mode, SeatId, TICKS_PER_SECOND};

/// How long the others have once the winner is home.
const RUN_IN_TICKS: u32 = 45 * TICKS_PER_SECOND;

const GRID_ROWS: i64 = 32;
const GRID_ROW_M: Fx = fx!(7);
const GRID_LANES_M: [Fx; 3] = [fx!(-4), fx!(4), fx!(0)];

/// How far round a seat has come.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Progress {
    /// How many it has passed, the first being the line at the start.
    pub(crate) gates: u32,
    /// Kept, so that places stand while the cars roll to a stop after the end.
    pub(super) to_next_m: Fx,
    /// On the round's clock.
    pub(crate) lap_began_ticks: u32,
    pub(crate) best_lap_ticks: Option<u32>,
}

impl Progress {
    pub(crate) fn laps_done(&self, course: Course<'_>) -> u32 {
        self.gates.saturating_sub(1) / course.gates_in_a_lap()
    }

    pub(super) fn is_valid(&self) -> bool {
        self.to_next_m >= Fx::ZERO
    }
}

impl World {
    /// The course, if this is a race.
    pub(crate) fn course<'a>(&self, content: &'a Content) -> Option<Course<'a>> {
        Course::of(content.arena()).filter(|_| self.setup.mode == Mode::Race)
    }

    /// Where a racer's new car may stand, best first: on the grid, or behind its last checkpoint.
    pub(crate) fn grid<'a>(
        &self,
        content: &'a Content,
        seat: SeatId,
    ) -> impl Iterator<Item = ([Fx; 2], Quat)> + use<'a> {
        let gates = (self.seats.get(seat)).map_or(0, |seat| seat.standing.progress.gates);
        let rows = self.course(content).into_iter().flat_map(move |course| {
            (1..=GRID_ROWS).map(move |row| course.behind(gates.saturating_sub(1), GRID_ROW_M * row))
        });
        rows.flat_map(|(middle, forward)| {
            GRID_LANES_M.map(|aside_m| {
                let at = middle + forward.cross(Vec3::Y) * aside_m;
                ([at.x, at.z], Quat::facing(forward))
            })
        })
    }

    /// The way that a racer's car faces after a reset: toward its next checkpoint.
    pub(crate) fn racing_attitude(&self, content: &Content, seat: SeatId) -> Option<Quat> {
        let (course, seat) = (self.course(content)?, &self.seats[seat]);
        let next = course.centre(seat.standing.progress.gates);
        Some(Quat::facing(next - self.body_of(seat.car).position))
    }

    pub(super) fn judge_race(&mut self, content: &Content) {
        let Some(course) = self.course(content) else {
            return;
        };
        for id in self.seats.ids() {
            let Some(seat) = self.seats.get(id) else {
                continue;
            };
            let position = self.body_of(seat.car).position;
            if (course.gate(seat.standing.progress.gates)).is_passed_at(position) {
                self.pass_gate(course, id);
            }
            let progress = &mut self.seats[id].standing.progress;
            progress.to_next_m = (course.centre(progress.gates) - position.level()).length();
        }
    }

    fn pass_gate(&mut self, course: Course<'_>, seat: SeatId) {
        let standing = &mut self.seats[seat].standing;
        let passed = standing.progress.gates;
        standing.progress.gates = passed.saturating_add(1);
        // Whoever has finished drives on, so as not to block the line.
        if standing.out.is_some() {
            return;
        }
        let checkpoint = course.index(passed);
        self.announce_at(seat, EventKind::CheckpointPassed { seat, checkpoint });
        if checkpoint == 0 && passed > 0 {
            self.complete_lap(course, seat);
        }
    }

    fn complete_lap(&mut self, course: Course<'_>, seat: SeatId) {
        let now_ticks = self.elapsed_ticks();
        let progress = &mut self.seats[seat].standing.progress;
        let lap_ticks = now_ticks.saturating_sub(progress.lap_began_ticks);
        progress.best_lap_ticks = Some(lap_ticks.min(progress.best_lap_ticks.unwrap_or(lap_ticks)));
        progress.lap_began_ticks = now_ticks;
        let lap = progress.laps_done(course).min(self.setup.laps.into()) as u8;
        self.announce_at(seat, EventKind::LapCompleted { seat, lap });
        if lap == self.setup.laps {
            self.retire(seat, OutReason::Finished);
            let place = self.place_of(seat);
            self.announce_at(seat, EventKind::Finished { seat, place });
            let is_last = self.contenders().next().is_none();
            self.end_within(if is_last { 0 } else { RUN_IN_TICKS });
        }
    }
}
