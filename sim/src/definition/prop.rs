//! Props and structures, and their limits. Health and damage are whole points.

use serde::{Deserialize, Serialize};

use super::check::Checked;
use super::{Checker, Crush, Hull};
use crate::Material;
use crate::math::{Bounds, Fx, Quat, Vec3, fx};

pub const MAX_PROPS: usize = 8192;
pub const MAX_PROP_KINDS: usize = 512;
pub const MAX_PIECES: usize = 16;
pub const MAX_STRUCTURES: usize = 256;
pub const MAX_STRUCTURE_NODES: usize = 128;
pub const MAX_STRUCTURE_LINKS: usize = 256;
pub const MAX_POINTS: u32 = 1_000_000;

/// What all props of one preset, with the same overrides, have in common.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct PropKind {
    /// These three are for presentation; the simulation only carries them.
    pub model: String,
    pub colour: Option<[u8; 3]>,
    pub material: Material,
    pub role: Role,
    pub size: Vec3,
    pub mass: Fx,
    pub friction: Fx,
    pub fixed: bool,
    pub round: bool,
    /// Zero never breaks.
    pub health: u32,
    pub armour: u32,
    /// The joules that make one point of an impact.
    pub toughness: Fx,
    /// The steady force, in newtons, that crushes it.
    pub strength: Fx,
    pub resistance: Resistance,
    /// The shares of its health at which each stage begins, falling.
    pub stages: Vec<Fx>,
    pub piece: Vec<PropPiece>,
    /// Seconds until it comes back; zero is never.
    pub respawn: Fx,
    pub explosion: Explosion,
    pub crush: Option<PropCrush>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Role {
    Plain,
    /// It falls over where another prop would be destroyed.
    Tree,
    /// It cracks and breaks.
    Pane,
}

/// The share of each kind of damage that does nothing.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Resistance {
    pub impact: Fx,
    pub blast: Fx,
    pub crush: Fx,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct PropPiece {
    /// Two opposite corners, as shares of the prop's box from its lowest corner.
    pub from: Vec3,
    pub to: Vec3,
    /// The stage at which it comes off; zero keeps it on to the end.
    #[serde(default)]
    pub stage: u8,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Explosion {
    pub radius: Fx,
    /// At its centre. This and `push` fall to nothing at the radius.
    pub damage: u32,
    /// Newton seconds on each square metre that faces it.
    pub push: Fx,
    /// Seconds from being set off by another blast to going off.
    pub fuse: Fx,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct PropCrush {
    pub resolution: [u8; 3],
    pub cells: [u8; 2],
    pub min_delta_v: Fx,
    pub dent_per_mps: Fx,
    pub max_displacement: Fx,
    pub spread: Fx,
    pub fold_depth: Fx,
}

/// One prop in the world.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Prop {
    pub kind: u16,
    pub centre: Vec3,
    pub rotation: Quat,
    /// How it moves at first, unless it lies at rest.
    pub launch: Option<Launch>,
}

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Launch {
    pub velocity: Vec3,
    /// Degrees a second about the world's axes.
    pub spin: Vec3,
}

/// A run of props that hold one another up.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Structure {
    /// The prop that is its node 0; the others follow it.
    pub first: u16,
    /// For each node, whether it starts anchored.
    pub anchors: Vec<bool>,
    pub links: Vec<Link>,
    pub falls_per_tick: u8,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Link {
    pub between: [u8; 2],
    pub strength: u32,
}

impl PropKind {
    pub fn check(&self, check: &Checker) -> Checked {
        check.text("model", &self.model)?;
        check.vector("size", self.size, "0.001", "24")?;
        check.number("mass", self.mass, "1", "40000")?;
        check.number("friction", self.friction, "0", "1.5")?;
        let is_rooted = self.fixed || self.role != Role::Tree;
        check.require("fixed", is_rooted, "must be true for a tree")?;
        check.whole("health", self.health, 0, MAX_POINTS)?;
        check.whole("armour", self.armour, 0, MAX_POINTS)?;
        check.number("toughness", self.toughness, "0.1", "100000")?;
        check.number("strength", self.strength, "100", "100000000")?;
        self.resistance.check(&check.table("resistance"))?;
        check.count("stages", self.stages.len(), 0..=8)?;
        (self.stages.iter()).try_for_each(|&share| check.number("stages", share, "0", "1"))?;
        let falling = self.stages.windows(2).all(|pair| pair[0] > pair[1]);
        check.require("stages", falling, "must fall from first to last")?;
        check.each("piece", &self.piece, 0..=MAX_PIECES, |check, piece| {
            piece.check(check, self.stages.len())
        })?;
        check.number("respawn", self.respawn, "0", "3600")?;
        self.explosion.check(&check.table("explosion"))?;
        let Some((crush, hull)) = self.casing() else {
            return Ok(());
        };
        check.require("fixed", !self.fixed, "must be false for a prop that dents")?;
        check.vector("size", self.size, "0.3", "20")?;
        hull.check(&check.table("crush"))?;
        crush.check(&check.table("crush"))
    }

    /// The box that it collides with. Nothing is so thin that a body could not be solved against it.
    pub(crate) fn bounds(&self) -> Bounds {
        Bounds::around(Vec3::ZERO, sturdy(self.size) / 2)
    }

    /// A prop that dents is one hull of even metal.
    pub(crate) fn casing(&self) -> Option<(Crush, Hull)> {
        let own = self.crush?;
        let crush = Crush {
            resolution: own.resolution,
            min_delta_v: own.min_delta_v,
            dent_per_mps: own.dent_per_mps,
            max_displacement: own.max_displacement,
            spread: own.spread,
            fold_depth: own.fold_depth,
            wheel_off: own.max_displacement,
            stiffness: Vec3::splat(Fx::ONE),
            zones: Vec::new(),
        };
        let (bounds, cells) = (self.bounds(), own.cells);
        Some((crush, Hull { bounds, cells }))
    }

    pub(crate) fn explodes(&self) -> bool {
        self.explosion.radius > Fx::ZERO && self.explosion.damage > 0
    }
}

pub(crate) fn sturdy(size: Vec3) -> Vec3 {
    size.map(|side| side.max(fx!(0.1)))
}

impl Resistance {
    fn check(&self, check: &Checker) -> Checked {
        check.number("impact", self.impact, "0", "1")?;
        check.number("blast", self.blast, "0", "1")?;
        check.number("crush", self.crush, "0", "1")
    }
}

impl PropPiece {
    fn check(&self, check: &Checker, stages: usize) -> Checked {
        check.vector("from", self.from, "0", "1")?;
        check.vector("to", self.to, "0", "1")?;
        check.whole("stage", self.stage.into(), 0, stages as u32)
    }

    /// Where it is in the prop's space.
    pub(crate) fn bounds(&self, kind: &PropKind) -> Bounds {
        let place = |share: Vec3| share.scaled(kind.size) - kind.size / 2;
        Bounds::spanning(place(self.from), place(self.to))
    }

    /// Its mass, if it is heavy enough to hinder a car. A lighter piece is a splinter.
    pub(crate) fn solid_mass_kg(&self, kind: &PropKind) -> Option<Fx> {
        const LIGHTEST_KG: Fx = fx!(10);
        let share = (self.to - self.from).abs();
        Some(kind.mass * share.x * share.y * share.z).filter(|&mass_kg| mass_kg >= LIGHTEST_KG)
    }
}

impl Explosion {
    fn check(&self, check: &Checker) -> Checked {
        check.number("radius", self.radius, "0", "30")?;
        check.whole("damage", self.damage, 0, 10_000)?;
        check.number("push", self.push, "0", "20000")?;
        check.number("fuse", self.fuse, "0", "10")
    }
}

impl Prop {
    pub fn check(&self, check: &Checker) -> Checked {
        check.pose(self.centre, self.rotation)?;
        let launch = self.launch.unwrap_or_default();
        check.vector("velocity", launch.velocity, "-80", "80")?;
        check.vector("spin", launch.spin, "-1500", "1500")
    }
}

impl Structure {
    pub fn check(&self, check: &Checker) -> Checked {
        let nodes = self.anchors.len();
        check.count("node", nodes, 1..=MAX_STRUCTURE_NODES)?;
        check.whole("falls_per_tick", self.falls_per_tick.into(), 1, 64)?;
        check.each(
            "link",
            &self.links,
            0..=MAX_STRUCTURE_LINKS,
            |check, link| {
                let [a, b] = link.between.map(usize::from);
                let is_a_pair = a != b && a.max(b) < nodes;
                check.require("between", is_a_pair, "must name two different nodes")?;
                check.whole("strength", link.strength, 1, MAX_POINTS)
            },
        )
    }

    /// The indices of its nodes among the arena's props.
    pub(crate) fn nodes(&self) -> std::ops::Range<usize> {
        usize::from(self.first)..usize::from(self.first) + self.anchors.len()
    }
}
