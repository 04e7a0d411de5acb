//! Fixed-point maths. Every result is the same on every processor.

#![allow(
    missing_docs,
    reason = "public only for the content compiler; the names say it all"
)]

mod bits;
mod bounds;
mod curve;
mod number;
mod random;
mod reach;
mod reach_tree;
mod rotation;
mod scalar;
mod vector;

pub(crate) use bits::places_in;
pub use bounds::Bounds;
pub(crate) use bounds::{Face, Faces};
pub use curve::Curve;
pub use number::Fx;
pub(crate) use random::Random;
pub(crate) use reach::Reach;
pub(crate) use reach_tree::ReachTree;
pub(crate) use rotation::Mat3;
pub use rotation::Quat;
pub(crate) use scalar::{
    RADIANS_PER_DEGREE, TAU, approach, fx, hypot, inverse, lerp, ramp, ratio, signed_like, sin_cos,
    sqrt, within,
};
pub use vector::Vec3;
