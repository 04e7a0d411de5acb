//! A scenario or a match of bots, stepped tick by tick.

use std::path::Path;
use std::sync::Arc;

use crumple_assets::{Scenario, load_arena, load_vehicle, stock_vehicles};
use crumple_sim::view::{Event, Frame, Stage};
use crumple_sim::{Command, Content, Driver, Inputs, Mode, SeatId, Setup, State, step};

use crate::Outcome;

pub(crate) struct Simulation {
    scenario: Option<Scenario>,
    content: Content,
    state: State,
}

impl Simulation {
    pub(crate) fn scenario(path: &Path) -> Outcome<Self> {
        let scenario = Scenario::load(path)?;
        Ok(Self {
            content: scenario.content().clone(),
            state: scenario.start(),
            scenario: Some(scenario),
        })
    }

    pub(crate) fn bot_match(arena: &str, bots: u8) -> Outcome<Self> {
        let mut content = Content::new(load_arena(arena)?);
        let vehicles = stock_vehicles()
            .take(bots.into())
            .map(|name| Ok(content.add_vehicle(load_vehicle(name)?)?))
            .collect::<Outcome<Vec<_>>>()?;
        let mut state = State::new(&content, &Setup::new(Mode::Deathmatch));
        for (seat, &vehicle) in (0..bots).zip(vehicles.iter().cycle()) {
            state.apply(
                &content,
                &Command::Seat {
                    seat: SeatId(seat),
                    name: format!("Bot {seat}"),
                    vehicle,
                    driver: Driver::Bot,
                },
            );
        }
        Ok(Self {
            scenario: None,
            content,
            state,
        })
    }

    pub(crate) fn stage(&self) -> Stage {
        Stage::new(&self.content)
    }

    /// Steps once, and returns what happened.
    pub(crate) fn step(&mut self) -> Vec<Event> {
        let script = self.scenario.as_ref();
        let controls = script.map(|scenario| scenario.controls(self.state.tick()));
        let inputs = Inputs {
            controls: &controls.unwrap_or_default(),
            commands: &[],
        };
        step(&self.content, &mut self.state, &inputs);
        Event::of(&self.state).collect()
    }

    pub(crate) fn frame(&self) -> Arc<Frame> {
        Arc::new(Frame::new(&self.content, &self.state))
    }

    /// The tick that it has reached, unless its round is over.
    pub(crate) fn tick(&self) -> Option<u32> {
        (!self.state.is_over()).then(|| self.state.tick())
    }
}
