//! Crumple's simulation. A match is a pure function of its content, its seed and its inputs.
//!
//! Make a [`State`] from some [`Content`], seat players and bots with [`Command`]s, and [`step`] it sixty
//! times for each second. The same steps give the same bits on every machine. Presentation reads the
//! result through [`view`].
//!
//! | To | Use |
//! |---|---|
//! | Get an arena and vehicles | The `crumple-assets` crate, or [`Arena::from_bytes`] and [`Vehicle::from_bytes`] |
//! | Save and roll back | [`State::clone`], or `clone_from` to reuse memory |
//! | Send or store a state | [`State::to_bytes`], [`State::from_bytes`] and [`State::checksum`] |
//! | Draw it | [`view::Stage`], [`view::Frame`] and [`view::Event`] |
//! | Ask about it, exactly | [`State::status`], [`State::cast_ray`] and [`State::preview_hit`] |
//! | Spawn, place, hit, repair or cut | [`Command`] and [`PropChange`] |
//! | Change what counts | [`Rules`] |
//!
//! Y is up. Heading 0 faces -Z, and a positive heading turns left.

#![deny(clippy::float_arithmetic, clippy::print_stdout, clippy::print_stderr)]

mod bot;
mod commands;
mod content;
mod crush;
#[doc(hidden)]
pub mod definition;
mod encoding;
mod error;
mod event;
mod hazard;
mod ids;
mod inputs;
mod kinds;
mod math;
mod physics;
mod props;
mod query;
mod roster;
mod rules;
mod shared;
mod slots;
mod sparse;
mod state;
mod step;
mod vehicle;
pub mod view;

pub use bot::{BotLevel, Mind};
pub use content::{Arena, Content, MAX_VEHICLES, Vehicle};
pub use encoding::MAX_ENCODED_BYTES;
pub use error::DataError;
pub use ids::{BodyId, CarId, ContentHash, ModelId, Piece, PropId, SeatId};
pub use inputs::{Command, Controls, Inputs};
pub use kinds::{
    DamageKind, Driver, EnginePhase, HazardKind, Material, Mode, PanePhase, PartPhase, PropPhase,
    Service,
};
pub use props::{Hit, HitOutcome, PropChange};
pub use query::{MAX_RAY_METRES, RayHit, Status};
pub use roster::{MAX_MATCH_SEATS, MAX_NAME_CHARS, MAX_SEATS, clean_name, clean_text};
pub use rules::{Damage, Proposal, Rules, Setup, SetupError, TEAM_NAMES};
pub use rules::{MAX_COUNTDOWN_SECONDS, MAX_DAMAGE_PERCENT, MAX_LAPS, MAX_TEAMS};
pub use state::State;
pub use step::step;

/// Rises with every change to the results of a step, or to the bytes of a state or a definition.
pub const VERSION: u32 = 9;

/// Steps in a second of play.
pub const TICKS_PER_SECOND: u32 = 60;
