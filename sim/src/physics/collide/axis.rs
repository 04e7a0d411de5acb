//! The separating-axis test of two boxes, which picks a contact's normal.

use super::Cell;
use crate::math::{Fx, Mat3, Vec3, fx, signed_like, sqrt};
use crate::physics::{NEAR_M, SLOP_M, Touch};

/// Axes 0 to 2 are A's faces, 3 to 5 are B's, and the rest are pairs of edges.
pub(super) const FIRST_OF_B: u8 = 3;
pub(super) const FIRST_EDGE: u8 = 6;

/// A crumpling contact keeps its axis until another is better by this much. It lies deep in a dent,
/// where a way out to the side can look shorter than the way it came.
const CRUMPLING_LOYALTY_M: Fx = fx!(0.25);

/// Boxes whose only allowed axis is this much deeper than their best merely pass each other's seams.
const SEAM_PASS_M: Fx = fx!(0.25);

/// Two boxes, in a frame centred on A and along its axes.
pub(super) struct BoxPair<'a> {
    pub(super) cells: [&'a Cell; 2],
    pub(super) half: [Vec3; 2],
    /// B's axes.
    pub(super) basis: &'a Mat3,
    /// B's centre.
    pub(super) offset: Vec3,
}

#[derive(Clone, Copy)]
pub(super) struct Axis {
    pub(super) id: u8,
    /// A unit vector from A to B.
    pub(super) outward: Vec3,
    pub(super) separation_m: Fx,
}

impl<'a> BoxPair<'a> {
    pub(super) fn new(cells: [&'a Cell; 2], basis: &'a Mat3, offset: Vec3) -> Self {
        Self {
            cells,
            half: cells.map(|cell| cell.bounds.half()),
            basis,
            offset,
        }
    }

    /// The axis of least overlap that no seam blocks, unless the boxes are over `margin_m` apart.
    pub(super) fn choose_axis(&self, margin_m: Fx, before: Option<&Touch>) -> Option<Axis> {
        let bulge_m = self.cells[0].bulge_m() + self.cells[1].bulge_m();
        let (abs, offset_in_b) = (self.basis.abs(), self.basis.to_local(self.offset));
        let from_a = self.offset.abs() - self.half[0] - abs.to_world(self.half[1]);
        let from_b = offset_in_b.abs() - self.half[1] - abs.to_local(self.half[0]);
        let widest = (0..3)
            .map(|axis| from_a[axis].max(from_b[axis]))
            .fold(from_a.x, Fx::max);
        if widest > margin_m + bulge_m {
            return None;
        }

        let of_a = |axis: usize| Axis {
            id: axis as u8,
            outward: Vec3::along(axis, signed_like(Fx::ONE, self.offset[axis])),
            separation_m: from_a[axis],
        };
        let of_b = |axis: usize| Axis {
            id: FIRST_OF_B + axis as u8,
            outward: self.basis.0[axis].map(|part| signed_like(part, offset_in_b[axis])),
            separation_m: from_b[axis],
        };
        // B is the ground's stand-in when it is a solid, so its faces win a tie.
        let merit = |axis: &Axis| {
            let loyalty = match before.filter(|touch| touch.axis == axis.id) {
                Some(touch) if touch.crumpling => CRUMPLING_LOYALTY_M,
                Some(_) => SLOP_M * 2 + bulge_m / 2,
                None => Fx::ZERO,
            };
            axis.separation_m
                + loyalty
                + if axis.id >= FIRST_OF_B {
                    SLOP_M
                } else {
                    Fx::ZERO
                }
        };
        // Whether a seam blocks an axis is the dear question, so it is put only to the best.
        let faces = [of_a(0), of_a(1), of_a(2), of_b(0), of_b(1), of_b(2)];
        let mut merits = [None; 6];
        for (slot, axis) in merits.iter_mut().zip(&faces) {
            *slot = (axis.separation_m > widest - SEAM_PASS_M - bulge_m).then(|| merit(axis));
        }
        let face = loop {
            let best = (0..faces.len()).max_by_key(|&index| merits[index])?;
            merits[best].take()?;
            if self.is_open(faces[best].outward) {
                break faces[best];
            }
        };
        if widest > NEAR_M {
            return Some(face);
        }
        match self.best_edge(merit(&face) + NEAR_M, &abs) {
            Some(edge) if edge.separation_m > margin_m + bulge_m => None,
            // An edge axis close to the face's adds nothing but a manifold of one point.
            Some(edge)
                if edge.outward.dot(face.outward) < fx!(0.95) && self.is_open(edge.outward) =>
            {
                Some(edge)
            }
            _ => Some(face),
        }
    }

    /// Whether enough of a direction leaves both boxes through open faces.
    #[inline]
    fn is_open(&self, outward: Vec3) -> bool {
        const ENOUGH: Fx = fx!(0.53);
        let [a, b] = self.cells;
        let is_open = |cell: &Cell, direction| cell.open_part(direction).is_longer_than(ENOUGH);
        (a.seams.is_empty() || is_open(a, outward))
            && (b.seams.is_empty() || is_open(b, -self.basis.to_local(outward)))
    }

    /// The edge axis with the widest separation, if that is over `to_beat`.
    fn best_edge(&self, mut to_beat: Fx, abs: &Mat3) -> Option<Axis> {
        let mut best = None;
        for i in 0..3 {
            for j in 0..3 {
                if let Some(axis) = self.edge_axis([i, j], to_beat, abs) {
                    (best, to_beat) = (Some(axis), axis.separation_m);
                }
            }
        }
        best
    }

    /// The axis across one of A's edges and one of B's, if its separation is over `to_beat`.
    #[inline(always)]
    fn edge_axis(&self, [i, j]: [usize; 2], to_beat: Fx, abs: &Mat3) -> Option<Axis> {
        const PARALLEL: Fx = fx!(0.02);
        let ([half_a, half_b], edge) = (self.half, self.basis.0[j]);
        let ((u, v), (s, t)) = (((i + 1) % 3, (i + 2) % 3), ((j + 1) % 3, (j + 2) % 3));
        let length_squared = Fx::ONE - edge[i] * edge[i];
        let along = self.offset[v] * edge[u] - self.offset[u] * edge[v];
        let scaled = along.abs()
            - (half_a[u] * abs.0[j][v] + half_a[v] * abs.0[j][u])
            - (half_b[s] * abs.0[t][i] + half_b[t] * abs.0[s][i]);
        // Signed squares put off the root and the division until an axis wins.
        if length_squared <= PARALLEL
            || scaled * scaled.abs() <= to_beat * to_beat.abs() * length_squared
        {
            return None;
        }
        let scale = sqrt(length_squared).recip();
        Some(Axis {
            id: FIRST_EDGE + (i * 3 + j) as u8,
            outward: Vec3::along(i, Fx::ONE).cross(edge) * signed_like(scale, along),
            separation_m: scaled * scale,
        })
    }
}
