//! A surface's own recipe for the sound of tyres.

use crumple_sim::definition::Checker;
use serde::{Deserialize, Serialize};

use super::limits::{Checked, Limits};

/// A low rumble, a wash of noise and grains, each with its level, and all coming in surges.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct TyreSound {
    /// The level of the rumble, from 0 to 1.
    pub rumble: f32,
    /// The level of the wash, from 0 to 1.
    pub wash: f32,
    /// The middle of the wash, in hertz.
    pub wash_pitch: f32,
    /// The level of the grains, from 0 to 1.
    pub grains: f32,
    /// How many there are in a second.
    pub grain_rate: f32,
    /// Their lowest and highest notes, in hertz.
    pub grain_pitch: [f32; 2],
    /// For how many turns each rings.
    pub grain_ring: f32,
    /// Whether they are bubbles, and not ticks.
    pub bubbles: bool,
    /// How unsteady it is, from 0 to 1.
    pub surge: f32,
    /// How many surges there are in a second.
    pub surge_rate: f32,
    /// Loudness beside loose ground; 1 is usual.
    pub volume: f32,
}

impl Default for TyreSound {
    fn default() -> Self {
        Self {
            rumble: 0.5,
            wash: 0.5,
            wash_pitch: 1500.0,
            grains: 0.5,
            grain_rate: 200.0,
            grain_pitch: [800.0, 3000.0],
            grain_ring: 2.5,
            bubbles: false,
            surge: 0.4,
            surge_rate: 12.0,
            volume: 1.0,
        }
    }
}

impl TyreSound {
    pub(crate) fn validate(&self, check: &Checker) -> Checked {
        check.within("rumble", self.rumble, 0.0..=1.0)?;
        check.within("wash", self.wash, 0.0..=1.0)?;
        check.within("wash_pitch", self.wash_pitch, 100.0..=8000.0)?;
        check.within("grains", self.grains, 0.0..=1.0)?;
        let is_heard = self.rumble.max(self.wash).max(self.grains) >= 0.05;
        check.require(
            "grains",
            is_heard,
            "or `wash` or `rumble` must be at least 0.05",
        )?;
        check.within("grain_rate", self.grain_rate, 1.0..=1500.0)?;
        check.within("grain_pitch", self.grain_pitch[0], 80.0..=8000.0)?;
        check.within(
            "grain_pitch",
            self.grain_pitch[1],
            self.grain_pitch[0]..=8000.0,
        )?;
        check.within("grain_ring", self.grain_ring, 0.5..=12.0)?;
        check.within("surge", self.surge, 0.0..=1.0)?;
        check.within("surge_rate", self.surge_rate, 1.0..=50.0)?;
        check.within("volume", self.volume, 0.0..=2.0)
    }
}
