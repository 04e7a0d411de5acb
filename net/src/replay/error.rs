//! Why a replay cannot be read.

use std::io;
use std::ops::RangeInclusive;

use super::chunk::{FORMAT_VERSION, MAX_PAYLOAD_BYTES};
use super::header::{Header, REVISION};
use crate::game::Tick;

/// Why a replay cannot be read or verified. Each displays as a plain sentence.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ReplayError {
    /// The storage failed.
    #[error("{0}")]
    Io(#[from] io::Error),
    /// It is some other kind of file.
    #[error("it is not a Crumple replay")]
    NotAReplay,
    /// A later version of the game wrote it, in a way that this one cannot follow.
    #[error(
        "it is in a newer replay format ({0}, in bytes 8 to 11) than this game reads ({FORMAT_VERSION}); update the game"
    )]
    NewerFormat(u32),
    /// A chunk is over the limit.
    #[error(
        "the chunk at byte {offset} claims {claimed_bytes} bytes, over the limit of {MAX_PAYLOAD_BYTES}"
    )]
    TooLarge {
        /// Where the chunk begins.
        offset: u64,
        /// Its size.
        claimed_bytes: u32,
    },
    /// Some of its bytes are wrong.
    #[error("it is damaged in bytes {} to {}, near tick {tick}: {reason}", bytes.start(), bytes.end())]
    #[non_exhaustive]
    Damaged {
        /// The wrong ones are among these.
        bytes: RangeInclusive<u64>,
        /// How far the match has come there.
        tick: Tick,
        /// What is wrong with them.
        reason: String,
    },
    /// It ends before there is anything to show.
    #[error("it was cut short before its first frame")]
    Empty,
    /// It plays, but only the version that recorded it can verify it.
    #[error(
        "it plays, but verifying it needs simulation version {} with replay revision {} (Crumple {}), \
        and this game has version {} with revision {REVISION}",
        .0.simulation_version, .0.revision, .0.game_version, crumple_sim::VERSION
    )]
    OtherVersion(Box<Header>),
}
