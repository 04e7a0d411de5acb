//! A mono recording, and the few operations from which every sound is made.

use std::f32::consts::TAU;
use std::iter;

use fastrand::Rng;

use super::filter::Filter;

pub(super) const SAMPLE_RATE_HZ: u32 = 44_100;
pub(super) const SAMPLE_PERIOD_S: f32 = 1.0 / SAMPLE_RATE_HZ as f32;

/// After this many time constants a decay is 60 dB down.
pub(super) const DECAY_LENGTHS: f32 = 7.0;
/// The last part of a sound that plays once, over which it fades out.
const FADE_OUT_SHARE: f32 = 0.2;

/// Samples that play once or in a loop. Every operation treats a loop as a circle, so it has no seam.
#[derive(Clone)]
pub(crate) struct Signal {
    samples: Vec<f32>,
    looped: bool,
}

impl Signal {
    /// Silence that plays once.
    pub(super) fn once(length_s: f32) -> Self {
        Self {
            samples: vec![0.0; sample_count(length_s)],
            looped: false,
        }
    }

    /// Silence that plays in a loop. Its samples come in fours, so that thinning them leaves no seam.
    pub(super) fn looped(length_s: f32) -> Self {
        Self {
            samples: vec![0.0; sample_count(length_s).next_multiple_of(4)],
            looped: true,
        }
    }

    pub(crate) fn samples(&self) -> &[f32] {
        &self.samples
    }

    pub(crate) fn is_looped(&self) -> bool {
        self.looped
    }

    pub(super) fn length_s(&self) -> f32 {
        self.samples.len() as f32 * SAMPLE_PERIOD_S
    }

    /// Replaces each sample with a function of its time and its value.
    pub(super) fn map(mut self, mut change: impl FnMut(f32, f32) -> f32) -> Self {
        for (index, sample) in self.samples.iter_mut().enumerate() {
            *sample = change(index as f32 * SAMPLE_PERIOD_S, *sample);
        }
        self
    }

    /// White noise of the same length and kind.
    pub(super) fn noise(&self, rng: &mut Rng) -> Self {
        self.clone().map(|_, _| signed(rng))
    }

    /// Noise of the same length and kind, in one band.
    pub(super) fn band(&self, centre_hz: f32, sharpness: f32, rng: &mut Rng) -> Self {
        self.noise(rng)
            .filter(Filter::band_pass(centre_hz, sharpness))
            .filter(Filter::low_pass((3.0 * centre_hz).min(14_000.0)))
    }

    /// Noise of the same length and kind, with nothing above a frequency.
    pub(super) fn rumble(&self, below_hz: f32, rng: &mut Rng) -> Self {
        self.noise(rng).filter(Filter::low_pass(below_hz))
    }

    /// A random curve between -1 and 1 that turns about `rate_hz` times a second.
    pub(super) fn wander(&self, rate_hz: f32, rng: &mut Rng) -> Self {
        let smooth = Filter::low_pass(rate_hz);
        self.noise(rng).filter(smooth).filter(smooth).normalised()
    }

    /// Fades exponentially from the start.
    pub(super) fn decay(self, time_constant_s: f32) -> Self {
        self.map(|time_s, sample| sample * (-time_s / time_constant_s).exp())
    }

    /// Rises from silence, and then fades exponentially.
    pub(super) fn swell(self, rise_s: f32, decay_s: f32) -> Self {
        self.map(|time_s, sample| sample * (1.0 - (-time_s / rise_s).exp()).powi(2))
            .decay(decay_s)
    }

    /// Starts later, and loses as much of its end.
    pub(super) fn delayed(mut self, by_s: f32) -> Self {
        let count = sample_count(by_s);
        self.samples.rotate_right(count);
        self.samples[..count].fill(0.0);
        self
    }

    /// Multiplies by a function of another signal of the same length.
    pub(super) fn modulate(mut self, by: &Self, gain: impl Fn(f32) -> f32) -> Self {
        for (sample, &control) in self.samples.iter_mut().zip(&by.samples) {
            *sample *= gain(control);
        }
        self
    }

    /// Reads the samples as frequencies and makes a sine wave of them. A loop is tuned to whole cycles.
    pub(super) fn oscillate(self) -> Self {
        let step = |hz: f32| f64::from(hz * SAMPLE_PERIOD_S);
        let cycles: f64 = self.samples.iter().copied().map(step).sum();
        let tuning = if self.looped {
            cycles.round() / cycles
        } else {
            1.0
        };
        let mut phase = 0.0_f64;
        self.map(|_, hz| {
            phase = (phase + step(hz) * tuning).fract();
            (TAU * phase as f32).sin()
        })
    }

    /// Turns a loop to begin at its quietest. A steady tone that begins at its loudest begins with a tick.
    pub(super) fn starting_quietly(mut self) -> Self {
        let length = sample_count(0.005);
        let levels = self.samples.chunks_exact(length).map(peak).enumerate();
        let quietest = levels.min_by(|a, b| a.1.total_cmp(&b.1));
        (self.samples).rotate_left(quietest.map_or(0, |(index, _)| index * length + length / 2));
        self
    }

    pub(super) fn filter(self, mut filter: Filter) -> Self {
        self.process(|sample| filter.next(sample))
    }

    /// Filters at a frequency that is a function of time.
    pub(super) fn sweep(self, mut filter: Filter, frequency_hz: impl Fn(f32) -> f32) -> Self {
        self.map(|time_s, sample| {
            filter.retune(frequency_hz(time_s));
            filter.next(sample)
        })
    }

    /// Sends the sound along a pipe, or to a wall, from which a duller copy keeps coming back.
    pub(super) fn echo(self, delay_s: f32, feedback: f32, dull_above_hz: f32) -> Self {
        let mut line = vec![0.0; sample_count(delay_s)];
        let mut dull = Filter::low_pass(dull_above_hz);
        let mut head = 0;
        self.process(|sample| {
            head = (head + 1) % line.len();
            line[head] = sample + feedback * dull.next(line[head]);
            line[head]
        })
    }

    /// Runs a process that has memory. A loop goes round twice, so that its start remembers its end.
    fn process(self, mut next: impl FnMut(f32) -> f32) -> Self {
        if self.looped {
            for &sample in &self.samples {
                next(sample);
            }
        }
        self.map(|_, sample| next(sample))
    }

    /// Adds one mode of a struck object: a decaying sine wave.
    pub(super) fn ring(&mut self, at_s: f32, pitch_hz: f32, decay_s: f32, gain: f32) {
        let (turn_sin, turn_cos) = (TAU * pitch_hz * SAMPLE_PERIOD_S).sin_cos();
        let (mut sin, mut cos) = (0.0, gain);
        self.add_decaying(at_s, decay_s, || {
            (sin, cos) = (
                sin * turn_cos + cos * turn_sin,
                cos * turn_cos - sin * turn_sin,
            );
            sin
        });
    }

    /// Adds a bubble, whose pitch rises as it nears the surface.
    pub(super) fn bubble(&mut self, at_s: f32, pitch_hz: f32, decay_s: f32, gain: f32) {
        let mut time_s = 0.0;
        self.add_decaying(at_s, decay_s, || {
            time_s += SAMPLE_PERIOD_S;
            gain * (TAU * pitch_hz * time_s * (1.0 + 0.12 * time_s / decay_s)).sin()
        });
    }

    /// Adds a note that swells and fades as its pitch glides. `wave` takes a phase from 0 to 1.
    pub(super) fn glide(
        &mut self,
        at_s: f32,
        length_s: f32,
        [from_hz, to_hz]: [f32; 2],
        wave: impl Fn(f32) -> f32,
    ) {
        let count = sample_count(length_s);
        let mut phase = 0.0_f32;
        let note = (0..count).map(|index| {
            let progress = index as f32 / count as f32;
            phase = (phase + (from_hz + (to_hz - from_hz) * progress) * SAMPLE_PERIOD_S).fract();
            4.0 * progress * (1.0 - progress) * wave(phase)
        });
        self.add(at_s, note);
    }

    /// Adds a decaying burst of noise.
    pub(super) fn burst(&mut self, at_s: f32, decay_s: f32, gain: f32, rng: &mut Rng) {
        self.add_decaying(at_s, decay_s, || gain * signed(rng));
    }

    /// Adds a sudden rise of pressure that leaks away.
    pub(super) fn pulse(&mut self, at_s: f32, decay_s: f32, gain: f32) {
        self.add_decaying(at_s, decay_s, || gain);
    }

    fn add_decaying(&mut self, at_s: f32, decay_s: f32, mut next: impl FnMut() -> f32) {
        let keep = (-SAMPLE_PERIOD_S / decay_s).exp();
        let envelope = iter::successors(Some(1.0), |level| Some(level * keep));
        let count = sample_count(decay_s * DECAY_LENGTHS);
        self.add(at_s, envelope.take(count).map(|level| level * next()));
    }

    fn add(&mut self, at_s: f32, added: impl Iterator<Item = f32>) {
        let length = self.samples.len();
        let end = if self.looped { usize::MAX } else { length };
        for (index, sample) in ((at_s / SAMPLE_PERIOD_S) as usize..end).zip(added) {
            self.samples[index % length] += sample;
        }
    }

    /// Adds a layer whose peak is `level`.
    pub(super) fn with(mut self, level: f32, layer: Self) -> Self {
        for (sample, added) in self.samples.iter_mut().zip(layer.normalised().samples) {
            *sample += level * added;
        }
        self
    }

    /// Scales the peak to 1.
    pub(super) fn normalised(self) -> Self {
        let peak = peak(&self.samples).max(f32::MIN_POSITIVE);
        self.map(|_, sample| sample / peak)
    }

    /// Makes it ready to play: peaks rounded off by `drive`, no offset, a quiet end and a peak of 1.
    pub(super) fn master(self, drive: f32) -> Self {
        let (length_s, looped) = (self.length_s(), self.looped);
        let fade = |time_s: f32| match looped {
            true => 1.0,
            false => ((1.0 - time_s / length_s) / FADE_OUT_SHARE).min(1.0),
        };
        self.filter(Filter::high_pass(25.0))
            .normalised()
            .map(|_, sample| (sample * drive).tanh())
            .filter(Filter::high_pass(6.0))
            .map(|time_s, sample| sample * fade(time_s))
            .normalised()
    }
}

/// The greatest distance from zero.
pub(crate) fn peak(samples: &[f32]) -> f32 {
    samples
        .iter()
        .fold(0.0, |peak, sample| sample.abs().max(peak))
}

/// A random number between -1 and 1.
pub(crate) fn signed(rng: &mut Rng) -> f32 {
    rng.f32() * 2.0 - 1.0
}

/// A random number between two positive ones, in which every octave is as likely as any other.
pub(super) fn between(low: f32, high: f32, rng: &mut Rng) -> f32 {
    low * (high / low).powf(rng.f32())
}

fn sample_count(length_s: f32) -> usize {
    ((length_s / SAMPLE_PERIOD_S).round() as usize).max(1)
}
