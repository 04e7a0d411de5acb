//! The `[look.glass]` table of a vehicle or an arena, and an arena's `[look.debris]`.

use std::fmt::Display;
use std::ops::RangeInclusive;

use crumple_sim::definition::Checker;
use serde::{Deserialize, Serialize};

use super::limits::{Checked, Limits};

/// How a pane is cut, and how its shards fly.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct GlassLook {
    /// How far from the hit the last ring crack lies, in metres.
    pub shattered_radius: f32,
    /// How many cracks run out from the hit.
    pub radial_cracks: u8,
    /// How many cracks run round it.
    pub rings: u8,
    /// The fewest and the most shards of a pane.
    pub shards: [u8; 2],
    /// How far a ring's corners stray, as a share of the rings' spacing.
    pub vertex_jitter: f32,
    /// How far a radial crack strays, as a share of the gap between two.
    pub angle_jitter: f32,
    /// Used in place of each hit's own seed.
    pub seed: Option<u32>,
    /// Used in place of each pane's own thickness, in metres.
    pub thickness: Option<f32>,
    /// A pane thinner than this, in metres, is taken to have no thickness of its own.
    pub min_thickness: f32,
    /// The thickness of such a pane's shards, in metres.
    pub fallback_thickness: f32,
    /// A shard's impulse for each kilogram, in m/s, before the shares below.
    pub impulse: f32,
    /// The share of it that runs along the pane, away from the hit.
    pub outward: f32,
    /// The share of it that runs along the blow.
    pub along_blow: f32,
    /// The share of it that runs in a random direction.
    pub noise: f32,
    /// What it is multiplied by at the hit. This falls to 1 at the shattered radius.
    pub near_hit: f32,
    /// The slowest and the fastest that a shard spins, in degrees a second.
    pub spin: [f32; 2],
    /// Whether shards lie until the debris budget takes them.
    pub stay: bool,
    /// If they do not, the shortest and the longest that one lasts, in seconds.
    pub life: [f32; 2],
    /// A piece of an imported model is frame if its material's name contains one of these.
    pub frame_materials: Vec<String>,
}

impl Default for GlassLook {
    fn default() -> Self {
        Self {
            shattered_radius: 0.45,
            radial_cracks: 9,
            rings: 3,
            shards: [8, 18],
            vertex_jitter: 0.35,
            angle_jitter: 0.3,
            seed: None,
            thickness: None,
            min_thickness: 0.0015,
            fallback_thickness: 0.006,
            impulse: 3.2,
            outward: 0.6,
            along_blow: 1.0,
            noise: 0.18,
            near_hit: 2.6,
            spin: [90.0, 540.0],
            stay: true,
            life: [4.0, 8.0],
            frame_materials: ["stone", "metal", "lead", "iron", "frame", "wood"]
                .map(String::from)
                .into(),
        }
    }
}

impl GlassLook {
    pub(super) fn validate(&self, look: &Checker) -> Checked {
        let check = look.table("glass");
        check.within("shattered_radius", self.shattered_radius, 0.02..=5.0)?;
        check.within("radial_cracks", self.radial_cracks, 3..=24)?;
        check.within("rings", self.rings, 1..=6)?;
        span(&check, "shards", self.shards, 3..=64)?;
        check.within("vertex_jitter", self.vertex_jitter, 0.0..=0.45)?;
        check.within("angle_jitter", self.angle_jitter, 0.0..=0.45)?;
        if let Some(thickness) = self.thickness {
            check.within("thickness", thickness, 0.001..=0.1)?;
        }
        check.within("min_thickness", self.min_thickness, 0.001..=0.1)?;
        check.within("fallback_thickness", self.fallback_thickness, 0.001..=0.1)?;
        check.within("impulse", self.impulse, 0.0..=20.0)?;
        check.within("outward", self.outward, 0.0..=2.0)?;
        check.within("along_blow", self.along_blow, 0.0..=2.0)?;
        check.within("noise", self.noise, 0.0..=1.0)?;
        check.within("near_hit", self.near_hit, 1.0..=5.0)?;
        span(&check, "spin", self.spin, 0.0..=2000.0)?;
        span(&check, "life", self.life, 0.5..=120.0)?;
        check.names("frame_materials", &self.frame_materials)
    }
}

/// What becomes of shards, splinters and scorch marks.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct DebrisLook {
    /// How many there may be. The oldest go first.
    pub budget: u16,
    /// An event older than this, in seconds, is history, and scatters nothing.
    pub max_event_age: f32,
}

impl Default for DebrisLook {
    fn default() -> Self {
        Self {
            budget: 1200,
            max_event_age: 2.0,
        }
    }
}

impl DebrisLook {
    pub(super) fn validate(&self, look: &Checker) -> Checked {
        let check = look.table("debris");
        check.within("budget", self.budget, 0..=5000)?;
        check.within("max_event_age", self.max_event_age, 0.25..=10.0)
    }
}

/// A least and a most.
fn span<T: Copy + PartialOrd + Display>(
    check: &Checker,
    field: &str,
    [least, most]: [T; 2],
    range: RangeInclusive<T>,
) -> Checked {
    check.within(field, least, range.clone())?;
    check.within(field, most, range)?;
    check.require(field, least <= most, "must give the lesser value first")
}
