//! A hazard's moving part, and its limits.

use serde::{Deserialize, Serialize};

use super::Checker;
use crate::math::{Fx, Quat, Vec3};
use crate::{DataError, HazardKind};

pub const MAX_HAZARDS: usize = 32;

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Hazard {
    /// The centre of its box: drawn back, or hanging straight down.
    pub centre: Vec3,
    pub rotation: Quat,
    pub size: Vec3,
    pub friction: Fx,
    pub cycle: Cycle,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Cycle {
    pub motion: HazardKind,
    /// Seconds for one stroke and return, one swing and return, or one turn.
    pub period: Fx,
    /// The share of the period that has passed at tick 0.
    #[serde(default)]
    pub phase: Fx,
    /// The stroke of a press or a piston, or the length of a ball's chain.
    #[serde(default)]
    pub travel: Fx,
    /// How many degrees a ball swings to each side.
    #[serde(default)]
    pub swing: Fx,
}

impl Hazard {
    pub fn check(&self, check: &Checker) -> Result<(), DataError> {
        check.pose(self.centre, self.rotation)?;
        check.vector("size", self.size, "0.3", "24")?;
        check.number("friction", self.friction, "0", "1.5")?;
        let (check, cycle) = (check.table("hazard"), self.cycle);
        check.number("period", cycle.period, "2", "120")?;
        check.number("phase", cycle.phase, "0", "1")?;
        check.number("travel", cycle.travel, "0", "15")?;
        check.number("swing", cycle.swing, "0", "80")
    }
}
