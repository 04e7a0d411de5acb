//! The material of cars and of whatever else dents, and all that marks it: dents, fatigue, dirt and ripples.
//!
//! A material never changes. What differs from body to body, or from picture to picture, is in a row of the
//! [`Conditions`], and in the 32 bits of each mesh's tag.

mod conditions;
mod dirt;
mod fatigue;
mod finish;
mod material;
mod ripple;
mod table;
pub(crate) mod tags;

use bevy::prelude::*;

use crate::{Step, draw_list};
pub(crate) use conditions::Conditions;
pub(crate) use dirt::Dirt;
pub(crate) use fatigue::Fatigue;
pub(crate) use finish::{Pattern, coat, shadow_line, sheltered};
pub(crate) use material::{BodyMaterial, BodyMaterials, Role};
pub(crate) use ripple::Ripples;
pub(crate) use table::Table;

/// The furthest that folds, fatigue or a bulge take a vertex, beyond its dent.
pub(crate) const FOLD_REACH_M: f32 = 0.5;

pub(crate) fn plugin(app: &mut App) {
    app.add_plugins((
        MaterialPlugin::<BodyMaterial>::default(),
        draw_list::plugin::<BodyMaterial>,
    ))
    .init_resource::<Conditions>()
    .init_resource::<Dirt>()
    .init_resource::<Ripples>()
    .add_systems(
        PostUpdate,
        (
            dirt::gather,
            fatigue::gather,
            ripple::spread,
            conditions::publish,
        )
            .chain()
            .in_set(Step::Mark),
    );
}
