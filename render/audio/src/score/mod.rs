//! Works out what a frame and its events sound like at their sources, whoever is listening.

mod arena;
mod body;
mod engine;
mod event;
mod looks;
mod machines;
mod material;
mod tyres;

use std::sync::Arc;

use bevy::math::Vec3;
use crumple_sim::view::{Event, Frame, Stage};
use crumple_sim::{CarId, TICKS_PER_SECOND};

use crate::synth::{Clip, Drone, Hit};
use crate::{Cue, Listener};
pub(crate) use looks::Looks;
use machines::Machines;

/// Frames that are further apart than this tell nothing of what happened between them.
const MAX_GAP_TICKS: u32 = TICKS_PER_SECOND / 2;

/// Everything that sounds, or begins to, in one drawn frame.
#[derive(Default)]
pub(crate) struct Score {
    pub loops: Vec<Loop>,
    pub strikes: Vec<Strike>,
    pub cues: Vec<Cue>,
}

/// A clip that goes round for as long as it is in the score.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Loop {
    pub maker: Maker,
    pub place: Place,
    pub source: Source,
}

/// A hit that begins now.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Strike {
    pub role: Role,
    pub place: Place,
    pub layer: Layer,
}

/// A clip as it sounds at its source.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Source {
    pub clip: Clip,
    pub gain: f32,
    /// 1 is the speed at which it was recorded.
    pub rate: f32,
}

/// A [`Source`] whose take is still to be picked.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Layer {
    pub hit: Hit,
    pub gain: f32,
    pub rate: f32,
}

/// What makes a loop. With its clip, that names it from frame to frame.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Maker {
    Engine(CarId),
    Tyres(CarId),
    Body(CarId),
    Hazard(usize),
    Arena(Side),
}

/// Where a sound comes from.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Place {
    Point(Vec3),
    Car(CarId),
    /// From all round on one side, as loud wherever the listener goes.
    Around(Side),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Side {
    Left,
    Right,
}

/// Which of the listener's gains a sound answers to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Role {
    Engine,
    Tyres,
    Crash,
    Ambience,
}

/// What the parts of a score are written from.
#[derive(Clone, Copy)]
struct Scene<'a> {
    stage: &'a Stage,
    looks: &'a Looks,
    frame: &'a Frame,
    /// The frame that was heard before this one, if it is recent.
    before: Option<&'a Frame>,
    /// Whether this frame is heard for the first time, so that what changed in it is news.
    is_new: bool,
}

/// Remembers enough of a match to write each score.
#[derive(Default)]
pub(crate) struct Composer {
    pub looks: Looks,
    latest: Option<Arc<Frame>>,
    before: Option<Arc<Frame>>,
    machines: Machines,
}

impl Composer {
    /// Forgets the frames so far, so that a jump is not heard as a change.
    pub(crate) fn cut(&mut self) {
        (self.latest, self.before) = (None, None);
    }

    pub(crate) fn compose(
        &mut self,
        stage: &Stage,
        frame: &Arc<Frame>,
        events: &[Event],
        listener: &Listener,
    ) -> Score {
        let is_new = self.latest.as_ref().is_none_or(|it| it.tick != frame.tick);
        if is_new {
            let is_recent = |earlier: &Arc<Frame>| {
                (1..=MAX_GAP_TICKS).contains(&frame.tick.saturating_sub(earlier.tick))
            };
            self.before = self.latest.replace(Arc::clone(frame)).filter(is_recent);
        }
        let scene = Scene {
            stage,
            looks: &self.looks,
            frame,
            before: self.before.as_deref(),
            is_new,
        };
        let mut score = Score::default();
        for car in frame.cars.iter().filter_map(|car| scene.car(car.id)) {
            engine::write(&mut score, &scene, &car);
            tyres::write(&mut score, &scene, &car);
            body::write(&mut score, &scene, &car);
        }
        material::write_bounces(&mut score, &scene);
        self.machines.write(&mut score, &scene);
        arena::write(&mut score, &scene, listener.car);
        for event in events {
            if seconds(frame.tick.saturating_sub(event.tick)) <= listener.max_event_age_s {
                event::write(&mut score, &scene, event, listener.car);
            }
        }
        score
    }
}

impl Scene<'_> {
    /// The time since [`Self::before`].
    fn gap_s(&self) -> f32 {
        seconds(
            self.before
                .map_or(1, |before| self.frame.tick - before.tick),
        )
    }
}

impl Score {
    fn hold(&mut self, maker: Maker, place: Place, source: Source) {
        self.loops.push(Loop {
            maker,
            place,
            source,
        });
    }

    fn strike(&mut self, role: Role, place: Place, layers: impl IntoIterator<Item = Layer>) {
        let heard = layers.into_iter().filter(|layer| layer.gain > 0.0);
        self.strikes
            .extend(heard.map(|layer| Strike { role, place, layer }));
    }

    /// Each side gets a different take, which makes it wide.
    fn strike_around(&mut self, role: Role, layer: Layer) {
        for side in Side::BOTH {
            self.strike(role, Place::Around(side), [layer]);
        }
    }
}

impl Maker {
    pub(crate) fn role(self) -> Role {
        match self {
            Self::Engine(_) => Role::Engine,
            Self::Tyres(_) => Role::Tyres,
            Self::Body(_) => Role::Crash,
            Self::Hazard(_) | Self::Arena(_) => Role::Ambience,
        }
    }
}

impl Side {
    pub(crate) const BOTH: [Self; 2] = [Self::Left, Self::Right];
}

impl Drone {
    fn at(self, gain: f32, rate: f32) -> Source {
        let clip = Clip::Drone(self);
        Source { clip, gain, rate }
    }
}

impl Hit {
    pub(crate) fn at(self, gain: f32) -> Layer {
        Layer {
            hit: self,
            gain,
            rate: 1.0,
        }
    }
}

impl Layer {
    fn pitched(self, by: f32) -> Self {
        Self {
            rate: self.rate * by,
            ..self
        }
    }
}

fn seconds(ticks: u32) -> f32 {
    ticks as f32 / TICKS_PER_SECOND as f32
}

/// 0 at `low` and below, 1 at `high` and above, and a straight line between.
fn ramp(value: f32, low: f32, high: f32) -> f32 {
    let share = (value - low) / (high - low);
    if share > 0.0 { share.min(1.0) } else { 0.0 }
}

/// Heavier things sound deeper.
fn pitch_of(mass_kg: f32, recorded_kg: f32) -> f32 {
    (recorded_kg / mass_kg.max(0.01))
        .powf(0.15)
        .clamp(0.65, 1.4)
}
