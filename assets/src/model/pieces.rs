//! Finds the triangles that hang together.

use std::collections::{BTreeMap, HashMap};

use super::Face;

/// Corners closer than about this are one, as exporters repeat a corner for each normal that it has.
const WELD_M: f32 = 1e-4;

/// Groups triangles that share corners, by union and find. Groups come in the order of their first triangles.
pub fn pieces<T: AsRef<Face> + Copy>(faces: &[T]) -> Vec<Vec<T>> {
    let mut parents: Vec<usize> = (0..faces.len()).collect();
    let mut first_users = HashMap::new();
    for (index, face) in faces.iter().enumerate() {
        for corner in face.as_ref().positions() {
            let key = (corner / WELD_M).round().as_ivec3();
            let other = *first_users.entry(key).or_insert(index);
            let [a, b] = [index, other].map(|face| root(&mut parents, face));
            parents[a.max(b)] = a.min(b);
        }
    }
    let mut groups = BTreeMap::<usize, Vec<T>>::new();
    for (index, &face) in faces.iter().enumerate() {
        let group = root(&mut parents, index);
        groups.entry(group).or_default().push(face);
    }
    groups.into_values().collect()
}

fn root(parents: &mut [usize], mut index: usize) -> usize {
    while parents[index] != index {
        parents[index] = parents[parents[index]];
        index = parents[index];
    }
    index
}
