//! Engines: a pulse for each firing, coloured by an exhaust pipe.

use fastrand::Rng;

use super::Timbre;
use super::filter::Filter;
use super::signal::{Signal, between, signed};

/// Long enough that the ear does not catch the repeat.
const LOOP_S: f32 = 1.5;
/// The engine speed at which [`knock`] is recorded.
pub(crate) const KNOCK_RPM: f32 = 2_500.0;

/// Whether an engine works or is dragged along.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Load {
    Coasting,
    Pulling,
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

/// A hurt engine: a knock on most turns, loose tin and escaping steam.
pub(super) fn knock(rng: &mut Rng) -> Signal {
    const KNOCKS: u8 = 32;
    let gap_s = 120.0 / KNOCK_RPM;
    let blank = Signal::looped(f32::from(KNOCKS) * gap_s);
    let mut metal = blank.clone();
    for turn in 0..KNOCKS {
        let at_s = f32::from(turn) * gap_s;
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
    let steam = blank.noise(rng).filter(Filter::band_pass(4_500.0, 1.5));
    blank.with(1.0, metal).with(0.06, steam).master(1.8)
}
