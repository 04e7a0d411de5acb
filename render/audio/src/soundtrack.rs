//! What there is to hear.

use std::sync::Arc;

use bevy::prelude::*;
use crumple_sim::view::{Event, Frame, Mark, Stage};

/// What there is to hear. Write to it before `PostUpdate`. Replace it with a new one to fade a match out.
#[derive(Resource)]
pub struct Soundtrack {
    pub(crate) scene: Option<(Arc<Stage>, Arc<Frame>)>,
    pub(crate) speed: f32,
    pub(crate) news: News,
    horizon: Horizon,
}

/// What has come since the last mix.
#[derive(Default)]
pub(crate) struct News {
    pub events: Vec<Event>,
    pub cues: Vec<Cue>,
    pub was_cut: bool,
}

/// Which events were jumped over.
#[derive(Clone, Copy)]
enum Horizon {
    None,
    /// All, until a frame says where the jump led.
    Unknown,
    ThroughTick(u32),
}

/// A sound of the interface.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Cue {
    /// The focus moved.
    Move,
    /// Something was chosen.
    Confirm,
    /// A page was left.
    Back,
    /// That cannot be done.
    Refuse,
    /// A second of a countdown.
    Count,
    /// Its end.
    Go,
    /// Points, or a checkpoint.
    Score,
    /// The round is over.
    Finish,
}

impl Default for Soundtrack {
    fn default() -> Self {
        Self {
            scene: None,
            speed: 1.0,
            news: News {
                was_cut: true,
                ..default()
            },
            horizon: Horizon::None,
        }
    }
}

impl Soundtrack {
    /// Has engines, tyres and scrapes follow this frame. They fade out if the tick stops changing.
    pub fn follow(&mut self, stage: Arc<Stage>, frame: Arc<Frame>) {
        self.horizon = match self.horizon {
            Horizon::Unknown => Horizon::ThroughTick(frame.tick),
            // Played in reverse, what was jumped over is to come again.
            Horizon::ThroughTick(tick) => Horizon::ThroughTick(tick.min(frame.tick)),
            Horizon::None => Horizon::None,
        };
        self.scene = Some((stage, frame));
    }

    /// Takes everything that comes out of an event queue. An event sounds when it is first predicted, so a
    /// rollback never repeats it.
    pub fn happened(&mut self, mark: Mark, event: &Event) {
        let is_ahead = match self.horizon {
            Horizon::None => true,
            Horizon::Unknown => false,
            Horizon::ThroughTick(tick) => event.tick > tick,
        };
        if mark == Mark::Predicted && is_ahead {
            self.news.events.push(*event);
        }
    }

    /// Call on a seek. What still rings stops, and events up to the next frame's tick make no sound.
    pub fn cut(&mut self) {
        self.news.events.clear();
        self.news.was_cut = true;
        self.horizon = Horizon::Unknown;
    }

    /// How fast the match is played; 1 is usual. Slow motion lowers the pitch. Pause, reverse and over
    /// twice the speed are silent.
    pub fn set_speed(&mut self, speed: f32) {
        self.speed = speed;
    }

    /// Plays a sound of the interface, with or without a match. A match's events bring their own.
    pub fn cue(&mut self, cue: Cue) {
        self.news.cues.push(cue);
    }
}
