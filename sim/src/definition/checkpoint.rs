//! A race course, and its limits.

use serde::{Deserialize, Serialize};

use super::Checker;
use crate::DataError;
use crate::math::{Fx, Vec3, fx};

const MAX_CHECKPOINTS: usize = 128;

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Checkpoint {
    pub at: [Fx; 2],
    #[serde(default = "usual_radius")]
    pub radius: Fx,
}

fn usual_radius() -> Fx {
    fx!(10)
}

impl Checkpoint {
    pub(super) fn check_course(course: &[Self], check: &Checker) -> Result<(), DataError> {
        let Some(mut before) = course.last() else {
            return Ok(());
        };
        check.each("checkpoint", course, 3..=MAX_CHECKPOINTS, |check, gate| {
            check.place(gate.at)?;
            check.number("radius", gate.radius, "3", "60")
        })?;
        check.each("checkpoint", course, 3..=MAX_CHECKPOINTS, |check, gate| {
            let leg = Vec3::on_plan(gate.at) - Vec3::on_plan(before.at);
            before = gate;
            let problem = "must be at least 5 m from the checkpoint before it";
            check.require("at", leg.length() >= 5, problem)
        })
    }
}
