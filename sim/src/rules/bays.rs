//! Bays, which repair or wash a car that stops in them.

use crate::math::{Fx, Vec3};
use crate::state::World;
use crate::{CarId, Content, Mode, Service};

const SERVICE_TICKS: u8 = 90;

impl World {
    pub(super) fn serve_bays(&mut self, content: &Content) {
        if !content.arena().data().definition.bays.is_empty() {
            self.cars.ids().for_each(|car| self.serve(content, car));
        }
    }

    /// Serves a car that has stood in a bay for long enough, once for each visit.
    fn serve(&mut self, content: &Content, id: CarId) {
        let Some(car) = self.cars.get(id) else { return };
        let body = self.bodies.get(car.body);
        let bays = &content.arena().data().definition.bays;
        let bay = bays.iter().find(|bay| {
            !(Vec3::on_plan(bay.at) - body.position.level()).is_longer_than(bay.radius)
        });
        let is_waiting = car.health > Fx::ZERO && !body.velocity.is_longer_than(Fx::ONE);
        let ticks = bay.map_or(0, |_| car.bay_ticks.saturating_add(is_waiting.into()));
        self.cars[id].bay_ticks = ticks;
        match bay
            .filter(|_| is_waiting && ticks == SERVICE_TICKS)
            .map(|bay| bay.service)
        {
            // A derby in which cars can be mended would never end.
            Some(Service::Repair) if self.setup.mode != Mode::Derby => self.repair(content, id),
            Some(Service::Wash) => self.wash(id),
            Some(Service::Repair) | None => {}
        }
    }
}
