//! Finds what touches what in this tick: bodies, wheels and hitches.
//!
//! It works through the awake bodies, and any that they are about to touch join the end of the list.
//! So a whole pile wakes in the tick that it is hit, with no record of who slept with whom.

use arrayvec::ArrayVec;

use super::{AwakeCar, Pair, Scratch};
use crate::math::{Fx, Reach};
use crate::physics::{
    Body, Collider, Ends, Hitch, Mover, Other, PairKey, collide, collide_with_ground,
};
use crate::props::Place;
use crate::state::World;
use crate::vehicle::Support;
use crate::{BodyId, CarId, Content};

/// A car's wheels look at no more of its neighbours than this; solids come first.
const MAX_SUPPORTS: usize = 24;

/// The surface of a wreck or a crate: the arena's default row.
const DEFAULT_SURFACE: u8 = 0;

impl Scratch {
    pub(super) fn gather(&mut self, content: &Content, world: &World) {
        self.movers
            .begin(&world.bodies, self.hazards.iter().map(|&(body, _)| body));
        self.touch_index
            .renew(&world.touches, world.bodies.capacity());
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
        let Mover {
            id: Some(id),
            basis,
            swing_mps,
            ..
        } = *self.movers.get(index)
        else {
            return;
        };
        let (arena, body) = (content.arena().data(), world.bodies.get(id));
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
                    scratch.touch_index.find(&world.touches, key),
                    &mut scratch.manifolds,
                );
                scratch.add_pair(key, Ends { a: index, b: mover }, friction);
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
        for place in 0..self.neighbours.len() {
            let other_id = self.neighbours[place];
            let (other, awake) = (world.bodies.get(other_id), self.movers.index_of(other_id));
            let is_new = awake.is_none_or(|awake| awake > index)
                || body.asleep && self.left_asleep.contains(&[other_id, id]);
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
                self.add_bodies(world, [(id, body, &own), (other_id, other, &collider)]);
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
            self.land_wheels(content, world, car, index, &supports);
            self.add_hitch(content, world, car, index);
        }
    }

    /// By id, so that the solver's order is the same wherever on the ground a crash happens.
    fn list_neighbours(&mut self, world: &World, id: BodyId, reach: Reach) {
        self.neighbours.clear();
        (world.bodies.ids_within(reach))
            .filter(|&other| other != id)
            .for_each(|other| self.neighbours.push(other));
        self.neighbours.sort_unstable();
    }

    /// Collides an awake body with another, which it wakes only if they are about to touch.
    fn add_bodies(&mut self, world: &World, bodies: [(BodyId, &Body, &Collider<'_>); 2]) {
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
        collide(
            a.2,
            b.2,
            self.touch_index.find(&world.touches, key),
            &mut self.manifolds,
        );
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
            self.add_pair(key, ends, a.1.friction.min(b.1.friction));
        } else {
            if self.manifolds.len() > first {
                self.left_asleep.push([own_id, other_id]);
            }
            self.manifolds.truncate(first);
        }
    }

    /// Gives the manifolds that no pair has yet to a new one.
    fn add_pair(&mut self, key: PairKey, ends: Ends, friction: Fx) {
        let first = self.pairs.last().map_or(0, |pair| pair.manifolds.end);
        if first < self.manifolds.len() {
            self.pairs.push(Pair {
                key,
                ends,
                friction,
                manifolds: first..self.manifolds.len(),
                crash: None,
            });
        }
    }

    fn land_wheels(
        &mut self,
        content: &Content,
        world: &World,
        id: CarId,
        index: usize,
        supports: &[Support<'_>],
    ) {
        let (car, mover, first) = (&world.cars[id], self.movers.get(index), self.landings.len());
        let (model, arena) = (content.model(car.model), content.arena().data());
        car.land_wheels(
            model,
            (&mover.body, &mover.basis),
            arena,
            supports,
            &mut self.landings,
        );
        for landing in &self.landings[first..] {
            if let Other::Body(body) = landing.on {
                let b = Some(self.movers.wake(&world.bodies, body));
                self.movers.link(Ends { a: index, b });
            }
        }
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
