//! Replay files: opening one, recording one, and the data folder's collection of them.

#[cfg(feature = "window")]
mod listing;
mod naming;
mod tape;

use std::fs::File;
use std::path::Path;

use crumple_net::replay::{Ending, Replay, ReplayError};
use crumple_net::{TICKS_PER_SECOND, Tick};

use crate::failure::Failure;
#[cfg(feature = "window")]
pub(crate) use listing::Listing;
#[cfg(feature = "window")]
pub(crate) use naming::create_numbered;
pub(crate) use tape::Tape;

/// In the data folder.
const FOLDER: &str = "replays";

/// Opens a replay, and warns if it was cut short.
pub(crate) fn open(path: &Path) -> Result<Replay<File>, Failure> {
    // Opening a pipe would wait for a writer.
    if path.exists() && !path.is_file() {
        return Err(Failure::unreadable(path, &"it is not a file"));
    }
    let file = File::open(path).map_err(|cause| Failure::unreadable(path, &cause))?;
    let replay = Replay::open(file).map_err(|error| failure(path, &error))?;
    if let Ending::CutShort { whole_bytes } = replay.ending() {
        let (path, tick) = (path.display(), replay.last_tick());
        tracing::warn!("{path} was cut short after byte {whole_bytes}; it plays up to tick {tick}");
    }
    Ok(replay)
}

/// Damage fails a check. Anything else makes the file unusable.
pub(crate) fn failure(path: &Path, error: &ReplayError) -> Failure {
    let message = format!("{}: {error}", path.display());
    match error {
        ReplayError::Damaged { .. } => Failure::Run(message),
        _ => Failure::Usage(message),
    }
}

/// Minutes, seconds and tenths.
pub(crate) fn fine_clock(tick: Tick) -> String {
    let (seconds, tenths) = (
        tick / TICKS_PER_SECOND,
        tick % TICKS_PER_SECOND * 10 / TICKS_PER_SECOND,
    );
    format!("{}:{:02}.{tenths}", seconds / 60, seconds % 60)
}
