//! Two-pole filters.

use std::f32::consts::{PI, SQRT_2};

use super::signal::SAMPLE_PERIOD_S;

/// A state-variable filter. Unlike a biquad, it stays accurate in `f32` down to a few hertz.
#[derive(Clone, Copy)]
pub(super) struct Filter {
    output: Output,
    gain: f32,
    damping: f32,
    band_state: f32,
    low_state: f32,
}

#[derive(Clone, Copy)]
enum Output {
    Low,
    Band,
    High,
}

impl Filter {
    pub(super) fn low_pass(cutoff_hz: f32) -> Self {
        Self::new(Output::Low, cutoff_hz, SQRT_2)
    }

    pub(super) fn high_pass(cutoff_hz: f32) -> Self {
        Self::new(Output::High, cutoff_hz, SQRT_2)
    }

    /// `sharpness` is the centre frequency over the width of the band.
    pub(super) fn band_pass(centre_hz: f32, sharpness: f32) -> Self {
        Self::new(Output::Band, centre_hz, sharpness.recip())
    }

    fn new(output: Output, frequency_hz: f32, damping: f32) -> Self {
        Self {
            output,
            gain: gain_at(frequency_hz),
            damping,
            band_state: 0.0,
            low_state: 0.0,
        }
    }

    pub(super) fn retune(&mut self, frequency_hz: f32) {
        self.gain = gain_at(frequency_hz);
    }

    pub(super) fn next(&mut self, input: f32) -> f32 {
        let feedback = self.gain + self.damping;
        let high =
            (input - feedback * self.band_state - self.low_state) / (1.0 + self.gain * feedback);
        let band = self.gain * high + self.band_state;
        let low = self.gain * band + self.low_state;
        self.band_state = band + self.gain * high;
        self.low_state = low + self.gain * band;
        match self.output {
            Output::Low => low,
            Output::Band => band * self.damping,
            Output::High => high,
        }
    }
}

fn gain_at(frequency_hz: f32) -> f32 {
    (PI * frequency_hz * SAMPLE_PERIOD_S).tan()
}
