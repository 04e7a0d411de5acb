//! A match in real time: its session, its files and whoever is watching.

#[cfg(feature = "window")]
mod broadcast;
mod commentary;
mod driver;
#[cfg(feature = "window")]
mod handle;

use crumple_net::signalling::RoomAddress;
use crumple_net::webrtc::WebRtcTransport;
use crumple_net::{Config, Derby, FinalTick, Impairment, NewMatch, Output, Runner, Stats};
use crumple_sim::{Controls, State};

use crate::data_dir::DataDir;
use crate::failure::Failure;
use crate::files::Recorder;
use crate::interrupt::Interrupt;
#[cfg(feature = "window")]
pub(crate) use handle::*;

/// Everything that a match needs before its first tick.
pub(crate) struct Plan {
    pub config: Config,
    pub new_match: NewMatch<State>,
    /// `None` offline.
    pub network: Option<Network>,
    /// Set if the autopilot drives.
    pub autopilot_seed: Option<u64>,
    pub recorder: Recorder,
    pub data_dir: DataDir,
    pub interrupt: Interrupt,
}

pub(crate) struct Network {
    pub address: RoomAddress,
    pub transport: WebRtcTransport,
    pub impairment: Impairment,
    /// The command with which friends join, if this game is the host.
    pub invitation: Option<String>,
}

/// How a match ended for this peer.
pub(crate) struct Ending {
    pub outcome: Result<(), Failure>,
    /// The last tick in the files, if there was any.
    pub last: Option<FinalTick<Derby>>,
    pub stats: Stats,
}

impl From<Failure> for Ending {
    fn from(failure: Failure) -> Self {
        Self {
            outcome: Err(failure),
            last: None,
            stats: Stats::default(),
        }
    }
}

impl Plan {
    /// Plays on this thread until `--ticks` or, without it, until the round is over.
    pub(crate) fn run_headless(self) -> Ending {
        let ends_with_round = self.config.stop_at.is_none();
        driver::drive(self, ends_with_round, &mut Nobody)
    }
}

/// What the player wants right now.
#[derive(Default)]
struct Wishes {
    controls: Controls,
    spectate: Option<bool>,
    leave: bool,
}

/// Whoever is at the controls. Both methods run on the match's thread, so they must be quick.
trait Audience {
    /// Asked before each update.
    fn wishes(&mut self) -> Wishes;

    /// Told what each update gave.
    fn witness(&mut self, runner: &Runner<Derby>, outputs: &[Output<Derby>]);
}

struct Nobody;

impl Audience for Nobody {
    fn wishes(&mut self) -> Wishes {
        Wishes::default()
    }

    fn witness(&mut self, _: &Runner<Derby>, _: &[Output<Derby>]) {}
}
