//! Plays the golden cases with nothing but the simulation, so that it builds for any processor.
//!
//! Content files compile with floats. So they are compiled once, by `crumple-tests`, and come here as bytes.

mod fingerprint;

use std::collections::BTreeMap;
use std::fmt::Write;

use bincode::config::{Config, standard};
use crumple_sim::view::Event;
use crumple_sim::{
    Arena, Command, Content, Controls, DataError, Inputs, Setup, State, TICKS_PER_SECOND, Vehicle,
    step,
};
use serde::{Deserialize, Serialize};

use fingerprint::Fingerprint;

const MAX_PACK_BYTES: usize = 64 << 20;

/// A whole run, from its content to its last input.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Case {
    /// One word.
    pub name: String,
    /// From [`Arena::to_bytes`].
    pub arena: Vec<u8>,
    /// From [`Vehicle::to_bytes`].
    pub vehicles: Vec<Vec<u8>>,
    /// Tick 0.
    pub start: Start,
    /// How many steps it lasts.
    pub ticks: u32,
    /// Each seat's controls, held from a tick until the next entry.
    pub controls: BTreeMap<u32, Vec<Controls>>,
    /// What is commanded in the step from a tick.
    pub commands: BTreeMap<u32, Vec<Command>>,
}

/// How a [`Case`] begins.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Start {
    /// A new match.
    Match(Setup),
    /// From [`State::to_bytes`].
    Snapshot(Vec<u8>),
}

impl Case {
    /// Its arena and vehicles.
    ///
    /// # Errors
    /// If this simulation refuses them.
    pub fn content(&self) -> Result<Content, DataError> {
        let mut content = Content::new(Arena::from_bytes(&self.arena)?);
        for vehicle in &self.vehicles {
            content.add_vehicle(Vehicle::from_bytes(vehicle)?)?;
        }
        Ok(content)
    }

    /// Shows `watch` the state after every step, and gives the case's line of the golden results.
    ///
    /// # Errors
    /// If this simulation refuses the content or the snapshot.
    pub fn play(&self, mut watch: impl FnMut(&State)) -> Result<String, DataError> {
        let content = self.content()?;
        let mut state = match &self.start {
            Start::Match(setup) => State::new(&content, setup),
            Start::Snapshot(bytes) => State::from_bytes(&content, bytes)?,
        };
        let (mut fingerprint, mut events) = (Fingerprint::new(&content), 0);
        for tick in 0..self.ticks {
            let held = self.controls.range(..=tick).next_back();
            let inputs = Inputs {
                controls: held.map_or(&[], |(_, controls)| controls),
                commands: self.commands.get(&tick).map_or(&[], Vec::as_slice),
            };
            step(&content, &mut state, &inputs);
            events += Event::of(&state).count();
            if (self.ticks - state.tick()).is_multiple_of(TICKS_PER_SECOND) {
                fingerprint.add(&state);
            }
            watch(&state);
        }
        Ok(format!(
            "{}: version {}, {} ticks, {events} events, fingerprint {:016x}",
            self.name,
            crumple_sim::VERSION,
            self.ticks,
            fingerprint.value()
        ))
    }
}

fn encoding() -> impl Config {
    standard().with_limit::<MAX_PACK_BYTES>()
}

/// The cases as one piece, for [`trace`]. A pack is only good for the source that made it.
pub fn pack(cases: &[Case]) -> Vec<u8> {
    bincode::serde::encode_to_vec(cases, encoding()).expect("cases always encode")
}

/// Plays a pack. Each tick gives a line with the checksum of each section, and each case its golden line.
///
/// # Errors
/// If the bytes are no pack, or this simulation refuses a case.
pub fn trace(pack: &[u8]) -> Result<String, DataError> {
    let (cases, _): (Vec<Case>, _) = bincode::serde::decode_from_slice(pack, encoding())
        .map_err(|error| DataError::Malformed(error.to_string()))?;
    let mut trace = String::new();
    for case in cases {
        let result = case.play(|state| {
            _ = write!(trace, "tick {} of {}", state.tick(), case.name);
            for (section, checksum) in state.section_checksums() {
                _ = write!(trace, " {section}={checksum:016x}");
            }
            trace.push('\n');
        })?;
        _ = writeln!(trace, "{result}");
    }
    Ok(trace)
}
