//! The derby: the last car running wins, and one that stops fighting is counted out.

use super::OutReason;
use crate::event::EventKind;
use crate::math::Fx;
use crate::state::World;
use crate::{SeatId, TICKS_PER_SECOND};

/// A car that lands no hit for this long is counted out. Being hit does not restart the count.
pub(crate) const HIDE_TICKS: u32 = 60 * TICKS_PER_SECOND;

impl World {
    pub(super) fn judge_derby(&mut self) {
        if self.contenders().count() > 1 {
            self.seats.ids().for_each(|seat| self.count_hiding(seat));
        }
        // A lone car that is waiting for company has beaten nobody.
        let running = self.contenders().count();
        if running <= 1 && running < self.seats.iter().count() {
            self.end_within(0);
        }
    }

    fn count_hiding(&mut self, id: SeatId) {
        let Some(seat) = (self.seats.get_mut(id)).filter(|seat| seat.standing.out.is_none()) else {
            return;
        };
        seat.standing.hiding_ticks = seat.standing.hiding_ticks.saturating_add(1);
        if seat.standing.hiding_ticks >= HIDE_TICKS {
            self.cars[seat.car].health = Fx::ZERO;
            self.retire(id, OutReason::CountedOut);
            self.announce_at(id, EventKind::CountedOut { seat: id });
        }
    }

    /// Joining late must be no way to win: a newcomer is only as healthy as the weakest car still running.
    pub(super) fn handicap_latecomer(&mut self, seat: SeatId) {
        let healths = (self.contenders()).map(|seat| self.cars[self.seats[seat].car].health);
        if let Some(weakest) = healths.filter(|&health| health > Fx::ZERO).min() {
            self.cars[self.seats[seat].car].health = weakest;
        }
    }
}
