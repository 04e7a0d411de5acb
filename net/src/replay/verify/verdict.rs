//! What verifying a replay finds.

use crumple_sim::{Content, State};

use crate::game::{Seat, Tick};
use crate::proof::PublicKey;
use crate::replay::Cause;

/// What a replay's inputs prove, and who vouches for them.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct Verdict {
    /// The first thing in the file that its inputs do not produce. Nothing after it was looked at.
    pub fault: Option<Fault>,
    /// The parts that were simulated, in order.
    pub stretches: Vec<Stretch>,
    /// The tick at which the round ended, if the file has it.
    pub result_tick: Option<Tick>,
    /// Signatures that are not of this match. No game writes one.
    pub false_signatures: u32,
    /// The last tick simulated.
    pub last: Option<(Content, State)>,
}

/// Where a replay differs from its own inputs.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Fault {
    /// The first tick that differs.
    pub tick: Tick,
    /// The sections of the state, such as `cars`, or a part of the playback track, such as `playback: seats`.
    pub section: String,
}

/// A snapshot, and the ticks that follow from it. The snapshot is proved only by the signatures in its stretch.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Stretch {
    /// Why it begins, as its recorder claims.
    pub cause: Cause,
    /// The snapshot's tick.
    pub first_tick: Tick,
    /// Its last tick.
    pub last_tick: Tick,
    /// Everyone who drove in it, bots apart.
    pub players: Vec<Player>,
}

/// One player's part in a [`Stretch`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Player {
    /// Their seat.
    pub seat: Seat,
    /// Their name in the match.
    pub name: String,
    /// The key that the file gives for the seat. Compare it with one that you know: anyone can make a key.
    pub key: Option<PublicKey>,
    /// The first tick in which they drove.
    pub played_from: Tick,
    /// The last.
    pub played_through: Tick,
    /// The last tick that the key signed, which vouches for the whole stretch up to there.
    pub signed_through: Option<Tick>,
}
