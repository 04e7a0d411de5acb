//! The geometry of a model's lattice.

use bevy::prelude::*;
use crumple_sim::view::{LatticeView, ModelView};

use crate::boxes;

fn last_node(model: &ModelView) -> Vec3 {
    Vec3::from(model.resolution.map(f32::from)) - 1.0
}

/// The distance between neighbouring nodes along each axis.
fn node_spacing(model: &ModelView) -> Vec3 {
    boxes::size(model.bounds) / last_node(model)
}

/// Where a node is on an undamaged car, in model space.
pub(crate) fn rest_position(model: &ModelView, node: [u8; 3]) -> Vec3 {
    Vec3::from(model.bounds.min) + Vec3::from(node.map(f32::from)) * node_spacing(model)
}

/// How far the dents have moved a point of the body.
pub(crate) fn offset_at(model: &ModelView, lattice: &LatticeView, point: Vec3) -> Vec3 {
    let at = ((point - Vec3::from(model.bounds.min)) / node_spacing(model))
        .clamp(Vec3::ZERO, last_node(model));
    let first = at.floor().min(last_node(model) - 1.0);
    let corner = |index: u32| {
        let node = first + uvec3(index & 1, index >> 1 & 1, index >> 2).as_vec3();
        let weight = (1.0 - (node - at).abs()).element_product();
        Vec3::from(
            lattice
                .node(node.to_array().map(|axis| axis as u8))
                .offset_m,
        ) * weight
    };
    (0..8).map(corner).sum()
}
