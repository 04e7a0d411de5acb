//! What many blows do to a whole body, besides their dents. `fatigue.wgsl` draws it.
//!
//! Most dents are in a car's nose, which its own driver never sees. This shows from behind and from afar.

use bevy::prelude::*;
use crumple_sim::view::CarView;

use super::Conditions;
use crate::Feed;
use crate::motion::Mover;

#[derive(Clone, Copy, Default)]
pub(crate) struct Fatigue {
    /// From 0 when new to 1 when wrecked.
    amount: f32,
    /// Each car buckles in its own way, and in another after a repair.
    seed: u8,
}

impl Fatigue {
    pub(crate) fn of(car: &CarView) -> Self {
        Self {
            amount: (1.0 - car.health).clamp(0.0, 1.0),
            seed: (car.id.0).wrapping_add((car.repair_generation as u8).wrapping_mul(37)),
        }
    }

    pub(super) fn texel(self) -> Vec4 {
        vec4(self.amount, self.seed.into(), 0.0, 0.0)
    }
}

pub(super) fn gather(feed: Res<Feed>, mut conditions: ResMut<Conditions>) {
    let cars = feed.frame().map_or(&[][..], |frame| &frame.cars);
    for car in cars.iter().filter(|car| car.lattice.is_damaged()) {
        conditions.of(Mover::Car(car.id)).fatigue = Fatigue::of(car);
    }
}
