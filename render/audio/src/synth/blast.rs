//! Fire, steam, and air moved in a hurry.

use fastrand::Rng;

use super::filter::Filter;
use super::gesture::{crackle, thump};
use super::signal::{Signal, between};

/// Closes a filter on noise, and makes up the power that it takes.
fn darken(noise: Signal, [from_hz, to_hz]: [f32; 2], time_constant_s: f32) -> Signal {
    let cutoff_hz = |time_s: f32| to_hz + (from_hz - to_hz) * (-time_s / time_constant_s).exp();
    (noise.sweep(Filter::low_pass(from_hz), cutoff_hz))
        .map(|time_s, sample| sample / cutoff_hz(time_s).sqrt())
}

/// The deep end of a big crash, felt more than heard.
pub(super) fn boom(rng: &mut Rng) -> Signal {
    let blank = Signal::once(1.2);
    let note = thump(&blank, between(36.0, 44.0, rng), 0.22);
    let air = blank.rumble(140.0, rng).decay(0.2);
    blank.with(1.0, note).with(0.7, air).master(2.0)
}

/// A barrel going off: a crack, a ball of fire that darkens as it grows, and a long roll.
pub(super) fn blast(rng: &mut Rng) -> Signal {
    let blank = Signal::once(2.8);
    let crack = crackle(&blank, 14, 0.03, rng).filter(Filter::low_pass(6_500.0));
    let fireball = darken(blank.noise(rng), [3_800.0, 190.0], 0.2)
        .modulate(&blank.wander(28.0, rng), |gust| 1.0 + 0.8 * gust)
        .decay(0.5);
    let roll = (blank.rumble(110.0, rng))
        .modulate(&blank.wander(7.0, rng), |gust| 1.0 + 0.7 * gust)
        .decay(0.65);
    let punch = thump(&blank, between(40.0, 50.0, rng), 0.18);
    let embers = crackle(&blank, 70, 0.55, rng).filter(Filter::band_pass(2_200.0, 0.8));
    let front = blank.with(0.9, crack).with(1.0, punch).with(1.3, fireball);
    front.with(0.8, roll).with(0.08, embers).master(4.0)
}

/// Spilt fuel catching.
pub(super) fn ignition(rng: &mut Rng) -> Signal {
    let blank = Signal::once(1.6);
    let flare = |time_s: f32| 160.0 + 9_000.0 * time_s * (-time_s / 0.2).exp();
    let flame = (blank.noise(rng))
        .sweep(Filter::low_pass(flare(0.0)), flare)
        .modulate(&blank.wander(22.0, rng), |gust| 1.0 + 0.6 * gust)
        .swell(0.07, 0.35);
    flame.master(2.2)
}

/// What the arena gives back of any loud noise: a few slaps from its walls, and a dull wash.
pub(super) fn echo(rng: &mut Rng) -> Signal {
    let blank = Signal::once(2.0);
    let mut slaps = blank.clone();
    for _ in 0..9 {
        let at_s = between(0.09, 0.7, rng);
        slaps.burst(at_s, 0.03, (-at_s / 0.3).exp(), rng);
    }
    let wash = blank.noise(rng).swell(0.06, 0.4);
    darken(
        blank.with(1.0, slaps).with(0.7, wash),
        [1_800.0, 260.0],
        0.35,
    )
    .filter(Filter::high_pass(90.0))
    .master(1.3)
}

/// A valve letting off its air.
pub(super) fn vent(rng: &mut Rng) -> Signal {
    let falling = |time_s: f32| 2_400.0 + 3_000.0 * (-time_s / 0.2).exp();
    (Signal::once(0.8).noise(rng))
        .sweep(Filter::band_pass(falling(0.0), 1.4), falling)
        .filter(Filter::low_pass(9_000.0))
        .swell(0.008, 0.2)
        .master(1.5)
}

/// A holed radiator.
pub(super) fn steam(rng: &mut Rng) -> Signal {
    let blank = Signal::looped(2.5);
    let (hiss, whistle) = (
        blank.band(4_800.0, 1.3, rng),
        blank.band(3_100.0, 30.0, rng),
    );
    let spurts = blank.wander(7.0, rng);
    (blank.with(1.0, hiss).with(0.3, whistle))
        .modulate(&spurts, |spurt| 1.0 + 0.5 * spurt)
        .master(1.3)
}

/// A wreck burning.
pub(super) fn fire(rng: &mut Rng) -> Signal {
    const LOOP_S: f32 = 3.0;
    let blank = Signal::looped(LOOP_S);
    let roar =
        (blank.rumble(260.0, rng)).modulate(&blank.wander(9.0, rng), |lick| 1.0 + 0.8 * lick);
    let hiss = (blank.band(2_400.0, 0.6, rng)).modulate(&blank.wander(14.0, rng), f32::abs);
    let mut snaps = blank.clone();
    for _ in 0..70 {
        let (decay_s, gain) = (between(0.0003, 0.002, rng), between(0.06, 1.0, rng));
        snaps.burst(LOOP_S * rng.f32(), decay_s, gain, rng);
    }
    let snaps = snaps.filter(Filter::band_pass(2_400.0, 0.6));
    blank
        .with(1.0, roar)
        .with(0.12, hiss)
        .with(0.9, snaps)
        .master(1.8)
}
