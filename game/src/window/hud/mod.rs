//! What is drawn over a match or a replay. Each panel is a system that returns what it shows, if anything.

mod damage;
mod dial;
mod feed;
mod header;
mod headline;
mod help;
mod hint;
mod minimap;
mod points;
mod standings;
mod stats;
mod tags;

use bevy::prelude::*;
use bevy::ui::UiSystems;
use crumple_graphics::DrawSystems;

use super::element::{self, Element, Mounted};
use super::menu::{Page, Pages};
use super::{Phase, Viewer};
pub(super) use standings::scoreboard;

pub(super) fn plugin(app: &mut App) {
    // The last words in the chat belong beside the results.
    let (show, show_with_results) = (show::<false>, show::<true>);
    let panels = (
        dial::dial.pipe(show),
        feed::feed.pipe(show_with_results),
        header::header.pipe(show),
        headline::headline.pipe(show),
        help::help.pipe(show),
        hint::hint.pipe(show),
        minimap::minimap.pipe(show),
        points::points.pipe(show),
        standings::standings.pipe(show),
        stats::stats.pipe(show),
    );
    // After the cars and the camera have moved, or tags would trail them by a frame.
    let tags = tags::tags.pipe(show).after(DrawSystems);
    app.add_systems(Update, panels.in_set(Phase::Show))
        .add_systems(PostUpdate, tags.before(UiSystems::Prepare));
}

/// Shows a panel, unless a menu has the screen or a replay's viewer has hidden the HUD.
fn show<const BESIDE_RESULTS: bool>(
    In(panel): In<Option<Element>>,
    (pages, viewer): (Res<Pages>, Option<Res<Viewer>>),
    shown: Local<Vec<Mounted>>,
    commands: Commands,
) {
    let has_room = match pages.shown() {
        None | Some(Page::Chat) => true,
        Some(page) => BESIDE_RESULTS && page == Page::Results,
    };
    let is_clear = has_room && viewer.is_none_or(|it| !it.hides_hud);
    element::show(In(panel.filter(|_| is_clear)), shown, commands);
}
