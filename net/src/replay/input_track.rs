//! The records of the input track. Only the version that wrote them ever reads them.

use serde::{Deserialize, Serialize};

use crate::game::{Seat, Tick, TickInputs};
use crate::proof::{Keys, RunningHash, Signature};

/// Why a stretch of a replay begins with a snapshot.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Cause {
    /// The match began.
    Started,
    /// The recording peer joined a running match.
    Joined,
    /// It had been away.
    Returned,
    /// It was out of sync, and took the others' state.
    Healed,
    /// Its part of a split match gave way to this one.
    LostSplit,
}

/// What goes with a snapshot.
#[derive(Serialize, Deserialize)]
pub(super) struct Opening {
    pub cause: Cause,
    pub history: RunningHash,
    pub keys: Keys,
}

/// The step to one tick.
#[derive(Serialize, Deserialize)]
pub(super) struct Step {
    pub inputs: TickInputs,
    /// Present where they change.
    pub keys: Option<Keys>,
    /// Whether the players sign the tick.
    pub is_signed: bool,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) struct Signed {
    pub tick: Tick,
    pub seat: Seat,
    pub signature: Signature,
}
