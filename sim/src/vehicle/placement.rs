//! Where a car can stand, and its pose there.

use super::Drivetrain;
use crate::content::Model;
use crate::definition::{Checker, Terrain};
use crate::math::{Bounds, Face, Fx, Quat, RADIANS_PER_DEGREE, Vec3, fx};
use crate::physics::{Body, BodyKind, SLOP_M};
use crate::state::World;
use crate::{CarId, Content, ContentHash, DataError, SeatId};

/// The free space that a car needs all round it.
const ELBOW_ROOM_M: Fx = fx!(0.4);

/// How a scenario's car begins. Angles are in degrees.
#[derive(Clone, Copy, Debug)]
#[doc(hidden)]
pub struct Start {
    pub vehicle: ContentHash,
    pub at: [Fx; 2],
    pub heading: Fx,
    pub pitch: Fx,
    pub roll: Fx,
    pub height: Fx,
    pub course: Fx,
    pub speed_kmh: Fx,
    pub climb: Fx,
    pub spin: Vec3,
    pub towed_by: Option<CarId>,
}

impl Start {
    /// Checks the values against their limits.
    pub fn check(&self, check: &Checker) -> Result<(), DataError> {
        check.place(self.at)?;
        for (name, angle) in [
            ("heading", self.heading),
            ("pitch", self.pitch),
            ("roll", self.roll),
            ("course", self.course),
        ] {
            check.angle(name, angle)?;
        }
        check.number("height", self.height, "0", "200")?;
        check.number("speed_kmh", self.speed_kmh, "-300", "300")?;
        check.number("climb", self.climb, "-50", "50")?;
        check.vector("spin", self.spin, "-1000", "1000")
    }

    pub(super) fn body(&self, model: &Model, terrain: &Terrain) -> Body {
        let tilt = terrain.tilt(self.at);
        let mut body = standing(
            model,
            terrain,
            self.at,
            Quat::from_degrees(self.heading, self.pitch, self.roll),
        );
        let course = (tilt * Quat::from_degrees(self.course, Fx::ZERO, Fx::ZERO))
            .basis()
            .forward();
        body.position.y += self.height;
        body.velocity = course * (self.speed_kmh / fx!(3.6)) + Vec3::Y * self.climb;
        body.spin = self.spin * RADIANS_PER_DEGREE;
        body
    }
}

/// A car at rest with the centre of its footprint at `at`, on whatever `attitude` makes lowest.
pub(super) fn standing(model: &Model, terrain: &Terrain, at: [Fx; 2], attitude: Quat) -> Body {
    let (definition, turned) = (&model.definition, attitude.basis());
    let lowest_of = |bounds: Bounds| bounds.placed(Vec3::ZERO, &turned).min.y;
    let hulls = definition
        .hulls
        .iter()
        .map(|hull| lowest_of(hull.bounds) - SLOP_M);
    let wheels = model.wheels.iter().map(|wheel| {
        let hub = model.to_model_space(wheel.hub);
        turned.to_world(hub).y - wheel.axle.radius * Vec3::Y.flattened(turned.right()).length()
    });
    let middle = turned.to_world(definition.bounds().centre());
    let foot = Vec3 {
        y: hulls.chain(wheels).min().unwrap_or_default(),
        ..middle
    };
    let tilt = terrain.tilt(at);
    let centre = tilt
        .basis()
        .to_world(turned.to_world(definition.body.centre_of_mass) - foot);
    Body {
        position: Vec3::new(at[0], terrain.height(at), at[1]) + centre,
        rotation: tilt * attitude,
        ..Body::new(
            BodyKind::Car(CarId(0)),
            model.mass_kg(),
            model.inertia,
            model.outline,
            definition.body.friction,
        )
    }
}

/// Whether the ground is as far below each corner of a car as below its middle, so that nothing can beach it.
pub(super) fn lies_evenly(body: &Body, terrain: &Terrain) -> bool {
    const UNEVEN_M: Fx = fx!(0.25);
    let basis = body.rotation.basis();
    let clearance_m = |point: Vec3| point.y - terrain.height_under(point);
    Face::TOP.corners().into_iter().all(|corner| {
        let point = body.position + basis.to_world(body.outline.corner(corner).level());
        clearance_m(point).dist(clearance_m(body.position)) < UNEVEN_M
    })
}

/// A trailer in line behind its tow car, and moving with it. The points are in each one's body space.
pub(super) fn behind(
    tow_car: &Body,
    model: &Model,
    terrain: &Terrain,
    [coupling, ball]: [Vec3; 2],
) -> Body {
    let basis = tow_car.rotation.basis();
    let ball = tow_car.position + basis.to_world(ball);
    let guess = ball - basis.to_world(coupling);
    let mut body = standing(model, terrain, [guess.x, guess.z], level(tow_car.rotation));
    let error = ball - body.position - body.rotation.basis().to_world(coupling);
    body.position += Vec3 {
        y: error.y.max(Fx::ZERO),
        ..error
    };
    Body {
        velocity: tow_car.velocity,
        ..body
    }
}

/// Upright, with the same heading.
pub(super) fn level(rotation: Quat) -> Quat {
    Quat::facing(rotation.basis().forward())
}

impl World {
    /// Stands a seat's car and its trailer somewhere, rolling, within the limits of a [`Start`].
    pub(crate) fn put(
        &mut self,
        content: &Content,
        seat: SeatId,
        at_mm: [i32; 2],
        heading_deg: i16,
        speed_kmh: i16,
    ) {
        let Some(car) = self.seats.get(seat).map(|seat| seat.car) else {
            return;
        };
        self.uncouple(car);
        let (model, terrain) = (
            content.model(self.cars[car].model),
            &content.arena().data().definition.terrain,
        );
        let at = at_mm.map(|mm| Fx::from_num(mm.clamp(-5_000_000, 5_000_000)) / 1000);
        let attitude = Quat::from_degrees(Fx::from_num(heading_deg % 360), Fx::ZERO, Fx::ZERO);
        let speed_mps = Fx::from_num(speed_kmh.clamp(-300, 300)) / fx!(3.6);
        let mut body = standing(model, terrain, at, attitude);
        body.velocity = body.rotation.basis().forward() * speed_mps;
        let rig: Vec<_> = [car].into_iter().chain(self.cars[car].trailer).collect();
        self.place_rig(content, &rig, &body);
        self.cars[car].drivetrain = Drivetrain::warm(model, speed_mps);
    }

    /// Whether a car could be put here out of every hazard's way, and meet nothing but its own rig and
    /// small debris.
    pub(super) fn is_clear_for(
        &self,
        content: &Content,
        model: &Model,
        body: &Body,
        own: &[CarId],
    ) -> bool {
        let mut outline = body.outline.grown(ELBOW_ROOM_M);
        // It may straddle whatever passes under its floor.
        outline.min.y = model.to_body_space(model.definition.bounds().min).y;
        let space = Body { outline, ..*body };
        let matters = |other: &Body| match other.kind {
            BodyKind::Car(car) => !own.contains(&car),
            BodyKind::Debris { .. } => false,
            _ => true,
        };
        self.is_clear_of_bodies(&space, matters)
            && self.is_clear_of_arena(content.arena().data(), &space)
    }
}
