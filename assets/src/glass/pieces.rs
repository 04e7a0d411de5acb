//! Sorts an imported model into frame, panes and corks.

use std::collections::BTreeMap;

use glam::Vec3;

use crate::look::GlassLook;

/// Corners closer than about this are one, as exporters repeat a corner for each normal that it has.
const WELD_M: f32 = 1e-4;

/// The triangles of a model that share a material.
#[derive(Clone, Copy, Debug)]
pub struct Primitive<'a> {
    /// The material's name.
    pub material: &'a str,
    /// The corners of each triangle.
    pub triangles: &'a [[Vec3; 3]],
}

/// What a piece does when the model is hit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// It never breaks.
    Frame,
    /// It is cut into shards, apart from every other pane.
    Pane,
    /// It flies off whole.
    Cork,
}

/// Triangles of one primitive that hang together.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Piece {
    /// What it does.
    pub role: Role,
    /// Its primitive, by index.
    pub primitive: usize,
    /// Its triangles, by index in that primitive.
    pub triangles: Vec<usize>,
}

/// Every connected piece of a model. Whatever its material's name makes neither frame nor cork is glass.
pub fn sort_pieces(primitives: &[Primitive], look: &GlassLook) -> Vec<Piece> {
    let mut pieces = Vec::new();
    for (index, primitive) in primitives.iter().enumerate() {
        let role = role(primitive.material, look);
        pieces.extend(connected(primitive.triangles).map(|triangles| Piece {
            role,
            primitive: index,
            triangles,
        }));
    }
    pieces
}

fn role(material: &str, look: &GlassLook) -> Role {
    let material = material.to_lowercase();
    let mentions = |word: &str| material.contains(&word.to_lowercase());
    if look.frame_materials.iter().any(|word| mentions(word)) {
        Role::Frame
    } else if mentions("cork") {
        Role::Cork
    } else {
        Role::Pane
    }
}

/// Groups triangles that share corners, by union and find. Groups come in the order of their first triangles.
fn connected(triangles: &[[Vec3; 3]]) -> impl Iterator<Item = Vec<usize>> + use<> {
    let mut parents: Vec<usize> = (0..triangles.len()).collect();
    let mut first_users = BTreeMap::new();
    for (index, triangle) in triangles.iter().enumerate() {
        for &corner in triangle {
            let key = (corner / WELD_M).round().as_ivec3().to_array();
            let other = *first_users.entry(key).or_insert(index);
            let [a, b] = [index, other].map(|triangle| root(&mut parents, triangle));
            parents[a.max(b)] = a.min(b);
        }
    }
    let mut groups = BTreeMap::<usize, Vec<usize>>::new();
    for index in 0..triangles.len() {
        let group = root(&mut parents, index);
        groups.entry(group).or_default().push(index);
    }
    groups.into_values()
}

fn root(parents: &mut [usize], mut index: usize) -> usize {
    while parents[index] != index {
        parents[index] = parents[parents[index]];
        index = parents[index];
    }
    index
}
