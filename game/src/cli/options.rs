//! Groups of options that several commands share.

use std::path::PathBuf;
use std::time::Duration;

use clap::{Args, value_parser};
use crumple_net::{Impairment, TICKS_PER_SECOND, Tick};
use crumple_sim::{BotLevel, MAX_DAMAGE_PERCENT, MAX_MATCH_SEATS, Mode, Setup};
use serde::{Deserialize, Serialize};

use super::values;

/// Where a race is held if no arena is named.
const RACING_ARENA: &str = "farm";

/// The slowest connection that `--lag` and `--jitter` imitate.
const MAX_LAG_MS: u64 = 2000;

#[derive(Args)]
#[command(next_help_heading = "Player")]
pub(crate) struct PlayerOptions {
    /// Your name in the match
    #[arg(long, default_value = "Player", value_parser = values::name)]
    pub name: String,
    /// What you drive: a name from `crumple packs`, or a file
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

/// What a match is made from. Whatever is left out is as usual for the mode.
#[derive(Args, Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[command(next_help_heading = "Match", about = None, long_about = None)]
pub(crate) struct MatchOptions {
    /// Where to play: a name from `crumple packs`, or a file [default: bowl, or farm for a race]
    #[arg(long, value_name = "NAME|FILE", default_value = crumple_assets::DEFAULT_ARENA, hide_default_value = true)]
    #[arg(default_value_if("mode", "race", RACING_ARENA))]
    pub arena: String,
    /// The rules
    #[arg(long, default_value = "deathmatch", value_parser = values::mode())]
    pub mode: Mode,
    /// How many bots [default: 7 for play, 8 for simulate, else 0]
    #[arg(long, value_name = "N", value_parser = value_parser!(u8).range(..=i64::from(MAX_MATCH_SEATS)))]
    pub bots: Option<u8>,
    /// How well the bots drive
    #[arg(long, value_name = "LEVEL", default_value = "normal", value_parser = values::bot_level())]
    pub bot_level: BotLevel,
    /// Play a deathmatch in this many teams [default when given alone: 2]
    #[arg(long, value_name = "N", num_args = 0..=1, default_missing_value = "2")]
    pub teams: Option<u8>,
    /// The length of a race [default: 3]
    #[arg(long, value_name = "N")]
    pub laps: Option<u8>,
    /// Decides everything random [default: 0 for simulate, else a new one]
    #[arg(long, value_name = "N")]
    pub seed: Option<u64>,
    /// The longest that the round lasts [default: 300; 600 for a derby; 200 a lap for a race]
    #[arg(long, value_name = "SECONDS", value_parser = values::duration_ticks)]
    pub duration: Option<Tick>,
    /// How long the cars are held before that [default: 3; 0 in free play]
    #[arg(long, value_name = "SECONDS")]
    pub countdown: Option<u8>,
    /// What a dent costs the driver, as a share of what it would in life [default: by mode]
    #[arg(long, value_name = "PERCENT", value_parser = value_parser!(u16).range(..=i64::from(MAX_DAMAGE_PERCENT)))]
    pub damage: Option<u16>,
}

impl Default for MatchOptions {
    fn default() -> Self {
        Self {
            arena: crumple_assets::DEFAULT_ARENA.to_owned(),
            mode: Mode::Deathmatch,
            bots: None,
            bot_level: BotLevel::default(),
            teams: None,
            laps: None,
            seed: None,
            duration: None,
            countdown: None,
            damage: None,
        }
    }
}

impl MatchOptions {
    /// The values in force, which [`Setup::check`] has yet to see.
    pub(crate) fn setup(&self, seed: u64) -> Setup {
        let mut setup = Setup::new(self.mode);
        setup.seed = seed;
        setup.bot_level = self.bot_level;
        setup.teams = self.teams.unwrap_or(setup.teams);
        setup.laps = self.laps.unwrap_or(setup.laps);
        setup.damage_percent = self.damage.unwrap_or(setup.damage_percent);
        setup.duration_ticks = self.duration.or(setup.usual_duration_ticks());
        if let Some(seconds) = self.countdown {
            setup.countdown_ticks = u32::from(seconds) * TICKS_PER_SECOND;
        }
        setup
    }
}

#[derive(Args, Default)]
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
    /// Where the replay goes [default: the data folder for a match with a window, else nowhere]
    #[arg(long, value_name = "FILE")]
    pub record: Option<PathBuf>,
}

impl RunOptions {
    /// Every file that they name.
    pub(crate) fn outputs(&self) -> impl Iterator<Item = &PathBuf> {
        let Self {
            ticks: _,
            checksums,
            trace,
            events,
            results,
            record,
        } = self;
        [checksums, trace, events, results, record]
            .into_iter()
            .flatten()
    }

    pub(crate) fn has_outputs(&self) -> bool {
        self.outputs().next().is_some()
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
