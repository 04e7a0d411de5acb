//! Keeps the mix from clipping. `bevy_kira_audio` has no place for a limiter on the output, so this one
//! works from what the voices are about to play.
//!
//! Adding up their peaks is safe, but makes a crash of ten layers quieter than an engine. Unrelated sounds
//! add by power, so only the loudest few are taken at their peaks, and the rest as one noise.

use super::Candidate;
use crate::synth::peak;

/// Under 1, because resampling overshoots a little and gains take a moment to change.
const CEILING: f32 = 0.9;
/// How far the peak of many sounds together is taken to be above the RMS of their loudest moments.
const CREST: f32 = 4.2;
const RECOVERY_S: f32 = 0.2;

/// How much room some samples need.
#[derive(Clone, Copy, Default)]
pub(super) struct Level {
    pub peak: f32,
    /// Their RMS, or more if they are spiky.
    spread: f32,
}

impl Level {
    pub(super) fn of(samples: &[f32]) -> Self {
        let power: f32 = samples.iter().map(|sample| sample * sample).sum();
        let (peak, rms) = (peak(samples), (power / samples.len() as f32).sqrt());
        let spread = rms.max(peak / CREST);
        Self { peak, spread }
    }

    pub(super) fn max(self, other: Self) -> Self {
        Self {
            peak: self.peak.max(other.peak),
            spread: self.spread.max(other.spread),
        }
    }

    pub(super) fn times(self, gain: f32) -> Self {
        Self {
            peak: self.peak * gain,
            spread: self.spread * gain,
        }
    }
}

/// Turns everything down at once, and back up slowly. So a big hit ducks the engines.
#[derive(Default)]
pub(super) struct Limiter {
    /// How much is taken off, from 0 to 1.
    cut: f32,
}

impl Limiter {
    pub(super) fn gain(&mut self, voices: &[Candidate], elapsed_s: f32) -> f32 {
        let [left, right] = [-1.0, 1.0].map(|side| channel_peak(voices, side));
        let needed_cut = 1.0 - CEILING / left.max(right).max(CEILING);
        self.cut = needed_cut.max(self.cut * (-elapsed_s / RECOVERY_S).exp());
        1.0 - self.cut
    }
}

fn channel_peak(voices: &[Candidate], side: f32) -> f32 {
    // Kira pans at constant power, with a gain of 1 in the middle.
    let panned = |it: &Candidate| it.level.times((1.0 + side * it.voice.pan).sqrt());
    let mut levels: Vec<_> = voices.iter().map(panned).collect();
    levels.sort_by(|a, b| a.spread.total_cmp(&b.spread));
    let mut in_step: f32 = levels.iter().map(|level| level.peak).sum();
    let (mut least, mut noise_power) = (in_step, 0.0);
    for level in levels {
        in_step -= level.peak;
        noise_power += level.spread * level.spread;
        least = least.min(in_step + CREST * noise_power.sqrt());
    }
    least
}
