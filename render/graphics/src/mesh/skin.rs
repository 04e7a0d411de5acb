//! A surface that can be cut and embossed without ever opening a crack.
//!
//! The lattice bends every vertex by itself, so a vertex that lay in the middle of a neighbour's edge would
//! part from it in the first crash. An edge is therefore always split in every face that has it.

use bevy::math::bounding::{Aabb3d, BoundingVolume, IntersectsVolume};
use bevy::platform::collections::HashSet;
use bevy::prelude::*;

use super::region::HalfSpace;
use super::{Point, Region, Triangle, bits, shapes};

/// A point this near to a plane is on it.
const ON_PLANE_M: f32 = 2e-5;
/// A skin takes no more cuts or walls once it has this many faces, and no more cuts once they have looked at
/// this many. That bounds the work that any recipe can ask for.
const MAX_FACES: usize = 120_000;
const MAX_VISITS: usize = 30_000_000;
/// However deep a wall is, it has no more rows of cells than this.
const MAX_WALL_ROWS: f32 = 12.0;

/// An edge, by the positions of its ends.
type Edge = [[u32; 3]; 2];

/// A triangle, and what its owner knows about it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Face<L> {
    pub points: Triangle,
    pub label: L,
}

impl<L> Face<L> {
    pub(crate) fn centre(&self) -> Vec3 {
        self.points.iter().map(|point| point.position).sum::<Vec3>() / 3.0
    }

    pub(crate) fn normal(&self) -> Vec3 {
        self.points
            .iter()
            .map(|point| point.normal)
            .sum::<Vec3>()
            .normalize_or_zero()
    }

    fn edges(&self) -> [(Point, Point); 3] {
        let [a, b, c] = self.points;
        [(a, b), (b, c), (c, a)]
    }

    fn bounds(&self) -> Aabb3d {
        let [a, b, c] = self.points.map(|point| Vec3A::from(point.position));
        Aabb3d {
            min: a.min(b).min(c),
            max: a.max(b).max(c),
        }
    }
}

/// Labelled triangles, which are neighbours wherever their corners are identical.
pub(crate) struct Skin<L> {
    pub faces: Vec<Face<L>>,
    /// The size of its cells.
    spacing_m: f32,
    visits: usize,
}

impl<L: Copy> Skin<L> {
    pub(crate) fn new(spacing_m: f32) -> Self {
        Self {
            faces: Vec::new(),
            spacing_m,
            visits: 0,
        }
    }

    pub(crate) fn add(&mut self, triangles: Vec<Triangle>, label: L) {
        self.faces
            .extend(triangles.into_iter().map(|points| Face { points, label }));
    }

    /// Cuts along the region's surface, and takes out the faces inside it that are `wanted`.
    pub(crate) fn take(
        &mut self,
        region: &Region,
        wanted: impl Fn(&Face<L>) -> bool,
    ) -> Vec<Face<L>> {
        let reach = region.bounds.grow(Vec3A::splat(3.0 * self.spacing_m));
        let mut near: Vec<_> = self
            .faces
            .extract_if(.., |face| reach.intersects(&face.bounds()))
            .collect();
        for plane in 0..region.planes.len() {
            if self.faces.len() + near.len() < MAX_FACES && self.visits < MAX_VISITS {
                self.visits += near.len();
                cut(&mut near, region, plane);
            }
        }
        let taken = near
            .extract_if(.., |face| region.contains(face.centre()) && wanted(face))
            .collect();
        self.faces.append(&mut near);
        taken
    }

    /// Puts faces back at the positions that `moved` gives, joined to where they were by walls.
    pub(crate) fn emboss(
        &mut self,
        faces: Vec<Face<L>>,
        moved: impl Fn(&Point) -> Vec3,
        wall: impl Fn(L) -> L,
    ) {
        let key = |from: Point, to: Point| [bits(from.position), bits(to.position)];
        let edges: HashSet<Edge> = faces
            .iter()
            .flat_map(Face::edges)
            .map(|(from, to)| key(from, to))
            .collect();
        let points = faces.iter().flat_map(|face| face.points);
        let deepest_m = points
            .map(|point| moved(&point).distance(point.position))
            .fold(0.0, f32::max);
        let rows = (deepest_m / (1.5 * self.spacing_m))
            .ceil()
            .clamp(1.0, MAX_WALL_ROWS) as usize;
        for face in faces {
            for (from, to) in face.edges() {
                if !edges.contains(&key(to, from)) && self.faces.len() < MAX_FACES {
                    let strip = shapes::sheet(2, rows + 1, |column, row| {
                        let point = [from, to][column];
                        let share = row as f32 / rows as f32;
                        Point {
                            position: point.position * (1.0 - share) + moved(&point) * share,
                            ..point
                        }
                    });
                    self.add(
                        strip.into_iter().map(shapes::faceted).collect(),
                        wall(face.label),
                    );
                }
            }
            let points = face.points.map(|point| Point {
                position: moved(&point),
                ..point
            });
            self.faces.push(Face { points, ..face });
        }
    }
}

/// Splits the faces that one side of the region passes through, and their neighbours along the split edges.
fn cut<L: Copy>(faces: &mut Vec<Face<L>>, region: &Region, side: usize) {
    let plane = region.planes[side];
    let mut crossed = HashSet::new();
    for face in faces.iter().filter(|face| meets_side(face, region, side)) {
        crossed.extend(
            face.edges()
                .into_iter()
                .filter_map(|(a, b)| crossing(a, b, plane).map(|_| edge(a, b))),
        );
    }
    let mut index = 0;
    while index < faces.len() && !crossed.is_empty() {
        let Face { points, label } = faces[index];
        let split = (0..3).find_map(|first| {
            let [a, b, c] = [0, 1, 2].map(|step| points[(first + step) % 3]);
            let middle = crossing(a, b, plane).filter(|_| crossed.contains(&edge(a, b)))?;
            Some([[a, middle, c], [middle, b, c]])
        });
        match split {
            Some([kept, added]) => {
                faces[index].points = kept;
                faces.push(Face {
                    points: added,
                    label,
                });
            }
            None => index += 1,
        }
    }
}

/// Whether the plane of a side crosses the face where that plane bounds the region.
fn meets_side<L>(face: &Face<L>, region: &Region, side: usize) -> bool {
    let plane = region.planes[side];
    let [a, b, c] = face.points.map(|point| plane.distance(point.position));
    if a.min(b).min(c) > -ON_PLANE_M || a.max(b).max(c) < ON_PLANE_M {
        return false;
    }
    let corners = face
        .points
        .into_iter()
        .filter(|point| plane.distance(point.position).abs() <= ON_PLANE_M);
    let mut ends = face
        .edges()
        .into_iter()
        .filter_map(|(a, b)| crossing(a, b, plane))
        .chain(corners);
    let (Some(from), Some(to)) = (ends.next(), ends.next()) else {
        return false;
    };
    let beyond = |other: &HalfSpace| {
        other
            .distance(from.position)
            .min(other.distance(to.position))
            > 10.0 * ON_PLANE_M
    };
    !region.planes.iter().any(beyond)
}

/// Where an edge passes through a plane. Both faces of the edge get the very same position.
fn crossing(a: Point, b: Point, plane: HalfSpace) -> Option<Point> {
    let (to_a, to_b) = (plane.distance(a.position), plane.distance(b.position));
    let middle = if to_a < -ON_PLANE_M && to_b > ON_PLANE_M {
        a.lerp(b, to_a / (to_a - to_b))
    } else if to_b < -ON_PLANE_M && to_a > ON_PLANE_M {
        b.lerp(a, to_b / (to_b - to_a))
    } else {
        return None;
    };
    // Far from the origin it may round to an end, and the edge would be split for ever.
    (middle.position != a.position && middle.position != b.position).then_some(middle)
}

fn edge(a: Point, b: Point) -> Edge {
    let (a, b) = (bits(a.position), bits(b.position));
    [a.min(b), a.max(b)]
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::mesh::area_normal;

    fn cube() -> Skin<()> {
        let block = shapes::Block {
            size: Vec3::splat(2.0),
            round_m: 0.2,
            facets: 2,
            spacing_m: 0.17,
        };
        let mut skin = Skin::new(block.spacing_m);
        skin.add(block.triangles(), ());
        skin
    }

    fn open_edges(skin: &Skin<()>) -> usize {
        let ends = |(from, to): (Point, Point)| [bits(from.position), bits(to.position)];
        let edges: HashSet<Edge> = skin.faces.iter().flat_map(Face::edges).map(ends).collect();
        edges
            .iter()
            .filter(|[from, to]| !edges.contains(&[*to, *from]))
            .count()
    }

    #[test]
    fn a_cut_takes_exactly_the_area_inside_the_region() {
        let region = Region::cuboid(vec3(-0.33, 0.5, -0.21), vec3(0.27, 1.5, 0.29), Vec3::Y, 0.0);
        let taken = cube().take(&region, |_| true);
        let area: f32 = taken
            .iter()
            .map(|face| area_normal(&face.points).length() / 2.0)
            .sum();
        assert!((area - 0.6 * 0.5).abs() < 1e-4, "{area}");
    }

    #[test]
    fn a_skin_so_far_from_the_origin_that_its_points_round_together_is_still_cut() {
        let far = Vec3::splat(1e6);
        let mut skin = cube();
        for point in skin.faces.iter_mut().flat_map(|face| &mut face.points) {
            point.position += far;
        }
        let before = skin.faces.len();
        let region = Region::cuboid(
            far + vec3(-0.6, 0.5, -0.6),
            far + 0.7 + Vec3::Y,
            Vec3::Y,
            0.4,
        );
        let taken = skin.take(&region, |_| true);
        assert!(!taken.is_empty() && skin.faces.len() + taken.len() < 2 * before);
    }

    #[test]
    fn a_closed_skin_stays_closed_through_overlapping_cuts_and_recesses() {
        let mut random = fastrand::Rng::with_seed(7);
        let mut skin = cube();
        assert_eq!(open_edges(&skin), 0);
        for _ in 0..6 {
            let centre = vec3(random.f32() * 2.0 - 1.0, 1.0, random.f32() * 2.0 - 1.0);
            let taken = skin.take(
                &Region::cuboid(centre - 0.4, centre + 0.4, Vec3::Y, 0.1),
                |_| true,
            );
            assert!(!taken.is_empty());
            skin.emboss(
                taken,
                |point| point.position - Vec3::Y * 0.03,
                |label| label,
            );
            assert_eq!(open_edges(&skin), 0);
        }
    }
}
