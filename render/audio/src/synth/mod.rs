//! Makes every sound of the game.

mod air;
mod ambience;
mod blast;
mod cue;
mod engine;
mod filter;
mod friction;
mod gesture;
mod glass;
mod metal;
mod signal;
mod soft;
#[cfg(test)]
mod tests;
mod wood;

use std::hash::{Hash, Hasher};

use crumple_assets::look::RollingSound;
use fastrand::Rng;
use xxhash_rust::xxh3::Xxh3Default;

use crate::Cue;
pub(crate) use air::Air;
pub(crate) use engine::{KNOCK_RPM, LEAK_FIRING_HZ, Load, Timbre};
pub(crate) use friction::Tread;
pub(crate) use signal::{Signal, peak, signed};

/// Everything that decides a recording, and so also its name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Clip {
    Engine {
        timbre: Timbre,
        rpm: u16,
        load: Load,
    },
    Roll(RollingSound),
    Skid(RollingSound),
    Tread {
        tread: Tread,
        is_sliding: bool,
    },
    Drone(Drone),
    Hit {
        hit: Hit,
        take: u8,
    },
    Cue(Cue),
}

impl Clip {
    /// Every clip that a match with any vehicles may need, the likeliest first.
    pub(crate) fn common() -> impl Iterator<Item = Self> {
        let tyres = RollingSound::ALL.map(|sound| [Self::Roll(sound), Self::Skid(sound)]);
        let takes = |&hit: &Hit| (0..hit.takes()).map(move |take| Self::Hit { hit, take });
        (Drone::ALL.iter().copied().map(Self::Drone))
            .chain(tyres.into_iter().flatten())
            .chain(Hit::ALL.iter().flat_map(takes))
    }

    /// Synthesises the clip, with a peak of 1. It takes some milliseconds, and always comes out the same.
    pub(crate) fn record(self) -> Signal {
        // Clips that play together must not share their noise, or they would sound like a comb filter.
        let mut seed = Xxh3Default::new();
        self.hash(&mut seed);
        let rng = &mut Rng::with_seed(seed.finish());
        match self {
            Self::Engine { timbre, rpm, load } => engine::running(timbre, rpm.into(), load, rng),
            Self::Roll(sound) => friction::roll(sound, rng),
            Self::Skid(sound) => friction::skid(sound, rng),
            Self::Tread { tread, is_sliding } => tread.record(is_sliding, rng),
            Self::Drone(drone) => drone.record(rng),
            // Every other take is upside down, so that blows which land together do not all push one way.
            Self::Hit { hit, take } if take % 2 == 1 => hit.record(rng).map(|_, sample| -sample),
            Self::Hit { hit, .. } => hit.record(rng),
            Self::Cue(cue) => cue::record(cue),
        }
    }
}

/// Declares a kind of sound, with the recipe for each of its members.
macro_rules! sounds {
    ($(#[$doc:meta])* $kind:ident { $($member:ident => $recipe:path,)* }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub(crate) enum $kind {
            $($member,)*
        }

        impl $kind {
            const ALL: &[Self] = &[$(Self::$member,)*];

            fn record(self, rng: &mut Rng) -> Signal {
                match self {
                    $(Self::$member => $recipe(rng),)*
                }
            }
        }
    };
}

sounds! {
    /// A loop that is the same for every vehicle and surface.
    Drone {
        Starter => engine::starter,
        Knock => engine::knock,
        Leak => engine::leak,
        Whine => engine::whine,
        Scrape => friction::scrape,
        Creak => friction::creak,
        Steam => blast::steam,
        Fire => blast::fire,
        Wind => ambience::wind,
        Birds => ambience::birds,
        Crowd => ambience::crowd,
        Motor => ambience::motor,
        Hydraulics => ambience::hydraulics,
    }
}

sounds! {
    /// A sound that plays once.
    Hit {
        Catch => engine::catch,
        Shift => engine::shift,
        Backfire => engine::backfire,
        Stall => engine::stall,
        Thud => metal::thud,
        Panel => metal::panel,
        Crunch => metal::crunch,
        Smash => metal::smash,
        Buckle => metal::buckle,
        Debris => metal::debris,
        Unlatch => metal::unlatch,
        Tear => metal::tear,
        Clang => metal::clang,
        Drum => metal::drum,
        Clatter => metal::clatter,
        Springs => metal::springs,
        Ratchet => metal::ratchet,
        Crack => glass::crack,
        Shatter => glass::shatter,
        Tinkle => glass::tinkle,
        Plank => wood::plank,
        Splinter => wood::splinter,
        Timber => wood::timber,
        Leaves => wood::leaves,
        Stone => soft::stone,
        Rubble => soft::rubble,
        Plastic => soft::plastic,
        Rubber => soft::rubber,
        Straw => soft::straw,
        Earth => soft::earth,
        Splash => soft::splash,
        Boom => blast::boom,
        Blast => blast::blast,
        Ignition => blast::ignition,
        Echo => blast::echo,
        Vent => blast::vent,
        Cheer => ambience::cheer,
    }
}

impl Hit {
    /// How many different recordings there are: more of what is heard most.
    pub(crate) fn takes(self) -> u8 {
        match self {
            Self::Crunch => 6,
            Self::Panel | Self::Smash => 5,
            Self::Thud | Self::Backfire | Self::Clatter | Self::Plank | Self::Splinter => 4,
            Self::Debris | Self::Shatter | Self::Crack | Self::Echo | Self::Stone => 3,
            _ => 2,
        }
    }
}
