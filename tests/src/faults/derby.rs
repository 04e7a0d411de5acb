//! The real game in the simulator.

use crumple_assets::{
    DEFAULT_ARENA, DEFAULT_VEHICLE, load_arena, load_vehicle, stock_arenas, stock_vehicles,
};
use crumple_net::{ControlBytes, Derby, NewMatch, Tick};
use crumple_sim::view::Stage;
use crumple_sim::{
    Command, Content, Controls, DamageKind, Driver, Hit, Mode, PropChange, PropId, SeatId, Setup,
    State,
};

use super::Rig;

/// A match in the default arena with a bot in each of these stock vehicles, from seat 0 up.
pub fn match_of_bots(setup: &Setup, vehicles: &[&str]) -> (Content, NewMatch<State>) {
    match_in(DEFAULT_ARENA, setup, vehicles)
}

/// The same in any stock arena.
pub fn match_in(arena: &str, setup: &Setup, vehicles: &[&str]) -> (Content, NewMatch<State>) {
    let mut content = Content::new(load_arena(arena).expect("stock content compiles"));
    let mut setup = *setup;
    setup.countdown_ticks = 0;
    let mut state = State::new(&content, &setup);
    for (seat, name) in (0..).map(SeatId).zip(vehicles) {
        let vehicle = load_vehicle(name).expect("stock content compiles");
        let vehicle = content.add_vehicle(vehicle).expect("there is room for it");
        let (name, driver) = (format!("bot {}", seat.0), Driver::Bot);
        state.apply(
            &content,
            &Command::Seat {
                seat,
                name,
                vehicle,
                driver,
            },
        );
    }
    let new_match = match_from(&content, state);
    (content, new_match)
}

/// A match that starts from any state.
pub fn match_from(content: &Content, state: State) -> NewMatch<State> {
    let vehicles = content
        .vehicles()
        .iter()
        .map(|vehicle| vehicle.to_bytes().to_vec());
    let arena = content.arena().to_bytes().to_vec();
    NewMatch::new(arena, vehicles.collect(), state)
}

/// Gives every ninth prop, from `first` on, a hit that nothing stock survives.
pub fn vandalise(content: &Content, state: &mut State, first: u16) {
    let change = PropChange::Hit(Hit {
        size: 5000,
        kind: DamageKind::Blast,
    });
    for prop in (first..Stage::new(content).arena.props.len() as u16)
        .step_by(9)
        .map(PropId)
    {
        state.apply(content, &Command::Prop { prop, change });
    }
}

impl Rig for Derby {
    fn new_match(&self) -> NewMatch<State> {
        match_of_bots(&Setup::new(Mode::Deathmatch), &[DEFAULT_VEHICLE; 3]).1
    }

    /// Seeds take the stock arenas in turn, and each starts with things falling and blowing up.
    fn match_for_seed(&self, seed: u64) -> NewMatch<State> {
        let arenas: Vec<_> = stock_arenas().collect();
        let mut setup = Setup::new(Mode::Deathmatch);
        setup.seed = seed;
        let (content, mut new_match) = match_in(
            arenas[seed as usize % arenas.len()],
            &setup,
            &[DEFAULT_VEHICLE; 3],
        );
        vandalise(&content, &mut new_match.state, (seed / 3 % 9) as u16);
        new_match
    }

    /// Peers bring each of the stock vehicles in turn, so most must be sent to the others.
    fn vehicle(&self, number: usize) -> Vec<u8> {
        let names: Vec<_> = stock_vehicles().collect();
        load_vehicle(names[number % names.len()])
            .expect("stock content compiles")
            .to_bytes()
            .to_vec()
    }

    fn controls(&self, bytes: ControlBytes) -> Controls {
        Controls::from_bytes(bytes)
    }

    fn tick(&self, state: &State) -> Tick {
        state.tick()
    }

    /// Changes one small field, which no later step reads.
    fn corrupt(&self, content: &Content, state: &mut State) {
        state.apply(content, &Command::Wash { seat: SeatId(0) });
    }
}
