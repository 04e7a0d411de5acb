//! The surface table. Grip and drag go to the simulation, and the other columns into the arena's look.

use std::collections::BTreeSet;

use crumple_sim::DataError;
use crumple_sim::definition::{Checker, Fx, Surface};
use serde::Deserialize;
use toml::{Table, Value};

use crate::Catalogue;
use crate::file::{choose, read, read_within};
use crate::look::{
    ArenaLook, GroundLook, RollingEffect, RollingSound, Soiling, SurfaceLook, TyreSound,
};
use crate::pack::Sort;
use crate::stock::default_value;

const MAX_OWN_ROWS: usize = 32;

/// One `[[surface]]` of a file.
#[derive(Clone, Deserialize)]
pub(crate) struct SurfaceRow {
    pub(crate) name: String,
    grip: Fx,
    drag: Fx,
    dirt: Option<Soiling>,
    sound: Option<RollingSound>,
    tyre_sound: Option<TyreSound>,
    effect: Option<RollingEffect>,
    ground: Option<GroundLook>,
}

impl SurfaceRow {
    /// Reads a row and checks it. The table is left with its preset filled in.
    pub(crate) fn read(
        table: &mut Table,
        check: &Checker,
        catalogue: &Catalogue,
    ) -> Result<Self, DataError> {
        catalogue.apply_preset(table, "tyre_sound", Sort::TyreSound, check)?;
        let row: Self = read_within(check, &table.clone().into(), &["tyre_sound.preset"])?;
        row.physical().check(check)?;
        row.look().validate(check).map(|()| row)
    }

    fn physical(&self) -> Surface {
        Surface {
            name: self.name.to_lowercase(),
            grip: self.grip,
            drag: self.drag,
        }
    }

    fn look(&self) -> SurfaceLook {
        SurfaceLook {
            dirt: self.dirt,
            sound: self.sound,
            tyre_sound: self.tyre_sound,
            effect: self.effect,
            ground: self.ground,
        }
    }
}

pub(crate) fn stock_names() -> impl Iterator<Item = &'static str> {
    let rows = default_value("surface").as_array().into_iter().flatten();
    rows.filter_map(|row| row.get("name")?.as_str())
}

/// The value of every `surface` field in a file, in lower case.
pub(crate) fn named_in(file: &Table) -> BTreeSet<String> {
    let (mut names, mut tables) = (BTreeSet::new(), vec![file]);
    while let Some(table) = tables.pop() {
        let name = table.get("surface").and_then(Value::as_str);
        names.extend(name.map(|name| name.trim().to_lowercase()));
        for value in table.values() {
            let inner = value
                .as_array()
                .map_or(std::slice::from_ref(value), Vec::as_slice);
            tables.extend(inner.iter().filter_map(Value::as_table));
        }
    }
    names
}

/// The stock rows, with those of packs and then a file's own added or put in their place.
pub(crate) struct Surfaces(Vec<SurfaceRow>);

impl Surfaces {
    /// Another pack's row comes in only if the file names it, so installing a pack changes no arena.
    pub(crate) fn new(
        own: &[Table],
        named: &BTreeSet<String>,
        catalogue: &Catalogue,
    ) -> Result<Self, DataError> {
        let mut rows = Self(read(default_value("surface"))?);
        let of_own_pack = catalogue.own_pack().map(|pack| pack.entries(Sort::Surface));
        for name in of_own_pack.into_iter().flat_map(Table::keys).chain(named) {
            if let Some((_, row)) = catalogue.find(Sort::Surface, name) {
                let name = name.clone();
                rows.put(SurfaceRow { name, ..read(row)? });
            }
        }
        Checker::default().each("surface", own, 0..=MAX_OWN_ROWS, |check, own| {
            SurfaceRow::read(&mut own.clone(), check, catalogue).map(|row| rows.put(row))
        })?;
        Ok(rows)
    }

    fn put(&mut self, new: SurfaceRow) {
        let name = new.physical().name;
        match self.0.iter_mut().find(|row| row.physical().name == name) {
            Some(row) => *row = new,
            None => self.0.push(new),
        }
    }

    /// With no name, the default row.
    pub(crate) fn index(&self, check: &Checker, name: Option<&str>) -> Result<u8, DataError> {
        let names = self.0.iter().map(|row| &*row.name);
        name.map_or(Ok(0), |name| choose(check, "surface", name, names))
            .map(|index| index as u8)
    }

    pub(crate) fn physical(&self) -> Vec<Surface> {
        self.0.iter().map(SurfaceRow::physical).collect()
    }

    /// Encodes a file's look, with these rows in it.
    pub(crate) fn encode_into(&self, mut look: ArenaLook) -> Result<Vec<u8>, DataError> {
        let problem = "is not a field; a surface's dirt, sound and effect go in its `[[surface]]`";
        Checker::default().require("look.surfaces", look.surfaces.is_empty(), problem)?;
        look.surfaces = self.0.iter().map(SurfaceRow::look).collect();
        look.encode()
    }
}

#[cfg(test)]
mod tests {
    use crumple_sim::view::Stage;

    use super::*;
    use crate::Scenario;

    fn row(file: &str, name: &str) -> SurfaceLook {
        let arena = Stage::new(Scenario::parse("test", file).unwrap().content()).arena;
        let index = arena.surfaces.iter().position(|row| row == name).unwrap();
        ArenaLook::decode(&arena.look).unwrap().surface(index as u8)
    }

    #[test]
    fn a_row_has_none_of_what_it_leaves_out() {
        let stock = row("ticks = 1", "mud");
        assert!(stock.dirt.is_some_and(|dirt| dirt.add.mud > 0.0) && stock.effect.is_some());
        assert!(row("ticks = 1", "default").sound.is_some());
        for name in ["mud", "ice"] {
            let file = format!("[[surface]]\nname = '{name}'\ngrip = 0.1\ndrag = 0");
            assert_eq!(row(&file, name), SurfaceLook::default());
        }
    }

    #[test]
    fn a_column_out_of_range_is_named_with_its_line() {
        for (column, field) in [
            ("dirt = { speed = 0 }", "dirt.speed"),
            ("dirt = { speed = 5, add = { wet = -1 } }", "dirt.add.wet"),
            (
                "effect = { kind = 'dust', intensity = 9 }",
                "effect.intensity",
            ),
            ("sound = 'lava'", "sound"),
        ] {
            let file = format!("[[surface]]\nname = 'ice'\ngrip = 0.1\ndrag = 0\n{column}");
            let error = Scenario::parse("test", &file).unwrap_err().to_string();
            let expected = format!("line 5: `surface[0].{field}`");
            assert!(error.contains(&expected), "{error}");
        }
    }
}
