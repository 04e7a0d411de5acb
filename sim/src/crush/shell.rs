//! A body's lattice, and the collision cells that follow it.
//!
//! A cell's face lies at the mean depth of its nodes. Cells choose a contact's normal and outline; each
//! contact point is then moved to the true skin, so a pole sits in its own narrow dent.

use serde::{Deserialize, Serialize};

use super::{Lattice, Moved, Profile};
use crate::encoding;
use crate::math::{Bounds, Face, Faces, Fx, Vec3, fx};
use crate::physics::Cell;
use crate::shared::{Digest, combine};

/// A crushed cell grows into its neighbour to stay this thick, so that nothing gets past its middle.
const STURDY_THICKNESS_M: Fx = fx!(0.45);
const THINNEST_M: Fx = fx!(0.05);

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Shell {
    pub(crate) lattice: Lattice,
    pub(crate) cells: Vec<Cell>,
    /// The deepest lasting displacement of each face, by [`Face::index`].
    pub(crate) crush_m: [Fx; 6],
}

/// A shell, with the profile that gives it meaning.
#[derive(Clone, Copy)]
pub(crate) struct Skin<'a> {
    pub(crate) shell: &'a Shell,
    pub(crate) profile: &'a Profile,
}

/// The metal under a contact point.
#[derive(Clone, Copy, Debug)]
pub(crate) struct SkinPoint {
    /// Where it was before any damage.
    pub(crate) rest: Vec3,
    pub(super) displacement: Vec3,
    /// The faces that it lies on and that the contact presses: several at an edge or a corner.
    pub(super) faces: Faces,
}

impl Shell {
    pub(crate) fn new(profile: &Profile) -> Self {
        Self {
            cells: profile.cells.iter().map(|rest| rest.cell).collect(),
            ..Self::default()
        }
    }

    pub(crate) fn is_valid_for(&self, profile: &Profile) -> bool {
        self.lattice.fits(&profile.grid)
            && self.cells.len() == profile.cells.len()
            && self.cells.iter().all(Cell::is_valid)
            && (self.crush_m.iter()).all(|depth_m| (Fx::ZERO..=fx!(5)).contains(depth_m))
    }

    pub(crate) fn cell_nearest(&self, point: Vec3) -> usize {
        let distance_m = |&cell: &usize| (self.cells[cell].bounds.nearest(point) - point).length();
        (0..self.cells.len())
            .min_by_key(distance_m)
            .unwrap_or_default()
    }

    /// Moves the cells to follow the lattice.
    pub(crate) fn refit(&mut self, profile: &Profile, moved: &Moved) {
        for (cell, rest) in self.cells.iter_mut().zip(&profile.cells) {
            for axis in 0..3 {
                let open = [false, true]
                    .map(|high| Face { axis, high })
                    .into_iter()
                    .filter(|&face| !rest.cell.seams.has(face));
                let has_moved =
                    |face| moved.0[axis].is_some_and(|block| block.meets(&rest.block.face(face)));
                if !open.clone().any(has_moved) {
                    continue;
                }
                cell.unfold(axis);
                for face in open {
                    let nodes = rest.block.face(face).nodes();
                    let depths =
                        Depths::of(nodes.map(|at| self.lattice.depth(&profile.grid, at, face)));
                    self.crush_m[face.index()] = self.crush_m[face.index()].max(depths.deepest_m);
                    if profile.deform_collision {
                        recede(cell, face, &depths);
                    }
                }
            }
        }
    }

    /// Takes a lost part's thickness off the cells that it covered.
    pub(crate) fn open_gap(&mut self, profile: &Profile, part: &Bounds) {
        let size = part.size();
        let thinnest = (0..3).min_by_key(|&axis| size[axis]).unwrap_or_default();
        for (cell, rest) in self.cells.iter_mut().zip(&profile.cells) {
            let whole = rest.cell.bounds;
            let (face, overlap) = (
                Face::on(thinnest, part.centre() - whole.centre()),
                whole.overlap(part),
            );
            let covers = |axis: usize| {
                let needed = if axis == 1 {
                    Fx::ZERO
                } else {
                    whole.size()[axis] * fx!(0.4)
                };
                overlap[axis] > needed
            };
            if overlap[thinnest] > 0
                && !cell.seams.has(face)
                && face.lateral_axes().into_iter().all(covers)
            {
                let gone = face.outward(whole.side(face) - cell.undented.side(face));
                let depth =
                    (overlap[thinnest].min(whole.size()[thinnest] / 5) - gone).max(Fx::ZERO);
                cell.undented.inset(face, depth);
                cell.bounds.inset(face, depth);
            }
        }
        self.refit(profile, &Moved::everything(&profile.grid));
    }
}

/// How deep the nodes of one face of a cell lie.
struct Depths {
    shallowest_m: Fx,
    mean_m: Fx,
    deepest_m: Fx,
}

impl Depths {
    fn of(depths_m: impl Iterator<Item = Fx>) -> Self {
        let (mut sum, mut count, mut shallowest, mut deepest_m) = (Fx::ZERO, 0, None, Fx::ZERO);
        depths_m.map(|depth| depth.max(Fx::ZERO)).for_each(|depth| {
            (sum, count, deepest_m) = (sum + depth, count + 1, deepest_m.max(depth));
            shallowest = Some(shallowest.map_or(depth, |least: Fx| least.min(depth)));
        });
        Self {
            shallowest_m: shallowest.unwrap_or_default(),
            mean_m: sum / count.max(1),
            deepest_m,
        }
    }
}

fn recede(cell: &mut Cell, face: Face, depths: &Depths) {
    cell.bounds.inset(face, depths.mean_m);
    let bulge_m = &mut cell.bulges_m[face.axis];
    *bulge_m = (depths.mean_m - depths.shallowest_m).max(*bulge_m);
    let back = face.opposite();
    let wanted = if cell.seams.has(back) {
        STURDY_THICKNESS_M
    } else {
        THINNEST_M
    };
    let missing = wanted.min(cell.undented.size()[face.axis]) - cell.bounds.size()[face.axis];
    cell.bounds.inset(back, -missing.max(Fx::ZERO));
}

impl Digest for Shell {
    fn digest(&self) -> u64 {
        let Self {
            lattice,
            cells,
            crush_m,
        } = self;
        combine([lattice.digest(), encoding::digest(&(cells, crush_m))])
    }
}

impl Skin<'_> {
    pub(crate) fn displacement(&self, rest: Vec3) -> Vec3 {
        self.shell.lattice.displacement(&self.profile.grid, rest)
    }

    /// The metal at a point of a cell that something presses from the direction `outward`.
    pub(crate) fn point(&self, cell: usize, point: Vec3, outward: Vec3) -> SkinPoint {
        let (rest, faces) = self.pressed(cell, point, outward);
        SkinPoint {
            rest,
            displacement: self.displacement(rest),
            faces,
        }
    }

    /// Where that metal was before any damage, and the faces that it is pressed on.
    #[inline(always)]
    pub(crate) fn pressed(&self, cell: usize, point: Vec3, outward: Vec3) -> (Vec3, Faces) {
        const GLANCING: Fx = fx!(0.2);
        const ON_THE_EDGE_M: Fx = fx!(0.03);
        let cell = &self.shell.cells[cell];
        let main = cell.open_face_toward(outward);
        let (mut rest, mut faces) = (cell.undented.nearest(point), Faces::default());
        for axis in 0..3 {
            let face = if axis == main.axis {
                main
            } else {
                Face::on(axis, outward)
            };
            if face == main
                || (outward[axis].abs() > GLANCING
                    && face.outward(cell.bounds.side(face) - point[axis]) < ON_THE_EDGE_M
                    && !cell.seams.has(face))
            {
                (rest[axis], faces) = (cell.undented.side(face), faces.with(face));
            }
        }
        (rest, faces)
    }

    /// How far the true skin stands out from a cell at a contact point; negative in a dent.
    pub(crate) fn relief(&self, cell: usize, point: Vec3, outward: Vec3) -> Fx {
        let (rest, faces) = self.pressed(cell, point, outward);
        let around = self.shell.lattice.surround(&self.profile.grid, rest);
        let bounds = &self.shell.cells[cell].bounds;
        let standing_out_m = |face: Face| {
            let actual = rest[face.axis] + around.displacement(face.axis);
            (actual - bounds.side(face)) * outward[face.axis]
        };
        faces.iter().map(standing_out_m).sum()
    }
}
