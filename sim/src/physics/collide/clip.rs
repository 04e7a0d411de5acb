//! The outline in which two boxes meet along a chosen axis, reduced to at most four corners.

use std::mem::swap;

use arrayvec::ArrayVec;

use super::axis::{Axis, BoxPair, FIRST_EDGE, FIRST_OF_B};
use crate::math::{Face, Fx, Mat3, Vec3, fx, ratio, signed_like, within};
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

/// A corner in the frame of the face that it is cut to: along its two sides, then out of it.
#[derive(Clone, Copy)]
struct Vertex {
    at: Vec3,
    feature: u8,
}

/// A quadrilateral gains at most one corner from each of four cuts.
type Polygon = ArrayVec<Vertex, 8>;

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
        point[i] = within(along, self.half[0][i]);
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
#[inline]
fn outline(face: Face, half: Vec3, centre: Vec3, basis: &Mat3) -> [Vertex; 4] {
    let ([u, v], features) = (face.lateral_axes(), face.corners());
    let middle = centre + basis.0[face.axis] * face.outward(half[face.axis]);
    let (along, across) = (basis.0[u] * half[u], basis.0[v] * half[v]);
    let vertex = |index: usize, offset: Vec3| Vertex {
        at: middle + offset,
        feature: features[index],
    };
    [
        vertex(0, -along - across),
        vertex(1, along - across),
        vertex(2, along + across),
        vertex(3, across - along),
    ]
}

/// Cuts an outline to the part that lies over a face of the box at the origin.
fn clip(face: Face, half: Vec3, outline: [Vertex; 4]) -> Patch {
    let [u, v] = face.lateral_axes();
    let (mut polygon, mut spare) = (&mut Polygon::new(), &mut Polygon::new());
    for Vertex { at, feature } in outline {
        polygon.push(Vertex {
            at: Vec3::new(at[u], at[v], at[face.axis]),
            feature,
        });
    }
    for high in [false, true] {
        let side = Face { axis: u, high };
        if cut(polygon, spare, side, |at| side.outward(at.x) - half[u]) {
            swap(&mut polygon, &mut spare);
        }
    }
    for high in [false, true] {
        let side = Face { axis: v, high };
        if cut(polygon, spare, side, |at| side.outward(at.y) - half[v]) {
            swap(&mut polygon, &mut spare);
        }
    }
    let mut twice_area = Fx::ZERO;
    for_each_edge(polygon, |from, to| {
        twice_area += (from.at.x - to.at.x) * (from.at.y + to.at.y)
    });
    let separation_m = |vertex: &Vertex| face.outward(vertex.at.z) - half[face.axis];
    if polygon.len() > 4 {
        reduce(polygon, spare, separation_m);
        polygon = spare;
    }
    let corner = |vertex: &Vertex| {
        let mut point = Vec3::splat(vertex.at.z);
        (point[u], point[v]) = (vertex.at.x, vertex.at.y);
        Corner {
            point,
            separation_m: separation_m(vertex),
            feature: vertex.feature,
        }
    };
    Patch {
        corners: polygon.iter().map(corner).collect(),
        area_m2: twice_area.abs() / 2,
    }
}

#[inline(always)]
fn for_each_edge(polygon: &[Vertex], mut visit: impl FnMut(&Vertex, &Vertex)) {
    for (index, vertex) in polygon.iter().enumerate() {
        visit(vertex, polygon.get(index + 1).unwrap_or(&polygon[0]));
    }
}

/// Sutherland and Hodgman's cut by one plane. It says whether there was anything to cut off.
#[inline(always)]
fn cut(polygon: &Polygon, kept: &mut Polygon, side: Face, beyond: impl Fn(Vec3) -> Fx) -> bool {
    if polygon.iter().all(|vertex| beyond(vertex.at) <= Fx::ZERO) {
        return false;
    }
    kept.clear();
    for_each_edge(polygon, |vertex, next| {
        let (from, to) = (beyond(vertex.at), beyond(next.at));
        // Rounding can make a sliver cross a plane more than twice; its spare corners are no loss.
        if from <= Fx::ZERO && !kept.is_full() {
            kept.push(*vertex);
        }
        if (from > Fx::ZERO) != (to > Fx::ZERO) && !kept.is_full() {
            kept.push(Vertex {
                at: vertex.at + (next.at - vertex.at) * ratio(from, from - to),
                feature: 8 + side.index() as u8 * 2 + u8::from(from > Fx::ZERO),
            });
        }
    });
    true
}

/// Keeps the outermost corner along each diagonal, and always the deepest.
fn reduce(polygon: &Polygon, kept: &mut Polygon, separation_m: impl Fn(&Vertex) -> Fx) {
    kept.clear();
    for (along_u, along_v) in [(1, 1), (1, -1), (-1, -1), (-1, 1)] {
        let fresh = (polygon.iter())
            .filter(|vertex| kept.iter().all(|other| other.feature != vertex.feature));
        let outermost = fresh
            .max_by_key(|vertex| vertex.at.x * along_u + vertex.at.y * along_v)
            .copied();
        kept.extend(outermost);
    }
    if let Some(deepest) = polygon.iter().min_by_key(|vertex| separation_m(vertex))
        && kept
            .iter()
            .all(|vertex| separation_m(vertex) > separation_m(deepest) + SLOP_M)
        && let Some(nearest) = kept
            .iter_mut()
            .min_by_key(|vertex| (vertex.at - deepest.at).length())
    {
        *nearest = *deepest;
    }
}
