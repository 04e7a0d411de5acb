//! The final standings, and what to do next.

use bevy::prelude::*;
use crumple_sim::view::Frame;
use crumple_sim::{SeatId, TEAM_NAMES};

use super::layout::Menu;
use super::{Page, lobby};
use crate::live::Ask;
use crate::window::hud::scoreboard;
use crate::window::link::{Latest, Match};
use crate::window::scene::Leave;
use crate::window::style::{self, AMBER, MUTED};

pub(super) fn page(
    mut menu: Menu,
    (latest, handle): (Res<Latest>, Res<Match>),
    mut leave: MessageWriter<Leave>,
) {
    let Some(frame) = &latest.frame else { return };
    menu.dialog(|ui, pages| {
        let verdict = style::display(verdict(frame, latest.own_seat()), 40.0, AMBER);
        ui.add(style::clipped(verdict).with(|node| node.max_width = px(760)));
        ui.add(scoreboard(frame, latest.own_seat()));
        ui.group(style::row(8.0), |ui| {
            match latest.lobby.as_deref() {
                Some(lobby) if lobby.is_organiser => {
                    if ui.primary("Rematch") {
                        handle.ask(Ask::Start);
                    }
                    if ui.button("Next arena") {
                        handle.ask(Ask::NextArena);
                    }
                }
                Some(lobby) => lobby::ready_button(ui, lobby, &handle),
                None => {}
            }
            if handle.is_online() && ui.button("Room") {
                pages.open(Page::Lobby);
            }
            if ui.button("Leave") {
                leave.write(Leave);
                pages.over_home.clear();
            }
            if ui.backs_out() {
                ui.focus_on("Leave");
            }
        });
        if let Some(lobby) = latest.lobby.as_deref().filter(|_| handle.is_online()) {
            ui.add(style::body(lobby::readiness(lobby), 14.0, MUTED));
        }
    });
}

fn verdict(frame: &Frame, own_seat: Option<SeatId>) -> String {
    let teams = frame.round.teams.iter().zip(TEAM_NAMES);
    let best_teams: Vec<_> = teams.filter(|(team, _)| team.place == 1).collect();
    let best: Vec<_> = frame.seats.iter().filter(|seat| seat.place == 1).collect();
    match (best_teams.as_slice(), best.as_slice()) {
        _ if !frame.mode.has_points() => "Time is up".into(),
        ([(_, name)], _) => format!("{name} team wins"),
        ([], [winner]) if Some(winner.id) == own_seat => "You win!".into(),
        ([], [winner]) => format!("{} wins", winner.name),
        _ => "It's a draw".into(),
    }
}
