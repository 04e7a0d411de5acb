//! Cars: their meshes, built from a recipe, and where each piece of them is drawn.

mod body;
mod draw;
mod finish;
mod fittings;
mod material;
mod models;
mod shell;
mod tyres;
mod wheel;

use bevy::prelude::*;

use crate::{Step, draw_list};
pub(crate) use models::Models;

pub(crate) fn plugin(app: &mut App) {
    app.add_plugins((
        MaterialPlugin::<material::CarMaterial>::default(),
        draw_list::plugin::<material::CarMaterial>,
    ))
    .init_resource::<Models>()
    .init_resource::<tyres::Tyres>()
    .add_systems(PostUpdate, models::build_models.in_set(Step::Build))
    .add_systems(
        PostUpdate,
        (tyres::mould_tyres, draw::draw_cars, draw::draw_debris)
            .chain()
            .in_set(Step::Draw),
    );
}

/// How finely a mesh is made.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Detail {
    Near,
    Far,
}

impl Detail {
    fn pick<T>(self, near: T, far: T) -> T {
        match self {
            Self::Near => near,
            Self::Far => far,
        }
    }
}
