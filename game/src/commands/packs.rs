//! `crumple packs`.

use std::collections::BTreeMap;

use crumple_assets::Pack;
use serde_json::{Value, json};

use crate::catalogue;
use crate::console::Console;

pub(super) fn run(console: &mut Console) {
    let installed = catalogue::installed();
    let catalogue = &installed.catalogue;
    let folder = installed.folders.first().map(|it| it.display().to_string());
    let (vehicles, arenas) = (catalogue.vehicles(), catalogue.arenas());
    console.say(format_args!("Vehicles: {}", vehicles.join(", ")));
    console.say(format_args!("Arenas: {}", arenas.join(", ")));
    if let Some(folder) = &folder {
        console.say(format_args!(
            "To install a pack, put its folder in {folder}"
        ));
    }
    let packs = Vec::from_iter(catalogue.packs().map(|pack| describe(pack, console)));
    console.report(json!({
        "folder": folder,
        "vehicles": vehicles,
        "arenas": arenas,
        "packs": packs,
        "left_out": installed.faults,
    }));
}

fn describe(pack: &Pack, console: &Console) -> Value {
    let mut contents = BTreeMap::<_, Vec<_>>::new();
    for (sort, name) in pack.contents() {
        contents.entry(sort).or_default().push(name);
    }
    let folder = pack.folder().display().to_string();
    console.say(format_args!("\n{} ({folder})", pack.name()));
    let about = [("about", pack.description()), ("author", pack.author())];
    for (label, text) in about.into_iter().filter(|(_, text)| !text.is_empty()) {
        console.say(format_args!("  {label:13}{text}"));
    }
    for (sort, names) in &contents {
        console.say(format_args!("  {sort:13}{}", names.join(", ")));
    }
    json!({
        "id": pack.id(),
        "name": pack.name(),
        "author": pack.author(),
        "description": pack.description(),
        "folder": folder,
        "contents": contents,
    })
}
