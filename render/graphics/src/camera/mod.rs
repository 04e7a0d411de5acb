//! The camera, and the ways of placing it.

mod chase;
mod flight;
mod obstacles;
mod onboard;
mod rig;
mod shake;
#[cfg(test)]
mod tests;

use std::ops::RangeInclusive;

use bevy::core_pipeline::tonemapping::Tonemapping;
use bevy::light::cluster::ClusterConfig;
use bevy::prelude::*;
use crumple_sim::CarId;

use crate::arena::Ground;
use crate::car::Models;
use crate::space::Space;
use crate::{Feed, ShownCars, Step};
use obstacles::Obstacles;
use rig::{Rig, Subject};
use shake::Shake;

/// The camera keeps this far from the ground and from walls, which is more than its near plane reaches.
const CLEARANCE_M: f32 = 0.35;

pub(crate) fn plugin(app: &mut App) {
    app.init_resource::<Viewpoint>()
        .init_resource::<FlyInput>()
        .init_resource::<Lens>()
        .init_resource::<Eye>()
        .init_resource::<Aboard>()
        .add_systems(PreStartup, spawn_camera)
        .add_systems(PostUpdate, place_camera.in_set(Step::Look));
}

/// Marks the camera that the match is seen through.
#[derive(Component, Clone, Copy, Debug, Default)]
pub struct MainCamera;

/// Where the match is seen from. While a watched car is not in the frame, it is seen as in [`Self::Overview`].
#[derive(Resource, Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub enum Viewpoint {
    /// Behind a car.
    Chase(CarId),
    /// Over a car's bonnet.
    Bonnet(CarId),
    /// Through its driver's eyes.
    Cabin(CarId),
    /// Flown by the [`FlyInput`], from wherever the camera was.
    Free,
    /// Standing still, with [`Lens::fixed_fov_deg`].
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
    /// The car that the camera follows or rides on.
    pub(crate) fn watched(&self) -> Option<CarId> {
        match *self {
            Self::Chase(car) | Self::Bonnet(car) | Self::Cabin(car) => Some(car),
            Self::Free | Self::Fixed { .. } | Self::Overview => None,
        }
    }
}

/// The player's camera settings. A value outside its range counts as the nearest end.
#[derive(Resource, Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Lens {
    /// The field of view from top to bottom, within [`Self::FOV_DEG`]. Speed and the cabin widen it.
    pub fov_deg: f32,
    /// That of [`Viewpoint::Fixed`], from 1 to 120. A long lens flatters a car.
    pub fixed_fov_deg: f32,
    /// How hard hits shake the camera: from 0, not at all, to 1.
    pub shake: f32,
}

impl Lens {
    /// The fields of view that a player may choose.
    pub const FOV_DEG: RangeInclusive<f32> = 35.0..=90.0;

    fn held(self) -> Self {
        // Unlike `clamp`, this also makes a number of NaN.
        let held =
            |value: f32, range: RangeInclusive<f32>| value.max(*range.start()).min(*range.end());
        Self {
            fov_deg: held(self.fov_deg, Self::FOV_DEG),
            fixed_fov_deg: held(self.fixed_fov_deg, 1.0..=120.0),
            shake: held(self.shake, 0.0..=1.0),
        }
    }
}

impl Default for Lens {
    fn default() -> Self {
        Self {
            fov_deg: 52.0,
            fixed_fov_deg: 30.0,
            shake: 1.0,
        }
    }
}

/// How the player is moving the camera. Set it for every picture.
#[derive(Resource, Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct FlyInput {
    /// Right, up and forward, each from -1 to 1.
    pub travel: Vec3,
    /// How far to turn in this picture, right and up. With a car it looks about, and springs back.
    pub turn_rad: Vec2,
    /// Whether to fly fast.
    pub fast: bool,
    /// Whether to look back over the watched car, from ahead of it.
    pub look_back: bool,
}

/// Where the camera is in this picture.
#[derive(Resource, Default)]
pub(crate) struct Eye(pub Vec3);

/// The car that the camera rides on in this picture.
#[derive(Resource, Default)]
pub(crate) struct Aboard {
    pub car: Option<CarId>,
    pub in_cabin: bool,
}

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
    (time, viewpoint, input, lens): (Res<Time>, Res<Viewpoint>, Res<FlyInput>, Res<Lens>),
    (feed, shown, models): (Res<Feed>, Res<ShownCars>, Res<Models>),
    (ground, space): (Res<Ground>, Res<Space>),
    camera: Single<(&mut Transform, &mut Projection), With<MainCamera>>,
    (mut eye, mut aboard): (ResMut<Eye>, ResMut<Aboard>),
    (mut rig, mut shake): (Local<Rig>, Local<Shake>),
) {
    let (mut place, mut projection) = camera.into_inner();
    let (lens, elapsed_s) = (lens.held(), time.delta_secs());
    let subject = viewpoint.watched().and_then(|id| {
        let (stage, frame) = (feed.stage()?, feed.frame()?);
        let eyes = models.eyes(frame.car(id)?.model)?;
        let subject = Subject::new(stage, frame, id, shown.get(id)?, eyes)?;
        let obstacles = Obstacles::new(&space, stage, frame, subject.car, |car| shown.get(car));
        Some((subject, obstacles))
    });
    *aboard = default();
    let fov_deg;
    if let Some((subject, obstacles)) = subject {
        let shot = rig.follow(*viewpoint, &subject, &obstacles, &input, elapsed_s);
        shake.feel(feed.events(), subject.car, elapsed_s);
        *place = shot.place * Transform::from_rotation(shake.turn(lens.shake));
        (fov_deg, *aboard) = (lens.fov_deg + shot.widening_deg, shot.aboard);
    } else {
        (*rig, *shake) = default();
        (*place, fov_deg) = match *viewpoint {
            Viewpoint::Free => (
                flight::fly(*place, &input, &ground, elapsed_s),
                lens.fov_deg,
            ),
            Viewpoint::Fixed { eye, target } => (
                Transform::from_translation(eye).looking_at(target, Vec3::Y),
                lens.fixed_fov_deg,
            ),
            _ => (
                flight::orbit(&ground, time.elapsed_secs_wrapped()),
                lens.fov_deg,
            ),
        };
    }
    eye.0 = place.translation;
    if let Projection::Perspective(perspective) = &mut *projection {
        (perspective.fov, perspective.far) = (fov_deg.to_radians(), 4000.0);
    }
}
