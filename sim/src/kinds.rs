//! Small enumerations that the state and the view share.

use serde::{Deserialize, Serialize};

/// The rules of a match.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Mode {
    /// Points for damage and wrecks; a wrecked car comes back.
    #[default]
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
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Driver {
    /// The controls come with the inputs.
    #[default]
    Player,
    /// A bot in the state drives, and the seat's inputs are ignored.
    Bot,
}

/// Whether an engine turns.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum EnginePhase {
    /// Wrecked, or the vehicle has no engine.
    #[default]
    Off,
    /// The starter is turning it.
    Cranking,
    /// It gives torque.
    Running,
}

/// How well a hinged part is held.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum PartPhase {
    /// Shut.
    #[default]
    Latched,
    /// Loose on its hinge.
    Swinging,
    /// Torn away.
    Detached,
}

/// How whole a pane of glass is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum PanePhase {
    /// Unmarked.
    #[default]
    Whole,
    /// Cracked, and still in its frame.
    Cracked,
    /// Gone.
    Broken,
}

/// What a bay does for a car that stops in it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Service {
    /// Makes it as good as new.
    #[default]
    Repair,
    /// Raises its wash count.
    Wash,
}

/// Whether a prop stands, has fallen, or is gone.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum PropPhase {
    /// As the arena made it, though it may be damaged or, if it is loose, knocked about.
    #[default]
    Standing,
    /// A tree that was felled, or a node that lost its support, on its way down.
    Yielded,
    /// It has fallen and come to rest, and lies in the way.
    Settled,
    /// Only its pieces are left.
    Destroyed,
    /// Standing, after being made anew.
    Respawned,
}

impl PropPhase {
    /// Whether it has neither fallen nor been destroyed.
    pub fn is_standing(self) -> bool {
        matches!(self, Self::Standing | Self::Respawned)
    }
}

/// What a prop is made of. It changes no result.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[expect(missing_docs, reason = "the names say it all")]
#[non_exhaustive]
pub enum Material {
    #[default]
    Wood,
    Metal,
    Stone,
    Glass,
    Plastic,
    Rubber,
    Straw,
}

/// How a hazard moves.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub enum HazardKind {
    /// Comes down, holds, and goes back up.
    #[default]
    Press,
    /// Swings along its X axis, on a chain.
    Ball,
    /// Turns about its Y axis.
    Arm,
    /// Shoves toward its -Z, holds, and draws back.
    Piston,
}

/// How damage came to a prop. A prop resists each kind in its own measure.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum DamageKind {
    /// Something ran into it.
    Impact,
    /// Something exploded near it.
    Blast,
    /// Something pressed on it.
    Crush,
}
