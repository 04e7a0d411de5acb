//! What happened in a step.

use serde::Serialize;

use crate::math::{Fx, Vec3};
use crate::rules::Award;
use crate::{CarId, SeatId};

/// What happened, and to whom. Parts, wheels and panes are given by their index in the model.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
#[expect(missing_docs, reason = "the fields name the participants")]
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
pub enum Obstacle {
    /// Another car.
    Car(CarId),
    /// The terrain.
    Ground,
    /// A wall, a ramp or a pole.
    Scenery,
    /// A prop, or something that came off a car.
    Loose,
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
