//! The player's name, car and colour. The car itself is the backdrop.

use bevy::prelude::*;
use crumple_graphics::seat_colour;
use crumple_sim::view::ModelView;
use crumple_sim::{MAX_MATCH_SEATS, MAX_NAME_CHARS, SeatId};

use super::Page;
use super::layout::{Menu, heading, note};
use crate::window::backdrop::Backdrop;
use crate::window::element::Element;
use crate::window::settings::{Player, Settings, Units};
use crate::window::style::{self, AMBER, MUTED, SLATE, WHITE};
use crate::window::ui::{Field, Ui};
use crate::window::words::title;

const SWATCHES_A_ROW: u8 = 12;

pub(super) fn page(mut menu: Menu, backdrop: Res<Backdrop>, mut settings: ResMut<Settings>) {
    let rows = |ui: &mut Ui| {
        name_row(ui, &mut settings.player);
        car_row(ui, &mut settings.player, &[]);
        ui.add(heading("Number and colour"));
        if let Some(seat) = swatches(ui, Some(SeatId(settings.player.number.0 - 1)), &[]) {
            settings.player.number.0 = seat.0 + 1;
        }
        ui.add(heading("In figures"));
        match backdrop.stage() {
            Some(stage) => {
                figures(&stage.models, settings.interface.units).for_each(|it| ui.add(it))
            }
            None => ui.add(note("This vehicle cannot be loaded. Choose another.")),
        }
    };
    if menu.form(("Garage", 440.0), rows, |ui| ui.button("Workshop")) {
        menu.pages.open(Page::Workshop);
    }
}

pub(super) fn name_row(ui: &mut Ui, player: &mut Player) {
    let name = Field {
        label: "Name",
        hint: "Player",
        max_chars: MAX_NAME_CHARS,
        ..default()
    };
    ui.field(name, &mut player.name);
}

/// Offers the `allowed` vehicles or, if there are none, all. Says whether the player changed cars.
pub(super) fn car_row(ui: &mut Ui, player: &mut Player, allowed: &[String]) -> bool {
    let known = crate::catalogue::get().vehicles().into_iter();
    let offered = known.filter(|name| allowed.is_empty() || allowed.contains(name));
    ui.choice("Car", &mut player.vehicle, offered, |name| title(name))
}

/// Every colour, and the one that was just picked.
pub(super) fn swatches(ui: &mut Ui, own: Option<SeatId>, taken: &[SeatId]) -> Option<SeatId> {
    let mut picked = None;
    for first in (0..MAX_MATCH_SEATS).step_by(SWATCHES_A_ROW.into()) {
        ui.group(style::row(2.0), |ui| {
            for seat in (first..first + SWATCHES_A_ROW).map(SeatId) {
                let (is_own, is_taken) = (Some(seat) == own, taken.contains(&seat));
                let design = |_, _| {
                    let paint = if is_taken { SLATE } else { seat_colour(seat) };
                    let chip = style::badge(seat.0 + 1, paint).height(24.0).grow();
                    let ring = if is_own { WHITE } else { Color::NONE };
                    style::row(0.0)
                        .grow()
                        .pad(2.0, 2.0)
                        .border(2.0, ring)
                        .child(chip)
                };
                if ui.pressable(&format!("Colour {}", seat.0 + 1), design) && !is_taken {
                    picked = Some(seat);
                }
            }
        });
    }
    picked
}

/// Of a car together with its trailer. Each bar is full for a bus.
fn figures(rig: &[ModelView], units: Units) -> impl Iterator<Item = Element> {
    let extent_m = |model: &ModelView, axis| model.bounds.max[axis] - model.bounds.min[axis];
    let mass_kg: f32 = rig.iter().map(|model| model.mass_kg).sum();
    let length_m: f32 = rig.iter().map(|model| extent_m(model, 2)).sum();
    let height_m = rig
        .iter()
        .map(|model| model.bounds.max[1])
        .fold(0.0, f32::max);
    let rows = [
        ("Weight", units.mass(mass_kg), (mass_kg / 10_000.0).sqrt()),
        ("Length", units.size(length_m), length_m / 11.0),
        ("Height", units.size(height_m), height_m / 3.2),
    ];
    rows.into_iter().map(|(label, figure, share)| {
        style::row(12.0).height(28.0).pad(4.0, 0.0).children([
            style::body(label, 16.0, MUTED).grow(),
            style::bar(Vec2::new(240.0, 8.0), (100.0 * share) as u8, AMBER),
            style::cell(90.0, JustifyContent::End, style::body(figure, 16.0, WHITE)),
        ])
    })
}
