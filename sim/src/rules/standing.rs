//! How each seat is doing, and who is ahead.

use serde::{Deserialize, Serialize};

use super::race::Progress;
use super::scoring::{Hit, MOST_HITS};
use crate::state::World;
use crate::{Mode, SeatId};

/// How a seat is doing.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Standing {
    pub(crate) score: u32,
    pub(crate) wrecks: u32,
    pub(crate) hard_hits: u32,
    pub(crate) spins: u32,
    pub(crate) times_wrecked: u32,
    pub(crate) bot_ticks: u32,
    pub(crate) autopilot_ticks: u32,
    pub(crate) respawn_tick: Option<u32>,
    pub(super) protected_until_tick: u32,
    /// The last hit that it took from each of a few others, newest first.
    pub(super) hits: [Option<Hit>; MOST_HITS],
    /// How long it has gone without landing a hit, in a derby.
    pub(crate) hiding_ticks: u32,
    pub(crate) progress: Progress,
    pub(crate) out: Option<Out>,
}

/// How and when a seat's part in a derby or a race ended.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Out {
    /// What ended it.
    pub reason: OutReason,
    /// The round's clock at that moment.
    pub elapsed_ticks: u32,
}

/// What ended a seat's part in a round.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum OutReason {
    /// Its car was wrecked in a derby.
    #[default]
    Wrecked,
    /// It went too long without a hit in a derby.
    CountedOut,
    /// It finished a race.
    Finished,
}

impl Standing {
    pub(crate) fn is_valid(&self) -> bool {
        self.hits.iter().flatten().all(Hit::is_valid) && self.progress.is_valid()
    }

    /// What places are decided by, most important first. Higher is better.
    fn merit(&self, mode: Mode) -> [i64; 3] {
        let score = self.score.into();
        let out_at = self.out.map(|out| i64::from(out.elapsed_ticks));
        match (mode, out_at) {
            (Mode::Derby, None) => [1, score, 0],
            (Mode::Derby, Some(ticks)) => [0, ticks, score],
            (Mode::Race, Some(ticks)) => [1, -ticks, score],
            (Mode::Race, None) => {
                let progress = self.progress;
                [0, progress.gates.into(), -progress.to_next_m.to_bits()]
            }
            (Mode::Deathmatch | Mode::Free | Mode::Scenario, _) => [score, 0, 0],
        }
    }
}

impl World {
    /// A seat's rank, from 1. Equals share a place.
    pub(crate) fn place_of(&self, seat: SeatId) -> u8 {
        let own = self.seats[seat].standing.merit(self.setup.mode);
        let ahead =
            (self.seats.iter()).filter(|(_, other)| other.standing.merit(self.setup.mode) > own);
        1 + ahead.count() as u8
    }

    pub(crate) fn team_score(&self, team: u8) -> u32 {
        (self.seats.iter())
            .filter(|&(id, _)| self.setup.team_of(id) == Some(team))
            .fold(0, |sum, (_, seat)| sum.saturating_add(seat.standing.score))
    }
}
