//! The derby: the last car running wins, and one that stops fighting is counted out.

use super::{Blame, OutReason};
use crate::event::EventKind;
use crate::math::{Fx, fx, lerp};
use crate::state::World;
use crate::{SeatId, TICKS_PER_SECOND};

/// A car that lands no hit for this long is counted out. Being hit does not restart the count.
pub(crate) const HIDE_TICKS: u32 = 60 * TICKS_PER_SECOND;

/// What a crash with another car costs, at realistic damage.
///
/// It is the same for every vehicle, or the heaviest would simply outlast the rest. It favours whoever
/// brought the speed even more than other modes do, or the timid would outlast the bold.
pub(super) fn health_cost(energy_kj: Fx, blame: Blame) -> Fx {
    const WHOLE_CAR_KJ: i64 = 400;
    const RAMMING: Fx = fx!(0.2);
    const RAMMED: Fx = fx!(1.8);
    energy_kj / WHOLE_CAR_KJ * lerp(RAMMING, RAMMED, blame.share)
}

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
