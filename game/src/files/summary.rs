//! What is said at the end of a run.

use crumple_net::Stats;
use crumple_sim::view::Frame;
use crumple_sim::{Content, State, TEAM_NAMES};
use serde_json::{Value, json};

use super::checksum_text;
use super::standings::{best_first, match_id, standings, teams};
use crate::console::Console;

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
