//! Keeps the mix from clipping. `bevy_kira_audio` has no place for a limiter on the output, so this one
//! works from what the voices are about to play.

use super::Candidate;

/// Under 1, because resampling overshoots a little and gains take a moment to change.
const CEILING: f32 = 0.92;
/// Unrelated loops add by power. Ours have an RMS of at most about half their peak, so this many times
/// the root of their summed squares is four standard deviations or more.
const LOOP_CREST: f32 = 2.0;
const RECOVERY_S: f32 = 0.35;

/// Turns everything down at once, and back up slowly. So a big hit ducks the engines.
#[derive(Default)]
pub(super) struct Limiter {
    /// How much is taken off, from 0 to 1.
    cut: f32,
}

impl Limiter {
    pub(super) fn gain(&mut self, loops: &[Candidate], hits: &[Candidate], elapsed_s: f32) -> f32 {
        let [left, right] = [-1.0, 1.0].map(|side| channel_peak(loops, hits, side));
        let needed_cut = 1.0 - CEILING / left.max(right).max(CEILING);
        self.cut = needed_cut.max(self.cut * (-elapsed_s / RECOVERY_S).exp());
        1.0 - self.cut
    }
}

fn channel_peak(loops: &[Candidate], hits: &[Candidate], side: f32) -> f32 {
    // Kira pans at constant power, with a gain of 1 in the middle.
    let peak = |candidate: &Candidate| candidate.peak * (1.0 + side * candidate.voice.pan).sqrt();
    let in_step: f32 = loops.iter().map(peak).sum();
    let at_random = LOOP_CREST
        * loops
            .iter()
            .map(|candidate| peak(candidate).powi(2))
            .sum::<f32>()
            .sqrt();
    // Hits that start together also peak together.
    in_step.min(at_random) + hits.iter().map(peak).sum::<f32>()
}
