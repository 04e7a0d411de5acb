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
    /// It goes no faster in a fight, or in a race.
    pub(super) fighting_mps: Fx,
    pub(super) racing_mps: Fx,
    /// The share of the tyres' grip that it dares to use.
    pub(super) nerve: Fx,
    /// How much of a target's motion it allows for.
    pub(super) lead: Fx,
    /// It starts a charge only if it expects the speed that a standing start gives in this distance.
    pub(super) run_up_m: Fx,
    /// How much it weighs its own nose, and a target's weakness: from 0 to 1.
    pub(super) cunning: Fx,
    /// Whether, in a derby, it leaves alone a car that would give as good as it got.
    pub(super) picks_its_fights: bool,
    /// Thoughts between looks for a better target.
    pub(super) review_thoughts: u8,
}

impl BotLevel {
    /// Every level, easiest first.
    pub const ALL: &[Self] = &[Self::Easy, Self::Normal, Self::Hard];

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
                fighting_mps: fx!(8),
                racing_mps: fx!(14),
                nerve: fx!(0.55),
                lead: fx!(0.2),
                run_up_m: fx!(4),
                cunning: fx!(0),
                picks_its_fights: false,
                review_thoughts: 20,
            },
            Self::Normal => Skill {
                fighting_mps: fx!(24),
                racing_mps: fx!(24),
                nerve: fx!(0.72),
                lead: fx!(0.85),
                run_up_m: fx!(24),
                cunning: fx!(0.5),
                picks_its_fights: false,
                review_thoughts: 8,
            },
            Self::Hard => Skill {
                fighting_mps: fx!(30),
                racing_mps: fx!(45),
                nerve: fx!(0.88),
                lead: fx!(1),
                run_up_m: fx!(24),
                cunning: fx!(1),
                picks_its_fights: true,
                review_thoughts: 4,
            },
        }
    }
}
