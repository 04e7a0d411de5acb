//! The commands for people who make content.

use std::path::PathBuf;

use clap::{Args, Subcommand};

#[derive(Args)]
pub(crate) struct Check {
    /// The files to check, or the folders of packs
    #[arg(value_name = "FILE", required = true)]
    pub files: Vec<PathBuf>,
}

#[derive(Args)]
pub(crate) struct Garage {
    /// A name from `crumple packs`, or a file
    #[arg(default_value = crumple_assets::DEFAULT_VEHICLE)]
    pub vehicle: String,
}

#[derive(Subcommand)]
pub(crate) enum New {
    /// Write NAME.toml, a commented copy of a built-in vehicle
    Vehicle {
        /// What to call it; it may have a folder in front
        name: PathBuf,
        /// The built-in vehicle to copy
        #[arg(long, value_name = "STOCK", default_value = crumple_assets::DEFAULT_VEHICLE)]
        from: String,
    },
    /// Write NAME.toml, a commented copy of a built-in arena
    Arena {
        /// What to call it; it may have a folder in front
        name: PathBuf,
        /// The built-in arena to copy
        #[arg(long, value_name = "STOCK", default_value = crumple_assets::DEFAULT_ARENA)]
        from: String,
    },
    /// Install a copy of the example pack in the data folder, to play or to change
    Pack {
        /// What to call it
        name: String,
    },
}
