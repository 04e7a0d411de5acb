//! Turns the pairs and landings that were gathered into the solver's contacts and tyres.
//!
//! Doing each kind for all bodies at once keeps its code in the processor's smallest caches.

use super::{Pair, Scratch};
use crate::Content;
use crate::math::{Fx, fx};
use crate::physics::{Contact, Ends, Other, Tyre};
use crate::state::World;

/// About 60 g: more than any metal of a car can bear, and a centimetre of overlap for a contact.
pub(super) const HARDEST_SHOVE_MPS2: Fx = fx!(600);

impl Scratch {
    pub(super) fn constrain(&mut self, content: &Content, world: &World) {
        let mut pairs = std::mem::take(&mut self.pairs);
        for pair in &mut pairs {
            pair.crash = self.crash_of(content, world, pair);
            self.add_contacts(content, world, pair);
        }
        self.pairs = pairs;
        self.add_tyres(content, world);
    }

    fn add_contacts(&mut self, content: &Content, world: &World, pair: &Pair) {
        let before = self.touch_index.find(&world.touches, pair.key);
        let is_crumpling = pair.crash.is_some_and(|crash| crash.is_crumpling());
        for manifold in &self.manifolds[pair.manifolds.clone()] {
            let contacts = &mut self.solver.contacts;
            Contact::add(
                contacts,
                &self.movers,
                pair.ends,
                manifold,
                pair.friction,
                is_crumpling,
            )
            .recall(&self.movers, manifold, before);
        }
        if is_crumpling {
            self.let_crumple(content, world, pair);
        }
        if let Other::Hazard(_) = pair.key.other {
            self.limit_shove(pair);
        }
    }

    /// A hazard cannot be stopped, so its force is capped: it sinks into what can give no more, and drives
    /// nothing through a wall or the ground.
    fn limit_shove(&mut self, pair: &Pair) {
        let points = self.manifolds[pair.manifolds.clone()]
            .iter()
            .flat_map(|manifold| &manifold.points);
        let touching = points.filter(|point| point.is_due()).count().max(1) as i64;
        let force_n =
            HARDEST_SHOVE_MPS2 / self.movers.get(pair.ends.a).body.inverse_mass / touching;
        (self.solver.contacts[pair.manifolds.clone()].iter_mut())
            .for_each(|contact| contact.limit_force(force_n));
    }

    fn add_tyres(&mut self, content: &Content, world: &World) {
        for awake in &self.awake_cars {
            let (car, landings) = (&world.cars[awake.id], &self.landings[awake.tyres.clone()]);
            let (model, up) = (
                content.model(car.model),
                self.movers.get(awake.mover).basis.up(),
            );
            for landing in landings {
                let ends = Ends {
                    a: awake.mover,
                    b: match landing.on {
                        Other::Body(body) => self.movers.index_of(body),
                        Other::Hazard(number) => Some(number.into()),
                        Other::Ground | Other::Solid(_) | Other::Prop(_) => None,
                    },
                };
                let parts = (
                    car.strut(model, landing, landings, up),
                    car.tread(model, landing, content.arena().data()),
                );
                let impulses = car.wheels[usize::from(landing.wheel)].impulses;
                let axes = [landing.normal, landing.rolling];
                (self.solver.tyres).push(Tyre::new(
                    &self.movers,
                    ends,
                    landing.point,
                    axes,
                    parts,
                    impulses,
                ));
            }
        }
    }
}
