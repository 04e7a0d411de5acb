//! The fault simulator: whole sessions in virtual time, on a network that misbehaves as a seed says.

mod derby;
mod outcome;
mod peer;
mod referee;
mod rig;
mod storm;
mod tap;
mod toy;
mod world;

pub use derby::{match_from, match_in, match_of_bots, vandalise};
pub use peer::Peer;
pub use rig::{Rig, Tampered};
pub use storm::{Weather, run_seed};
pub use tap::Tap;
pub use toy::{Toy, ToyState};
pub use world::{INTERNET, World, millis, seconds};
