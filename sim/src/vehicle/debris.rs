//! What comes off a car becomes a body of its own.

use crate::math::{Bounds, Fx, Quat, Vec3, fx};
use crate::physics::{Body, BodyKind};
use crate::state::World;
use crate::{CarId, Piece};

/// Beyond this many, the oldest piece goes.
pub(crate) const MAX_DEBRIS: usize = 48;

/// Bent metal springs away from the car this fast.
const SPRING_MPS: Fx = fx!(2);
const FRICTION: Fx = fx!(0.7);

impl World {
    /// Sets a piece loose. `place` is its box in body space, before it is turned about its centre.
    pub(super) fn shed(
        &mut self,
        from: CarId,
        piece: Piece,
        place: &Bounds,
        turn: Quat,
        mass_kg: Fx,
    ) {
        if self.debris.len() == MAX_DEBRIS {
            self.bodies.remove(self.debris.remove(0));
        }
        let (car, owner) = (&self.cars[from], *self.body_of(from));
        let kind = BodyKind::Debris {
            from,
            seat: car.seat,
            model: car.model,
            piece,
            since_tick: self.tick,
        };
        let arm = owner.rotation.basis().to_world(place.centre());
        let away = (arm.direction().unwrap_or_default() + Vec3::Y) * SPRING_MPS;
        let body = Body {
            position: owner.position + arm,
            rotation: owner.rotation * turn,
            velocity: (owner.velocity_at(owner.position + arm) + away).capped(fx!(100)),
            spin: owner.spin + Vec3::Y.cross(away),
            ..Body::solid_box(kind, mass_kg, place.size(), FRICTION)
        };
        self.debris.push(self.bodies.add(body));
    }
}
