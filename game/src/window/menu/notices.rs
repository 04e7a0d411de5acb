//! The cards in the middle of the screen while there is no match to play yet, or no more.

use bevy::prelude::*;
use crumple_net::Status;

use super::Page;
use super::invitation;
use super::layout::Menu;
use crate::window::Program;
use crate::window::element::Element;
use crate::window::leaving::Leaving;
use crate::window::link::{Latest, Match};
use crate::window::scene::Leave;
use crate::window::settings::Settings;
use crate::window::style::{self, AMBER, RED, WHITE};
use crate::window::words::{for_audience, sentence};

fn explanation(phrase: &str, settings: &Settings) -> Element {
    let words = sentence(&for_audience(phrase, settings.interface.streaming));
    style::body(words, 17.0, WHITE)
        .wrapped(Justify::Center)
        .width(540.0)
}

pub(super) fn trouble(mut menu: Menu, settings: Res<Settings>, program: Res<Program>) {
    menu.dialog(|ui, pages| {
        let title = match pages.over_home.last() {
            Some(Page::Join) => "Cannot play in this room",
            Some(Page::Host) => "Cannot host",
            Some(Page::Replays) => "Cannot play this replay",
            _ => "Cannot go on",
        };
        ui.add(style::display(title, 36.0, RED));
        let reason = pages.trouble.as_deref().unwrap_or_default();
        ui.add(explanation(
            &format!("{}.", reason.trim_end_matches('.')),
            &settings,
        ));
        ui.add(style::row(0.0).height(2.0));
        if ui.primary(if program.has_menu { "Back" } else { "Quit" }) || ui.backs_out() {
            pages.back();
        }
    });
}

pub(super) fn waiting(
    mut menu: Menu,
    (latest, handle, settings): (Res<Latest>, Res<Match>, Res<Settings>),
    leaving: Res<Leaving>,
    mut clipboard: ResMut<Clipboard>,
    mut leave: MessageWriter<Leave>,
) {
    menu.dialog(|ui, _| {
        let status = latest.status();
        let title = match status {
            _ if leaving.awaits_match() => return ui.add(style::display("Leaving", 36.0, AMBER)),
            Status::WaitingForPlayers { .. } => "The match starts soon",
            _ if latest.lobby.is_some() || !handle.is_online() => "Starting",
            _ => "Connecting",
        };
        ui.add(style::display(title, 36.0, AMBER));
        let progress = latest.connection.as_ref().filter(|_| handle.is_online());
        ui.add(explanation(
            progress.map_or("", |it| &it.description),
            &settings,
        ));
        ui.add(style::bar(
            Vec2::new(380.0, 10.0),
            progress_percent(status),
            AMBER,
        ));
        if matches!(status, Status::WaitingForPlayers { .. }) {
            invitation::rows(ui, &handle, &settings, &mut clipboard);
        }
        // This card also shows between two rounds, when a stray press must not end the evening.
        let is_between_rounds = latest.lobby.is_some() && latest.frame.is_none();
        if !is_between_rounds && (ui.button("Cancel") || ui.backs_out()) {
            leave.write(Leave);
        }
    });
}

/// A join is one bar: finding the match, fetching it, and running its log.
fn progress_percent(status: Status) -> u8 {
    let share = |part: f32, whole: f32| (part / whole.max(1.0)).min(1.0);
    let percent = match status {
        Status::WaitingForPlayers { present, needed } => {
            100.0 * share(present as f32, needed as f32)
        }
        Status::Downloading {
            received_bytes,
            total_bytes,
        } => 15.0 + 60.0 * share(received_bytes as f32, total_bytes as f32),
        Status::CatchingUp { behind_ticks } => 100.0 - 25.0 * share(behind_ticks as f32, 120.0),
        _ => 8.0,
    };
    percent as u8
}
