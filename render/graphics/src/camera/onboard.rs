//! The cameras that ride on a car. They go where its dents take them.

use bevy::prelude::*;

use super::obstacles::Obstacles;
use super::rig::Subject;
use crate::lattice;

/// Just more than the near plane reaches.
pub(super) const CLEARANCE_M: f32 = 0.22;
const DIP_RAD: f32 = 0.085;

pub(super) fn place(
    subject: &Subject,
    obstacles: &Obstacles,
    in_cabin: bool,
    glance_rad: Vec2,
) -> Transform {
    let mounted = |rest: Vec3| {
        subject.place * (rest + lattice::offset_at(subject.model, &subject.car.lattice, rest))
    };
    // Whatever presses on the car pushes the bonnet camera back toward the cabin, and that one toward the floor.
    let mut eye = obstacles.toward(subject.centre(), mounted(subject.eyes.cabin), CLEARANCE_M);
    if !in_cabin {
        eye = obstacles.toward(eye, mounted(subject.eyes.bonnet), CLEARANCE_M);
    }
    let head = Quat::from_euler(EulerRot::YXZ, -glance_rad.x, glance_rad.y - DIP_RAD, 0.0);
    Transform::from_translation(eye).with_rotation(subject.place.rotation * head)
}
