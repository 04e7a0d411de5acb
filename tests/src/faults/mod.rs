//! The fault simulator: whole sessions in virtual time, on a network that misbehaves as a seed says.

mod referee;
mod rig;
mod storm;
mod toy;
mod world;

pub use rig::{Rig, Tampered};
pub use storm::{Weather, run_seed};
pub use toy::{Toy, ToyState};
pub use world::{Peer, World, millis, seconds};
