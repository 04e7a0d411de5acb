//! How content looks and sounds: small recipes, from which presentation builds meshes and sounds.
//!
//! A recipe travels as versioned TOML, so one that lacks a newer field still reads.

mod arena;
mod colour;
mod decor;
mod glass;
mod limits;
mod marks;
mod path;
mod ripple;
mod sound;
mod surface;
mod trim;
mod tyre_sound;
mod vehicle;

use std::fmt::Display;
use std::ops::RangeInclusive;

pub use arena::*;
pub use colour::Colour;
use crumple_sim::DataError;
use crumple_sim::definition::Checker;
pub use decor::*;
pub use glass::{DebrisLook, GlassLook};
pub use marks::*;
pub use path::{Path, Stretch};
pub use ripple::*;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
pub use sound::*;
pub use surface::*;
use toml::{Table, Value};
pub use trim::*;
pub use tyre_sound::TyreSound;
pub use vehicle::*;

use crate::file::{read, take_version};

/// The largest recipe.
pub(crate) const MAX_RECIPE_BYTES: usize = 256 << 10;
/// TOML never has this byte. What follows it in a look is an imported model.
pub(crate) const END_OF_RECIPE: u8 = 0;

/// Everything about a vehicle that the simulation only carries.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Presentation {
    /// How it is drawn.
    pub look: VehicleLook,
    /// How it sounds.
    pub sound: VehicleSound,
    /// What is turned on.
    pub switches: Switches,
}

/// A vehicle's switches that only presentation obeys.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Switches {
    /// Its hits make sounds and effects.
    pub impact_feedback: bool,
    /// Its tyres flatten and mould to the ground.
    pub tyre_deformation: bool,
    /// Its tyres are heard.
    pub rolling_sound: bool,
    /// Its tyres throw dust, mud, snow and spray.
    pub rolling_effects: bool,
    /// Its engine is heard.
    pub engine_sound: bool,
}

impl Default for Switches {
    fn default() -> Self {
        Self {
            impact_feedback: true,
            tyre_deformation: true,
            rolling_sound: true,
            rolling_effects: true,
            engine_sound: true,
        }
    }
}

impl Presentation {
    /// Reads a model's look, trusting none of it.
    ///
    /// # Errors
    /// If the bytes are no recipe, or a value is outside its limits.
    pub fn decode(bytes: &[u8]) -> Result<Self, DataError> {
        decode(bytes).and_then(|recipe: Self| recipe.validate().map(|()| recipe))
    }

    pub(crate) fn encode(&self) -> Result<Vec<u8>, DataError> {
        self.validate().and_then(|()| encode(self))
    }

    fn validate(&self) -> Result<(), DataError> {
        self.look.validate()?;
        self.sound.validate(&Checker::default().table("sound"))
    }
}

impl ArenaLook {
    /// Reads an arena's look, trusting none of it.
    ///
    /// # Errors
    /// If the bytes are no recipe, or a value is outside its limits.
    pub fn decode(bytes: &[u8]) -> Result<Self, DataError> {
        decode(bytes).and_then(|recipe: Self| recipe.validate().map(|()| recipe))
    }

    pub(crate) fn encode(&self) -> Result<Vec<u8>, DataError> {
        self.validate().and_then(|()| encode(self))
    }
}

/// Refuses a value outside its range. `field` is its whole path in the file, such as `look.wheel.spokes`.
fn within<T: PartialOrd + Display>(
    field: &str,
    value: T,
    range: RangeInclusive<T>,
) -> Result<(), DataError> {
    limits::Limits::within(&Checker::default(), field, value, range)
}

fn encode(recipe: &impl Serialize) -> Result<Vec<u8>, DataError> {
    let text = toml::to_string(recipe).map_err(|error| DataError::Malformed(error.to_string()))?;
    let bytes = format!("version = {}\n{text}", crate::file::FORMAT_VERSION).into_bytes();
    within("look", bytes.len(), 0..=MAX_RECIPE_BYTES).map(|()| bytes)
}

/// A look's recipe, and its model if it has one.
pub(crate) fn split(look: &[u8]) -> (&[u8], Option<&[u8]>) {
    let mut parts = look.splitn(2, |&byte| byte == END_OF_RECIPE);
    (parts.next().unwrap_or_default(), parts.next())
}

fn decode<T: DeserializeOwned>(look: &[u8]) -> Result<T, DataError> {
    let (bytes, _) = split(look);
    within("look", bytes.len(), 0..=MAX_RECIPE_BYTES)?;
    let mut table: Table = toml::from_slice(bytes)
        .map_err(|error| DataError::Malformed(error.message().to_owned()))?;
    take_version(&mut table)?;
    read(&Value::Table(table))
}
