//! Finds the tick's constraints: contacts, tyres and hitches.
//!
//! It works through the awake bodies, and any that they are about to touch join the end of the list.
//! So a whole pile wakes in the tick that it is hit, with no record of who slept with whom.

use arrayvec::ArrayVec;

use super::{AwakeCar, Pair, Scratch};
use crate::math::Fx;
use crate::physics::{
    Body, Collider, Contact, Ends, Hitch, Mover, Other, PairKey, Tyre, collide, collide_with_ground,
};
use crate::state::World;
use crate::vehicle::Support;
use crate::{BodyId, CarId, Content};

/// A car's wheels look at no more of its neighbours than this; solids come first.
const MAX_SUPPORTS: usize = 24;

/// The surface of a wreck or a crate: the arena's default row.
const DEFAULT_SURFACE: u8 = 0;

impl Scratch {
    pub(super) fn gather(&mut self, content: &Content, world: &World) {
        self.movers.begin(&world.bodies);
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
            id,
            ref body,
            basis,
            swing_mps,
            ..
        } = mover;
        let (own, reach) = (
            world.collider(content, body, basis, swing_mps),
            world.bodies.reach(id),
        );
        let (alone, key) = (Ends { a: index, b: None }, |other| PairKey {
            body: id,
            other,
        });
        let friction_on = |surface: u8| body.friction.min(arena.surface(surface).grip);
        let mut supports = ArrayVec::<Support<'_>, MAX_SUPPORTS>::new();
        let has_wheels = body.car().is_some();

        let surface = collide_with_ground(&own, &arena.definition.terrain, &mut self.manifolds);
        self.add_pair(
            content,
            world,
            key(Other::Ground),
            alone,
            friction_on(surface),
        );
        for (number, solid) in arena.solids_in(reach) {
            let (collider, key) = (Collider::of_solid(solid), key(Other::Solid(number)));
            collide(&own, &collider, world.touches.of(key), &mut self.manifolds);
            self.add_pair(content, world, key, alone, friction_on(solid.surface));
            if has_wheels && !supports.is_full() {
                supports.push(Support {
                    collider,
                    body: None,
                    surface: solid.surface,
                });
            }
        }
        world.bodies.search(reach, &mut self.neighbours);
        for place in 0..self.neighbours.len() {
            let (other_id, awake) = (
                self.neighbours[place],
                self.movers.index_of(self.neighbours[place]),
            );
            let (other, is_new) = (
                world.bodies.get(other_id),
                awake.is_none_or(|awake| awake > index)
                    || self.left_asleep.contains(&[other_id, id]),
            );
            let is_passing = other_id == id
                || body.is_clearing(other, world.tick)
                || other.is_clearing(body, world.tick);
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
                    body: Some(other_id),
                    surface: DEFAULT_SURFACE,
                });
            }
        }
        if let Some(car) = body.car() {
            self.add_tyres(content, world, car, index, &supports);
            self.add_hitch(content, world, car, index);
        }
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
                    .is_some_and(|footing| footing.on == Some(own_id))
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
        self.pairs.push(pair);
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
                b: landing.on.map(|body| self.movers.wake(&world.bodies, body)),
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
