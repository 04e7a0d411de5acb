//! What is drawn over the match.
//!
//! Most of it is [`Panel`]s: a system works out a plain value that says what the panel shows, and its nodes
//! are built anew only when that value changes.

mod banner;
mod dial;
mod feed;
mod header;
mod help;
mod hint;
mod points;
mod results;
mod standings;
mod stats;
mod style;
mod tags;

use bevy::prelude::*;

use super::Phase;
use super::link::Latest;

/// Sizes in the HUD are pixels of a window this large, and scale with the real one.
const DESIGN_SIZE_PX: Vec2 = Vec2::new(1180.0, 720.0);
const MIN_SCALE: f32 = 0.5;

pub(super) fn plugin(app: &mut App) {
    let panels = (
        banner::banner.pipe(show),
        feed::feed.pipe(show),
        header::header.pipe(show),
        help::help.pipe(show),
        hint::hint.pipe(show),
        points::points.pipe(show),
        results::results.pipe(show),
        standings::standings.pipe(show),
        stats::stats.pipe(show),
    );
    app.add_plugins((style::plugin, dial::plugin, tags::plugin))
        .add_systems(Update, (fit_window, panels).in_set(Phase::Show));
}

trait Panel: PartialEq + Send + Sync + 'static {
    /// Where on the screen it goes, and how its contents are laid out.
    fn place(&self) -> Node;
    fn fill(&self, panel: &mut ChildSpawnerCommands);
}

fn show<P: Panel>(
    In(wanted): In<Option<P>>,
    mut shown: Local<Option<(P, Entity)>>,
    mut commands: Commands,
) {
    if wanted.as_ref() == shown.as_ref().map(|(panel, _)| panel) {
        return;
    }
    if let Some((_, root)) = shown.take() {
        commands.entity(root).despawn();
    }
    *shown = wanted.map(|panel| {
        let root = commands
            .spawn(panel.place())
            .with_children(|root| panel.fill(root))
            .id();
        (panel, root)
    });
}

fn fit_window(window: Single<&Window>, mut scale: ResMut<UiScale>) {
    let fitting = (window.size() / DESIGN_SIZE_PX)
        .min_element()
        .max(MIN_SCALE);
    if scale.0 != fitting {
        scale.0 = fitting;
    }
}

/// Holds back something seen in a predicted frame until no rollback can undo it.
#[derive(Default)]
struct Confirmation {
    seen_since_tick: Option<u32>,
}

impl Confirmation {
    fn holds(&mut self, is_seen: bool, latest: &Latest) -> bool {
        let tick = latest.frame.as_ref().map_or(0, |frame| frame.tick);
        let final_tick = latest
            .connection
            .as_ref()
            .map_or(0, |connection| connection.stats.final_tick);
        self.holds_at(is_seen, tick, final_tick)
    }

    fn holds_at(&mut self, is_seen: bool, tick: u32, final_tick: u32) -> bool {
        self.seen_since_tick = is_seen.then(|| self.seen_since_tick.unwrap_or(tick));
        self.seen_since_tick
            .is_some_and(|since| since <= final_tick)
    }
}

/// Whole seconds, rounded up, so that a countdown reads 0 only when it has ended.
fn seconds(ticks: u32) -> u32 {
    ticks.div_ceil(crumple_sim::TICKS_PER_SECOND)
}

/// A phrase with its first letter in capitals.
fn sentence(phrase: &str) -> String {
    let mut letters = phrase.chars();
    letters
        .next()
        .into_iter()
        .flat_map(char::to_uppercase)
        .chain(letters)
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_wreck_that_a_rollback_undoes_is_never_announced() {
        let mut wreck = Confirmation::default();
        assert!(!wreck.holds_at(true, 100, 92));
        assert!(!wreck.holds_at(false, 104, 96));
        assert!(
            !wreck.holds_at(true, 110, 102),
            "a new prediction waits for its own tick"
        );
        assert!(wreck.holds_at(true, 118, 110));
    }
}
