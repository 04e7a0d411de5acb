//! Everything that reaches a match from outside.

use serde::{Deserialize, Serialize};

use crate::math::Fx;
use crate::{ContentHash, Driver, PropChange, PropId, SeatId};

/// One seat's controls for one tick. Any four bytes are valid, and all zeros do nothing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Controls {
    /// -127 (reverse) to 127. Against the direction of travel it brakes first.
    pub throttle: i8,
    /// -127 (left) to 127. The car takes a moment to follow it.
    pub steer: i8,
    /// 0 to 255. It only ever stops the car.
    pub brake: u8,
    /// [`Self::HANDBRAKE`], [`Self::RESET`] and [`Self::AUTOPILOT`]; other bits are ignored.
    pub buttons: u8,
}

impl Controls {
    /// Locks the wheels that have a handbrake.
    pub const HANDBRAKE: u8 = 1;
    /// Asks for an overturned or beached car to be put back on its wheels.
    pub const RESET: u8 = 2;
    /// Says that bot logic chose these controls, for the results. It changes nothing else.
    pub const AUTOPILOT: u8 = 4;

    /// The controls as they travel.
    pub fn to_bytes(self) -> [u8; 4] {
        [
            self.throttle as u8,
            self.steer as u8,
            self.brake,
            self.buttons,
        ]
    }

    /// The opposite of [`Self::to_bytes`].
    pub fn from_bytes([throttle, steer, brake, buttons]: [u8; 4]) -> Self {
        Self {
            throttle: throttle as i8,
            steer: steer as i8,
            brake,
            buttons,
        }
    }

    pub(crate) fn is_pressed(self, button: u8) -> bool {
        self.buttons & button != 0
    }

    pub(crate) fn throttle_share(self) -> Fx {
        Fx::from_num(self.throttle.max(-i8::MAX)) / i64::from(i8::MAX)
    }

    pub(crate) fn steer_share(self) -> Fx {
        Fx::from_num(self.steer.max(-i8::MAX)) / i64::from(i8::MAX)
    }

    pub(crate) fn brake_share(self) -> Fx {
        Fx::from_num(self.brake) / i64::from(u8::MAX)
    }
}

/// A change to the match that is not driving. One that names an unknown seat, vehicle or prop does nothing.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Command {
    /// Gives a seat to a newcomer, with a new car and no points. Whoever held it is replaced.
    Seat {
        /// Below [`MAX_SEATS`](crate::MAX_SEATS).
        seat: SeatId,
        /// It is passed through [`clean_name`](crate::clean_name).
        name: String,
        /// A vehicle of the content.
        vehicle: ContentHash,
        /// Who drives.
        driver: Driver,
    },
    /// Hands a seat to a bot or back to its player, with its car and score as they are.
    SetDriver {
        /// Which seat.
        seat: SeatId,
        /// Who drives from now on.
        driver: Driver,
    },
    /// Makes a seat's car as good as new, where it stands, unless it is out of a derby.
    Repair {
        /// Which seat.
        seat: SeatId,
    },
    /// Cleans a seat's car on every screen.
    Wash {
        /// Which seat.
        seat: SeatId,
    },
    /// Hits, repairs or respawns a prop, or changes how a structure holds it.
    Prop {
        /// Which prop.
        prop: PropId,
        /// What to do.
        change: PropChange,
    },
    /// Stands a seat's car on its wheels somewhere, with its damage and its trailer, whatever is there.
    Place {
        /// Which seat.
        seat: SeatId,
        /// The centre of its footprint, `[x, z]`, up to 5 km from the origin.
        at_mm: [i32; 2],
        /// Zero faces -Z, and positive is to the left.
        heading_deg: i16,
        /// How fast it rolls forward, from -300 to 300.
        speed_kmh: i16,
    },
    /// Dents a seat's car at the usual cost in health, without moving it.
    Hit {
        /// Which seat.
        seat: SeatId,
        /// Where, in the world. The nearest point of the car takes the blow.
        point_mm: [i32; 3],
        /// The way that the blow travels, at any length but zero.
        direction: [i32; 3],
        /// Its energy, up to 2,000,000. A sedan at 50 km/h has about 140,000.
        joules: u32,
    },
    /// Adds to a seat's score, or takes from it down to zero, until the round is over.
    Score {
        /// Which seat.
        seat: SeatId,
        /// How many points.
        points: i32,
    },
    /// Ends the round at the next tick.
    EndRound,
}

/// What one step is given. It will not grow: whatever else a step may be told will be a [`Command`].
#[derive(Clone, Copy, Debug, Default)]
pub struct Inputs<'a> {
    /// By seat. A seat beyond the end does nothing.
    pub controls: &'a [Controls],
    /// Applied in order, before anything moves.
    pub commands: &'a [Command],
}
