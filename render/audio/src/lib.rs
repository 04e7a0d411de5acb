//! Plays a Crumple match.
//!
//! Add [`AudioPlugin`], then on each drawn frame give the [`Soundtrack`] the newest frame and its events,
//! and move the [`Listener`]. There are no sound files:
//!
//! - `synth` makes each clip from noise, filters and ringing modes;
//! - `score` works out which clips a frame and its events call for, and where;
//! - `mix` carries them to the listener, and keeps to a budget of voices and to full scale;
//! - `playback` has Kira do as the mix says.

mod listener;
mod mix;
mod playback;
mod score;
mod soundtrack;
mod synth;
#[cfg(test)]
mod tests;

use bevy::prelude::*;

pub use listener::{Balance, Listener};
pub use soundtrack::{Cue, Soundtrack};

/// Plays the [`Soundtrack`] to the [`Listener`]. With no sound device it does nothing.
#[derive(Default)]
#[non_exhaustive]
pub struct AudioPlugin;

impl Plugin for AudioPlugin {
    fn build(&self, app: &mut App) {
        app.init_resource::<Soundtrack>()
            .init_resource::<Listener>()
            .add_plugins(playback::plugin);
    }
}
