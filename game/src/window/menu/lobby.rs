//! The room: who is in it, its chat, and the options of its next match.

use std::time::Duration;

use bevy::prelude::*;
use crumple_audio::Cue;
use crumple_sim::{SeatId, TEAM_NAMES};

use super::layout::{EDGE_PX, GAP_PX, Menu, heading, note, paged, title_of};
use super::{Page, Pages, chat, garage, invitation, readiness, rules};
use crate::live::{Ask, Connection, LobbyView, Member, label};
use crate::window::link::{Announcement, Latest, Match};
use crate::window::scene::Leave;
use crate::window::settings::Settings;
use crate::window::style::{self, AMBER, GREEN, INK, MUTED, RED, SLATE, TRACK, WHITE};
use crate::window::ui::Ui;
use crate::window::words::{ROOM_IS_SHUT, for_audience, sentence, title};

const MEMBERS_A_PAGE: usize = 7;
const NOTICE_LIFE: Duration = Duration::from_secs(8);

#[derive(Default)]
pub(super) struct Memory {
    draft: String,
    members_page: usize,
    /// How many members there were, and the last line of chat.
    heard: (usize, Option<u64>),
    /// The latest, and when it came.
    notice: (String, Duration),
}

pub(super) fn page(
    mut menu: Menu,
    (latest, handle, time): (Res<Latest>, Res<Match>, Res<Time<Real>>),
    (mut settings, mut clipboard): (ResMut<Settings>, ResMut<Clipboard>),
    mut announcements: MessageReader<Announcement>,
    mut leave: MessageWriter<Leave>,
    mut memory: Local<Memory>,
) {
    let Some(lobby) = latest.lobby.as_deref() else {
        return menu.pages.back();
    };
    let is_streaming = settings.interface.streaming;
    for announcement in announcements.read() {
        if let Announcement::Sentence(words) = announcement {
            memory.notice = (for_audience(words, is_streaming), time.elapsed());
        }
    }
    if time.elapsed() > memory.notice.1 + NOTICE_LIFE {
        memory.notice.0.clear();
    }
    // A host who is away in another window hears a friend arrive.
    let heard = (lobby.members.len(), lobby.chat.last().map(|it| it.serial));
    let (members, said) = std::mem::replace(&mut memory.heard, heard);
    if heard.0 > members.max(1) || (heard.1 > said && !is_streaming) {
        menu.ui.sound(Cue::Score);
    }
    let (pages, is_playing) = (&mut *menu.pages, latest.round.is_some());
    let screen = style::everywhere(style::column(GAP_PX)).pad(EDGE_PX, 26.0);
    menu.ui
        .group(screen.background(INK.with_alpha(0.92)), |ui| {
            ui.group(style::row(0.0).align(AlignItems::Start), |ui| {
                ui.add(title_of(if is_playing { "Room" } else { "Lobby" }).grow());
                if latest.connection.as_ref().is_some_and(Connection::is_shut) {
                    ui.add(style::body(format!("⚠ {ROOM_IS_SHUT}"), 16.0, AMBER));
                } else {
                    invitation::rows(ui, &handle, &settings, &mut clipboard);
                }
            });
            let columns = style::row(16.0).align(AlignItems::Stretch).grow();
            ui.group(columns.with(|node| node.min_height = px(0)), |ui| {
                ui.group(style::column(GAP_PX).width(470.0), |ui| {
                    ui.add(heading(&format!("In the room: {}", lobby.members.len())));
                    let members = (&lobby.members[..], MEMBERS_A_PAGE);
                    paged(ui, members, &mut memory.members_page, |ui, member| {
                        member_row(ui, member, lobby, &handle);
                    });
                    ui.add(style::spacer());
                    own_rows(ui, lobby, &handle, &mut settings);
                });
                let middle = style::column(GAP_PX).grow();
                ui.group(middle.with(|node| node.min_width = px(0)), |ui| {
                    ui.add(heading("Chat"));
                    chat::rows(ui, &lobby.chat, &mut memory.draft, &handle, is_streaming);
                });
                ui.group(style::column(GAP_PX).width(370.0), |ui| {
                    match_rows(ui, pages, lobby, &handle);
                });
            });
            let footer = style::row(8.0).with(|node| node.margin.top = px(12));
            ui.group(footer, |ui| {
                if is_playing {
                    readiness::playing_buttons(ui, pages, lobby, &handle);
                } else if readiness::waiting_buttons(ui, pages, lobby, &handle) {
                    leave.write(Leave);
                    pages.over_home.clear();
                }
                let notice = style::body(sentence(&memory.notice.0), 15.0, AMBER);
                ui.add(notice.wrapped(Justify::Right).grow());
            });
        });
}

fn member_row(ui: &mut Ui, member: &Member, lobby: &LobbyView, handle: &Match) {
    let team = member
        .seat
        .and_then(|seat| lobby.options.setup(0).team_of(seat));
    let (role, role_colour) = match &member.barred {
        _ if member.is_spectating => ("Watching".into(), MUTED),
        Some(_) => ("No car".into(), RED),
        None => (title(&member.vehicle), MUTED),
    };
    let name = style::body(&member.name, 16.0, if member.is_me { AMBER } else { WHITE });
    let (mark, mark_colour) = match (member.is_organiser, member.is_ready) {
        (true, _) => ("★", AMBER),
        (false, true) => ("✔", GREEN),
        (false, false) => ("…", TRACK),
    };
    let row = style::row(7.0)
        .height(32.0)
        .pad(8.0, 0.0)
        .round(5.0)
        .background(SLATE);
    ui.group(row, |ui| {
        ui.add(style::cell(
            16.0,
            JustifyContent::Center,
            style::body(mark, 16.0, mark_colour),
        ));
        ui.add(member.seat.map_or(style::row(0.0).width(22.0), |seat| {
            style::seat_badge(seat, team)
        }));
        ui.add(style::clipped(name).grow());
        ui.add(style::cell(
            76.0,
            JustifyContent::Start,
            style::body(role, 13.0, role_colour),
        ));
        let signal = (!member.is_me).then(|| style::signal(member.ping));
        let relay = (member.is_relayed).then(|| style::body("relayed", 10.0, AMBER));
        ui.add(
            style::column(0.0)
                .width(66.0)
                .children(signal)
                .children(relay),
        );
        if lobby.is_organiser {
            ui.group(style::row(0.0).width(68.0), |ui| {
                let key = format!("{:?}", member.id);
                if !member.is_me && ui.keyed(key, |ui| ui.twice(Ui::small_button, "Remove")) {
                    handle.ask(Ask::Remove(member.id));
                }
            });
        }
    });
}

fn own_rows(ui: &mut Ui, lobby: &LobbyView, handle: &Match, settings: &mut Settings) {
    let Some(me) = lobby.members.iter().find(|member| member.is_me) else {
        return;
    };
    ui.add(heading("You"));
    if let Some(reason) = &me.barred {
        ui.add(style::body(sentence(reason), 14.0, RED).wrapped(Justify::Left));
    }
    // The command line may have named another car than the settings do.
    let mut player = settings.player.clone();
    if label(&player.vehicle) != me.vehicle {
        player.vehicle.clone_from(&me.vehicle);
    }
    if garage::car_row(ui, &mut player, &lobby.vehicles) {
        settings.player = player;
        handle.ask(Ask::Vehicle(settings.player.vehicle.clone()));
    }
    let mut is_spectating = me.is_spectating;
    if ui.switch("Only watch", &mut is_spectating) {
        handle.set_spectating(is_spectating);
    }
    let setup = lobby.options.setup(0);
    if let Some(mut team) = me.seat.and_then(|seat| setup.team_of(seat)) {
        let name = |&team: &u8| TEAM_NAMES[usize::from(team) % TEAM_NAMES.len()].to_owned();
        if ui.choice("Team", &mut team, 0..setup.teams, name) {
            handle.ask(Ask::Team(team));
        }
    }
    let others = lobby.members.iter().filter(|member| !member.is_me);
    let taken: Vec<SeatId> = others.filter_map(|member| member.seat).collect();
    if let Some(seat) = garage::swatches(ui, me.seat, &taken) {
        settings.player.number.0 = seat.0 + 1;
        handle.ask(Ask::Colour(seat));
    }
}

fn match_rows(ui: &mut Ui, pages: &mut Pages, lobby: &LobbyView, handle: &Match) {
    ui.add(heading("Next match"));
    let players = lobby.members.iter().filter(|it| it.seat.is_some()).count();
    let mut options = lobby.options.clone();
    rules::rows(ui, &mut options, players, lobby.is_organiser);
    if options != lobby.options {
        handle.ask(Ask::Options(options));
    }
    ui.add(note(lobby.options.mode.goal()));
    ui.add(style::spacer());
    ui.add(heading("Room"));
    let seats = |&is_locked: &bool| if is_locked { "Locked" } else { "Open" }.to_owned();
    let cars = match lobby.vehicles.as_slice() {
        [] => "Any".to_owned(),
        [only] => title(only),
        several => format!("{} kinds", several.len()),
    };
    if !lobby.is_organiser {
        ui.fact("Seats", &seats(&lobby.is_locked));
        return ui.fact("Cars", &cars);
    }
    let mut is_locked = lobby.is_locked;
    if ui.choice("Seats", &mut is_locked, [false, true], seats) {
        handle.ask(Ask::Lock(is_locked));
    }
    if ui.link("Cars", &cars) {
        pages.open(Page::AllowedCars);
    }
}
