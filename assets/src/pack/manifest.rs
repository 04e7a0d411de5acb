//! Compiles `pack.toml`. Each preset is checked here, so that a fault is shown where it was made.

use crumple_sim::definition::Checker;
use crumple_sim::{DataError, clean_name};
use serde::Deserialize;
use serde::de::{DeserializeOwned, IgnoredAny};
use toml::{Table, Value};

use super::{Pack, Sort, enter};
use crate::file::{read_rest, read_within, tables_at, take_version};
use crate::look::{CrackLook, DirtLook, TyreSound, VehicleSound};
use crate::surfaces::SurfaceRow;
use crate::{Catalogue, props};

const MAX_LINE_CHARS: usize = 200;
const MAX_SURFACES: usize = 16;

type Checked = Result<(), DataError>;

#[derive(Deserialize)]
#[expect(
    dead_code,
    reason = "the presets are only named, for the hint to a typo"
)]
struct Manifest {
    name: String,
    #[serde(default)]
    author: String,
    #[serde(default)]
    description: String,
    #[serde(default)]
    surface: Vec<Table>,
    prop: Option<IgnoredAny>,
    engine_sound: Option<IgnoredAny>,
    tyre_sound: Option<IgnoredAny>,
    dirt: Option<IgnoredAny>,
    cracks: Option<IgnoredAny>,
}

impl Pack {
    pub(super) fn define(&mut self, mut table: Table) -> Checked {
        take_version(&mut table)?;
        let manifest: Manifest = read_rest(&Value::Table(table.clone()), &["version"])?;
        let check = Checker::default();
        self.name = line(&check, "name", &manifest.name, crumple_sim::MAX_NAME_CHARS)?;
        check.require("name", !self.name.is_empty(), "must not be empty")?;
        self.author = line(&check, "author", &manifest.author, MAX_LINE_CHARS)?;
        self.description = line(&check, "description", &manifest.description, MAX_LINE_CHARS)?;

        self.add_presets(&table, Sort::EngineSound, typed(VehicleSound::validate))?;
        self.add_presets(&table, Sort::TyreSound, typed(TyreSound::validate))?;
        self.add_presets(&table, Sort::Dirt, typed(DirtLook::validate))?;
        self.add_presets(&table, Sort::Cracks, typed(CrackLook::validate))?;
        self.add_surfaces(&manifest.surface)?;
        self.add_presets(&table, Sort::Prop, |_, _| Ok(()))?;
        self.check_props(&table)
    }

    /// The stock, and this pack as far as it has been read.
    fn alone(&self) -> Catalogue {
        Catalogue::default().seen_from(Some(self.clone()))
    }

    fn add_presets(
        &mut self,
        manifest: &Table,
        sort: Sort,
        validate: impl Fn(&Value, &Checker) -> Checked,
    ) -> Checked {
        let (key, root) = (sort.key(), Checker::default());
        let Some(presets) = manifest.get(key) else {
            return Ok(());
        };
        let misshapen = || {
            root.error(
                key,
                format_args!("must be named tables, as in [{key}.NAME]"),
            )
        };
        for (name, preset) in presets.as_table().ok_or_else(misshapen)? {
            let check = root.table(key);
            check.require(
                name,
                preset.is_table(),
                format_args!("must be inside a [{key}.NAME]"),
            )?;
            validate(preset, &check.table(name))?;
            enter(&mut self.entries[sort as usize], name, preset.clone())
                .map_err(|problem| check.error(name, problem))?;
        }
        Ok(())
    }

    fn add_surfaces(&mut self, rows: &[Table]) -> Checked {
        let catalogue = self.alone();
        Checker::default().each("surface", rows, 0..=MAX_SURFACES, |check, row| {
            let mut row = row.clone();
            let name = SurfaceRow::read(&mut row, check, &catalogue)?.name;
            enter(&mut self.entries[Sort::Surface as usize], &name, row.into())
                .map_err(|problem| check.error("name", problem))
        })
    }

    fn check_props(&mut self, manifest: &Table) -> Checked {
        let own = self.entries(Sort::Prop).clone();
        let presets = self.entries[Sort::Prop as usize].iter_mut();
        for preset in presets.filter_map(|(_, preset)| preset.as_table_mut()) {
            qualify_nodes(preset, &self.id, &own);
        }
        let (catalogue, check) = (self.alone(), Checker::default().table("prop"));
        let written = manifest.get("prop").and_then(Value::as_table);
        (written.into_iter().flat_map(Table::keys))
            .try_for_each(|name| props::check_preset(name, &check.table(name), &catalogue))
    }
}

/// Makes a preset's nodes say which pack their kinds are from, since any file may use it.
fn qualify_nodes(group: &mut Table, pack: &str, own: &Table) {
    for node in tables_at(group, "node") {
        if let Some(Value::String(kind)) = node.get_mut("kind")
            && own.contains_key(&kind.trim().to_lowercase())
        {
            *kind = format!("{pack}:{}", kind.trim());
        }
        qualify_nodes(node, pack, own);
    }
}

fn typed<T: DeserializeOwned>(
    validate: fn(&T, &Checker) -> Checked,
) -> impl Fn(&Value, &Checker) -> Checked {
    move |preset, check| validate(&read_within(check, preset, &[])?, check)
}

/// Text for a menu or a terminal, with its lines run together.
fn line(check: &Checker, field: &str, text: &str, most_chars: usize) -> Result<String, DataError> {
    let line = Vec::from_iter(text.split_whitespace()).join(" ");
    let is_plain = |letter: char| letter == ' ' || !clean_name(&letter.to_string()).is_empty();
    let fits = line.chars().count() <= most_chars && line.chars().all(is_plain);
    let problem = format_args!("must be at most {most_chars} plain characters");
    check.require(field, fits, problem).map(|()| line)
}
