//! The `[sound]` table of a vehicle file.

use crumple_sim::DataError;
use serde::{Deserialize, Serialize};

/// The `[sound]` table of a vehicle file.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct VehicleSound {}

impl VehicleSound {
    pub(super) fn validate(&self) -> Result<(), DataError> {
        Ok(())
    }
}
