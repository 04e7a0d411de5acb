//! Dust, spray, sparks, smoke, fire and tyre marks.
//!
//! They run on the match's time, so they stand still when it does. A particle's place is a closed function
//! of its age, which makes them the same at any frame rate.

mod clock;
mod damage;
mod marks;
mod particle;
mod sheet;
mod thrower;
mod wheels;
mod wreckage;

use bevy::camera::visibility::NoFrustumCulling;
use bevy::light::NotShadowCaster;
use bevy::prelude::*;

use crate::arena::Materials;
use crate::{Feed, MainCamera, Quality, Step};
use clock::Clock;
use particle::Particle;
use sheet::{Quad, SheetMaterial};

pub(crate) fn plugin(app: &mut App) {
    app.add_plugins(MaterialPlugin::<SheetMaterial>::default())
        .init_resource::<Clock>()
        .init_resource::<Particles>()
        .init_resource::<marks::Marks>()
        .add_systems(Startup, spawn_sheet)
        .configure_sets(PostUpdate, Throwing.in_set(Step::Draw))
        .add_systems(
            PostUpdate,
            (
                advance.before(Throwing).in_set(Step::Draw),
                (wheels::throw, damage::throw, wreckage::throw)
                    .chain()
                    .in_set(Throwing),
                (draw, marks::draw).after(Throwing).in_set(Step::Draw),
            ),
        );
}

/// The systems that use a [`thrower::Thrower`].
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Throwing;

/// In the order that they were thrown.
#[derive(Resource, Default)]
struct Particles(Vec<Particle>);

/// Marks the one mesh that holds every particle.
#[derive(Component)]
struct Airborne;

fn spawn_sheet(mut commands: Commands, assets: Res<AssetServer>, materials: Res<Materials>) {
    commands.spawn((
        Airborne,
        Mesh3d(assets.add(sheet::mesh(&[]))),
        MeshMaterial3d(assets.add(SheetMaterial::in_front(&materials))),
        NoFrustumCulling,
        NotShadowCaster,
    ));
}

fn advance(feed: Res<Feed>, mut clock: ResMut<Clock>, mut particles: ResMut<Particles>) {
    clock.advance(feed.time_s());
    particles.0.retain(|particle| {
        !clock.was_rewound && clock.now_s - particle.born_s < f64::from(particle.life_s())
    });
}

fn draw(
    (quality, clock): (Res<Quality>, Res<Clock>),
    camera: Single<&Transform, With<MainCamera>>,
    sheet: Single<&Mesh3d, With<Airborne>>,
    mut particles: ResMut<Particles>,
    mut meshes: ResMut<Assets<Mesh>>,
    mut drew_any: Local<bool>,
) {
    let excess = particles.0.len().saturating_sub(quality.particle_budget());
    particles.0.drain(..excess);
    let mut quads: Vec<Quad> = particles
        .0
        .iter()
        .filter_map(|particle| particle.quad(clock.now_s, &camera))
        .collect();
    let back = camera.back().as_vec3();
    let nearness_mm = |quad: &Quad| (1000.0 * back.dot(quad.corners[0])) as i64;
    quads.sort_by_cached_key(nearness_mm);
    if (*drew_any || !quads.is_empty())
        && let Some(mut old) = meshes.get_mut(&sheet.0)
    {
        *old = sheet::mesh(&quads);
    }
    *drew_any = !quads.is_empty();
}
