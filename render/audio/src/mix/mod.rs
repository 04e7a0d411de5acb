//! Decides what the listener hears now. It knows nothing of the sound device, so tests can listen to it.

mod bank;
mod cues;
mod ear;
mod headroom;
mod hits;

use std::collections::{HashMap, HashSet};
use std::mem;
use std::ops::RangeInclusive;
use std::sync::Arc;

use crumple_sim::view::Stage;

use crate::score::{Composer, Looks, Loop, Maker, Score};
use crate::synth::{Air, Clip};
use crate::{Listener, Soundtrack};
pub(crate) use bank::{Bank, Recording};
use cues::Cues;
use ear::Ear;
use headroom::{Level, Limiter};
use hits::Hits;

/// The most loops that sound at once, and the most voices of all kinds.
const LOOP_BUDGET: usize = 40;
pub(crate) const MAX_VOICES: usize = LOOP_BUDGET + hits::BUDGET + cues::BUDGET;
/// A newcomer must be this much louder to take a playing loop's place, so that two do not take turns.
const INCUMBENT_ADVANTAGE: f32 = 1.5;
/// 54 dB down: not worth a voice.
const INAUDIBLE_GAIN: f32 = 0.002;
/// When the match has stood still for this long, engines stop droning.
const MAX_STANDSTILL_S: f32 = 1.5;
/// The speeds of play at which a match is heard.
const AUDIBLE_SPEEDS: RangeInclusive<f32> = 0.01..=2.0;

/// A clip as it is heard now.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Voice {
    pub id: VoiceId,
    pub clip: Clip,
    pub air: Air,
    pub gain: f32,
    /// 1 is the speed at which it was recorded.
    pub rate: f32,
    /// -1 is left, 1 is right.
    pub pan: f32,
}

/// Stays the same for as long as a voice sounds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum VoiceId {
    Loop(Maker, Clip, Air),
    Hit(u64),
    Cue(u64),
}

/// How far things have moved on since the last mix.
#[derive(Default)]
pub(crate) struct Clock {
    pub elapsed_s: f32,
    /// How much of each voice's clip the device has played. After a hitch that is less than the time says,
    /// and a limiter that went by the time would take a crash at its height for one that had faded.
    pub positions_s: HashMap<VoiceId, f32>,
}

impl Clock {
    fn played_s(&self, id: VoiceId, before_s: f32, rate: f32) -> f32 {
        let reported = self.positions_s.get(&id).copied();
        reported.unwrap_or(before_s + self.elapsed_s * rate)
    }
}

/// A voice that wants to be heard.
struct Candidate {
    voice: Voice,
    /// The highest that it can still reach.
    level: Level,
    priority: f32,
}

#[derive(Default)]
pub(crate) struct Mixer {
    pub bank: Bank,
    pub composer: Composer,
    stage: Option<Arc<Stage>>,
    looping: HashSet<VoiceId>,
    hits: Hits,
    cues: Cues,
    limiter: Limiter,
    last_tick: u32,
    standstill_s: f32,
}

impl Mixer {
    /// Takes the soundtrack's news, and gives every voice that should sound now.
    pub(crate) fn mix(
        &mut self,
        soundtrack: &mut Soundtrack,
        listener: &Listener,
        clock: &Clock,
    ) -> Vec<Voice> {
        let mut news = mem::take(&mut soundtrack.news);
        if news.was_cut {
            self.composer.cut();
            self.hits.stop();
        }
        self.hits.advance(clock);
        self.cues.advance(clock);
        let mut voices = Vec::new();
        if let Some((stage, frame)) = &soundtrack.scene {
            self.set_stage(stage);
            let is_still = mem::replace(&mut self.last_tick, frame.tick) == frame.tick;
            self.standstill_s = if is_still {
                self.standstill_s + clock.elapsed_s
            } else {
                0.0
            };
            let mut score = self.composer.compose(stage, frame, &news.events, listener);
            if !AUDIBLE_SPEEDS.contains(&soundtrack.speed) {
                score = Score::default();
            } else if self.standstill_s > MAX_STANDSTILL_S {
                score.loops.clear();
            }
            // At its true pitch, slow motion would be all rumble.
            let pitch = soundtrack.speed.max(0.2).sqrt();
            let ear = Ear::new(listener, frame);
            self.hits.strike(&score.strikes, &ear, pitch);
            voices = self.hear_loops(&score.loops, &ear, pitch);
            voices.extend(self.hits.hear(&ear, &mut self.bank));
            news.cues.extend(score.cues);
        }
        self.cues.start(&news.cues);
        voices.extend(self.cues.hear(listener, &mut self.bank));

        let gain = self.limiter.gain(&voices, clock.elapsed_s) * listener.volume.clamp(0.0, 1.0);
        let limited = |Candidate { voice, .. }| Voice {
            gain: voice.gain * gain,
            ..voice
        };
        voices.into_iter().map(limited).collect()
    }

    /// Reads a new stage's looks, records its engines, and forgets those of other stages.
    pub(crate) fn set_stage(&mut self, stage: &Arc<Stage>) {
        if self.stage.as_ref().is_some_and(|it| Arc::ptr_eq(it, stage)) {
            return;
        }
        self.stage = Some(Arc::clone(stage));
        self.composer.looks = Looks::new(stage);
        let own: Vec<_> = self.composer.looks.own_clips(stage).collect();
        let is_common = |clip| !matches!(clip, Clip::Engine { .. } | Clip::Tread { .. });
        (self.bank).retain(|clip| is_common(clip) || own.contains(&clip));
        self.bank.prepare(own.into_iter());
    }

    fn hear_loops(&mut self, loops: &[Loop], ear: &Ear, pitch: f32) -> Vec<Candidate> {
        let hear = |&Loop {
                        maker,
                        place,
                        source,
                    }: &Loop| {
            let path = ear.path(place, maker.role())?;
            let id = |air| VoiceId::Loop(maker, source.clip, air);
            let air = path.air(self.looping.contains(&id(Air::Distant)));
            let voice = Voice {
                id: id(air),
                clip: source.clip,
                air,
                gain: source.gain * path.gain,
                rate: source.rate * path.doppler * pitch,
                pan: path.pan,
            };
            let is_playing = self.looping.contains(&voice.id);
            let recording = self.bank.get(voice.clip, air);
            Some(Candidate {
                voice,
                level: recording.level_after(0.0).times(voice.gain),
                priority: path.priority * if is_playing { INCUMBENT_ADVANTAGE } else { 1.0 },
            })
        };
        let sounding = loops.iter().filter(|it| it.source.gain > INAUDIBLE_GAIN);
        let mut loops: Vec<_> = sounding.filter_map(hear).collect();
        keep_foremost(&mut loops, LOOP_BUDGET);
        self.looping = loops.iter().map(|candidate| candidate.voice.id).collect();
        loops
    }
}

fn keep_foremost(candidates: &mut Vec<Candidate>, budget: usize) {
    let rank = |candidate: &Candidate| candidate.level.peak * candidate.priority;
    candidates.retain(|candidate| candidate.level.peak > INAUDIBLE_GAIN);
    candidates.sort_by(|a, b| rank(b).total_cmp(&rank(a)));
    candidates.truncate(budget);
}
