//! What `crumple-assets` compiles content files into.
//!
//! This is the interface between two crates that are released together, and no part of the stable API.
//! Definitions keep the names and units of the files, so that one set of limits serves a modder's typo
//! and a peer's bytes alike.

mod arena;
mod check;
mod checkpoint;
mod hazard;
mod prop;
mod vehicle;
mod vehicle_limits;

pub use arena::*;
pub use check::Checker;
pub use checkpoint::Checkpoint;
pub use hazard::*;
pub use prop::*;
pub use vehicle::*;

pub use crate::math::{Bounds, Curve, Fx, Quat, Vec3};
pub use crate::vehicle::Start;

/// The most bytes of presentation that a model or an arena may carry.
pub const MAX_LOOK_BYTES: usize = 4 << 20;
