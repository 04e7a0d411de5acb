//! What Esc opens in a match or a replay.

use bevy::prelude::*;
use bevy::window::WindowFocused;
use crumple_net::Status;

use super::layout::{Menu, note, title_of};
use super::{Page, Pages};
use crate::live::Ask;
use crate::window::Program;
use crate::window::link::{Latest, Match};
use crate::window::scene::Leave;
use crate::window::style;
use crate::window::ui::Ui;

pub(super) fn page(
    mut menu: Menu,
    (latest, handle, program): (Res<Latest>, Option<Res<Match>>, Res<Program>),
    mut leave: MessageWriter<Leave>,
) {
    menu.side(400.0, |ui, pages| {
        let is_online = handle.as_ref().is_some_and(|handle| handle.is_online());
        let is_held = handle.is_some() && !is_online;
        ui.add(style::spacer());
        ui.add(title_of(if is_held { "Paused" } else { "Menu" }).pad(18.0, 0.0));
        if ui.headline("Resume", "") || ui.backs_out() {
            pages.back();
        }
        if let Some(handle) = &handle {
            match_entries(ui, pages, handle, &latest);
        }
        if ui.headline("Settings", "controls, picture, sound") {
            pages.open(Page::Settings);
        }
        let purpose = if program.has_menu {
            "to the menu"
        } else {
            "and close the game"
        };
        if ui.headline("Leave", purpose) {
            leave.write(Leave);
            if handle.is_some() {
                pages.over_home.clear();
            }
        }
        if is_online {
            ui.add(note("The match goes on meanwhile.").pad(16.0, 0.0));
        }
        ui.add(style::spacer());
    });
}

fn match_entries(ui: &mut Ui, pages: &mut Pages, handle: &Match, latest: &Latest) {
    if !handle.is_online() {
        if ui.headline("Restart", "the same match") {
            handle.ask(Ask::Start);
            pages.back();
        }
        return;
    }
    if ui.headline("Room", "players, chat, options") {
        pages.open(Page::Lobby);
    }
    let is_watching = latest.status() == Status::Spectating;
    let (label, purpose) = if is_watching {
        ("Drive", "take a free seat")
    } else {
        ("Watch", "a bot takes your car")
    };
    if ui.headline(label, purpose) {
        handle.set_spectating(!is_watching);
        pages.back();
    }
}

/// An offline match waits for as long as the player has a page open.
pub(super) fn hold_match(handle: Res<Match>, pages: Res<Pages>) {
    handle.set_paused(!pages.over_scene.is_empty());
}

/// An offline match also waits for a player who goes to another window, or whose gamepad has dropped out.
pub(super) fn on_interruption(
    (handle, program): (Res<Match>, Res<Program>),
    mut focus: MessageReader<WindowFocused>,
    mut unplugged: RemovedComponents<Gamepad>,
    mut pages: ResMut<Pages>,
) {
    let has_lost_focus = focus.read().last().is_some_and(|it| !it.focused);
    let is_interrupted = has_lost_focus | (unplugged.read().count() > 0);
    // A window that a script may have opened runs to its end.
    if is_interrupted && program.has_menu && !handle.is_online() && pages.top().is_none() {
        pages.open(Page::Pause);
    }
}
