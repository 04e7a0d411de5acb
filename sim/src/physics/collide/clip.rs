//! The outline in which two boxes meet along a chosen axis, reduced to at most four corners.

use arrayvec::ArrayVec;

use super::axis::{Axis, BoxPair, FIRST_EDGE, FIRST_OF_B};
use crate::math::{Bounds, Face, Fx, Mat3, Vec3, fx, ratio, signed_like};
use crate::physics::SLOP_M;

/// What the crush law takes as the area of two crossing edges.
const EDGE_AREA_M2: Fx = fx!(0.05);

#[derive(Clone, Copy)]
pub(super) struct Corner {
    /// On A.
    pub(super) point: Vec3,
    pub(super) separation_m: Fx,
    pub(super) feature: u8,
}

pub(super) struct Patch {
    pub(super) corners: ArrayVec<Corner, 4>,
    pub(super) area_m2: Fx,
}

/// A quadrilateral gains at most one corner from each of four cuts.
type Polygon = ArrayVec<Corner, 8>;

impl BoxPair<'_> {
    pub(super) fn patch(&self, axis: &Axis) -> Patch {
        if axis.id >= FIRST_EDGE {
            self.crossing(axis)
        } else if axis.id >= FIRST_OF_B {
            let face = Face::toward(-self.basis.to_local(axis.outward));
            let incident = self.cells[0].open_face_toward(axis.outward);
            let centre = -self.basis.to_local(self.offset);
            let mut patch = clip(
                face,
                self.half[1],
                outline(incident, self.half[0], centre, &self.basis.transposed()),
            );
            for corner in &mut patch.corners {
                corner.point = self.offset + self.basis.to_world(corner.point);
            }
            patch
        } else {
            let incident = self.cells[1].open_face_toward(-self.basis.to_local(axis.outward));
            let polygon = outline(incident, self.half[1], self.offset, self.basis);
            let mut patch = clip(Face::toward(axis.outward), self.half[0], polygon);
            for corner in &mut patch.corners {
                corner.point -= axis.outward * corner.separation_m;
            }
            patch
        }
    }

    /// The point of A's edge that is nearest to B's.
    fn crossing(&self, axis: &Axis) -> Patch {
        let (i, j) = (
            usize::from((axis.id - FIRST_EDGE) / 3),
            usize::from((axis.id - FIRST_EDGE) % 3),
        );
        let middle_of_edge = |half: Vec3, along: usize, toward: Vec3| {
            Vec3::from_fn(|k| {
                if k == along {
                    Fx::ZERO
                } else {
                    signed_like(half[k], toward[k])
                }
            })
        };
        let mut point = middle_of_edge(self.half[0], i, axis.outward);
        let on_b = middle_of_edge(self.half[1], j, -self.basis.to_local(axis.outward));
        let (between, edge) = (
            self.offset + self.basis.to_world(on_b) - point,
            self.basis.0[j],
        );
        let along = ratio(
            between[i] - between.dot(edge) * edge[i],
            Fx::ONE - edge[i] * edge[i],
        );
        point[i] = along.clamp(-self.half[0][i], self.half[0][i]);
        let corner = Corner {
            point,
            separation_m: axis.separation_m,
            feature: 0,
        };
        Patch {
            corners: ArrayVec::from_iter([corner]),
            area_m2: EDGE_AREA_M2,
        }
    }
}

/// One face of a box, in another's frame.
fn outline(face: Face, half: Vec3, centre: Vec3, basis: &Mat3) -> Polygon {
    let bounds = Bounds::around(Vec3::ZERO, half);
    let corner = |feature| Corner {
        point: centre + basis.to_world(bounds.corner(feature)),
        separation_m: Fx::ZERO,
        feature,
    };
    face.corners().into_iter().map(corner).collect()
}

/// Cuts a polygon to the part that lies over a face of the box at the origin.
fn clip(face: Face, half: Vec3, mut polygon: Polygon) -> Patch {
    let [u, v] = face.lateral_axes();
    for side in [u, v]
        .into_iter()
        .flat_map(|axis| [false, true].map(|high| Face { axis, high }))
    {
        let beyond = |corner: &Corner| side.outward(corner.point[side.axis]) - half[side.axis];
        if polygon.iter().any(|corner| beyond(corner) > Fx::ZERO) {
            polygon = cut(&polygon, side, beyond);
        }
    }
    let mut twice_area = Fx::ZERO;
    for index in 0..polygon.len() {
        let (point, next) = (
            polygon[index].point,
            polygon[(index + 1) % polygon.len()].point,
        );
        twice_area += (point[u] - next[u]) * (point[v] + next[v]);
        polygon[index].separation_m = face.outward(point[face.axis]) - half[face.axis];
    }
    Patch {
        corners: reduce(&polygon, [u, v]),
        area_m2: twice_area.abs() / 2,
    }
}

/// Sutherland and Hodgman's cut by one plane.
fn cut(polygon: &Polygon, side: Face, beyond: impl Fn(&Corner) -> Fx) -> Polygon {
    let mut kept = Polygon::new();
    for (corner, next) in polygon.iter().zip(polygon.iter().cycle().skip(1)) {
        let (from, to) = (beyond(corner), beyond(next));
        let crossing = ((from > Fx::ZERO) != (to > Fx::ZERO)).then(|| Corner {
            point: corner.point + (next.point - corner.point) * ratio(from, from - to),
            feature: 8 + side.index() as u8 * 2 + u8::from(from > Fx::ZERO),
            ..*corner
        });
        // Rounding can make a sliver cross a plane more than twice; its spare corners are no loss.
        let room = kept.remaining_capacity();
        kept.extend(
            (from <= Fx::ZERO)
                .then_some(*corner)
                .into_iter()
                .chain(crossing)
                .take(room),
        );
    }
    kept
}

/// Keeps the outermost corner along each diagonal, and always the deepest.
fn reduce(polygon: &Polygon, [u, v]: [usize; 2]) -> ArrayVec<Corner, 4> {
    if polygon.len() <= 4 {
        return polygon.iter().copied().collect();
    }
    let mut kept = ArrayVec::<Corner, 4>::new();
    for (along_u, along_v) in [(1, 1), (1, -1), (-1, -1), (-1, 1)] {
        let fresh = polygon
            .iter()
            .filter(|corner| kept.iter().all(|other| other.feature != corner.feature));
        let outermost = fresh
            .max_by_key(|corner| corner.point[u] * along_u + corner.point[v] * along_v)
            .copied();
        kept.extend(outermost);
    }
    if let Some(deepest) = polygon.iter().min_by_key(|corner| corner.separation_m)
        && kept
            .iter()
            .all(|corner| corner.separation_m > deepest.separation_m + SLOP_M)
        && let Some(nearest) = kept
            .iter_mut()
            .min_by_key(|corner| (corner.point - deepest.point).length())
    {
        *nearest = *deepest;
    }
    kept
}
