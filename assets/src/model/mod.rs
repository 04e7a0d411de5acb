//! Imports the glTF model of a vehicle or an arena.
//!
//! A model is read once, on the machine that has it. What the simulation needs becomes ordinary fields of the
//! file, and what is drawn becomes a [`Geometry`] in the look. So no peer parses a stranger's glTF or images, and
//! a change to the naming rules changes no replay.
//!
//! This is how `crumple-graphics` gets its triangles, and no part of the stable API.

mod arena;
mod coating;
mod codec;
mod divide;
mod extent;
mod facet;
mod geometry;
mod gltf;
mod names;
mod outline;
mod pictures;
mod pieces;
mod settings;
mod vehicle;

pub(crate) use arena::ArenaImport;
pub use coating::Coating;
pub use geometry::{Corner, Face, Geometry, Member, Mesh};
pub use pictures::Pictures;
pub use pieces::pieces;
pub(crate) use vehicle::VehicleImport;

/// How much a model may hold.
#[derive(Clone, Copy)]
struct Limits {
    triangles: usize,
    /// No corner is further than this from the origin, along any axis.
    reach_m: f32,
}

impl Limits {
    const VEHICLE: Self = Self {
        triangles: 60_000,
        reach_m: 10.0,
    };
    const ARENA: Self = Self {
        triangles: 100_000,
        reach_m: 2000.0,
    };
}

/// What is wrong with a model, as the rest of a sentence that starts with its name.
type Cause = String;
