//! Replays in memory, and the means to tamper with them. The reader's fuzz target uses these too.

mod chunks;
mod shelf;

use std::io::Cursor;
use std::ops::ControlFlow;

use crumple_assets::{load_arena, load_vehicle, stock_vehicles};
use crumple_net::replay::{Entry, Replay, ReplayError, Verdict, verify};
use crumple_net::{Derby, Game, Tick, TickInputs};
use crumple_sim::view::Frame;
use crumple_sim::{Command, Content, Driver, SeatId, Setup, State};

pub use chunks::{Chunk, Chunks};
pub use shelf::{Shelf, Slot};

/// Tick 0 of a match of bots, who drive each stock vehicle in turn.
pub fn bots(arena: &str, count: u8, setup: &Setup) -> (Content, State) {
    let mut content = Content::new(load_arena(arena).unwrap());
    let mut state = State::new(&content, setup);
    let vehicles = Vec::from_iter(stock_vehicles());
    for (seat, vehicle) in (0..count).zip(vehicles.iter().cycle()) {
        let command = Command::Seat {
            seat: SeatId(seat),
            name: format!("Bot {seat}"),
            vehicle: content.add_vehicle(load_vehicle(vehicle).unwrap()).unwrap(),
            driver: Driver::Bot,
        };
        state.apply(&content, &command);
    }
    (content, state)
}

/// Runs a match of bots, and hands over each tick with its entry for a recorder.
pub fn simulate(
    (content, mut state): (Content, State),
    ticks: Tick,
    mut each: impl FnMut(&Content, &State, Entry),
) {
    each(&content, &state, Entry::simulated(&content, &state, None));
    for _ in 0..ticks {
        Derby.step(&content, &mut state, &TickInputs::default());
        each(
            &content,
            &state,
            Entry::simulated(&content, &state, Some(TickInputs::default())),
        );
    }
}

/// The replay of a match of bots.
pub fn record(start: (Content, State), ticks: Tick) -> Vec<u8> {
    let shelf = Shelf::default();
    let mut recorder = shelf.recorder();
    simulate(start, ticks, |_, _, entry| recorder.record(entry).unwrap());
    recorder.finish().unwrap();
    shelf.only_file()
}

/// Opens a replay that is in memory.
pub fn open(file: &[u8]) -> Result<Replay<Cursor<&[u8]>>, ReplayError> {
    Replay::open(Cursor::new(file))
}

/// Verifies a replay to its end.
pub fn verdict(file: &[u8]) -> Result<Verdict, ReplayError> {
    verify(&mut open(file)?, |_, _| ControlFlow::Continue(()))
}

/// A hash of everything in a frame.
pub fn fingerprint(frame: &Frame) -> u64 {
    xxhash_rust::xxh3::xxh3_64(format!("{frame:?}").as_bytes())
}

/// Plays, seeks and verifies. Whatever the bytes, it must not panic, and a frame must fit its stage.
pub fn exercise(file: &[u8]) -> Result<Verdict, ReplayError> {
    let mut replay = open(file)?;
    let (first, last) = (replay.first_tick(), replay.last_tick());
    for tick in [last, first, first + 1, first.midpoint(last), last + 1] {
        replay.events(tick)?;
        replay.checksum(tick)?;
        replay.tick_after(tick)?;
        for car in replay.frame(tick)?.cars {
            assert_eq!(
                replay.stage().model(car.model).unwrap().wheels.len(),
                car.wheels.len()
            );
            assert!(car.centre_of_mass.iter().all(|metres| metres.is_finite()));
        }
    }
    verdict(file)
}
