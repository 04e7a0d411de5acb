//! What a vehicle's look adds to its shells: patches and fittings.

use crumple_sim::definition::Checker;
use serde::{Deserialize, Serialize};

use super::Colour;
use super::limits::{Checked, Limits};

/// What a surface is made of. Each has a usual colour.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Finish {
    /// The seat's colour.
    #[default]
    Paint,
    /// The seat's second colour.
    Accent,
    /// The seat's colour, with the seat's design on it in the second colour.
    Livery,
    /// Paint of the same colour for every seat.
    Enamel,
    /// Enamel that bears the seat's number.
    Number,
    /// Dull black.
    Plastic,
    /// Upholstery.
    Fabric,
    /// A mirror finish.
    Chrome,
    /// Dark, bare metal.
    Steel,
    /// Level slats.
    Grille,
    /// Lit while the engine turns.
    Headlight,
    /// An amber lamp.
    Indicator,
    /// Lit by the brake.
    BrakeLight,
    /// Lit in reverse gear.
    ReverseLight,
}

/// The way from which a patch is seen.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Side {
    /// From ahead.
    Front,
    /// From behind.
    Rear,
    /// From whichever side it is on.
    Side,
    /// From above.
    Top,
    /// From below.
    Bottom,
}

/// The part of the shells that is inside a box, given another finish, and perhaps raised or sunk.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Patch {
    /// What it is made of.
    #[serde(default)]
    pub finish: Finish,
    /// Replaces the finish's usual colour.
    pub colour: Option<Colour>,
    /// The way from which it is seen.
    pub face: Side,
    /// The box's least corner.
    pub from: [f32; 3],
    /// The box's greatest corner.
    pub to: [f32; 3],
    /// The radius of its corners, as it is seen.
    #[serde(default)]
    pub round: f32,
    /// How far it stands proud. If negative, how far it is sunk, straight away from the viewer.
    #[serde(default)]
    pub raise: f32,
    /// Whether a box that is wholly on the right has a twin on the left.
    #[serde(default = "yes")]
    pub mirror: bool,
}

impl Patch {
    pub(super) fn validate(&self, check: &Checker) -> Checked {
        check.corners(self.from, self.to)?;
        check.within("round", self.round, 0.0..=2.0)?;
        check.within("raise", self.raise, -2.0..=0.2)
    }
}

/// What a fitting's box is filled with.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Shape {
    /// The box itself.
    #[default]
    Block,
    /// A cylinder, along the side whose length is least like the other two.
    Drum,
    /// A seat or a bench, facing forward.
    Seat,
    /// An engine, with its radiator in front.
    Engine,
    /// A steering wheel on its column.
    SteeringWheel,
    /// A seated driver in a helmet.
    Driver,
    /// A dashboard, with working dials on its left.
    Dashboard,
    /// A mirror on a stalk, which reaches toward the middle of the car.
    WingMirror,
    /// A roll cage.
    Cage,
    /// What is under a floor: rails, gearbox, shaft, exhaust and tank.
    Underbody,
    /// A beam between two wheels, with a brake disc and a spring at each end.
    Axle,
    /// One of the vehicle's own wheels, lying down.
    SpareWheel,
    /// A supercharger, with its intake facing forward.
    Supercharger,
    /// A round lamp in a pod, facing forward.
    Lamp,
    /// Two uprights, and rungs between them from side to side.
    Ladder,
}

/// A solid thing in or on the body.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Fitting {
    /// What it is.
    #[serde(default)]
    pub shape: Shape,
    /// What it is mostly made of.
    #[serde(default)]
    pub finish: Finish,
    /// Replaces the finish's usual colour.
    pub colour: Option<Colour>,
    /// Its box's least corner.
    pub from: [f32; 3],
    /// Its box's greatest corner.
    pub to: [f32; 3],
    /// The radius of a block's edges.
    #[serde(default)]
    pub round: f32,
    /// How far its top is tipped back, about its middle.
    #[serde(default)]
    pub lean: f32,
    /// How far it is turned to the left, about its middle.
    #[serde(default)]
    pub turn: f32,
    /// The name of the hinged part that carries it.
    pub part: Option<String>,
    /// Tags besides those that its shape gives it.
    #[serde(default)]
    pub tags: Vec<String>,
    /// Whether a box that is wholly on the right has a twin on the left.
    #[serde(default = "yes")]
    pub mirror: bool,
}

impl Fitting {
    /// Whether the part of this name carries it. Letter case does not matter.
    pub fn is_on(&self, part: &str) -> bool {
        self.part
            .as_ref()
            .is_some_and(|name| name.trim().eq_ignore_ascii_case(part))
    }

    /// All of its tags.
    pub fn tags(&self) -> Vec<&str> {
        let by_shape: &[&str] = match self.shape {
            Shape::Seat | Shape::Driver | Shape::Dashboard | Shape::Cage => {
                &["fitting", "interior"]
            }
            Shape::SteeringWheel => &["fitting", "interior", "moving"],
            Shape::Engine => &["fitting", "engine"],
            _ => &["fitting"],
        };
        by_shape
            .iter()
            .copied()
            .chain(self.tags.iter().map(String::as_str))
            .collect()
    }

    pub(super) fn validate(&self, check: &Checker) -> Checked {
        check.corners(self.from, self.to)?;
        check.within("round", self.round, 0.0..=2.0)?;
        check.within("lean", self.lean, -180.0..=180.0)?;
        check.within("turn", self.turn, -180.0..=180.0)?;
        check.names("part", self.part.as_slice())?;
        check.names("tags", &self.tags)
    }
}

fn yes() -> bool {
    true
}
