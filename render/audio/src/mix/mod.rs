//! Decides what sounds now. It knows nothing of the sound device, so tests can listen to it.

mod bank;
mod car;
mod ear;
mod event;
mod headroom;
#[cfg(test)]
mod tests;

use std::collections::{HashMap, HashSet};

use bevy::math::Vec3;
use crumple_assets::look::Presentation;
use crumple_sim::view::{CarView, Event, Frame, ModelView, Stage};
use crumple_sim::{CarId, ModelId, TICKS_PER_SECOND};
use fastrand::Rng;

use crate::Listener;
use crate::synth::{Clip, TAKES, signed};
use bank::Bank;
use ear::Ear;
use headroom::Limiter;

/// The most loops that sound at once, and the most hits.
const LOOP_BUDGET: usize = 32;
const HIT_BUDGET: usize = 16;
/// A newcomer must be this much louder to take a playing loop's place, so that two do not take turns.
const INCUMBENT_ADVANTAGE: f32 = 1.5;
/// 54 dB down: not worth a voice.
const INAUDIBLE_GAIN: f32 = 0.002;
/// Older events are history, such as those that a joiner runs through to catch up.
const MAX_EVENT_AGE_TICKS: u32 = 2 * TICKS_PER_SECOND;
/// When the match has stood still for this long, engines stop droning.
const MAX_STANDSTILL_S: f32 = 1.5;
/// No two hits have quite the same pitch.
const HIT_DETUNE: f32 = 0.07;

/// A clip as it is heard now.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Voice {
    pub id: VoiceId,
    pub clip: Clip,
    pub gain: f32,
    /// 1 is the speed at which it was recorded.
    pub rate: f32,
    /// -1 is left, 1 is right.
    pub pan: f32,
}

/// Stays the same for as long as a voice sounds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum VoiceId {
    Loop(CarId, Clip),
    Hit(u64),
}

/// A clip as it sounds at its source.
#[derive(Clone, Copy)]
struct Source {
    clip: Clip,
    gain: f32,
    rate: f32,
}

/// A hit that is still ringing.
struct Ringing {
    serial: u64,
    source: Source,
    position: Vec3,
    played_s: f32,
}

/// A voice, and the highest sample that it can still produce.
struct Candidate {
    voice: Voice,
    peak: f32,
}

#[derive(Default)]
pub(crate) struct Mixer {
    pub bank: Bank,
    /// `None` for a model whose look cannot be read, which is silent.
    presentations: HashMap<ModelId, Option<Presentation>>,
    ringing: Vec<Ringing>,
    hits_started: u64,
    looping: HashSet<VoiceId>,
    limiter: Limiter,
    last_tick: u32,
    standstill_s: f32,
}

impl Mixer {
    /// Every voice that should sound now, `elapsed_s` after the last call.
    pub(crate) fn mix(
        &mut self,
        stage: &Stage,
        frame: &Frame,
        events: &[Event],
        listener: &Listener,
        elapsed_s: f32,
    ) -> Vec<Voice> {
        self.read_models(stage);
        self.standstill_s = if frame.tick == self.last_tick {
            self.standstill_s + elapsed_s
        } else {
            0.0
        };
        self.last_tick = frame.tick;
        for hit in &mut self.ringing {
            hit.played_s += elapsed_s * hit.source.rate;
        }
        for event in events
            .iter()
            .filter(|event| frame.tick.saturating_sub(event.tick) <= MAX_EVENT_AGE_TICKS)
        {
            self.strike(stage, frame, event);
        }

        let ear = Ear::new(listener, frame);
        let (loops, hits) = (self.loops(stage, frame, &ear), self.hits(&ear));
        let gain = self.limiter.gain(&loops, &hits, elapsed_s) * listener.volume.clamp(0.0, 1.0);
        let voices = loops
            .into_iter()
            .chain(hits)
            .map(|candidate| candidate.voice);
        voices
            .map(|voice| Voice {
                gain: voice.gain * gain,
                ..voice
            })
            .collect()
    }

    fn read_models(&mut self, stage: &Stage) {
        for model in &stage.models {
            self.presentations.entry(model.id).or_insert_with(|| {
                let presentation = Presentation::decode(&model.look).ok()?;
                if let Some(rpm_range) = model.rpm_range {
                    self.bank
                        .prepare(car::engine_clips(rpm_range, &presentation.sound));
                }
                Some(presentation)
            });
        }
    }

    fn model_of<'a>(
        &'a self,
        stage: &'a Stage,
        car: &CarView,
    ) -> Option<(&'a ModelView, &'a Presentation)> {
        stage
            .model(car.model)
            .zip(self.presentations.get(&car.model)?.as_ref())
    }

    fn strike(&mut self, stage: &Stage, frame: &Frame, event: &Event) {
        // A collision sounds once, unless both cars have that switched off.
        let layers = (event::cars_in(event, frame).into_iter())
            .filter_map(|car| self.model_of(stage, frame.car(car?)?))
            .map(|(model, presentation)| event::layers(event, model, &presentation.switches))
            .find(|layers| !layers.is_empty());
        for layer in layers.unwrap_or_default() {
            self.hits_started += 1;
            let rng = &mut Rng::with_seed(self.hits_started);
            let clip = Clip::Hit {
                hit: layer.hit,
                take: rng.u8(..TAKES),
            };
            let source = Source {
                clip,
                gain: layer.gain,
                rate: layer.rate * (1.0 + HIT_DETUNE * signed(rng)),
            };
            self.ringing.push(Ringing {
                serial: self.hits_started,
                source,
                position: event.position.into(),
                played_s: 0.0,
            });
        }
    }

    fn loops(&mut self, stage: &Stage, frame: &Frame, ear: &Ear) -> Vec<Candidate> {
        let mut loops = Vec::new();
        for car in frame
            .cars
            .iter()
            .filter(|_| self.standstill_s < MAX_STANDSTILL_S)
        {
            let Some((model, presentation)) = self.model_of(stage, car) else {
                continue;
            };
            let path = ear.path_from(car.centre_of_mass.into(), car.velocity_mps.into());
            for source in car::sources(car, model, presentation, &stage.arena.surfaces) {
                let voice = path.voice(VoiceId::Loop(car.id, source.clip), source);
                loops.push(Candidate {
                    voice,
                    peak: voice.gain,
                });
            }
        }
        let advantage = |id| {
            if self.looping.contains(&id) {
                INCUMBENT_ADVANTAGE
            } else {
                1.0
            }
        };
        keep_loudest(&mut loops, LOOP_BUDGET, |candidate| {
            candidate.peak * advantage(candidate.voice.id)
        });
        self.looping = loops.iter().map(|candidate| candidate.voice.id).collect();
        loops
    }

    fn hits(&mut self, ear: &Ear) -> Vec<Candidate> {
        let hear = |hit: &Ringing| {
            let voice = ear
                .path_from_rest(hit.position)
                .voice(VoiceId::Hit(hit.serial), hit.source);
            Candidate {
                voice,
                peak: voice.gain * self.bank.get(voice.clip).peak_after(hit.played_s),
            }
        };
        let mut hits: Vec<Candidate> = self.ringing.iter().map(hear).collect();
        keep_loudest(&mut hits, HIT_BUDGET, |candidate| candidate.peak);
        // A hit that has ended or lost its voice is gone for good.
        self.ringing.retain(|hit| {
            hits.iter()
                .any(|kept| kept.voice.id == VoiceId::Hit(hit.serial))
        });
        hits
    }
}

fn keep_loudest(
    candidates: &mut Vec<Candidate>,
    budget: usize,
    loudness: impl Fn(&Candidate) -> f32,
) {
    candidates.retain(|candidate| loudness(candidate) > INAUDIBLE_GAIN);
    candidates.sort_by(|a, b| loudness(b).total_cmp(&loudness(a)));
    candidates.truncate(budget);
}

/// 0 at `low` and below, 1 at `high` and above, and a straight line between.
fn ramp(value: f32, low: f32, high: f32) -> f32 {
    ((value - low) / (high - low)).clamp(0.0, 1.0)
}
