//! Simple solids, as lists of triangles about the origin.

use std::f32::consts::TAU;

use bevy::prelude::*;

use super::{Point, Triangle, area_normal};

/// However large a box is, no side of it has more cells than this.
const MAX_CELLS: f32 = 96.0;

/// The triangles of a sheet of points. It faces the side from which columns run right and rows run up.
pub(crate) fn sheet(
    columns: usize,
    rows: usize,
    point: impl Fn(usize, usize) -> Point,
) -> Vec<Triangle> {
    let points: Vec<Point> = (0..columns * rows)
        .map(|index| point(index % columns, index / columns))
        .collect();
    let mut triangles = Vec::new();
    for row in 1..rows {
        for column in 1..columns {
            let corner = row * columns + column;
            let [a, b, c, d] =
                [corner - columns - 1, corner - columns, corner, corner - 1].map(|at| points[at]);
            triangles.extend([[a, b, c], [a, c, d]]);
        }
    }
    triangles
}

/// A box with round edges, divided finely enough to bend.
#[derive(Clone, Copy)]
pub(crate) struct Block {
    pub size: Vec3,
    pub round_m: f32,
    /// Facets in each eighth of a turn round an edge.
    pub facets: usize,
    /// The longest that a cell of a flat side should be.
    pub spacing_m: f32,
}

impl Block {
    /// Its triangles. Each side is charted in metres from its middle, as seen from outside; the third
    /// coordinate is the depth below the top of the box.
    pub(crate) fn triangles(&self) -> Vec<Triangle> {
        self.warped(|point| point)
    }

    /// Its triangles, with every point passed through `warp`.
    pub(crate) fn warped(&self, warp: impl Fn(Point) -> Point) -> Vec<Triangle> {
        let half = self.size / 2.0;
        let radius = self.round_m.min(half.min_element());
        let core = half - radius;
        let mut triangles = Vec::new();
        for (out, up) in [Vec3::X, Vec3::NEG_X, Vec3::Z, Vec3::NEG_Z]
            .map(|out| (out, Vec3::Y))
            .into_iter()
            .chain([(Vec3::Y, Vec3::NEG_Z), (Vec3::NEG_Y, Vec3::Z)])
        {
            let right = up.cross(out);
            let [columns, rows] = [right, up].map(|axis| self.stops(half.dot(axis.abs()), radius));
            triangles.extend(sheet(columns.len(), rows.len(), |column, row| {
                let on_cube = out * half + right * columns[column] + up * rows[row];
                let inner = on_cube.clamp(-core, core);
                let normal = (on_cube - inner).normalize_or(out);
                let position = inner + normal * radius;
                let chart = Vec3::new(columns[column], rows[row], half.y - position.y);
                warp(Point {
                    chart,
                    ..Point::new(position, normal)
                })
            }));
        }
        triangles
    }

    /// Where a side is divided. The list is exactly symmetric, so that sides meet on identical points.
    fn stops(&self, half: f32, radius: f32) -> Vec<f32> {
        let core = half - radius;
        let cells = (2.0 * core / self.spacing_m).ceil().clamp(1.0, MAX_CELLS) as i32;
        let flat = (0..=cells).map(|cell| core * ((2 * cell - cells) as f32 / cells as f32));
        let facets = if radius > 0.0 { self.facets } else { 0 };
        let rim = (1..=facets).map(|facet| half - radius * (1.0 - facet as f32 / facets as f32));
        rim.clone()
            .rev()
            .map(|stop| -stop)
            .chain(flat)
            .chain(rim)
            .collect()
    }
}

/// A plain box, charted like a [`Block`].
pub(crate) fn cuboid(size: Vec3) -> Vec<Triangle> {
    bevelled(size, 0.0)
}

/// A box whose edges are just round enough to catch the light.
pub(crate) fn bevelled(size: Vec3, round_m: f32) -> Vec<Triangle> {
    Block {
        size,
        round_m,
        facets: 1,
        spacing_m: f32::INFINITY,
    }
    .triangles()
}

/// A square bar from one point to another.
pub(crate) fn bar(from: Vec3, to: Vec3, thickness_m: f32) -> Vec<Triangle> {
    let turn = Quat::from_rotation_arc(Vec3::Y, (to - from).normalize_or(Vec3::Y));
    let place = Transform::from_translation(from.midpoint(to)).with_rotation(turn);
    let size = Vec3::new(thickness_m, from.distance(to), thickness_m);
    cuboid(size)
        .into_iter()
        .map(|triangle| placed(triangle, place))
        .collect()
}

/// Turns a profile of (radius, height) about Y, smooth along the profile. Its outside is to the right of a
/// profile that runs upward. It is charted by share of a turn, height and radius.
pub(crate) fn lathe(profile: &[Vec2], segments: usize) -> Vec<Triangle> {
    sheet(segments + 1, profile.len(), |column, row| {
        let turn = column as f32 / segments as f32;
        let (sin, cos) = (turn.fract() * TAU).sin_cos();
        let spin = |flat: Vec2| Vec3::new(flat.x * sin, flat.y, flat.x * cos);
        let here = profile[row];
        let before = (here - profile[row.saturating_sub(1)]).normalize_or_zero();
        let after = (profile[(row + 1).min(profile.len() - 1)] - here).normalize_or_zero();
        let normal = -(before + after).perp().normalize_or_zero();
        Point {
            chart: Vec3::new(turn, here.y, here.x),
            ..Point::new(spin(here), spin(normal))
        }
    })
}

/// Like [`lathe`], with a sharp edge at each point of the profile.
pub(crate) fn turned(profile: &[Vec2], segments: usize) -> Vec<Triangle> {
    profile
        .windows(2)
        .flat_map(|band| lathe(band, segments))
        .collect()
}

/// A closed cylinder about Y.
pub(crate) fn cylinder(radius_m: f32, height_m: f32, segments: usize) -> Vec<Triangle> {
    let top = height_m / 2.0;
    turned(
        &[
            vec2(0.0, -top),
            vec2(radius_m, -top),
            vec2(radius_m, top),
            vec2(0.0, top),
        ],
        segments,
    )
}

/// A sphere.
pub(crate) fn ball(radius_m: f32, segments: usize) -> Vec<Triangle> {
    let bands = segments / 2;
    let arc = |band| Vec2::from_angle((band as f32 / bands as f32 - 0.5) * TAU / 2.0) * radius_m;
    lathe(&(0..=bands).map(arc).collect::<Vec<_>>(), segments)
}

/// A ring about Y.
pub(crate) fn torus(radius_m: f32, tube_radius_m: f32, segments: usize) -> Vec<Triangle> {
    let tube =
        |step| Vec2::X * radius_m + Vec2::from_angle(step as f32 * TAU / 4.0) * tube_radius_m;
    lathe(&(0..=4).map(tube).collect::<Vec<_>>(), segments)
}

/// The triangle, shaded flat.
pub(crate) fn faceted(triangle: Triangle) -> Triangle {
    let normal = area_normal(&triangle).normalize_or(Vec3::Y);
    triangle.map(|point| Point { normal, ..point })
}

/// The triangle, moved into `place`.
pub(crate) fn placed(triangle: Triangle, place: Transform) -> Triangle {
    triangle.map(|point| Point {
        position: place.transform_point(point.position),
        normal: place.rotation * point.normal,
        swell: place.rotation * point.swell,
        ..point
    })
}

/// The triangle, as seen from behind.
pub(crate) fn reversed([a, b, c]: Triangle) -> Triangle {
    [a, c, b].map(|point| Point {
        normal: -point.normal,
        ..point
    })
}

/// A sheet that is seen from both sides.
pub(crate) fn two_sided(shape: Vec<Triangle>) -> Vec<Triangle> {
    let sides = |triangle: Triangle| [triangle, reversed(triangle)];
    shape.into_iter().flat_map(sides).collect()
}

/// The shape, with every point passed through `warp`.
pub(crate) fn warped(shape: Vec<Triangle>, warp: impl Fn(Point) -> Point) -> Vec<Triangle> {
    shape
        .into_iter()
        .map(|corners| corners.map(&warp))
        .collect()
}
