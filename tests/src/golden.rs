//! The golden cases: scenarios and bot matches that between them use every system of the simulation.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use crumple_assets::{Scenario, load_arena, load_vehicle, stock_vehicles};
use crumple_golden::{Case, Start};
use crumple_sim::{
    BotLevel, Command, Controls, DamageKind, Driver, Hit, Mode, PropChange, PropId, SeatId, Setup,
    TICKS_PER_SECOND, Vehicle,
};

const SCENARIOS: [&str; 10] = [
    "wall", "pole", "side", "rollover", "reset", "pile-up", "tree", "gauntlet", "hazards", "yard",
];

/// The file that holds a line for each of [`cases`].
pub fn results_path() -> PathBuf {
    folder().join("golden/results.txt")
}

/// What every test run plays.
pub fn cases() -> Vec<Case> {
    let mut teams = setup(Mode::Deathmatch, 30, BotLevel::Hard);
    (teams.teams, teams.damage_percent) = (2, 300);
    let mut race = setup(Mode::Race, 100, BotLevel::Normal);
    race.laps = 1;
    let others = [
        with_prop_commands(scenario_file("yard")),
        bot_match("farm", 10, teams),
        bot_match("proving-ground", 4, race),
        bot_match("bowl", 8, setup(Mode::Deathmatch, 30, BotLevel::Normal)),
        with_idler(bot_match("bowl", 4, setup(Mode::Derby, 70, BotLevel::Easy))),
        with_visitor(bot_match(
            "proving-ground",
            2,
            setup(Mode::Free, 10, BotLevel::Normal),
        )),
    ];
    SCENARIOS
        .map(scenario_file)
        .into_iter()
        .chain(others)
        .collect()
}

/// The fullest match, for ten minutes.
pub fn long_case() -> Case {
    bot_match("farm", 24, setup(Mode::Deathmatch, 600, BotLevel::Normal))
}

/// A scenario as a case.
pub fn scenario(name: &str, scenario: &Scenario) -> Case {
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

fn folder() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

fn scenario_file(name: &str) -> Case {
    let loaded = Scenario::load(&folder().join(format!("scenarios/{name}.toml")));
    scenario(name, &loaded.unwrap_or_else(|error| panic!("{error}")))
}

fn setup(mode: Mode, duration_s: u32, bot_level: BotLevel) -> Setup {
    let mut setup = Setup::new(mode);
    (setup.seed, setup.bot_level) = (1, bot_level);
    setup.duration_ticks = Some(duration_s * TICKS_PER_SECOND);
    setup
}

/// Bots that take the stock vehicles in turn. The case runs on for a second after the round's time.
fn bot_match(arena: &str, bots: u8, setup: Setup) -> Case {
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
    let compiled = load_arena(arena).expect("stock arenas compile");
    Case {
        name: format!("{arena}-{}-{bots}", setup.mode.name()),
        arena: compiled.to_bytes().to_vec(),
        vehicles: bytes_of(&vehicles),
        start: Start::Match(setup),
        ticks: setup.last_tick().expect("it has a duration") + TICKS_PER_SECOND,
        controls: BTreeMap::new(),
        commands: BTreeMap::from([(0, seatings.collect())]),
    }
}

fn hand_first_car_to(driver: Driver) -> Vec<Command> {
    let seat = SeatId(0);
    vec![Command::SetDriver { seat, driver }]
}

/// A player takes over the first car, and leaves it standing.
fn with_idler(mut case: Case) -> Case {
    case.commands.insert(1, hand_first_car_to(Driver::Player));
    case
}

/// A player takes over the first car for a handbrake turn, and has it repaired and washed.
fn with_visitor(mut case: Case) -> Case {
    let seat = SeatId(0);
    case.commands.extend([
        (300, hand_first_car_to(Driver::Player)),
        (400, vec![Command::Repair { seat }, Command::Wash { seat }]),
        (500, hand_first_car_to(Driver::Bot)),
    ]);
    let turn = Controls {
        throttle: -90,
        steer: 127,
        brake: 40,
        buttons: Controls::HANDBRAKE,
    };
    case.controls.insert(300, vec![turn]);
    case
}

/// Every change that can be commanded is made to every prop in turn.
fn with_prop_commands(mut case: Case) -> Case {
    let changes: [fn(u16) -> PropChange; 5] = [
        |_| {
            PropChange::Hit(Hit {
                size: 25,
                kind: DamageKind::Impact,
            })
        },
        |_| PropChange::Repair { points: 10 },
        |prop| PropChange::Cut {
            other: PropId(prop + 1),
        },
        |_| PropChange::Anchor { set: false },
        |_| PropChange::Respawn,
    ];
    for (tick, change) in [1, 2, 3, 10, 400].into_iter().zip(changes) {
        let commands = (0..64).map(|prop| Command::Prop {
            prop: PropId(prop),
            change: change(prop),
        });
        case.commands.insert(tick, commands.collect());
    }
    case.name += "-commanded";
    case
}

fn bytes_of(vehicles: &[Vehicle]) -> Vec<Vec<u8>> {
    let bytes = vehicles.iter().map(|vehicle| vehicle.to_bytes().to_vec());
    bytes.collect()
}
