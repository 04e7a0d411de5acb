//! Puts cars into the world: new or reset.

use arrayvec::ArrayVec;

use super::placement::{Start, behind, level, lies_evenly, standing};
use super::{Car, Counts, Drivetrain, Wheel};
use crate::content::Model;
use crate::crush::Shell;
use crate::event::{EventKind, Happening};
use crate::math::{Fx, Quat, TAU, Vec3, fx, sin_cos};
use crate::physics::{Body, BodyKind};
use crate::shared::Shared;
use crate::state::World;
use crate::{CarId, Content, ContentHash, MAX_SEATS, ModelId, SeatId};

/// A driven car, then its trailer if it has one.
type Rig<T> = ArrayVec<T, 2>;

impl World {
    /// Gives a seat new cars at a starting place, in place of any that it had, and names the one to drive.
    pub(crate) fn spawn_rig(
        &mut self,
        content: &Content,
        seat: SeatId,
        vehicle: ContentHash,
    ) -> CarId {
        let counts = self
            .seats
            .get(seat)
            .map_or(Counts::default(), |seat| self.cars[seat.car].counts);
        let counts = Counts {
            repairs: counts.repairs.wrapping_add(1),
            washes: counts.washes.wrapping_add(1),
            ..counts
        };
        let mut old_ids = self
            .rig(seat)
            .inspect(|&car| self.remove_car(car))
            .collect::<Rig<_>>()
            .into_iter();
        let mut rig = Rig::new();
        for id in [true, false].map(|tow_car| ModelId { vehicle, tow_car }) {
            if content.find_model(id).is_some() {
                let car = old_ids.next().unwrap_or_else(|| self.cars.first_free());
                self.add_car(content, car, seat, id, counts);
                rig.push(car);
            }
        }
        if let [tow_car, trailer] = rig[..] {
            self.couple(trailer, tow_car);
        }
        let body = self.starting_place(content, &rig);
        self.place_rig(content, &rig, &body);
        rig[0]
    }

    pub(crate) fn start_car(&mut self, content: &Content, seat: SeatId, start: &Start) -> CarId {
        let (car, id) = (
            self.cars.first_free(),
            ModelId {
                vehicle: start.vehicle,
                tow_car: false,
            },
        );
        let (model, terrain) = (
            content.model(id),
            &content.arena().data().definition.terrain,
        );
        self.add_car(content, car, seat, id, Counts::default());
        let mut body = start.body(model, terrain);
        let is_free = |&tow_car: &CarId| {
            tow_car != car
                && self
                    .cars
                    .get(tow_car)
                    .is_some_and(|car| car.trailer.is_none())
        };
        if let Some(tow_car) = start.towed_by.filter(is_free)
            && let Some(points) = self.hitch_points(content, car, tow_car)
        {
            body = behind(self.body_of(tow_car), model, terrain, points);
            self.couple(car, tow_car);
        }
        let speed_mps = self.place(model, car, &body);
        self.cars[car].drivetrain = Drivetrain::warm(model, speed_mps);
        car
    }

    /// Stands a car on its wheels at the nearest clear spot, with its damage.
    pub(super) fn reset(&mut self, content: &Content, car: CarId) {
        const RINGS: i64 = 4;
        const SPOTS_IN_A_RING: i64 = 8;
        const RING_SPACING_M: Fx = fx!(4.25);
        self.uncouple(car);
        let rig: Rig<_> = [car].into_iter().chain(self.cars[car].trailer).collect();
        let (model, arena, from) = (
            content.model(self.cars[car].model),
            content.arena().data(),
            *self.body_of(car),
        );
        let middle = from.position + from.rotation.turn(model.outline.centre());
        let racing = self.racing_attitude(content, self.cars[car].seat);
        let attitude = racing.unwrap_or_else(|| level(from.rotation));
        let rings = (1..=RINGS).flat_map(|ring| (0..SPOTS_IN_A_RING).map(move |spot| (ring, spot)));
        // A car that is stuck on its wheels would only be stuck again where it stands.
        let in_place = from.is_overturned().then_some((0, 0));
        let mut spots = in_place.into_iter().chain(rings).map(|(ring, spot)| {
            let ((sin, cos), radius_m) =
                (sin_cos(TAU * spot / SPOTS_IN_A_RING), RING_SPACING_M * ring);
            let at = [middle.x + sin * radius_m, middle.z + cos * radius_m];
            standing(model, &arena.definition.terrain, at, attitude)
        });
        // The far side of a wall is no place to be rescued to.
        let near = spots.find(|body| {
            arena.is_open_between(from.position, body.position)
                && lies_evenly(body, &arena.definition.terrain)
                && self.has_room(content, &rig, body)
        });
        let body = near.unwrap_or_else(|| self.starting_place(content, &rig));
        self.place_rig(content, &rig, &body);
        self.events
            .push(Happening::at(body.position, EventKind::Reset { car }));
    }

    /// Adds a car far below the world, for [`Self::place`] to move.
    fn add_car(
        &mut self,
        content: &Content,
        car: CarId,
        seat: SeatId,
        id: ModelId,
        counts: Counts,
    ) {
        let model = content.model(id);
        let body = Body::new(
            BodyKind::Car(car),
            model.mass_kg(),
            model.inertia,
            model.outline,
            Fx::ZERO,
        );
        let body = self.bodies.add(Body {
            position: Vec3::Y * fx!(-1000),
            ..body
        });
        self.cars
            .insert(car, Car::new(seat, id, model, body, counts));
        self.shells
            .insert(car, Shared::new(Shell::new(&model.profile)));
    }

    fn remove_car(&mut self, id: CarId) {
        self.cars[id]
            .trailer
            .into_iter()
            .chain([id])
            .for_each(|trailer| self.uncouple(trailer));
        self.shells.remove(id);
        if let Some(car) = self.cars.remove(id) {
            self.bodies.remove(car.body);
        }
    }

    /// Moves a car, and gives its forward speed there.
    fn place(&mut self, model: &Model, id: CarId, body: &Body) -> Fx {
        let car = &mut self.cars[id];
        let speed_mps = body.velocity.dot(body.rotation.basis().forward());
        for (wheel, mount) in car.wheels.iter_mut().zip(&model.wheels) {
            *wheel = Wheel {
                attached: wheel.attached,
                hub: wheel.hub,
                rim_mps: speed_mps,
                ..Wheel::new(mount)
            };
        }
        (car.stuck_ticks, car.trail, car.reset_in_ticks) = Default::default();
        car.counts.placements = car.counts.placements.wrapping_add(1);
        self.bodies.wake_around(car.body);
        self.bodies.set(
            car.body,
            &Body {
                kind: BodyKind::Car(id),
                ..*body
            },
        );
        speed_mps
    }

    /// The bodies of a rig whose first car is at `first`.
    fn poses(&self, content: &Content, rig: &[CarId], first: &Body) -> Rig<Body> {
        let trailer = rig.get(1).and_then(|&trailer| {
            let (model, terrain) = (
                content.model(self.cars[trailer].model),
                &content.arena().data().definition.terrain,
            );
            Some(behind(
                first,
                model,
                terrain,
                self.hitch_points(content, trailer, rig[0])?,
            ))
        });
        [*first].into_iter().chain(trailer).collect()
    }

    pub(super) fn place_rig(&mut self, content: &Content, rig: &[CarId], first: &Body) {
        for (&car, body) in rig.iter().zip(&self.poses(content, rig, first)) {
            self.place(content.model(self.cars[car].model), car, body);
        }
    }

    fn has_room(&self, content: &Content, rig: &[CarId], first: &Body) -> bool {
        const LEAST_LEVEL: Fx = fx!(0.85);
        rig.iter()
            .zip(&self.poses(content, rig, first))
            .all(|(&car, body)| {
                let model = content.model(self.cars[car].model);
                body.rotation.basis().up().y > LEAST_LEVEL
                    && self.is_clear_for(content, model, body, rig)
            })
    }

    /// A racer's place on the grid, or else the clear spawn point that is furthest from other cars, give or
    /// take a whim. If none is clear, the car drops in from above.
    fn starting_place(&mut self, content: &Content, rig: &[CarId]) -> Body {
        const FAR_ENOUGH_M: Fx = fx!(60);
        const WHIM_M: i64 = 3;
        const STOREY_M: Fx = fx!(2);
        let (model, arena) = (
            content.model(self.cars[rig[0]].model),
            &content.arena().data().definition,
        );
        let on_the_grid = (self.grid(content, self.cars[rig[0]].seat))
            .map(|(at, attitude)| standing(model, &arena.terrain, at, attitude))
            .find(|body| self.has_room(content, rig, body));
        if let Some(body) = on_the_grid {
            return body;
        }
        let mut places = Vec::with_capacity(arena.spawns.len());
        for spawn in &arena.spawns {
            let body = standing(
                model,
                &arena.terrain,
                spawn.at,
                Quat::from_degrees(spawn.heading, Fx::ZERO, Fx::ZERO),
            );
            let others = self.cars.iter().filter(|(id, _)| !rig.contains(id));
            let gaps = others
                .map(|(_, car)| (self.bodies.get(car.body).position - body.position).length());
            places.push((
                gaps.fold(FAR_ENOUGH_M, Fx::min) + self.random.share() * WHIM_M,
                body,
            ));
        }
        places.sort_by_key(|&(merit, _)| -merit);
        let best = places[0].1;
        let raised = |storey: i64| Body {
            position: best.position + Vec3::Y * (STOREY_M * storey),
            ..best
        };
        let storeys = (1..=i64::from(MAX_SEATS)).map(raised);
        let mut candidates = places.iter().map(|&(_, body)| body).chain(storeys);
        candidates
            .find(|body| self.has_room(content, rig, body))
            .unwrap_or(best)
    }
}
