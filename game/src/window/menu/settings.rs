//! The settings, in tabs. A change takes effect at once.

use bevy::prelude::*;

use super::controls;
use super::layout::{Menu, note};
use crate::window::settings::{
    Action, Interface, Level, Mount, Picture, Settings, Sound, Sticks, Store, Units, WindowSize,
    Within,
};
use crate::window::style::{self, RED};
use crate::window::ui::Ui;
use crate::window::words;

const WINDOW_SIZES_PX: [[u32; 2]; 6] = [
    [960, 540],
    [1280, 720],
    [1600, 900],
    [1920, 1080],
    [2560, 1440],
    [3840, 2160],
];

#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum Tab {
    #[default]
    Game,
    Picture,
    Sound,
    Gamepad,
    Driving,
    Watching,
}

const TABS: [(Tab, &str); 6] = [
    (Tab::Game, "Game"),
    (Tab::Picture, "Picture"),
    (Tab::Sound, "Sound"),
    (Tab::Gamepad, "Gamepad"),
    (Tab::Driving, "Driving"),
    (Tab::Watching, "Watching"),
];

pub(super) fn page(
    mut menu: Menu,
    store: Res<Store>,
    mut settings: ResMut<Settings>,
    mut tab: Local<Tab>,
) {
    let rows = |ui: &mut Ui| {
        ui.tabs(&mut *tab, &TABS);
        ui.add(style::row(0.0).height(6.0));
        match *tab {
            Tab::Game => game(ui, &mut settings.interface),
            Tab::Picture => picture(ui, &mut settings.picture),
            Tab::Sound => sound(ui, &mut settings.sound),
            Tab::Gamepad => gamepad(ui, &mut settings.gamepad),
            Tab::Driving => controls::rows(ui, &mut settings, ..Action::PreviousCar),
            Tab::Watching => controls::rows(ui, &mut settings, Action::PreviousCar..),
        }
        if let (Tab::Game, Some(notice)) = (*tab, &store.notice) {
            let notice = words::for_audience(notice, settings.interface.streaming);
            ui.add(style::body(notice, 14.0, RED).wrapped(Justify::Left));
        }
    };
    if menu.form(("Settings", 600.0), rows, |ui| {
        ui.twice(Ui::button, "Use the defaults")
    }) {
        match *tab {
            Tab::Game => settings.interface = default(),
            Tab::Picture => settings.picture = default(),
            Tab::Sound => settings.sound = default(),
            Tab::Gamepad => settings.gamepad = default(),
            Tab::Driving | Tab::Watching => (settings.keys, settings.buttons) = default(),
        }
    }
}

fn percent_row<const LEAST: u8, const MOST: u8>(
    ui: &mut Ui,
    label: &str,
    value: &mut Within<LEAST, MOST>,
) {
    ui.slider(label, &mut value.0, LEAST..=MOST, (5, "%"));
}

fn variant(value: &impl std::fmt::Debug) -> String {
    format!("{value:?}")
}

fn game(ui: &mut Ui, interface: &mut Interface) {
    ui.choice(
        "Units",
        &mut interface.units,
        [Units::Metric, Units::Imperial],
        variant,
    );
    ui.switch("Name tags", &mut interface.name_tags);
    ui.switch("Minimap", &mut interface.minimap);
    ui.switch("Streaming", &mut interface.streaming);
    ui.add(note("Streaming hides addresses, passwords and chat."));
}

fn picture(ui: &mut Ui, picture: &mut Picture) {
    use {Level::*, Mount::*};
    ui.choice(
        "Quality",
        &mut picture.quality,
        [Auto, Minimal, Low, Medium, High],
        variant,
    );
    ui.switch("Full screen", &mut picture.fullscreen);
    let sizes = WINDOW_SIZES_PX.map(|size| WindowSize(size.into()));
    let name = |WindowSize(size): &WindowSize| format!("{} × {}", size.x, size.y);
    ui.choice("Window size", &mut picture.window_size, sizes, name);
    ui.switch("Vertical sync", &mut picture.vsync);
    ui.choice(
        "Camera",
        &mut picture.camera,
        [Chase, Bonnet, Cabin],
        variant,
    );
    let range = picture.field_of_view.range();
    ui.slider(
        "Field of view",
        &mut picture.field_of_view.0,
        range,
        (1, "°"),
    );
    percent_row(ui, "Camera shake", &mut picture.camera_shake);
}

fn sound(ui: &mut Ui, sound: &mut Sound) {
    percent_row(ui, "Volume", &mut sound.volume);
    percent_row(ui, "Engines", &mut sound.engines);
    percent_row(ui, "Tyres", &mut sound.tyres);
    percent_row(ui, "Crashes", &mut sound.crashes);
    percent_row(ui, "Surroundings", &mut sound.ambience);
    percent_row(ui, "Menus and signals", &mut sound.interface);
    let range = sound.max_event_age.range();
    ui.slider(
        "Oldest crash played",
        &mut sound.max_event_age.0,
        range,
        (1, " s"),
    );
    ui.add(note(
        "When you join late or fall behind, older ones make no sound and throw no debris.",
    ));
}

fn gamepad(ui: &mut Ui, sticks: &mut Sticks) {
    let range = sticks.dead_zone.range();
    ui.slider("Dead zone", &mut sticks.dead_zone.0, range, (1, "%"));
    ui.add(note("Raise it if the car steers or creeps by itself."));
    percent_row(ui, "Steering response", &mut sticks.response);
    ui.add(note(
        "At 100% the wheel follows the stick evenly. Lower is finer near the middle.",
    ));
    percent_row(ui, "Rumble", &mut sticks.rumble);
}
