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
    /// For a laptop with no graphics card to speak of: as [`Self::Low`], with no shadows.
    Minimal,
    /// Shadows nearby, and no smoothing of edges.
    Low,
    /// For graphics that are built into the processor.
    Medium,
    /// Everything.
    #[default]
    High,
}

impl Quality {
    /// [`Self::Minimal`] takes the low value.
    pub(crate) fn pick<T>(self, low: T, medium: T, high: T) -> T {
        match self {
            Self::Minimal | Self::Low => low,
            Self::Medium => medium,
            Self::High => high,
        }
    }

    pub(crate) fn has_shadows(self) -> bool {
        self != Self::Minimal
    }

    /// Beyond this distance cars are drawn with fewer triangles.
    pub(crate) fn detail_distance_m(self) -> f32 {
        self.pick(8.0, 16.0, 30.0)
    }

    /// How many tyres are moulded to the ground.
    pub(crate) fn tyre_budget(self) -> usize {
        self.pick(8, 16, 32)
    }

    /// How many particles there may be. The oldest go first.
    pub(crate) fn particle_budget(self) -> usize {
        self.pick(300, 1000, 2000)
    }

    /// The share of trees, crowds and particles that is drawn.
    pub(crate) fn scenery_share(self) -> f32 {
        self.pick(0.4, 0.7, 1.0)
    }
}

fn apply(
    mut commands: Commands,
    quality: Res<Quality>,
    camera: Single<Entity, With<MainCamera>>,
    sun: Single<(Entity, &mut DirectionalLight)>,
) {
    let filtering = quality.pick(
        ShadowFilteringMethod::Hardware2x2,
        ShadowFilteringMethod::Gaussian,
        ShadowFilteringMethod::Gaussian,
    );
    let samples = quality.pick(Msaa::Off, Msaa::Sample4, Msaa::Sample4);
    commands.entity(*camera).insert((samples, filtering));
    commands.insert_resource(DirectionalLightShadowMap {
        size: quality.pick(1024, 1024, 2048),
    });
    let cascades = CascadeShadowConfigBuilder {
        num_cascades: quality.pick(1, 2, 3),
        maximum_distance: quality.pick(36.0, 70.0, 130.0),
        first_cascade_far_bound: 14.0,
        ..default()
    };
    let (sun, mut light) = sun.into_inner();
    light.shadow_maps_enabled = quality.has_shadows();
    commands.entity(sun).insert(cascades.build());
}
