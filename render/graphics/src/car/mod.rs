//! Cars: their meshes, built from a recipe, and where each piece of them is drawn.

mod body;
mod contact_shade;
mod debris;
mod draw;
mod eyes;
mod fittings;
mod hub;
mod imported;
mod models;
mod pen;
mod shell;
mod tyres;
mod wheel;

use bevy::prelude::*;

use crate::Step;
pub(crate) use eyes::Eyes;
pub(crate) use models::Models;

pub(crate) fn plugin(app: &mut App) {
    app.add_plugins(contact_shade::plugin)
        .init_resource::<Models>()
        .init_resource::<debris::Debris>()
        .init_resource::<tyres::Tyres>()
        .add_systems(
            PostUpdate,
            (
                models::build_models.in_set(Step::Build),
                debris::remember.in_set(Step::Move),
                draw::move_needles.in_set(Step::Dent),
                (tyres::mould_tyres, draw::draw_cars, debris::draw_debris)
                    .chain()
                    .in_set(Step::Draw),
            ),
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
