//! How well a bot drives. A level changes its judgement only: never its car, and never with the score.

use serde::{Deserialize, Serialize};

use crate::math::{Fx, fx};

/// How well a bot drives.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum BotLevel {
    /// Slow, careless, and late to aim.
    Easy,
    /// Takes a run-up, and reverses into cars once its nose is bent.
    #[default]
    Normal,
    /// Fast, leads its target, finishes off the weak, and shuns a head-on that it would lose.
    Hard,
}

pub(super) struct Skill {
    /// It goes no faster.
    pub(super) top_speed_mps: Fx,
    /// The share of the tyres' grip that it dares to use.
    pub(super) nerve: Fx,
    /// How much of a target's motion it allows for.
    pub(super) lead: Fx,
    /// It starts a charge only if it expects to close at least this fast.
    pub(super) least_hit_mps: Fx,
    /// How much it weighs its own nose, and a target's weakness: from 0 to 1.
    pub(super) cunning: Fx,
    /// Thoughts between looks for a better target.
    pub(super) review_thoughts: u8,
}

impl BotLevel {
    /// Every level, easiest first.
    pub const ALL: [Self; 3] = [Self::Easy, Self::Normal, Self::Hard];

    /// Its name on the command line and in files.
    pub fn name(self) -> &'static str {
        match self {
            Self::Easy => "easy",
            Self::Normal => "normal",
            Self::Hard => "hard",
        }
    }

    pub(super) fn skill(self) -> Skill {
        match self {
            Self::Easy => Skill {
                top_speed_mps: fx!(13),
                nerve: fx!(0.55),
                lead: fx!(0.4),
                least_hit_mps: fx!(6),
                cunning: fx!(0),
                review_thoughts: 20,
            },
            Self::Normal => Skill {
                top_speed_mps: fx!(24),
                nerve: fx!(0.72),
                lead: fx!(0.85),
                least_hit_mps: fx!(10),
                cunning: fx!(0.5),
                review_thoughts: 8,
            },
            Self::Hard => Skill {
                top_speed_mps: fx!(45),
                nerve: fx!(0.88),
                lead: fx!(1),
                least_hit_mps: fx!(11),
                cunning: fx!(1),
                review_thoughts: 4,
            },
        }
    }
}
