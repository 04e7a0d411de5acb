//! The first page.

use bevy::prelude::*;

use super::Page;
use super::layout::Menu;
use crate::window::element::Element;
use crate::window::leaving::Leaving;
use crate::window::settings::{Settings, Store};
use crate::window::style::{self, AMBER, MUTED, RED};
use crate::window::words;

const ENTRIES: &[(&str, &str, Page)] = &[
    ("Quick play", "against bots", Page::QuickPlay),
    ("Host", "a match for friends", Page::Host),
    ("Join", "a friend's match", Page::Join),
    ("Garage", "name, car and colour", Page::Garage),
    ("Replays", "watch a match again", Page::Replays),
    ("Packs", "more cars and arenas", Page::Packs),
    ("Settings", "controls, picture, sound", Page::Settings),
];

pub(super) fn page(
    mut menu: Menu,
    (store, settings): (Res<Store>, Res<Settings>),
    mut leaving: ResMut<Leaving>,
) {
    menu.side(400.0, |ui, pages| {
        ui.add(style::spacer());
        ui.add(logo());
        for &(label, purpose, page) in ENTRIES {
            if ui.headline(label, purpose) {
                pages.open(page);
            }
        }
        if ui.headline("Quit", "") {
            *leaving = Leaving::ForGood;
        }
        ui.add(style::spacer());
        ui.add(match &store.notice {
            Some(notice) => {
                let notice = words::for_audience(notice, settings.interface.streaming);
                style::body(notice, 13.0, RED).wrapped(Justify::Left)
            }
            None => style::body(env!("CARGO_PKG_VERSION"), 12.0, MUTED).pad(18.0, 0.0),
        });
    });
}

/// The name, which has run into something on its right.
fn logo() -> Element {
    const BENDS_RAD: [f32; 7] = [0.0, 0.0, 0.01, -0.03, 0.07, -0.13, 0.24];
    let letters = "CRUMPLE".chars().zip(BENDS_RAD).map(|(letter, bend_rad)| {
        let letter = style::display(
            letter.to_string(),
            80.0,
            AMBER.mix(&RED, 3.5 * bend_rad.abs()),
        );
        let squeeze = px(-1.0 - 55.0 * bend_rad.abs());
        (style::shadowed(letter, 3.0).turned(bend_rad)).with(|node| node.margin.left = squeeze)
    });
    let block = style::column(0.0).pad(18.0, 0.0).children([
        style::row(0.0).children(letters),
        style::body("DEMOLITION DRIVING WITH FRIENDS", 15.0, MUTED),
    ]);
    block.with(|node| node.margin.bottom = px(34))
}
