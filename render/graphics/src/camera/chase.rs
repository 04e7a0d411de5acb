//! A camera on a boom behind a car. When a wall or a car is in the way the boom rises, and only then shortens.

use std::f32::consts::{PI, TAU};

use bevy::prelude::*;
use crumple_sim::CarId;

use super::CLEARANCE_M;
use super::obstacles::Obstacles;
use super::rig::Subject;
use crate::boxes;

const REST_PITCH_RAD: f32 = 0.2;
const MAX_PITCH_RAD: f32 = 1.35;
const PITCH_STEP_RAD: f32 = 0.07;
/// A boom that keeps this share of its length is left at its pitch.
const ENOUGH_BOOM: f32 = 0.7;
/// Rates at which the camera closes on where it should be.
const YAW_PER_S: f32 = 4.5;
const PITCH_PER_S: f32 = 7.0;
const HEIGHT_PER_S: f32 = 9.0;
const EXTEND_PER_S: f32 = 5.0;

/// Where the boom would be with nothing in its way.
struct Ideal {
    /// The height of what the boom turns about: a little over the roof.
    pivot_y: f32,
    /// None while the car tumbles.
    yaw_rad: Option<f32>,
    pitch_rad: f32,
    boom_m: f32,
}

impl Ideal {
    fn new(subject: &Subject, backward: bool) -> Self {
        let (car, size) = (subject.car, boxes::size(subject.model.bounds));
        let trailer_m = if backward { 0.0 } else { subject.trailer_m };
        let boom = if backward {
            subject.place.forward()
        } else {
            subject.place.back()
        };
        let steady = car.up_y > 0.2 || Vec3::from(car.spin_radps).length() < 1.0;
        // A car on its side or its nose stands taller than on its wheels.
        let tilt = Mat3::from_quat(subject.place.rotation).row(1).abs();
        Self {
            pivot_y: subject.centre().y + (0.75 * size.y).max(0.5 * tilt.dot(size)) + 0.2,
            yaw_rad: (steady && boom.y.abs() < 0.9).then(|| f32::atan2(boom.x, boom.z)),
            pitch_rad: REST_PITCH_RAD + 0.04 * trailer_m.min(5.0),
            boom_m: 2.6 + 0.62 * size.z + 0.9 * size.y + 1.3 * trailer_m,
        }
    }
}

pub(super) struct Chase {
    /// The car, and how often it has been put somewhere new.
    placing: (CarId, u32),
    /// Whether it is ahead of the car, looking back.
    backward: bool,
    yaw_rad: f32,
    pitch_rad: f32,
    pivot_y: f32,
    boom_m: f32,
}

impl Chase {
    pub(super) fn new(subject: &Subject, obstacles: &Obstacles, backward: bool) -> Self {
        let ideal = Ideal::new(subject, backward);
        let yaw_rad = ideal.yaw_rad.unwrap_or(0.0);
        let pivot = pivot(subject, obstacles, ideal.pivot_y);
        Self {
            placing: (subject.car.id, subject.car.placements),
            backward,
            yaw_rad,
            pitch_rad: clear_pitch(obstacles, pivot, yaw_rad, ideal.pitch_rad, ideal.boom_m),
            pivot_y: ideal.pivot_y,
            boom_m: ideal.boom_m,
        }
    }

    /// Whether this is still the same view of the same car in the same run. If not, the camera cuts.
    pub(super) fn follows(&self, subject: &Subject, backward: bool) -> bool {
        self.placing == (subject.car.id, subject.car.placements) && self.backward == backward
    }

    pub(super) fn follow(
        &mut self,
        subject: &Subject,
        obstacles: &Obstacles,
        glance_rad: Vec2,
        elapsed_s: f32,
    ) -> Transform {
        let ideal = Ideal::new(subject, self.backward);
        if let Some(yaw_rad) = ideal.yaw_rad {
            let nearest_rad = self.yaw_rad + wrapped(yaw_rad - self.yaw_rad);
            self.yaw_rad
                .smooth_nudge(&nearest_rad, YAW_PER_S, elapsed_s);
        }
        self.pivot_y
            .smooth_nudge(&ideal.pivot_y, HEIGHT_PER_S, elapsed_s);
        self.pivot_y = self.pivot_y.clamp(ideal.pivot_y - 0.5, ideal.pivot_y + 1.0);

        let pivot = pivot(subject, obstacles, self.pivot_y);
        let yaw_rad = self.yaw_rad - glance_rad.x;
        let clear_rad = clear_pitch(
            obstacles,
            pivot,
            yaw_rad,
            ideal.pitch_rad - glance_rad.y,
            ideal.boom_m,
        );
        self.pitch_rad
            .smooth_nudge(&clear_rad, PITCH_PER_S, elapsed_s);
        let boom = boom_direction(yaw_rad, self.pitch_rad);
        self.boom_m
            .smooth_nudge(&ideal.boom_m, EXTEND_PER_S, elapsed_s);
        let eye = obstacles.toward(pivot, pivot + boom * self.boom_m, CLEARANCE_M);
        self.boom_m = eye.distance(pivot);
        Transform::from_translation(eye).looking_to(-boom, Vec3::Y)
    }
}

/// What the boom turns about: straight over the car, and under any roof.
fn pivot(subject: &Subject, obstacles: &Obstacles, pivot_y: f32) -> Vec3 {
    let centre = subject.centre();
    let rise_m = obstacles.free_run_m(centre, Dir3::Y, pivot_y - centre.y, 1.2 * CLEARANCE_M);
    centre + Vec3::Y * rise_m
}

/// The lowest pitch at which the boom has room or, under a roof, the pitch at which it has most.
fn clear_pitch(
    obstacles: &Obstacles,
    pivot: Vec3,
    yaw_rad: f32,
    lowest_rad: f32,
    boom_m: f32,
) -> f32 {
    let room_m = |pitch_rad: f32| {
        let boom = boom_direction(yaw_rad, pitch_rad);
        let run_m = obstacles.free_run_m(pivot, boom, boom_m, 1.1 * CLEARANCE_M);
        // A wall only shortens the boom, but a car in the last of it would still hide the watched one.
        let sight_m = obstacles.sight_m(pivot, boom, run_m, CLEARANCE_M);
        if sight_m < run_m {
            ENOUGH_BOOM * sight_m
        } else {
            run_m
        }
    };
    let rising = (0..).map(|step| lowest_rad + step as f32 * PITCH_STEP_RAD);
    let mut best = (0.0, lowest_rad);
    for pitch_rad in rising
        .take_while(|&pitch_rad| pitch_rad < MAX_PITCH_RAD)
        .chain([0.0])
    {
        let room_m = room_m(pitch_rad);
        if room_m >= ENOUGH_BOOM * boom_m {
            return pitch_rad;
        } else if room_m > best.0 {
            best = (room_m, pitch_rad);
        }
    }
    best.1
}

fn boom_direction(yaw_rad: f32, pitch_rad: f32) -> Dir3 {
    Quat::from_euler(EulerRot::YXZ, yaw_rad, -pitch_rad, 0.0) * Dir3::Z
}

pub(super) fn wrapped(angle_rad: f32) -> f32 {
    (angle_rad + PI).rem_euclid(TAU) - PI
}
