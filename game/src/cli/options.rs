//! Groups of options that several commands share.

use std::path::PathBuf;
use std::time::Duration;

use clap::{Args, value_parser};
use crumple_net::signalling::{IceServers, Password, StunServer, TurnServer};
use crumple_net::{Impairment, Tick};
use crumple_sim::{MAX_MATCH_SEATS, Mode};

use super::values;

/// The slowest connection that `--lag` and `--jitter` imitate.
const MAX_LAG_MS: u64 = 2000;

#[derive(Args)]
#[command(next_help_heading = "Player")]
pub(crate) struct PlayerOptions {
    /// Your name in the match
    #[arg(long, default_value = "Player", value_parser = values::name)]
    pub name: String,
    /// What you drive: a built-in name or a file
    #[arg(long, value_name = "NAME|FILE", default_value = crumple_assets::DEFAULT_VEHICLE)]
    pub vehicle: String,
    /// Let bot logic drive your car
    #[arg(long)]
    pub autopilot: bool,
    /// Open no window and no sound device
    #[arg(long)]
    pub headless: bool,
    #[command(flatten)]
    pub window: crate::window::Options,
}

#[derive(Args)]
#[command(next_help_heading = "Match")]
pub(crate) struct MatchOptions {
    /// Where to play: a built-in name or a file
    #[arg(long, value_name = "NAME|FILE", default_value = crumple_assets::DEFAULT_ARENA)]
    pub arena: String,
    /// The rules
    #[arg(long, default_value = "deathmatch", value_parser = values::mode())]
    pub mode: Mode,
    /// How many bots [default: 7 for play, 8 for simulate, else 0]
    #[arg(long, value_name = "N", value_parser = value_parser!(u8).range(..=i64::from(MAX_MATCH_SEATS)))]
    pub bots: Option<u8>,
    /// Decides everything random [default: 0 for simulate, else a new one]
    #[arg(long, value_name = "N")]
    pub seed: Option<u64>,
    /// How long the round lasts
    #[arg(long, value_name = "SECONDS", default_value = "300", value_parser = values::duration_ticks)]
    pub duration: Tick,
    /// What a dent costs the driver, as a share of what it would in life
    #[arg(long, value_name = "PERCENT", value_parser = value_parser!(u16).range(..=1000))]
    pub damage: Option<u16>,
}

#[derive(Args)]
#[command(next_help_heading = "Output")]
pub(crate) struct RunOptions {
    /// Stop at this tick; there are 60 in a second
    #[arg(long, value_name = "N", value_parser = value_parser!(Tick).range(..=i64::from(values::MAX_TICKS)))]
    pub ticks: Option<Tick>,
    /// Write each final tick's checksum
    #[arg(long, value_name = "FILE")]
    pub checksums: Option<PathBuf>,
    /// Write every car's motion and crush at each final tick, as CSV
    #[arg(long, value_name = "FILE")]
    pub trace: Option<PathBuf>,
    /// Write each final event as a line of JSON
    #[arg(long, value_name = "FILE")]
    pub events: Option<PathBuf>,
    /// Keep the standings in a .json or .csv file
    #[arg(long, value_name = "FILE")]
    pub results: Option<PathBuf>,
}

#[derive(Args)]
#[command(next_help_heading = "Room")]
pub(crate) struct RoomOptions {
    /// The room's password
    #[arg(long, value_parser = values::password)]
    pub password: Option<Password>,
    /// A STUN server, for links between networks; the first four are used [default: none]
    #[arg(long, value_name = "HOST[:PORT]")]
    stun: Vec<StunServer>,
    /// A TURN server, which relays links that have no direct route [default: none]
    #[arg(long, value_name = "USER:PASSWORD@HOST[:PORT]")]
    turn: Option<TurnServer>,
}

impl RoomOptions {
    pub(crate) fn ice(&self) -> IceServers {
        IceServers::new(self.stun.clone(), self.turn.clone())
    }
}

#[derive(Args)]
#[command(next_help_heading = "Imitating a bad connection")]
pub(crate) struct LinkOptions {
    /// Delay every message that this game sends
    #[arg(long, value_name = "MS", default_value_t = 0, value_parser = value_parser!(u64).range(..=MAX_LAG_MS))]
    lag: u64,
    /// Vary that delay by up to this much either way
    #[arg(long, value_name = "MS", default_value_t = 0, value_parser = value_parser!(u64).range(..=MAX_LAG_MS))]
    jitter: u64,
    /// Lose this share of the messages that this game sends
    #[arg(long, value_name = "PERCENT", default_value = "0", value_parser = values::share)]
    loss: f64,
}

impl LinkOptions {
    pub(crate) fn impairment(&self) -> Impairment {
        let mut impairment = Impairment::default();
        impairment.lag = Duration::from_millis(self.lag);
        impairment.jitter = Duration::from_millis(self.jitter);
        impairment.loss = self.loss;
        impairment
    }
}
