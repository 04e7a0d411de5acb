//! The options of `replay` and `verify`.

use std::ops::RangeInclusive;
use std::path::PathBuf;

use clap::{Args, value_parser};
use crumple_net::{TICKS_PER_SECOND, Tick};

use super::RunOptions;
use super::values::MAX_TICKS;

/// From slow motion to fast forward, as in the viewer.
const SPEEDS: RangeInclusive<f32> = 0.05..=16.0;

#[derive(Args)]
#[command(mut_arg("record", |record| record.hide(true).conflicts_with("file")))]
pub(crate) struct Replay {
    /// The replay
    pub file: PathBuf,
    /// Start at this time of the match
    #[arg(long, value_name = "SECONDS", value_parser = moment)]
    pub at: Option<Tick>,
    /// Open no window: only write the outputs, as fast as possible
    #[arg(long)]
    pub headless: bool,
    #[command(flatten)]
    pub viewing: Viewing,
    #[command(flatten)]
    pub window: crate::window::Options,
    #[command(flatten)]
    pub run: RunOptions,
}

#[derive(Args, Clone, Debug, Default, PartialEq)]
#[command(next_help_heading = "Viewer")]
pub(crate) struct Viewing {
    /// Follow the car with this name or roof number [default: the recording player's, else the action]
    #[arg(long, conflicts_with = "headless", value_name = "NAME|NUMBER")]
    pub follow: Option<String>,
    /// Play this many times as fast as life [default: 1]
    #[arg(long, conflicts_with = "headless", value_name = "TIMES", value_parser = speed)]
    pub speed: Option<f32>,
    /// Start with the HUD and the timeline hidden
    #[arg(long, conflicts_with = "headless")]
    pub no_hud: bool,
    /// Save 00000.png, 00001.png and so on in this folder, however slowly they are drawn, and exit
    #[arg(long, conflicts_with = "headless", value_name = "DIR")]
    pub pictures: Option<PathBuf>,
    /// How many of those pictures make a second [default: 30]
    #[arg(long, requires = "pictures", value_name = "N", value_parser = value_parser!(u8).range(1..=240))]
    pub picture_rate: Option<u8>,
}

#[derive(Args)]
#[command(mut_arg("record", |record| record.hide(true).conflicts_with("files")))]
pub(crate) struct Verify {
    /// The replays
    #[arg(value_name = "FILE", required = true)]
    pub files: Vec<PathBuf>,
    #[command(flatten)]
    pub run: RunOptions,
}

fn moment(text: &str) -> Result<Tick, &'static str> {
    let ticks = text
        .parse()
        .map(|seconds: f64| (seconds * f64::from(TICKS_PER_SECOND)).round());
    let ticks = ticks
        .ok()
        .filter(|it| (0.0..=f64::from(MAX_TICKS)).contains(it));
    ticks
        .map(|it| it as Tick)
        .ok_or("expected seconds, from 0 to the length of a match")
}

fn speed(text: &str) -> Result<f32, String> {
    let speed = text.parse().ok().filter(|it| SPEEDS.contains(it));
    speed.ok_or_else(|| {
        format!(
            "expected a number from {} to {}",
            SPEEDS.start(),
            SPEEDS.end()
        )
    })
}
