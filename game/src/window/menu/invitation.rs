//! What friends need to come in: the room's address, or its invite.

use bevy::prelude::*;

use crate::live::Invite;
use crate::window::link::Match;
use crate::window::settings::Settings;
use crate::window::style::{self, AMBER, INK, MUTED, WHITE};
use crate::window::ui::Ui;
use crate::window::words::{HIDDEN, for_audience};

const PLATE_PX: f32 = 440.0;
const ADVICE_PX: f32 = 640.0;

pub(super) fn rows(ui: &mut Ui, handle: &Match, settings: &Settings, clipboard: &mut Clipboard) {
    let is_streaming = settings.interface.streaming;
    let mut offer = |ui: &mut Ui, lead: &str, text: &str| {
        let shown = style::code(if is_streaming { HIDDEN } else { text }, 16.0, INK);
        let plate = style::clipped(shown)
            .pad(12.0, 9.0)
            .round(5.0)
            .background(WHITE);
        ui.group(style::row(10.0), |ui| {
            ui.add(style::body(lead, 15.0, MUTED));
            ui.add(plate.with(|node| node.max_width = px(PLATE_PX)));
            if ui.button("Copy")
                && let Err(cause) = clipboard.set_text(text)
            {
                warn!("cannot copy: {cause}");
            }
        });
    };
    match (handle.invite(), handle.address()) {
        (Some(Invite::Awaited), _) => ui.add(style::body("Asking your router…", 16.0, MUTED)),
        (Some(Invite::Ready(text)), _) => offer(ui, "Send friends this invite", &text),
        (Some(Invite::Local { text, advice }), _) => {
            ui.group(style::column(6.0).align(AlignItems::End), |ui| {
                offer(ui, "Invite for your own network", &text);
                let advice = style::body(for_audience(&advice, is_streaming), 14.0, AMBER);
                ui.add(advice.wrapped(Justify::Right).width(ADVICE_PX));
            });
        }
        (None, Some(address)) => offer(ui, "Friends join at", address),
        (None, None) => {}
    }
}
