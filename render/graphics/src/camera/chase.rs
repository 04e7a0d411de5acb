//! A camera on a boom behind a car. When a wall is in the way the boom rises, and only then shortens.

use std::f32::consts::{PI, TAU};

use bevy::prelude::*;
use crumple_sim::CarId;

use super::CLEARANCE_M;
use crate::arena::Ground;
use crate::{Feed, ShownCars};

const REST_PITCH_RAD: f32 = 0.2;
const MAX_PITCH_RAD: f32 = 1.35;
const PITCH_STEP_RAD: f32 = 0.05;
/// A boom that keeps this share of its length is left at its pitch.
const ENOUGH_BOOM: f32 = 0.7;
/// Rates at which the camera closes on where it should be.
const YAW_PER_S: f32 = 4.5;
const PITCH_PER_S: f32 = 7.0;
const HEIGHT_PER_S: f32 = 9.0;
const EXTEND_PER_S: f32 = 5.0;
const GLANCE_RETURN_PER_S: f32 = 3.0;

/// What the camera needs to know of the car that it follows.
pub(super) struct Quarry {
    /// The car, and how often it has been put somewhere new.
    placing: (CarId, u32),
    /// What the boom turns about: a little over the roof.
    pivot: Vec3,
    /// The way it faces, unless it is tumbling.
    heading_rad: Option<f32>,
    speed_mps: f32,
    boom_m: f32,
    /// How much higher than usual the boom must be to see over a trailer.
    lift_rad: f32,
}

impl Quarry {
    pub(super) fn find(feed: &Feed, shown: &ShownCars, id: CarId) -> Option<Self> {
        let (stage, frame, place) = (feed.stage()?, feed.frame()?, shown.get(id)?);
        let car = frame.car(id)?;
        let model = stage.model(car.model)?;
        let size = Vec3::from(model.bounds.max) - Vec3::from(model.bounds.min);
        let trailer = frame
            .cars
            .iter()
            .find(|other| other.towed_by == Some(id))
            .and_then(|other| stage.model(other.model));
        let trailer_m = trailer.map_or(0.0, |model| model.bounds.max[2] - model.bounds.min[2]);
        let forward = place.forward();
        let steady = car.up_y > 0.2 || Vec3::from(car.spin_radps).length() < 1.0;
        Some(Self {
            placing: (id, car.placements),
            pivot: place * Vec3::from(model.centre_of_mass) + Vec3::Y * (0.75 * size.y + 0.2),
            heading_rad: (steady && forward.y.abs() < 0.9)
                .then(|| f32::atan2(-forward.x, -forward.z)),
            speed_mps: Vec3::from(car.velocity_mps).length(),
            boom_m: 2.6 + 0.62 * size.z + 0.9 * size.y + 1.3 * trailer_m,
            lift_rad: 0.04 * trailer_m.min(5.0),
        })
    }
}

pub(super) struct Chase {
    placing: (CarId, u32),
    yaw_rad: f32,
    pitch_rad: f32,
    pivot_y: f32,
    boom_m: f32,
    speed_mps: f32,
    /// How far the player has looked round the car.
    glance_rad: Vec2,
}

impl Chase {
    pub(super) fn behind(quarry: &Quarry, ground: &Ground) -> Self {
        let yaw_rad = quarry.heading_rad.unwrap_or(0.0);
        Self {
            placing: quarry.placing,
            yaw_rad,
            pitch_rad: clear_pitch(
                ground,
                quarry.pivot,
                yaw_rad,
                REST_PITCH_RAD + quarry.lift_rad,
                quarry.boom_m,
            ),
            pivot_y: quarry.pivot.y,
            boom_m: quarry.boom_m,
            speed_mps: quarry.speed_mps,
            glance_rad: Vec2::ZERO,
        }
    }

    /// Whether this is still the same car in the same run. If not, the camera cuts.
    pub(super) fn follows(&self, quarry: &Quarry) -> bool {
        self.placing == quarry.placing
    }

    /// The view widens with speed.
    pub(super) fn widening_deg(&self) -> f32 {
        (0.35 * self.speed_mps).min(12.0)
    }

    pub(super) fn follow(
        &mut self,
        quarry: &Quarry,
        ground: &Ground,
        turn_rad: Vec2,
        elapsed_s: f32,
    ) -> Transform {
        if let Some(heading_rad) = quarry.heading_rad {
            let nearest_rad = self.yaw_rad + wrapped(heading_rad - self.yaw_rad);
            self.yaw_rad
                .smooth_nudge(&nearest_rad, YAW_PER_S, elapsed_s);
        }
        self.glance_rad = vec2(
            wrapped(self.glance_rad.x + turn_rad.x),
            (self.glance_rad.y + turn_rad.y).clamp(-1.0, 0.2),
        );
        if turn_rad == Vec2::ZERO {
            self.glance_rad
                .smooth_nudge(&Vec2::ZERO, GLANCE_RETURN_PER_S, elapsed_s);
        }
        self.speed_mps
            .smooth_nudge(&quarry.speed_mps, 2.0, elapsed_s);
        self.pivot_y
            .smooth_nudge(&quarry.pivot.y, HEIGHT_PER_S, elapsed_s);
        self.pivot_y = self
            .pivot_y
            .clamp(quarry.pivot.y - 0.5, quarry.pivot.y + 1.0);

        let pivot = quarry.pivot.with_y(self.pivot_y);
        let yaw_rad = self.yaw_rad - self.glance_rad.x;
        let lowest_rad = REST_PITCH_RAD + quarry.lift_rad - self.glance_rad.y;
        self.pitch_rad.smooth_nudge(
            &clear_pitch(ground, pivot, yaw_rad, lowest_rad, quarry.boom_m),
            PITCH_PER_S,
            elapsed_s,
        );
        let boom = boom_direction(yaw_rad, self.pitch_rad);
        self.boom_m
            .smooth_nudge(&quarry.boom_m, EXTEND_PER_S, elapsed_s);
        self.boom_m = ground.near(pivot, self.boom_m + CLEARANCE_M).free_run(
            pivot,
            boom,
            self.boom_m,
            CLEARANCE_M,
        );
        Transform::from_translation(pivot + boom * self.boom_m).looking_to(-boom, Vec3::Y)
    }
}

/// The lowest pitch at which the boom has room.
fn clear_pitch(ground: &Ground, pivot: Vec3, yaw_rad: f32, lowest_rad: f32, boom_m: f32) -> f32 {
    let nearby = ground.near(pivot, boom_m + CLEARANCE_M);
    let room = |pitch_rad: &f32| {
        nearby.free_run(
            pivot,
            boom_direction(yaw_rad, *pitch_rad),
            boom_m,
            2.0 * CLEARANCE_M,
        ) >= ENOUGH_BOOM * boom_m
    };
    let pitches = (0..).map(|step| lowest_rad + step as f32 * PITCH_STEP_RAD);
    pitches
        .take_while(|&pitch_rad| pitch_rad < MAX_PITCH_RAD)
        .find(room)
        .unwrap_or(MAX_PITCH_RAD)
}

fn boom_direction(yaw_rad: f32, pitch_rad: f32) -> Vec3 {
    Quat::from_euler(EulerRot::YXZ, yaw_rad, -pitch_rad, 0.0) * Vec3::Z
}

fn wrapped(angle_rad: f32) -> f32 {
    (angle_rad + PI).rem_euclid(TAU) - PI
}

#[cfg(test)]
mod tests {
    use crumple_assets::Scenario;
    use crumple_sim::view::Stage;

    use super::*;

    const STEP_S: f32 = 1.0 / 60.0;

    /// A slope, and a tall thin wall across it at z = 10.
    fn ground(slope_deg: i32) -> Ground {
        let text = format!(
            "ticks = 1\n[ground]\nslope = {slope_deg}\n[[wall]]\nat = [0, 10]\nsize = [60, 8, 0.1]\n[[car]]\nat = [0, 0]\n"
        );
        Ground::new(&Stage::new(Scenario::parse("wall", &text).unwrap().content()).arena)
    }

    fn quarry(ground: &Ground, z: f32, heading_rad: f32) -> Quarry {
        let pivot = vec3(0.0, ground.height(vec2(0.0, z)) + 1.6, z);
        Quarry {
            placing: (CarId(0), 0),
            pivot,
            heading_rad: Some(heading_rad),
            speed_mps: 0.0,
            boom_m: 6.6,
            lift_rad: 0.0,
        }
    }

    #[test]
    fn it_stays_out_of_the_wall_and_the_ground_while_a_car_backs_up_and_spins() {
        for slope_deg in [-25, 0, 25] {
            let ground = ground(slope_deg);
            let mut chase = Chase::behind(&quarry(&ground, 0.0, 0.0), &ground);
            for step in 0..400 {
                let car = quarry(
                    &ground,
                    (step as f32 * 0.25).min(8.9),
                    (step as f32 - 100.0).max(0.0) * 0.06,
                );
                let eye = chase.follow(&car, &ground, Vec2::ZERO, STEP_S).translation;
                assert!(
                    ground.near(eye, 1.0).clearance(eye) > 0.25,
                    "slope {slope_deg}, step {step}: {eye}"
                );
                assert!(
                    eye.z < 10.0 || eye.y > ground.height(vec2(0.0, 10.0)) + 8.0,
                    "behind the wall: {eye}"
                );
            }
        }
    }

    #[test]
    fn it_recovers_within_a_second_of_leaving_a_wall_or_turning_round() {
        let ground = ground(0);
        let open = quarry(&ground, 0.0, 0.0);
        let rest = Chase::behind(&open, &ground)
            .follow(&open, &ground, Vec2::ZERO, STEP_S)
            .translation;
        for start in [quarry(&ground, 7.6, 0.0), quarry(&ground, 0.0, 3.1)] {
            let mut chase = Chase::behind(&start, &ground);
            assert!(
                chase
                    .follow(&start, &ground, Vec2::ZERO, STEP_S)
                    .translation
                    .distance(rest)
                    > 2.0
            );
            let eye = (0..60)
                .map(|_| chase.follow(&open, &ground, Vec2::ZERO, STEP_S))
                .fold(rest, |_, place| place.translation);
            assert!(eye.distance(rest) < 0.3, "{eye} is not {rest}");
        }
    }
}
