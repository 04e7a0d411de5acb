//! A model as it is drawn: triangles in the game's own space, sorted by what carries them.

use glam::{Mat3, Mat4, Vec2, Vec3};

use super::{Coating, Pictures};
use crate::look::Colour;

/// All that is drawn of a vehicle's or an arena's model.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Geometry {
    /// Its triangles.
    pub meshes: Vec<Mesh>,
    /// Its textures.
    pub pictures: Pictures,
    /// The way from a vehicle's steering wheel to its driver.
    pub column: Vec3,
    /// This many of an arena's solids, the last ones, only stand in for the model.
    pub hidden_solids: u16,
}

/// What carries a mesh. A number is an index in the vehicle's list of that kind.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Member {
    /// The body, or the arena.
    Body,
    /// A hinged part, shut.
    Part(u8),
    /// A window.
    Pane(u8),
    /// A wheel. Its mesh lies about the X axis, with its outer face toward +X.
    Wheel(u8),
    /// The cabin camera is in their head.
    Driver,
    /// It turns about its anchor.
    SteeringWheel,
}

/// Triangles that differ only in shape and colour.
#[derive(Clone, Debug, PartialEq)]
pub struct Mesh {
    /// What carries it.
    pub member: Member,
    /// What it is made of.
    pub coating: Coating,
    /// The layer of the pictures that its colours are multiplied by.
    pub picture: Option<u8>,
    /// Whether it is inside, where no dirt reaches and no panel folds.
    pub sheltered: bool,
    /// With one, it keeps its shape and moves as dents move this point.
    pub anchor: Option<Vec3>,
    /// Its triangles.
    pub faces: Vec<Face>,
}

/// A triangle.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Face {
    /// Anticlockwise from outside.
    pub corners: [Corner; 3],
    /// Its colour.
    pub colour: Colour,
}

/// A corner of a triangle.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Corner {
    /// Where it is.
    pub position: Vec3,
    /// Which way the surface faces there.
    pub normal: Vec3,
    /// Where it is in its picture, from the top left corner.
    pub uv: Vec2,
}

impl Face {
    /// Where its corners are.
    pub fn positions(&self) -> [Vec3; 3] {
        self.corners.map(|corner| corner.position)
    }

    /// Its centre of area.
    pub fn centre(&self) -> Vec3 {
        let [a, b, c] = self.positions();
        (a + b + c) / 3.0
    }

    /// Points out of it, and is as long as its area.
    pub fn area_normal(&self) -> Vec3 {
        let [a, b, c] = self.positions();
        (b - a).cross(c - a) / 2.0
    }

    /// Its area.
    pub fn area_m2(&self) -> f32 {
        self.area_normal().length()
    }

    /// The same triangle, seen from behind.
    pub fn reversed(mut self) -> Self {
        self.corners.reverse();
        for corner in &mut self.corners {
            corner.normal = -corner.normal;
        }
        self
    }

    /// Its outside stays outside, even if `place` mirrors it.
    pub(super) fn place(&mut self, place: &Mat4) {
        let Mat3 {
            x_axis: x,
            y_axis: y,
            z_axis: z,
        } = Mat3::from_mat4(*place);
        // The cofactors turn a normal as the inverse transpose does, and exist for a flattened node too.
        let turn = Mat3::from_cols(y.cross(z), z.cross(x), x.cross(y));
        for corner in &mut self.corners {
            corner.position = place.transform_point3(corner.position);
            corner.normal = (turn * corner.normal).normalize_or_zero();
        }
        if x.dot(turn.x_axis) < 0.0 {
            *self = self.reversed();
        }
    }
}

impl AsRef<Self> for Face {
    fn as_ref(&self) -> &Self {
        self
    }
}
