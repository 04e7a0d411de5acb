//! A line over the ground, which tracks, walls, markings and rows of things follow.

use crumple_sim::definition::Checker;
use glam::Vec2;
use serde::{Deserialize, Serialize};

use super::limits::{Checked, Limits};

const MAX_POINTS: usize = 64;
const MAX_LENGTH_M: f32 = 4000.0;
/// A curve is followed in this many straight steps from each point to the next.
const CURVE_STEPS: f32 = 12.0;

/// A line through places on the ground. A `Vec2` here is (x, z).
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Path {
    through: Vec<[f32; 2]>,
    /// It goes on from the last point to the first.
    closed: bool,
    /// It goes straight from point to point, where it would curve.
    corners: bool,
    /// How far it is moved to its right.
    offset: f32,
    /// Only the part between these points, which count from 0 and may be fractions.
    span: Option<[f32; 2]>,
}

/// A straight piece of a path.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Stretch {
    /// Where it starts.
    pub from: Vec2,
    /// Where it ends.
    pub to: Vec2,
}

impl Stretch {
    /// The place half way along it.
    pub fn middle(&self) -> Vec2 {
        self.from.midpoint(self.to)
    }

    /// Its direction. The `perp` of that is its right.
    pub fn way(&self) -> Vec2 {
        (self.to - self.from).normalize_or(Vec2::X)
    }

    /// How long it is.
    pub fn length_m(&self) -> f32 {
        self.from.distance(self.to)
    }

    /// The heading of a thing that lies along it, as a wall does, and faces its left. It is in degrees.
    pub fn broadside_deg(&self) -> f32 {
        -self.way().to_angle().to_degrees()
    }
}

impl Path {
    /// How long it is.
    pub fn length_m(&self) -> f32 {
        self.edges().iter().map(Stretch::length_m).sum()
    }

    /// Cuts it into pieces of one length, as near to `length_m` as fits.
    pub fn pieces_of(&self, length_m: f32) -> Vec<Stretch> {
        self.pieces((self.length_m() / length_m).round().max(1.0) as usize)
    }

    /// Cuts it into this many pieces of one length, end to end.
    pub fn pieces(&self, count: usize) -> Vec<Stretch> {
        let (edges, step_m) = (self.edges(), self.length_m() / count as f32);
        let (mut edge, mut passed_m) = (0, 0.0);
        let cut = |index: usize| {
            let along_m = index as f32 * step_m;
            while edge + 1 < edges.len() && passed_m + edges[edge].length_m() < along_m {
                passed_m += edges[edge].length_m();
                edge += 1;
            }
            let here = edges.get(edge)?;
            Some(here.from + here.way() * (along_m - passed_m))
        };
        joined(&(0..=count).map_while(cut).collect::<Vec<_>>())
    }

    /// Its straight sides, or the short steps of its curves.
    pub fn edges(&self) -> Vec<Stretch> {
        if self.through.len() < 2 {
            return Vec::new();
        }
        let steps = if self.corners { 1.0 } else { CURVE_STEPS };
        let [first, last] = self.span.unwrap_or([0.0, self.last_point()]);
        let between = (first * steps).floor() as u32 + 1..(last * steps).ceil() as u32;
        let stops = [first]
            .into_iter()
            .chain(between.map(|step| step as f32 / steps))
            .chain([last]);
        let centre = joined(&stops.map(|stop| self.point(stop)).collect::<Vec<_>>());
        let (is_loop, count) = (self.is_loop(), centre.len());
        // Two edges that are moved sideways meet along the line that halves their corner.
        let mitre = |corner: usize| {
            let [before, after] = if is_loop {
                [(corner + count - 1) % count, corner % count]
            } else {
                [corner.saturating_sub(1), corner.min(count - 1)]
            }
            .map(|edge| centre[edge].way().perp());
            self.offset * (before + after) / (1.0 + before.dot(after)).max(0.5)
        };
        let moved = |(index, edge): (usize, &Stretch)| Stretch {
            from: edge.from + mitre(index),
            to: edge.to + mitre(index + 1),
        };
        centre.iter().enumerate().map(moved).collect()
    }

    /// Whether it ends where it starts.
    pub(crate) fn is_loop(&self) -> bool {
        self.closed && self.span.is_none()
    }

    /// The number of the point at which the whole of it ends.
    fn last_point(&self) -> f32 {
        (self.through.len() - usize::from(!self.closed)) as f32
    }

    /// A cubic whose direction at each point is that from the point before to the point after. Its speed
    /// is the length of its own chord, so that uneven points do not make it overshoot.
    fn point(&self, stop: f32) -> Vec2 {
        let count = self.through.len() as isize;
        let [before, from, to, after] = [-1, 0, 1, 2].map(|step| {
            let index = stop as isize + step;
            let index = if self.closed {
                index.rem_euclid(count)
            } else {
                index.clamp(0, count - 1)
            };
            Vec2::from(self.through[index as usize])
        });
        let share = stop.fract();
        if self.corners {
            return from.lerp(to, share);
        }
        let handle = |way: Vec2| way.normalize_or_zero() * from.distance(to) / 3.0;
        let (leave, arrive) = (from + handle(to - before), to - handle(after - from));
        let rest = 1.0 - share;
        (from * rest + leave * 3.0 * share) * rest * rest
            + (to * share + arrive * 3.0 * rest) * share * share
    }

    /// Checks it as the `along` of a table.
    pub(crate) fn validate(&self, check: &Checker) -> Checked {
        self.validate_fields(&check.table("along"))
    }

    pub(crate) fn validate_fields(&self, check: &Checker) -> Checked {
        check.count("through", self.through.len(), 2..=MAX_POINTS)?;
        for &coordinate in self.through.as_flattened() {
            check.within("through", coordinate, -2000.0..=2000.0)?;
        }
        let moves = self.through.windows(2).all(|pair| pair[0] != pair[1]);
        check.require("through", moves, "has one point twice in a row")?;
        check.within("offset", self.offset, -200.0..=200.0)?;
        if let Some([first, last]) = self.span {
            // A part of a closed path may run on past its start.
            let end = self.last_point() + if self.closed { first } else { 0.0 };
            check.within("span", first, 0.0..=self.last_point())?;
            check.within("span", last, first + 0.01..=end)?;
        }
        let problem = format_args!("makes a path over {MAX_LENGTH_M} m long");
        check.require("through", self.length_m() <= MAX_LENGTH_M, problem)
    }
}

fn joined(points: &[Vec2]) -> Vec<Stretch> {
    let join = |pair: &[Vec2]| Stretch {
        from: pair[0],
        to: pair[1],
    };
    points.windows(2).map(join).collect()
}

#[cfg(test)]
mod tests {
    use glam::vec2;

    use super::*;

    const SQUARE: &str = "through = [[0, 0], [10, 0], [10, 10], [0, 10]]\nclosed = true\n";

    fn path(fields: &str) -> Path {
        toml::from_str(&format!("{SQUARE}{fields}")).unwrap()
    }

    #[test]
    fn an_offset_keeps_its_distance_round_corners() {
        let inside = path("corners = true\noffset = 1");
        assert!((inside.length_m() - 32.0).abs() < 1e-4);
        assert!(inside.edges()[0].from.distance(vec2(1.0, 1.0)) < 1e-4);
    }

    #[test]
    fn a_curve_passes_through_its_points_and_is_cut_evenly() {
        let pieces = path("").pieces(16);
        assert!(pieces[4].from.distance(vec2(10.0, 0.0)) < 0.01);
        assert!(pieces[15].to.distance(pieces[0].from) < 0.01);
        for piece in &pieces {
            assert!((piece.length_m() / pieces[0].length_m() - 1.0).abs() < 0.02);
        }
    }

    #[test]
    fn a_span_of_a_closed_path_runs_on_past_its_start() {
        let part = path("corners = true\nspan = [3.5, 4.5]");
        assert!(part.validate(&Checker::default()).is_ok());
        let ends: Vec<_> = part.edges().iter().map(|edge| edge.to).collect();
        assert_eq!(ends, [vec2(0.0, 0.0), vec2(5.0, 0.0)]);
        for span in ["[2, 1]", "[1, 5.5]", "[-1, 1]", "[nan, 1]"] {
            let bad = path(&format!("span = {span}"));
            assert!(bad.validate(&Checker::default()).is_err(), "{span}");
        }
    }
}
