//! The columns of the surface table that never reach the simulation: dirt, sound and effect.

use crumple_sim::definition::Checker;
use serde::{Deserialize, Serialize};

use super::RollingSound;
use super::limits::{Checked, Limits};

/// What rolling on a surface does to the picture and the sound. It does nothing that its row leaves out.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct SurfaceLook {
    /// What it leaves on a car, and what it takes off.
    pub dirt: Option<Soiling>,
    /// How tyres sound on it.
    pub sound: Option<RollingSound>,
    /// What tyres throw up from it.
    pub effect: Option<RollingEffect>,
}

/// How fast a surface dirties and cleans a car. Both go in proportion to the car's speed.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Soiling {
    /// The speed at which the rates hold, in metres a second.
    pub speed: f32,
    /// What is added each second.
    #[serde(default)]
    pub add: Dirt,
    /// What is removed each second.
    #[serde(default)]
    pub remove: Dirt,
}

/// An amount of each kind of dirt, where 1 is a full coat.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
#[expect(missing_docs, reason = "the fields are the kinds")]
pub struct Dirt {
    pub dust: f32,
    pub mud: f32,
    pub snow: f32,
    pub wet: f32,
}

/// What tyres throw up, and how much of it.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct RollingEffect {
    /// What they throw.
    pub kind: EffectKind,
    /// How much; 1 is usual.
    pub intensity: f32,
}

/// Something that tyres throw up.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum EffectKind {
    /// Smoke and black marks, from a sliding tyre only.
    Smoke,
    /// A tan cloud and small stones.
    Dust,
    /// Torn turf.
    Grass,
    /// Brown clods.
    Mud,
    /// Green water and weed.
    Slime,
    /// Powder.
    Snow,
    /// Clear water.
    Spray,
}

impl SurfaceLook {
    pub(crate) fn validate(&self, check: &Checker) -> Checked {
        if let Some(dirt) = &self.dirt {
            let check = check.table("dirt");
            check.within("speed", dirt.speed, 1.0..=100.0)?;
            dirt.add.validate(&check.table("add"))?;
            dirt.remove.validate(&check.table("remove"))?;
        }
        self.effect.map_or(Ok(()), |effect| {
            check.within("effect.intensity", effect.intensity, 0.0..=4.0)
        })
    }
}

impl Dirt {
    /// Dust, mud, snow and wet, in that order.
    pub fn to_array(self) -> [f32; 4] {
        [self.dust, self.mud, self.snow, self.wet]
    }

    fn validate(&self, check: &Checker) -> Checked {
        ["dust", "mud", "snow", "wet"]
            .into_iter()
            .zip(self.to_array())
            .try_for_each(|(kind, per_s)| check.within(kind, per_s, 0.0..=10.0))
    }
}
