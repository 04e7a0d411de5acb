//! Props, trees, panes and hazards, as presentation sees them.
//!
//! A prop's own space has its origin at the centre of its box. Its width lies along X.

use super::{Box3, LatticeView, Pose};
use crate::{HazardKind, Material, PropId, PropPhase};

/// What all props of one preset, with the same overrides, have in common.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct PropKindView {
    /// The name of the model that draws it.
    pub model: String,
    /// Red, green and blue in sRGB, if its file chose a colour.
    pub colour: Option<[u8; 3]>,
    /// What it sounds like, and what flies off it.
    pub material: Material,
    /// The full size of its box. A tree's box is its trunk.
    pub size: [f32; 3],
    /// Its mass.
    pub mass_kg: f32,
    /// Whether it is rooted to its place until it breaks or falls. A node of a structure always is.
    pub fixed: bool,
    /// Whether it is a cylinder about its Y axis while it is rooted.
    pub round: bool,
    /// How many stages of damage it has between whole and destroyed.
    pub stages: u8,
    /// What can come off it.
    pub pieces: Vec<PieceMount>,
    /// Its lattice, if it dents. The corner nodes lie on the corners of its box.
    pub lattice: Option<LatticeShape>,
}

/// A part of a prop that can come off.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct PieceMount {
    /// Where it is, in the prop's space.
    pub bounds: Box3,
    /// Whether it then becomes a loose body. If not it is a splinter, which is left to presentation.
    pub solid: bool,
}

/// The dimensions of a prop's lattice.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct LatticeShape {
    /// Nodes along each axis; each is a multiple of four.
    pub resolution: [u8; 3],
    /// No node moves further than this.
    pub max_displacement_m: f32,
}

/// A prop as the arena places it.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct PropMount {
    /// Index of its kind in the arena.
    pub kind: u16,
    /// Where it starts, and where it comes back.
    pub pose: Pose,
}

/// A prop that something has disturbed. One that a frame does not list is whole, and in its place.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct PropView {
    /// Names this prop.
    pub id: PropId,
    /// Whether it stands, has fallen, or is gone.
    pub phase: PropPhase,
    /// The tick at which that phase began.
    pub since_tick: u32,
    /// Where it is, or where it was when it was destroyed. Never interpolate across a respawn.
    pub pose: Pose,
    /// Its velocity.
    pub velocity_mps: [f32; 3],
    /// Its spin, about world axes.
    pub spin_radps: [f32; 3],
    /// Whether it is at rest and costs nothing to simulate.
    pub asleep: bool,
    /// The points of health that it has left, if it can break.
    pub health: Option<u32>,
    /// 0 is whole, and each stage of damage adds one.
    pub stage: u8,
    /// Bit N is set once piece N has come off.
    pub lost_pieces: u16,
    /// The last blow that it took.
    pub hit: Option<PropHit>,
    /// Its dents and paint wear, if it has a lattice.
    pub lattice: Option<LatticeView>,
}

/// A blow to a prop. A pane's cracks, and a tree's shaking, are pure functions of it.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct PropHit {
    /// When.
    pub tick: u32,
    /// Where, in the prop's space.
    pub point: [f32; 3],
    /// The velocity of the blow, in the prop's space.
    pub velocity_mps: [f32; 3],
    /// Its seed.
    pub seed: u32,
}

/// The moving part of a hazard. What holds it up is made of props.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct HazardMount {
    /// How it moves.
    pub kind: HazardKind,
    /// The full size of its box. A ball is drawn as wide as its box, and an arm lies along X.
    pub size: [f32; 3],
    /// The pivot of a ball's chain or of an arm; the centre of a press or a piston when drawn back.
    pub anchor: Pose,
    /// Everywhere that it gets to, in the world.
    pub zone: Box3,
}
