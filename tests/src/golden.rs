//! The golden cases: scenarios and bot matches that between them use every system of the simulation.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use crumple_assets::{Scenario, load_arena, load_vehicle, stock_vehicles};
use crumple_golden::{Case, Start};
use crumple_sim::{Command, Driver, Mode, SeatId, Setup, TICKS_PER_SECOND, Vehicle};

const MINUTE_TICKS: u32 = 60 * TICKS_PER_SECOND;

/// The file that holds a line for each of [`cases`].
pub fn results_path() -> PathBuf {
    folder().join("golden/results.txt")
}

/// What every test run plays.
pub fn cases() -> Vec<Case> {
    let scenarios = ["wall", "pole", "side", "rollover"].map(scenario);
    let matches = [with_visitors(bot_match(
        "bowl",
        Mode::Deathmatch,
        8,
        MINUTE_TICKS,
    ))];
    scenarios.into_iter().chain(matches).collect()
}

/// The fullest match, for ten minutes.
pub fn long_case() -> Case {
    bot_match("bowl", Mode::Deathmatch, 24, 10 * MINUTE_TICKS)
}

fn folder() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

fn scenario(name: &str) -> Case {
    let path = folder().join(format!("scenarios/{name}.toml"));
    let scenario = Scenario::load(&path).unwrap_or_else(|error| panic!("{error}"));
    let content = scenario.content();
    let controls = (0..scenario.ticks()).map(|tick| (tick, scenario.controls(tick)));
    Case {
        name: name.into(),
        arena: content.arena().to_bytes().to_vec(),
        vehicles: bytes_of(content.vehicles()),
        start: Start::Snapshot(scenario.start().to_bytes()),
        ticks: scenario.ticks(),
        controls: controls.collect(),
        commands: BTreeMap::new(),
    }
}

/// Bots that take the stock vehicles in turn. The case runs on for a second after the round.
fn bot_match(arena: &str, mode: Mode, bots: u8, round_ticks: u32) -> Case {
    let vehicles: Vec<_> = stock_vehicles()
        .map(|name| load_vehicle(name).expect("stock vehicles compile"))
        .collect();
    let seats = (0..bots).zip(vehicles.iter().cycle());
    let seatings = seats.map(|(seat, vehicle)| Command::Seat {
        seat: SeatId(seat),
        name: format!("Bot {seat}"),
        vehicle: vehicle.hash(),
        driver: Driver::Bot,
    });
    let mut setup = Setup::new(mode);
    setup.seed = 1;
    setup.duration_ticks = Some(round_ticks);
    Case {
        name: format!("{arena}-{mode:?}-{bots}").to_lowercase(),
        arena: (load_arena(arena).expect("stock arenas compile").to_bytes()).to_vec(),
        vehicles: bytes_of(&vehicles),
        start: Start::Match(setup),
        ticks: round_ticks + TICKS_PER_SECOND,
        controls: BTreeMap::new(),
        commands: BTreeMap::from([(0, seatings.collect())]),
    }
}

/// A player takes over the first car for a while, and has it repaired and washed.
fn with_visitors(mut case: Case) -> Case {
    let seat = SeatId(0);
    let hand_to = |driver| Command::SetDriver { seat, driver };
    case.commands.extend([
        (1200, vec![hand_to(Driver::Player)]),
        (1300, vec![Command::Repair { seat }, Command::Wash { seat }]),
        (1400, vec![hand_to(Driver::Bot)]),
    ]);
    case
}

fn bytes_of(vehicles: &[Vehicle]) -> Vec<Vec<u8>> {
    let bytes = vehicles.iter().map(|vehicle| vehicle.to_bytes().to_vec());
    bytes.collect()
}
