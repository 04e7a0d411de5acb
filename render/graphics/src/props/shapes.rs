//! The shapes that props add to those of `mesh`. They are charted in metres, along their length first.

use bevy::prelude::*;

use crate::mesh::shapes::{faceted, placed};
use crate::mesh::{Point, Triangle, area_normal};

/// The sides of a box about the origin, and the chamfers between them, which are shaded as if round.
pub(super) fn chamfered(size: Vec3, chamfer_m: f32) -> [Vec<Triangle>; 2] {
    let chamfer_m = chamfer_m.min(0.3 * size.min_element());
    let core = size / 2.0 - chamfer_m;
    let longest = size.max_position();
    let point = |corner: Vec3, out: Vec3| {
        let position = corner * core + out * chamfer_m;
        Point {
            chart: Vec3::from(std::array::from_fn(|axis| position[(longest + axis) % 3])),
            ..Point::new(position, out)
        }
    };
    let quad = |[a, b, c, d]: [Point; 4]| [[a, b, c], [a, c, d]].map(facing_out);
    let signs = [(-1.0, -1.0), (1.0, -1.0), (1.0, 1.0), (-1.0, 1.0)];
    let (mut sides, mut rims) = (Vec::new(), Vec::new());
    for axis in Vec3::AXES {
        let across = signs.map(|(a, b)| (axis.yzx() * a, axis.zxy() * b));
        for out in [axis, -axis] {
            sides.extend(quad(across.map(|(a, b)| point(out + a + b, out))));
        }
        for (a, b) in across {
            let edge = [(axis, a), (axis, b), (-axis, b), (-axis, a)];
            rims.extend(quad(edge.map(|(end, out)| point(end + a + b, out))));
            if axis == Vec3::X {
                let tip = |end: Vec3| [end, a, b].map(|out| point(end + a + b, out));
                rims.extend([axis, -axis].map(tip).map(facing_out));
            }
        }
    }
    [sides, rims]
}

fn facing_out([a, b, c]: Triangle) -> Triangle {
    let backward = area_normal(&[a, b, c]).dot(a.normal + b.normal + c.normal) < 0.0;
    if backward { [a, c, b] } else { [a, b, c] }
}

/// An anticlockwise outline in the XY plane, made thick along Z. Its first corner must see all the others.
pub(super) fn prism(outline: &[Vec2], thickness_m: f32) -> Vec<Triangle> {
    let point = |corner: Vec2, side: f32| {
        let position = corner.extend(side * thickness_m / 2.0);
        Point {
            chart: position,
            ..Point::new(position, Vec3::Z)
        }
    };
    let edges = outline.iter().zip(outline.iter().cycle().skip(1));
    let slice = |(&from, &to): (&Vec2, &Vec2)| {
        let [a, b, c] = [outline[0], from, to].map(|corner| point(corner, 1.0));
        let [d, e, f] = [outline[0], from, to].map(|corner| point(corner, -1.0));
        [[a, b, c], [d, f, e], [e, f, c], [e, c, b]]
    };
    edges.flat_map(slice).map(faceted).collect()
}

/// A board along X, as the two pieces that it snaps into. Their break slants across it at `x_m`.
pub(super) fn snapped(size: Vec3, x_m: f32, slant_m: f32) -> [Vec<Triangle>; 2] {
    let half = size.xy() / 2.0;
    let (low, high) = (vec2(x_m - slant_m, -half.y), vec2(x_m + slant_m, half.y));
    [
        prism(&[-half, low, high, half * vec2(-1.0, 1.0)], size.z),
        prism(&[low, half * vec2(1.0, -1.0), half, high], size.z),
    ]
}

/// A sphere of radius 1, in 20 triangles or, if it is `fine`, in 80.
pub(super) fn globe(fine: bool) -> Vec<Triangle> {
    let mesh = Sphere::new(1.0).mesh().ico(fine.into());
    let triangles = mesh.iter().flat_map(Mesh::triangles).flatten();
    triangles
        .map(|triangle| triangle.vertices.map(|at| Point::new(at, at)))
        .collect()
}

/// The shape, moved into `place`, which may scale it unevenly.
pub(super) fn moved(shape: &[Triangle], place: Transform) -> Vec<Triangle> {
    let lean = |point: Point| Point {
        normal: (point.normal / place.scale).normalize_or_zero(),
        ..point
    };
    let triangles = shape
        .iter()
        .map(|triangle| placed(triangle.map(lean), place));
    triangles.collect()
}

pub(super) fn centre([a, b, c]: &Triangle) -> Vec3 {
    (a.position + b.position + c.position) / 3.0
}

/// The triangle, cut along a grid about the origin so that it can bend. Neighbours are cut alike, so no seam opens.
pub(super) fn diced(triangle: Triangle, cell: Vec3) -> Vec<Triangle> {
    let (mut uncut, mut diced) = (vec![triangle.to_vec()], Vec::new());
    while let Some(polygon) = uncut.pop() {
        let crossed_line = |axis: usize| {
            let along = polygon
                .iter()
                .map(|point| point.position[axis] / cell[axis]);
            let line = (along.clone().fold(f32::MAX, f32::min) + 1e-3).ceil();
            (along.fold(f32::MIN, f32::max) > line + 1e-3).then_some((axis, line * cell[axis]))
        };
        if let Some((axis, at)) = (0..3).find_map(crossed_line) {
            let side = |sign: f32| clipped(&polygon, |point| sign * (point.position[axis] - at));
            uncut.extend([1.0, -1.0].map(side));
        } else if let [first, rest @ ..] = &polygon[..] {
            diced.extend(rest.windows(2).map(|edge| [*first, edge[0], edge[1]]));
        }
    }
    diced
}

/// The share of a convex polygon where `height` is not negative.
fn clipped(polygon: &[Point], height: impl Fn(&Point) -> f32) -> Vec<Point> {
    let mut kept = Vec::new();
    for (from, to) in polygon.iter().zip(polygon.iter().cycle().skip(1)) {
        let (before, after) = (height(from), height(to));
        kept.extend((before >= 0.0).then_some(*from));
        kept.extend((before * after < 0.0).then(|| from.lerp(*to, before / (before - after))));
    }
    kept
}
