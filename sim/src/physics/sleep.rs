//! How near a body is to falling asleep.

use serde::{Deserialize, Serialize};

use super::{Body, NEAR_M};
use crate::math::{Fx, Mat3, Vec3, fx};

const STILL_MPS: Fx = fx!(0.05);
const TREMBLING_MPS: Fx = fx!(0.3);

/// A body that lies still sleeps after 24 ticks. One wedged in a heap may tremble for ever as its
/// contacts come and go; it sleeps after 120, if it has gone nowhere.
const ENOUGH: u8 = 120;
const STILL_GAIN: u8 = 5;
const TREMBLING_GAIN: u8 = 1;

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Drowse {
    depth: u8,
    /// Where two opposite corners were when it began.
    corners: [Vec3; 2],
}

impl Drowse {
    /// One tick later, in which the body moved at this speed.
    pub(super) fn after(self, speed_mps: Fx, body: &Body, basis: &Mat3) -> Self {
        if speed_mps > TREMBLING_MPS {
            return Self::default();
        }
        let corner = |local| body.position + basis.to_world(local);
        let corners = [corner(body.outline.min), corner(body.outline.max)];
        if (0..2).any(|index| (corners[index] - self.corners[index]).is_longer_than(NEAR_M)) {
            return Self { depth: 0, corners };
        }
        let gain = if speed_mps > STILL_MPS {
            TREMBLING_GAIN
        } else {
            STILL_GAIN
        };
        Self {
            depth: self.depth.saturating_add(gain),
            ..self
        }
    }

    pub(super) fn has_begun(&self) -> bool {
        self.depth > 0
    }

    pub(super) fn is_enough(&self) -> bool {
        self.depth >= ENOUGH
    }

    pub(super) fn is_within(&self, furthest_m: Fx) -> bool {
        self.corners.iter().all(|corner| corner.fits(furthest_m))
    }
}
