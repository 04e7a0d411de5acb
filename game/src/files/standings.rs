//! Who is where: the `--results` file, and the summary at the end of a run.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use crumple_net::{Stats, TICKS_PER_SECOND, Tick};
use crumple_sim::view::Frame;
use crumple_sim::{Content, Driver, State};
use serde::Serialize;
use serde_json::json;

use super::{checksum_text, resolve};
use crate::console::Console;
use crate::failure::Failure;

/// Of the JSON form. Adding a field does not raise it.
const RESULTS_VERSION: u32 = 1;
const CSV_HEADER: [&str; 7] = [
    "place", "name", "score", "wrecks", "health", "seat", "driver",
];
/// How often a running match's scores are looked at.
const RESULTS_INTERVAL_TICKS: Tick = TICKS_PER_SECOND;

/// Its fields are in the order of [`CSV_HEADER`].
#[derive(Serialize)]
struct Standing {
    place: u8,
    name: String,
    score: u32,
    wrecks: u32,
    health: f64,
    seat: u8,
    driver: &'static str,
}

/// In seat order.
fn standings(frame: &Frame) -> Vec<Standing> {
    let standings = frame.seats.iter().map(|seat| Standing {
        place: seat.place,
        name: seat.name.to_string(),
        score: seat.score,
        wrecks: seat.wrecks,
        health: frame
            .car(seat.car)
            .map_or(0.0, |car| (f64::from(car.health) * 1e6).round() / 1e6),
        seat: seat.id.0,
        driver: if seat.driver == Driver::Bot {
            "bot"
        } else {
            "player"
        },
    });
    standings.collect()
}

fn best_first(frame: &Frame) -> Vec<Standing> {
    let mut standings = standings(frame);
    standings.sort_by_key(|standing| standing.place);
    standings
}

/// Prints the standings at a run's last tick, or reports them and the counters under `--json`.
pub(crate) fn summarise(content: &Content, state: &State, stats: &Stats, console: &mut Console) {
    let frame = Frame::new(content, state);
    console.say("Place  Score  Wrecks  Health  Name");
    for it in best_first(&frame) {
        let (place, score, wrecks, health) = (it.place, it.score, it.wrecks, 100.0 * it.health);
        console.say(format_args!(
            "{place:5}  {score:5}  {wrecks:6}  {health:5.0}%  {}",
            it.name
        ));
    }
    console.say(format_args!(
        "Tick {}, checksum {}.",
        state.tick(),
        checksum_text(state)
    ));
    console.report(json!({
        "ticks": state.tick(),
        "checksum": checksum_text(state),
        "first_tick": stats.first_tick.unwrap_or(0),
        "rollbacks": stats.rollbacks,
        "resimulated_ticks": stats.resimulated_ticks,
        "stalled_ticks": stats.stalled_ticks,
        "longest_stall_ms": stats.longest_stall.as_millis() as u64,
        "input_delay_ticks": stats.input_delay_ticks,
        "desyncs": stats.desyncs,
        "snapshot_bytes": stats.snapshot_bytes,
        "sent_bytes": stats.sent_bytes,
        "sent_packets": stats.sent_packets,
        "received_bytes": stats.received_bytes,
        "received_packets": stats.received_packets,
        "bad_packets": stats.bad_packets,
        "stale_packets": stats.stale_packets,
        "cars": standings(&frame),
    }));
}

#[derive(Clone, Copy)]
enum Format {
    Json,
    Csv,
}

pub(super) struct ResultsFile {
    path: PathBuf,
    format: Format,
    /// The tick last looked at, and each seat's score then.
    seen: Option<(Tick, Vec<u32>)>,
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
        file.replace(0, false, Vec::new())?;
        Ok(file)
    }

    /// Rewrites the file if the scores have changed.
    pub(super) fn follow(&mut self, content: &Content, state: &State) -> Result<(), Failure> {
        let is_recent = |tick: Tick| tick.abs_diff(state.tick()) < RESULTS_INTERVAL_TICKS;
        if self.seen.as_ref().is_some_and(|(tick, _)| is_recent(*tick)) {
            return Ok(());
        }
        let frame = Frame::new(content, state);
        let scores: Vec<_> = frame.seats.iter().map(|seat| seat.score).collect();
        if self.seen.as_ref().is_none_or(|(_, seen)| *seen != scores) {
            self.write(&frame)?;
        }
        self.seen = Some((frame.tick, scores));
        Ok(())
    }

    pub(super) fn write(&self, frame: &Frame) -> Result<(), Failure> {
        self.replace(frame.tick, frame.ticks_left == Some(0), best_first(frame))
    }

    fn replace(&self, tick: Tick, over: bool, cars: Vec<Standing>) -> Result<(), Failure> {
        let bytes = match self.format {
            Format::Json => {
                let results =
                    json!({ "version": RESULTS_VERSION, "tick": tick, "over": over, "cars": cars });
                Ok(format!("{results:#}\n").into_bytes())
            }
            Format::Csv => to_csv(cars),
        };
        (bytes.and_then(|bytes| replace_whole(&resolve(&self.path), &bytes)))
            .map_err(|cause| Failure::unwritable(&self.path, &cause))
    }
}

fn to_csv(standings: Vec<Standing>) -> io::Result<Vec<u8>> {
    let mut writer = csv::WriterBuilder::new()
        .has_headers(false)
        .from_writer(Vec::new());
    writer.write_record(CSV_HEADER)?;
    for mut standing in standings {
        // A spreadsheet would run a name that starts like a formula.
        if standing.name.trim_start().starts_with(['=', '+', '-', '@']) {
            standing.name.insert(0, '\'');
        }
        writer.serialize(standing)?;
    }
    writer.into_inner().map_err(|error| error.into_error())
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
