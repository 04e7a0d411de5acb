//! Divides a coarse mesh, as the lattice moves only corners.
//!
//! A triangle is halved across its longest edge until none is too long. Whether and where an edge is split
//! depends on that edge alone, so neighbours always agree and no crack opens when they bend.

use super::{Corner, Face, Geometry, Member, Mesh};

/// Dividing adds no more triangles than this. If it would, edges are left longer.
const MAX_ADDED: usize = 40_000;
const LENGTHENING: f32 = 1.25;
const SHORTEST_M: f32 = 0.01;

impl Geometry {
    /// Its meshes, of which those that bend have no edge longer than `edge_m`, as far as a budget allows.
    pub fn divided(&self, edge_m: f32) -> Vec<Mesh> {
        let bends = |mesh: &Mesh| mesh.anchor.is_none() && !matches!(mesh.member, Member::Wheel(_));
        let bending = self.meshes.iter().filter(|mesh| bends(mesh));
        let edge_m = affordable(bending.flat_map(|mesh| &mesh.faces), edge_m);
        let divide = |mesh: &Mesh| Mesh {
            faces: split_all(&mesh.faces, if bends(mesh) { edge_m } else { f32::MAX }),
            ..*mesh
        };
        self.meshes.iter().map(divide).collect()
    }
}

pub(super) fn divided(faces: &[Face], edge_m: f32) -> Vec<Face> {
    split_all(faces, affordable(faces.iter(), edge_m))
}

/// The first length, from the wanted one up, that keeps within the budget.
fn affordable<'a>(faces: impl Iterator<Item = &'a Face> + Clone, wanted_m: f32) -> f32 {
    let fits = |edge_m: f32| {
        let mut room = faces.clone().count() + MAX_ADDED;
        let mut count = |_| room.checked_sub(1).map(|left| room = left);
        (faces.clone()).all(|&face| split(face, edge_m, &mut count).is_some())
    };
    let mut edge_m = wanted_m.max(SHORTEST_M);
    while !fits(edge_m) {
        edge_m *= LENGTHENING;
    }
    edge_m
}

fn split_all(faces: &[Face], edge_m: f32) -> Vec<Face> {
    let mut all = Vec::with_capacity(faces.len());
    for &face in faces {
        split(face, edge_m, &mut |small| {
            all.push(small);
            Some(())
        });
    }
    all
}

/// Stops as soon as `keep` gives nothing.
fn split(mut face: Face, edge_m: f32, keep: &mut impl FnMut(Face) -> Option<()>) -> Option<()> {
    let [a, b, c] = face.positions();
    let squares = glam::vec3(
        a.distance_squared(b),
        b.distance_squared(c),
        c.distance_squared(a),
    );
    if squares.max_element() > edge_m * edge_m {
        face.corners.rotate_left(squares.max_position());
        let [from, to, apex] = face.corners;
        let middle = Corner {
            position: from.position.midpoint(to.position),
            normal: from.normal.midpoint(to.normal),
            uv: from.uv.midpoint(to.uv),
        };
        let mut halves = [[from, middle, apex], [middle, to, apex]].into_iter();
        halves.try_for_each(|corners| split(Face { corners, ..face }, edge_m, keep))
    } else {
        keep(face)
    }
}
