//! Who is where, as the results file and a run's summary both tell it.

use crumple_net::{TICKS_PER_SECOND, Tick};
use crumple_sim::view::{Frame, OutReason, SeatView};
use crumple_sim::{Driver, TEAM_NAMES};
use serde::Serialize;
use serde_json::{Value, json};

/// Its fields are the first columns of the CSV results, in order.
#[derive(Serialize)]
pub(super) struct Standing {
    pub place: u8,
    pub name: String,
    pub score: u32,
    pub wrecks: u32,
    pub health: f64,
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

pub(super) fn seconds(ticks: Tick) -> f64 {
    (f64::from(ticks) / f64::from(TICKS_PER_SECOND) * 1e3).round() / 1e3
}

pub(crate) fn match_id(frame: &Frame) -> String {
    // The prefix keeps a spreadsheet from taking it for a number.
    format!("m{:016x}", frame.round.match_id)
}

/// In seat order.
pub(super) fn standings(frame: &Frame) -> Vec<Standing> {
    (frame.seats.iter().map(|seat| Standing::new(frame, seat))).collect()
}

pub(super) fn teams(frame: &Frame) -> Vec<Value> {
    let teams = frame.round.teams.iter().zip(TEAM_NAMES);
    (teams.map(|(team, name)| json!({ "name": name, "score": team.score, "place": team.place })))
        .collect()
}

pub(super) fn best_first(frame: &Frame) -> Vec<Standing> {
    let mut standings = standings(frame);
    standings.sort_by_key(|standing| standing.place);
    standings
}
