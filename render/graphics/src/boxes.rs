//! Measures of the view's boxes.

use bevy::prelude::*;
use crumple_sim::view::Box3;

pub(crate) fn middle(bounds: Box3) -> Vec3 {
    Vec3::from(bounds.min).midpoint(bounds.max.into())
}

pub(crate) fn size(bounds: Box3) -> Vec3 {
    Vec3::from(bounds.max) - Vec3::from(bounds.min)
}

/// The box of this size whose middle is the origin.
pub(crate) fn centred(size: [f32; 3]) -> Box3 {
    let [min, max] = [-0.5, 0.5].map(|share| size.map(|side| side * share));
    Box3 { min, max }
}
