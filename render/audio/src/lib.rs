//! Plays a Crumple match.
//!
//! Add [`AudioPlugin`], then on each drawn frame give the [`Soundtrack`] the newest frame and its events,
//! and move the [`Listener`]. There are no sound files:
//!
//! - `synth` makes each clip from noise, filters and ringing modes;
//! - `mix` decides which clips sound now, how loud, how fast and from where;
//! - `playback` has Kira do as the mix says.

mod mix;
mod playback;
mod synth;

use std::sync::Arc;

use bevy::prelude::*;
use crumple_sim::CarId;
use crumple_sim::view::{Event, Frame, Mark, Stage};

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

/// What there is to hear. Write to it before `PostUpdate`.
#[derive(Resource, Default)]
pub struct Soundtrack {
    scene: Option<(Arc<Stage>, Arc<Frame>)>,
    events: Vec<Event>,
}

impl Soundtrack {
    /// Has engines, tyres and scrapes follow this frame. They fade out if the tick stops changing.
    pub fn follow(&mut self, stage: Arc<Stage>, frame: Arc<Frame>) {
        self.scene = Some((stage, frame));
    }

    /// Takes everything that comes out of an event queue. An event sounds when it is first predicted, so a
    /// rollback never repeats it, and not at all if it is over two seconds old by then.
    pub fn happened(&mut self, mark: Mark, event: &Event) {
        if mark == Mark::Predicted {
            self.events.push(*event);
        }
    }
}

/// Who is listening.
#[derive(Resource, Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Listener {
    /// The camera, which decides what is left and what is right.
    pub camera: Transform,
    /// The car that the camera follows. Distance and Doppler shift are then measured from it.
    pub car: Option<CarId>,
    /// From 0, silent, to 1.
    pub volume: f32,
}

impl Default for Listener {
    fn default() -> Self {
        Self {
            camera: Transform::IDENTITY,
            car: None,
            volume: 1.0,
        }
    }
}
