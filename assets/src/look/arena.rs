//! The `[look]` table of an arena file.

use crumple_sim::DataError;
use serde::{Deserialize, Serialize};

/// The `[look]` table of an arena file.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct ArenaLook {}

impl ArenaLook {
    pub(super) fn validate(&self) -> Result<(), DataError> {
        Ok(())
    }
}
