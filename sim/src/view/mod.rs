//! All that presentation sees of a match: a [`Stage`] of what exists, a [`Frame`] for each tick, and
//! [`Event`]s. This is the only place where numbers become floats, and none goes back.
//!
//! Later versions add fields and variants, so these types are `non_exhaustive`. To make one outside the
//! simulation, as a replay does, start from its `Default` and assign the fields. A [`Mark`], and the phase of
//! an engine, a part or a pane, will always be one of three.

#![allow(
    clippy::disallowed_types,
    clippy::float_arithmetic,
    reason = "the edge of the simulation"
)]

mod capture_frame;
mod capture_props;
mod capture_stage;
mod events;
mod frame;
mod lattice;
mod props;
mod round;
mod stage;

pub use events::{Event, EventQueue, Mark};
pub use frame::*;
pub use lattice::{LatticeView, NodeView};
pub use props::*;
pub use round::*;
pub use stage::*;

pub use crate::event::{EventKind, Obstacle};
use crate::math::{Bounds, Fx, Quat, Vec3};

/// A turn followed by a shift.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Pose {
    /// The shift.
    pub position: [f32; 3],
    /// The turn, as a quaternion: x, y, z, w.
    pub rotation: [f32; 4],
}

impl Default for Pose {
    /// No turn and no shift.
    fn default() -> Self {
        Self {
            position: [0.0; 3],
            rotation: [0.0, 0.0, 0.0, 1.0],
        }
    }
}

/// A box along the axes of its space.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Box3 {
    /// Its lowest corner.
    pub min: [f32; 3],
    /// Its highest corner.
    pub max: [f32; 3],
}

fn float(value: Fx) -> f32 {
    value.to_bits() as f32 / Fx::ONE.to_bits() as f32
}

fn floats(vector: Vec3) -> [f32; 3] {
    [vector.x, vector.y, vector.z].map(float)
}

fn pose(position: Vec3, rotation: Quat) -> Pose {
    let [x, y, z] = floats(rotation.vector);
    Pose {
        position: floats(position),
        rotation: [x, y, z, float(rotation.scalar)],
    }
}

fn box3(bounds: &Bounds) -> Box3 {
    Box3 {
        min: floats(bounds.min),
        max: floats(bounds.max),
    }
}
