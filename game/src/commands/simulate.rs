//! `crumple simulate`.

use std::time::Instant;

use crumple_assets::Scenario;
use crumple_net::replay::Entry;
use crumple_net::{Derby, Game, Seat, Stats, SyncTest, TICKS_PER_SECOND, Tick, TickInputs};
use crumple_sim::{Content, State};
use indicatif::ProgressBar;
use serde_json::json;

use crate::catalogue;
use crate::cli::Simulate;
use crate::console::Console;
use crate::failure::Failure;
use crate::files::{Recorder, summarise};
use crate::interrupt::Interrupt;
use crate::new_match::{self, Lineup};

/// How often the files and the progress bar are brought up to date.
const FLUSH_TICKS: Tick = 10 * TICKS_PER_SECOND;

enum Stepper {
    Plain(Box<State>),
    Checked(Box<SyncTest<Derby>>),
}

impl Stepper {
    fn state(&self) -> &State {
        match self {
            Self::Plain(state) => state,
            Self::Checked(test) => test.state(),
        }
    }

    fn step(&mut self, content: &Content, inputs: TickInputs) -> Result<(), Failure> {
        match self {
            Self::Plain(state) => Derby.step(content, state, &inputs),
            Self::Checked(test) => (test.step(content, inputs))
                .map_err(|mismatch| Failure::Run(format!("the sync test failed: {mismatch}")))?,
        }
        Ok(())
    }
}

struct Simulation {
    content: Content,
    stepper: Stepper,
    scenario: Option<Scenario>,
    /// Without one, it stops when the round ends.
    last_tick: Option<Tick>,
}

pub(super) fn run(options: &Simulate, console: &mut Console) -> Result<(), Failure> {
    let mut simulation = Simulation::new(options)?;
    let mut recorder = Recorder::create(&options.run)?;
    let started = Instant::now();
    let outcome = simulation.run(&mut recorder, &Interrupt::listen()?);
    let seconds = started.elapsed().as_secs_f64();

    let (content, state) = (&simulation.content, simulation.stepper.state());
    let finished = recorder.finish(content, state);
    summarise(content, state, &Stats::default(), console);
    let speed = f64::from(state.tick()) / f64::from(TICKS_PER_SECOND) / seconds;
    console.say(format_args!(
        "Took {seconds:.2} s, {speed:.1} times real time."
    ));
    console.report(json!({ "seconds": seconds, "times_real_time": speed }));
    outcome.and(finished)?;
    if options.sync_test {
        console.say("The sync test passed.");
    }
    Ok(())
}

impl Simulation {
    fn new(options: &Simulate) -> Result<Self, Failure> {
        let scenario = (options.scenario.as_deref()).map(|it| catalogue::get().load_scenario(it));
        let scenario = scenario.transpose().map_err(Failure::content)?;
        let lineup = Lineup {
            players: &[],
            default_bots: 8,
            seed: options.rules.seed.unwrap_or(0),
            bot_vehicles: options.vehicle.as_slice(),
        };
        let (content, state) = match &scenario {
            Some(scenario) => (scenario.content().clone(), scenario.start()),
            None => new_match::set_up(&options.rules, &lineup)?,
        };
        let last_tick = options.run.ticks.or(scenario.as_ref().map(Scenario::ticks));
        Ok(Self {
            content,
            stepper: if options.sync_test {
                Stepper::Checked(Box::new(SyncTest::new(Derby, state)))
            } else {
                Stepper::Plain(Box::new(state))
            },
            scenario,
            last_tick,
        })
    }

    fn run(&mut self, recorder: &mut Recorder, interrupt: &Interrupt) -> Result<(), Failure> {
        let round_end = self.stepper.state().setup().last_tick();
        let latest_tick = self.last_tick.or(round_end).unwrap_or(Tick::MAX);
        let progress = ProgressBar::new(latest_tick.into());
        recorder.record_snapshot(&self.content, self.stepper.state())?;
        recorder.tape(|| Some(Entry::simulated(&self.content, self.stepper.state(), None)));
        for tick in 0..latest_tick {
            if self.last_tick.is_none() && self.stepper.state().is_over() {
                break;
            }
            if interrupt.is_raised() {
                return Err(Failure::Run(format!("interrupted at tick {tick}")));
            }
            if tick % FLUSH_TICKS == 0 {
                recorder.flush(&self.content, self.stepper.state())?;
                progress.set_position(tick.into());
            }
            self.stepper.step(&self.content, self.inputs(tick))?;
            let (content, state) = (&self.content, self.stepper.state());
            recorder.record_step(content, state)?;
            recorder.tape(|| Some(Entry::simulated(content, state, Some(self.inputs(tick)))));
        }
        Ok(())
    }

    fn inputs(&self, tick: Tick) -> TickInputs {
        let scripted = self
            .scenario
            .iter()
            .flat_map(|scenario| scenario.controls(tick));
        let controls = scripted
            .zip(0..)
            .map(|(it, seat)| (Seat(seat), it.to_bytes()));
        TickInputs::new(Vec::new(), controls.collect())
    }
}
