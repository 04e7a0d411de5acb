//! Which part of a split match gives way when the two meet.
//!
//! A player whom the others have dropped is the simplest case: a part with one live player.

use std::time::Duration;

use super::context::Context;
use super::peer::Peer;
use super::seats::PeerId;
use super::wire::{Regard, Stance};
use crate::game::{Game, Seat, Tick};

/// Beacons that were held up arrive in a burst, and only the last is true.
const SETTLE: Duration = Duration::from_millis(300);

/// Each side sees the other's tick late, so a smaller lead than this is no lead.
const CLEAR_LEAD_TICKS: Tick = 45;

/// If neither side has given way by now, neither has a clear lead, and the seats decide.
const TIE_BREAK_AFTER: Duration = Duration::from_millis(1500);

/// What one part of a match has to show for itself.
#[derive(Clone, Copy, Debug)]
pub(super) struct Standing {
    pub players: u8,
    pub tick: Tick,
    pub lowest_seat: Seat,
    /// Settles it between two matches that both have the same lowest seat.
    pub leader: PeerId,
}

impl Standing {
    fn of_rival(peer: &Peer) -> Option<Self> {
        let Stance::Playing {
            lowest_seat,
            leader,
        } = peer.beacon.stance
        else {
            return None;
        };
        let is_rival = peer.regard != Regard::Teammate && !peer.beacon.leaving;
        is_rival.then_some(Self {
            players: peer.beacon.players,
            tick: peer.final_tick,
            lowest_seat,
            leader,
        })
    }

    fn loses_to(self, rival: Self, contested_for: Duration) -> bool {
        if self.players != rival.players {
            self.players < rival.players
        } else if rival.tick > self.tick + CLEAR_LEAD_TICKS {
            true
        } else {
            // Far enough ahead, we know that the rival sees it too.
            contested_for >= TIE_BREAK_AFTER
                && self.tick < rival.tick + 4 * CLEAR_LEAD_TICKS
                && (rival.lowest_seat, rival.leader) < (self.lowest_seat, self.leader)
        }
    }
}

#[derive(Debug, Default)]
pub(super) struct Rivalry {
    since: Option<Duration>,
}

impl Rivalry {
    /// Whether a player in sight plays on without us, in a part that beats ours.
    pub(super) fn must_give_way<G: Game>(&mut self, context: &Context<G>, ours: Standing) -> bool {
        let clear = context
            .live_peers()
            .filter(|(_, peer)| peer.is_clear(context.now));
        let mut rivals = clear
            .filter_map(|(_, peer)| Standing::of_rival(peer))
            .peekable();
        self.since = rivals.peek().map(|_| self.since.unwrap_or(context.now));
        let contested_for = self
            .since
            .map_or(Duration::ZERO, |since| context.now - since);
        contested_for >= SETTLE && rivals.any(|rival| ours.loses_to(rival, contested_for))
    }
}
