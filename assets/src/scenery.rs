//! What arenas and scenarios both stand on the ground: walls, ramps, poles, props and bays.

use crumple_sim::DataError;
use crumple_sim::definition::{
    ArenaDefinition, Bay, Checker, Fx, MAX_PROPS, MAX_SOLIDS, Prop, Quat, Solid, Terrain, Vec3,
};
use serde::Deserialize;
use toml::{Table, Value};

use crate::file::{apply_presets, read};
use crate::stock::defaults;
use crate::surfaces::{SurfaceRow, Surfaces};
use crate::terrain::float;

/// Solids reach this far into the ground, so that a slope opens no gap under them.
const FOOTING_M: Fx = Fx::lit("2");
const POLE_HEIGHT_M: Fx = Fx::lit("4");

/// The keys of a file that [`Scenery`] reads.
const KEYS: [&str; 6] = ["surface", "wall", "ramp", "pole", "prop", "bay"];

#[derive(Default, Deserialize)]
#[serde(default)]
pub(crate) struct Scenery {
    surface: Vec<SurfaceRow>,
    pub(crate) wall: Vec<Wall>,
    ramp: Vec<Wall>,
    pole: Vec<Pole>,
    prop: Vec<PropFile>,
    bay: Vec<Bay>,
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

#[derive(Deserialize)]
struct PropFile {
    at: [Fx; 2],
    size: Vec3,
    mass: Fx,
    friction: Fx,
    #[serde(default)]
    heading: Fx,
    #[serde(default)]
    pitch: Fx,
    #[serde(default)]
    roll: Fx,
    #[serde(default)]
    height: Fx,
    #[serde(default)]
    velocity: Vec3,
    #[serde(default)]
    spin: Vec3,
}

impl Scenery {
    /// Takes its keys out of a file's table.
    pub(crate) fn take(table: &mut Table) -> Result<Self, DataError> {
        apply_presets(
            table,
            "prop",
            "kind",
            defaults("prop_presets"),
            &Checker::default(),
        )?;
        read(&Value::Table(
            KEYS.iter()
                .filter_map(|&key| table.remove_entry(key))
                .collect(),
        ))
    }

    pub(crate) fn surfaces(&self) -> Result<Surfaces, DataError> {
        Surfaces::new(&self.surface)
    }

    /// An arena of this scenery on some ground, with no name, spawns or look yet.
    pub(crate) fn build(
        self,
        terrain: Terrain,
        surfaces: Surfaces,
    ) -> Result<ArenaDefinition, DataError> {
        let (check, mut solids, mut props) = (Checker::default(), Vec::new(), Vec::new());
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
        check.each("prop", &self.prop, 0..=MAX_PROPS, |check, prop| {
            prop.compile(check, &terrain).map(|prop| props.push(prop))
        })?;
        let (name, spawns, look) = Default::default();
        Ok(ArenaDefinition {
            name,
            surfaces: surfaces.physical(),
            terrain,
            solids,
            props,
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

impl PropFile {
    fn compile(&self, check: &Checker, terrain: &Terrain) -> Result<Prop, DataError> {
        check.place(self.at)?;
        check.vector("size", self.size, "0.1", "10")?;
        check.number("height", self.height, "0", "200")?;
        for (name, angle) in [
            ("heading", self.heading),
            ("pitch", self.pitch),
            ("roll", self.roll),
        ] {
            check.angle(name, angle)?;
        }
        let (tilt, attitude) = (
            terrain.tilt(self.at),
            Quat::from_degrees(self.heading, self.pitch, self.roll),
        );
        let Self {
            size,
            mass,
            friction,
            velocity,
            spin,
            ..
        } = *self;
        let edges = [Vec3::X * size.x, Vec3::Y * size.y, Vec3::Z * size.z];
        let (up, lift) = (
            tilt.turn(Vec3::Y),
            edges
                .iter()
                .map(|&edge| attitude.turn(edge).y.abs())
                .sum::<Fx>()
                / 2,
        );
        let is_set_down = [self.height, self.pitch, self.roll] == [Fx::ZERO; 3]
            && [velocity, spin] == [Vec3::ZERO; 2];
        let prop = Prop {
            centre: on_ground(terrain, self.at) + up * lift + Vec3::Y * self.height,
            rotation: tilt * attitude,
            resting: is_set_down && up.y > Fx::lit("0.999"),
            size,
            mass,
            friction,
            velocity,
            spin,
        };
        prop.check(check).map(|()| prop)
    }
}
