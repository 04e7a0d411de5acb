//! Makes glTF models: small ones for tests, and the example pack's car.

pub mod coupe;
mod file;
pub mod shapes;

pub use file::{Gltf, png};
