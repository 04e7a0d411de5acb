//! Finds the tick's constraints: contacts, tyres and hitches.
//!
//! It works through the awake bodies, and any that they are about to touch join the end of the list.
//! So a whole pile wakes in the tick that it is hit, with no record of who slept with whom.

use arrayvec::ArrayVec;

use super::{AwakeCar, Pair, Scratch};
use crate::math::{Fx, Reach, fx};
use crate::physics::{
    Body, Collider, Contact, Ends, Hitch, Mover, Other, PairKey, Tyre, collide, collide_with_ground,
};
use crate::props::Place;
use crate::state::World;
use crate::vehicle::Support;
use crate::{BodyId, CarId, Content};

/// A car's wheels look at no more of its neighbours than this; solids come first.
const MAX_SUPPORTS: usize = 24;

/// The surface of a wreck or a crate: the arena's default row.
const DEFAULT_SURFACE: u8 = 0;

/// About 60 g: more than any metal of a car can bear, and a centimetre of overlap for a contact.
pub(super) const HARDEST_SHOVE_MPS2: Fx = fx!(600);

impl Scratch {
    pub(super) fn gather(&mut self, content: &Content, world: &World) {
        self.movers
            .begin(&world.bodies, self.hazards.iter().map(|&(body, _)| body));
        self.solver.clear();
        self.pairs.clear();
        self.manifolds.clear();
        self.landings.clear();
        self.awake_cars.clear();
        self.trailers.clear();
        self.left_asleep.clear();
        let mut index = 0;
        while index < self.movers.len() {
            self.gather_for(content, world, index);
            index += 1;
        }
    }

    fn gather_for(&mut self, content: &Content, world: &World, index: usize) {
        let (arena, mover) = (content.arena().data(), *self.movers.get(index));
        let Mover {
            id: Some(id),
            ref body,
            basis,
            swing_mps,
            ..
        } = mover
        else {
            return;
        };
        let (own, reach) = (
            world.collider(content, body, basis, swing_mps),
            world.bodies.reach(id),
        );
        let key = |other| PairKey { body: id, other };
        let friction_on = |surface: u8| body.friction.min(arena.surface(surface).grip);
        let mut supports = ArrayVec::<Support<'_>, MAX_SUPPORTS>::new();
        let has_wheels = body.car().is_some();

        let surface = collide_with_ground(&own, &arena.definition.terrain, &mut self.manifolds);
        self.add_pair(
            content,
            world,
            key(Other::Ground),
            Ends { a: index, b: None },
            friction_on(surface),
        );
        let mut meet =
            |scratch: &mut Self, support: Support<'static>, mover: Option<usize>, friction: Fx| {
                let key = key(support.what);
                collide(
                    &own,
                    &support.collider,
                    world.touches.of(key),
                    &mut scratch.manifolds,
                );
                scratch.add_pair(content, world, key, Ends { a: index, b: mover }, friction);
                if has_wheels && !supports.is_full() {
                    supports.push(support);
                }
            };
        // Hazards come first, so that whatever one drives a body into has the last word in the solver.
        for number in 0..self.hazards.len() {
            if self.hazards[number].1.meets(&reach) {
                let hazard = self.movers.get(number);
                let (collider, friction) = (
                    Collider::of_body(&hazard.body, hazard.basis, hazard.swing_mps, None),
                    hazard.body.friction,
                );
                let support = Support {
                    collider,
                    what: Other::Hazard(number as u8),
                    surface: DEFAULT_SURFACE,
                };
                meet(self, support, Some(number), body.friction.min(friction));
            }
        }
        for (number, solid) in arena.solids_in(reach) {
            let support = Support {
                collider: Collider::of_solid(solid),
                what: Other::Solid(number),
                surface: solid.surface,
            };
            meet(self, support, None, friction_on(solid.surface));
        }
        for (prop, placed) in arena.rooted_in(reach) {
            if world.props.place(prop) == Place::Home && !body.is_leaving(prop, world.tick) {
                let support = Support {
                    collider: Collider::of_solid(&placed.solid),
                    what: Other::Prop(prop),
                    surface: DEFAULT_SURFACE,
                };
                meet(
                    self,
                    support,
                    None,
                    body.friction.min(arena.kind_of(prop).friction),
                );
            }
        }
        self.list_neighbours(world, id, reach);
        let was_asleep = world.bodies.get(id).asleep;
        for place in 0..self.neighbours.len() {
            let other_id = self.neighbours[place];
            let (other, awake) = (world.bodies.get(other_id), self.movers.index_of(other_id));
            let is_new = awake.is_none_or(|awake| awake > index)
                || was_asleep && self.left_asleep.contains(&[other_id, id]);
            let is_passing =
                body.is_clearing(other, world.tick) || other.is_clearing(body, world.tick);
            if is_passing || !(is_new || has_wheels) {
                continue;
            }
            let collider = match awake.map(|awake| self.movers.get(awake)) {
                Some(awake) => world.collider(content, other, awake.basis, awake.swing_mps),
                None => world.collider(content, other, other.rotation.basis(), Fx::ZERO),
            };
            if is_new {
                self.add_bodies(
                    content,
                    world,
                    [(id, body, &own), (other_id, other, &collider)],
                );
            }
            if has_wheels && !supports.is_full() {
                supports.push(Support {
                    collider,
                    what: Other::Body(other_id),
                    surface: DEFAULT_SURFACE,
                });
            }
        }
        if let Some(car) = body.car() {
            self.add_tyres(content, world, car, index, &supports);
            self.add_hitch(content, world, car, index);
        }
    }

    /// By id, so that the solver's order is the same wherever on the ground a crash happens.
    fn list_neighbours(&mut self, world: &World, id: BodyId, reach: Reach) {
        self.neighbours.clear();
        (world.bodies.search(reach))
            .filter(|&(other, _)| other != id)
            .for_each(|(other, _)| self.neighbours.push(other));
        self.neighbours.sort_unstable();
    }

    /// Collides an awake body with another, which it wakes only if they are about to touch.
    fn add_bodies(
        &mut self,
        content: &Content,
        world: &World,
        bodies: [(BodyId, &Body, &Collider<'_>); 2],
    ) {
        let [(own_id, ..), (other_id, other, _)] = bodies;
        let [a, b] = if own_id < other_id {
            bodies
        } else {
            [bodies[1], bodies[0]]
        };
        let (key, first) = (
            PairKey {
                body: a.0,
                other: Other::Body(b.0),
            },
            self.manifolds.len(),
        );
        collide(a.2, b.2, world.touches.of(key), &mut self.manifolds);
        let is_due = self.manifolds[first..]
            .iter()
            .flat_map(|manifold| &manifold.points)
            .any(|point| point.is_due());
        let stands_on_us = other.car().is_some_and(|car| {
            world.cars[car].wheels.iter().any(|wheel| {
                wheel
                    .footing
                    .is_some_and(|footing| footing.on == Other::Body(own_id))
            })
        });
        if is_due || stands_on_us || self.movers.index_of(other_id).is_some() {
            let ends = Ends {
                a: self.movers.wake(&world.bodies, a.0),
                b: Some(self.movers.wake(&world.bodies, b.0)),
            };
            if is_due {
                self.movers.link(ends);
            }
            self.add_pair(content, world, key, ends, a.1.friction.min(b.1.friction));
        } else {
            if self.manifolds.len() > first {
                self.left_asleep.push([own_id, other_id]);
            }
            self.manifolds.truncate(first);
        }
    }

    /// Makes contacts of the manifolds that have none yet.
    fn add_pair(
        &mut self,
        content: &Content,
        world: &World,
        key: PairKey,
        ends: Ends,
        friction: Fx,
    ) {
        let manifolds = self.solver.contacts.len()..self.manifolds.len();
        if manifolds.is_empty() {
            return;
        }
        let mut pair = Pair {
            key,
            ends,
            manifolds,
            crash: None,
        };
        pair.crash = self.crash_of(content, world, &pair);
        let (before, is_crumpling) = (
            world.touches.of(key),
            pair.crash.is_some_and(|crash| crash.is_crumpling()),
        );
        for manifold in &self.manifolds[pair.manifolds.clone()] {
            let mut contact = Contact::new(&self.movers, ends, manifold, friction, is_crumpling);
            contact.recall(manifold, before);
            self.solver.contacts.push(contact);
        }
        if is_crumpling {
            self.let_crumple(content, world, &pair);
        }
        if let Other::Hazard(_) = key.other {
            self.limit_shove(&pair);
        }
        self.pairs.push(pair);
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

    fn add_tyres(
        &mut self,
        content: &Content,
        world: &World,
        id: CarId,
        index: usize,
        supports: &[Support<'_>],
    ) {
        let (car, arena, mover) = (
            &world.cars[id],
            content.arena().data(),
            self.movers.get(index),
        );
        let (model, up, first) = (
            content.model(car.model),
            mover.basis.up(),
            self.landings.len(),
        );
        let landings = car.land_wheels(model, (&mover.body, &mover.basis), arena, supports);
        for landing in &landings {
            let ends = Ends {
                a: index,
                b: match landing.on {
                    Other::Body(body) => Some(self.movers.wake(&world.bodies, body)),
                    Other::Hazard(number) => Some(number.into()),
                    Other::Ground | Other::Solid(_) | Other::Prop(_) => None,
                },
            };
            self.movers.link(ends);
            let parts = (
                car.strut(model, landing, &landings, up),
                car.tread(model, landing, arena),
            );
            let impulses = car.wheels[usize::from(landing.wheel)].impulses;
            let axes = [landing.normal, landing.rolling];
            self.solver.tyres.push(Tyre::new(
                &self.movers,
                ends,
                landing.point,
                axes,
                parts,
                impulses,
            ));
        }
        self.landings.extend(landings);
        self.awake_cars.push(AwakeCar {
            id,
            mover: index,
            tyres: first..self.landings.len(),
        });
    }

    fn add_hitch(&mut self, content: &Content, world: &World, id: CarId, index: usize) {
        let car = &world.cars[id];
        if let Some(trailer) = car.trailer {
            self.movers.wake(&world.bodies, world.cars[trailer].body);
        }
        let Some(tow) = car.tow else { return };
        let Some(points) = world.hitch_points(content, id, tow.car) else {
            return;
        };
        let movers = [
            index,
            self.movers.wake(&world.bodies, world.cars[tow.car].body),
        ];
        let ends = Ends {
            a: movers[0],
            b: Some(movers[1]),
        };
        let points = [0, 1].map(|end| {
            let mover = self.movers.get(movers[end]);
            mover.body.position + mover.basis.to_world(points[end])
        });
        self.movers.link(ends);
        self.solver
            .hitches
            .push(Hitch::new(&self.movers, ends, points, tow.impulse));
        self.trailers.push(id);
    }
}
