//! The `[look]` table of a vehicle file.

use crumple_sim::DataError;
use serde::{Deserialize, Serialize};

/// The `[look]` table of a vehicle file.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct VehicleLook {}

impl VehicleLook {
    pub(super) fn validate(&self) -> Result<(), DataError> {
        Ok(())
    }
}
