//! The flags that only a window has. Those that match a setting replace it for one run.

use std::path::PathBuf;

use bevy::prelude::*;
use clap::{Args, ValueEnum, value_parser};

use super::settings::{Level, Settings, WindowSize, Within};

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

    /// How much work the picture may take [default: your setting]
    #[arg(long, conflicts_with = "headless", value_name = "LEVEL")]
    pub(super) quality: Option<Level>,

    /// The size of the window [default: your setting]
    #[arg(long, conflicts_with = "headless", value_name = "WIDTHxHEIGHT")]
    pub(super) window_size: Option<WindowSize>,

    /// How loud the game is [default: your setting]
    #[arg(long, conflicts_with = "headless", value_name = "PERCENT", value_parser = value_parser!(u8).range(..=100))]
    pub(super) volume: Option<u8>,

    /// How far a stick or trigger must move before it counts [default: your setting]
    #[arg(long, conflicts_with = "headless", value_name = "PERCENT", value_parser = value_parser!(u8).range(5..=60))]
    pub(super) dead_zone: Option<u8>,

    /// Hide addresses, passwords and chat in the window [default: your setting]
    #[arg(long, conflicts_with = "headless")]
    pub(super) streaming: bool,

    /// The vehicle that `crumple garage` opens the workshop with.
    #[arg(skip)]
    pub(super) workshop: Option<String>,
}

#[derive(ValueEnum, Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum View {
    /// Damaged lattice nodes, and recent hits
    Lattice,
    /// Every lattice node and beam
    LatticeAll,
    /// Stiffness zones
    Zones,
    /// Hinged parts and panes
    Parts,
    /// Collision shapes
    Collision,
    /// Figures on the network, the simulation and the dent atlas
    Stats,
}

impl Options {
    pub(super) fn lay_over(&self, settings: &mut Settings) {
        let Settings {
            interface,
            picture,
            sound,
            gamepad,
            ..
        } = settings;
        interface.streaming |= self.streaming;
        picture.quality = self.quality.unwrap_or(picture.quality);
        picture.window_size = self.window_size.unwrap_or(picture.window_size);
        picture.fullscreen &= self.window_size.is_none();
        sound.volume = self.volume.map_or(sound.volume, Within);
        gamepad.dead_zone = self.dead_zone.map_or(gamepad.dead_zone, Within);
    }

    /// Puts back what was `stored` wherever the player has not changed what a flag set.
    pub(super) fn lift_from(&self, settings: &mut Settings, stored: &Settings) {
        fn lift<T: PartialEq + Copy>(flag: Option<T>, value: &mut T, stored: T) {
            if flag == Some(*value) {
                *value = stored;
            }
        }
        let Settings {
            interface,
            picture,
            sound,
            gamepad,
            ..
        } = settings;
        lift(
            self.streaming.then_some(true),
            &mut interface.streaming,
            stored.interface.streaming,
        );
        lift(self.quality, &mut picture.quality, stored.picture.quality);
        lift(
            self.window_size,
            &mut picture.window_size,
            stored.picture.window_size,
        );
        lift(
            self.window_size.map(|_| false),
            &mut picture.fullscreen,
            stored.picture.fullscreen,
        );
        lift(self.volume, &mut sound.volume.0, stored.sound.volume.0);
        lift(
            self.dead_zone,
            &mut gamepad.dead_zone.0,
            stored.gamepad.dead_zone.0,
        );
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_flag_lasts_for_one_run_and_a_choice_made_over_it_is_kept() {
        let flags = Options {
            volume: Some(0),
            dead_zone: Some(40),
            streaming: true,
            ..default()
        };
        let mut settings = Settings::default();
        flags.lay_over(&mut settings);
        assert_eq!(settings.sound.volume, Within(0));
        assert!(settings.interface.streaming);
        settings.gamepad.dead_zone = Within(20);
        flags.lift_from(&mut settings, &Settings::default());
        assert!(!settings.interface.streaming);
        assert_eq!(
            (settings.sound.volume.0, settings.gamepad.dead_zone.0),
            (100, 20)
        );
    }
}
