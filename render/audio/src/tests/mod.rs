//! Listens to the mix of real simulations, with no sound device.

mod cars;
mod listening;
mod world;

use std::path::Path;
use std::sync::Arc;

use crumple_assets::Scenario;
use crumple_sim::view::{Event, Frame, Mark, Stage};
use crumple_sim::{CarId, Inputs, State, TICKS_PER_SECOND, step};

use crate::mix::{Clock, Mixer, Voice, VoiceId};
use crate::synth::{Clip, Drone, Hit};
use crate::{Listener, Soundtrack};

const TICK_S: f32 = 1.0 / TICKS_PER_SECOND as f32;
const FULL_THROTTLE: &str = "[[car]]; input = [{ throttle = 1 }]";

fn one_tick() -> Clock {
    Clock {
        elapsed_s: TICK_S,
        ..Clock::default()
    }
}

fn into_a_wall(speed_kmh: u32) -> String {
    format!("[[wall]]; at = [0, -3]; size = [30, 3, 0.2]; [[car]]; speed_kmh = {speed_kmh}")
}

/// A scenario, heard from its first car.
struct Studio {
    scenario: Scenario,
    stage: Arc<Stage>,
    state: State,
    soundtrack: Soundtrack,
    listener: Listener,
    mixer: Mixer,
}

impl Studio {
    /// In the text, `;` also ends a line.
    fn new(text: &str) -> Self {
        Self::of(Scenario::parse("test", &text.replace(';', "\n")).unwrap())
    }

    /// One of the files in `tests/scenarios`.
    fn of_file(name: &str) -> Self {
        let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests/scenarios");
        Self::of(Scenario::load(&folder.join(name)).unwrap())
    }

    fn of(scenario: Scenario) -> Self {
        Self {
            stage: Arc::new(Stage::new(scenario.content())),
            state: scenario.start(),
            scenario,
            soundtrack: Soundtrack::default(),
            listener: Listener {
                car: Some(CarId(0)),
                ..Listener::default()
            },
            mixer: Mixer::default(),
        }
    }

    fn step(&mut self) -> Vec<Event> {
        let (controls, commands) = (&self.scenario.controls(self.state.tick()), &[]);
        step(
            self.scenario.content(),
            &mut self.state,
            &Inputs { controls, commands },
        );
        Event::of(&self.state).collect()
    }

    fn frame(&self) -> Frame {
        Frame::new(self.scenario.content(), &self.state)
    }

    fn mix_frame(&mut self, frame: Frame, events: &[Event]) -> Vec<Voice> {
        self.soundtrack
            .follow(Arc::clone(&self.stage), Arc::new(frame));
        for event in events {
            self.soundtrack.happened(Mark::Predicted, event);
        }
        self.mixer
            .mix(&mut self.soundtrack, &self.listener, &one_tick())
    }

    fn mix(&mut self, events: &[Event]) -> Vec<Voice> {
        self.mix_frame(self.frame(), events)
    }

    fn tick(&mut self) -> Vec<Voice> {
        let events = self.step();
        self.mix(&events)
    }

    fn hear(&mut self, ticks: u32) -> Vec<Voice> {
        (0..ticks).flat_map(|_| self.tick()).collect()
    }
}

fn is_engine(voice: &Voice) -> bool {
    matches!(voice.clip, Clip::Engine { .. })
}

fn is_tyre(voice: &Voice) -> bool {
    matches!(
        voice.clip,
        Clip::Roll(_) | Clip::Skid(_) | Clip::Tread { .. }
    )
}

fn is_hit(voice: &Voice) -> bool {
    matches!(voice.id, VoiceId::Hit(_))
}

fn has_drone(voices: &[Voice], drone: Drone) -> bool {
    voices.iter().any(|voice| voice.clip == Clip::Drone(drone))
}

/// Each time that a hit was played, as it began.
fn strikes(voices: &[Voice], wanted: Hit) -> Vec<Voice> {
    let mut firsts: Vec<Voice> = Vec::new();
    for voice in voices {
        let is_wanted = matches!(voice.clip, Clip::Hit { hit, .. } if hit == wanted);
        if is_wanted && firsts.iter().all(|first| first.id != voice.id) {
            firsts.push(*voice);
        }
    }
    firsts
}

fn has_hit(voices: &[Voice], hit: Hit) -> bool {
    !strikes(voices, hit).is_empty()
}
