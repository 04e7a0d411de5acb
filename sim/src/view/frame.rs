//! One tick of a match, as presentation sees it.

use std::sync::Arc;

use super::{Box3, LatticeView, Pose, PropView, RoundView, StandingView};
use crate::{
    BodyId, CarId, Driver, EnginePhase, Mode, ModelId, PanePhase, PartPhase, Piece, PropId, SeatId,
};

/// Everything that changes, at one tick. A frame is complete by itself, so any may be skipped.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Frame {
    /// How many steps led here.
    pub tick: u32,
    /// The rules.
    pub mode: Mode,
    /// Ticks until the round ends, if it has an end. At zero it is over.
    pub ticks_left: Option<u32>,
    /// The countdown, the clock and the teams.
    pub round: RoundView,
    /// Every seat, by rising id.
    pub seats: Vec<SeatView>,
    /// Every car, trailers included, by rising id.
    pub cars: Vec<CarView>,
    /// What has come off cars and props, by rising id.
    pub loose: Vec<LooseView>,
    /// Every prop that has been disturbed, by rising id. The rest are whole, and where the stage has them.
    pub props: Vec<PropView>,
    /// Where the centre of each hazard's box is, in the stage's order.
    pub hazards: Vec<Pose>,
}

impl Frame {
    /// The car with this id.
    pub fn car(&self, id: CarId) -> Option<&CarView> {
        self.cars.iter().find(|car| car.id == id)
    }

    /// The prop with this id, if it has been disturbed.
    pub fn prop(&self, id: PropId) -> Option<&PropView> {
        let found = self.props.binary_search_by_key(&id, |prop| prop.id);
        found.ok().map(|index| &self.props[index])
    }

    /// The seat with this id.
    pub fn seat(&self, id: SeatId) -> Option<&SeatView> {
        self.seats.iter().find(|seat| seat.id == id)
    }
}

/// A player or a bot, and how they stand.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct SeatView {
    /// Names this seat.
    pub id: SeatId,
    /// The player's name: untrusted text, free of control characters.
    pub name: Arc<str>,
    /// Who is driving now.
    pub driver: Driver,
    /// The car that the seat drives.
    pub car: CarId,
    /// Points so far.
    pub score: u32,
    /// Rank by the mode's rules, from 1; equals share a place.
    pub place: u8,
    /// How many others it has wrecked.
    pub wrecks: u32,
    /// Ticks until its wrecked car comes back.
    pub respawn_in_ticks: Option<u32>,
    /// Its team, its tallies, and its progress in a derby or a race.
    pub standing: StandingView,
}

/// A car.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct CarView {
    /// Names this car.
    pub id: CarId,
    /// The seat that drives it or brought it.
    pub seat: SeatId,
    /// What kind of car it is.
    pub model: ModelId,
    /// Takes model space to the world.
    pub pose: Pose,
    /// Rises whenever the car is put somewhere new. Never interpolate across a change.
    pub placements: u32,
    /// Its centre of mass, in the world.
    pub centre_of_mass: [f32; 3],
    /// The velocity of its centre of mass.
    pub velocity_mps: [f32; 3],
    /// Its spin, about world axes.
    pub spin_radps: [f32; 3],
    /// -180 to 180. Zero faces -Z, and positive is to the left.
    pub heading_deg: f32,
    /// 1 upright, -1 on the roof.
    pub up_y: f32,
    /// Whether it is at rest and costs nothing to simulate.
    pub asleep: bool,
    /// 1 new, 0 wrecked.
    pub health: f32,
    /// How deeply each face is crushed.
    pub crush: CrushDepths,
    /// Its dents and paint wear.
    pub lattice: LatticeView,
    /// The boxes that it collides with now, in model space.
    pub cells: Vec<Box3>,
    /// Rises with each repair or respawn.
    pub repair_generation: u32,
    /// Rises with each wash.
    pub wash_count: u32,
    /// Its engine and pedals.
    pub engine: EngineView,
    /// Its wheels, in the model's order.
    pub wheels: Vec<WheelView>,
    /// Its hinged parts, in the model's order.
    pub parts: Vec<PartView>,
    /// Its windows, in the model's order.
    pub panes: Vec<PaneView>,
    /// The car that it is hitched behind.
    pub towed_by: Option<CarId>,
    /// Where its bodywork slides hardest against something.
    pub scrape: Option<ScrapeView>,
    /// Whether it has been overturned or beached for long enough to suggest a reset.
    pub stuck: bool,
    /// Ticks until a reset that was asked for.
    pub reset_in_ticks: Option<u32>,
}

/// The deepest lasting displacement of each face, inward, in metres.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[expect(missing_docs, reason = "the fields are the faces")]
#[non_exhaustive]
pub struct CrushDepths {
    pub front: f32,
    pub rear: f32,
    pub left: f32,
    pub right: f32,
    pub roof: f32,
}

/// An engine, and the pedals as the car obeys them.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct EngineView {
    /// Whether it turns.
    pub phase: EnginePhase,
    /// How fast it turns.
    pub rpm: f32,
    /// -1 is reverse; forward gears count from 1.
    pub gear: i8,
    /// 0 to 1; zero during a gear change.
    pub throttle: f32,
    /// 0 to 1.
    pub brake: f32,
    /// The share of its power that damage has left.
    pub power: f32,
}

/// A wheel.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct WheelView {
    /// False once it has come off.
    pub attached: bool,
    /// Its centre, in model space.
    pub hub: [f32; 3],
    /// Its turn about Y; positive is to the left.
    pub steer_rad: f32,
    /// How far it has rolled forward, from 0 to a full turn.
    pub roll_rad: f32,
    /// How fast it rolls forward.
    pub spin_radps: f32,
    /// What it stands on.
    pub contact: Option<TyreContact>,
}

/// Where a tyre meets the ground, a kerb or a wreck.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct TyreContact {
    /// The direction in which the ground pushes, in the world. On a kerb's edge it points at the hub.
    pub normal: [f32; 3],
    /// The force that it carries.
    pub load_n: f32,
    /// How much nearer to the hub than the tyre's radius the ground is.
    pub flattening_m: f32,
    /// How fast the tread slides over the ground.
    pub slip_mps: f32,
    /// Index of the surface in the arena.
    pub surface: u8,
}

/// A hinged part.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct PartView {
    /// How well it is held.
    pub phase: PartPhase,
    /// How far it has opened.
    pub angle_rad: f32,
}

/// A window. Its crack pattern is a pure function of the hit.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct PaneView {
    /// How whole it is.
    pub phase: PanePhase,
    /// Where it was last hit, in model space.
    pub hit_point: [f32; 3],
    /// The direction of that blow, in model space.
    pub hit_direction: [f32; 3],
    /// That hit's seed.
    pub seed: u32,
}

/// Bodywork sliding against something.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct ScrapeView {
    /// Where, in the world.
    pub point: [f32; 3],
    /// How fast it slides.
    pub speed_mps: f32,
    /// How hard it is pressed.
    pub force_n: f32,
}

/// A body that came off a car or a prop.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct LooseView {
    /// Names this body.
    pub id: BodyId,
    /// What it is.
    pub kind: LooseKind,
    /// Where the centre of its box is. A piece's axes are those of its model.
    pub pose: Pose,
    /// The full size of the box that it collides with.
    pub size: [f32; 3],
    /// Its mass, spread evenly through that box.
    pub mass_kg: f32,
    /// Its velocity.
    pub velocity_mps: [f32; 3],
    /// Its spin, about world axes.
    pub spin_radps: [f32; 3],
    /// Whether it is at rest and costs nothing to simulate.
    pub asleep: bool,
}

/// What a loose body is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum LooseKind {
    /// A solid piece of a prop. The centre of its box is the centre of the piece's bounds.
    Rubble {
        /// The prop that it came off.
        prop: PropId,
        /// Its index among the pieces of that prop's kind.
        piece: u8,
        /// The tick at which it came off, which tells it from an earlier holder of its id.
        since_tick: u32,
    },
    /// Something that came off a car. The centre of its box is the centre of the part's bounds, or the hub.
    Debris {
        /// The seat whose colours it wears.
        seat: SeatId,
        /// The model that it belongs to.
        model: ModelId,
        /// Which piece of that model it is.
        piece: Piece,
        /// The tick at which it came off, which tells it from an earlier holder of its id.
        since_tick: u32,
    },
}

impl Default for LooseKind {
    /// The first piece of the first prop.
    fn default() -> Self {
        Self::Rubble {
            prop: PropId(0),
            piece: 0,
            since_tick: 0,
        }
    }
}
