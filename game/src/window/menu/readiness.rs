//! The buttons that start a room's next match, and whom it is waiting for.

use super::{Page, Pages};
use crate::live::{Ask, LobbyView};
use crate::window::link::Match;
use crate::window::style::{self, MUTED};
use crate::window::ui::Ui;

/// Says whether the player asks to leave.
pub(super) fn waiting_buttons(
    ui: &mut Ui,
    pages: &mut Pages,
    lobby: &LobbyView,
    handle: &Match,
) -> bool {
    if lobby.is_organiser {
        if ui.primary("Start") {
            handle.ask(Ask::Start);
        }
    } else {
        ready_button(ui, lobby, handle);
    }
    if ui.button("Settings") {
        pages.open(Page::Settings);
    }
    let leaves = ui.twice(Ui::button, "Leave");
    // One Esc too many must not close a room full of friends.
    if ui.backs_out() {
        ui.focus_on("Leave");
    }
    ui.add(style::body(summary(lobby), 15.0, MUTED).pad(8.0, 0.0));
    leaves
}

pub(super) fn playing_buttons(ui: &mut Ui, pages: &mut Pages, lobby: &LobbyView, handle: &Match) {
    if ui.primary("Back") || ui.backs_out() {
        pages.back();
    }
    if lobby.is_organiser {
        for (label, ask) in [
            ("Start a new match", Ask::Start),
            ("All to the lobby", Ask::BackToLobby),
        ] {
            if ui.twice(Ui::button, label) {
                handle.ask(ask);
            }
        }
    }
}

pub(super) fn ready_button(ui: &mut Ui, lobby: &LobbyView, handle: &Match) {
    let is_ready = lobby.members.iter().any(|it| it.is_me && it.is_ready);
    if ui.primary(if is_ready { "Not ready" } else { "Ready" }) {
        handle.ask(Ask::Ready(!is_ready));
    }
}

/// Whom the room is waiting for.
pub(super) fn summary(lobby: &LobbyView) -> String {
    let guests = || (lobby.members.iter()).filter(|it| !it.is_organiser && !it.is_spectating);
    let (ready, all) = (guests().filter(|it| it.is_ready).count(), guests().count());
    match lobby.members.iter().find(|member| member.is_organiser) {
        Some(organiser) if !organiser.is_me => format!("{} starts the match", organiser.name),
        _ if all == 0 => String::new(),
        _ => format!("{ready} of {all} ready"),
    }
}
