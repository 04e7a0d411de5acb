//! The final standings, and what to do next.

use bevy::prelude::*;
use crumple_sim::view::Frame;
use crumple_sim::{SeatId, TEAM_NAMES};

use super::honours::{self, Tally};
use super::layout::{GAP_PX, Menu};
use super::{Page, Pages, readiness};
use crate::files::match_id;
use crate::live::Ask;
use crate::window::element::Element;
use crate::window::hud::scoreboard;
use crate::window::leaving::Leaving;
use crate::window::link::{Latest, Match};
use crate::window::scene::Leave;
use crate::window::style::{self, AMBER, MUTED, WHITE};
use crate::window::ui::Ui;
use crate::window::words::{ordinal, title};

const WIDTH_PX: f32 = 670.0;

pub(super) fn page(
    mut menu: Menu,
    (latest, handle): (Res<Latest>, Res<Match>),
    (mut tally, mut leaving): (ResMut<Tally>, ResMut<Leaving>),
    mut leave: MessageWriter<Leave>,
) {
    let Some(frame) = latest.final_frame() else {
        return;
    };
    tally.count(frame);
    menu.side(WIDTH_PX, |ui, pages| {
        ui.add(banner(frame, latest.own_seat()));
        ui.add(scoreboard(frame, latest.own_seat()).rigid());
        ui.add(style::spacer());
        if let Some(lobby) = latest.lobby.as_deref().filter(|_| handle.is_online()) {
            ui.add(style::body(readiness::summary(lobby), 14.0, MUTED));
        }
        ui.group(style::row(2.0 * GAP_PX), |ui| {
            buttons(ui, pages, &latest, &handle);
            // Watching takes the whole window, so it means leaving the room.
            let (wants_replay, leaves) = match handle.is_online() {
                true => (
                    ui.twice(Ui::button, "Leave for replay"),
                    ui.twice(Ui::button, "Leave"),
                ),
                false => (ui.button("Watch replay"), ui.button("Leave")),
            };
            if wants_replay {
                *leaving = Leaving::ForReplay;
                pages.over_home.clear();
            }
            if leaves {
                leave.write(Leave);
                pages.over_home.clear();
            }
            if ui.backs_out() {
                ui.focus_on("Leave");
            }
        });
    });
    menu.ui.add_over(honours::cards(frame, &tally));
}

fn buttons(ui: &mut Ui, pages: &mut Pages, latest: &Latest, handle: &Match) {
    match latest.lobby.as_deref() {
        Some(lobby) if lobby.is_organiser => {
            if ui.primary("Rematch") {
                handle.ask(Ask::Start);
            }
            if ui.button("Next arena") {
                handle.ask(Ask::NextArena);
            }
        }
        Some(lobby) => readiness::ready_button(ui, lobby, handle),
        None => {}
    }
    if handle.is_online() && ui.button("Room") {
        pages.open(Page::Lobby);
    }
}

fn banner(frame: &Frame, own_seat: Option<SeatId>) -> Element {
    let own = own_seat.and_then(|seat| frame.seat(seat));
    let placing = (own.filter(|_| frame.mode.has_points()))
        .map(|seat| format!("You came {} of {}", ordinal(seat.place), frame.seats.len()));
    let verdict = style::display(verdict(frame, own_seat), 44.0, AMBER);
    let about = format!("{} · {}", title(frame.mode.name()), match_id(frame));
    let under = style::row(0.0).children([
        style::body(placing.unwrap_or_default(), 17.0, WHITE),
        style::spacer(),
        style::body(about, 12.0, MUTED),
    ]);
    let block = style::column(0.0).rigid();
    (block.with(|node| node.margin.bottom = px(8))).children([style::clipped(verdict), under])
}

fn verdict(frame: &Frame, own_seat: Option<SeatId>) -> String {
    match winner(frame) {
        _ if !frame.mode.has_points() => "Time is up".into(),
        Some((_, seat)) if seat.is_some() && seat == own_seat => "You win!".into(),
        Some((name, _)) => format!("{name} wins"),
        None => "It's a draw".into(),
    }
}

/// The name of the team or the driver that won outright, and the seat if it is a driver.
pub(super) fn winner(frame: &Frame) -> Option<(String, Option<SeatId>)> {
    let teams = frame.round.teams.iter().zip(TEAM_NAMES);
    let best_teams: Vec<_> = teams.filter(|(team, _)| team.place == 1).collect();
    let best: Vec<_> = frame.seats.iter().filter(|seat| seat.place == 1).collect();
    match (best_teams.as_slice(), best.as_slice()) {
        _ if !frame.mode.has_points() => None,
        ([(_, name)], _) => Some((format!("{name} team"), None)),
        ([], [seat]) => Some((seat.name.to_string(), Some(seat.id))),
        _ => None,
    }
}
