//! The `--results` file.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use crumple_net::{TICKS_PER_SECOND, Tick};
use crumple_sim::view::Frame;
use serde_json::json;

use super::resolve;
use super::standings::{best_first, match_id, seconds, teams};
use crate::failure::Failure;

/// Of the JSON form. Adding a field does not raise it.
const RESULTS_VERSION: u32 = 1;
const CSV_HEADER: [&str; 20] = [
    "place",
    "name",
    "score",
    "wrecks",
    "health",
    "seat",
    "driver",
    "bot_seconds",
    "autopilot_seconds",
    "team",
    "team_place",
    "hard_hits",
    "spins",
    "times_wrecked",
    "out",
    "out_seconds",
    "laps",
    "best_lap_seconds",
    "mode",
    "match_id",
];
/// How often a running match's scores are looked at.
const RESULTS_INTERVAL_TICKS: Tick = TICKS_PER_SECOND;

#[derive(Clone, Copy)]
enum Format {
    Json,
    Csv,
}

pub(super) struct ResultsFile {
    path: PathBuf,
    format: Format,
    /// The tick last looked at, and what stood then.
    seen: Option<(Tick, Gist)>,
}

/// What is worth rewriting the file for.
#[derive(PartialEq)]
struct Gist {
    match_id: u64,
    is_over: bool,
    places_and_scores: Vec<(u8, u32)>,
}

impl ResultsFile {
    pub(super) fn create(path: &Path) -> Result<Self, Failure> {
        let format = match path.extension() {
            Some(extension) if extension.eq_ignore_ascii_case("json") => Format::Json,
            Some(extension) if extension.eq_ignore_ascii_case("csv") => Format::Csv,
            _ => {
                let path = path.display();
                return Err(Failure::Usage(format!(
                    "--results needs a .json or .csv file, not {path}"
                )));
            }
        };
        let file = Self {
            path: path.to_owned(),
            format,
            seen: None,
        };
        file.replace(None)?;
        Ok(file)
    }

    /// Whether it is time to look at the standings again. A frame costs something to make.
    pub(super) fn is_due(&self, now: Tick) -> bool {
        (self.seen.as_ref()).is_none_or(|(tick, _)| tick.abs_diff(now) >= RESULTS_INTERVAL_TICKS)
    }

    /// Rewrites the file if the standings have changed.
    pub(super) fn follow(&mut self, frame: &Frame) -> Result<(), Failure> {
        let gist = Gist {
            match_id: frame.round.match_id,
            is_over: frame.ticks_left == Some(0),
            places_and_scores: frame.seats.iter().map(|it| (it.place, it.score)).collect(),
        };
        if self.seen.as_ref().is_none_or(|(_, seen)| *seen != gist) {
            self.write(frame)?;
        }
        self.seen = Some((frame.tick, gist));
        Ok(())
    }

    pub(super) fn write(&self, frame: &Frame) -> Result<(), Failure> {
        self.replace(Some(frame))
    }

    /// Writes these standings beside the file, under a name that has the match's id in it.
    pub(super) fn set_aside(&self, frame: &Frame) -> Result<(), Failure> {
        let mut name = self.path.file_stem().unwrap_or_default().to_owned();
        name.push(format!("-{}.", match_id(frame)));
        name.push(self.path.extension().unwrap_or_default());
        match self.path.with_file_name(name) {
            path if path.exists() => Ok(()),
            path => Self::create(&path)?.write(frame),
        }
    }

    /// There is no frame until the match has begun.
    fn replace(&self, frame: Option<&Frame>) -> Result<(), Failure> {
        let bytes = match self.format {
            Format::Json => Ok(to_json(frame)),
            Format::Csv => to_csv(frame),
        };
        (bytes.and_then(|bytes| replace_whole(&resolve(&self.path), &bytes)))
            .map_err(|cause| Failure::unwritable(&self.path, &cause))
    }
}

fn to_json(frame: Option<&Frame>) -> Vec<u8> {
    let results = json!({
        "version": RESULTS_VERSION,
        "match_id": frame.map(match_id),
        "mode": frame.map(|frame| frame.mode.name()),
        "tick": frame.map_or(0, |frame| frame.tick),
        "seconds": seconds(frame.map_or(0, |frame| frame.round.elapsed_ticks)),
        "over": frame.is_some_and(|frame| frame.ticks_left == Some(0)),
        "teams": frame.map(teams).unwrap_or_default(),
        "cars": frame.map(best_first).unwrap_or_default(),
    });
    format!("{results:#}\n").into_bytes()
}

fn to_csv(frame: Option<&Frame>) -> io::Result<Vec<u8>> {
    let mut writer = csv::WriterBuilder::new()
        .has_headers(false)
        .from_writer(Vec::new());
    writer.write_record(CSV_HEADER)?;
    if let Some(frame) = frame {
        for mut standing in best_first(frame) {
            standing.name = inert_in_a_spreadsheet(&standing.name);
            writer.serialize((standing, frame.mode.name(), match_id(frame)))?;
        }
    }
    writer.into_inner().map_err(|error| error.into_error())
}

/// A spreadsheet runs a cell that starts like a formula, and in many countries starts a new cell at a semicolon.
fn inert_in_a_spreadsheet(name: &str) -> String {
    const FORMULA_STARTS: [char; 8] = ['=', '+', '-', '@', '＝', '＋', '－', '＠'];
    let cells = name.split(';').map(|cell| {
        let start = cell.trim_start_matches(|it: char| it.is_whitespace() || it == '"');
        let guard = if start.starts_with(FORMULA_STARTS) {
            "'"
        } else {
            ""
        };
        format!("{guard}{cell}")
    });
    cells.collect::<Vec<_>>().join(";")
}

/// Writes beside the file and renames, so that a reader never meets half of one.
fn replace_whole(path: &Path, bytes: &[u8]) -> io::Result<()> {
    if path.exists() && !path.is_file() {
        return fs::write(path, bytes);
    }
    let draft = path.with_added_extension(format!("{}.draft", std::process::id()));
    let mut file = File::create_new(&draft)?;
    let replaced = file
        .write_all(bytes)
        .and_then(|()| fs::rename(&draft, path));
    replaced.inspect_err(|_| drop(fs::remove_file(&draft)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_new_match_takes_the_file_over_before_anyone_scores() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("results.json");
        let scenario = crumple_assets::Scenario::parse("one", "ticks = 1\n[[car]]").unwrap();
        let mut frame = Frame::new(scenario.content(), &scenario.start());
        let mut file = ResultsFile::create(&path).unwrap();
        for id in [1, 2] {
            frame.round.match_id = id;
            file.follow(&frame).unwrap();
        }
        let text = fs::read_to_string(&path).unwrap();
        assert!(text.contains("m0000000000000002"), "{text}");
    }

    #[test]
    fn no_part_of_a_name_starts_a_formula() {
        for (name, cell) in [
            ("=1+1", "'=1+1"),
            ("\u{a0}@SUM(A1)", "'\u{a0}@SUM(A1)"),
            ("＋1", "'＋1"),
            ("x;-1;\"=2", "x;'-1;'\"=2"),
            ("U-Turn ../a=b", "U-Turn ../a=b"),
        ] {
            assert_eq!(inert_in_a_spreadsheet(name), cell);
        }
    }
}
