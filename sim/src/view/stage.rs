//! What exists in a match, and never changes during it.

use std::sync::Arc;

use super::{Box3, CheckpointView, HazardMount, Pose, PropKindView, PropMount};
use crate::{ContentHash, ModelId, PropId, Service};

/// The arena and every model that a match's content holds. Make a new one when the content grows.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Stage {
    /// Where the match is played.
    pub arena: ArenaView,
    /// Every model that a car may use.
    pub models: Vec<ModelView>,
}

impl Stage {
    /// The model with this id, if the stage is new enough to hold it.
    pub fn model(&self, id: ModelId) -> Option<&ModelView> {
        self.models.iter().find(|model| model.id == id)
    }
}

/// The ground and the fixed scenery, in world space.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct ArenaView {
    /// Names this arena.
    pub hash: ContentHash,
    /// The name to show.
    pub name: String,
    /// The recipe for its picture, which `crumple-assets` decodes.
    pub look: Arc<[u8]>,
    /// The ground.
    pub terrain: TerrainView,
    /// The name of each surface, by index.
    pub surfaces: Vec<String>,
    /// Walls, ramps and poles, in the order of the arena's file.
    pub solids: Vec<SolidView>,
    /// Every kind of prop that it uses.
    pub prop_kinds: Vec<PropKindView>,
    /// Its props, trees, panes and nodes, by id.
    pub props: Vec<PropMount>,
    /// Its hazards.
    pub hazards: Vec<HazardMount>,
    /// Places that serve a car that stops in them.
    pub bays: Vec<BayView>,
    /// The race course, in driving order; or none.
    pub checkpoints: Vec<CheckpointView>,
}

impl ArenaView {
    /// What kind of prop this is, if the arena has it.
    pub fn kind_of(&self, prop: PropId) -> Option<&PropKindView> {
        let mount = self.props.get(usize::from(prop.0))?;
        self.prop_kinds.get(usize::from(mount.kind))
    }
}

/// The shape of the ground.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum TerrainView {
    /// An endless plane through the origin.
    Plane {
        /// Metres of rise for each metre toward -Z.
        gradient: f32,
        /// Index of its surface.
        surface: u8,
    },
    /// A grid of heights, centred on the origin and interpolated bilinearly. Its rim goes on for ever.
    Heightfield {
        /// Points along X and along Z.
        points: [u16; 2],
        /// Distance between neighbouring points.
        spacing_m: f32,
        /// The height of each point, X first.
        heights_m: Vec<f32>,
        /// Index of the surface around each point, X first.
        surfaces: Vec<u8>,
    },
}

impl Default for TerrainView {
    /// Level ground.
    fn default() -> Self {
        Self::Plane {
            gradient: 0.0,
            surface: 0,
        }
    }
}

/// A piece of scenery that never moves.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct SolidView {
    /// Where its centre is, and how it is turned.
    pub pose: Pose,
    /// Its full size.
    pub size: [f32; 3],
    /// Whether it is a cylinder about its Y axis, and not a box.
    pub round: bool,
    /// Index of its surface.
    pub surface: u8,
}

/// A repair bay or a wash.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct BayView {
    /// What it does.
    pub service: Service,
    /// Its centre, on the ground.
    pub centre: [f32; 3],
    /// How far it reaches.
    pub radius_m: f32,
}

/// One kind of car. Positions are in model space, as in its file: the origin is on the ground under the
/// middle of a car at rest, X is right, Y is up and the nose points to -Z.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct ModelView {
    /// Names this model.
    pub id: ModelId,
    /// The name to show.
    pub name: String,
    /// The recipe for its picture and sound, which `crumple-assets` decodes.
    pub look: Arc<[u8]>,
    /// Its mass.
    pub mass_kg: f32,
    /// Its moments of inertia about its own axes.
    pub inertia_kgm2: [f32; 3],
    /// Its centre of mass.
    pub centre_of_mass: [f32; 3],
    /// The box around all hulls. The lattice's corner nodes lie on its corners.
    pub bounds: Box3,
    /// The boxes that make up the undamaged body.
    pub hulls: Vec<Box3>,
    /// Lattice nodes along each axis; each is a multiple of four.
    pub resolution: [u8; 3],
    /// No node moves further than this.
    pub max_displacement_m: f32,
    /// Stiffness zones; where they overlap, the last counts.
    pub zones: Vec<ZoneView>,
    /// Its wheels.
    pub wheels: Vec<WheelMount>,
    /// Its hinged parts.
    pub parts: Vec<PartMount>,
    /// Its windows.
    pub panes: Vec<PaneMount>,
    /// Idle and top engine speed, if it has an engine.
    pub rpm_range: Option<[f32; 2]>,
    /// Its tow ball.
    pub hitch: Option<[f32; 3]>,
    /// The tip of its drawbar.
    pub coupling: Option<[f32; 3]>,
}

/// A box of the body with a stiffness of its own.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct ZoneView {
    /// Where it is.
    pub bounds: Box3,
    /// Stiffness along each axis; 1 is that of the nose, lengthwise.
    pub stiffness: [f32; 3],
}

/// A wheel of an undamaged car at rest.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct WheelMount {
    /// Its centre.
    pub hub: [f32; 3],
    /// The tyre's radius with no load.
    pub radius_m: f32,
    /// The tyre's width.
    pub width_m: f32,
    /// How far its spring is compressed at rest, and so how far it can droop.
    pub sag_m: f32,
    /// The stiffness of its spring and tyre together.
    pub spring_npm: f32,
    /// Its moment of inertia about its axle, with its share of the drivetrain.
    pub inertia_kgm2: f32,
}

/// A hinged part, shut.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct PartMount {
    /// Its name in the file.
    pub name: String,
    /// The bodywork in this box is the part.
    pub bounds: Box3,
    /// A point on its hinge.
    pub hinge: [f32; 3],
    /// The hinge's direction; the part opens by a positive turn about it.
    pub axis: [f32; 3],
}

/// A window.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct PaneMount {
    /// Its name in the file.
    pub name: String,
    /// Its corners, in order around it.
    pub corners: [[f32; 3]; 4],
    /// The part that carries it, by index.
    pub part: Option<u8>,
}
