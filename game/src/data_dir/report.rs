//! A desync report. It holds states as plain JSON, so any version of the game can compare two.

use std::path::Path;

use crumple_net::{Derby, DesyncReport, Tick};
use serde::{Deserialize, Serialize};
use serde_json::{Value, to_value};

use super::stored::Stored;
use crate::failure::Failure;

#[derive(Serialize, Deserialize)]
pub(crate) struct Report {
    simulation_version: u32,
    pub tick: Tick,
    /// The name of the peer on the other side.
    peer: String,
    /// Whether the writer had to take the other side's state.
    outvoted: bool,
    /// Of the steps that led to `tick`, oldest first.
    inputs: Value,
    pub ours: Value,
    /// `None` if it could not be fetched.
    pub theirs: Option<Value>,
}

impl Stored for Report {
    const FORMAT: &str = "crumple desync report";
    const VERSION: u32 = 1;
}

impl Report {
    pub(crate) fn of(desync: &DesyncReport<Derby>) -> Result<Self, Failure> {
        let failed = |cause| Failure::Run(format!("cannot make a desync report: {cause}"));
        Ok(Self {
            simulation_version: crumple_sim::VERSION,
            tick: desync.tick,
            peer: desync.peer.clone(),
            outvoted: desync.outvoted,
            inputs: to_value(&desync.inputs).map_err(failed)?,
            ours: to_value(&*desync.ours).map_err(failed)?,
            theirs: desync
                .theirs
                .as_deref()
                .map(to_value)
                .transpose()
                .map_err(failed)?,
        })
    }

    pub(crate) fn read(path: &Path) -> Result<Self, Failure> {
        Self::load(path)
    }
}
