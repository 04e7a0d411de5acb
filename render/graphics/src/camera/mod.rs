//! The camera, and the ways of placing it.

mod chase;

use std::f32::consts::FRAC_PI_2;

use bevy::core_pipeline::tonemapping::Tonemapping;
use bevy::light::cluster::ClusterConfig;
use bevy::prelude::*;
use crumple_sim::CarId;

use crate::arena::Ground;
use crate::{Feed, ShownCars, Step};
use chase::{Chase, Quarry};

/// The camera keeps this far from the ground and from walls, which is more than its near plane reaches.
const CLEARANCE_M: f32 = 0.35;
const FOV_DEG: f32 = 52.0;
/// A fixed camera has a longer lens, which flatters a car.
const FIXED_FOV_DEG: f32 = 30.0;
const FLY_MPS: f32 = 12.0;
const FAST_FLY_MPS: f32 = 40.0;
const ORBIT_RADPS: f32 = 0.05;

pub(crate) fn plugin(app: &mut App) {
    app.init_resource::<Viewpoint>()
        .init_resource::<FlyInput>()
        .init_resource::<Eye>()
        .add_systems(PreStartup, spawn_camera)
        .add_systems(PostUpdate, place_camera.in_set(Step::Look));
}

/// Marks the camera that the match is seen through.
#[derive(Component, Clone, Copy, Debug, Default)]
pub struct MainCamera;

/// Where the match is seen from.
#[derive(Resource, Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub enum Viewpoint {
    /// Behind a car, which becomes the watched one. While that car is not in the frame, as [`Self::Overview`].
    Chase(CarId),
    /// Flown by the [`FlyInput`], from wherever the camera was.
    Free,
    /// Standing still, with a long lens.
    Fixed {
        /// Where the camera is.
        eye: Vec3,
        /// What is in the middle of the picture.
        target: Vec3,
    },
    /// Slowly circling the arena.
    #[default]
    Overview,
}

impl Viewpoint {
    pub(crate) fn watched(&self) -> Option<CarId> {
        if let Self::Chase(car) = *self {
            Some(car)
        } else {
            None
        }
    }
}

/// How the player is moving the camera. Set it for every picture.
#[derive(Resource, Clone, Copy, Debug, Default, PartialEq)]
pub struct FlyInput {
    /// Right, up and forward, each from -1 to 1.
    pub travel: Vec3,
    /// How far to turn in this picture, right and up. Behind a car it looks round the car, and springs back.
    pub turn_rad: Vec2,
    /// Whether to fly fast.
    pub fast: bool,
}

/// Where the camera is in this picture.
#[derive(Resource, Default)]
pub(crate) struct Eye(pub Vec3);

fn spawn_camera(mut commands: Commands) {
    // The shaders light, haze and tone-map for themselves, by one sun: see `light.wgsl`.
    commands.spawn((
        MainCamera,
        Camera3d::default(),
        Tonemapping::None,
        ClusterConfig::Single,
        DistanceFog::default(),
    ));
}

fn place_camera(
    (time, viewpoint, input): (Res<Time>, Res<Viewpoint>, Res<FlyInput>),
    (feed, shown, ground): (Res<Feed>, Res<ShownCars>, Res<Ground>),
    camera: Single<(&mut Transform, &mut Projection), With<MainCamera>>,
    mut eye: ResMut<Eye>,
    mut chase: Local<Option<Chase>>,
) {
    let (mut place, mut projection) = camera.into_inner();
    let quarry = viewpoint
        .watched()
        .and_then(|car| Quarry::find(&feed, &shown, car));
    chase.take_if(|chase| !quarry.as_ref().is_some_and(|quarry| chase.follows(quarry)));
    let (new_place, fov_deg) = match (*viewpoint, quarry) {
        (_, Some(quarry)) => {
            let chase = chase.get_or_insert_with(|| Chase::behind(&quarry, &ground));
            (
                chase.follow(&quarry, &ground, input.turn_rad, time.delta_secs()),
                FOV_DEG + chase.widening_deg(),
            )
        }
        (Viewpoint::Free, _) => (fly(*place, &input, &ground, time.delta_secs()), FOV_DEG),
        (Viewpoint::Fixed { eye, target }, _) => (
            Transform::from_translation(eye).looking_at(target, Vec3::Y),
            FIXED_FOV_DEG,
        ),
        _ => (orbit(&ground, time.elapsed_secs_wrapped()), FOV_DEG),
    };
    *place = new_place;
    eye.0 = new_place.translation;
    if let Projection::Perspective(lens) = &mut *projection {
        (lens.fov, lens.far) = (fov_deg.to_radians(), 4000.0);
    }
}

fn fly(from: Transform, input: &FlyInput, ground: &Ground, elapsed_s: f32) -> Transform {
    let (yaw_rad, pitch_rad, _) = from.rotation.to_euler(EulerRot::YXZ);
    let pitch_rad = (pitch_rad + input.turn_rad.y).clamp(0.02 - FRAC_PI_2, FRAC_PI_2 - 0.02);
    let rotation = Quat::from_euler(EulerRot::YXZ, yaw_rad - input.turn_rad.x, pitch_rad, 0.0);
    let way = rotation * vec3(input.travel.x, 0.0, -input.travel.z) + Vec3::Y * input.travel.y;
    let to = from.translation + way * elapsed_s * if input.fast { FAST_FLY_MPS } else { FLY_MPS };
    Transform::from_translation(to.with_y(to.y.max(ground.height(to.xz()) + CLEARANCE_M)))
        .with_rotation(rotation)
}

fn orbit(ground: &Ground, time_s: f32) -> Transform {
    let radius_m = 0.6 * ground.reach_m();
    let at = Vec2::from_angle(time_s * ORBIT_RADPS + 1.0) * radius_m;
    let target = Vec3::Y * ground.height(Vec2::ZERO);
    Transform::from_xyz(at.x, ground.height(at) + 0.28 * radius_m, at.y).looking_at(target, Vec3::Y)
}
