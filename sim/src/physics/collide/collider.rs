//! A body or a solid, as collision sees it.

use serde::{Deserialize, Serialize};

use crate::content::PlacedSolid;
use crate::crush::Skin;
use crate::math::{Bounds, Face, Faces, Fx, Mat3, Vec3, fx};
use crate::physics::Body;

/// A box of a collider, along its body's axes.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Cell {
    pub(crate) bounds: Bounds,
    /// What `bounds` would be with no dents. It holds all of the true skin.
    pub(crate) undented: Bounds,
    /// The furthest that the true skin stands out from `bounds`, along each axis.
    pub(crate) bulges_m: Vec3,
    /// Faces that lie against another box. Nothing may catch on them.
    pub(crate) seams: Faces,
}

impl Cell {
    pub(crate) fn new(bounds: Bounds, seams: Faces) -> Self {
        Self {
            bounds,
            undented: bounds,
            bulges_m: Vec3::ZERO,
            seams,
        }
    }

    #[inline]
    pub(super) fn bulge_m(&self) -> Fx {
        self.bulges_m.x.max(self.bulges_m.y).max(self.bulges_m.z)
    }

    /// Forgets the dents along one axis.
    pub(crate) fn unfold(&mut self, axis: usize) {
        self.bounds.min[axis] = self.undented.min[axis];
        self.bounds.max[axis] = self.undented.max[axis];
        self.bulges_m[axis] = Fx::ZERO;
    }

    /// The parts of a direction that leave through open faces.
    #[inline]
    pub(super) fn open_part(&self, direction: Vec3) -> Vec3 {
        Vec3::from_fn(|axis| {
            if self.seams.has(Face::on(axis, direction)) {
                Fx::ZERO
            } else {
                direction[axis]
            }
        })
    }

    /// The face that looks most nearly in a direction, seams aside.
    #[inline]
    pub(crate) fn open_face_toward(&self, direction: Vec3) -> Face {
        Face::toward(self.open_part(direction))
    }

    pub(crate) fn is_valid(&self) -> bool {
        self.bounds.is_within(fx!(25))
            && self.undented.is_within(fx!(25))
            && (0..3).all(|axis| (Fx::ZERO..=fx!(5)).contains(&self.bulges_m[axis]))
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Collider<'a> {
    pub(super) origin: Vec3,
    pub(super) basis: Mat3,
    pub(super) outline: Bounds,
    pub(super) velocity: Vec3,
    pub(super) spin: Vec3,
    pub(super) swing_mps: Fx,
    /// An upright cylinder that fills `outline`.
    pub(super) round: bool,
    shape: Shape<'a>,
}

#[derive(Clone, Copy)]
enum Shape<'a> {
    Plain(Cell),
    Crushable(Skin<'a>),
}

impl<'a> Collider<'a> {
    pub(crate) fn of_body(body: &Body, basis: Mat3, swing_mps: Fx, skin: Option<Skin<'a>>) -> Self {
        Self {
            origin: body.position,
            basis,
            outline: body.outline,
            velocity: body.velocity,
            spin: body.spin,
            swing_mps,
            round: false,
            shape: skin.map_or(
                Shape::Plain(Cell::new(body.outline, Faces::default())),
                Shape::Crushable,
            ),
        }
    }

    pub(crate) fn of_solid(solid: &PlacedSolid) -> Self {
        Self {
            origin: solid.centre,
            basis: solid.basis,
            outline: solid.bounds,
            velocity: Vec3::ZERO,
            spin: Vec3::ZERO,
            swing_mps: Fx::ZERO,
            round: solid.round,
            shape: Shape::Plain(Cell::new(solid.bounds, solid.seams)),
        }
    }

    #[inline]
    pub(super) fn cells(&self) -> &[Cell] {
        match &self.shape {
            Shape::Plain(cell) => std::slice::from_ref(cell),
            Shape::Crushable(skin) => &skin.shell.cells,
        }
    }

    #[inline]
    pub(super) fn local(&self, world: Vec3) -> Vec3 {
        self.basis.to_local(world - self.origin)
    }

    #[inline]
    pub(super) fn velocity_at(&self, point: Vec3) -> Vec3 {
        self.velocity + self.spin.cross(point - self.origin)
    }

    /// How far the true skin stands out from a cell, at a local point and outward direction.
    #[inline]
    pub(super) fn relief(&self, cell: usize, place: impl FnOnce() -> (Vec3, Vec3)) -> Fx {
        match self.shape {
            Shape::Crushable(skin) if skin.shell.cells[cell].bulge_m() > Fx::ZERO => {
                let (point, outward) = place();
                skin.relief(cell, point, outward)
            }
            _ => Fx::ZERO,
        }
    }

    /// This cylinder as a post that turns a flat side to one of another's cells. A flat side gives the
    /// crush law an area and the solver a stable manifold, where a true cylinder would give a line.
    pub(super) fn facing(&self, other: &Collider<'_>, cell: usize) -> Self {
        const WIDTH_SHARE: Fx = fx!(0.7);
        let (bounds, up) = (other.cells()[cell].bounds, self.basis.up());
        let level = (other.origin - self.origin)
            .dot(up)
            .clamp(self.outline.min.y, self.outline.max.y);
        let axis_point = other.local(self.origin + up * level);
        let mut toward = bounds.nearest(axis_point) - axis_point;
        if other.basis.up().dot(up).abs() > Fx::FRAC_1_SQRT_2 {
            toward.y = Fx::ZERO;
        }
        if !toward.is_longer_than(crate::physics::SLOP_M) {
            let nearest_side =
                |&face: &Face| face.outward(bounds.side(face) - axis_point[face.axis]);
            let open = Face::ALL
                .into_iter()
                .filter(|&face| face.axis != 1 && !other.cells()[cell].seams.has(face));
            toward = -open
                .min_by_key(nearest_side)
                .unwrap_or(Face::FRONT)
                .normal();
        }
        let front = other
            .basis
            .to_world(toward)
            .flattened(up)
            .direction()
            .unwrap_or(self.basis.right());
        let outline = Bounds::around(
            Vec3::ZERO,
            Vec3 {
                z: self.outline.max.x * WIDTH_SHARE,
                ..self.outline.max
            },
        );
        Self {
            basis: Mat3([front, up, front.cross(up)]),
            outline,
            round: false,
            shape: Shape::Plain(Cell::new(outline, Faces::default())),
            ..*self
        }
    }
}
