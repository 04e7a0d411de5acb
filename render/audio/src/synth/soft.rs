//! What does not ring: stone, plastic, rubber, straw, earth and water.

use fastrand::Rng;

use super::filter::Filter;
use super::gesture::{Object, Shower, crackle, thinning, thump};
use super::signal::{Signal, between};

fn block(rng: &mut Rng) -> Object {
    Object {
        pitch_hz: between(230.0, 900.0, rng),
        modes: &[1.0, 1.4, 2.1, 3.2],
        decay_s: between(0.003, 0.008, rng),
    }
}

fn grit(blank: &Signal, spread_s: f32, rng: &mut Rng) -> Signal {
    let grains = Shower {
        count: (2_000.0 * spread_s) as u32,
        spread_s,
        pitch_hz: [900.0, 5_000.0],
        decay_s: [0.0004, 0.0015],
    };
    grains.over(blank, rng)
}

/// Masonry struck: a dead clack, and chips.
pub(super) fn stone(rng: &mut Rng) -> Signal {
    let blank = Signal::once(0.45);
    let clack = block(rng).struck(&blank, rng);
    let (mass, chips) = (blank.rumble(260.0, rng), grit(&blank, 0.07, rng));
    let blow = blank.with(1.0, clack).with(0.9, mass.decay(0.035));
    blow.with(0.3, chips).master(2.4)
}

/// Masonry coming down.
pub(super) fn rubble(rng: &mut Rng) -> Signal {
    let blank = Signal::once(1.8);
    let mut blocks = blank.clone();
    for _ in 0..16 {
        block(rng).bounce(&mut blocks, thinning(0.28, rng).0, rng);
    }
    let mass = (blank.rumble(210.0, rng))
        .modulate(&blank.wander(16.0, rng), f32::abs)
        .decay(0.4);
    let dust = grit(&blank, 0.4, rng);
    blank
        .with(1.0, blocks)
        .with(1.0, mass)
        .with(0.25, dust)
        .master(4.0)
}

/// A traffic cone.
pub(super) fn plastic(rng: &mut Rng) -> Signal {
    let mut signal = Signal::once(0.35);
    let cone = Object {
        pitch_hz: between(280.0, 360.0, rng),
        modes: &[1.0, 2.05, 3.1, 4.4],
        decay_s: 0.022,
    };
    cone.strike(&mut signal, 0.0, 1.0, rng);
    cone.strike(&mut signal, between(0.05, 0.09, rng), 0.3, rng);
    signal.master(2.0)
}

/// A tyre, with the ping of the air inside it.
pub(super) fn rubber(rng: &mut Rng) -> Signal {
    let blank = Signal::once(0.4);
    let mut cavity = blank.clone();
    cavity.ring(0.0, between(200.0, 245.0, rng), 0.06, 1.0);
    let tread = thump(&blank, between(80.0, 100.0, rng), 0.045);
    let slap = blank.band(600.0, 1.0, rng).decay(0.008);
    blank
        .with(1.0, tread)
        .with(0.35, cavity)
        .with(0.5, slap)
        .master(1.8)
}

/// A bale bursting.
pub(super) fn straw(rng: &mut Rng) -> Signal {
    let blank = Signal::once(0.8);
    let puff = blank.rumble(240.0, rng).swell(0.005, 0.05);
    let stalks = (blank.band(3_000.0, 0.6, rng))
        .modulate(&blank.wander(120.0, rng), f32::abs)
        .swell(0.012, 0.15);
    blank.with(1.0, puff).with(0.7, stalks).master(1.8)
}

/// Soil gouged out, and pattering down.
pub(super) fn earth(rng: &mut Rng) -> Signal {
    let blank = Signal::once(0.9);
    let gouge = crackle(&blank, 40, 0.06, rng).filter(Filter::band_pass(520.0, 0.7));
    let patter = grit(&blank, 0.2, rng);
    blank.with(1.0, gouge).with(0.4, patter).master(2.2)
}

/// Something large landing in water.
pub(super) fn splash(rng: &mut Rng) -> Signal {
    let blank = Signal::once(1.4);
    let plunge = blank.rumble(380.0, rng).swell(0.008, 0.09);
    let spray = (blank.band(2_800.0, 0.5, rng))
        .modulate(&blank.wander(60.0, rng), |gust| 1.0 + gust)
        .swell(0.025, 0.26);
    let mut drops = blank.clone();
    for _ in 0..160 {
        let ((at_s, gain), pitch_hz) = (thinning(0.35, rng), between(350.0, 3_000.0, rng));
        drops.bubble(at_s, pitch_hz, 9.0 / pitch_hz, gain);
    }
    blank
        .with(0.8, plunge)
        .with(1.0, spray)
        .with(0.5, drops)
        .master(1.8)
}
