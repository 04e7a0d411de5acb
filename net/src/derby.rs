//! Crumple's simulation as a [`Game`].

use crumple_sim::{
    Arena, Command, Content, ContentHash, Controls, Driver, Inputs, MAX_MATCH_SEATS, SeatId, State,
    Vehicle,
};

use crate::game::{ControlBytes, Game, Seat, SeatChange, TickInputs};

/// The real game. An arena's or a vehicle's bytes are those of its `to_bytes`.
#[derive(Clone, Copy, Debug, Default)]
pub struct Derby;

fn command(change: &SeatChange) -> Command {
    let hand_to = |seat: &Seat, driver| Command::SetDriver {
        seat: SeatId(seat.0),
        driver,
    };
    match change {
        SeatChange::Taken {
            seat,
            name,
            vehicle,
        } => Command::Seat {
            seat: SeatId(seat.0),
            name: name.clone(),
            vehicle: ContentHash(vehicle.0),
            driver: Driver::Player,
        },
        SeatChange::Left(seat) => hand_to(seat, Driver::Bot),
        SeatChange::Returned(seat) => hand_to(seat, Driver::Player),
    }
}

impl Game for Derby {
    type Content = Content;
    type State = State;
    type Controls = Controls;

    fn version(&self) -> u32 {
        crumple_sim::VERSION
    }

    fn load_arena(&self, bytes: &[u8]) -> Result<Content, String> {
        Arena::from_bytes(bytes)
            .map(Content::new)
            .map_err(|error| error.to_string())
    }

    fn add_vehicle(&self, content: &mut Content, bytes: &[u8]) -> Result<(), String> {
        let added = Vehicle::from_bytes(bytes).and_then(|vehicle| content.add_vehicle(vehicle));
        added.map(drop).map_err(|error| error.to_string())
    }

    fn step(&self, content: &Content, state: &mut State, inputs: &TickInputs) {
        let mut controls = [Controls::default(); MAX_MATCH_SEATS as usize];
        for &(seat, bytes) in &inputs.controls {
            if let Some(slot) = controls.get_mut(usize::from(seat.0)) {
                *slot = Controls::from_bytes(bytes);
            }
        }
        let commands: Vec<_> = inputs.changes.iter().map(command).collect();
        crumple_sim::step(
            content,
            state,
            &Inputs {
                controls: &controls,
                commands: &commands,
            },
        );
    }

    fn checksum(&self, state: &State) -> u64 {
        state.checksum()
    }

    fn is_over(&self, state: &State) -> bool {
        state.is_over()
    }

    fn encode_state(&self, state: &State) -> Vec<u8> {
        state.to_bytes()
    }

    fn decode_state(&self, content: &Content, bytes: &[u8]) -> Result<State, String> {
        State::from_bytes(content, bytes).map_err(|error| error.to_string())
    }

    /// Empty seats come first. After those, a player replaces a bot.
    fn free_seats(&self, state: &State) -> Vec<Seat> {
        let driver = |seat: &Seat| {
            state
                .seats()
                .find(|held| held.0 == SeatId(seat.0))
                .map(|held| held.2)
        };
        let seats = (0..MAX_MATCH_SEATS).map(Seat);
        let empty = seats.clone().filter(|seat| driver(seat).is_none());
        empty
            .chain(seats.filter(|seat| driver(seat) == Some(Driver::Bot)))
            .collect()
    }

    fn encode_controls(&self, controls: Controls) -> ControlBytes {
        controls.to_bytes()
    }

    fn latch(&self, unused: Controls, newer: Controls) -> Controls {
        Controls {
            buttons: newer.buttons | unused.buttons & Controls::RESET,
            ..newer
        }
    }
}
