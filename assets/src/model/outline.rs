//! Flat shapes: the plane that triangles lie in, and the rectangle or the quadrilateral that stands for them.

use glam::{Vec2, Vec3};

/// Outlines are taken on a grid this fine, which bounds how many corners one has.
const GRID_M: f32 = 1e-3;
/// A rectangle is tried along this many of an outline's sides, the longest.
const RECTANGLES_TRIED: usize = 16;

/// Axes in which to look at something flat. If it is not level, `right` is.
#[derive(Clone, Copy)]
pub(super) struct Plane {
    pub right: Vec3,
    pub up: Vec3,
    pub normal: Vec3,
}

impl Plane {
    pub(super) fn facing(normal: Vec3) -> Self {
        let normal = normal.normalize_or(Vec3::Y);
        let level = Vec3::Y.cross(normal);
        let right = if level.length() > 1e-3 {
            level.normalize()
        } else {
            Vec3::X.reject_from(normal).normalize()
        };
        Self {
            right,
            up: normal.cross(right),
            normal,
        }
    }

    pub(super) fn flat(&self, point: Vec3) -> Vec2 {
        Vec2::new(point.dot(self.right), point.dot(self.up))
    }

    /// The point that is `out_m` along the normal.
    pub(super) fn raised(&self, flat: Vec2, out_m: f32) -> Vec3 {
        self.right * flat.x + self.up * flat.y + self.normal * out_m
    }
}

/// A convex polygon, anticlockwise.
pub(super) struct Outline(pub Vec<Vec2>);

#[derive(Clone, Copy)]
pub(super) struct Rectangle {
    pub centre: Vec2,
    /// The direction of its first side.
    pub way: Vec2,
    pub size: Vec2,
}

impl Outline {
    /// The convex hull, by Andrew's monotone chain.
    pub(super) fn around(points: impl Iterator<Item = Vec2>) -> Self {
        let on_grid = |point: Vec2| (point / GRID_M).round().as_ivec2().as_i64vec2();
        let mut points: Vec<_> = points.map(on_grid).collect();
        points.sort_unstable_by_key(|point| point.to_array());
        points.dedup();
        let mut hull: Vec<glam::I64Vec2> = Vec::new();
        for _ in 0..2 {
            let start = hull.len();
            for &point in &points {
                while let [.., a, b] = hull[start..]
                    && (b - a).perp_dot(point - a) <= 0
                {
                    hull.pop();
                }
                hull.push(point);
            }
            hull.pop();
            points.reverse();
        }
        Self(hull.iter().map(|point| point.as_vec2() * GRID_M).collect())
    }

    fn sides(&self) -> impl Iterator<Item = (Vec2, Vec2)> {
        let corners = self.0.iter().copied();
        corners.clone().zip(corners.cycle().skip(1))
    }

    pub(super) fn area_m2(&self) -> f32 {
        let fan = |(from, to): (Vec2, Vec2)| (from - self.0[0]).perp_dot(to - self.0[0]) / 2.0;
        self.sides().map(fan).sum()
    }

    /// The least rectangle round it. Of nearly equal ones, that along the longest side.
    pub(super) fn rectangle(&self) -> Rectangle {
        let mut sides: Vec<Vec2> = self.sides().map(|(from, to)| to - from).collect();
        sides.sort_by(|a, b| b.length_squared().total_cmp(&a.length_squared()));
        let along = |side: &Vec2| {
            let way = side.normalize_or(Vec2::X);
            let turned = (self.0.iter()).map(|&at| Vec2::new(way.dot(at), way.perp_dot(at)));
            let min = turned.clone().fold(Vec2::INFINITY, Vec2::min);
            let max = turned.fold(Vec2::NEG_INFINITY, Vec2::max);
            Rectangle {
                centre: way.rotate(min.midpoint(max)),
                way,
                size: max - min,
            }
        };
        let better = |best: Rectangle, next: Rectangle| {
            let is_less = next.size.element_product() < 0.99 * best.size.element_product();
            if is_less { next } else { best }
        };
        let best = sides
            .iter()
            .take(RECTANGLES_TRIED)
            .map(along)
            .reduce(better);
        best.unwrap_or(Rectangle {
            centre: Vec2::ZERO,
            way: Vec2::X,
            size: Vec2::ZERO,
        })
    }

    /// Four corners that keep most of its area. A triangle gains one, just outside its first side.
    pub(super) fn quadrilateral(self) -> Option<[Vec2; 4]> {
        let mut corners = self.0;
        while corners.len() > 4 {
            let count = corners.len();
            let loss = |index: usize| {
                let [a, b, c] = [count - 1, 0, 1].map(|step| corners[(index + step) % count]);
                (b - a).perp_dot(c - a)
            };
            let least = (0..count).min_by(|&a, &b| loss(a).total_cmp(&loss(b)))?;
            corners.remove(least);
        }
        if let [a, b, _] = corners[..] {
            corners.insert(1, a.midpoint(b) - 0.02 * (b - a).perp());
        }
        corners.try_into().ok()
    }
}
