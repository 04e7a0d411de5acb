//! Convex polygons, and the one way that they are divided: by a straight line.

use glam::Vec2;

/// Nothing smaller is cut off a polygon: a square millimetre.
const MIN_CUT_M2: f32 = 1e-6;

/// Corners, anticlockwise.
#[derive(Clone, Debug)]
pub(super) struct Polygon(pub Vec<Vec2>);

impl Polygon {
    fn edges(&self) -> impl Iterator<Item = (Vec2, Vec2)> + Clone {
        let corners = self.0.iter().copied();
        corners.clone().zip(corners.cycle().skip(1))
    }

    /// Triangles from its first corner, as the area and the centroid of each. Measuring from a corner keeps a
    /// small polygon exact far from the origin.
    fn fan(&self) -> impl Iterator<Item = (f32, Vec2)> {
        self.edges().map(|(from, to)| {
            let apex = self.0[0];
            (
                (from - apex).perp_dot(to - apex) / 2.0,
                (apex + from + to) / 3.0,
            )
        })
    }

    pub(super) fn area(&self) -> f32 {
        self.fan().map(|(area, _)| area).sum()
    }

    pub(super) fn centroid(&self) -> Vec2 {
        self.fan().map(|(area, middle)| middle * area).sum::<Vec2>() / self.area()
    }

    pub(super) fn is_convex(&self) -> bool {
        self.0.iter().all(|&corner| self.holds(corner))
    }

    fn holds(&self, point: Vec2) -> bool {
        self.edges()
            .all(|(from, to)| (to - from).perp_dot(point - from) > -MIN_CUT_M2)
    }

    /// The point itself if it is inside, or else the nearest one on the outline.
    pub(super) fn nearest(&self, point: Vec2) -> Vec2 {
        if self.holds(point) {
            return point;
        }
        let on_edge = |(from, to): (Vec2, Vec2)| {
            let way = (to - from).normalize_or_zero();
            from + way * way.dot(point - from).max(0.0).min(from.distance(to))
        };
        self.edges()
            .map(on_edge)
            .min_by(|a, b| a.distance(point).total_cmp(&b.distance(point)))
            .unwrap_or_default()
    }

    /// From one to the other of the two corners that are furthest apart.
    pub(super) fn diameter(&self) -> Vec2 {
        let from = |&from: &Vec2| self.0.iter().map(move |&to| to - from);
        self.0
            .iter()
            .flat_map(from)
            .max_by(|a, b| a.length_squared().total_cmp(&b.length_squared()))
            .unwrap_or_default()
    }

    pub(super) fn shifted(&self, by: Vec2) -> Self {
        Self(self.0.iter().map(|&corner| corner + by).collect())
    }

    /// What lies to the left of a line, and what lies to its right. A sliver stays with the rest, so nothing is lost.
    pub(super) fn split(self, through: Vec2, way: Vec2) -> [Option<Self>; 2] {
        let (mut left, mut right) = (Self(Vec::new()), Self(Vec::new()));
        for (from, to) in self.edges() {
            let [before, after] = [from, to].map(|corner| way.perp_dot(corner - through));
            if before >= 0.0 {
                left.0.push(from);
            }
            if before <= 0.0 {
                right.0.push(from);
            }
            if before * after < 0.0 {
                let crossing = from.lerp(to, before / (before - after));
                left.0.push(crossing);
                right.0.push(crossing);
            }
        }
        match (left.area(), right.area()) {
            (a, b) if a.min(b) >= MIN_CUT_M2 => [Some(left), Some(right)],
            (a, b) if a > b => [Some(self), None],
            _ => [None, Some(self)],
        }
    }
}
