//! The flags that only a window has.

use std::path::PathBuf;

use bevy::prelude::*;
use clap::{Args, ValueEnum, value_parser};

const SIDE_LIMITS_PX: std::ops::RangeInclusive<u32> = 180..=8_192;

#[derive(Args, Resource, Clone, Debug, Default)]
#[command(next_help_heading = "Window")]
#[group(skip)]
pub(crate) struct Options {
    /// Save a PNG of the last frame on exit
    #[arg(long, conflicts_with = "headless", value_name = "FILE")]
    pub screenshot: Option<PathBuf>,

    /// Open with a debug view on; `stats` can go with any other
    #[arg(
        long,
        conflicts_with = "headless",
        value_name = "VIEW",
        value_delimiter = ','
    )]
    pub(super) debug: Vec<View>,

    /// How much work the picture may take [default: low without a graphics card, else high]
    #[arg(long, conflicts_with = "headless", value_name = "LEVEL")]
    pub(super) quality: Option<Level>,

    /// The size of the window [default: 1280x720]
    #[arg(long, conflicts_with = "headless", value_name = "WIDTHxHEIGHT", value_parser = parse_size)]
    pub(super) window_size: Option<UVec2>,

    /// How loud the game is [default: 100]
    #[arg(long, conflicts_with = "headless", value_name = "PERCENT", value_parser = value_parser!(u8).range(..=100))]
    pub(super) volume: Option<u8>,

    /// How far a stick or trigger must move before it counts [default: 12]
    #[arg(long, conflicts_with = "headless", value_name = "PERCENT", value_parser = value_parser!(u8).range(5..=60))]
    pub(super) dead_zone: Option<u8>,
}

#[derive(ValueEnum, Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum View {
    /// Damaged lattice nodes, and recent hits
    Lattice,
    /// Every lattice node and beam
    LatticeAll,
    /// Stiffness zones
    Zones,
    /// Collision shapes
    Collision,
    /// Figures on the network, the simulation and the dent atlas
    Stats,
}

#[derive(ValueEnum, Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Level {
    Low,
    High,
}

fn parse_size(text: &str) -> Result<UVec2, String> {
    let side = |text: &str| {
        text.parse()
            .ok()
            .filter(|side| SIDE_LIMITS_PX.contains(side))
    };
    let size = text
        .split_once('x')
        .and_then(|(width, height)| Some(UVec2::new(side(width)?, side(height)?)));
    let (least, most) = SIDE_LIMITS_PX.into_inner();
    size.ok_or_else(|| {
        format!("write it like 1280x720, with each side from {least} to {most} pixels")
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_window_size_has_two_sides_within_limits() {
        assert_eq!(parse_size("640x360"), Ok(UVec2::new(640, 360)));
        for bad in [
            "",
            "640",
            "640x",
            "0x0",
            "640x9000",
            "-640x360",
            "640x360x2",
        ] {
            assert!(parse_size(bad).is_err(), "{bad}");
        }
    }
}
