//! The loops that a car makes: engine, tyres and scraping.

use crumple_assets::look::{Presentation, VehicleSound};
use crumple_sim::EnginePhase;
use crumple_sim::view::{CarView, ModelView, ScrapeView};

use super::{Source, ramp};
use crate::synth::{Clip, Ground, KNOCK_RPM, Load, Timbre};

/// An engine is recorded at this many speeds, so that no recording is stretched by more than an octave.
const RECORDED_SPEEDS: usize = 4;
const LAST_SPEED: f32 = (RECORDED_SPEEDS - 1) as f32;
/// Keeps recordings to a sane length and pitch, whatever a file says.
const RPM_LIMITS: [f32; 2] = [100.0, 20_000.0];

pub(super) fn sources(
    car: &CarView,
    model: &ModelView,
    presentation: &Presentation,
    surfaces: &[String],
) -> Vec<Source> {
    let switches = &presentation.switches;
    let mut sources = Vec::new();
    if let Some(rpm_range) = model.rpm_range.filter(|_| switches.engine_sound) {
        match car.engine.phase {
            EnginePhase::Off => {}
            EnginePhase::Cranking => sources.push(Source {
                clip: Clip::Starter,
                gain: 0.2,
                rate: 1.0,
            }),
            EnginePhase::Running => add_engine(&mut sources, car, rpm_range, &presentation.sound),
        }
    }
    if switches.rolling_sound {
        add_tyres(&mut sources, car, model, surfaces);
    }
    sources.extend(car.scrape.filter(|_| switches.impact_feedback).map(scrape));
    sources
}

/// The engine speeds that are recorded: idle, top, and even steps in pitch between them.
fn recorded_rpms(rpm_range: [f32; 2]) -> [u16; RECORDED_SPEEDS] {
    let [idle_rpm, top_rpm] = rpm_range.map(|rpm| rpm.clamp(RPM_LIMITS[0], RPM_LIMITS[1]));
    let span = (top_rpm / idle_rpm).max(2.0);
    std::array::from_fn(|step| (idle_rpm * span.powf(step as f32 / LAST_SPEED)) as u16)
}

pub(super) fn engine_clips(
    rpm_range: [f32; 2],
    sound: &VehicleSound,
) -> impl Iterator<Item = Clip> {
    let timbre = Timbre::from(sound);
    let both_loads =
        move |rpm| [Load::Coasting, Load::Pulling].map(|load| Clip::Engine { timbre, rpm, load });
    recorded_rpms(rpm_range).into_iter().flat_map(both_loads)
}

/// Blends the two recordings nearest in speed, each both coasting and pulling, at constant power.
fn add_engine(sources: &mut Vec<Source>, car: &CarView, rpm_range: [f32; 2], sound: &VehicleSound) {
    let recorded = recorded_rpms(rpm_range);
    let [idle_rpm, .., top_rpm] = recorded.map(f32::from);
    let rpm = car.engine.rpm.clamp(0.5 * idle_rpm, 1.2 * top_rpm);
    let revs = ramp(rpm.ln(), idle_rpm.ln(), top_rpm.ln());
    let level = sound.volume * (0.1 + 0.08 * revs);
    let throttle = car.engine.throttle;
    for (step, recorded_rpm) in recorded.into_iter().enumerate() {
        let nearness = (1.0 - (revs * LAST_SPEED - step as f32).abs()).max(0.0);
        for (load, share, effort) in [
            (Load::Coasting, 1.0 - throttle, 1.0),
            (Load::Pulling, throttle, 1.3),
        ] {
            sources.push(Source {
                clip: Clip::Engine {
                    timbre: Timbre::from(sound),
                    rpm: recorded_rpm,
                    load,
                },
                gain: level * effort * (nearness * share).sqrt(),
                rate: rpm / f32::from(recorded_rpm),
            });
        }
    }
    let damage = ramp(1.0 - car.engine.power.min(car.health), 0.2, 0.9);
    sources.push(Source {
        clip: Clip::Knock,
        gain: level * damage,
        rate: (rpm / KNOCK_RPM).sqrt(),
    });
}

/// One roll and one skid for each kind of ground that the wheels stand on.
fn add_tyres(sources: &mut Vec<Source>, car: &CarView, model: &ModelView, surfaces: &[String]) {
    let share = (model.wheels.len() as f32).recip();
    let static_load_n = share * model.mass_kg * 9.81;
    for (wheel, mount) in car.wheels.iter().zip(&model.wheels) {
        let Some(contact) = wheel.contact else {
            continue;
        };
        let Some(ground) = surfaces
            .get(usize::from(contact.surface))
            .map(|name| Ground::named(name))
        else {
            continue;
        };
        let speed = ramp(wheel.spin_radps.abs() * mount.radius_m, 0.3, 28.0);
        let slip = ramp(contact.slip_mps, 2.0, 9.0);
        let weight = ramp(contact.load_n, 0.0, 0.6 * static_load_n);
        merge(
            sources,
            Source {
                clip: Clip::Roll(ground),
                gain: 0.17 * (share * speed).sqrt(),
                rate: 0.7 + 0.6 * speed,
            },
        );
        merge(
            sources,
            Source {
                clip: Clip::Skid(ground),
                gain: 0.26 * share.sqrt() * slip * weight,
                rate: 0.9 + 0.2 * slip,
            },
        );
    }
}

/// Adds a source, or adds its power to the one that already plays its clip.
fn merge(sources: &mut Vec<Source>, new: Source) {
    match sources.iter_mut().find(|source| source.clip == new.clip) {
        Some(source) => {
            *source = Source {
                gain: source.gain.hypot(new.gain),
                rate: source.rate.max(new.rate),
                ..new
            }
        }
        None => sources.push(new),
    }
}

fn scrape(scrape: ScrapeView) -> Source {
    let speed = ramp(scrape.speed_mps, 0.5, 14.0);
    let pressure = ramp(scrape.force_n, 0.0, 8_000.0);
    Source {
        clip: Clip::Scrape,
        gain: 0.34 * (speed * pressure).sqrt(),
        rate: 0.7 + 0.5 * speed,
    }
}
