//! The options of a match, as rows that offer only what can be played.

use crumple_sim::{Arena, BotLevel, MAX_MATCH_SEATS, MAX_TEAMS, Mode, TICKS_PER_SECOND};

use crate::catalogue;
use crate::cli::MatchOptions;
use crate::window::ui::Ui;
use crate::window::words::{clock, seconds, title};

const LAPS: [u8; 8] = [1, 2, 3, 4, 5, 8, 10, 20];
const MINUTES: [u32; 8] = [1, 2, 3, 5, 8, 10, 15, 30];
const DAMAGE_PERCENT: [u16; 8] = [0, 25, 40, 50, 75, 100, 150, 200];

fn arenas_for(mode: Mode) -> impl Iterator<Item = String> {
    let installed = catalogue::installed();
    let fitting = (installed.arenas().iter()).filter(|(_, arena)| mode.fits(arena));
    Vec::from_iter(fitting.map(|(name, _)| name.clone())).into_iter()
}

/// Only a file's own name: its path is nobody else's business.
fn arena_title(name: &str) -> String {
    match catalogue::installed()
        .arenas()
        .iter()
        .find(|(known, _)| known == name)
    {
        Some((_, arena)) => arena.name().to_owned(),
        None => name.rsplit(['/', '\\']).next().unwrap_or(name).to_owned(),
    }
}

struct Rows<'a> {
    ui: &'a mut Ui,
    can_edit: bool,
}

impl Rows<'_> {
    /// The value that the player has just picked, if any.
    fn pick<T: PartialEq>(
        &mut self,
        label: &str,
        mut value: T,
        options: impl IntoIterator<Item = T>,
        name: impl Fn(&T) -> String,
    ) -> Option<T> {
        if !self.can_edit {
            self.ui.fact(label, &name(&value));
            return None;
        }
        self.ui
            .choice(label, &mut value, options, name)
            .then_some(value)
    }
}

pub(super) fn rows(ui: &mut Ui, options: &mut MatchOptions, players: usize, can_edit: bool) {
    let mut rows = Rows { ui, can_edit };
    let modes = (Mode::PLAYABLE.iter().copied()).filter(|&mode| arenas_for(mode).next().is_some());
    if let Some(mode) = rows.pick("Mode", options.mode, modes, |mode| title(mode.name())) {
        change_mode(options, mode);
    }
    let setup = options.setup(0);
    let (arena, arenas) = (options.arena.clone(), arenas_for(options.mode));
    if let Some(arena) = rows.pick("Arena", arena, arenas, |name| arena_title(name)) {
        options.arena = arena;
    }
    if options.mode == Mode::Race {
        let laps = rows.pick("Laps", setup.laps, LAPS, u8::to_string);
        options.laps = laps.or(options.laps);
    } else {
        let ticks = MINUTES.map(|minutes| 60 * minutes * TICKS_PER_SECOND);
        let duration = setup.duration_ticks.unwrap_or_default();
        let duration = rows.pick("Time", duration, ticks, |&it| clock(seconds(it)));
        options.duration = duration.or(options.duration);
    }
    if options.mode == Mode::Deathmatch {
        let counts = [0].into_iter().chain(2..=MAX_TEAMS);
        if let Some(teams) = rows.pick("Teams", setup.teams, counts, count) {
            options.teams = Some(teams).filter(|&teams| teams > 0);
        }
    }
    let room = usize::from(MAX_MATCH_SEATS).saturating_sub(players) as u8;
    let bots = rows.pick("Bots", options.bots.unwrap_or(0), 0..=room, count);
    options.bots = bots.or(options.bots);
    let level = rows.pick(
        "Bot skill",
        options.bot_level,
        BotLevel::ALL.iter().copied(),
        |it| title(it.name()),
    );
    options.bot_level = level.unwrap_or(options.bot_level);
    let damage = rows.pick("Damage", setup.damage_percent, DAMAGE_PERCENT, |it| {
        format!("{it}%")
    });
    options.damage = damage.or(options.damage);
}

fn count(count: &u8) -> String {
    match count {
        0 => "None".into(),
        _ => count.to_string(),
    }
}

/// What suited the old mode gives way to what is usual for the new one.
fn change_mode(options: &mut MatchOptions, mode: Mode) {
    options.mode = mode;
    (options.teams, options.duration, options.damage) = (None, None, None);
    let misfits = |(name, arena): &(String, Arena)| *name == options.arena && !mode.fits(arena);
    if catalogue::installed().arenas().iter().any(misfits) {
        options.arena = arenas_for(mode).next().unwrap_or_default();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_change_of_mode_always_leaves_a_match_that_can_be_played() {
        let mut options = MatchOptions {
            teams: Some(2),
            ..Default::default()
        };
        for &mode in Mode::PLAYABLE {
            change_mode(&mut options, mode);
            let arena = crumple_assets::load_arena(&options.arena).unwrap();
            assert_eq!(options.setup(0).check(&arena), Ok(()), "{mode:?}");
        }
    }
}
