//! Rigid bodies: their storage, collision and the solver. It knows tyres and crumpling, but no cars.

mod bodies;
mod body;
mod collide;
mod movers;
mod plots;
mod sleep;
mod solver;
mod touch;

pub(crate) use bodies::{Bodies, MAX_BODIES};
pub(crate) use body::{Body, BodyKind, box_inertia};
pub(crate) use collide::{Cell, Collider, Manifold, ManifoldPoint, collide, collide_with_ground};
pub(crate) use movers::{Ends, Mover, Movers};
pub(crate) use solver::{Contact, Hitch, Solver, Strut, Tread, Tyre, TyreImpulses};
pub(crate) use touch::{Other, PairKey, Touch, TouchIndex, Touches};

use crate::math::{Fx, fx};

pub(crate) const GRAVITY_MPS2: Fx = fx!(9.81);

/// Ticks in a second, as a factor or a divisor.
pub(crate) const TICK_HZ: i64 = crate::TICKS_PER_SECOND as i64;

/// The nearest whole number of ticks to a time that has been checked against its limits.
pub(crate) fn ticks_in(seconds: Fx) -> u32 {
    (seconds * TICK_HZ).round().to_num()
}

/// A crash at 56 km/h then lasts 14 substeps, enough to follow the force as it grows.
const SUBSTEPS: i64 = 4;
const SUBSTEP_HZ: i64 = TICK_HZ * SUBSTEPS;

/// The smallest distance that matters. The tolerances of rigid contact derive from it.
pub(crate) const SLOP_M: Fx = fx!(0.005);

/// Bodies at rest this near to each other are in contact.
pub(crate) const NEAR_M: Fx = Fx::from_bits(SLOP_M.to_bits() * 4);
