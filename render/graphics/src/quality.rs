//! How much work a picture may cost.

use bevy::light::{CascadeShadowConfigBuilder, DirectionalLightShadowMap, ShadowFilteringMethod};
use bevy::prelude::*;

use crate::{MainCamera, Step};

pub(crate) fn plugin(app: &mut App) {
    app.init_resource::<Quality>().add_systems(
        PostUpdate,
        apply
            .run_if(resource_changed::<Quality>)
            .in_set(Step::Build),
    );
}

/// A preset, which may be changed at any time.
#[derive(Resource, Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Quality {
    /// For a machine with no graphics card to speak of.
    Low,
    /// Everything.
    #[default]
    High,
}

impl Quality {
    fn pick<T>(self, low: T, high: T) -> T {
        match self {
            Self::Low => low,
            Self::High => high,
        }
    }

    /// Beyond this distance cars are drawn with fewer triangles.
    pub(crate) fn detail_distance_m(self) -> f32 {
        self.pick(8.0, 30.0)
    }

    /// How many tyres are moulded to the ground.
    pub(crate) fn tyre_budget(self) -> usize {
        self.pick(8, 32)
    }

    /// How many particles there may be. The oldest go first.
    pub(crate) fn particle_budget(self) -> usize {
        self.pick(300, 2000)
    }

    /// The share of trees, crowds and particles that is drawn.
    pub(crate) fn scenery_share(self) -> f32 {
        self.pick(0.4, 1.0)
    }
}

fn apply(
    mut commands: Commands,
    quality: Res<Quality>,
    camera: Single<Entity, With<MainCamera>>,
    sun: Single<Entity, With<DirectionalLight>>,
) {
    let filtering = quality.pick(
        ShadowFilteringMethod::Hardware2x2,
        ShadowFilteringMethod::Gaussian,
    );
    commands
        .entity(*camera)
        .insert((quality.pick(Msaa::Off, Msaa::Sample4), filtering));
    commands.insert_resource(DirectionalLightShadowMap {
        size: quality.pick(1024, 2048),
    });
    let cascades = CascadeShadowConfigBuilder {
        num_cascades: quality.pick(1, 3),
        maximum_distance: quality.pick(36.0, 130.0),
        first_cascade_far_bound: 14.0,
        ..default()
    };
    commands.entity(*sun).insert(cascades.build());
}
