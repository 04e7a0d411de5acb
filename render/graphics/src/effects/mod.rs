//! Dust, sparks, glass and smoke: small camera-facing sheets, all in one mesh.
//!
//! They run on the match's time, so they stand still when it does. A particle's place is a closed function
//! of its age, which makes them the same at any frame rate.

mod particle;
mod sources;

use bevy::asset::RenderAssetUsages;
use bevy::camera::visibility::NoFrustumCulling;
use bevy::light::NotShadowCaster;
use bevy::mesh::{Indices, PrimitiveTopology};
use bevy::prelude::*;
use bevy::render::render_resource::AsBindGroup;
use bevy::shader::ShaderRef;

use crate::arena::Materials;
use crate::shaders::shader;
use crate::{Feed, MainCamera, Quality, Step};
use particle::{Particle, Sprite};

/// After a longer gap than this between pictures, nothing is thrown for the rest of the gap.
const MAX_GAP_S: f64 = 0.5;

pub(crate) fn plugin(app: &mut App) {
    app.add_plugins(MaterialPlugin::<ParticleMaterial>::default())
        .init_resource::<Particles>()
        .add_systems(Startup, spawn_sheet)
        .add_systems(
            PostUpdate,
            (advance, sources::throw, draw).chain().in_set(Step::Draw),
        );
}

#[derive(Resource, Default)]
struct Particles {
    /// In the order that they were thrown.
    live: Vec<Particle>,
    time_s: f64,
    /// The match's time since the last picture.
    gap_s: f32,
}

#[derive(Component)]
struct Sheet;

#[derive(Asset, TypePath, AsBindGroup, Clone)]
struct ParticleMaterial {
    #[texture(0)]
    #[sampler(1)]
    grain: Handle<Image>,
}

impl Material for ParticleMaterial {
    fn fragment_shader() -> ShaderRef {
        shader("particle")
    }

    fn alpha_mode(&self) -> AlphaMode {
        AlphaMode::Premultiplied
    }

    /// The sheet is sorted as one thing, and looks best over every window.
    fn depth_bias(&self) -> f32 {
        1e6
    }
}

fn spawn_sheet(mut commands: Commands, assets: Res<AssetServer>, materials: Res<Materials>) {
    let material = assets.add(ParticleMaterial {
        grain: materials.grain.clone(),
    });
    commands.spawn((
        Sheet,
        Mesh3d(assets.add(mesh(&[]))),
        MeshMaterial3d(material),
        NoFrustumCulling,
        NotShadowCaster,
    ));
}

fn advance(feed: Res<Feed>, mut particles: ResMut<Particles>) {
    let now_s = feed.time_s();
    particles.gap_s = (now_s - particles.time_s).clamp(0.0, MAX_GAP_S) as f32;
    particles.time_s = now_s;
    // A seek backward leaves particles that are yet to be thrown.
    particles.live.retain(|particle| {
        (-MAX_GAP_S..particle.life_s().into()).contains(&(now_s - particle.born_s))
    });
}

fn draw(
    quality: Res<Quality>,
    camera: Single<&Transform, With<MainCamera>>,
    sheet: Single<&Mesh3d, With<Sheet>>,
    mut particles: ResMut<Particles>,
    mut meshes: ResMut<Assets<Mesh>>,
    mut drew_any: Local<bool>,
) {
    let excess = particles
        .live
        .len()
        .saturating_sub(quality.particle_budget());
    particles.live.drain(..excess);
    let mut sprites: Vec<Sprite> = particles
        .live
        .iter()
        .filter_map(|particle| particle.sprite(particles.time_s, &camera))
        .collect();
    sprites.sort_by(|a, b| b.distance_m.total_cmp(&a.distance_m));
    if (*drew_any || !sprites.is_empty())
        && let Some(mut old) = meshes.get_mut(&sheet.0)
    {
        *old = mesh(&sprites);
    }
    *drew_any = !sprites.is_empty();
}

/// It starts with a sprite of no size: a mesh cannot be empty, and this has its shader compiled before it is needed.
fn mesh(sprites: &[Sprite]) -> Mesh {
    let blank = Sprite::default();
    let sprites = || std::iter::once(&blank).chain(sprites);
    let corners = [
        vec2(-1.0, -1.0),
        vec2(1.0, -1.0),
        vec2(1.0, 1.0),
        vec2(-1.0, 1.0),
    ];
    let positions = sprites().flat_map(|sprite| {
        corners.map(|at| sprite.centre + sprite.right * at.x + sprite.up * at.y)
    });
    let indices = (0..)
        .zip(sprites())
        .flat_map(|(index, _)| [0, 1, 2, 0, 2, 3].map(|corner| 4 * index + corner));
    Mesh::new(PrimitiveTopology::TriangleList, RenderAssetUsages::all())
        .with_inserted_attribute(Mesh::ATTRIBUTE_POSITION, positions.collect::<Vec<_>>())
        .with_inserted_attribute(
            Mesh::ATTRIBUTE_UV_0,
            sprites().flat_map(|_| corners).collect::<Vec<_>>(),
        )
        .with_inserted_attribute(
            Mesh::ATTRIBUTE_UV_1,
            sprites()
                .flat_map(|sprite| [sprite.texture; 4])
                .collect::<Vec<_>>(),
        )
        .with_inserted_attribute(
            Mesh::ATTRIBUTE_COLOR,
            sprites()
                .flat_map(|sprite| [sprite.colour; 4])
                .collect::<Vec<_>>(),
        )
        .with_inserted_indices(Indices::U32(indices.collect()))
}
