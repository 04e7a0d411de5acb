//! The game's content, loaded from the blobs that epochs name.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::context::Context;
use super::epoch::Epoch;
use crate::game::{BlobHash, Game};

/// More than a match can hold, since a vehicle stays loaded even if its driver's join comes to nothing.
const MAX_LOADED_VEHICLES: usize = 128;

const MISSING: &str = "it has not arrived";

pub(super) struct Loaded<G: Game> {
    pub content: Arc<G::Content>,
    arena: BlobHash,
    vehicles: BTreeSet<BlobHash>,
}

impl<G: Game> Clone for Loaded<G> {
    fn clone(&self) -> Self {
        Self {
            content: Arc::clone(&self.content),
            arena: self.arena,
            vehicles: self.vehicles.clone(),
        }
    }
}

impl<G: Game> Loaded<G> {
    pub(super) fn new(context: &Context<G>, epoch: &Epoch) -> Result<Self, String> {
        let content = context
            .game
            .load_arena(context.library.get(epoch.arena).ok_or(MISSING)?)?;
        let mut loaded = Self {
            content: Arc::new(content),
            arena: epoch.arena,
            vehicles: BTreeSet::new(),
        };
        loaded.add_epoch(context, epoch)?;
        Ok(loaded)
    }

    pub(super) fn add_epoch(&mut self, context: &Context<G>, epoch: &Epoch) -> Result<(), String> {
        epoch
            .vehicles()
            .try_for_each(|vehicle| self.add_vehicle(context, vehicle))
    }

    fn add_vehicle(&mut self, context: &Context<G>, vehicle: BlobHash) -> Result<(), String> {
        if self.vehicles.contains(&vehicle) {
            return Ok(());
        }
        if self.vehicles.len() >= MAX_LOADED_VEHICLES {
            return Err("the match has too many vehicles".to_owned());
        }
        let mut content = G::Content::clone(&self.content);
        context
            .game
            .add_vehicle(&mut content, context.library.get(vehicle).ok_or(MISSING)?)?;
        self.content = Arc::new(content);
        self.vehicles.insert(vehicle);
        Ok(())
    }

    /// Tries a vehicle without keeping it.
    pub(super) fn check_vehicle(
        &self,
        context: &Context<G>,
        vehicle: BlobHash,
    ) -> Result<(), String> {
        self.clone().add_vehicle(context, vehicle)
    }

    pub(super) fn blobs(&self) -> impl Iterator<Item = BlobHash> {
        self.vehicles.iter().copied().chain([self.arena])
    }
}
