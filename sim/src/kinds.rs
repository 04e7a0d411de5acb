//! Small enumerations that the state and the view share.

use serde::{Deserialize, Serialize};

/// The rules of a match.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Mode {
    /// Points for damage and wrecks; a wrecked car comes back.
    Deathmatch,
    /// The last car running wins, and one that stops hitting is counted out.
    Derby,
    /// Laps of the arena's checkpoints; a wrecked car comes back at its last one.
    Race,
    /// No points; a wrecked car comes back.
    Free,
    /// A crash lab: no points, no respawn and no end.
    Scenario,
}

/// Who works a seat's controls.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Driver {
    /// The controls come with the inputs.
    Player,
    /// A bot in the state drives, and the seat's inputs are ignored.
    Bot,
}

/// Whether an engine turns.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum EnginePhase {
    /// Wrecked, or the vehicle has no engine.
    Off,
    /// The starter is turning it.
    Cranking,
    /// It gives torque.
    Running,
}

/// How well a hinged part is held.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum PartPhase {
    /// Shut.
    Latched,
    /// Loose on its hinge.
    Swinging,
    /// Torn away.
    Detached,
}

/// How whole a pane of glass is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum PanePhase {
    /// Unmarked.
    Whole,
    /// Cracked, and still in its frame.
    Cracked,
    /// Gone.
    Broken,
}

/// What a bay does for a car that stops in it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Service {
    /// Makes it as good as new.
    Repair,
    /// Raises its wash count.
    Wash,
}
