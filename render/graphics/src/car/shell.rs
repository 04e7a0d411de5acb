//! The smooth volumes that a body starts from: round-edged boxes, bent to the recipe's outlines.

use bevy::prelude::*;
use crumple_assets::look::Shell;

use crate::mesh::shapes::{Block, warped};
use crate::mesh::{Point, Region, Triangle};

/// The ledge that is left round the opening under a canopy.
const LEDGE_M: f32 = 0.05;
/// The step over which the bent surface's slope is measured.
const SLOPE_STEP_M: f32 = 0.01;

/// A shell's box, and the bend that takes it to its outlines.
pub(super) struct Form<'a> {
    shell: &'a Shell,
    centre: Vec3,
    size: Vec3,
}

impl<'a> Form<'a> {
    pub(super) fn new(shell: &'a Shell) -> Self {
        let least = |line: &[[f32; 2]]| line.iter().map(|point| point[1]).fold(f32::MAX, f32::min);
        let most = |line: &[[f32; 2]]| line.iter().map(|point| point[1]).fold(f32::MIN, f32::max);
        let min = vec3(
            -most(&shell.width),
            least(&shell.bottom),
            least(&shell.front),
        );
        let max = vec3(most(&shell.width), most(&shell.top), most(&shell.rear));
        Self {
            shell,
            centre: min.midpoint(max),
            size: (max - min).max(Vec3::splat(0.01)),
        }
    }

    pub(super) fn area_m2(&self) -> f32 {
        2.0 * self.size.dot(self.size.yzx())
    }

    pub(super) fn triangles(&self, spacing_m: f32, facets: usize) -> Vec<Triangle> {
        let round_m = self.shell.round.min(self.size.min_element() / 2.0);
        // A canopy's box is longer at the bottom by one round edge, which is then thrown away.
        let skirt_m = if self.shell.canopy { round_m } else { 0.0 };
        let block = Block {
            size: self.size + Vec3::Y * skirt_m,
            round_m,
            facets,
            spacing_m,
        };
        let mut triangles = block.warped(|point| {
            let at = point.position - Vec3::Y * skirt_m / 2.0;
            let (along, across) = point.normal.any_orthonormal_pair();
            let slope =
                |way: Vec3| self.bend(at + way * SLOPE_STEP_M) - self.bend(at - way * SLOPE_STEP_M);
            let normal = slope(along).cross(slope(across)).normalize_or(point.normal);
            Point {
                position: self.bend(at),
                normal,
                swell: normal,
                chart: Vec3::Z * point.chart.z,
            }
        });
        triangles.retain(|triangle| {
            triangle
                .iter()
                .all(|point| point.chart.z <= self.size.y + 1e-4)
        });
        warped(triangles, |point| Point {
            chart: Vec3::ZERO,
            ..point
        })
    }

    /// The hole that a canopy makes in the shells under it.
    pub(super) fn opening(&self) -> Region {
        let across = [-1.0, -0.5, 0.0, 0.5, 1.0];
        let ring = across
            .map(|x| vec3(x, -0.7, -1.0))
            .into_iter()
            .chain(across.map(|x| vec3(-x, -0.7, 1.0)));
        let outline: Vec<Vec3> = ring
            .map(|share| self.bend(share * self.size / 2.0))
            .collect();
        Region::prism(&outline, Vec3::Y, 0.2 * self.size.y + LEDGE_M, 0.0).grown(-LEDGE_M)
    }

    /// Takes a point of the box to model space.
    fn bend(&self, at: Vec3) -> Vec3 {
        let shell = self.shell;
        let share = at / self.size + 0.5;
        let side = 2.0 * share.x - 1.0;
        let (mut y, mut z) = (0.0, self.centre.z + at.z);
        // Height depends on the place along the car, and that on the height. Two rounds settle both.
        for _ in 0..2 {
            y = follow(&shell.bottom, z).lerp(follow(&shell.top, z), share.y);
            z = follow(&shell.front, y).lerp(follow(&shell.rear, y), share.z);
        }
        let [front_bow_m, rear_bow_m] = shell.bow;
        vec3(
            side * follow(&shell.width, y) * follow(&shell.taper, z),
            y + shell.crown * (1.0 - side * side) * share.y,
            z + front_bow_m.lerp(-rear_bow_m, share.z) * side * side,
        )
    }
}

/// The value at `x` of a smooth line through the points, which never overshoots them and is level beyond them.
fn follow(line: &[[f32; 2]], x: f32) -> f32 {
    let next = line.partition_point(|point| point[0] < x);
    if next == 0 || next == line.len() {
        return line
            .get(next.saturating_sub(1))
            .map_or(1.0, |point| point[1]);
    }
    let chord = |end: usize| {
        let end = end.clamp(1, line.len() - 1);
        (line[end][1] - line[end - 1][1]) / (line[end][0] - line[end - 1][0])
    };
    // The harmonic mean of the chords on either side is the slope that keeps a cubic monotonic.
    let slope = |at: usize| {
        let (before, after) = (chord(at), chord(at + 1));
        if before * after > 0.0 {
            2.0 * before * after / (before + after)
        } else {
            0.0
        }
    };
    let ([from_x, from_y], [to_x, to_y]) = (line[next - 1], line[next]);
    let (span, rise) = (to_x - from_x, to_y - from_y);
    let t = (x - from_x) / span;
    from_y
        + rise * t
        + t * (1.0 - t)
            * ((slope(next - 1) * span - rise) * (1.0 - t) - (slope(next) * span - rise) * t)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_outline_passes_through_its_points_and_never_overshoots() {
        let line = [[0.0, 0.0], [0.1, 1.0], [3.0, 1.02], [3.2, 0.5]];
        for [x, y] in line {
            assert!((follow(&line, x) - y).abs() < 1e-5);
        }
        for step in -10..50 {
            assert!((0.0..=1.0201).contains(&follow(&line, step as f32 * 0.08)));
        }
    }
}
