//! Makes every sound of the game.

mod crash;
mod engine;
mod filter;
mod friction;
mod signal;
#[cfg(test)]
mod tests;

use crumple_assets::look::VehicleSound;
use fastrand::Rng;

pub(crate) use crash::Hit;
pub(crate) use engine::{KNOCK_RPM, Load};
pub(crate) use friction::Ground;
pub(crate) use signal::{SAMPLE_RATE_HZ, Signal, peak, signed};

/// How many different recordings there are of each [`Hit`].
pub(crate) const TAKES: u8 = 4;

/// Everything that decides a recording, and so also its name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Clip {
    Engine {
        timbre: Timbre,
        rpm: u16,
        load: Load,
    },
    Starter,
    Knock,
    Roll(Ground),
    Skid(Ground),
    Scrape,
    Hit {
        hit: Hit,
        take: u8,
    },
}

impl Clip {
    /// Every clip but those of engines, which depend on the vehicle.
    pub(crate) fn common() -> impl Iterator<Item = Self> {
        let tyres = Ground::ALL
            .into_iter()
            .flat_map(|ground| [Self::Roll(ground), Self::Skid(ground)]);
        let hits = (0..TAKES).flat_map(|take| Hit::ALL.map(|hit| Self::Hit { hit, take }));
        [Self::Starter, Self::Knock, Self::Scrape]
            .into_iter()
            .chain(tyres)
            .chain(hits)
    }

    /// Synthesises the clip, with a peak of 1. It takes some milliseconds, and always comes out the same.
    pub(crate) fn record(self) -> Signal {
        let rng = &mut Rng::with_seed(self.seed());
        match self {
            Self::Engine { timbre, rpm, load } => {
                engine::running(timbre, f32::from(rpm), load, rng)
            }
            Self::Starter => engine::starter(rng),
            Self::Knock => engine::knock(rng),
            Self::Roll(ground) => friction::roll(ground, rng),
            Self::Skid(ground) => friction::skid(ground, rng),
            Self::Scrape => friction::scrape(rng),
            Self::Hit { hit, .. } => crash::hit(hit, rng),
        }
    }

    /// Clips that play together must not share their noise, or they would sound like a comb filter.
    fn seed(self) -> u64 {
        let (family, member) = match self {
            Self::Engine { rpm, load, .. } => (load as u64, u64::from(rpm)),
            Self::Starter | Self::Knock | Self::Scrape => (2, 0),
            Self::Roll(ground) => (3, ground as u64),
            Self::Skid(ground) => (4, ground as u64),
            Self::Hit { hit, take } => (5 + hit as u64, u64::from(take)),
        };
        (family << 32) | member
    }
}

/// The character of an engine, in whole numbers so that it can name a clip.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Timbre {
    cylinders: u8,
    exhaust_hz: u16,
    roughness_percent: u8,
    rasp_percent: u8,
    clatter_percent: u8,
}

impl From<&VehicleSound> for Timbre {
    fn from(sound: &VehicleSound) -> Self {
        let percent = |share: f32| (100.0 * share).round() as u8;
        Self {
            cylinders: sound.cylinders,
            exhaust_hz: sound.exhaust as u16,
            roughness_percent: percent(sound.roughness),
            rasp_percent: percent(sound.rasp),
            clatter_percent: percent(sound.clatter),
        }
    }
}
