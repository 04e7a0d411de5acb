//! The `[sound]` table of a vehicle file, and the `sound` of a surface.

use crumple_sim::definition::Checker;
use serde::{Deserialize, Serialize};

use super::limits::{Checked, Limits};

/// The character of a vehicle's engine.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct VehicleSound {
    /// How many firings there are in two turns of the crank.
    pub cylinders: u8,
    /// The note at which the exhaust pipe rings, in hertz.
    pub exhaust: f32,
    /// How much the cylinders differ from one another, from 0 to 1.
    pub roughness: f32,
    /// Brightness and hiss under load, from 0 to 1.
    pub rasp: f32,
    /// A diesel's rattle, from 0 to 1.
    pub clatter: f32,
    /// Loudness beside other cars; 1 is usual.
    pub volume: f32,
}

impl Default for VehicleSound {
    fn default() -> Self {
        Self {
            cylinders: 4,
            exhaust: 90.0,
            roughness: 0.3,
            rasp: 0.35,
            clatter: 0.05,
            volume: 1.0,
        }
    }
}

impl VehicleSound {
    pub(crate) fn validate(&self, check: &Checker) -> Checked {
        check.within("cylinders", self.cylinders, 1..=16)?;
        check.within("exhaust", self.exhaust, 30.0..=400.0)?;
        check.within("roughness", self.roughness, 0.0..=1.0)?;
        check.within("rasp", self.rasp, 0.0..=1.0)?;
        check.within("clatter", self.clatter, 0.0..=1.0)?;
        check.within("volume", self.volume, 0.0..=2.0)
    }
}

/// What tyres sound like as they roll and slide on a surface.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum RollingSound {
    /// A smooth roar, and a squeal when sliding.
    Asphalt,
    /// Crackling gravel.
    Dirt,
    /// A soft rumble under a swish.
    Grass,
    /// Squelching.
    Mud,
    /// Slow, deep bubbles.
    Swamp,
    /// A dry creak.
    Snow,
    /// Splashing.
    Water,
}

impl RollingSound {
    /// Every one.
    pub const ALL: [Self; 7] = [
        Self::Asphalt,
        Self::Dirt,
        Self::Grass,
        Self::Mud,
        Self::Swamp,
        Self::Snow,
        Self::Water,
    ];
}

#[cfg(test)]
mod tests {
    use crate::look::Presentation;

    #[test]
    fn a_peer_cannot_send_a_sound_outside_its_limits() {
        let decode =
            |line: &str| Presentation::decode(format!("version = 1\n[sound]\n{line}").as_bytes());
        assert_eq!(decode("cylinders = 8").unwrap().sound.cylinders, 8);
        for line in [
            "cylinders = 0",
            "exhaust = 0.0",
            "roughness = nan",
            "rasp = inf",
            "clatter = -1.0",
            "volume = 50.0",
        ] {
            let (field, _) = line.split_once(' ').unwrap();
            let error = decode(line).unwrap_err().to_string();
            assert!(error.contains(&format!("sound.{field}")), "{error}");
        }
    }
}
