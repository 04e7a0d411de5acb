//! The coordinates in which the shaders draw a pane's cracks, a lamp's reflectors and a tyre's tread.

use std::f32::consts::TAU;

use bevy::platform::collections::HashSet;
use bevy::prelude::*;
use crumple_sim::view::WheelMount;

use crate::car::body::PanePlane;
use crate::mesh::{Faces, Triangle, area_normal, bits};

/// No more edges of a pane's frame are measured from.
const MAX_FRAME_EDGES: usize = 192;

/// In its plane, and then by distance from the edges that only one face has.
pub(super) fn pane(mut faces: Faces, plane: PanePlane) -> Faces {
    let edges = || {
        let corners = faces.iter().map(|(points, _)| points.map(|it| it.position));
        corners.flat_map(|[a, b, c]| [[a, b], [b, c], [c, a]])
    };
    let all: HashSet<_> = edges().map(|ends| ends.map(bits)).collect();
    let is_open = |[from, to]: &[Vec3; 2]| !all.contains(&[bits(*to), bits(*from)]);
    let frame: Vec<_> = edges().filter(is_open).collect();
    let stride = frame.len().div_ceil(MAX_FRAME_EDGES).max(1);
    for point in faces.iter_mut().flat_map(|(points, _)| points) {
        let to_edge = |&[from, to]: &[Vec3; 2]| {
            let edge = Segment3d::new(from, to);
            edge.closest_point(point.position).distance(point.position)
        };
        let inset_m = frame
            .iter()
            .step_by(stride)
            .map(to_edge)
            .fold(1.0, f32::min);
        point.chart = plane.chart(point.position).extend(inset_m);
    }
    faces
}

/// In half heights from its middle, as seen from in front, and last comes its half width.
pub(super) fn lamp(mut faces: Faces) -> Faces {
    let positions = || {
        faces
            .iter()
            .flat_map(|(points, _)| points.map(|it| it.position))
    };
    let facing: Vec3 = faces.iter().map(|(points, _)| area_normal(points)).sum();
    // A closed lamp faces no way at all, and is taken to face along the car.
    let out = (facing + Vec3::Z * 1e-4).normalize_or(Vec3::Z);
    let right = Vec3::Y.cross(out).normalize_or(Vec3::X);
    let flat = |at: Vec3| vec2(at.dot(right), at.dot(out.cross(right)));
    let min = positions().map(flat).fold(Vec2::MAX, Vec2::min);
    let max = positions().map(flat).fold(Vec2::MIN, Vec2::max);
    let half = ((max - min) / 2.0).max(Vec2::splat(0.005));
    for point in faces.iter_mut().flat_map(|(points, _)| points) {
        point.chart = (flat(point.position) - min.midpoint(max)).extend(half.x) / half.y;
    }
    faces
}

/// By turn, by share of the half width, and by share of the way from rim to tread.
pub(super) fn tyre(points: &mut Triangle, rim_m: f32, mount: &WheelMount) {
    let turn = |at: Vec3| at.yz().to_angle() / TAU;
    let first = turn(points[0].position);
    for point in points {
        let (at, wall_m) = (point.position, (mount.radius_m - rim_m).max(0.01));
        point.chart = vec3(
            // A triangle across the seam must not run the long way round.
            turn(at) - (turn(at) - first).round(),
            (2.0 * at.x / mount.width_m).clamp(-1.0, 1.0),
            ((at.yz().length() - rim_m) / wall_m).clamp(0.0, 1.0),
        );
    }
}
