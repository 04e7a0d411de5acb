//! A vehicle. Positions are in model space; units are metres, kilograms, seconds and degrees.

use serde::{Deserialize, Serialize};

use crate::math::{Bounds, Curve, Fx, Vec3};

pub const MAX_AXLES: usize = 6;
pub const MAX_PARTS: usize = 12;
pub const MAX_PANES: usize = 16;
pub const MAX_CELLS: usize = 32;
pub const MAX_NODES: usize = 2048;
pub const MAX_NODES_ALONG: usize = 64;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct VehicleDefinition {
    pub model: ModelDefinition,
    /// What pulls it when a player picks a trailer.
    pub tow_car: Option<ModelDefinition>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ModelDefinition {
    pub name: String,
    pub body: Body,
    pub hulls: Vec<Hull>,
    pub axles: Vec<Axle>,
    pub suspension: Suspension,
    pub steering: Steering,
    pub brakes: Brakes,
    pub engine: Option<Engine>,
    pub coupling: Option<Coupling>,
    pub crush: Crush,
    pub parts: Vec<Part>,
    pub panes: Vec<Pane>,
    pub switches: Switches,
    /// For presentation; the simulation only carries it.
    pub look: Vec<u8>,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Body {
    pub mass: Fx,
    pub centre_of_mass: Vec3,
    pub drag_area: Fx,
    pub friction: Fx,
    /// The crash energy that wrecks it, in joules for each kilogram.
    pub toughness: Fx,
    pub hitch: Option<Vec3>,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Hull {
    pub bounds: Bounds,
    /// Collision cells across and along.
    pub cells: [u8; 2],
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Axle {
    pub z: Fx,
    /// Zero makes one wheel.
    pub track: Fx,
    pub radius: Fx,
    pub width: Fx,
    pub steers: bool,
    pub driven: bool,
    pub handbrake: bool,
    /// Its share of the brakes' force.
    pub brake: Fx,
    /// The bar's stiffness over the spring's.
    pub anti_roll: Fx,
    pub grip: Fx,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Suspension {
    pub frequency: Fx,
    pub damping: Fx,
    pub bump_travel: Fx,
    pub tyre_stiffness: Fx,
    /// Tyre force over load, for each unit of slip.
    pub slip_stiffness: Fx,
    /// A sliding tyre's grip over its best.
    pub sliding_grip: Fx,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Steering {
    /// Degrees of lock by km/h.
    pub lock: Curve,
    /// Seconds from straight ahead to full lock.
    pub time: Fx,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Brakes {
    /// Their force over the vehicle's weight.
    pub strength: Fx,
    pub anti_lock: bool,
    /// Takes the place of `sliding_grip` under the handbrake.
    pub handbrake_grip: Fx,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Engine {
    pub at: Vec3,
    pub idle_rpm: Fx,
    pub top_rpm: Fx,
    /// Newton metres by rpm.
    pub torque: Curve,
    /// Engine turns for each wheel turn.
    pub gears: Vec<Fx>,
    pub reverse: Fx,
    pub shift_time: Fx,
    pub crank_time: Fx,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Coupling {
    pub at: Vec3,
    pub strength: Fx,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Crush {
    pub resolution: [u8; 3],
    pub min_delta_v: Fx,
    pub dent_per_mps: Fx,
    pub max_displacement: Fx,
    /// How far beside a dent metal is dragged in.
    pub spread: Fx,
    /// The depth in which folding dies away to a third.
    pub fold_depth: Fx,
    /// The displacement of a hub that takes its wheel off.
    pub wheel_off: Fx,
    /// Stiffness on each axis outside every zone.
    pub stiffness: Vec3,
    pub zones: Vec<Zone>,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Zone {
    pub bounds: Bounds,
    pub stiffness: Vec3,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Part {
    pub name: String,
    pub bounds: Bounds,
    pub mass: Fx,
    pub hinge: Vec3,
    pub axis: Vec3,
    /// The least and the most that it opens once loose.
    pub swing: [Fx; 2],
    /// The displacements that unlatch it and tear it off.
    pub unlatch: Fx,
    pub tear: Fx,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Pane {
    pub name: String,
    pub corners: [Vec3; 4],
    pub part: Option<u8>,
    /// The displacements of its frame that crack it and break it.
    pub crack: Fx,
    pub shatter: Fx,
}

/// The switches that the simulation obeys. The look holds the rest.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Switches {
    pub dents: bool,
    pub deform_collision: bool,
    pub hinged_parts: bool,
    pub glass: bool,
    pub prop_breaking: bool,
}
