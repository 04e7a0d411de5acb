//! The names by which the parts of a match refer to one another.

use std::fmt;

use serde::{Deserialize, Serialize};

/// A place in the match, with a name and a score, driven by a player or a bot.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
pub struct SeatId(pub u8);

/// One vehicle in the world. A trailer is a car of its own. In a scenario, car N is seat N.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
pub struct CarId(pub u8);

/// A prop, a tree, a pane or a node of a structure, by its index in the arena.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
pub struct PropId(pub u16);

/// A rigid body. The id of a removed body is used again.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
pub struct BodyId(pub u16);

/// The BLAKE3 hash that names a compiled vehicle or arena.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct ContentHash(pub [u8; 32]);

/// Which body of which vehicle a car is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct ModelId {
    /// The vehicle that was chosen.
    pub vehicle: ContentHash,
    /// Whether this is the tow car that a trailer brings along, and not the vehicle itself.
    pub tow_car: bool,
}

/// Something that can come off a car.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Piece {
    /// A hinged part, by its index in the model.
    Part(u8),
    /// A wheel, by its index in the model.
    Wheel(u8),
}

impl fmt::Display for ContentHash {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        blake3::Hash::from_bytes(self.0).fmt(formatter)
    }
}

impl fmt::Debug for ContentHash {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, formatter)
    }
}
