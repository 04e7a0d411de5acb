//! Replay files: a playback track that any later version can show, and an input track with which the
//! same version can prove the match.
//!
//! A [`Recorder`] writes one, a [`Replay`] reads it, and [`verify`] runs its match again.
//! `docs/replay-format.md` specifies the bytes.

mod chunk;
mod error;
mod header;
mod input_track;
mod playback;
mod reader;
mod recorder;
mod signatures;
mod sparse;
mod survey;
mod verify;
mod writer;

pub use error::ReplayError;
pub use header::{Header, Label, Summary};
pub use input_track::Cause;
pub use reader::Replay;
pub use recorder::{Entry, Recorder};
pub use survey::{Ending, Highlight, HighlightKind};
pub use verify::{Fault, Player, Stretch, Verdict, verify};
pub use writer::Storage;

use crate::game::{TICKS_PER_SECOND, Tick};

/// What a replay's file name ends with.
pub const EXTENSION: &str = "crumple";

/// The most ticks in one block of either track, and so the most that a crash loses.
const BLOCK_TICKS: Tick = TICKS_PER_SECOND;
/// The most ticks between two samples of the playback track.
const SAMPLE_TICKS: Tick = 3;
/// The most ticks between keyframes, and so the most that a seek decodes.
const KEYFRAME_TICKS: Tick = 4 * TICKS_PER_SECOND;
/// The most ticks between full keyframes. The others hold only what has changed since the one before.
const FULL_KEYFRAME_TICKS: Tick = 20 * KEYFRAME_TICKS;
