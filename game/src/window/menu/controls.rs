//! The table in which keys and buttons are rebound.

use std::ops::RangeBounds;

use bevy::prelude::*;

use super::layout::note;
use crate::window::settings::{Action, Bindings, Input, Settings};
use crate::window::style::{self, AMBER, WHITE};
use crate::window::ui::{BINDING_PX, Entry, Ui};

pub(super) fn rows(ui: &mut Ui, settings: &mut Settings, actions: impl RangeBounds<Action>) {
    let heading = |words| {
        style::cell(
            BINDING_PX,
            JustifyContent::Center,
            style::body(words, 12.0, AMBER),
        )
    };
    let headings = style::row(4.0).justify(JustifyContent::End);
    ui.add(headings.children(["KEY", "OR KEY", "GAMEPAD"].map(heading)));
    for action in Action::all().filter(|action| actions.contains(action)) {
        ui.group(style::row(4.0), |ui| {
            ui.add(style::body(action.label(), 16.0, WHITE).grow());
            for slot in 0..KeyCode::SLOTS {
                let id = format!("{} key {}", action.label(), slot + 1);
                if let Some(Entry::Key(key)) = ui.binding(&id, &bound(&settings.keys, action, slot))
                {
                    settings.keys.bind(action, slot, key);
                }
            }
            let id = format!("{} button", action.label());
            if let Some(Entry::Button(button)) =
                ui.binding(&id, &bound(&settings.buttons, action, 0))
            {
                settings.buttons.bind(action, 0, button);
            }
        });
    }
    ui.add(note(
        "Choose a box, then press the new key or button. Its present one clears it.",
    ));
}

fn bound<T: Input>(bindings: &Bindings<T>, action: Action, slot: usize) -> String {
    bindings
        .of(action)
        .get(slot)
        .map_or("–".into(), |input| input.label())
}
