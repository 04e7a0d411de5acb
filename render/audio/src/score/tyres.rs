//! Rolling, skidding and landing, each with the sound that the surface's row gives.

use crumple_assets::look::RollingSound;
use crumple_sim::view::CarView;

use super::looks::Car;
use super::{Maker, Place, Role, Scene, Score, Source, ramp};
use crate::synth::{Clip, Hit};

const GRAVITY_MPS2: f32 = 9.81;

pub(super) fn write(score: &mut Score, scene: &Scene, car: &Car) {
    let (id, switches) = (car.view.id, car.look.switches);
    let before = car.before.filter(|_| scene.is_new);
    if switches.rolling_sound {
        for source in rolls_and_skids(scene, car) {
            score.hold(Maker::Tyres(id), Place::Car(id), source);
        }
        if before.is_some_and(|before| !is_wading(scene, before)) && is_wading(scene, car.view) {
            let splash = Hit::Splash.at(0.5 * ramp(car.speed_mps(), 3.0, 22.0));
            score.strike(Role::Tyres, Place::Car(id), [splash]);
        }
    }
    let flight = before.filter(|before| !is_on_wheels(before) && is_on_wheels(car.view));
    if let Some(flight) = flight.filter(|_| switches.impact_feedback) {
        let springs = Hit::Springs.at(0.6 * ramp(-flight.velocity_mps[1], 1.2, 7.0));
        score.strike(Role::Crash, Place::Car(id), [springs.pitched(car.pitch())]);
    }
}

/// One roll and one skid for each sound that the wheels stand on.
fn rolls_and_skids(scene: &Scene, car: &Car) -> Vec<Source> {
    let share = (car.model.wheels.len() as f32).recip();
    let static_load_n = share * car.model.mass_kg * GRAVITY_MPS2;
    let mut sources = Vec::new();
    for (wheel, mount) in car.view.wheels.iter().zip(&car.model.wheels) {
        let Some(contact) = wheel.contact else {
            continue;
        };
        let (looks, surface) = (&scene.looks, contact.surface);
        let ([roll, skid], volume) = match (looks.tread(surface), looks.surface(surface)) {
            (Some(tread), _) => (tread.clips(), tread.0.volume),
            (None, Some(sound)) => ([Clip::Roll(sound), Clip::Skid(sound)], 1.0),
            (None, None) => continue,
        };
        let speed = ramp(wheel.spin_radps.abs() * mount.radius_m, 0.3, 28.0);
        let slip = ramp(contact.slip_mps, 2.0, 9.0);
        let weight = ramp(contact.load_n, 0.0, 0.6 * static_load_n);
        // Loose ground is much louder than a road.
        let loudness = if roll == Clip::Roll(RollingSound::Asphalt) {
            0.15
        } else {
            0.27
        };
        let roll = Source {
            clip: roll,
            gain: volume * loudness * (share * speed).sqrt(),
            rate: 0.7 + 0.6 * speed,
        };
        let skid = Source {
            clip: skid,
            gain: volume * 0.26 * share.sqrt() * slip * weight,
            rate: (0.9 + 0.2 * slip) * car.pitch(),
        };
        merge(&mut sources, roll);
        merge(&mut sources, skid);
    }
    sources
}

/// Adds a source, or adds its power to the one that already plays its clip.
fn merge(sources: &mut Vec<Source>, new: Source) {
    match sources.iter_mut().find(|source| source.clip == new.clip) {
        Some(source) => {
            source.gain = source.gain.hypot(new.gain);
            source.rate = source.rate.max(new.rate);
        }
        None => sources.push(new),
    }
}

fn is_on_wheels(car: &CarView) -> bool {
    car.wheels.iter().any(|wheel| wheel.contact.is_some())
}

fn is_wading(scene: &Scene, car: &CarView) -> bool {
    let contacts = car.wheels.iter().filter_map(|wheel| wheel.contact);
    let mut sounds = contacts.filter_map(|contact| scene.looks.surface(contact.surface));
    sounds.any(|sound| matches!(sound, RollingSound::Water | RollingSound::Swamp))
}
