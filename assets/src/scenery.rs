//! What arenas and scenarios both stand on the ground: walls, ramps, poles, props and bays.

use std::collections::BTreeSet;

use crumple_sim::DataError;
use crumple_sim::definition::{
    ArenaDefinition, Bay, Checker, Fx, MAX_SOLIDS, Quat, Solid, Terrain, Vec3,
};
use serde::Deserialize;
use toml::{Table, Value};

use crate::file::read;
use crate::surfaces::{self, Surfaces};
use crate::terrain::float;
use crate::{Catalogue, props};

/// Solids reach this far into the ground, so that a slope opens no gap under them.
const FOOTING_M: Fx = Fx::lit("2");
const POLE_HEIGHT_M: Fx = Fx::lit("4");

#[derive(Default, Deserialize)]
#[serde(default)]
pub(crate) struct Scenery {
    surface: Vec<Table>,
    pub(crate) wall: Vec<Wall>,
    ramp: Vec<Wall>,
    pole: Vec<Pole>,
    pub(crate) prop: Vec<Table>,
    bay: Vec<Bay>,
    #[serde(skip)]
    catalogue: Catalogue,
    /// Every surface that the file names anywhere.
    #[serde(skip)]
    surfaces_named: BTreeSet<String>,
}

#[derive(Deserialize)]
pub(crate) struct Wall {
    pub(crate) at: [Fx; 2],
    pub(crate) size: Vec3,
    #[serde(default)]
    pub(crate) heading: Fx,
    pub(crate) surface: Option<String>,
}

#[derive(Deserialize)]
struct Pole {
    at: [Fx; 2],
    diameter: Fx,
    height: Option<Fx>,
}

impl Scenery {
    /// The keys of a file that it reads.
    pub(crate) const KEYS: &[&str] = &["surface", "wall", "ramp", "pole", "prop", "bay"];

    /// Takes its keys out of a file's table.
    pub(crate) fn take(table: &mut Table, catalogue: &Catalogue) -> Result<Self, DataError> {
        let surfaces_named = surfaces::named_in(table);
        let own = Self::KEYS.iter().filter_map(|&key| table.remove_entry(key));
        Ok(Self {
            catalogue: catalogue.clone(),
            surfaces_named,
            ..read(&Value::Table(own.collect()))?
        })
    }

    pub(crate) fn surfaces(&self) -> Result<Surfaces, DataError> {
        Surfaces::new(&self.surface, &self.surfaces_named, &self.catalogue)
    }

    /// An arena of this scenery on some ground, with no name, spawns or look yet.
    pub(crate) fn build(
        self,
        terrain: Terrain,
        surfaces: Surfaces,
    ) -> Result<ArenaDefinition, DataError> {
        let (check, mut solids) = (Checker::default(), Vec::new());
        let mut add =
            |check: &Checker, solid: Solid| solid.check(check).map(|()| solids.push(solid));
        check.each("wall", &self.wall, 0..=MAX_SOLIDS, |check, wall| {
            add(check, wall.upright(check, &terrain, &surfaces)?)
        })?;
        check.each("ramp", &self.ramp, 0..=MAX_SOLIDS, |check, ramp| {
            add(check, ramp.sloped(check, &terrain, &surfaces)?)
        })?;
        check.each("pole", &self.pole, 0..=MAX_SOLIDS, |check, pole| {
            add(check, pole.compile(check, &terrain)?)
        })?;
        let (prop_kinds, placed) = props::compile(&self.prop, &terrain, &self.catalogue)?;
        let (name, spawns, look) = Default::default();
        Ok(ArenaDefinition {
            name,
            surfaces: surfaces.physical(),
            terrain,
            solids,
            prop_kinds,
            props: placed.props,
            structures: placed.structures,
            hazards: placed.hazards,
            spawns,
            bays: self.bay,
            checkpoints: Vec::new(),
            look,
        })
    }
}

fn on_ground(terrain: &Terrain, at: [Fx; 2]) -> Vec3 {
    Vec3::new(at[0], terrain.height(at), at[1])
}

/// A solid that stands `size.y` above the ground at its middle.
fn planted(terrain: &Terrain, at: [Fx; 2], size: Vec3) -> Solid {
    Solid {
        centre: on_ground(terrain, at) + Vec3::Y * ((size.y - FOOTING_M) / 2),
        rotation: Quat::IDENTITY,
        size: size + Vec3::Y * FOOTING_M,
        round: false,
        surface: 0,
    }
}

impl Wall {
    fn upright(
        &self,
        check: &Checker,
        terrain: &Terrain,
        surfaces: &Surfaces,
    ) -> Result<Solid, DataError> {
        check.place(self.at)?;
        check.vector("size", self.size, "0.05", "1000")?;
        check.angle("heading", self.heading)?;
        Ok(Solid {
            rotation: Quat::from_degrees(self.heading, Fx::ZERO, Fx::ZERO),
            surface: surfaces.index(check, self.surface.as_deref())?,
            ..planted(terrain, self.at, self.size)
        })
    }

    /// A slab whose top climbs from the ground to `size.y` over `size.z`, in the direction of its heading.
    fn sloped(
        &self,
        check: &Checker,
        terrain: &Terrain,
        surfaces: &Surfaces,
    ) -> Result<Solid, DataError> {
        let wall = self.upright(check, terrain, surfaces)?;
        let (rise, run) = (float(self.size.y), float(self.size.z));
        let rotation = Quat::from_degrees(
            self.heading,
            Fx::from_num(rise.atan2(run).to_degrees()),
            Fx::ZERO,
        );
        let middle_of_top = on_ground(terrain, self.at) + Vec3::Y * (self.size.y / 2);
        Ok(Solid {
            centre: middle_of_top - rotation.turn(Vec3::Y) * (wall.size.y / 2),
            rotation,
            size: Vec3 {
                z: Fx::from_num(rise.hypot(run)),
                ..wall.size
            },
            ..wall
        })
    }
}

impl Pole {
    fn compile(&self, check: &Checker, terrain: &Terrain) -> Result<Solid, DataError> {
        let height = self.height.unwrap_or(POLE_HEIGHT_M);
        check.place(self.at)?;
        check.number("diameter", self.diameter, "0.05", "5")?;
        check.number("height", height, "0.3", "100")?;
        Ok(Solid {
            round: true,
            ..planted(
                terrain,
                self.at,
                Vec3::new(self.diameter, height, self.diameter),
            )
        })
    }
}
