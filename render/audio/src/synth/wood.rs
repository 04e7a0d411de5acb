//! Timber, sawn and growing.

use fastrand::Rng;

use super::filter::Filter;
use super::gesture::{Groan, Object, Shower, crackle, thinning, thump};
use super::signal::{Signal, between};

/// Wood has a bar's modes, but damps them far sooner than steel.
fn board(pitch_hz: [f32; 2], rng: &mut Rng) -> Object {
    Object {
        pitch_hz: between(pitch_hz[0], pitch_hz[1], rng),
        modes: &[1.0, 1.6, 2.57, 3.9, 5.1],
        decay_s: between(0.012, 0.022, rng),
    }
}

/// Fibres parting, each with a snap that the rest of the wood colours.
fn fibres(blank: &Signal, count: u32, spread_s: f32, rng: &mut Rng) -> Signal {
    let mut signal = blank.clone();
    for _ in 0..count {
        let (at_s, gain) = thinning(spread_s, rng);
        signal.burst(at_s, 0.0012, gain, rng);
        signal.ring(at_s, between(500.0, 2_600.0, rng), 0.003, gain);
    }
    signal.filter(Filter::low_pass(6_000.0))
}

/// A knock on a crate or a fence.
pub(super) fn plank(rng: &mut Rng) -> Signal {
    let mut signal = Signal::once(0.3);
    for (at_s, gain) in [(0.0, 1.0), (0.004, 0.8), (between(0.03, 0.08, rng), 0.35)] {
        board([160.0, 380.0], rng).strike(&mut signal, at_s, gain, rng);
    }
    signal.master(2.2)
}

/// Planks snapping, and the pieces tumbling.
pub(super) fn splinter(rng: &mut Rng) -> Signal {
    let blank = Signal::once(1.25);
    let snap = crackle(&blank, 7, 0.03, rng).filter(Filter::band_pass(1_500.0, 0.7));
    let fibres = fibres(&blank, 110, 0.06, rng);
    let body = board([110.0, 190.0], rng).struck(&blank, rng);
    let mut pieces = blank.clone();
    for _ in 0..6 {
        board([260.0, 800.0], rng).bounce(&mut pieces, between(0.15, 0.6, rng), rng);
    }
    let breaking = blank.with(0.9, snap).with(1.0, fibres).with(0.9, body);
    breaking.with(0.35, pieces).master(4.5)
}

/// A trunk cracking through, and creaking as it goes over.
pub(super) fn timber(rng: &mut Rng) -> Signal {
    let blank = Signal::once(2.2);
    let crack = crackle(&blank, 12, 0.07, rng).filter(Filter::band_pass(1_000.0, 0.6));
    let creak = Groan {
        slip_hz: [9.0, between(45.0, 70.0, rng)],
        length_s: 1.6,
        modes_hz: [190.0, 430.0, 840.0],
    };
    let creak = creak.over(&blank, rng).delayed(0.15);
    let (fibres, trunk) = (fibres(&blank, 150, 0.42, rng), thump(&blank, 85.0, 0.06));
    let breaking = blank.with(1.0, crack).with(0.8, trunk).with(0.8, fibres);
    breaking.with(0.4, creak).master(4.5)
}

/// A crown thrashing.
pub(super) fn leaves(rng: &mut Rng) -> Signal {
    let blank = Signal::once(1.5);
    let rustle = (blank.band(3_800.0, 0.7, rng))
        .modulate(&blank.wander(45.0, rng), f32::abs)
        .modulate(&blank.wander(5.0, rng), |sway| 1.0 + 0.8 * sway)
        .swell(0.04, 0.38);
    let twigs = Shower {
        count: 30,
        spread_s: 0.25,
        pitch_hz: [700.0, 2_800.0],
        decay_s: [0.001, 0.004],
    };
    let twigs = twigs.over(&blank, rng);
    blank.with(1.0, rustle).with(0.5, twigs).master(1.8)
}
