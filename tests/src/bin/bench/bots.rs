//! How fast an ordinary match runs with nobody waiting for it.

use std::hint::black_box;

use crumple_assets::{load_arena, load_vehicle};
use crumple_sim::{
    Command, Content, Driver, Inputs, Mode, SeatId, Setup, State, TICKS_PER_SECOND, step,
};

use crate::{Fallible, clock};

const BOTS: u8 = 8;

/// Seconds of a deathmatch between eight bots in the bowl, for each second of processor time.
pub(crate) fn times_real_time(ticks: u32) -> Fallible<f64> {
    let mut content = Content::new(load_arena("bowl")?);
    let vehicle = content.add_vehicle(load_vehicle("sedan")?)?;
    let mut setup = Setup::new(Mode::Deathmatch);
    setup.countdown_ticks = 0;
    let mut state = State::new(&content, &setup);
    for seat in 0..BOTS {
        let command = Command::Seat {
            seat: SeatId(seat),
            name: format!("Bot {seat}"),
            vehicle,
            driver: Driver::Bot,
        };
        state.apply(&content, &command);
    }
    let cost = clock::time(|| {
        for _ in 0..ticks {
            step(&content, black_box(&mut state), &Inputs::default());
        }
    });
    Ok(f64::from(ticks) / f64::from(TICKS_PER_SECOND) / cost.as_secs_f64())
}
