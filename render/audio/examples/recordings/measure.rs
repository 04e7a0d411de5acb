//! Measurements of a recording.

use std::f32::consts::TAU;
use std::ops::Range;

pub(crate) const RATE_HZ: usize = 48_000;
/// The bands of a spectrum, from 45 Hz up.
const OCTAVES: usize = 8;

#[derive(Clone)]
pub(crate) struct Recording {
    /// The highest sample in either channel.
    pub peak: f32,
    /// The mean of the channels.
    pub samples: Vec<f32>,
}

impl Recording {
    pub(crate) fn from_bytes(bytes: &[u8]) -> Self {
        let stereo: Vec<_> =
            (bytes.as_chunks().0.iter().copied().map(f32::from_le_bytes)).collect();
        Self {
            peak: highest(stereo.iter().map(|sample| sample.abs())),
            samples: (stereo
                .as_chunks()
                .0
                .iter()
                .map(|[left, right]| 0.5 * (left + right)))
            .collect(),
        }
    }

    pub(crate) fn length_s(&self) -> f32 {
        self.samples.len() as f32 / RATE_HZ as f32
    }

    /// Times count from the first sound.
    pub(crate) fn during(&self, time_s: Range<f32>) -> &[f32] {
        let first = self.samples.iter().position(|&sample| sample != 0.0);
        let index = |time_s| first.unwrap_or(0) + (time_s * RATE_HZ as f32) as usize;
        let end = index(time_s.end).min(self.samples.len());
        &self.samples[index(time_s.start).min(end)..end]
    }

    /// The level of each octave over that of the mean octave, so that loudness does not count.
    pub(crate) fn spectrum_db(&self, time_s: Range<f32>) -> [f32; OCTAVES] {
        let levels: [f32; OCTAVES] = std::array::from_fn(|octave| {
            let probes = (0..6).map(|sixth| 45.0 * (octave as f32 + sixth as f32 / 6.0).exp2());
            let windows = self.during(time_s.clone()).chunks_exact(2048);
            let powers = probes.flat_map(|hz| windows.clone().map(move |it| power_at(it, hz)));
            10.0 * powers.sum::<f32>().log10()
        });
        let mean = levels.iter().sum::<f32>() / OCTAVES as f32;
        levels.map(|level| level - mean)
    }

    /// The strongest frequency in a range.
    pub(crate) fn pitch_hz(&self, time_s: Range<f32>, range_hz: Range<f32>) -> f32 {
        let samples = self.during(time_s);
        let probes = (0..100)
            .map(|step| range_hz.start + (range_hz.end - range_hz.start) * step as f32 / 100.0);
        let powers = probes.map(|hz| (power_at(samples, hz), hz));
        powers
            .max_by(|a, b| a.0.total_cmp(&b.0))
            .map_or(0.0, |(_, hz)| hz)
    }

    /// The time from the first moment at half the highest level or more to the last.
    pub(crate) fn loud_for_s(&self) -> f32 {
        const BLOCKS_PER_S: usize = 50;
        let levels: Vec<_> = self
            .samples
            .chunks(RATE_HZ / BLOCKS_PER_S)
            .map(rms)
            .collect();
        let half = 0.5 * highest(levels.iter().copied());
        let is_loud = |&level: &f32| level > half;
        let ends = levels
            .iter()
            .position(is_loud)
            .zip(levels.iter().rposition(is_loud));
        ends.map_or(0.0, |(first, last)| {
            (last + 1 - first) as f32 / BLOCKS_PER_S as f32
        })
    }
}

/// A click is a sudden kink. This is the sharpest kink of all, over the sharpest of a usual 50 ms.
pub(crate) fn clickiness(samples: &[f32]) -> f32 {
    let kink = |at: &[f32]| (at[0] - 3.0 * at[1] + 3.0 * at[2] - at[3]).abs();
    let kinks: Vec<_> = samples.windows(4).map(kink).collect();
    let blocks = kinks
        .chunks(RATE_HZ / 20)
        .map(|it| highest(it.iter().copied()));
    highest(blocks.clone()) / median(blocks)
}

pub(crate) fn rms(samples: &[f32]) -> f32 {
    (samples.iter().map(|sample| sample * sample).sum::<f32>() / samples.len() as f32).sqrt()
}

pub(crate) fn highest(values: impl Iterator<Item = f32>) -> f32 {
    values.fold(0.0, f32::max)
}

pub(crate) fn median(values: impl Iterator<Item = f32>) -> f32 {
    let mut values: Vec<_> = values.collect();
    values.sort_by(f32::total_cmp);
    values.get(values.len() / 2).copied().unwrap_or(f32::NAN)
}

/// One bin of a Fourier transform, under a Hann window.
fn power_at(samples: &[f32], hz: f32) -> f32 {
    let (mut real, mut imaginary) = (0.0, 0.0);
    for (index, sample) in samples.iter().enumerate() {
        let window = 1.0 - (TAU * index as f32 / samples.len() as f32).cos();
        let (sin, cos) = (TAU * hz * index as f32 / RATE_HZ as f32).sin_cos();
        real += sample * window * cos;
        imaginary += sample * window * sin;
    }
    real * real + imaginary * imaginary
}
