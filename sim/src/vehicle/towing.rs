//! Trailers: hitching them up, and tearing them off.

use serde::{Deserialize, Serialize};

use crate::event::{EventKind, Happening};
use crate::math::{Fx, Vec3, fx};
use crate::physics::{Hitch, TICK_HZ};
use crate::state::World;
use crate::{CarId, Content};

/// A ball comes out of its cup when the two vehicles' up axes agree less than this.
const LEAST_ALIGNMENT: Fx = fx!(0.3);

/// A trailer's link to the car in front.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Tow {
    pub(crate) car: CarId,
    pub(crate) impulse: Vec3,
}

impl World {
    /// The trailer's coupling and the tow car's ball, each in its own body space.
    pub(crate) fn hitch_points(
        &self,
        content: &Content,
        trailer: CarId,
        tow_car: CarId,
    ) -> Option<[Vec3; 2]> {
        let [back, front] = [trailer, tow_car].map(|car| content.model(self.cars[car].model));
        Some([
            back.to_body_space(back.definition.coupling?.at),
            front.to_body_space(front.definition.body.hitch?),
        ])
    }

    pub(super) fn couple(&mut self, trailer: CarId, tow_car: CarId) {
        self.cars[trailer].tow = Some(Tow {
            car: tow_car,
            impulse: Vec3::ZERO,
        });
        self.cars[tow_car].trailer = Some(trailer);
    }

    pub(super) fn uncouple(&mut self, trailer: CarId) {
        if let Some(tow) = self.cars[trailer].tow.take() {
            self.cars[tow.car].trailer = None;
        }
    }

    /// Keeps the solver's result for the next tick, or breaks the hitch under it.
    pub(crate) fn strain_hitch(&mut self, content: &Content, trailer: CarId, hitch: &Hitch) {
        let coupling = content.model(self.cars[trailer].model).definition.coupling;
        let (Some(tow), Some(coupling)) = (self.cars[trailer].tow, coupling) else {
            return;
        };
        let [own_up, other_up] =
            [trailer, tow.car].map(|car| self.body_of(car).rotation.basis().up());
        if hitch
            .total_impulse
            .is_longer_than(coupling.strength / TICK_HZ)
            || own_up.dot(other_up) < LEAST_ALIGNMENT
        {
            self.uncouple(trailer);
            self.events.push(Happening::at(
                self.body_of(trailer).position,
                EventKind::HitchBroken { car: trailer },
            ));
        } else {
            self.cars[trailer].tow = Some(Tow {
                impulse: hitch.impulse,
                ..tow
            });
        }
    }
}
