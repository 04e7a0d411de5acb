//! What a player knows of each other player.

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::Duration;

use super::stream::Stream;
use crate::game::{Seat, Tick};
use crate::session::epoch::{Epoch, RunTag};
use crate::session::seats::SeatSet;
use crate::session::timeline::KEPT_CHECKPOINTS;
use crate::session::wire::Tail;

/// A player who is unheard for this long is given up on.
pub(super) const SILENCE: Duration = Duration::from_millis(600);

/// Extra time for a player's first pulse of a run, as it must hear of the run first.
const FIRST_PULSE_ALLOWANCE: Duration = Duration::from_millis(400);

/// The gist of a player's newest pulse, whichever run that was for.
#[derive(Clone, Copy, Debug)]
pub(super) struct Word {
    pub came_at: Duration,
    pub run: RunTag,
    pub head: Tick,
    pub hears: SeatSet,
    pub awaits: Option<Seat>,
    pub leaving: bool,
}

#[derive(Debug)]
pub(super) struct Report {
    pub tail: Tail,
    /// The epoch in force at the tail's end.
    pub tip: Arc<Epoch>,
}

#[derive(Debug, Default)]
pub(super) struct Mate {
    /// The tick from which it plays in this run.
    pub since: Tick,
    pub stream: Stream,
    /// It holds our inputs before this tick.
    pub acked: Tick,
    /// What it has reported as confirmed in this run.
    pub confirmed: Option<Tick>,
    /// When we give up on this run unless a pulse for it comes first.
    pub due_by: Duration,
    pub word: Option<Word>,
    pub report: Option<Report>,
    /// It sends pulses but holds the match up, so we act as if we did not hear it.
    pub is_shunned: bool,
    digests: VecDeque<(Tick, u64)>,
}

impl Mate {
    /// Starts the mate's part in a run, which is at `epoch` for us or for it.
    pub(super) fn enter(&mut self, epoch: &Epoch, seat: Seat, now: Duration) {
        match epoch.first_input_tick(seat) {
            first if first > epoch.start => self.stream = Stream::blank(epoch.start, first),
            _ => self.stream.restart(epoch.start),
        }
        self.since = epoch.start;
        self.acked = epoch.start;
        self.confirmed = None;
        self.is_shunned = false;
        self.expect_first_pulse(now);
    }

    pub(super) fn expect_first_pulse(&mut self, now: Duration) {
        self.due_by = now + SILENCE + FIRST_PULSE_ALLOWANCE;
    }

    /// Its word, if that is recent enough to count as hearing it.
    pub(super) fn heard(&self, now: Duration) -> Option<&Word> {
        self.word
            .as_ref()
            .filter(|word| now < word.came_at + SILENCE && !self.is_shunned)
    }

    pub(super) fn note_digest(&mut self, tick: Tick, digest: u64) {
        self.digests.retain(|noted| noted.0 < tick);
        if self.digests.len() == KEPT_CHECKPOINTS {
            self.digests.pop_front();
        }
        self.digests.push_back((tick, digest));
    }

    pub(super) fn digest_at(&self, tick: Tick) -> Option<u64> {
        self.digests
            .iter()
            .find(|noted| noted.0 == tick)
            .map(|noted| noted.1)
    }
}
