//! Compiles an arena file.

use std::f64::consts::PI;

use crumple_sim::definition::{ArenaDefinition, Checker, Checkpoint, Fx, Spawn, Vec3};
use crumple_sim::{Arena, DataError};
use serde::Deserialize;
use toml::{Table, Value};

use crate::file::{Source, read_rest, take_version};
use crate::look::{ArenaLook, Path, Stretch};
use crate::model::ArenaImport;
use crate::scenery::{Scenery, Wall};
use crate::terrain::{TerrainFile, float};
use crate::{Error, paths};

/// Each wall of a ring runs on behind its neighbours by this much, so that a car never meets an end.
const RING_OVERLAP_M: f64 = 1.5;

/// The fields that are dealt with before the rest is read, the scenery aside.
const TAKEN: &[&str] = &[
    "version",
    "paths",
    "model",
    "along.path",
    "dirt.preset",
    "cracks.preset",
];

#[derive(Deserialize)]
struct ArenaFile {
    name: String,
    terrain: TerrainFile,
    #[serde(default)]
    ring: Vec<Ring>,
    #[serde(default)]
    boundary: Vec<Boundary>,
    #[serde(default)]
    spawn: Vec<Spawn>,
    #[serde(default)]
    spawn_ring: Vec<SpawnRing>,
    #[serde(default)]
    checkpoint: Vec<Checkpoint>,
    #[serde(default)]
    look: ArenaLook,
}

/// Walls whose inner faces touch a circle.
#[derive(Deserialize)]
struct Ring {
    #[serde(default)]
    at: [Fx; 2],
    radius: Fx,
    segments: u32,
    height: Fx,
    thickness: Fx,
}

/// Walls end to end along a path.
#[derive(Deserialize)]
struct Boundary {
    along: Path,
    height: Fx,
    thickness: Fx,
}

/// Starting places on a circle, facing its middle.
#[derive(Deserialize)]
struct SpawnRing {
    #[serde(default)]
    at: [Fx; 2],
    radius: Fx,
    count: u32,
}

pub(crate) fn compile(source: &Source) -> Result<Arena, Error> {
    define(source.table()?, source)
        .and_then(Arena::new)
        .map_err(|fault| source.error(&fault))
}

fn define(mut table: Table, source: &Source) -> Result<ArenaDefinition, DataError> {
    let catalogue = &source.catalogue;
    take_version(&mut table)?;
    paths::resolve(&mut table)?;
    let mut scenery = Scenery::take(&mut table, catalogue)?;
    catalogue.apply_marks(&mut table)?;
    let import = ArenaImport::take(&mut table, source)?;
    let mut file: ArenaFile = read_rest(&Value::Table(table), &[TAKEN, Scenery::KEYS].concat())?;
    let check = Checker::default();
    check.each("ring", &file.ring, 0..=16, |check, ring| {
        ring.walls(check).map(|walls| scenery.wall.extend(walls))
    })?;
    check.each("boundary", &file.boundary, 0..=16, |check, boundary| {
        let walls = boundary.walls(check)?;
        scenery.wall.extend(walls);
        Ok(())
    })?;
    check.each("spawn_ring", &file.spawn_ring, 0..=16, |check, ring| {
        check.place(ring.at)?;
        check.number("radius", ring.radius, "1", "2000")?;
        check.whole("count", ring.count, 1, 128)?;
        file.spawn.extend(
            around(ring.at, ring.radius, ring.count).map(|(at, heading)| Spawn { at, heading }),
        );
        Ok(())
    })?;
    let surfaces = scenery.surfaces()?;
    let look = surfaces.encode_into(file.look)?;
    let mut terrain = file.terrain.compile(&surfaces)?;
    if let Some(import) = &import {
        (scenery.prop).extend(import.shape(&mut terrain, &surfaces.physical())?);
    }
    let mut arena = ArenaDefinition {
        name: file.name,
        spawns: file.spawn,
        checkpoints: file.checkpoint,
        look,
        ..scenery.build(terrain, surfaces)?
    };
    import.map_or(Ok(()), |import| import.finish(&mut arena))?;
    Ok(arena)
}

impl Ring {
    fn walls(&self, check: &Checker) -> Result<impl Iterator<Item = Wall> + use<>, DataError> {
        check.place(self.at)?;
        check.number("radius", self.radius, "5", "400")?;
        check.whole("segments", self.segments, 4, 128)?;
        check.number("height", self.height, "0.05", "100")?;
        check.number("thickness", self.thickness, "0.05", "20")?;
        let width =
            2.0 * (float(self.radius) * (PI / f64::from(self.segments)).tan() + RING_OVERLAP_M);
        let size = Vec3::new(Fx::from_num(width), self.height, self.thickness);
        let places = around(self.at, self.radius + self.thickness / 2, self.segments);
        Ok(places.map(move |(at, heading)| Wall {
            at,
            size,
            heading,
            surface: None,
        }))
    }
}

impl Boundary {
    fn walls(&self, check: &Checker) -> Result<Vec<Wall>, DataError> {
        self.along.validate(check)?;
        check.number("height", self.height, "0.05", "100")?;
        check.number("thickness", self.thickness, "0.05", "20")?;
        let wall = |edge: Stretch| {
            // The extra closes the outside of a corner.
            let width = Fx::from_num(edge.length_m()) + self.thickness / 2;
            check.require("along", width <= 1000, "has a side over 1000 m long")?;
            Ok(Wall {
                at: edge.middle().to_array().map(Fx::from_num),
                size: Vec3::new(width.max(self.thickness), self.height, self.thickness),
                heading: Fx::from_num(edge.broadside_deg()),
                surface: None,
            })
        };
        self.along.edges().into_iter().map(wall).collect()
    }
}

/// Places spread evenly on a circle, each with the heading that faces its middle.
fn around(centre: [Fx; 2], radius: Fx, count: u32) -> impl Iterator<Item = ([Fx; 2], Fx)> {
    (0..count).map(move |index| {
        let heading = Fx::from_num(index) * 360 / i64::from(count);
        let offset = crumple_sim::definition::Quat::from_degrees(heading, Fx::ZERO, Fx::ZERO)
            .turn(Vec3::Z)
            * radius;
        ([centre[0] + offset.x, centre[1] + offset.z], heading)
    })
}
