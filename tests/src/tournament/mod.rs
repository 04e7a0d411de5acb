//! Seeded matches of bots, and what they show about the modes, the bots and the vehicles.

mod heat;
mod report;

use crumple_sim::{BotLevel, Mode};
pub use heat::{Entrant, Outcome};
pub use report::Report;

/// One match of a tournament.
#[derive(Clone, Debug)]
pub struct Heat {
    /// Decides the starting places, the bots' whims and who drives what.
    pub seed: u64,
    /// The rules.
    pub mode: Mode,
    /// A stock arena, or a file.
    pub arena: String,
    /// How many teams; 0 for none.
    pub teams: u8,
    /// How many cars.
    pub cars: u8,
    /// The cars take these levels in turn.
    pub levels: &'static [BotLevel],
    /// The stock vehicles, which the cars take in turn from a start that the seed picks.
    pub vehicles: Vec<&'static str>,
    /// The damage setting, if not the mode's usual one.
    pub damage_percent: Option<u16>,
}

const NORMAL: &[BotLevel] = &[BotLevel::Normal];

/// Half the field is hard and half is easy.
pub const HARD_AND_EASY: &[BotLevel] = &[BotLevel::Hard, BotLevel::Easy];

/// Seeds take these in turn: mode, arena, teams and levels.
const PROGRAMME: [(Mode, &str, u8, &[BotLevel]); 10] = [
    (Mode::Derby, "bowl", 0, NORMAL),
    (Mode::Deathmatch, "bowl", 0, HARD_AND_EASY),
    (Mode::Race, "farm", 0, HARD_AND_EASY),
    (Mode::Derby, "bowl", 0, HARD_AND_EASY),
    (Mode::Deathmatch, "farm", 2, NORMAL),
    (Mode::Derby, "bowl", 0, NORMAL),
    (Mode::Race, "farm", 0, NORMAL),
    (Mode::Deathmatch, "proving-ground", 0, NORMAL),
    (Mode::Derby, "bowl", 0, NORMAL),
    (Mode::Deathmatch, "bowl", 0, NORMAL),
];

impl Heat {
    /// The match that the tournament holds for a seed.
    pub fn of(seed: u64) -> Self {
        let (mode, arena, teams, levels) = PROGRAMME[(seed % PROGRAMME.len() as u64) as usize];
        Self {
            seed,
            mode,
            arena: arena.to_owned(),
            teams,
            cars: 8,
            levels,
            vehicles: crumple_assets::stock_vehicles().collect(),
            damage_percent: None,
        }
    }
}
