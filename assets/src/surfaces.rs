//! The surface table. Grip and drag go to the simulation, and the other columns into the arena's look.

use crumple_sim::DataError;
use crumple_sim::definition::{Checker, Fx, Surface};
use serde::Deserialize;

use crate::file::{choose, read};
use crate::look::{ArenaLook, RollingEffect, RollingSound, Soiling, SurfaceLook};
use crate::stock::default_value;

const MAX_OWN_ROWS: usize = 32;

/// One `[[surface]]` of a file.
#[derive(Clone, Deserialize)]
pub(crate) struct SurfaceRow {
    name: String,
    grip: Fx,
    drag: Fx,
    dirt: Option<Soiling>,
    sound: Option<RollingSound>,
    effect: Option<RollingEffect>,
}

impl SurfaceRow {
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
            effect: self.effect,
        }
    }
}

/// The stock rows, with a file's own added or put in their place.
pub(crate) struct Surfaces(Vec<SurfaceRow>);

impl Surfaces {
    pub(crate) fn new(own: &[SurfaceRow]) -> Result<Self, DataError> {
        let mut rows: Vec<SurfaceRow> = read(default_value("surface"))?;
        Checker::default().each("surface", own, 0..=MAX_OWN_ROWS, |check, own| {
            own.physical().check(check)?;
            own.look().validate(check)?;
            let is_replaced = |row: &&mut SurfaceRow| row.physical().name == own.physical().name;
            match rows.iter_mut().find(is_replaced) {
                Some(row) => *row = own.clone(),
                None => rows.push(own.clone()),
            }
            Ok(())
        })?;
        Ok(Self(rows))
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
