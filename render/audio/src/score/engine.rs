//! A car's engine and gearbox, in sickness and in health.

use crumple_assets::look::VehicleSound;
use crumple_sim::EnginePhase::{Cranking, Off, Running};
use crumple_sim::view::EngineView;
use fastrand::Rng;

use super::looks::Car;
use super::{Maker, Place, Role, Scene, Score, Source, ramp};
use crate::synth::{Clip, Drone, Hit, KNOCK_RPM, LEAK_FIRING_HZ, Load, Timbre};

/// An engine is recorded at this many speeds, so that no recording is stretched far.
const RECORDED_SPEEDS: usize = 5;
const LAST_SPEED: f32 = (RECORDED_SPEEDS - 1) as f32;
/// Keeps recordings to a sane length and pitch, whatever a file says.
const RPM_LIMITS: [f32; 2] = [100.0, 20_000.0];
/// A misfire lasts this long, and the sickest engine misses this share of the time.
const MISFIRE_TICKS: u32 = 6;
const WORST_MISFIRE_SHARE: f32 = 0.22;

pub(super) fn write(score: &mut Score, scene: &Scene, car: &Car) {
    let has_sound = car.look.switches.engine_sound;
    let Some(rpm_range) = car.model.rpm_range.filter(|_| has_sound) else {
        return;
    };
    let engine = Engine::new(car, rpm_range, scene.frame.tick);
    let (maker, place) = (Maker::Engine(car.view.id), Place::Car(car.view.id));
    let mut hold = |source| score.hold(maker, place, source);
    match car.view.engine.phase {
        Off => {}
        Cranking => hold(Drone::Starter.at(0.2, car.pitch())),
        Running => engine.notes().chain(engine.ailments()).for_each(hold),
    }
    if let Some(before) = car.before.filter(|_| scene.is_new) {
        engine.write_changes(score, &before.engine, scene);
    }
}

/// The engine speeds that are recorded: idle, top, and even steps in pitch between them.
fn recorded_rpms(rpm_range: [f32; 2]) -> [u16; RECORDED_SPEEDS] {
    let [idle_rpm, top_rpm] = rpm_range.map(|rpm| rpm.clamp(RPM_LIMITS[0], RPM_LIMITS[1]));
    let span = (top_rpm / idle_rpm).max(2.0);
    std::array::from_fn(|step| (idle_rpm * span.powf(step as f32 / LAST_SPEED)) as u16)
}

pub(super) fn clips(
    rpm_range: [f32; 2],
    sound: &VehicleSound,
) -> impl Iterator<Item = Clip> + use<> {
    let timbre = Timbre::from(sound);
    let both_loads =
        move |rpm| [Load::Coasting, Load::Pulling].map(|load| Clip::Engine { timbre, rpm, load });
    recorded_rpms(rpm_range).into_iter().flat_map(both_loads)
}

struct Engine<'a> {
    car: &'a Car<'a>,
    recorded: [u16; RECORDED_SPEEDS],
    rpm: f32,
    /// From 0 at idle to 1 at the top, by pitch.
    revs: f32,
    throttle: f32,
    level: f32,
    /// From 0 to 1.
    damage: f32,
    is_misfiring: bool,
}

impl<'a> Engine<'a> {
    fn new(car: &'a Car, rpm_range: [f32; 2], tick: u32) -> Self {
        let (view, recorded) = (car.view, recorded_rpms(rpm_range));
        let [idle_rpm, .., top_rpm] = recorded.map(f32::from);
        let rpm = view.engine.rpm.clamp(0.5 * idle_rpm, 1.2 * top_rpm);
        let revs = ramp(rpm.ln(), idle_rpm.ln(), top_rpm.ln());
        let damage = ramp(1.0 - view.engine.power.min(view.health), 0.2, 0.9);
        let luck = chance(car, tick / MISFIRE_TICKS);
        Self {
            car,
            recorded,
            rpm,
            revs,
            throttle: ramp(view.engine.throttle, 0.0, 1.0),
            level: car.look.sound.volume * (0.12 + 0.07 * revs),
            damage,
            is_misfiring: luck < WORST_MISFIRE_SHARE * damage * damage,
        }
    }

    /// Blends the two recordings nearest in speed, each both coasting and pulling, at constant power.
    /// Two that sound together can cancel each other's overtones, so they overlap for only half the way.
    fn notes(&self) -> impl Iterator<Item = Source> {
        let timbre = Timbre::from(&self.car.look.sound);
        let level = self.level * if self.is_misfiring { 0.4 } else { 1.0 };
        let loads = [
            (Load::Coasting, 1.0 - self.throttle, 1.0),
            (Load::Pulling, self.throttle, 1.3),
        ];
        (0..)
            .zip(self.recorded)
            .flat_map(move |(step, rpm): (u8, u16)| {
                let nearness = ramp((self.revs * LAST_SPEED - f32::from(step)).abs(), 0.75, 0.25);
                loads.map(|(load, share, effort)| Source {
                    clip: Clip::Engine { timbre, rpm, load },
                    gain: level * effort * (nearness * share).sqrt(),
                    rate: self.rpm / f32::from(rpm),
                })
            })
    }

    /// A knock for lost power, a holed exhaust for a crushed tail, and the whine of reverse.
    fn ailments(&self) -> [Source; 3] {
        let Car { view, look, .. } = self.car;
        let firing_hz = self.rpm / 120.0 * f32::from(look.sound.cylinders);
        let hole = ramp(view.crush.rear, 0.15, 0.5) * (0.4 + 0.6 * self.throttle);
        let speed = ramp(self.car.speed_mps(), 0.5, 14.0);
        let reversing = if view.engine.gear < 0 {
            speed.sqrt()
        } else {
            0.0
        };
        [
            Drone::Knock.at(
                1.2 * self.level * self.damage,
                (self.rpm / KNOCK_RPM).sqrt(),
            ),
            Drone::Leak.at(
                self.level * hole,
                (firing_hz / LEAK_FIRING_HZ).clamp(0.3, 4.0),
            ),
            Drone::Whine.at(0.035 * reversing, 0.35 + 1.3 * speed),
        ]
    }

    fn write_changes(&self, score: &mut Score, before: &EngineView, scene: &Scene) {
        let Car { view, look, .. } = self.car;
        let pipe = (look.sound.exhaust / VehicleSound::default().exhaust).powf(0.4);
        let has_lifted = before.throttle > 0.6 && self.throttle < 0.2 && self.revs > 0.7;
        let pops = has_lifted && chance(self.car, scene.frame.tick) < look.sound.rasp + self.damage;
        let coughs = self.is_misfiring && self.throttle > 0.5;
        let mut strike = |hit: Hit, gain: f32| {
            let layer = hit.at(gain * look.sound.volume).pitched(pipe);
            score.strike(Role::Engine, Place::Car(view.id), [layer]);
        };
        match (before.phase, view.engine.phase) {
            (Cranking, Running) => strike(Hit::Catch, 0.3),
            (Running, Off) => strike(Hit::Stall, 0.25),
            (Running, Running) => {
                if before.gear != view.engine.gear {
                    strike(Hit::Shift, 0.1);
                }
                if pops || coughs {
                    strike(Hit::Backfire, 0.28);
                }
            }
            _ => {}
        }
    }
}

/// From 0 to 1, and the same whenever this car is heard at this time.
fn chance(car: &Car, time: u32) -> f32 {
    Rng::with_seed(u64::from(time) << 8 | u64::from(car.view.id.0)).f32()
}
