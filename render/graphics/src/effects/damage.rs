//! What a car's body throws: sparks and paint from hits, and steam, smoke and fire from a dying engine.

use bevy::prelude::*;
use crumple_sim::view::{CarView, Event, EventKind, ModelView, Obstacle};

use super::particle::{CHIP, DROP, DUST, FLAME, Kind, SMOKE, SPARK, SPARK_COLOUR};
use super::thrower::{Nozzle, Thrower};
use crate::car::Models;
use crate::palette::rgb;
use crate::{Feed, ShownCars, lattice, seat_colour};

const FLAME_COLOUR: LinearRgba = LinearRgba::rgb(1.05, 0.2, 0.008);
/// An engine steams below the first health, smokes below the second, and catches fire below the third.
const STEAM_HEALTH: f32 = 0.45;
const SMOKE_HEALTH: f32 = 0.22;
const FIRE_HEALTH: f32 = 0.08;

const STEAM: Kind = Kind {
    life_s: 1.1,
    radius_m: [0.1, 0.65],
    opacity: 0.55,
    ..SMOKE
};
const EMBER: Kind = Kind {
    life_s: 1.3,
    rise_mps: 2.8,
    scatter_mps: 1.6,
    ..SPARK
};

pub(super) fn throw(
    (feed, shown, models): (Res<Feed>, Res<ShownCars>, Res<Models>),
    mut thrower: Thrower,
) {
    let (Some(stage), Some(frame)) = (feed.stage(), feed.frame()) else {
        return;
    };
    for car in &frame.cars {
        let (Some(model), Some(place)) = (stage.model(car.model), shown.get(car.id)) else {
            continue;
        };
        engine(&mut thrower, car, model, place);
        let switches = models.switches(car.model);
        if switches.is_some_and(|switches| switches.impact_feedback) {
            scrape(&mut thrower, car);
            for event in feed.events() {
                burst(&mut thrower, event, car);
            }
        }
    }
}

fn engine(thrower: &mut Thrower, car: &CarView, model: &ModelView, place: Transform) {
    let is_failing = model.rpm_range.is_some() && car.health <= STEAM_HEALTH;
    let Some(hull) = model.hulls.first().filter(|_| is_failing) else {
        return;
    };
    let bonnet = vec3(0.0, hull.max[1], hull.min[2] + 0.8);
    let travel_mps = Vec3::from(car.velocity_mps);
    let nozzle = Nozzle {
        at: place * (bonnet + lattice::offset_at(model, &car.lattice, bonnet)),
        travel_mps,
        jet_mps: 0.6 * travel_mps + Vec3::Y,
    };
    if car.health > SMOKE_HEALTH {
        return thrower.stream(&STEAM, rgb(0xffffff), nozzle, 16.0);
    }
    let fire = (1.0 - car.health / FIRE_HEALTH).max(0.0);
    thrower.stream(&FLAME, FLAME_COLOUR, nozzle, 42.0 * fire);
    thrower.stream(&EMBER, SPARK_COLOUR, nozzle, 9.0 * fire);
    // The smoke starts above the flames, so as not to hide them.
    let above = Nozzle {
        at: nozzle.at + Vec3::Y * 0.8 * fire,
        ..nozzle
    };
    let soot = rgb(0x38363a).mix(&rgb(0x94928f), car.health / SMOKE_HEALTH);
    thrower.stream(&SMOKE, soot, above, 16.0);
}

fn scrape(thrower: &mut Thrower, car: &CarView) {
    let Some(scrape) = car.scrape else { return };
    let travel_mps = Vec3::from(car.velocity_mps);
    let nozzle = Nozzle {
        at: scrape.point.into(),
        travel_mps,
        jet_mps: 0.5 * travel_mps + Vec3::Y * 1.5,
    };
    let per_s = (16.0 * (scrape.speed_mps - 2.0)).clamp(0.0, 160.0);
    thrower.stream(&SPARK, SPARK_COLOUR, nozzle, per_s);
}

/// Throws what an event throws, if it is this car's.
fn burst(thrower: &mut Thrower, event: &Event, car: &CarView) {
    let jet_mps = 0.5 * Vec3::from(car.velocity_mps) + Vec3::Y * 2.0;
    let nozzle = Nozzle::still(event.position.into(), jet_mps);
    let over_car = Nozzle::still(Vec3::from(car.centre_of_mass) + Vec3::Y, Vec3::Y * 3.0);
    let force = (event.strength - 1.5).clamp(0.0, 10.0);
    match event.kind {
        EventKind::Impact { car: id, other } if id == car.id => {
            thrower.burst(&DUST, rgb(0xe0d2bc), nozzle, 0.5 * force);
            thrower.burst(&CHIP, seat_colour(car.seat).into(), nozzle, 2.0 * force);
            if other != Obstacle::Ground {
                thrower.burst(&SPARK, SPARK_COLOUR, nozzle, 8.0 * force);
            }
        }
        EventKind::Washed { car: id } if id == car.id => {
            thrower.burst(&DROP, rgb(0xd2f0ff), over_car, 140.0);
            thrower.burst(&DUST, rgb(0xffffff), over_car, 12.0);
        }
        EventKind::Repaired { car: id } if id == car.id => {
            thrower.burst(&SPARK, LinearRgba::rgb(0.5, 2.4, 0.8), over_car, 90.0);
        }
        _ => {}
    }
}
