//! Crumple's stock content, and the compiler for content files.
//!
//! A file is compiled once, on the machine that has it, into a fixed-point definition for the simulation
//! and a [`look`] for presentation. Only the result travels, so floats here cannot cause a desync.
//!
//! The functions here know the stock and files. A [`Catalogue`] also knows packs, and compiles text.

mod arena;
mod catalogue;
mod check;
mod error;
mod file;
#[doc(hidden)]
pub mod glass;
#[doc(hidden)]
pub mod look;
#[doc(hidden)]
pub mod model;
mod pack;
mod paths;
mod props;
mod scenario;
mod scenery;
mod stock;
mod surfaces;
pub mod template;
mod terrain;
mod vehicle;

use std::path::Path;

pub use catalogue::{Catalogue, MAX_PACKS};
pub use check::{FileKind, Verdict};
use crumple_sim::{Arena, Vehicle};
pub use error::Error;
pub use pack::Pack;
pub use props::stock_props;
pub use scenario::Scenario;
pub use stock::{DEFAULT_ARENA, DEFAULT_VEHICLE, stock_arenas, stock_vehicles};

/// Compiles a stock vehicle, by its name in any letter case, or a vehicle file.
///
/// # Errors
/// If there is no such vehicle or file, or the file has a fault.
pub fn load_vehicle(name_or_path: &str) -> Result<Vehicle, Error> {
    Catalogue::default().load_vehicle(name_or_path)
}

/// Compiles a stock arena, by its name in any letter case, or an arena file.
///
/// # Errors
/// If there is no such arena or file, or the file has a fault.
pub fn load_arena(name_or_path: &str) -> Result<Arena, Error> {
    Catalogue::default().load_arena(name_or_path)
}

/// Does as [`Catalogue::check`], with no packs added.
///
/// # Errors
/// If a file cannot be read, or has a fault.
pub fn check_file(path: &Path) -> Result<Verdict, Error> {
    Catalogue::default().check(path)
}
