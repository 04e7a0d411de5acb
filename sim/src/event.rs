//! What happened in a step.

use serde::Serialize;

use crate::math::{Fx, Vec3, fx};
use crate::rules::Award;

use crate::{CarId, PropId, SeatId};

/// A slower meeting is no impact.
pub(crate) const LEAST_IMPACT_MPS: Fx = fx!(1.2);

/// Contact is a new hit only after this long a gap.
pub(crate) const HIT_GAP_TICKS: u32 = 15;

/// What happened, and to whom. Parts, wheels and panes are given by their index in the model.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
#[expect(missing_docs, reason = "the fields name the participants")]
#[non_exhaustive]
pub enum EventKind {
    /// A car began to touch something, at more than a walking pace. Two cars make one event.
    Impact { car: CarId, other: Obstacle },
    /// A hinged part came unlatched.
    PartSwinging { car: CarId, part: u8 },
    /// A hinged part was torn away.
    PartDetached { car: CarId, part: u8 },
    /// A wheel came off.
    WheelDetached { car: CarId, wheel: u8 },
    /// A pane cracked, and stayed in its frame.
    GlassCracked { car: CarId, pane: u8 },
    /// A pane broke.
    GlassBroken { car: CarId, pane: u8 },
    /// A prop was made anew.
    PropCreated { prop: PropId },
    /// A prop was damaged or repaired, or its anchor was set or released.
    PropChanged { prop: PropId },
    /// The rules refused a change to a prop.
    PropRefused { prop: PropId },
    /// A prop was removed, leaving only its pieces. A pane has an event of its own.
    PropDestroyed { prop: PropId },
    /// A piece came off a prop.
    PieceDetached { prop: PropId, piece: u8 },
    /// A prop blew up.
    Explosion { prop: PropId },
    /// The link between two nodes of a structure broke, or was cut.
    LinkBroken { prop: PropId, other: PropId },
    /// A node of a structure lost its support.
    NodeFell { prop: PropId },
    /// A window's pane cracked, and stayed in its frame.
    #[serde(rename = "glass_cracked")]
    PaneCracked { prop: PropId },
    /// A window's pane broke.
    #[serde(rename = "glass_broken")]
    PaneBroken { prop: PropId },
    /// A standing tree was hit.
    TreeHit { prop: PropId },
    /// A tree began to fall.
    TreeYielded { prop: PropId },
    /// A falling tree's crown came down on something.
    TreeLanded { prop: PropId },
    /// A fallen tree came to rest.
    TreeSettled { prop: PropId },
    /// A tree stands again.
    TreeRespawned { prop: PropId },
    /// A trailer was torn from its tow car.
    HitchBroken { car: CarId },
    /// A seat's car lost the last of its health.
    Wrecked { seat: SeatId, by: Option<SeatId> },
    /// A seat got a new car after a wreck.
    Respawned { seat: SeatId },
    /// A car was put back on its wheels.
    Reset { car: CarId },
    /// A car was made as good as new.
    Repaired { car: CarId },
    /// A car was cleaned.
    Washed { car: CarId },
    /// A player took a seat, or came back to it.
    PlayerJoined { seat: SeatId },
    /// A player left their seat to a bot.
    PlayerLeft { seat: SeatId },
    /// A second of the countdown began.
    Countdown { seconds: u8 },
    /// The countdown ended.
    #[default]
    RoundStarted,
    /// A seat earned points, which the event's strength gives.
    Awarded {
        seat: SeatId,
        victim: SeatId,
        award: Award,
    },
    /// A seat went too long without a hit in a derby.
    CountedOut { seat: SeatId },
    /// A racer passed a checkpoint, given by its index.
    CheckpointPassed { seat: SeatId, checkpoint: u8 },
    /// A racer completed a lap, counted from 1.
    LapCompleted { seat: SeatId, lap: u8 },
    /// A racer completed the last lap.
    Finished { seat: SeatId, place: u8 },
    /// Time ran out, or the round was decided.
    RoundOver,
}

/// What a car hit.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Obstacle {
    /// Another car.
    Car(CarId),
    /// The terrain.
    Ground,
    /// A wall, a ramp or a pole.
    Scenery,
    /// Something that came off a car or a prop.
    Loose,
    /// A prop.
    Prop(PropId),
    /// A hazard, by its index in the arena.
    Hazard(u8),
}

/// An event, before the view turns its numbers into floats.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Happening {
    pub(crate) kind: EventKind,
    pub(crate) position: Vec3,
    pub(crate) normal: Vec3,
    pub(crate) strength: Fx,
}

impl Happening {
    pub(crate) fn at(position: Vec3, kind: EventKind) -> Self {
        Self {
            kind,
            position,
            normal: Vec3::Y,
            strength: Fx::ZERO,
        }
    }
}
