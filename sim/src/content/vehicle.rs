//! A compiled vehicle.

use std::fmt;
use std::sync::Arc;

use super::Model;
use crate::definition::{Checker, VehicleDefinition};
use crate::{ContentHash, DataError, encoding};

/// A vehicle that a player can pick. Cloning it is cheap.
#[derive(Clone)]
pub struct Vehicle(Arc<VehicleData>);

struct VehicleData {
    hash: ContentHash,
    bytes: Vec<u8>,
    model: Model,
    tow_car: Option<Model>,
}

impl Vehicle {
    #[doc(hidden)]
    pub fn new(definition: VehicleDefinition) -> Result<Self, DataError> {
        let check = Checker::default();
        definition.model.check(&check)?;
        if let Some(tow_car) = &definition.tow_car {
            tow_car.check(&check.table("tow_car"))?;
            let fits = tow_car.body.hitch.is_some() && definition.model.coupling.is_some();
            check
                .table("coupling")
                .require("tow_car", fits, "has no hitch")?;
        }
        let bytes = encoding::encode_versioned(&definition);
        Ok(Self(Arc::new(VehicleData {
            hash: super::hash_of(&bytes),
            bytes,
            model: Model::new(definition.model),
            tow_car: definition.tow_car.map(Model::new),
        })))
    }

    /// Reads what [`Self::to_bytes`] gave, trusting none of it.
    ///
    /// # Errors
    /// If the bytes are malformed, of another version, or outside a limit.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, DataError> {
        Self::new(encoding::decode_versioned(bytes)?)
    }

    /// The definition and the look, as they travel.
    pub fn to_bytes(&self) -> &[u8] {
        &self.0.bytes
    }

    /// The hash of [`Self::to_bytes`].
    pub fn hash(&self) -> ContentHash {
        self.0.hash
    }

    /// The name to show.
    pub fn name(&self) -> &str {
        &self.0.model.definition.name
    }

    pub(crate) fn model(&self, tow_car: bool) -> Option<&Model> {
        if tow_car {
            self.0.tow_car.as_ref()
        } else {
            Some(&self.0.model)
        }
    }
}

impl fmt::Debug for Vehicle {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter
            .debug_tuple("Vehicle")
            .field(&self.name())
            .field(&self.hash())
            .finish()
    }
}
