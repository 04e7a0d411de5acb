//! Things that rub: tyres rolling and sliding on each kind of ground, bodywork scraping, and hinges.

use std::hash::{Hash, Hasher};

use crumple_assets::look::{RollingSound, TyreSound};
use fastrand::Rng;

use super::Clip;
use super::filter::Filter;
use super::signal::{DECAY_LENGTHS, Signal, between};

const LOOP_S: f32 = 2.5;
/// The most grains that ring at once, on average. More are only noise, and a peer's look could ask for
/// so many that the window would wait seconds for them.
const MAX_GRAINS_AT_ONCE: f32 = 128.0;

/// A low rumble, a wash of noise and grains, each with its level, and all coming in surges.
struct Texture {
    rumble: f32,
    wash: f32,
    wash_hz: f32,
    grains: f32,
    /// Whether they are bubbles, and not the ticks of stones or crystals.
    bubbles: bool,
    /// For how many turns each rings.
    grain_turns: f32,
    grains_per_s: f32,
    grain_hz: [f32; 2],
    /// How unsteady it is, from 0 to 1, and how fast.
    surge: f32,
    surge_hz: f32,
}

struct Grain {
    at_s: f32,
    pitch_hz: f32,
    decay_s: f32,
    gain: f32,
}

/// A surface's own recipe, as the name of its clips. Its numbers have been checked, so none is NaN.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Tread(pub TyreSound);

impl Eq for Tread {}

impl Hash for Tread {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        [self.0.wash_pitch, self.0.grain_rate]
            .map(f32::to_bits)
            .hash(hasher);
    }
}

impl Tread {
    /// Rolling, and sliding.
    pub(crate) fn clips(self) -> [Clip; 2] {
        let tread = self;
        [false, true].map(|is_sliding| Clip::Tread { tread, is_sliding })
    }

    pub(super) fn record(self, is_sliding: bool, rng: &mut Rng) -> Signal {
        self.texture(is_sliding).record(rng)
    }

    fn texture(self, is_sliding: bool) -> Texture {
        let Self(own) = self;
        let roll = Texture {
            rumble: own.rumble,
            wash: own.wash,
            wash_hz: own.wash_pitch,
            grains: own.grains,
            bubbles: own.bubbles,
            grain_turns: own.grain_ring,
            grains_per_s: own.grain_rate,
            grain_hz: own.grain_pitch,
            surge: own.surge,
            surge_hz: own.surge_rate,
        };
        if is_sliding { roll.sliding() } else { roll }
    }
}

impl Texture {
    fn of(sound: RollingSound) -> Self {
        use RollingSound::*;
        #[rustfmt::skip]
        let (rumble, wash, wash_hz, grains, grain_turns, grains_per_s, grain_hz, surge, surge_hz) = match sound {
            Asphalt => (0.55, 0.9,    800.0, 0.1,   1.0,    12.0, [  200.0,   600.0], 0.12, 14.0),
            Dirt    => (0.8,  0.25, 1_300.0, 1.1,   2.5,   520.0, [1_200.0, 6_000.0], 0.4,  16.0),
            Grass   => (1.0,  0.2,  5_200.0, 0.4,   0.7,    30.0, [   90.0,   220.0], 0.5,   8.0),
            Mud     => (0.5,  0.6,    380.0, 1.0,   2.0,   110.0, [  250.0, 1_300.0], 0.95, 11.0),
            Swamp   => (0.45, 0.2,  1_700.0, 1.0,   6.0,    34.0, [  110.0,   480.0], 0.6,   4.0),
            Snow    => (0.25, 0.1,  2_600.0, 1.0,   3.0, 1_100.0, [  900.0, 1_900.0], 0.9,  34.0),
            Water   => (0.2,  1.0,  3_000.0, 0.65, 11.0,   210.0, [  600.0, 3_200.0], 0.5,   6.0),
        };
        Self {
            rumble,
            wash,
            wash_hz,
            grains,
            bubbles: matches!(sound, Mud | Swamp | Water),
            grain_turns,
            grains_per_s,
            grain_hz,
            surge,
            surge_hz,
        }
    }

    /// Loose ground is thrown about: a denser, brighter, steadier roll.
    fn sliding(self) -> Self {
        Self {
            rumble: 0.5 * self.rumble,
            wash: 0.2 + 1.5 * self.wash,
            wash_hz: 1.2 * self.wash_hz,
            grains_per_s: 3.0 * self.grains_per_s,
            surge: 0.6 * self.surge,
            ..self
        }
    }

    /// They fall at random times, so those that fit the budget are spread as evenly as all would be.
    fn scatter(&self, rng: &mut Rng) -> Vec<Grain> {
        let grains = (0..(self.grains_per_s * LOOP_S) as u32).map(|_| {
            let pitch_hz = between(self.grain_hz[0], self.grain_hz[1], rng);
            Grain {
                at_s: LOOP_S * rng.f32(),
                pitch_hz,
                decay_s: self.grain_turns / pitch_hz,
                gain: between(0.1, 1.0, rng),
            }
        });
        let mut budget_s = MAX_GRAINS_AT_ONCE * LOOP_S;
        let fits = |grain: &Grain| {
            budget_s -= DECAY_LENGTHS * grain.decay_s;
            budget_s >= 0.0
        };
        grains.take_while(fits).collect()
    }

    fn record(&self, rng: &mut Rng) -> Signal {
        let blank = Signal::looped(LOOP_S);
        let mut grains = blank.clone();
        let add = if self.bubbles {
            Signal::bubble
        } else {
            Signal::ring
        };
        for it in self.scatter(rng) {
            add(&mut grains, it.at_s, it.pitch_hz, it.decay_s, it.gain);
        }
        let (rumble, wash) = (blank.rumble(130.0, rng), blank.band(self.wash_hz, 0.9, rng));
        let surges = blank.wander(self.surge_hz, rng);
        (blank.with(self.rumble, rumble))
            .with(self.wash, wash)
            .with(self.grains, grains)
            .modulate(&surges, |surge| 1.0 + self.surge * (2.0 * surge).tanh())
            .master(2.2)
    }
}

pub(super) fn roll(sound: RollingSound, rng: &mut Rng) -> Signal {
    Texture::of(sound).record(rng)
}

/// Rubber squeals on asphalt only.
pub(super) fn skid(sound: RollingSound, rng: &mut Rng) -> Signal {
    if sound == RollingSound::Asphalt {
        return squeal(rng);
    }
    Texture::of(sound).sliding().record(rng)
}

/// An unsteady note with overtones, as made by anything that sticks and slips.
fn shriek(blank: &Signal, pitch_hz: f32, unsteadiness: f32, rng: &mut Rng) -> Signal {
    let drift = blank.wander(9.0, rng).with(0.7, blank.wander(160.0, rng));
    let note = drift
        .map(|_, drift| pitch_hz * (1.0 + unsteadiness * drift))
        .oscillate();
    note.map(|_, wave| (1.6 * wave + 0.5).tanh())
        .filter(Filter::high_pass(0.5 * pitch_hz))
        .modulate(&blank.wander(18.0, rng), |swell| 1.0 + 0.8 * swell)
}

fn squeal(rng: &mut Rng) -> Signal {
    let blank = Signal::looped(LOOP_S);
    let scrub = blank.band(950.0, 1.2, rng);
    let [near_tyre, far_tyre] = [840.0, 1_010.0].map(|hz| shriek(&blank, hz, 0.06, rng));
    let tyres = blank.with(1.0, near_tyre).with(0.65, far_tyre);
    tyres.with(0.6, scrub).master(1.4)
}

/// Bodywork grinding along something hard.
pub(super) fn scrape(rng: &mut Rng) -> Signal {
    let blank = Signal::looped(LOOP_S);
    let mut metal = blank.clone();
    for pitch_hz in [240.0, 530.0, 1_150.0, 1_870.0, 2_900.0, 4_300.0] {
        let mode = blank.band(pitch_hz, 14.0, rng);
        metal = metal.with(1.0, mode.modulate(&blank.wander(25.0, rng), f32::abs));
    }
    let grit = (blank.band(3_200.0, 0.8, rng)).modulate(&blank.wander(90.0, rng), f32::abs);
    let judder = (blank.rumble(220.0, rng)).modulate(&blank.wander(40.0, rng), f32::abs);
    let shriek = shriek(&blank, 2_300.0, 0.03, rng);
    metal
        .with(0.9, grit)
        .with(0.9, judder)
        .with(0.3, shriek)
        .master(2.4)
}

/// A dry hinge, turning steadily.
pub(super) fn creak(rng: &mut Rng) -> Signal {
    let blank = Signal::looped(LOOP_S);
    let slips = (blank.wander(6.0, rng))
        .map(|_, drift| 135.0 * (1.0 + 0.35 * drift))
        .oscillate()
        .map(|_, wave| wave.max(0.0).powi(96));
    let mut hinge = blank;
    for (pitch_hz, level) in [(620.0, 0.8), (1_350.0, 1.0), (2_500.0, 0.6)] {
        hinge = hinge.with(
            level,
            slips.clone().filter(Filter::band_pass(pitch_hz, 16.0)),
        );
    }
    hinge.master(1.6)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_densest_recipe_is_thinned_and_no_stock_surface_is() {
        let rng = &mut Rng::with_seed(0);
        let mut sound = TyreSound::default();
        (sound.grain_rate, sound.grain_ring) = (1_500.0, 12.0);
        sound.grain_pitch = [80.0; 2];
        // Of the 11,250 that it asks for, each of which rings for over a second.
        assert_eq!(Tread(sound).texture(true).scatter(rng).len(), 304);

        for sound in RollingSound::ALL {
            let texture = Texture::of(sound).sliding();
            let asked = (texture.grains_per_s * LOOP_S) as usize;
            assert_eq!(texture.scatter(rng).len(), asked, "{sound:?}");
        }
    }
}
