//! The content packs that are installed, what each adds, and why any was left out.

use bevy::prelude::*;
use crumple_assets::Pack;

use super::layout::{FORM_PX, Menu, heading, note};
use crate::catalogue;
use crate::window::settings::Settings;
use crate::window::style::{self, RED};
use crate::window::ui::Ui;
use crate::window::words::{for_audience, title};

/// The rows of a pack, and the sorts of content that each one lists.
const ROWS: [(&str, &[&str]); 6] = [
    ("Cars", &["vehicle"]),
    ("Arenas", &["arena"]),
    ("Props", &["prop"]),
    ("Surfaces", &["surface"]),
    ("Sounds", &["engine_sound", "tyre_sound"]),
    ("Dirt and cracks", &["dirt", "cracks"]),
];
/// More would not fit the row.
const NAMED_CHARS: usize = 30;
const SHOWN_FAULTS: usize = 2;

pub(super) fn page(
    mut menu: Menu,
    settings: Res<Settings>,
    mut clipboard: ResMut<Clipboard>,
    mut chosen: Local<usize>,
) {
    let installed = catalogue::installed();
    let packs = Vec::from_iter(installed.catalogue.packs());
    let folder = installed.folders.first().map(|it| it.display().to_string());
    let discreet = |words: &str| for_audience(words, settings.interface.streaming);
    let rows = |ui: &mut Ui| {
        if packs.is_empty() {
            ui.add(note(
                "No packs yet. A pack adds cars, arenas, props, surfaces and sounds.",
            ));
        } else {
            ui.choice("Pack", &mut *chosen, 0..packs.len(), |&at| {
                packs
                    .get(at)
                    .map_or_else(String::new, |it| it.name().to_owned())
            });
        }
        if let Some(pack) = packs.get(*chosen) {
            describe(ui, pack);
        }
        for fault in installed.faults.iter().take(SHOWN_FAULTS) {
            let words = format!("Left out: {}", discreet(fault));
            ui.add(style::body(words, 13.0, RED).wrapped(Justify::Left).rigid());
        }
        if let Some(folder) = &folder {
            ui.add(heading("To add one"));
            ui.add(note(&discreet(&format!(
                "Put its folder in {folder} and start the game again. Friends need not have it."
            ))));
        }
    };
    let is_copied = menu.form(("Packs", FORM_PX), rows, |ui| ui.button("Copy the path"));
    if let Some(folder) = folder.filter(|_| is_copied)
        && let Err(cause) = clipboard.set_text(folder)
    {
        warn!("cannot use the clipboard: {cause}");
    }
}

fn describe(ui: &mut Ui, pack: &Pack) {
    let by = Some(pack.author()).filter(|it| !it.is_empty());
    let by = by
        .map(|author| format!(" By {author}."))
        .unwrap_or_default();
    ui.add(note(format!("{}{by}", pack.description()).trim()));
    for (label, sorts) in ROWS {
        let listed = pack.contents().filter(|(sort, _)| sorts.contains(sort));
        let names = Vec::from_iter(listed.map(|(_, name)| title(name)));
        match names.join(", ") {
            none if none.is_empty() => {}
            all if all.chars().count() <= NAMED_CHARS => ui.fact(label, &all),
            _ => ui.fact(label, &format!("{} and {} more", names[0], names.len() - 1)),
        }
    }
}
