//! How a session is doing, for the screen and for reports.

use std::fmt;
use std::time::Duration;

use crate::game::{Seat, Tick};

/// What a session is doing now. Each displays as a plain phrase.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Status {
    /// No peer has offered a match yet.
    Searching,
    /// In a lobby that has no match running.
    InLobby,
    /// Leaving one match for the next, or for the lobby.
    Switching,
    /// Fetching content or a snapshot. The total grows as sizes become known.
    Downloading {
        /// Bytes that have arrived.
        received_bytes: u64,
        /// Bytes known to be needed.
        total_bytes: u64,
    },
    /// Running the log to reach the present.
    CatchingUp {
        /// Ticks still to run.
        behind_ticks: Tick,
    },
    /// The match has no player yet, or none is left in sight.
    WaitingForPlayers {
        /// Players ready to start.
        present: usize,
        /// Players needed.
        needed: usize,
    },
    /// Watching, and asking for a seat.
    WaitingForSeat,
    /// Watching.
    Spectating,
    /// Driving.
    Playing,
    /// Paused, because a player went silent.
    Recovering,
    /// Handing the seat to a bot, and making sure that the others have everything.
    Leaving,
    /// Done: the session can be dropped.
    Finished,
}

impl fmt::Display for Status {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Searching => write!(out, "looking for the match"),
            Self::InLobby => write!(out, "waiting for the organiser to start"),
            Self::Switching => write!(out, "ending the match"),
            Self::Downloading {
                received_bytes,
                total_bytes,
            } => write!(
                out,
                "downloading the match: {} of {} KB",
                received_bytes / 1000,
                total_bytes.div_ceil(1000)
            ),
            Self::CatchingUp { behind_ticks } => {
                write!(out, "catching up: {behind_ticks} ticks to go")
            }
            Self::WaitingForPlayers { present, needed } => {
                write!(out, "waiting for players: {present} of {needed}")
            }
            Self::WaitingForSeat => write!(out, "waiting for a seat"),
            Self::Spectating => write!(out, "watching"),
            Self::Playing => write!(out, "playing"),
            Self::Recovering => write!(out, "waiting for a player who went silent"),
            Self::Leaving => write!(out, "leaving"),
            Self::Finished => write!(out, "finished"),
        }
    }
}

/// Counters since the session began, and a few present values.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Stats {
    /// The first final tick put out: above 0 for a late joiner.
    pub first_tick: Option<Tick>,
    /// The last final tick put out.
    pub final_tick: Tick,
    /// The checksum of that tick.
    pub checksum: u64,
    /// Times that a prediction was corrected.
    pub rollbacks: u64,
    /// Ticks run again for those corrections.
    pub resimulated_ticks: u64,
    /// Ticks run again for the latest one.
    pub rollback_depth_ticks: Tick,
    /// Ticks that were due but had to wait for other players.
    pub stalled_ticks: u64,
    /// The longest unbroken wait.
    pub longest_stall: Duration,
    /// Ticks between taking this player's controls and using them.
    pub input_delay_ticks: Tick,
    /// Disagreements about a final tick.
    pub desyncs: u64,
    /// The compressed size of the latest snapshot sent or received.
    pub snapshot_bytes: u64,
    /// Good pieces of snapshots and content received.
    pub pieces_received: u64,
    /// Pieces with a wrong checksum, index or size.
    pub pieces_bad: u64,
    /// Whole snapshots that were unusable, or that a second peer contradicted.
    pub snapshots_bad: u64,
    /// Bytes of messages sent, without the transport's overhead.
    pub sent_bytes: u64,
    /// Messages sent.
    pub sent_packets: u64,
    /// Bytes of messages received.
    pub received_bytes: u64,
    /// Messages received, good or not.
    pub received_packets: u64,
    /// Messages dropped as oversized, malformed or against the rules.
    pub bad_packets: u64,
    /// Messages dropped as belonging to another epoch, match or link.
    pub stale_packets: u64,
}

/// Another peer, as this one sees it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct PeerInfo {
    /// The name that it gave.
    pub name: String,
    /// Its seat, if it is playing.
    pub seat: Option<Seat>,
    /// The round trip to it.
    pub ping: Duration,
    /// Whether this peer passes it the log.
    pub fed: bool,
}
