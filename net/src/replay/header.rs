//! What a replay says about itself.

use std::io::{Read, Seek};

use crumple_sim::Mode;

use super::ReplayError;
use super::chunk::{Container, HEADER_BYTES, PREAMBLE_BYTES, Tag};
use super::playback::{self, record};
use crate::game::Tick;

/// Rises with any change to what a recorder writes for the same match: the input track, or a new field of
/// the playback track. Playing ignores it; verifying needs the same one. The list only grows:
///
/// 1. The first.
pub(super) const REVISION: u32 = 1;

/// What only the recording program knows.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Label {
    /// When recording began, in seconds since 1970.
    pub unix_time_s: u32,
    /// The name of the player who recorded it, if any did.
    pub recorded_by: String,
}

impl Label {
    /// Of a recording that this player begins at this time.
    pub fn new(unix_time_s: u32, recorded_by: String) -> Self {
        Self {
            unix_time_s,
            recorded_by,
        }
    }
}

/// The first chunk of a replay. Nothing in it is proved.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Header {
    /// The [`crumple_sim::VERSION`] that can verify it.
    pub simulation_version: u32,
    /// The revision of the tracks, which must match too.
    pub revision: u32,
    /// The release of the game that recorded it.
    pub game_version: String,
    /// The arena's name.
    pub arena: String,
    /// The rules.
    pub mode: Mode,
    /// Who recorded it, and when.
    pub label: Label,
}

record! { Label { unix_time_s, recorded_by } }
record! { Header { simulation_version, revision, game_version, arena, mode, label } }

impl Header {
    pub(super) fn new(arena: &str, mode: Mode, label: Label) -> Self {
        Self {
            simulation_version: crumple_sim::VERSION,
            revision: REVISION,
            game_version: env!("CARGO_PKG_VERSION").to_owned(),
            arena: arena.to_owned(),
            mode,
            label,
        }
    }

    pub(super) fn read<R: Read + Seek>(container: &mut Container<R>) -> Result<Self, ReplayError> {
        match container.chunk_at(PREAMBLE_BYTES, 0)? {
            Some(chunk) if chunk.tag == Tag::HEADER => container.decoded(&chunk, playback::decode),
            Some(chunk) => Err(chunk.damaged("the first chunk is not the header")),
            None => Err(ReplayError::Empty),
        }
    }

    /// Whether this version of the game can run the match again.
    pub(crate) fn is_verifiable(&self) -> bool {
        (self.simulation_version, self.revision) == (crumple_sim::VERSION, REVISION)
    }
}

/// Enough to list a replay, from its two ends alone.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Summary {
    /// Its header.
    pub header: Header,
    /// From its first tick to its last, unless it was cut short.
    pub duration_ticks: Option<Tick>,
}

impl Summary {
    /// Reads a few hundred bytes, and so does not find damage in between.
    pub fn read(source: impl Read + Seek) -> Result<Self, ReplayError> {
        let mut container = Container::open(source)?;
        let header = Header::read(&mut container)?;
        let last = container.chunk_at(container.length - HEADER_BYTES, 0);
        let end = last.ok().flatten().filter(|chunk| chunk.tag == Tag::END);
        Ok(Self {
            header,
            duration_ticks: end.map(|end| end.last - end.first),
        })
    }
}
