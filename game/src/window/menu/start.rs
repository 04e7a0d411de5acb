//! The three ways into a match: quick play, host and join.

use std::net::{Ipv4Addr, SocketAddr};

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use crumple_net::signalling::DEFAULT_PORT;
use crumple_sim::SeatId;

use super::layout::{FORM_PX, Menu, heading, note};
use super::{Page, Pages, garage, rules};
use crate::cli::MatchOptions;
use crate::data_dir::DataDir;
use crate::live::{self, How, Request};
use crate::window::Program;
use crate::window::link::{Latest, Match};
use crate::window::scene::{NextScene, Opening};
use crate::window::settings::{MAX_RECENT_ROOMS, Player, Settings};
use crate::window::style;
use crate::window::ui::{Field, Ui};
use crate::window::words::HIDDEN;

const MAX_ADDRESS_CHARS: usize = 200;
const MAX_PASSWORD_CHARS: usize = 128;

/// What has been filled in. It lasts while the game runs, and a password is never saved.
#[derive(Resource)]
pub(in crate::window) struct Forms {
    options: MatchOptions,
    port: String,
    opens_to_internet: bool,
    stun: String,
    address: String,
    hosts_password: String,
    guests_password: String,
    spectate: bool,
}

impl Forms {
    pub(in crate::window) fn arena(&self) -> &str {
        &self.options.arena
    }
}

impl Default for Forms {
    fn default() -> Self {
        Self {
            options: MatchOptions {
                bots: Some(live::OFFLINE_BOTS),
                ..default()
            },
            port: DEFAULT_PORT.to_string(),
            opens_to_internet: false,
            stun: String::new(),
            address: String::new(),
            hosts_password: String::new(),
            guests_password: String::new(),
            spectate: false,
        }
    }
}

#[derive(SystemParam)]
pub(super) struct Starter<'w> {
    forms: ResMut<'w, Forms>,
    settings: ResMut<'w, Settings>,
    next: ResMut<'w, NextScene>,
    data_dir: Res<'w, DataDir>,
    program: Res<'w, Program>,
}

impl Starter<'_> {
    fn start(&mut self, how: How, menu: &mut Menu) {
        let (player, is_online) = (&self.settings.player, !matches!(how, How::Offline));
        let password = match how {
            How::Host { .. } => self.forms.hosts_password.clone(),
            How::Join { .. } => self.forms.guests_password.clone(),
            How::Offline | How::HostOnInternet { .. } => String::new(),
        };
        let request = Request {
            how,
            name: player.name_in_play(),
            vehicle: player.vehicle.clone(),
            colour: Some(SeatId(player.number.0 - 1)),
            password,
            spectate: is_online && self.forms.spectate,
            options: self.forms.options.clone(),
            use_lobby: is_online,
            waits_for_picture: true,
        };
        match live::start(request, &self.data_dir, self.program.interrupt.clone()) {
            Ok(handle) => self.next.0 = Some(Opening::Match(Box::new(handle))),
            Err(failure) => menu.pages.report(failure),
        }
    }

    /// The rows that hosting and joining share.
    fn entrant(&mut self, ui: &mut Ui) {
        ui.add(heading("You"));
        garage::name_row(ui, &mut self.settings.player);
        garage::car_row(ui, &mut self.settings.player, &[]);
        ui.switch("Only watch", &mut self.forms.spectate);
    }
}

/// Says whether Enter was pressed in it.
fn password_row(ui: &mut Ui, password: &mut String, is_streaming: bool) -> bool {
    let field = Field {
        label: "Password",
        hint: "none",
        max_chars: MAX_PASSWORD_CHARS,
        is_secret: is_streaming,
        ..default()
    };
    ui.field(field, password)
}

pub(super) fn quick_play(mut menu: Menu, mut starter: Starter) {
    let rows = |ui: &mut Ui| {
        garage::car_row(ui, &mut starter.settings.player, &[]);
        ui.add(heading("Match"));
        rules::rows(ui, &mut starter.forms.options, 1, true);
        ui.add(note(starter.forms.options.mode.goal()));
    };
    if menu.form(("Quick play", FORM_PX), rows, |ui| ui.primary("Drive")) {
        starter.start(How::Offline, &mut menu);
    }
}

pub(super) fn host(mut menu: Menu, mut starter: Starter) {
    let mut is_entered = false;
    let rows = |ui: &mut Ui| {
        let is_streaming = starter.settings.interface.streaming;
        is_entered = way_in_rows(ui, &mut starter.forms, is_streaming);
        starter.entrant(ui);
    };
    if menu.form(("Host", FORM_PX), rows, |ui| ui.primary("Open the lobby")) || is_entered {
        let Ok(port) = starter.forms.port.trim().parse::<u16>() else {
            return menu.pages.report("a port is a number up to 65535");
        };
        let listen = SocketAddr::from((Ipv4Addr::UNSPECIFIED, port));
        let how = if starter.forms.opens_to_internet {
            let stun = starter.forms.stun.clone();
            How::HostOnInternet { listen, stun }
        } else {
            How::Host { listen }
        };
        starter.start(how, &mut menu);
    }
}

/// How friends will reach the room. Says whether Enter was pressed in a field.
fn way_in_rows(ui: &mut Ui, forms: &mut Forms, is_streaming: bool) -> bool {
    let port = Field {
        label: "Port",
        max_chars: 5,
        is_secret: is_streaming,
        ..default()
    };
    let stun = Field {
        label: "STUN server",
        hint: "none",
        max_chars: MAX_ADDRESS_CHARS,
        ..port
    };
    ui.switch("Open to the internet", &mut forms.opens_to_internet);
    if forms.opens_to_internet {
        ui.add(note(
            "Asks your router to open this port until you leave. Only those with your invite get in, \
             and everyone in the room learns the others' public addresses.",
        ));
        ui.field(port, &mut forms.port) | ui.field(stun, &mut forms.stun)
    } else {
        ui.add(note(
            "Friends on your own network join at the address that the lobby shows.",
        ));
        ui.field(port, &mut forms.port) | password_row(ui, &mut forms.hosts_password, is_streaming)
    }
}

pub(super) fn join(mut menu: Menu, mut starter: Starter) {
    let mut is_entered = false;
    let rows = |ui: &mut Ui| {
        let is_streaming = starter.settings.interface.streaming;
        let address = Field {
            label: "Address",
            hint: "or paste an invite",
            max_chars: MAX_ADDRESS_CHARS,
            is_secret: is_streaming,
            ..default()
        };
        is_entered = ui.field(address, &mut starter.forms.address)
            | password_row(ui, &mut starter.forms.guests_password, is_streaming);
        starter.entrant(ui);
        if let Some(room) = recent_rooms(ui, &starter.settings.player, is_streaming) {
            (starter.forms.address, is_entered) = (room, true);
        }
    };
    if menu.form(("Join", FORM_PX), rows, |ui| ui.button("Join")) || is_entered {
        // A host who started from a terminal may have sent the whole command.
        let typed = starter
            .forms
            .address
            .trim()
            .trim_start_matches("crumple join");
        match typed.split_whitespace().next().map(str::to_owned) {
            Some(address) => starter.start(How::Join { address }, &mut menu),
            None => menu
                .pages
                .report("type the address, or paste the invite, that the host's lobby shows"),
        }
    }
}

fn recent_rooms(ui: &mut Ui, player: &Player, is_streaming: bool) -> Option<String> {
    if !player.recent_rooms.is_empty() {
        ui.add(heading("Recent rooms"));
    }
    let mut chosen = None;
    for (number, room) in (1..).zip(player.recent_rooms.iter().take(MAX_RECENT_ROOMS)) {
        let design = |strong, faint| {
            let address = style::code(if is_streaming { HIDDEN } else { room }, 16.0, strong);
            style::row(12.0).height(36.0).pad(14.0, 0.0).children([
                style::body(format!("{number}"), 15.0, faint),
                style::clipped(address).grow(),
                style::body("Join ▶", 14.0, faint),
            ])
        };
        if ui.pressable(&format!("Room {number}"), design) {
            chosen = Some(room.clone());
        }
    }
    chosen
}

/// A room is worth remembering once it has let the player in. An invite is secret, and lasts one evening.
pub(super) fn remember_room(
    (latest, pages): (Res<Latest>, Res<Pages>),
    handle: Res<Match>,
    mut settings: ResMut<Settings>,
) {
    let has_joined = pages.over_home.last() == Some(&Page::Join) && latest.lobby.is_some();
    if let Some(address) = handle
        .address()
        .filter(|_| has_joined && handle.invite().is_none())
    {
        settings.player.remember_room(address);
    }
}
