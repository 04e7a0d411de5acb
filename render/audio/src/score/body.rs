//! What a car's bodywork does between hits: it scrapes, swings on its hinges, steams and burns.

use crumple_assets::look::RollingSound;
use crumple_sim::PartPhase;
use crumple_sim::view::{CarView, ScrapeView};

use super::looks::Car;
use super::{Maker, Place, Role, Scene, Score, Source, ramp};
use crate::synth::{Clip, Drone, Hit};

/// The health below which an engine is drawn steaming.
const STEAM_HEALTH: f32 = 0.45;
/// A loose part that swings back through this angle is about to bang on the body.
const NEARLY_SHUT_RAD: f32 = 0.3;

pub(super) fn write(score: &mut Score, scene: &Scene, car: &Car) {
    let (view, switches) = (car.view, car.look.switches);
    let mut hold = |source| score.hold(Maker::Body(view.id), Place::Car(view.id), source);
    if let Some(scrape) = view.scrape.filter(|_| switches.impact_feedback) {
        hold(scraping(scene, scrape));
    }
    if switches.engine_sound && car.model.rpm_range.is_some() {
        hold(match view.health > 0.0 {
            true => Drone::Steam.at(0.03 * ramp(view.health, STEAM_HEALTH, 0.15), 1.0),
            false => Drone::Fire.at(0.1, 1.0),
        });
    }
    if let Some(before) = car.before.filter(|_| switches.impact_feedback) {
        hinges(score, scene, view, before);
    }
}

/// Steel grinds on anything hard, but ploughs through soft ground.
fn scraping(scene: &Scene, scrape: ScrapeView) -> Source {
    let speed = ramp(scrape.speed_mps, 0.5, 14.0);
    let pressure = ramp(scrape.force_n, 0.0, 8_000.0);
    Source {
        clip: match scene.ground_at(scrape.point.into()) {
            None | Some(RollingSound::Asphalt) => Clip::Drone(Drone::Scrape),
            Some(soft) => Clip::Skid(soft),
        },
        gain: 0.22 * (speed * pressure).sqrt(),
        rate: 0.7 + 0.5 * speed,
    }
}

fn hinges(score: &mut Score, scene: &Scene, car: &CarView, before: &CarView) {
    let (place, mut fastest) = (Place::Car(car.id), 0.0_f32);
    for (part, was) in car.parts.iter().zip(&before.parts) {
        if [part.phase, was.phase] != [PartPhase::Swinging; 2] {
            continue;
        }
        let speed = ramp(
            (part.angle_rad - was.angle_rad).abs() / scene.gap_s(),
            0.3,
            4.0,
        );
        fastest = fastest.max(speed);
        if scene.is_new && (part.angle_rad..was.angle_rad).contains(&NEARLY_SHUT_RAD) {
            score.strike(Role::Crash, place, [Hit::Clatter.at(0.22 * speed)]);
        }
    }
    let creak = Drone::Creak.at(0.07 * fastest.sqrt(), 0.7 + 0.7 * fastest);
    score.hold(Maker::Body(car.id), place, creak);
}
