//! The clips recorded so far.

use std::collections::HashMap;
use std::sync::{Arc, OnceLock};
use std::thread;

use bevy_kira_audio::prelude::Frame as Sample;

use super::headroom::Level;
use crate::synth::{Air, Clip, Signal};

const SLICES_PER_SECOND: u32 = 100;

/// Holds each clip once it has been synthesised, and as it sounds through each air that was asked for.
#[derive(Default)]
pub(crate) struct Bank {
    signals: HashMap<Clip, Arc<OnceLock<Signal>>>,
    recordings: HashMap<(Clip, Air), Recording>,
}

impl Bank {
    /// Synthesises clips on another thread, so that the first crash does not hold up its own picture.
    pub(crate) fn prepare(&mut self, clips: impl Iterator<Item = Clip>) {
        let slots: Vec<_> = clips
            .map(|clip| (clip, Arc::clone(self.signals.entry(clip).or_default())))
            .collect();
        // If no thread can be had, `get` does the work.
        _ = thread::Builder::new().name("synth".into()).spawn(move || {
            for (clip, slot) in slots {
                slot.get_or_init(|| clip.record());
            }
        });
    }

    /// Synthesises the clip now, if that is still to be done.
    pub(crate) fn get(&mut self, clip: Clip, air: Air) -> &Recording {
        self.recordings.entry((clip, air)).or_insert_with(|| {
            let slot = self.signals.entry(clip).or_default();
            Recording::new(slot.get_or_init(|| clip.record()), air)
        })
    }

    pub(super) fn retain(&mut self, is_wanted: impl Fn(Clip) -> bool) {
        self.signals.retain(|&clip, _| is_wanted(clip));
        self.recordings.retain(|&(clip, _), _| is_wanted(clip));
    }
}

/// A clip, ready to play.
pub(crate) struct Recording {
    pub samples: Arc<[Sample]>,
    pub sample_rate_hz: u32,
    pub is_looped: bool,
    /// For each slice of time, the highest level from there to the end.
    levels_ahead: Vec<Level>,
}

impl Recording {
    fn new(signal: &Signal, air: Air) -> Self {
        let (samples, sample_rate_hz) = air.carry(signal);
        let slices = samples.chunks(sample_rate_hz.div_ceil(SLICES_PER_SECOND) as usize);
        let mut levels_ahead: Vec<_> = slices.map(Level::of).collect();
        for index in (1..levels_ahead.len()).rev() {
            levels_ahead[index - 1] = levels_ahead[index - 1].max(levels_ahead[index]);
        }
        Self {
            samples: samples.into_iter().map(Sample::from_mono).collect(),
            sample_rate_hz,
            is_looped: signal.is_looped(),
            levels_ahead,
        }
    }

    pub(crate) fn length_s(&self) -> f32 {
        self.samples.len() as f32 / self.sample_rate_hz as f32
    }

    /// The highest level still to come; zero once it has ended.
    pub(super) fn level_after(&self, played_s: f32) -> Level {
        let slice = (played_s * SLICES_PER_SECOND as f32) as usize;
        self.levels_ahead.get(slice).copied().unwrap_or_default()
    }
}
