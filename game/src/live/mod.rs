//! An evening in real time: its lobby, its matches, their files and whoever is watching.

// What only a window uses is still built and tested without one.
#![cfg_attr(not(feature = "window"), allow(dead_code))]

mod autopilot;
mod broadcast;
mod commentary;
mod driver;
mod handle;
mod invite;
mod lobby;
mod network;
mod programme;
mod request;
#[cfg(test)]
mod tests;
mod watch;

use std::path::PathBuf;

use crumple_net::{Config, Derby, FinalTick, Output, Runner, Stats};
use crumple_sim::{Controls, SeatId};

use crate::data_dir::DataDir;
use crate::failure::Failure;
use crate::files::Recorder;
use crate::interrupt::Interrupt;
pub(crate) use invite::{Destination, Invite};
pub(crate) use network::{Network, join_command};
pub(crate) use programme::{Programme, label};
pub(crate) use watch::Watch;
#[cfg(feature = "window")]
pub(crate) use {handle::*, lobby::*, request::*};

/// How many bots an offline match has, unless the player says.
pub(crate) const OFFLINE_BOTS: u8 = 7;

/// Everything that is needed before the first tick.
pub(crate) struct Plan {
    pub config: Config,
    pub vehicle_name: String,
    pub colour: Option<SeatId>,
    pub programme: Programme,
    pub watch: Option<Watch>,
    /// `None` offline.
    pub network: Option<Network>,
    pub has_autopilot: bool,
    pub recorder: Recorder,
    pub data_dir: DataDir,
    pub interrupt: Interrupt,
}

/// How the last match ended for this peer.
pub(crate) struct Ending {
    pub outcome: Result<(), Failure>,
    /// The last tick in the files, if there was any.
    pub last: Option<FinalTick<Derby>>,
    pub stats: Stats,
    pub replay: Option<PathBuf>,
}

impl From<Failure> for Ending {
    fn from(failure: Failure) -> Self {
        Self {
            outcome: Err(failure),
            last: None,
            stats: Stats::default(),
            replay: None,
        }
    }
}

impl Plan {
    /// Plays on this thread until `--ticks` or, without it, until the round is over.
    pub(crate) fn run_headless(self) -> Ending {
        driver::drive(self, true, &mut Nobody)
    }
}

/// What the player wants right now.
#[derive(Default)]
struct Wishes {
    controls: Controls,
    spectate: Option<bool>,
    pause: bool,
    leave: bool,
    asks: Vec<lobby::Ask>,
}

/// Whoever is at the controls. Its methods run on the match's thread, so they must be quick.
trait Audience {
    /// Asked before each update.
    fn wishes(&mut self) -> Wishes;

    /// Told what each update gave.
    fn witness(&mut self, runner: &Runner<Derby>, outputs: &[Output<Derby>]);

    /// Told of trouble that the run survives, such as why something that it asked for was not done.
    fn tell(&mut self, sentence: String);
}

struct Nobody;

impl Audience for Nobody {
    fn wishes(&mut self) -> Wishes {
        Wishes::default()
    }

    fn witness(&mut self, _: &Runner<Derby>, _: &[Output<Derby>]) {}

    fn tell(&mut self, _: String) {}
}
