//! The jolt that a hit gives the camera. It only turns the camera, so it never puts it in a wall.

use bevy::prelude::*;
use crumple_sim::view::{CarView, Event, EventKind, Obstacle};

/// The change of speed that shakes it as hard as it goes.
const HARDEST_HIT_MPS: f32 = 11.0;
/// A blast is felt out to this many times its radius.
const BLAST_RADII: f32 = 6.0;
const MAX_TURN_RAD: Vec3 = vec3(0.028, 0.02, 0.035);
/// Rates that share no beat, one for each axis.
const RATES_RADPS: Vec3 = vec3(61.0, 47.0, 37.0);
const FADE_PER_S: f32 = 2.0;

#[derive(Default)]
pub(super) struct Shake {
    /// From 0 to 1. The turn goes with its square, so small knocks are barely felt.
    jolt: f32,
    since_calm_s: f32,
}

impl Shake {
    pub(super) fn feel(&mut self, events: &[Event], car: &CarView, elapsed_s: f32) {
        let jolts: f32 = events.iter().map(|event| jolt(event, car)).sum();
        self.jolt = ((self.jolt - FADE_PER_S * elapsed_s).max(0.0) + jolts).clamp(0.0, 1.0);
        self.since_calm_s = if self.jolt > 0.0 {
            self.since_calm_s + elapsed_s
        } else {
            0.0
        };
    }

    pub(super) fn turn(&self, share: f32) -> Quat {
        let sway = (RATES_RADPS * self.since_calm_s).map(f32::sin);
        Quat::from_scaled_axis(sway * MAX_TURN_RAD * self.jolt * self.jolt * share)
    }
}

fn jolt(event: &Event, car: &CarView) -> f32 {
    match event.kind {
        EventKind::Impact { car: first, other }
            if first == car.id || other == Obstacle::Car(car.id) =>
        {
            event.strength / HARDEST_HIT_MPS
        }
        EventKind::Explosion { .. } => {
            let distance_m = Vec3::from(event.position).distance(car.centre_of_mass.into());
            (1.0 - distance_m / (BLAST_RADII * event.strength)).max(0.0)
        }
        _ => 0.0,
    }
}
