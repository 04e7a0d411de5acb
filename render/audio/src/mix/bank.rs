//! The clips recorded so far.

use std::collections::HashMap;
use std::sync::{Arc, OnceLock};
use std::thread;

use crate::synth::{Clip, SAMPLE_RATE_HZ, Signal, peak};

const SLICES_PER_SECOND: u32 = 50;

/// Holds each clip once it has been recorded.
#[derive(Default)]
pub(crate) struct Bank(HashMap<Clip, Arc<OnceLock<Recording>>>);

impl Bank {
    /// Records clips on another thread, so that the first crash does not hold up its own picture.
    pub(crate) fn prepare(&mut self, clips: impl Iterator<Item = Clip>) {
        let slots: Vec<_> = clips
            .map(|clip| (clip, Arc::clone(self.0.entry(clip).or_default())))
            .collect();
        // If no thread can be had, `get` does the work.
        _ = thread::Builder::new().name("synth".into()).spawn(move || {
            for (clip, slot) in slots {
                slot.get_or_init(|| Recording::new(clip.record()));
            }
        });
    }

    /// Records the clip now, if that is still to be done.
    pub(crate) fn get(&mut self, clip: Clip) -> &Recording {
        self.0
            .entry(clip)
            .or_default()
            .get_or_init(|| Recording::new(clip.record()))
    }
}

pub(crate) struct Recording {
    pub signal: Signal,
    /// For each slice of time, the peak from there to the end.
    peaks_ahead: Vec<f32>,
}

impl Recording {
    fn new(signal: Signal) -> Self {
        let slices = signal
            .samples()
            .chunks((SAMPLE_RATE_HZ / SLICES_PER_SECOND) as usize);
        let mut peaks_ahead: Vec<f32> = slices.map(peak).collect();
        for index in (1..peaks_ahead.len()).rev() {
            peaks_ahead[index - 1] = peaks_ahead[index - 1].max(peaks_ahead[index]);
        }
        Self {
            signal,
            peaks_ahead,
        }
    }

    /// The highest sample still to come; zero once it has ended.
    pub(super) fn peak_after(&self, played_s: f32) -> f32 {
        let slice = (played_s * SLICES_PER_SECOND as f32) as usize;
        self.peaks_ahead.get(slice).copied().unwrap_or(0.0)
    }
}
