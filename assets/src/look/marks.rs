//! How a vehicle's dirt and cracked glass look.

use crumple_sim::definition::Checker;
use serde::{Deserialize, Serialize};

use super::Colour;
use super::limits::{Checked, Limits};

/// The `[look.dirt]` table.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct DirtLook {
    /// The colour of a film of dust.
    pub dust: Colour,
    /// The colour of mud.
    pub mud: Colour,
    /// The colour of snow.
    pub snow: Colour,
    /// The size of a splash, in metres.
    pub grain: f32,
    /// How high a full coat is thrown, in diameters of the largest wheel.
    pub height: f32,
}

impl Default for DirtLook {
    fn default() -> Self {
        Self {
            dust: Colour([0xc2, 0xa0, 0x72]),
            mud: Colour([0x5e, 0x40, 0x24]),
            snow: Colour([0xf2, 0xf5, 0xfa]),
            grain: 0.08,
            height: 1.5,
        }
    }
}

impl DirtLook {
    pub(crate) fn validate(&self, check: &Checker) -> Checked {
        check.within("grain", self.grain, 0.01..=1.0)?;
        check.within("height", self.height, 0.1..=10.0)
    }
}

/// The `[look.cracks]` table.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct CrackLook {
    /// The colour of broken glass.
    pub colour: Colour,
    /// The width of a crack, in metres.
    pub width: f32,
    /// The radius of the powdered spot at the hit, in metres.
    pub frost: f32,
}

impl Default for CrackLook {
    fn default() -> Self {
        Self {
            colour: Colour([0xce, 0xdf, 0xe2]),
            width: 0.005,
            frost: 0.07,
        }
    }
}

impl CrackLook {
    pub(crate) fn validate(&self, check: &Checker) -> Checked {
        check.within("width", self.width, 0.001..=0.05)?;
        check.within("frost", self.frost, 0.001..=1.0)
    }
}
