//! Ordinary matches between bots: how fast they run and roll back, and how large their state grows.

use std::cmp::max_by_key;
use std::hint::black_box;

use crumple_assets::{load_arena, load_vehicle, stock_vehicles};
use crumple_sim::{
    Command, Content, Driver, Inputs, MAX_MATCH_SEATS, Mode, SeatId, Setup, State,
    TICKS_PER_SECOND, step,
};

use serde::Serialize;

use crate::ours::Ours;
use crate::rollback::{Engine, Figures, Trial};
use crate::{Fallible, clock};

/// As a session compresses a snapshot.
const DEFLATE_LEVEL: u8 = 3;

/// A whole deathmatch between 24 bots on the farm.
#[derive(Serialize)]
pub(crate) struct Farm {
    #[serde(flatten)]
    pub(crate) rollbacks: Figures,
    /// The largest, compressed as it is for a joiner.
    pub(crate) snapshot_bytes: usize,
    pub(crate) uncompressed_snapshot_bytes: usize,
}

/// The bots take the stock vehicles in turn.
pub(crate) fn deathmatch(arena: &str, bots: u8) -> Fallible<(Content, State)> {
    deathmatch_in(arena, bots, &stock_vehicles().collect::<Vec<_>>())
}

fn deathmatch_in(arena: &str, bots: u8, vehicles: &[&str]) -> Fallible<(Content, State)> {
    let mut content = Content::new(load_arena(arena)?);
    let mut setup = Setup::new(Mode::Deathmatch);
    setup.countdown_ticks = 0;
    let mut state = State::new(&content, &setup);
    for (seat, vehicle) in (0..bots).zip(vehicles.iter().cycle()) {
        let vehicle = content.add_vehicle(load_vehicle(vehicle)?)?;
        let command = Command::Seat {
            seat: SeatId(seat),
            name: format!("Bot {seat}"),
            vehicle,
            driver: Driver::Bot,
        };
        state.apply(&content, &command);
    }
    Ok((content, state))
}

pub(crate) fn farm(tries: u8) -> Fallible<Farm> {
    let (content, state) = deathmatch("farm", MAX_MATCH_SEATS)?;
    let (mut trial, mut largest) = (Trial::new(Ours::of(content, state)), Vec::new());
    while !trial.engine.state().is_over() {
        trial.sample(tries)?;
        largest = max_by_key(largest, trial.engine.state().to_bytes(), Vec::len);
    }
    Ok(Farm {
        rollbacks: trial.figures(),
        snapshot_bytes: miniz_oxide::deflate::compress_to_vec(&largest, DEFLATE_LEVEL).len(),
        uncompressed_snapshot_bytes: largest.len(),
    })
}

/// Seconds of a deathmatch between eight bots in the bowl, for each second of processor time.
pub(crate) fn times_real_time(ticks: u32) -> Fallible<f64> {
    let (content, mut state) = deathmatch_in("bowl", 8, &["sedan"])?;
    let cost = clock::time(|| {
        for _ in 0..ticks {
            step(&content, black_box(&mut state), &Inputs::default());
        }
    });
    Ok(f64::from(ticks) / f64::from(TICKS_PER_SECOND) / cost.as_secs_f64())
}
