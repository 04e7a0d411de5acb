//! Things that rub: tyres rolling and sliding on each kind of ground, and bodywork scraping.

use fastrand::Rng;

use super::filter::Filter;
use super::signal::{Signal, between};

const LOOP_S: f32 = 2.0;

/// What a surface sounds like.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Ground {
    Asphalt,
    Dirt,
    Grass,
    Mud,
    Swamp,
    Snow,
    Water,
}

impl Ground {
    pub(super) const ALL: [Self; 7] = [
        Self::Asphalt,
        Self::Dirt,
        Self::Grass,
        Self::Mud,
        Self::Swamp,
        Self::Snow,
        Self::Water,
    ];

    /// The sound of the surface with this name. One that we do not know sounds like dirt.
    pub(crate) fn named(surface: &str) -> Self {
        match surface {
            "asphalt" | "default" => Self::Asphalt,
            "grass" => Self::Grass,
            "mud" => Self::Mud,
            "swamp" => Self::Swamp,
            "snow" => Self::Snow,
            "water" => Self::Water,
            _ => Self::Dirt,
        }
    }

    fn texture(self) -> Texture {
        let (rumble, wash_hz, wash, grains_per_s, grain_hz, grain_s, grains) = match self {
            Self::Asphalt => (0.7, 750.0, 0.6, 20.0, [300.0, 900.0], 0.002, 0.15),
            Self::Dirt => (1.0, 1_100.0, 0.3, 420.0, [900.0, 5_000.0], 0.001, 0.8),
            Self::Grass => (1.0, 3_600.0, 0.22, 60.0, [150.0, 400.0], 0.004, 0.3),
            Self::Mud => (0.8, 420.0, 0.4, 70.0, [180.0, 900.0], 0.009, 1.0),
            Self::Swamp => (0.6, 900.0, 0.5, 45.0, [110.0, 600.0], 0.022, 1.0),
            Self::Snow => (0.4, 1_500.0, 0.2, 900.0, [600.0, 1_700.0], 0.003, 1.0),
            Self::Water => (0.3, 2_600.0, 1.0, 150.0, [500.0, 2_600.0], 0.012, 0.6),
        };
        Texture {
            rumble,
            wash_hz,
            wash,
            grains_per_s,
            grain_hz,
            grain_s,
            grains,
        }
    }
}

/// Three layers, each with its level: a low rumble, a wash of noise, and grains such as stones or bubbles.
struct Texture {
    rumble: f32,
    wash_hz: f32,
    wash: f32,
    grains_per_s: f32,
    grain_hz: [f32; 2],
    grain_s: f32,
    grains: f32,
}

impl Texture {
    fn record(&self, rng: &mut Rng) -> Signal {
        let blank = Signal::looped(LOOP_S);
        let bumps = blank.wander(14.0, rng);
        let rumble = blank.noise(rng).filter(Filter::low_pass(130.0));
        let wash = blank
            .noise(rng)
            .filter(Filter::band_pass(self.wash_hz, 0.9))
            .filter(Filter::low_pass(2.5 * self.wash_hz));
        let mut grains = blank.clone();
        for _ in 0..(self.grains_per_s * LOOP_S) as u32 {
            let pitch_hz = between(self.grain_hz[0], self.grain_hz[1], rng);
            grains.ring(
                LOOP_S * rng.f32(),
                pitch_hz,
                self.grain_s,
                between(0.1, 1.0, rng),
            );
        }
        let layers = blank
            .with(self.rumble, rumble)
            .with(self.wash, wash)
            .with(self.grains, grains);
        layers
            .modulate(&bumps, |bump| 1.0 + 0.35 * bump)
            .master(1.8)
    }
}

pub(super) fn roll(ground: Ground, rng: &mut Rng) -> Signal {
    ground.texture().record(rng)
}

/// Rubber squeals on asphalt. Loose ground is thrown about instead: a denser, brighter roll.
pub(super) fn skid(ground: Ground, rng: &mut Rng) -> Signal {
    if ground == Ground::Asphalt {
        return squeal(rng);
    }
    let roll = ground.texture();
    let (rumble, wash_hz, wash) = (0.5 * roll.rumble, 1.3 * roll.wash_hz, 2.0 * roll.wash);
    Texture {
        rumble,
        wash_hz,
        wash,
        grains_per_s: 3.0 * roll.grains_per_s,
        ..roll
    }
    .record(rng)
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
    let scrub = blank
        .noise(rng)
        .filter(Filter::band_pass(950.0, 1.2))
        .filter(Filter::low_pass(3_500.0));
    let (near_tyre, far_tyre) = (
        shriek(&blank, 840.0, 0.06, rng),
        shriek(&blank, 1_010.0, 0.06, rng),
    );
    blank
        .with(1.0, near_tyre)
        .with(0.65, far_tyre)
        .with(0.6, scrub)
        .master(1.4)
}

pub(super) fn scrape(rng: &mut Rng) -> Signal {
    let blank = Signal::looped(LOOP_S);
    let mut metal = blank.clone();
    for pitch_hz in [240.0, 530.0, 1_150.0, 1_870.0, 2_900.0, 4_300.0] {
        let mode = blank.noise(rng).filter(Filter::band_pass(pitch_hz, 14.0));
        metal = metal.with(1.0, mode.modulate(&blank.wander(25.0, rng), f32::abs));
    }
    let grit = blank
        .noise(rng)
        .filter(Filter::band_pass(3_200.0, 0.8))
        .modulate(&blank.wander(90.0, rng), f32::abs);
    metal
        .with(0.9, grit)
        .with(0.3, shriek(&blank, 2_300.0, 0.03, rng))
        .master(2.4)
}
