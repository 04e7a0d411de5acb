//! The arena and vehicles of a match: validated, named by hash, and never changed.

mod arena;
mod model;
mod props;
mod terrain;
mod vehicle;

use std::sync::Arc;

pub use arena::Arena;
pub(crate) use arena::{ArenaData, PlacedSolid};
pub(crate) use model::{MAX_WHEELS, Model, WheelModel};
use props::PlacedProps;
pub(crate) use props::{Membership, PlacedProp};
pub use vehicle::Vehicle;

use crate::{ContentHash, DataError, ModelId, Rules};

/// The most vehicles that one match's content holds.
pub const MAX_VEHICLES: usize = 64;

/// Everything that a match is made from. It only grows, and cloning it is cheap.
#[derive(Clone, Debug)]
pub struct Content {
    arena: Arena,
    vehicles: Vec<Vehicle>,
    rules: Option<Arc<dyn Rules>>,
}

impl Content {
    /// An arena, with no vehicles yet.
    pub fn new(arena: Arena) -> Self {
        Self {
            arena,
            vehicles: Vec::new(),
            rules: None,
        }
    }

    /// The same, with rules of your own in place of any that it had.
    #[must_use]
    pub fn with_rules(mut self, rules: impl Rules + 'static) -> Self {
        self.rules = Some(Arc::new(rules));
        self
    }

    /// Adds a vehicle, unless it is here already. The order of adding changes no result.
    ///
    /// # Errors
    /// If there would be more than [`MAX_VEHICLES`].
    pub fn add_vehicle(&mut self, vehicle: Vehicle) -> Result<ContentHash, DataError> {
        let hash = vehicle.hash();
        if self.vehicle(hash).is_none() {
            let count = self.vehicles.len() + 1;
            crate::definition::Checker::default().count("vehicles", count, 1..=MAX_VEHICLES)?;
            self.vehicles.push(vehicle);
        }
        Ok(hash)
    }

    /// Where the match is played.
    pub fn arena(&self) -> &Arena {
        &self.arena
    }

    /// Every vehicle, in the order of adding.
    pub fn vehicles(&self) -> &[Vehicle] {
        &self.vehicles
    }

    /// The vehicle with this hash.
    pub fn vehicle(&self, hash: ContentHash) -> Option<&Vehicle> {
        self.vehicles.iter().find(|vehicle| vehicle.hash() == hash)
    }

    pub(crate) fn rules(&self) -> Option<&dyn Rules> {
        self.rules.as_deref()
    }

    pub(crate) fn find_model(&self, id: ModelId) -> Option<&Model> {
        self.vehicle(id.vehicle)?.model(id.tow_car)
    }

    /// The model of a car in the state.
    pub(crate) fn model(&self, id: ModelId) -> &Model {
        self.find_model(id)
            .expect("a state is only used with the content that it was made from")
    }
}

fn hash_of(bytes: &[u8]) -> ContentHash {
    ContentHash(blake3::hash(bytes).into())
}
