//! A scenario or a match, simulated beforehand so that playing it keeps time.

use std::path::Path;
use std::sync::Arc;

use bevy::prelude::*;
use crumple_assets::{Scenario, load_arena, load_vehicle, stock_vehicles};
use crumple_audio::{Balance, Listener};
use crumple_sim::view::{Event, EventQueue, Frame, Mark, Stage};
use crumple_sim::{
    CarId, Command, Content, Controls, Driver, Inputs, Mode, SeatId, Setup, State, step,
};

/// How far back each tick of a [`Take::with_rollbacks`] is run again from.
const ROLLBACK_TICKS: usize = 30;

pub(crate) struct Take {
    pub stage: Arc<Stage>,
    pub ticks: Vec<Tick>,
    pub listener: Listener,
    states: Vec<State>,
}

pub(crate) struct Tick {
    pub frame: Arc<Frame>,
    pub news: Vec<(Mark, Event)>,
}

impl Take {
    pub(crate) fn of_text(text: &str) -> Result<Self> {
        Ok(Self::of_scenario(&Scenario::parse(
            "take",
            &text.replace(';', "\n"),
        )?))
    }

    /// One of the files in `tests/scenarios`.
    pub(crate) fn of_file(name: &str) -> Result<Self> {
        let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests/scenarios");
        let scenario = Scenario::load(&folder.join(name).with_extension("toml"))?;
        Ok(Self::of_scenario(&scenario))
    }

    /// Eight bots, from the countdown on.
    pub(crate) fn of_match(arena: &str, ticks: u32) -> Result<Self> {
        let mut content = Content::new(load_arena(arena)?);
        let mut state = State::new(&content, &Setup::new(Mode::Deathmatch));
        let vehicles: Vec<_> = ["sedan"].into_iter().chain(stock_vehicles()).collect();
        for (seat, name) in (0..8).map(SeatId).zip(vehicles.into_iter().cycle()) {
            let seating = Command::Seat {
                seat,
                name: name.into(),
                vehicle: content.add_vehicle(load_vehicle(name)?)?,
                driver: Driver::Bot,
            };
            state.apply(&content, &seating);
        }
        Ok(Self::new(&content, state, ticks, |_| Vec::new()))
    }

    fn of_scenario(scenario: &Scenario) -> Self {
        let controls = |tick| scenario.controls(tick);
        Self::new(
            scenario.content(),
            scenario.start(),
            scenario.ticks(),
            controls,
        )
    }

    fn new(
        content: &Content,
        mut state: State,
        ticks: u32,
        controls: impl Fn(u32) -> Vec<Controls>,
    ) -> Self {
        let advance = |tick| {
            let (controls, commands) = (&controls(tick), &[]);
            step(content, &mut state, &Inputs { controls, commands });
            state.clone()
        };
        let states: Vec<_> = (0..ticks).map(advance).collect();
        let tick = |state| Tick {
            frame: Arc::new(Frame::new(content, state)),
            news: Event::of(state).map(|it| (Mark::Predicted, it)).collect(),
        };
        let mut listener = Listener::default();
        listener.car = Some(CarId(0));
        Self {
            stage: Arc::new(Stage::new(content)),
            ticks: states.iter().map(tick).collect(),
            listener,
            states,
        }
    }

    /// Silences everything but what `turn_up` sets.
    pub(crate) fn with_only(mut self, turn_up: impl Fn(&mut Balance)) -> Self {
        let balance = &mut self.listener.balance;
        (
            balance.engines,
            balance.tyres,
            balance.crashes,
            balance.ambience,
        ) = default();
        turn_up(balance);
        self
    }

    /// Runs the last half second again at every tick. With no queue, each run's events are passed on.
    pub(crate) fn with_rollbacks(mut self, mut queue: Option<EventQueue>) -> Self {
        for (index, tick) in self.ticks.iter_mut().enumerate() {
            let oldest = index.checked_sub(ROLLBACK_TICKS);
            let runs = &self.states[oldest.unwrap_or(0)..=index];
            tick.news = match &mut queue {
                Some(queue) => {
                    runs.iter().for_each(|state| queue.simulated(state));
                    oldest.inspect(|&oldest| queue.finalised(&self.states[oldest]));
                    queue.drain().collect()
                }
                None => (runs.iter().flat_map(Event::of))
                    .map(|event| (Mark::Predicted, event))
                    .collect(),
            };
        }
        self
    }
}
