//! Ways of striking, snapping and bending, which the recipes for all materials share.

use fastrand::Rng;

use super::signal::{Signal, between, signed};

/// Many small things of one kind being struck, thickly at first and then thinning out.
pub(super) struct Shower {
    pub count: u32,
    /// The mean wait for a strike.
    pub spread_s: f32,
    pub pitch_hz: [f32; 2],
    pub decay_s: [f32; 2],
}

impl Shower {
    pub(super) fn over(&self, blank: &Signal, rng: &mut Rng) -> Signal {
        let mut signal = blank.clone();
        for _ in 0..self.count {
            let (at_s, gain) = thinning(self.spread_s, rng);
            let pitch_hz = between(self.pitch_hz[0], self.pitch_hz[1], rng);
            let decay_s = between(self.decay_s[0], self.decay_s[1], rng);
            // An overtone out of tune is what tells metal and glass from a string.
            let overtone_hz = pitch_hz * between(1.3, 1.9, rng);
            signal.ring(at_s, pitch_hz, decay_s, gain);
            signal.ring(at_s, overtone_hz, 0.6 * decay_s, 0.6 * gain);
        }
        signal
    }
}

/// A time and a gain. The later, the rarer and the weaker.
pub(super) fn thinning(spread_s: f32, rng: &mut Rng) -> (f32, f32) {
    let wait = -(1.0 - rng.f32()).ln();
    (wait * spread_s, between(0.12, 1.0, rng) / (1.0 + wait))
}

/// Snaps of noise that thin out like a [`Shower`].
pub(super) fn crackle(blank: &Signal, count: u32, spread_s: f32, rng: &mut Rng) -> Signal {
    let mut signal = blank.clone();
    signal.burst(0.0, 0.008, 1.0, rng);
    for _ in 0..count {
        let (at_s, gain) = thinning(spread_s, rng);
        signal.burst(at_s, between(0.001, 0.009, rng), gain, rng);
    }
    signal
}

/// A low note that drops in pitch as it dies.
pub(super) fn thump(blank: &Signal, pitch_hz: f32, decay_s: f32) -> Signal {
    blank
        .clone()
        .map(|time_s, _| pitch_hz * (1.0 + 1.6 * (-3.0 * time_s / decay_s).exp()))
        .oscillate()
        .decay(decay_s)
}

/// One solid thing, which rings the same way each time that it is struck.
pub(super) struct Object {
    pub pitch_hz: f32,
    /// Each mode's pitch, over the lowest.
    pub modes: &'static [f32],
    /// Of the lowest mode. Higher ones die sooner.
    pub decay_s: f32,
}

impl Object {
    /// The place of the blow, and so the share of each mode, is left to chance.
    pub(super) fn strike(&self, signal: &mut Signal, at_s: f32, gain: f32, rng: &mut Rng) {
        for &mode in self.modes {
            let share = between(0.35, 1.0, rng) / mode.powf(0.3);
            let decay_s = self.decay_s / mode.sqrt();
            signal.ring(at_s, self.pitch_hz * mode, decay_s, gain * share);
        }
        signal.burst(at_s, 0.0012, 0.5 * gain, rng);
    }

    pub(super) fn struck(&self, blank: &Signal, rng: &mut Rng) -> Signal {
        let mut signal = blank.clone();
        self.strike(&mut signal, 0.0, 1.0, rng);
        signal
    }

    /// Lands, and hops ever lower and sooner.
    pub(super) fn bounce(&self, signal: &mut Signal, mut at_s: f32, rng: &mut Rng) {
        let (mut hop_s, mut gain) = (between(0.08, 0.24, rng), between(0.4, 1.0, rng));
        for _ in 0..6 {
            self.strike(signal, at_s, gain, rng);
            at_s += hop_s;
            hop_s *= between(0.5, 0.75, rng);
            gain *= between(0.45, 0.7, rng);
        }
    }
}

/// Something that sticks and slips, at a rate that glides from one figure to another.
pub(super) struct Groan {
    pub slip_hz: [f32; 2],
    pub length_s: f32,
    /// About where the thing rings.
    pub modes_hz: [f32; 3],
}

impl Groan {
    pub(super) fn over(&self, blank: &Signal, rng: &mut Rng) -> Signal {
        let modes_hz = self.modes_hz.map(|mode| mode * between(0.85, 1.2, rng));
        let [from_hz, to_hz] = self.slip_hz;
        let (mut signal, mut at_s) = (blank.clone(), 0.0);
        while at_s < self.length_s {
            let progress = at_s / self.length_s;
            let gain = (progress * (1.0 - progress)).sqrt() * between(0.7, 1.0, rng);
            for pitch_hz in modes_hz {
                signal.ring(at_s, pitch_hz, 0.006, gain);
            }
            at_s += (1.0 + 0.06 * signed(rng)) / (from_hz + (to_hz - from_hz) * progress);
        }
        signal
    }
}
