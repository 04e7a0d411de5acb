//! The columns of the surface table that never reach the simulation: dirt, sound, effect and ground.

use crumple_sim::definition::Checker;
use serde::{Deserialize, Serialize};

use super::limits::{Checked, Limits};
use super::{Colour, RollingSound, TyreSound};

/// What rolling on a surface does to the picture and the sound. It does nothing that its row leaves out.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct SurfaceLook {
    /// What it leaves on a car, and what it takes off.
    pub dirt: Option<Soiling>,
    /// How tyres sound on it.
    pub sound: Option<RollingSound>,
    /// Its own recipe for rolling and sliding, in place of that of `sound`.
    pub tyre_sound: Option<TyreSound>,
    /// What tyres throw up from it.
    pub effect: Option<RollingEffect>,
    /// How it is drawn, if not by its name.
    pub ground: Option<GroundLook>,
}

/// How ground of one surface is drawn. The default is gravel.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct GroundLook {
    /// The colour of its dark patches.
    pub dark: Colour,
    /// The colour of its light ones.
    pub light: Colour,
    /// The strength of its fine speckle, from 0 to 1.
    pub speckle: f32,
    /// How stony it is, from 0 to 1.
    pub stones: f32,
    /// The strength of old tyre tracks, from 0 to 1.
    pub tracks: f32,
    /// The height of its lumps, in metres. They only catch the light.
    pub lumps: f32,
    /// From matt at 0 to a mirror of the sky at 1.
    pub gloss: f32,
}

impl Default for GroundLook {
    fn default() -> Self {
        Self {
            dark: Colour([0x9c, 0x95, 0x88]),
            light: Colour([0xc0, 0xb9, 0xa8]),
            speckle: 0.6,
            stones: 1.0,
            tracks: 0.12,
            lumps: 0.05,
            gloss: 0.0,
        }
    }
}

impl GroundLook {
    fn validate(&self, check: &Checker) -> Checked {
        check.within("speckle", self.speckle, 0.0..=1.0)?;
        check.within("stones", self.stones, 0.0..=1.0)?;
        check.within("tracks", self.tracks, 0.0..=1.0)?;
        check.within("lumps", self.lumps, 0.0..=0.5)?;
        check.within("gloss", self.gloss, 0.0..=1.0)
    }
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
        if let Some(sound) = &self.tyre_sound {
            sound.validate(&check.table("tyre_sound"))?;
        }
        if let Some(ground) = &self.ground {
            ground.validate(&check.table("ground"))?;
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
