//! Crumple's stock content, and the compiler for content files.
//!
//! A file is compiled once, on the machine that has it, into a fixed-point definition for the simulation
//! and a [`look`] for presentation. Only the result travels, so floats here cannot cause a desync.

mod arena;
mod error;
mod file;
pub mod glass;
pub mod look;
mod paths;
mod props;
mod scenario;
mod scenery;
mod stock;
mod surfaces;
mod terrain;
mod vehicle;

use std::fmt;
use std::path::Path;

use crumple_sim::{Arena, Vehicle};
pub use error::Error;
pub use props::stock_props;
pub use scenario::Scenario;
pub use stock::{DEFAULT_ARENA, DEFAULT_VEHICLE, stock_arenas, stock_vehicles};

use crate::file::Source;
use crate::stock::Shelf;

/// Compiles a stock vehicle, by its name in any letter case, or a vehicle file.
///
/// # Errors
/// If there is no such vehicle or file, or the file has a fault.
pub fn load_vehicle(name_or_path: &str) -> Result<Vehicle, Error> {
    vehicle::compile(&Shelf::VEHICLES.open(name_or_path, Path::new(""))?)
}

/// Compiles a stock arena, by its name in any letter case, or an arena file.
///
/// # Errors
/// If there is no such arena or file, or the file has a fault.
pub fn load_arena(name_or_path: &str) -> Result<Arena, Error> {
    arena::compile(&Shelf::ARENAS.open(name_or_path, Path::new(""))?)
}

/// What a content file describes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum FileKind {
    /// Something to drive or tow.
    Vehicle,
    /// A place to play.
    Arena,
    /// A scripted test.
    Scenario,
}

impl fmt::Display for FileKind {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(match self {
            Self::Vehicle => "vehicle",
            Self::Arena => "arena",
            Self::Scenario => "scenario",
        })
    }
}

/// What is known of a file that can be used.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Verdict {
    /// What it describes.
    pub kind: FileKind,
    /// What its author may not have meant, each with the file and the line.
    pub warnings: Vec<String>,
}

/// Compiles a file of any kind, which it tells from the tables in it.
///
/// # Errors
/// If the file cannot be read, or has a fault.
pub fn check_file(path: &Path) -> Result<Verdict, Error> {
    let source = Source::read(path)?;
    let table = source.table()?;
    let has_any = |keys: &[&str]| keys.iter().any(|&key| table.contains_key(key));
    let (kind, warnings) = if has_any(&["body", "hull", "axle", "base"]) {
        vehicle::compile(&source)?;
        (FileKind::Vehicle, vehicle::warnings(&source)?)
    } else if has_any(&["terrain", "spawn", "spawn_ring"]) {
        arena::compile(&source)?;
        (FileKind::Arena, Vec::new())
    } else {
        Scenario::compile(&source)?;
        (FileKind::Scenario, Vec::new())
    };
    Ok(Verdict { kind, warnings })
}
