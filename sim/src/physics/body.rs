//! A rigid body.

use serde::{Deserialize, Serialize};

use super::sleep::Drowse;
use super::{NEAR_M, TICK_HZ};
use crate::math::{Bounds, Fx, Mat3, Quat, Reach, Vec3, fx, ratio, sqrt};
use crate::{CarId, ModelId, Piece, PropId, SeatId};

/// With these caps, no product in the solver comes near overflow.
pub(super) const TOP_SPEED_MPS: Fx = fx!(110);
pub(super) const TOP_SPIN_RADPS: Fx = fx!(35);
const FURTHEST_M: Fx = fx!(500000);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum BodyKind {
    Car(CarId),
    Prop(PropId),
    Rubble {
        prop: PropId,
        piece: u8,
        since_tick: u32,
    },
    /// Never in the state: it is made afresh for each tick.
    Hazard,
    Debris {
        from: CarId,
        seat: SeatId,
        model: ModelId,
        piece: Piece,
        since_tick: u32,
    },
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Body {
    pub(crate) kind: BodyKind,
    /// The centre of mass, which is the origin of body space.
    pub(crate) position: Vec3,
    pub(crate) rotation: Quat,
    pub(crate) velocity: Vec3,
    /// About the world's axes.
    pub(crate) spin: Vec3,
    pub(crate) inverse_mass: Fx,
    pub(crate) inverse_inertia: Vec3,
    /// Holds the whole body. Unless it has a shell, this box is its shape.
    pub(crate) outline: Bounds,
    pub(crate) friction: Fx,
    pub(crate) asleep: bool,
    pub(crate) drowse: Drowse,
}

/// A new piece passes through what it came off for this long, to get clear of it.
const CLEARING_TICKS: u32 = 40;

fn is_fresh(since_tick: u32, tick: u32) -> bool {
    tick.wrapping_sub(since_tick) < CLEARING_TICKS
}

/// The inertia of a solid box about its own axes.
pub(crate) fn box_inertia(mass_kg: Fx, size: Vec3) -> Vec3 {
    let squares = size.scaled(size);
    Vec3::new(
        squares.y + squares.z,
        squares.x + squares.z,
        squares.x + squares.y,
    ) * (mass_kg / 12)
}

impl Body {
    /// Awake and still, at the origin.
    pub(crate) fn new(
        kind: BodyKind,
        mass_kg: Fx,
        inertia: Vec3,
        outline: Bounds,
        friction: Fx,
    ) -> Self {
        Self {
            kind,
            position: Vec3::ZERO,
            rotation: Quat::IDENTITY,
            velocity: Vec3::ZERO,
            spin: Vec3::ZERO,
            inverse_mass: mass_kg.recip(),
            inverse_inertia: inertia.map(Fx::recip),
            outline,
            friction,
            asleep: false,
            drowse: Drowse::default(),
        }
    }

    pub(crate) fn solid_box(kind: BodyKind, mass_kg: Fx, size: Vec3, friction: Fx) -> Self {
        Self::new(
            kind,
            mass_kg,
            box_inertia(mass_kg, size),
            Bounds::around(Vec3::ZERO, size / 2),
            friction,
        )
    }

    pub(crate) fn car(&self) -> Option<CarId> {
        match self.kind {
            BodyKind::Car(car) => Some(car),
            _ => None,
        }
    }

    pub(crate) fn prop(&self) -> Option<PropId> {
        match self.kind {
            BodyKind::Prop(prop) => Some(prop),
            _ => None,
        }
    }

    pub(crate) fn came_off(&self, other: &Body) -> bool {
        matches!(self.kind, BodyKind::Debris { from, .. } if other.car() == Some(from))
    }

    /// Whether this is a piece that is still getting clear of `other`.
    pub(crate) fn is_clearing(&self, other: &Body, tick: u32) -> bool {
        match self.kind {
            BodyKind::Debris { since_tick, .. } => {
                self.came_off(other) && is_fresh(since_tick, tick)
            }
            _ => other.prop().is_some_and(|prop| self.is_leaving(prop, tick)),
        }
    }

    /// Whether this is a piece that is still getting clear of a prop.
    pub(crate) fn is_leaving(&self, from: PropId, tick: u32) -> bool {
        matches!(self.kind, BodyKind::Rubble { prop, since_tick, .. } if prop == from && is_fresh(since_tick, tick))
    }

    /// The change of a point's speed that a unit impulse there makes, along the impulse.
    pub(crate) fn inverse_mass_at(&self, point: Vec3, direction: Vec3) -> Fx {
        let arm = self
            .rotation
            .basis()
            .to_local((point - self.position).cross(direction));
        self.inverse_mass + arm.scaled(arm).dot(self.inverse_inertia)
    }

    /// Applies an impulse at a point in the world.
    pub(crate) fn push(&mut self, point: Vec3, impulse: Vec3) {
        let basis = self.rotation.basis();
        let torque = basis.to_local((point - self.position).cross(impulse));
        self.velocity += impulse * self.inverse_mass;
        self.spin += basis.to_world(torque.scaled(self.inverse_inertia));
    }

    pub(crate) fn wake(&mut self) {
        (self.asleep, self.drowse) = (false, Drowse::default());
    }

    /// Whether it leans more than 60 degrees.
    pub(crate) fn is_overturned(&self) -> bool {
        self.rotation.basis().up().y < fx!(0.5)
    }

    /// Whether it sleeps, or has begun its wait for sleep.
    pub(super) fn is_drowsy(&self) -> bool {
        self.asleep || self.drowse.has_begun()
    }

    #[inline]
    pub(crate) fn velocity_at(&self, point: Vec3) -> Vec3 {
        self.velocity + self.spin.cross(point - self.position)
    }

    /// A bound on how fast spin moves any point of the body.
    #[inline]
    pub(crate) fn swing_mps(&self) -> Fx {
        self.spin.length() * self.outline.max.zip(-self.outline.min, Fx::max).length()
    }

    /// Everywhere that it may get to in the next tick.
    pub(crate) fn reach(&self) -> Reach {
        let now = self.outline.placed(self.position, &self.rotation.basis());
        let swept = now.joined(&now.shifted(self.velocity / TICK_HZ));
        // A hit can turn some of its speed aside within the tick.
        let astray_mps = self.swing_mps() + self.velocity.length() / 2;
        Reach::new(&swept.grown(NEAR_M + astray_mps / TICK_HZ))
    }

    /// Ends a tick in which the solver moved it by `shift` and turned it by `turn`.
    pub(super) fn advance(&mut self, basis: &Mat3, shift: Vec3, turn: Vec3) {
        self.position = (self.position + shift).map(|far| far.clamp(-FURTHEST_M, FURTHEST_M));
        let (start, inverse) = (self.rotation, self.inverse_inertia);
        self.rotation = start.turned(turn);
        let is_a_cube = inverse.x == inverse.y && inverse.y == inverse.z;
        if !is_a_cube && self.spin.is_longer_than(fx!(0.2)) {
            self.precess(basis, start, turn);
        }
    }

    /// The solver holds inertia fixed for a tick, but it is angular momentum that is conserved. One step
    /// of Heun's method follows the spin as the body turns under it; any energy gained is taken back.
    fn precess(&mut self, basis: &Mat3, start: Quat, turn: Vec3) {
        const MOST_SLENDER: Fx = fx!(10000);
        // Only the proportions of the inertia matter, and with those nothing overflows at any mass.
        let Vec3 { x, y, z } = self.inverse_inertia;
        let agility = self
            .inverse_inertia
            .map(|inverse| ratio(inverse, x.min(y).min(z)).min(MOST_SLENDER));
        let momentum = basis.to_world(basis.to_local(self.spin).zip(agility, ratio));
        let spin_at = |rotation: Quat| {
            let basis = rotation.basis();
            basis.to_world(basis.to_local(momentum).scaled(agility))
        };
        let drift = (spin_at(self.rotation) - self.spin).capped(TOP_SPIN_RADPS);
        self.rotation = start.turned(turn + drift / (2 * TICK_HZ));
        let spin = spin_at(self.rotation);
        let (before, after) = (self.spin.dot(momentum), spin.dot(momentum));
        let kept = if after > before {
            spin * sqrt(ratio(before, after))
        } else {
            spin
        };
        self.spin = kept.capped(TOP_SPIN_RADPS);
    }

    /// Whether a body from outside is within what the solver can handle.
    pub(super) fn is_valid(&self) -> bool {
        const HEAVIEST_INVERSE_KG: Fx = fx!(0.00002);
        self.position.fits(FURTHEST_M + fx!(100))
            && self.drowse.is_within(FURTHEST_M * 2)
            && self.rotation.is_unit()
            && self.velocity.fits(TOP_SPEED_MPS * 4)
            && self.spin.fits(TOP_SPIN_RADPS * 2)
            && (HEAVIEST_INVERSE_KG..=Fx::ONE).contains(&self.inverse_mass)
            && (0..3).all(|axis| (Fx::DELTA..=fx!(1000)).contains(&self.inverse_inertia[axis]))
            && self.outline.is_within(fx!(25))
            && (Fx::ZERO..=fx!(2)).contains(&self.friction)
    }
}
