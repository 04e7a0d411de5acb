//! Who is where: the `--results` file, and the summary at the end of a run.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use crumple_net::{Stats, TICKS_PER_SECOND, Tick};
use crumple_sim::view::{Frame, OutReason, SeatView};
use crumple_sim::{Content, Driver, State, TEAM_NAMES};
use serde::Serialize;
use serde_json::{Value, json};

use super::{checksum_text, resolve};
use crate::console::Console;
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

/// Its fields are the first columns of [`CSV_HEADER`], in order.
#[derive(Serialize)]
struct Standing {
    place: u8,
    name: String,
    score: u32,
    wrecks: u32,
    health: f64,
    seat: u8,
    driver: &'static str,
    bot_seconds: f64,
    autopilot_seconds: f64,
    team: Option<&'static str>,
    team_place: Option<u8>,
    hard_hits: u32,
    spins: u32,
    times_wrecked: u32,
    out: Option<&'static str>,
    out_seconds: Option<f64>,
    laps: Option<u8>,
    best_lap_seconds: Option<f64>,
}

impl Standing {
    fn new(frame: &Frame, seat: &SeatView) -> Self {
        let (standing, race) = (&seat.standing, seat.standing.race);
        let team = standing.team.map(usize::from);
        let health = frame.car(seat.car).map_or(0.0, |car| f64::from(car.health));
        Self {
            place: seat.place,
            name: seat.name.to_string(),
            score: seat.score,
            wrecks: seat.wrecks,
            health: (health * 1e6).round() / 1e6,
            seat: seat.id.0,
            driver: if seat.driver == Driver::Bot {
                "bot"
            } else {
                "player"
            },
            bot_seconds: seconds(standing.bot_ticks),
            autopilot_seconds: seconds(standing.autopilot_ticks),
            team: team.and_then(|team| TEAM_NAMES.get(team).copied()),
            team_place: team.and_then(|team| Some(frame.round.teams.get(team)?.place)),
            hard_hits: standing.hard_hits,
            spins: standing.spins,
            times_wrecked: standing.times_wrecked,
            out: standing.out.map(|out| match out.reason {
                OutReason::Wrecked => "wrecked",
                OutReason::CountedOut => "counted_out",
                OutReason::Finished => "finished",
                _ => "out",
            }),
            out_seconds: standing.out.map(|out| seconds(out.elapsed_ticks)),
            laps: race.map(|race| race.lap.saturating_sub(standing.out.is_none().into())),
            best_lap_seconds: race.and_then(|race| race.best_lap_ticks).map(seconds),
        }
    }
}

fn seconds(ticks: Tick) -> f64 {
    (f64::from(ticks) / f64::from(TICKS_PER_SECOND) * 1e3).round() / 1e3
}

pub(crate) fn match_id(frame: &Frame) -> String {
    // The prefix keeps a spreadsheet from taking it for a number.
    format!("m{:016x}", frame.round.match_id)
}

/// In seat order.
fn standings(frame: &Frame) -> Vec<Standing> {
    (frame.seats.iter().map(|seat| Standing::new(frame, seat))).collect()
}

fn teams(frame: &Frame) -> Vec<Value> {
    let teams = frame.round.teams.iter().zip(TEAM_NAMES);
    (teams.map(|(team, name)| json!({ "name": name, "score": team.score, "place": team.place })))
        .collect()
}

fn best_first(frame: &Frame) -> Vec<Standing> {
    let mut standings = standings(frame);
    standings.sort_by_key(|standing| standing.place);
    standings
}

/// Prints the standings at a run's last tick, or reports them and the counters under `--json`.
pub(crate) fn summarise(content: &Content, state: &State, stats: &Stats, console: &mut Console) {
    let frame = Frame::new(content, state);
    print_standings(&frame, state.checksum(), console);
    console.report(summary(&frame, state.checksum(), stats));
}

pub(crate) fn print_standings(frame: &Frame, checksum: u64, console: &Console) {
    console.say("Place  Score  Wrecks  Health  Name");
    for it in best_first(frame) {
        let (place, score, wrecks, health) = (it.place, it.score, it.wrecks, 100.0 * it.health);
        console.say(format_args!(
            "{place:5}  {score:5}  {wrecks:6}  {health:5.0}%  {}",
            it.name
        ));
    }
    for (team, name) in frame.round.teams.iter().zip(TEAM_NAMES) {
        console.say(format_args!(
            "{:5}  {:5}{:18}{name} team",
            team.place, team.score, ""
        ));
    }
    console.say(format_args!(
        "Tick {}, checksum {}.",
        frame.tick,
        checksum_text(checksum)
    ));
}

/// The fields of `--json` for a run.
pub(crate) fn summary(frame: &Frame, checksum: u64, stats: &Stats) -> Value {
    json!({
        "ticks": frame.tick,
        "checksum": checksum_text(checksum),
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
        "match_id": match_id(frame),
        "teams": teams(frame),
        "cars": standings(frame),
    })
}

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
