//! The replays in the data folder, for a menu.

use std::cmp::Reverse;
use std::fs::{self, File};
use std::path::PathBuf;
use std::time::SystemTime;

use crumple_net::Tick;
use crumple_net::replay::{EXTENSION, ReplayError, Summary};

use crate::data_dir::DataDir;

const MAX_LISTED: usize = 100;

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Listing {
    pub path: PathBuf,
    /// Its arena and mode, or its file's name if it will not open.
    pub title: String,
    /// When it was last written.
    pub recorded_at: SystemTime,
    /// Unknown if it was cut short.
    pub duration_ticks: Option<Tick>,
    /// Why it will not open.
    pub problem: Option<String>,
}

impl DataDir {
    /// The newest replays, newest first. It reads only the two ends of each.
    pub(crate) fn replays(&self) -> Vec<Listing> {
        let folder = self
            .folder(super::FOLDER)
            .ok()
            .and_then(|it| fs::read_dir(it).ok());
        let paths = folder
            .into_iter()
            .flatten()
            .flatten()
            .map(|entry| entry.path());
        let mut files: Vec<_> = paths
            .filter(|path| path.is_file() && path.extension().is_some_and(|it| it == EXTENSION))
            .filter_map(|path| Some(Reverse((path.metadata().ok()?.modified().ok()?, path))))
            .collect();
        files.sort();
        files.truncate(MAX_LISTED);
        (files
            .into_iter()
            .map(|Reverse((at, path))| Listing::of(path, at)))
        .collect()
    }
}

impl Listing {
    fn of(path: PathBuf, recorded_at: SystemTime) -> Self {
        let summary = File::open(&path)
            .map_err(ReplayError::from)
            .and_then(Summary::read);
        Self {
            title: match &summary {
                Ok(Summary { header, .. }) => format!("{}, {}", header.arena, header.mode.name()),
                Err(_) => path.file_name().unwrap_or_default().display().to_string(),
            },
            duration_ticks: summary.as_ref().ok().and_then(|it| it.duration_ticks),
            problem: summary.err().map(|error| error.to_string()),
            path,
            recorded_at,
        }
    }
}
