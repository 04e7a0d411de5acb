//! Repairs and washes a car where it stands.

use super::{Car, Counts};
use crate::crush::Shell;
use crate::event::{EventKind, Happening};
use crate::shared::Shared;
use crate::state::World;
use crate::{CarId, Content};

impl World {
    pub(crate) fn repair(&mut self, content: &Content, id: CarId) {
        let old = &self.cars[id];
        let model = content.model(old.model);
        let counts = Counts {
            repairs: old.counts.repairs.wrapping_add(1),
            ..old.counts
        };
        let mut car = Car::new(old.seat, old.model, model, old.body, counts);
        (car.drivetrain, car.tow, car.trailer, car.bay_ticks) =
            (old.drivetrain, old.tow, old.trailer, old.bay_ticks);
        car.wheels
            .iter_mut()
            .zip(&old.wheels)
            .for_each(|(new, old)| new.rim_mps = old.rim_mps);
        self.bodies.wake_around(car.body);
        if self.seats[car.seat].car == id {
            self.seats[car.seat].standing.respawn_tick = None;
        }
        self.cars.insert(id, car);
        self.shells
            .insert(id, Shared::new(Shell::new(&model.profile)));
        self.events.push(Happening::at(
            self.body_of(id).position,
            EventKind::Repaired { car: id },
        ));
    }

    pub(crate) fn wash(&mut self, car: CarId) {
        let washes = &mut self.cars[car].counts.washes;
        *washes = washes.wrapping_add(1);
        self.events.push(Happening::at(
            self.body_of(car).position,
            EventKind::Washed { car },
        ));
    }
}
