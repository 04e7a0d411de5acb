//! What pictures are taken of: a scenario, a match of bots or a replay, played forward.

use std::fs::File;
use std::io::BufReader;
use std::path::PathBuf;
use std::sync::Arc;

use crumple_net::replay::Replay;
use crumple_sim::view::{Event, Frame, Stage};

use crate::Outcome;
use crate::simulation::Simulation;

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Source {
    Scenario(PathBuf),
    Arena(String),
    Replay(PathBuf),
}

pub(crate) enum Scene {
    Simulated(Box<Simulation>),
    Recorded {
        replay: Box<Replay<BufReader<File>>>,
        tick: u32,
    },
}

impl Scene {
    pub(crate) fn open(source: &Source, bots: u8) -> Outcome<Self> {
        Ok(match source {
            Source::Scenario(path) => Self::Simulated(Simulation::scenario(path)?.into()),
            Source::Arena(arena) => Self::Simulated(Simulation::bot_match(arena, bots)?.into()),
            Source::Replay(path) => {
                let file = File::open(path)
                    .map_err(|error| format!("cannot read {}: {error}", path.display()))?;
                let replay = Box::new(Replay::open(BufReader::new(file))?);
                Self::Recorded {
                    tick: replay.first_tick(),
                    replay,
                }
            }
        })
    }

    pub(crate) fn stage(&self) -> Arc<Stage> {
        match self {
            Self::Simulated(simulation) => Arc::new(simulation.stage()),
            Self::Recorded { replay, .. } => Arc::clone(replay.stage()),
        }
    }

    /// The tick that it has reached, unless that is its last.
    pub(crate) fn tick(&self) -> Option<u32> {
        match self {
            Self::Simulated(simulation) => simulation.tick(),
            Self::Recorded { replay, tick } => (*tick < replay.last_tick()).then_some(*tick),
        }
    }

    /// Steps once, and returns what happened.
    pub(crate) fn step(&mut self) -> Outcome<Vec<Event>> {
        match self {
            Self::Simulated(simulation) => Ok(simulation.step()),
            Self::Recorded { replay, tick } => {
                *tick = replay.tick_after(*tick)?.unwrap_or(replay.last_tick());
                Ok(replay.events(*tick)?)
            }
        }
    }

    pub(crate) fn frame(&mut self) -> Outcome<Arc<Frame>> {
        match self {
            Self::Simulated(simulation) => Ok(simulation.frame()),
            Self::Recorded { replay, tick } => Ok(Arc::new(replay.frame(*tick)?)),
        }
    }
}
