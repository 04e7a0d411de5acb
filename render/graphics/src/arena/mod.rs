//! The arena: its air, ground, solids, markings and decor.

mod decor;
mod gate;
mod grain;
mod ground;
mod imported;
mod markings;
mod materials;
mod solids;
mod stains;
mod surfaces;
mod terrain;
mod undergrowth;

use bevy::camera::visibility::NoFrustumCulling;
use bevy::ecs::system::SystemParam;
use bevy::light::NotShadowCaster;
use bevy::prelude::*;
use crumple_assets::look::ArenaLook;
use crumple_sim::ContentHash;
use crumple_sim::view::ArenaView;

use crate::mesh::Assembly;
use crate::palette::linear;
use crate::{Feed, Quality, Step};
pub(crate) use grain::mipmapped;
pub(crate) use ground::{Ground, Nearby};
pub(crate) use materials::Materials;
use materials::{SceneryMaterial, SkyMaterial, TerrainMaterial};
use stains::Stains;
use surfaces::Grounds;
use terrain::Land;

/// White in full sun comes out just short of the brightest that the screen can show.
const SUN_STRENGTH: f32 = 1.3;
/// A quality preset that draws no more than this share of the scenery has no tufts of grass.
const UNDERGROWTH_SHARE: f32 = 0.5;

pub(crate) fn plugin(app: &mut App) {
    app.add_plugins((
        MaterialPlugin::<SceneryMaterial>::default(),
        MaterialPlugin::<SkyMaterial>::default(),
        MaterialPlugin::<TerrainMaterial>::default(),
    ))
    .init_resource::<Materials>()
    .init_resource::<Ground>()
    .init_resource::<Look>()
    .add_systems(PreStartup, spawn_sun)
    .add_systems(Startup, gate::spawn)
    .add_systems(PostUpdate, gate::place.in_set(Step::Draw))
    .add_systems(PostUpdate, build_arena.in_set(Step::Build));
}

/// The look of the stage's arena.
#[derive(Resource, Default, Deref)]
pub(crate) struct Look(pub ArenaLook);

fn spawn_sun(mut commands: Commands) {
    commands.spawn(DirectionalLight {
        shadow_maps_enabled: true,
        illuminance: SUN_STRENGTH,
        ..default()
    });
}

/// Marks what goes when the arena does.
#[derive(Component)]
struct Fixture;

/// Stands scenery in the world.
#[derive(SystemParam)]
struct Builder<'w, 's> {
    commands: Commands<'w, 's>,
    meshes: ResMut<'w, Assets<Mesh>>,
    materials: Res<'w, Materials>,
}

impl Builder<'_, '_> {
    fn mesh(&mut self, assembly: Assembly) -> Handle<Mesh> {
        let mesh = assembly.finish().map(|mesh| self.meshes.add(mesh));
        mesh.unwrap_or_default()
    }

    fn spawn(&mut self, mesh: &Handle<Mesh>, place: Transform) -> EntityCommands<'_> {
        let material = MeshMaterial3d(self.materials.scenery.clone());
        self.commands
            .spawn((Fixture, Mesh3d(mesh.clone()), material, place))
    }
}

fn build_arena(
    mut builder: Builder,
    (feed, quality): (Res<Feed>, Res<Quality>),
    mut built: Local<Option<(ContentHash, Quality)>>,
    fixtures: Query<Entity, With<Fixture>>,
    mut images: ResMut<Assets<Image>>,
    mut skies: ResMut<Assets<SkyMaterial>>,
    mut terrains: ResMut<Assets<TerrainMaterial>>,
) {
    let Some(arena) = feed.stage().map(|stage| &stage.arena) else {
        return;
    };
    let wanted = (arena.hash, *quality);
    if built.replace(wanted) == Some(wanted) {
        return;
    }
    for fixture in fixtures {
        builder.commands.entity(fixture).despawn();
    }
    let (look, ground) = (look_of(arena), Ground::new(arena));
    let Grounds { kinds, recipes } = Grounds::new(arena, &look);
    let land = Land::new(arena, &ground, &kinds, look.hills);
    let mut stains = Stains::new(ground.reach_m());

    let mut own_solids = arena.solids.len();
    if let Some(model) = imported::of(arena) {
        own_solids = own_solids.saturating_sub(model.hidden_solids.into());
        (builder.commands).run_system_cached_with(imported::spawn, model);
    }
    let solids = builder.mesh(solids::build(&arena.solids[..own_solids], &look, &ground));
    builder.spawn(&solids, default());
    for solid in &arena.solids {
        stains.shade_solid(solid);
    }
    let paint = builder.mesh(markings::build(arena, &look, &land, &mut stains));
    builder.spawn(&paint, default()).insert(NotShadowCaster);
    let share = quality.scenery_share();
    decor::build(&mut builder, &look, &land, &mut stains, share);
    if share > UNDERGROWTH_SHARE {
        undergrowth::plant(&mut builder, &land);
    }

    let Builder {
        commands,
        meshes,
        materials,
    } = &mut builder;
    let (width_m, half_m) = (stains.width_m(), land.half_m.unwrap_or_default());
    let terrain = materials.terrain(
        recipes,
        images.add(stains.image()),
        width_m,
        half_m,
        look.fields,
    );
    let terrain = (
        Mesh3d(meshes.add(land.mesh())),
        MeshMaterial3d(terrains.add(terrain)),
    );
    commands.spawn((Fixture, terrain, NotShadowCaster));
    let dome = Mesh3d(meshes.add(Sphere::new(1.0).mesh().uv(16, 8)));
    let sky = MeshMaterial3d(skies.add(materials.sky(look.clouds)));
    commands.spawn((Fixture, dome, sky, NoFrustumCulling, NotShadowCaster));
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
