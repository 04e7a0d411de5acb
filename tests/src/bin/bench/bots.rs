//! Ordinary matches between bots: how fast they run, and how large their state grows.

use std::hint::black_box;

use crumple_assets::{load_arena, load_vehicle};
use crumple_sim::{
    Command, Content, Driver, Inputs, MAX_MATCH_SEATS, Mode, SeatId, Setup, State,
    TICKS_PER_SECOND, step,
};

use crate::{Fallible, clock};

fn deathmatch(arena: &str, bots: u8) -> Fallible<(Content, State)> {
    let mut content = Content::new(load_arena(arena)?);
    let vehicle = content.add_vehicle(load_vehicle("sedan")?)?;
    let mut setup = Setup::new(Mode::Deathmatch);
    setup.countdown_ticks = 0;
    let mut state = State::new(&content, &setup);
    for seat in 0..bots {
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

/// The largest snapshot, before compression, of a whole deathmatch between 24 bots on the farm.
pub(crate) fn largest_snapshot_bytes() -> Fallible<usize> {
    let ((content, mut state), mut largest) = (deathmatch("farm", MAX_MATCH_SEATS)?, 0);
    while !state.is_over() {
        (0..TICKS_PER_SECOND).for_each(|_| step(&content, &mut state, &Inputs::default()));
        largest = largest.max(state.to_bytes().len());
    }
    Ok(largest)
}

/// Seconds of a deathmatch between eight bots in the bowl, for each second of processor time.
pub(crate) fn times_real_time(ticks: u32) -> Fallible<f64> {
    let (content, mut state) = deathmatch("bowl", 8)?;
    let cost = clock::time(|| {
        for _ in 0..ticks {
            step(&content, black_box(&mut state), &Inputs::default());
        }
    });
    Ok(f64::from(ticks) / f64::from(TICKS_PER_SECOND) / cost.as_secs_f64())
}
