//! Finds where two things touch, or will within the tick. Every shape is a set of boxes.

mod axis;
mod clip;
mod collider;
mod ground;
mod ray;
mod wheel;

use arrayvec::ArrayVec;
pub(crate) use collider::{Cell, Collider};
pub(crate) use ground::collide_with_ground;

use self::axis::BoxPair;
use super::{NEAR_M, TICK_HZ, Touch};
use crate::definition::MAX_CELLS;
use crate::math::{Bounds, Fx, Mat3, Vec3};

/// The contact of one cell of A with one cell of B.
#[derive(Clone, Debug)]
pub(crate) struct Manifold {
    pub(crate) cells: [u8; 2],
    pub(super) axis: u8,
    /// From B to A, in the world.
    pub(crate) normal: Vec3,
    /// The share of the contact's outline that each point stands for.
    pub(crate) point_area_m2: Fx,
    /// Points further apart than this cannot meet in this tick.
    pub(super) margin_m: Fx,
    pub(crate) points: ArrayVec<ManifoldPoint, 4>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct ManifoldPoint {
    /// On A's cell, in the world.
    pub(crate) on_a: Vec3,
    /// On B's cell, in the world.
    pub(crate) on_b: Vec3,
    /// Between the true skins; negative where they overlap.
    pub(crate) separation_m: Fx,
    pub(crate) closing_mps: Fx,
    /// Tells the point from the others of its manifold, from tick to tick.
    pub(super) feature: u8,
}

impl ManifoldPoint {
    /// Whether it touches, or will at its present speed.
    pub(crate) fn is_due(&self) -> bool {
        self.separation_m < NEAR_M + self.closing_mps.max(Fx::ZERO) / TICK_HZ
    }
}

/// Adds the manifolds of two colliders. `before` is what the pair left in the last tick.
pub(crate) fn collide(
    a: &Collider<'_>,
    b: &Collider<'_>,
    before: &[Touch],
    found: &mut Vec<Manifold>,
) {
    let fastest_mps = (a.velocity - b.velocity).length() + a.swing_mps + b.swing_mps;
    let search = Search {
        a,
        before,
        margin_m: NEAR_M + fastest_mps / TICK_HZ,
    };
    if b.round {
        for index in 0..a.cells().len() {
            search.run(&b.facing(a, index), |cell| cell == index, found);
        }
    } else {
        search.run(b, |_| true, found);
    }
}

struct Search<'a> {
    a: &'a Collider<'a>,
    before: &'a [Touch],
    margin_m: Fx,
}

/// B, seen from A's body space.
struct Relative {
    origin: Vec3,
    basis: Mat3,
}

impl Search<'_> {
    /// All cells of a body share its axes, so one change of frame serves every pair of cells.
    fn run(&self, b: &Collider<'_>, wanted: impl Fn(usize) -> bool, found: &mut Vec<Manifold>) {
        let a = self.a;
        let is_near = |x: &Bounds, y: &Bounds| {
            let overlap = x.overlap(y);
            overlap.x.min(overlap.y).min(overlap.z) > -self.margin_m
        };
        let relative = Relative {
            origin: a.local(b.origin),
            basis: a.basis.relative(&b.basis),
        };
        let b_in_a = b.outline.placed(relative.origin, &relative.basis);
        if !is_near(&a.outline, &b_in_a) {
            return;
        }
        let a_in_b = a
            .outline
            .placed(b.local(a.origin), &relative.basis.transposed());
        let near_cells_of_b: ArrayVec<(usize, Bounds), MAX_CELLS> = (b.cells().iter().enumerate())
            .filter(|(_, cell)| is_near(&cell.undented, &a_in_b))
            .map(|(index, cell)| {
                (
                    index,
                    cell.undented.placed(relative.origin, &relative.basis),
                )
            })
            .collect();
        for (index_a, cell_a) in a.cells().iter().enumerate() {
            if wanted(index_a) && is_near(&cell_a.undented, &b_in_a) {
                let near = near_cells_of_b
                    .iter()
                    .filter(|(_, cell_b)| is_near(&cell_a.undented, cell_b));
                found.extend(
                    near.filter_map(|&(index_b, _)| {
                        self.manifold(b, &relative, [index_a, index_b])
                    }),
                );
            }
        }
    }

    fn manifold(
        &self,
        b: &Collider<'_>,
        relative: &Relative,
        indices: [usize; 2],
    ) -> Option<Manifold> {
        let (a, cells) = (self.a, indices.map(|index| index as u8));
        let (cell_a, cell_b) = (&a.cells()[indices[0]], &b.cells()[indices[1]]);
        let centre_a = cell_a.bounds.centre();
        let offset = relative.origin + relative.basis.to_world(cell_b.bounds.centre()) - centre_a;
        let pair = BoxPair::new([cell_a, cell_b], &relative.basis, offset);
        let axis = pair.choose_axis(
            self.margin_m,
            self.before.iter().find(|touch| touch.cells == cells),
        )?;
        let patch = pair.patch(&axis);

        let within_reach_m = self.margin_m + cell_a.bulge_m() + cell_b.bulge_m();
        if (patch.corners.iter()).all(|corner| corner.separation_m >= within_reach_m) {
            return None;
        }

        let normal = -a.basis.to_world(axis.outward);
        let outward_of_b = b.basis.to_local(normal);
        let point = |corner: &clip::Corner| {
            let local = corner.point + centre_a;
            let on_a = a.origin + a.basis.to_world(local);
            let on_b = on_a - normal * corner.separation_m;
            let relief_m = if corner.separation_m < within_reach_m {
                a.relief(indices[0], || (local, axis.outward))
                    + b.relief(indices[1], || (b.local(on_b), outward_of_b))
            } else {
                Fx::ZERO
            };
            ManifoldPoint {
                on_a,
                on_b,
                separation_m: corner.separation_m - relief_m,
                closing_mps: (b.velocity_at(on_b) - a.velocity_at(on_a)).dot(normal),
                feature: corner.feature,
            }
        };
        let points: ArrayVec<_, 4> = patch.corners.iter().map(point).collect();
        points
            .iter()
            .any(|point| point.separation_m < self.margin_m)
            .then(|| Manifold {
                cells,
                axis: axis.id,
                normal,
                point_area_m2: patch.area_m2 / points.len() as i64,
                margin_m: self.margin_m,
                points,
            })
    }
}
