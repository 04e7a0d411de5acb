//! What lies between a sound and the ear.
//!
//! `bevy_kira_audio` cannot filter a voice as it plays, so each filter makes a recording of its own.

use super::filter::Filter;
use super::signal::{SAMPLE_RATE_HZ, Signal};

/// What a sound is heard through.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Air {
    Clear,
    /// Many metres of it, or a broken window.
    Distant,
    /// A closed car.
    Cabin,
}

impl Air {
    /// The samples that get through, and their rate. A dull sound needs few.
    pub(crate) fn carry(self, signal: &Signal) -> (Vec<f32>, u32) {
        let (cutoff_hz, stride) = match self {
            Self::Clear => return (signal.samples().to_vec(), SAMPLE_RATE_HZ),
            Self::Distant => (2_600.0, 2),
            Self::Cabin => (850.0, 4),
        };
        let dull = (signal.clone())
            .filter(Filter::low_pass(cutoff_hz))
            .filter(Filter::low_pass(2.0 * cutoff_hz));
        let samples = dull.samples().iter().copied().step_by(stride);
        (samples.collect(), SAMPLE_RATE_HZ / stride as u32)
    }
}
