//! Plays a Crumple match.
//!
//! Add [`AudioPlugin`], then on each drawn frame give the [`Soundtrack`] the newest frame and its events,
//! and move the [`Listener`]. There are no sound files:
//!
//! - `synth` makes each clip from noise, filters and ringing modes;
//! - `mix` decides which clips sound now, how loud, how fast and from where;
//! - `playback` has Kira do as the mix says.

mod listener;
mod mix;
mod playback;
mod soundtrack;
mod synth;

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
