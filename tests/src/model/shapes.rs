//! Triangles, and simple solids made of them.

use std::f32::consts::TAU;

use glam::{Affine3A, Quat, Vec2, Vec3, vec2};

/// A corner of a triangle.
#[derive(Clone, Copy, Debug, Default)]
#[expect(missing_docs, reason = "they are glTF's attributes")]
pub struct Vertex {
    pub position: Vec3,
    pub normal: Vec3,
    pub uv: Vec2,
}

/// Anticlockwise from outside.
pub type Triangle = [Vertex; 3];

/// The two triangles between four vertices.
pub fn split([a, b, c, d]: [Vertex; 4]) -> [Triangle; 2] {
    [[a, b, c], [a, c, d]]
}

/// A flat face. Its corners go anticlockwise, from where the bottom left of a texture lies.
pub fn quad(corners: [Vec3; 4]) -> Vec<Triangle> {
    let normal = (corners[2] - corners[0])
        .cross(corners[3] - corners[1])
        .normalize_or(Vec3::Y);
    let uvs = [Vec2::Y, Vec2::ONE, Vec2::X, Vec2::ZERO];
    let vertex = |index: usize| Vertex {
        position: corners[index],
        normal,
        uv: uvs[index],
    };
    split([0, 1, 2, 3].map(vertex)).into()
}

/// The box between its least and its greatest corner.
pub fn cuboid(min: [f32; 3], max: [f32; 3]) -> Vec<Triangle> {
    let (min, max) = (Vec3::from(min), Vec3::from(max));
    let side = |index: usize| {
        let sign = if index < 3 { 1.0 } else { -1.0 };
        let [out, right, up] = [0, 1, 2].map(|step| Vec3::AXES[(index + step) % 3]);
        let corners = [-right - up, right - up, right + up, up - right];
        let on_box = |at: Vec3| Vec3::select(at.cmpgt(Vec3::ZERO), max, min);
        quad(corners.map(|at| on_box(out * sign + at * (right * sign + up))))
    };
    (0..6).flat_map(side).collect()
}

/// Turns a profile of radius and height about Y. Its outside is to the right of a profile that runs upward, and
/// a point that is given twice is a sharp edge.
pub fn lathe(profile: &[[f32; 2]], segments: usize) -> Vec<Triangle> {
    let vertex = |row: usize, segment: usize| {
        let [before, here, after] = [row.saturating_sub(1), row, (row + 1).min(profile.len() - 1)]
            .map(|row| Vec2::from(profile[row]));
        let along = (here - before).normalize_or_zero() + (after - here).normalize_or_zero();
        let turn = Quat::from_rotation_y(TAU * (segment % segments) as f32 / segments as f32);
        Vertex {
            position: turn * here.extend(0.0),
            normal: turn * vec2(along.y, -along.x).normalize_or(Vec2::Y).extend(0.0),
            uv: Vec2::ZERO,
        }
    };
    let rows = (1..profile.len()).filter(|&row| profile[row - 1] != profile[row]);
    let cell = |(row, at): (usize, usize)| {
        split(
            [(row - 1, at), (row - 1, at + 1), (row, at + 1), (row, at)]
                .map(|it| vertex(it.0, it.1)),
        )
    };
    let cells = rows.flat_map(|row| (0..segments).map(move |at| (row, at)));
    cells.flat_map(cell).collect()
}

/// A closed cylinder from one point to another.
pub fn rod(from: Vec3, to: Vec3, radius_m: f32, segments: usize) -> Vec<Triangle> {
    let (rim, length_m) = (radius_m, from.distance(to));
    let profile = [
        [0.0, 0.0],
        [rim, 0.0],
        [rim, 0.0],
        [rim, length_m],
        [rim, length_m],
        [0.0, length_m],
    ];
    aimed(lathe(&profile, segments), from, to - from)
}

/// A smooth pipe through some points, which comes to a point at each end.
pub fn pipe(path: &[Vec3], radius_m: f32) -> Vec<Triangle> {
    const SEGMENTS: usize = 8;
    let vertex = |(step, segment): (usize, usize)| {
        let last = path.len() - 1;
        let along = (path[(step + 1).min(last)] - path[step.saturating_sub(1)]).normalize();
        let turn =
            Quat::from_axis_angle(along, TAU * (segment % SEGMENTS) as f32 / SEGMENTS as f32);
        let normal = turn * Vec3::Y.reject_from(along).normalize_or(Vec3::X);
        let is_an_end = step == 0 || step == last;
        Vertex {
            position: path[step] + normal * if is_an_end { 0.0 } else { radius_m },
            normal,
            uv: Vec2::ZERO,
        }
    };
    let cells = (1..path.len()).flat_map(|step| (0..SEGMENTS).map(move |at| (step, at)));
    let cell = |(step, at)| {
        split(
            [
                (step - 1, at),
                (step - 1, at + 1),
                (step, at + 1),
                (step, at),
            ]
            .map(vertex),
        )
    };
    cells.flat_map(cell).collect()
}

/// A shape about the Y axis, moved to a point and turned to a direction.
pub fn aimed(shape: Vec<Triangle>, at: Vec3, way: Vec3) -> Vec<Triangle> {
    let turn = Quat::from_rotation_arc(Vec3::Y, way.normalize());
    placed(shape, Affine3A::from_rotation_translation(turn, at))
}

/// A shape, moved, turned or mirrored.
pub fn placed(mut shape: Vec<Triangle>, place: Affine3A) -> Vec<Triangle> {
    for triangle in &mut shape {
        for vertex in triangle.iter_mut() {
            vertex.position = place.transform_point3(vertex.position);
            vertex.normal = place.transform_vector3(vertex.normal).normalize();
        }
        if place.matrix3.determinant() < 0.0 {
            triangle.reverse();
        }
    }
    shape
}

/// A shape, and its twin across the middle.
pub fn paired(shape: Vec<Triangle>) -> Vec<Triangle> {
    let twin = placed(
        shape.clone(),
        Affine3A::from_scale(Vec3::new(-1.0, 1.0, 1.0)),
    );
    [shape, twin].concat()
}
