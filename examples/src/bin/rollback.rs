//! A rollback loop. The other player's controls come late, so we guess them, and run again from a saved
//! state whenever a guess proves wrong. The end is the same, bit for bit, as with no delay at all.

use std::error::Error;

use crumple_assets::{load_arena, load_vehicle};
use crumple_sim::{Command, Content, Controls, Driver, Inputs, Mode, SeatId, Setup, State, step};

const TICKS: usize = 240;
const DELAY_TICKS: usize = 6;

/// What two people do with their gamepads.
fn pressed(seat: usize, tick: usize) -> Controls {
    Controls {
        throttle: 127,
        steer: [0, 12, -12, 0, 127][(tick / 25 + 2 * seat) % 5],
        ..Controls::default()
    }
}

fn advance(content: &Content, state: &mut State, theirs: Controls) {
    let controls = &[pressed(0, state.tick() as usize), theirs];
    let commands = &[];
    step(content, state, &Inputs { controls, commands });
}

/// Two sedans, about to meet head-on.
fn new_match() -> Result<(Content, State), Box<dyn Error>> {
    let mut content = Content::new(load_arena("bowl")?);
    let vehicle = content.add_vehicle(load_vehicle("sedan")?)?;
    let mut state = State::new(&content, &Setup::new(Mode::Free));
    for (seat, x_mm, heading_deg) in [(SeatId(0), -8000, -90), (SeatId(1), 8000, 90)] {
        let spawn = Command::Seat {
            seat,
            name: format!("Player {}", seat.0),
            vehicle,
            driver: Driver::Player,
        };
        let place = Command::Place {
            seat,
            at_mm: [x_mm, 20_000],
            heading_deg,
            speed_kmh: 30,
        };
        state.apply(&content, &spawn);
        state.apply(&content, &place);
    }
    Ok((content, state))
}

fn main() -> Result<(), Box<dyn Error>> {
    let (content, start) = new_match()?;

    // `confirmed` has had only true inputs. `shown` runs ahead of it on a guess: the same as last time.
    let (mut confirmed, mut shown) = (start.clone(), start.clone());
    let (mut guess, mut rollbacks) = (Controls::default(), 0);
    for now in 0..TICKS + DELAY_TICKS {
        if let Some(sent) = now.checked_sub(DELAY_TICKS) {
            let arrived = pressed(1, sent);
            advance(&content, &mut confirmed, arrived);
            if arrived != guess {
                shown.clone_from(&confirmed);
                (guess, rollbacks) = (arrived, rollbacks + 1);
            }
        }
        while (shown.tick() as usize) < TICKS.min(now + 1) {
            advance(&content, &mut shown, guess);
        }
        // A game would draw `view::Frame::new(&content, &shown)` here.
    }

    // A peer that starts from a snapshot, and hears everything at once.
    let mut peer = State::from_bytes(&content, &start.to_bytes())?;
    (0..TICKS).for_each(|tick| advance(&content, &mut peer, pressed(1, tick)));

    println!("after {rollbacks} rollbacks: {:016x}", shown.checksum());
    println!("with no delay:      {:016x}", peer.checksum());
    assert_eq!(shown.checksum(), peer.checksum());
    Ok(())
}
