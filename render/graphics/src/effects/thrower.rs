//! The way that systems throw particles.

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use fastrand::Rng;

use super::particle::{Kind, Particle};
use super::{Clock, Particles};
use crate::Quality;
use crate::arena::Ground;
use crate::strew::wobble;

/// Where particles start, and how they move then.
#[derive(Clone, Copy)]
pub(crate) struct Nozzle {
    pub at: Vec3,
    /// The velocity of the nozzle itself.
    pub travel_mps: Vec3,
    pub jet_mps: Vec3,
}

impl Nozzle {
    pub(crate) fn still(at: Vec3, jet_mps: Vec3) -> Self {
        Self {
            at,
            travel_mps: Vec3::ZERO,
            jet_mps,
        }
    }
}

/// Every count is thinned by the quality preset.
#[derive(SystemParam)]
pub(crate) struct Thrower<'w> {
    particles: ResMut<'w, Particles>,
    clock: Res<'w, Clock>,
    ground: Res<'w, Ground>,
    quality: Res<'w, Quality>,
}

impl Thrower<'_> {
    /// Throws about `count` particles now.
    pub(crate) fn burst(
        &mut self,
        kind: &'static Kind,
        colour: LinearRgba,
        nozzle: Nozzle,
        count: f32,
    ) {
        self.throw(kind, colour, nozzle, count, 0.0);
    }

    /// Throws particles at a rate, over the time since the last picture. Call it for every picture.
    pub(crate) fn stream(
        &mut self,
        kind: &'static Kind,
        colour: LinearRgba,
        nozzle: Nozzle,
        per_s: f32,
    ) {
        let fresh_s = self.clock.fresh_s;
        self.throw(kind, colour, nozzle, per_s * fresh_s, fresh_s);
    }

    fn throw(
        &mut self,
        kind: &'static Kind,
        colour: LinearRgba,
        nozzle: Nozzle,
        count: f32,
        over_s: f32,
    ) {
        // Seeded by what is thrown, where and when, so that a replay looks the same each time.
        let traits = [nozzle.at.x, nozzle.at.z, kind.life_s, colour.red, count];
        let seed = traits
            .iter()
            .fold(self.clock.now_s.to_bits(), |seed, value| {
                Rng::with_seed(seed ^ u64::from(value.to_bits())).u64(..)
            });
        let mut random = Rng::with_seed(seed);
        let count = (count * self.quality.scenery_share() + random.f32()) as usize;
        for _ in 0..count.min(self.quality.particle_budget()) {
            let ago_s = random.f32() * over_s;
            let scatter = wobble(&mut random);
            let origin = nozzle.at - nozzle.travel_mps * ago_s + 0.1 * scatter;
            self.particles.0.push(Particle {
                kind,
                born_s: self.clock.now_s - f64::from(ago_s),
                origin,
                velocity_mps: nozzle.jet_mps + scatter * kind.scatter_mps,
                floor_m: self.ground.height(origin.xz()) + 0.02,
                colour,
                seed: random.f32(),
            });
        }
    }
}
