//! The arena: its air, ground, solids, props and decor.

mod decor;
mod grain;
mod ground;
mod materials;
mod solids;
mod surfaces;
mod terrain;

use bevy::camera::visibility::NoFrustumCulling;
use bevy::light::NotShadowCaster;
use bevy::prelude::*;
use crumple_assets::look::ArenaLook;
use crumple_sim::ContentHash;
use crumple_sim::view::ArenaView;

use crate::palette::linear;
use crate::{Feed, Quality, Step};
pub(crate) use ground::{Ground, Nearby};
pub(crate) use materials::Materials;
use materials::{SceneryMaterial, SkyMaterial, TerrainMaterial};
pub(crate) use surfaces::Spray;

/// White in full sun comes out just short of the brightest that the screen can show.
const SUN_STRENGTH: f32 = 1.3;

pub(crate) fn plugin(app: &mut App) {
    app.add_plugins((
        MaterialPlugin::<SceneryMaterial>::default(),
        MaterialPlugin::<SkyMaterial>::default(),
        MaterialPlugin::<TerrainMaterial>::default(),
    ))
    .init_resource::<Materials>()
    .init_resource::<Ground>()
    .init_resource::<Look>()
    .init_resource::<Built>()
    .add_systems(PreStartup, spawn_sun)
    .add_systems(PostUpdate, build_arena.in_set(Step::Build));
}

/// The look of the stage's arena.
#[derive(Resource, Default, Deref)]
pub(crate) struct Look(ArenaLook);

/// What has been built of the stage's arena.
#[derive(Resource, Default)]
struct Built {
    source: Option<(ContentHash, Quality)>,
    entities: Vec<Entity>,
}

fn spawn_sun(mut commands: Commands) {
    commands.spawn(DirectionalLight {
        shadow_maps_enabled: true,
        illuminance: SUN_STRENGTH,
        ..default()
    });
}

fn build_arena(
    mut commands: Commands,
    (feed, quality, materials): (Res<Feed>, Res<Quality>, Res<Materials>),
    mut built: ResMut<Built>,
    mut meshes: ResMut<Assets<Mesh>>,
    mut skies: ResMut<Assets<SkyMaterial>>,
) {
    let Some(arena) = feed.stage().map(|stage| &stage.arena) else {
        return;
    };
    if built.source == Some((arena.hash, *quality)) {
        return;
    }
    built
        .entities
        .drain(..)
        .for_each(|entity| commands.entity(entity).despawn());
    let (look, ground) = (look_of(arena), Ground::new(arena));
    let land = terrain::Land::new(arena, &ground, look.hills);

    let dome = Mesh3d(meshes.add(Sphere::new(1.0).mesh().uv(16, 8)));
    let sky = MeshMaterial3d(skies.add(materials.sky(look.clouds)));
    let terrain = (
        Mesh3d(meshes.add(land.mesh())),
        MeshMaterial3d(materials.terrain.clone()),
    );
    let mut entities = vec![
        commands
            .spawn((dome, sky, NoFrustumCulling, NotShadowCaster))
            .id(),
        commands.spawn((terrain, NotShadowCaster)).id(),
    ];
    let scenery = decor::build(&look, &land, quality.scenery_share())
        .chain([solids::build(arena, &look, &ground)]);
    for mesh in scenery.filter_map(|assembly| assembly.finish()) {
        entities.push(
            commands
                .spawn((
                    Mesh3d(meshes.add(mesh)),
                    MeshMaterial3d(materials.scenery.clone()),
                ))
                .id(),
        );
    }
    *built = Built {
        source: Some((arena.hash, *quality)),
        entities,
    };
    commands.insert_resource(ground);
    commands.insert_resource(Look(look.clone()));
    commands.run_system_cached_with(set_air, look);
}

fn look_of(arena: &ArenaView) -> ArenaLook {
    ArenaLook::decode(&arena.look).unwrap_or_else(|error| {
        warn!(
            "{:?} is drawn plainly, as its look is unusable: {error}",
            arena.name
        );
        ArenaLook::default()
    })
}

/// Puts the sun and the sky's colours where `light.wgsl` reads them.
fn set_air(
    In(look): In<ArenaLook>,
    sun: Single<(&mut DirectionalLight, &mut Transform)>,
    mut fog: Single<&mut DistanceFog>,
    mut ambient: ResMut<GlobalAmbientLight>,
) {
    let (mut light, mut place) = sun.into_inner();
    light.color = linear(look.sun_colour).into();
    // A light shines the way it faces, and a heading of zero is -Z.
    let (heading_rad, elevation_rad) = (
        (look.sun_heading + 180.0).to_radians(),
        look.sun_elevation.to_radians(),
    );
    place.rotation = Quat::from_euler(EulerRot::YXZ, heading_rad, -elevation_rad, 0.0);
    (ambient.color, ambient.brightness) = (linear(look.zenith).into(), 1.0);
    fog.color = linear(look.horizon).into();
    fog.falloff = FogFalloff::Exponential {
        density: look.visibility.recip(),
    };
}
