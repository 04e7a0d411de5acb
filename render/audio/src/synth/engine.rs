//! Engines: a pulse for each firing, coloured by an exhaust pipe.

use crumple_assets::look::VehicleSound;
use fastrand::Rng;

use super::filter::Filter;
use super::signal::{Signal, between, signed};

/// Long enough that the ear does not catch the repeat.
const LOOP_S: f32 = 1.5;
/// The engine speed at which [`knock`] is recorded.
pub(crate) const KNOCK_RPM: f32 = 2_500.0;
/// The firing rate at which [`leak`] is recorded.
pub(crate) const LEAK_FIRING_HZ: f32 = 120.0;

/// Whether an engine works or is dragged along.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Load {
    Coasting,
    Pulling,
}

/// The character of an engine, in whole numbers so that it can name a clip.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Timbre {
    cylinders: u8,
    exhaust_hz: u16,
    roughness_percent: u8,
    rasp_percent: u8,
    clatter_percent: u8,
}

impl From<&VehicleSound> for Timbre {
    fn from(sound: &VehicleSound) -> Self {
        let percent = |share: f32| (100.0 * share).round() as u8;
        Self {
            cylinders: sound.cylinders,
            exhaust_hz: sound.exhaust as u16,
            roughness_percent: percent(sound.roughness),
            rasp_percent: percent(sound.rasp),
            clatter_percent: percent(sound.clatter),
        }
    }
}

/// A four-stroke engine at a steady speed.
pub(super) fn running(timbre: Timbre, rpm: f32, load: Load, rng: &mut Rng) -> Signal {
    let cycle_s = 120.0 / rpm;
    let cycles = (LOOP_S / cycle_s).ceil();
    let blank = Signal::looped(cycles * cycle_s);
    let pressure = firings(blank.clone(), timbre, cycles as usize, load, rng);
    let exhaust_hz = f32::from(timbre.exhaust_hz);
    let (effort, drive) = match load {
        Load::Coasting => (0.35, 1.4),
        Load::Pulling => (1.0, 2.4),
    };
    let bright_hz =
        (350.0 + 0.12 * rpm + 1_500.0 * share(timbre.rasp_percent) * effort).min(4_000.0);
    // An open pipe sends a wave back upside down, and so rings at odd multiples of its note.
    let exhaust = pressure
        .clone()
        .filter(Filter::high_pass(30.0))
        .echo(0.5 / exhaust_hz, -0.55, 1_800.0)
        .filter(Filter::low_pass(bright_hz));
    let bark = exhaust
        .clone()
        .filter(Filter::band_pass(5.0 * exhaust_hz, 1.5));
    let gas = blank.noise(rng).modulate(&pressure, |level| level * level);
    let rasp = gas
        .clone()
        .filter(Filter::band_pass(1_100.0 + 0.12 * rpm, 0.9))
        .filter(Filter::low_pass(4_000.0));
    let clatter = gas
        .modulate(&pressure, |level| level.powi(6))
        .filter(Filter::band_pass(2_700.0, 2.5));
    blank
        .with(1.0, exhaust)
        .with(0.5 * effort, bark)
        .with((0.04 + 0.3 * share(timbre.rasp_percent)) * effort, rasp)
        .with(0.02 + 0.55 * share(timbre.clatter_percent), clatter)
        .master(drive)
}

/// The pressure in the exhaust manifold. Cylinders that differ from one another make an engine burble.
fn firings(
    mut pressure: Signal,
    timbre: Timbre,
    cycles: usize,
    load: Load,
    rng: &mut Rng,
) -> Signal {
    let cylinders = usize::from(timbre.cylinders);
    let gap_s = pressure.length_s() / (cycles * cylinders) as f32;
    // One seed for every recording, so that an engine keeps its character at all speeds.
    let mut build = Rng::with_seed(u64::from(timbre.cylinders));
    let roughness = share(timbre.roughness_percent);
    let habits: Vec<(f32, f32)> = (0..cylinders)
        .map(|_| {
            (
                0.3 * roughness * build.f32(),
                1.0 - 0.75 * roughness * build.f32(),
            )
        })
        .collect();
    let scatter = match load {
        Load::Coasting => 0.3,
        Load::Pulling => 0.14,
    };
    for (firing, &(lateness, strength)) in
        habits.iter().cycle().take(cycles * cylinders).enumerate()
    {
        let at_s = (firing as f32 + lateness + 0.1 * scatter * rng.f32()) * gap_s;
        pressure.pulse(
            at_s,
            (0.35 * gap_s).min(0.006),
            strength * (1.0 + scatter * signed(rng)),
        );
    }
    pressure.normalised()
}

fn share(percent: u8) -> f32 {
    f32::from(percent) / 100.0
}

/// A starter motor, which slows at each compression.
pub(super) fn starter(rng: &mut Rng) -> Signal {
    const STROKE_HZ: f32 = 7.0;
    let blank = Signal::looped(1.0);
    let stroke = blank.clone().map(|_, _| STROKE_HZ).oscillate();
    let whine = stroke
        .clone()
        .map(|_, push| 330.0 + 60.0 * push)
        .oscillate()
        .map(|_, wave| (3.0 * wave).tanh());
    let gears = blank
        .noise(rng)
        .filter(Filter::band_pass(1_900.0, 2.0))
        .modulate(&whine, f32::abs);
    let chug = blank
        .noise(rng)
        .filter(Filter::band_pass(90.0, 2.0))
        .modulate(&stroke, |push| push.min(0.0));
    blank
        .with(0.35, whine)
        .with(0.5, gears)
        .modulate(&stroke, |push| 0.7 + 0.3 * push)
        .with(1.0, chug)
        .master(1.5)
}

/// A hurt engine: a knock on most turns, and loose tin.
pub(super) fn knock(rng: &mut Rng) -> Signal {
    const KNOCKS: u8 = 32;
    let gap_s = 120.0 / KNOCK_RPM;
    let blank = Signal::looped(f32::from(KNOCKS) * gap_s);
    let mut metal = blank.clone();
    for turn in 0..KNOCKS {
        let at_s = (f32::from(turn) + 0.5) * gap_s;
        let gain = between(0.25, 1.0, rng);
        for pitch_hz in [410.0, 930.0, 1_720.0] {
            metal.ring(at_s, pitch_hz, 0.007, gain);
        }
        metal.ring(
            at_s + gap_s * rng.f32(),
            between(1_500.0, 3_500.0, rng),
            0.012,
            0.5 * rng.f32(),
        );
    }
    metal.master(1.8)
}

/// A holed exhaust: a raw spit at each firing.
pub(super) fn leak(rng: &mut Rng) -> Signal {
    let mut spits = Signal::looped(LOOP_S);
    for firing in 0..(LOOP_S * LEAK_FIRING_HZ) as u32 {
        let at_s = firing as f32 / LEAK_FIRING_HZ;
        let gain = between(0.4, 1.0, rng);
        spits.pulse(at_s, 0.0012, gain);
        spits.burst(at_s, 0.0016, 0.8 * gain, rng);
    }
    spits
        .filter(Filter::band_pass(750.0, 0.7))
        .filter(Filter::low_pass(3_200.0))
        .master(2.6)
}

/// The straight teeth of a reverse gear.
pub(super) fn whine(rng: &mut Rng) -> Signal {
    let blank = Signal::looped(LOOP_S);
    let teeth = blank.wander(30.0, rng);
    let teeth = teeth.map(|_, drift| 900.0 + 9.0 * drift).oscillate();
    teeth
        .map(|_, wave| (1.3 * wave + 0.3).tanh())
        .modulate(&blank.wander(20.0, rng), |swell| 1.0 + 0.5 * swell)
        .starting_quietly()
        .master(1.0)
}

/// Firings that come at `rate_hz` and are as strong as `strength`, both of which take the progress.
fn splutter(
    length_s: f32,
    rate_hz: impl Fn(f32) -> f32,
    strength: impl Fn(f32) -> f32,
    rng: &mut Rng,
) -> Signal {
    let blank = Signal::once(length_s);
    let (mut pressure, mut at_s) = (blank.clone(), 0.0);
    while at_s < length_s {
        let progress = at_s / length_s;
        pressure.pulse(at_s, 0.003, strength(progress) * between(0.5, 1.0, rng));
        at_s += (1.0 + 0.15 * signed(rng)) / rate_hz(progress);
    }
    let gas = blank.band(1_200.0, 0.9, rng).modulate(&pressure, f32::abs);
    let exhaust = pressure
        .filter(Filter::high_pass(30.0))
        .echo(0.5 / 85.0, -0.55, 1_800.0)
        .filter(Filter::low_pass(1_100.0));
    blank.with(1.0, exhaust).with(0.2, gas).master(2.4)
}

/// The flare of revs as an engine fires up.
pub(super) fn catch(rng: &mut Rng) -> Signal {
    let flare = |progress: f32| 4.0 * progress * (1.0 - 4.0 * progress).exp();
    splutter(1.1, |at| 25.0 + 95.0 * flare(at), flare, rng)
}

/// An engine's last few turns.
pub(super) fn stall(rng: &mut Rng) -> Signal {
    let rate_hz = |progress: f32| 4.0 + 60.0 * (-4.0 * progress).exp();
    splutter(1.3, rate_hz, |progress| 1.0 - 0.7 * progress, rng)
}

/// Unburnt fuel going off in the pipe, a few times over.
pub(super) fn backfire(rng: &mut Rng) -> Signal {
    let mut pops = Signal::once(0.6);
    let (mut at_s, mut gain) = (0.0, 1.0);
    for _ in 0..rng.u8(2..6) {
        pops.burst(at_s, 0.006, 0.8 * gain, rng);
        pops.ring(at_s, between(95.0, 150.0, rng), 0.016, gain);
        (at_s, gain) = (at_s + between(0.04, 0.13, rng), between(0.25, 0.7, rng));
    }
    pops.echo(0.004, -0.5, 2_500.0)
        .filter(Filter::low_pass(3_400.0))
        .master(2.6)
}

/// The clunk of a gear going home.
pub(super) fn shift(rng: &mut Rng) -> Signal {
    let mut clunk = Signal::once(0.22);
    for (at_s, gain) in [(0.0, 0.5), (between(0.04, 0.06, rng), 1.0)] {
        clunk.ring(at_s, between(85.0, 110.0, rng), 0.02, gain);
        clunk.ring(at_s, between(520.0, 700.0, rng), 0.006, 0.4 * gain);
        clunk.ring(at_s, between(1_500.0, 2_100.0, rng), 0.003, 0.25 * gain);
    }
    clunk.master(1.4)
}
