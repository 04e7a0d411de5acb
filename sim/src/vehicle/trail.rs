//! Where a car has lately been while it tried to drive. A car that is boxed in may rock to and fro at a
//! good speed, so only this shows that it is going nowhere.

use arrayvec::ArrayVec;
use serde::{Deserialize, Serialize};

use crate::TICKS_PER_SECOND;
use crate::math::{Fx, Vec3, fx};

/// One for each second.
const PLACES: usize = 8;
const NOWHERE_M: Fx = fx!(4);

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Trail {
    places: ArrayVec<[Fx; 2], PLACES>,
    /// Whether the driver has used the throttle since the last place.
    has_tried: bool,
    is_boxed_in: bool,
}

impl Trail {
    pub(super) fn follow(&mut self, tick: u32, position: Vec3, is_trying: bool) {
        self.has_tried |= is_trying;
        if tick.is_multiple_of(TICKS_PER_SECOND) {
            if self.places.is_full() {
                self.places.remove(0);
            }
            self.places.push([position.x, position.z]);
            if !std::mem::take(&mut self.has_tried) {
                self.places.clear();
            }
        }
        let is_near =
            |&place: &[Fx; 2]| !(Vec3::on_plan(place) - position.level()).is_longer_than(NOWHERE_M);
        self.is_boxed_in = self.places.is_full() && self.places.iter().all(is_near);
    }

    pub(super) fn is_boxed_in(&self) -> bool {
        self.is_boxed_in
    }

    pub(super) fn is_valid(&self) -> bool {
        (self.places.iter()).all(|&place| Vec3::on_plan(place).fits(fx!(1000000)))
    }
}
