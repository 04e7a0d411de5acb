//! What throws particles: wheels, scrapes, hits, breaking glass and dying engines.

use bevy::prelude::*;
use crumple_sim::view::{ArenaView, CarView, Event, EventKind, ModelView, Obstacle};
use fastrand::Rng;

use super::Particles;
use super::particle::{CHIP, DUST, FLAME, Kind, Particle, SMOKE, SPARK};
use crate::arena::{Ground, Spray};
use crate::camera::Eye;
use crate::car::Models;
use crate::palette::rgb;
use crate::{Feed, Quality, ShownCars, lattice, seat_colour};

const SPARK_COLOUR: LinearRgba = LinearRgba::rgb(3.0, 1.3, 0.25);
const FLAME_COLOUR: LinearRgba = LinearRgba::rgb(1.6, 0.42, 0.04);
/// An engine steams below the first health, and smokes below the second.
const STEAM_HEALTH: f32 = 0.45;
const SMOKE_HEALTH: f32 = 0.2;
/// Wheels further than this from the camera throw nothing.
const SPRAY_DISTANCE_M: f32 = 70.0;

pub(super) fn throw(
    (feed, shown, models): (Res<Feed>, Res<ShownCars>, Res<Models>),
    (ground, eye, quality): (Res<Ground>, Res<Eye>, Res<Quality>),
    mut particles: ResMut<Particles>,
) {
    let (Some(stage), Some(frame)) = (feed.stage(), feed.frame()) else {
        return;
    };
    let random = Rng::with_seed(particles.time_s.to_bits());
    let mut thrower = Thrower {
        particles: &mut particles,
        ground: &ground,
        random,
        share: quality.scenery_share(),
    };
    for car in &frame.cars {
        let found = (
            stage.model(car.model),
            models.switches(car.model),
            shown.get(car.id),
        );
        let (Some(model), Some(switches), Some(place)) = found else {
            continue;
        };
        if switches.rolling_effects && place.translation.distance(eye.0) < SPRAY_DISTANCE_M {
            thrower.wheel_spray(car, model, place, &stage.arena);
        }
        thrower.engine_smoke(car, model, place);
        if switches.impact_feedback {
            thrower.scrape_sparks(car);
            feed.events()
                .iter()
                .for_each(|event| thrower.burst(event, car));
        }
    }
}

/// Where particles start, and how they move then.
#[derive(Clone, Copy)]
struct Nozzle {
    at: Vec3,
    /// The velocity of the nozzle itself.
    travel_mps: Vec3,
    jet_mps: Vec3,
}

struct Thrower<'a> {
    particles: &'a mut Particles,
    ground: &'a Ground,
    random: Rng,
    /// The share of all particles that the quality preset allows.
    share: f32,
}

impl Thrower<'_> {
    /// Throws about `count` particles, spread over the `over_s` before now.
    fn throw(
        &mut self,
        kind: &'static Kind,
        colour: LinearRgba,
        nozzle: Nozzle,
        count: f32,
        over_s: f32,
    ) {
        for _ in 0..(count * self.share + self.random.f32()) as u32 {
            let ago_s = self.random.f32() * over_s;
            let scatter = Vec3::from(std::array::from_fn(|_| 2.0 * self.random.f32() - 1.0));
            let origin = nozzle.at - nozzle.travel_mps * ago_s + 0.1 * scatter;
            self.particles.live.push(Particle {
                kind,
                born_s: self.particles.time_s - f64::from(ago_s),
                origin,
                velocity_mps: nozzle.jet_mps + scatter * kind.scatter_mps,
                floor_m: self.ground.height(origin.xz()) + 0.02,
                colour,
                seed: self.random.f32(),
            });
        }
    }

    fn stream(&mut self, kind: &'static Kind, colour: LinearRgba, nozzle: Nozzle, per_s: f32) {
        let gap_s = self.particles.gap_s;
        self.throw(kind, colour, nozzle, per_s * gap_s, gap_s);
    }

    fn wheel_spray(
        &mut self,
        car: &CarView,
        model: &ModelView,
        place: Transform,
        arena: &ArenaView,
    ) {
        let travel_mps = Vec3::from(car.velocity_mps);
        for (wheel, mount) in car.wheels.iter().zip(&model.wheels) {
            let Some(contact) = wheel.contact else {
                continue;
            };
            let spray = Spray::of(arena, contact.surface);
            let at =
                place * Vec3::from(wheel.hub) - Vec3::from(contact.normal) * 0.5 * mount.radius_m;
            let (rolling, sliding) = (
                (travel_mps.length() / 14.0 - 0.15).clamp(0.0, 1.0),
                (contact.slip_mps / 5.0 - 0.4).clamp(0.0, 1.0),
            );
            let nozzle = Nozzle {
                at,
                travel_mps,
                jet_mps: 0.3 * travel_mps + Vec3::Y * 0.6,
            };
            self.stream(
                &DUST,
                spray.colour,
                nozzle,
                9.0 * spray.dust * rolling + 12.0 * spray.skid * sliding,
            );
            let flung = place.back() * (0.3 * wheel.spin_radps * mount.radius_m).clamp(-5.0, 5.0)
                + Vec3::Y * 2.5;
            let nozzle = Nozzle {
                jet_mps: 0.5 * travel_mps + flung,
                ..nozzle
            };
            self.stream(
                &CHIP,
                spray.colour * 0.5,
                nozzle,
                spray.clods * (10.0 * rolling + 25.0 * sliding),
            );
        }
    }

    fn engine_smoke(&mut self, car: &CarView, model: &ModelView, place: Transform) {
        if model.rpm_range.is_none() || car.health > STEAM_HEALTH {
            return;
        }
        let Some(hull) = model.hulls.first() else {
            return;
        };
        let bonnet = vec3(0.0, hull.max[1], hull.min[2] + 0.8);
        let travel_mps = Vec3::from(car.velocity_mps);
        let at = place * (bonnet + lattice::offset_at(model, &car.lattice, bonnet));
        let nozzle = Nozzle {
            at,
            travel_mps,
            jet_mps: 0.6 * travel_mps + Vec3::Y,
        };
        if car.health > SMOKE_HEALTH {
            self.stream(&DUST, rgb(0xf2f2f2), nozzle, 7.0);
        } else {
            self.stream(
                &SMOKE,
                rgb(0x2c2a29).mix(&rgb(0x8a8886), car.health / SMOKE_HEALTH),
                nozzle,
                13.0,
            );
        }
        if car.health <= 0.0 {
            self.stream(&FLAME, FLAME_COLOUR, nozzle, 30.0);
        }
    }

    fn scrape_sparks(&mut self, car: &CarView) {
        let Some(scrape) = car.scrape else { return };
        let travel_mps = Vec3::from(car.velocity_mps);
        let nozzle = Nozzle {
            at: scrape.point.into(),
            travel_mps,
            jet_mps: 0.5 * travel_mps + Vec3::Y * 1.5,
        };
        self.stream(
            &SPARK,
            SPARK_COLOUR,
            nozzle,
            (14.0 * (scrape.speed_mps - 2.0)).clamp(0.0, 140.0),
        );
    }

    /// Throws what an event of this car's throws.
    fn burst(&mut self, event: &Event, car: &CarView) {
        let jet_mps = 0.5 * Vec3::from(car.velocity_mps) + Vec3::Y * 2.0;
        let nozzle = Nozzle {
            at: event.position.into(),
            travel_mps: Vec3::ZERO,
            jet_mps,
        };
        let force = (event.strength - 1.5).clamp(0.0, 10.0);
        match event.kind {
            EventKind::Impact { car: id, other } if id == car.id => {
                self.throw(&DUST, rgb(0xcdbb9f), nozzle, 0.7 * force, 0.0);
                self.throw(
                    &CHIP,
                    seat_colour(car.seat).into(),
                    nozzle,
                    2.0 * force,
                    0.0,
                );
                if other != Obstacle::Ground {
                    self.throw(&SPARK, SPARK_COLOUR, nozzle, 7.0 * force, 0.0);
                }
            }
            EventKind::GlassBroken { car: id, .. } if id == car.id => {
                self.throw(&CHIP, rgb(0xcfeef2), nozzle, 40.0, 0.0)
            }
            _ => {}
        }
    }
}
