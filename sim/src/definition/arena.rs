//! An arena, and its limits. Positions are in the world; units are metres, kilograms and degrees.

use serde::{Deserialize, Serialize};

use super::check::Checked;
use super::{
    Checker, Checkpoint, Hazard, MAX_HAZARDS, MAX_PROP_KINDS, MAX_PROPS, MAX_STRUCTURES, Prop,
    PropKind, Structure,
};
use crate::Service;
use crate::math::{Fx, Quat, Vec3};

pub const MAX_SOLIDS: usize = 2048;

pub const MAX_TERRAIN_POINTS_ALONG: u16 = 513;
/// Terrain heights are whole numbers of these parts of a metre.
pub const HEIGHT_STEPS_PER_METRE: i32 = 4096;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ArenaDefinition {
    pub name: String,
    pub surfaces: Vec<Surface>,
    pub terrain: Terrain,
    pub solids: Vec<Solid>,
    pub prop_kinds: Vec<PropKind>,
    pub props: Vec<Prop>,
    /// In the order of their nodes among the props.
    pub structures: Vec<Structure>,
    pub hazards: Vec<Hazard>,
    pub spawns: Vec<Spawn>,
    pub bays: Vec<Bay>,
    /// A race course in driving order, from the start line; or none.
    pub checkpoints: Vec<Checkpoint>,
    /// For presentation; the simulation only carries it.
    pub look: Vec<u8>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Surface {
    pub name: String,
    /// A tyre's peak force over its load.
    pub grip: Fx,
    /// Rolling resistance over load.
    pub drag: Fx,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Terrain {
    /// Endless, through the origin, rising toward -Z.
    Plane { gradient: Fx, surface: u8 },
    /// Centred on the origin; both lists run along X first.
    Heightfield {
        points: [u16; 2],
        spacing: Fx,
        heights: Vec<i32>,
        surfaces: Vec<u8>,
    },
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Solid {
    pub centre: Vec3,
    pub rotation: Quat,
    pub size: Vec3,
    /// An upright cylinder as wide as `size.x`, not a box.
    pub round: bool,
    pub surface: u8,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Spawn {
    pub at: [Fx; 2],
    pub heading: Fx,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Bay {
    pub service: Service,
    pub at: [Fx; 2],
    pub radius: Fx,
}

impl ArenaDefinition {
    pub(crate) fn check(&self, check: &Checker) -> Checked {
        check.name(&self.name)?;
        check.look(&self.look)?;
        check.each("surface", &self.surfaces, 1..=64, |check, surface| {
            surface.check(check)
        })?;
        self.terrain
            .check(&check.table("terrain"), self.surfaces.len())?;
        check.each("solid", &self.solids, 0..=MAX_SOLIDS, |check, solid| {
            check.surface(solid.surface, self.surfaces.len())?;
            solid.check(check)
        })?;
        self.check_props(check)?;
        check.each("spawn", &self.spawns, 1..=256, |check, spawn| {
            check.place(spawn.at)?;
            check.angle("heading", spawn.heading)
        })?;
        Checkpoint::check_course(&self.checkpoints, check)?;
        check.each("bay", &self.bays, 0..=16, |check, bay| {
            check.place(bay.at)?;
            check.number("radius", bay.radius, "1", "20")
        })
    }

    fn check_props(&self, check: &Checker) -> Checked {
        let kinds = &self.prop_kinds;
        check.each("prop_kind", kinds, 0..=MAX_PROP_KINDS, |check, kind| {
            kind.check(check)
        })?;
        check.each("prop", &self.props, 0..=MAX_PROPS, |check, prop| {
            check.require(
                "kind",
                usize::from(prop.kind) < kinds.len(),
                "names no kind",
            )?;
            prop.check(check)
        })?;
        let mut free = 0;
        check.each(
            "structure",
            &self.structures,
            0..=MAX_STRUCTURES,
            |check, structure| {
                let nodes = structure.nodes();
                let is_its_own = std::mem::replace(&mut free, nodes.end) <= nodes.start
                    && nodes.end <= self.props.len();
                check.require("node", is_its_own, "names props that are missing or taken")?;
                structure.check(check)
            },
        )?;
        check.each("hazard", &self.hazards, 0..=MAX_HAZARDS, |check, hazard| {
            hazard.check(check)
        })
    }
}

impl Checker {
    /// A place on the ground, given as `at`.
    pub fn place(&self, at: [Fx; 2]) -> Checked {
        at.iter()
            .try_for_each(|&coordinate| self.number("at", coordinate, "-5000", "5000"))
    }

    pub fn angle(&self, name: &str, degrees: Fx) -> Checked {
        self.number(name, degrees, "-360", "360")
    }

    pub(super) fn pose(&self, centre: Vec3, rotation: Quat) -> Checked {
        self.vector("at", centre, "-6000", "6000")?;
        self.require("heading", rotation.is_unit(), "is no rotation")
    }

    fn surface(&self, index: u8, rows: usize) -> Checked {
        self.require("surface", usize::from(index) < rows, "names no surface")
    }
}

impl Surface {
    pub fn check(&self, check: &Checker) -> Checked {
        check.name(&self.name)?;
        check.number("grip", self.grip, "0.02", "1.5")?;
        check.number("drag", self.drag, "0", "0.5")
    }
}

impl Terrain {
    fn check(&self, check: &Checker, rows: usize) -> Checked {
        match self {
            Self::Plane { gradient, surface } => {
                check.number("slope", *gradient, "-1", "1")?;
                check.surface(*surface, rows)
            }
            Self::Heightfield {
                points,
                spacing,
                heights,
                surfaces,
            } => {
                for &along in points {
                    check.whole("size", along.into(), 2, MAX_TERRAIN_POINTS_ALONG.into())?;
                }
                check.number("spacing", *spacing, "0.25", "8")?;
                let count = usize::from(points[0]) * usize::from(points[1]);
                let whole = heights.len() == count && surfaces.len() == count;
                check.require("size", whole, "does not match the heights")?;
                let highest = (200 * HEIGHT_STEPS_PER_METRE).unsigned_abs();
                let low = heights
                    .iter()
                    .all(|height| height.unsigned_abs() <= highest);
                check.require("size", low, "holds ground over 200 m high or deep")?;
                surfaces
                    .iter()
                    .try_for_each(|&surface| check.surface(surface, rows))
            }
        }
    }
}

impl Solid {
    pub fn check(&self, check: &Checker) -> Checked {
        check.vector(
            if self.round { "diameter" } else { "size" },
            self.size,
            "0.05",
            "2000",
        )?;
        check.pose(self.centre, self.rotation)
    }
}
