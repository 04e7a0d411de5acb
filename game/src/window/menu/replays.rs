//! The replays in the data folder.

use std::time::Duration;

use bevy::diagnostic::FrameCount;
use bevy::prelude::*;

use super::layout::{Menu, note, paged};
use crate::data_dir::DataDir;
use crate::replays::Listing;
use crate::window::element::Element;
use crate::window::scene::{NextScene, Opening};
use crate::window::style;
use crate::window::ui::Ui;
use crate::window::viewer::Viewer;
use crate::window::words::{clock, seconds, title};

const ROWS: usize = 11;

#[derive(Default)]
pub(super) struct Shelf {
    listings: Vec<Listing>,
    page: usize,
    /// The drawn frame after the last that showed it. On any other, the page has just been opened.
    next_frame: Option<u32>,
}

pub(super) fn page(
    mut menu: Menu,
    (data_dir, frames): (Res<DataDir>, Res<FrameCount>),
    mut next: ResMut<NextScene>,
    mut shelf: Local<Shelf>,
) {
    if shelf.next_frame.replace(frames.0.wrapping_add(1)) != Some(frames.0) {
        shelf.listings = data_dir.replays();
    }
    let (Shelf { listings, page, .. }, mut chosen) = (&mut *shelf, None);
    let rows = |ui: &mut Ui| {
        if listings.is_empty() {
            ui.add(note(
                "Every match that you play or watch is recorded, and will be here.",
            ));
        }
        paged(ui, (listings, ROWS), page, |ui, listing| {
            let id = listing.path.file_name().unwrap_or_default().display();
            if ui.pressable(&id.to_string(), |strong, faint| row(listing, strong, faint)) {
                chosen = Some(listing.path.clone());
            }
        });
    };
    menu.form(("Replays", 520.0), rows, |_| ());
    match chosen.map(|path| Viewer::open(&path)) {
        Some(Ok(viewer)) => next.0 = Some(Opening::Replay(Box::new(viewer))),
        Some(Err(failure)) => menu.pages.report(failure),
        None => {}
    }
}

fn row(listing: &Listing, strong: Color, faint: Color) -> Element {
    let length = match (&listing.problem, listing.duration_ticks) {
        (Some(_), _) => "unreadable".into(),
        (None, Some(ticks)) => clock(seconds(ticks)),
        (None, None) => "cut short".into(),
    };
    let age = age(listing.recorded_at.elapsed().unwrap_or_default());
    let cell = |width_px, text| style::cell(width_px, JustifyContent::End, text);
    style::row(8.0).height(36.0).pad(14.0, 0.0).children([
        style::clipped(style::body(title(&listing.title), 17.0, strong)).grow(),
        cell(90.0, style::body(length, 15.0, strong)),
        cell(120.0, style::body(age, 14.0, faint)),
    ])
}

fn age(elapsed: Duration) -> String {
    let (count, unit) = match elapsed.as_secs() / 60 {
        0 => return "just now".into(),
        minutes @ ..60 => (minutes, "minute"),
        minutes @ ..1_440 => (minutes / 60, "hour"),
        minutes => (minutes / 1_440, "day"),
    };
    format!("{count} {unit}{} ago", if count == 1 { "" } else { "s" })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_age_is_told_in_its_largest_unit() {
        assert_eq!(
            [59, 60, 7_300, 86_400].map(|seconds| age(Duration::from_secs(seconds))),
            ["just now", "1 minute ago", "2 hours ago", "1 day ago"]
        );
    }
}
