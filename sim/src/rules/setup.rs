//! The modes, and the choices that a match starts from.

use serde::{Deserialize, Serialize};

use crate::math::Fx;
use crate::{Arena, BotLevel, Mode, SeatId, State, TICKS_PER_SECOND, encoding};

/// The most teams in a match.
pub const MAX_TEAMS: u8 = 4;

/// What each team is called, by its number.
pub const TEAM_NAMES: &[&str] = &["Red", "Blue", "Green", "Yellow"];
const _: () = assert!(TEAM_NAMES.len() == MAX_TEAMS as usize);

/// The most laps in a race.
pub const MAX_LAPS: u8 = 50;

/// The longest countdown.
pub const MAX_COUNTDOWN_SECONDS: u8 = 10;

/// The highest damage setting.
pub const MAX_DAMAGE_PERCENT: u16 = 1000;

impl Mode {
    /// The modes that a player can choose.
    pub const PLAYABLE: &[Self] = &[Self::Deathmatch, Self::Derby, Self::Race, Self::Free];

    /// Its name on the command line and in files.
    pub fn name(self) -> &'static str {
        match self {
            Self::Deathmatch => "deathmatch",
            Self::Derby => "derby",
            Self::Race => "race",
            Self::Free => "free",
            Self::Scenario => "scenario",
        }
    }

    /// What a player is to do, in one sentence.
    pub fn goal(self) -> &'static str {
        match self {
            Self::Deathmatch => "Ram other cars: hard hits, spins and wrecks score most.",
            Self::Derby => "Be the last car running, and keep hitting or you are counted out.",
            Self::Race => "Pass every checkpoint and be first to finish the laps.",
            Self::Free | Self::Scenario => "Drive and crash as you like: nobody is counting.",
        }
    }

    /// Whether it can be played in an arena. A race needs checkpoints.
    pub fn fits(self, arena: &Arena) -> bool {
        self != Self::Race || !arena.data().definition.checkpoints.is_empty()
    }

    /// Whether hits earn points.
    pub fn has_points(self) -> bool {
        matches!(self, Self::Deathmatch | Self::Derby | Self::Race)
    }
}

/// The choices that a match starts from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Setup {
    /// The rules.
    pub mode: Mode,
    /// Picks the starting places and the bots' whims.
    pub seed: u64,
    /// How long the cars are held before the round begins.
    pub countdown_ticks: u32,
    /// The longest that the round lasts after the countdown, if it has a limit.
    pub duration_ticks: Option<u32>,
    /// What a dent costs its driver in health and handling: 100 is realistic. Dents are as deep at any value.
    pub damage_percent: u16,
    /// 2 to [`MAX_TEAMS`] in a deathmatch, or 0 for everyone against everyone. Seats join them in turn.
    pub teams: u8,
    /// The length of a race, from 1 to [`MAX_LAPS`].
    pub laps: u8,
    /// How well the bots drive.
    pub bot_level: BotLevel,
}

/// Why a [`Setup`] cannot be played.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum SetupError {
    /// A race, in an arena with no checkpoints.
    #[error("{arena} has no checkpoints, so it cannot host a race")]
    NoCourse {
        /// The arena's name.
        arena: String,
    },
    /// Teams, in a mode that has none.
    #[error("only a deathmatch can be played in teams")]
    TeamsOutsideDeathmatch,
    /// One team, or too many.
    #[error("a match in teams has 2 to {MAX_TEAMS} of them")]
    Teams,
    /// No laps, or too many.
    #[error("a race has 1 to {MAX_LAPS} laps")]
    Laps,
    /// Too long a countdown.
    #[error("the countdown lasts at most {MAX_COUNTDOWN_SECONDS} seconds")]
    Countdown,
    /// A time limit of zero.
    #[error("the round must last some time")]
    Duration,
    /// Too high a damage setting.
    #[error("damage is at most {MAX_DAMAGE_PERCENT}%")]
    Damage,
}

impl Setup {
    /// A mode's usual match, with seed 0.
    pub fn new(mode: Mode) -> Self {
        let (countdown_seconds, damage_percent) = match mode {
            Mode::Deathmatch => (3, 100),
            Mode::Derby => (3, 30),
            Mode::Race => (3, 50),
            Mode::Free | Mode::Scenario => (0, 100),
        };
        let mut setup = Self {
            mode,
            seed: 0,
            countdown_ticks: countdown_seconds * TICKS_PER_SECOND,
            duration_ticks: None,
            damage_percent,
            teams: 0,
            laps: 3,
            bot_level: BotLevel::default(),
        };
        setup.duration_ticks = setup.usual_duration_ticks();
        setup
    }

    /// The time limit that suits this mode and these laps. A derby or a race normally ends well before it.
    pub fn usual_duration_ticks(&self) -> Option<u32> {
        let seconds = match self.mode {
            Mode::Deathmatch | Mode::Free => 300,
            Mode::Derby => 600,
            Mode::Race => 200 * u32::from(self.laps),
            Mode::Scenario => return None,
        };
        Some(seconds * TICKS_PER_SECOND)
    }

    /// The tick at which time runs out.
    pub fn last_tick(&self) -> Option<u32> {
        (self.duration_ticks).map(|ticks| ticks.saturating_add(self.countdown_ticks))
    }

    /// Checks these choices against their limits, each other and the arena.
    ///
    /// # Errors
    /// With the first reason why they cannot be played.
    pub fn check(&self, arena: &Arena) -> Result<(), SetupError> {
        let longest_countdown_ticks = u32::from(MAX_COUNTDOWN_SECONDS) * TICKS_PER_SECOND;
        Err(if !self.mode.fits(arena) {
            let arena = arena.name().to_owned();
            SetupError::NoCourse { arena }
        } else if self.teams != 0 && self.mode != Mode::Deathmatch {
            SetupError::TeamsOutsideDeathmatch
        } else if self.teams == 1 || self.teams > MAX_TEAMS {
            SetupError::Teams
        } else if !(1..=MAX_LAPS).contains(&self.laps) {
            SetupError::Laps
        } else if self.countdown_ticks > longest_countdown_ticks {
            SetupError::Countdown
        } else if self.duration_ticks == Some(0) {
            SetupError::Duration
        } else if self.damage_percent > MAX_DAMAGE_PERCENT {
            SetupError::Damage
        } else {
            return Ok(());
        })
    }

    /// The number of a seat's team, if there are teams.
    pub fn team_of(&self, seat: SeatId) -> Option<u8> {
        seat.0.checked_rem(self.teams)
    }

    /// Names the match that these choices start in an arena, alike on every peer and in a replay.
    pub fn match_id(&self, arena: &Arena) -> u64 {
        encoding::digest(&(arena.hash(), self))
    }

    pub(crate) fn damage_scale(&self) -> Fx {
        Fx::from_num(self.damage_percent) / 100
    }
}

impl State {
    /// The choices that this match started from.
    pub fn setup(&self) -> &Setup {
        &self.0.setup
    }
}
