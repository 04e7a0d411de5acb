//! The layers of a crash, and other things made of steel.

use fastrand::Rng;

use super::blast;
use super::filter::Filter;
use super::gesture::{Groan, Object, Shower, crackle, thump};
use super::signal::{Signal, between};

const BODYWORK_HZ: [f32; 3] = [450.0, 1_100.0, 2_300.0];
/// The modes of a flat sheet, and of a thick bar.
const SHEET: &[f32] = &[1.0, 1.47, 1.83, 2.7, 3.4, 4.6, 5.9, 7.7];
const BAR: &[f32] = &[1.0, 1.02, 2.76, 2.8, 4.1, 5.4, 6.9, 8.93, 13.3, 18.6];

/// The weight of a car arriving.
pub(super) fn thud(rng: &mut Rng) -> Signal {
    let blank = Signal::once(0.55);
    let body = thump(&blank, between(50.0, 68.0, rng), 0.085);
    let air = blank.rumble(360.0, rng).decay(0.06);
    let slap = blank.band(700.0, 0.8, rng).decay(0.012);
    // Hard drive gives it overtones, which are all that a laptop's speakers can play of it.
    blank
        .with(1.0, body)
        .with(1.0, air)
        .with(0.5, slap)
        .master(2.6)
}

/// A body panel struck.
pub(super) fn panel(rng: &mut Rng) -> Signal {
    let blank = Signal::once(0.55);
    let skin = Shower {
        count: 18,
        spread_s: 0.004,
        pitch_hz: [130.0, 700.0],
        decay_s: [0.02, 0.07],
    };
    let edge = Shower {
        count: 40,
        spread_s: 0.02,
        pitch_hz: [700.0, 3_400.0],
        decay_s: [0.006, 0.035],
    };
    let (skin, edge) = (skin.over(&blank, rng), edge.over(&blank, rng));
    let slap = crackle(&blank, 8, 0.03, rng).filter(Filter::band_pass(1_400.0, 0.6));
    blank
        .with(1.0, skin)
        .with(0.6, edge)
        .with(0.8, slap)
        .master(2.4)
}

/// A real collision. Its layers are pressed together here, since apart they would need far more headroom.
pub(super) fn crunch(rng: &mut Rng) -> Signal {
    let pleats = pleats(rng.u8(2..4), rng);
    let blow = Signal::once(0.8).with(0.7, thud(rng)).with(0.7, panel(rng));
    blow.with(1.0, pleats).master(3.5)
}

/// A violent one, in which the frame gives way after the panels.
pub(super) fn smash(rng: &mut Rng) -> Signal {
    let pleats = pleats(rng.u8(5..8), rng);
    let blow = Signal::once(1.3).with(0.6, thud(rng)).with(0.6, panel(rng));
    let weight = blow.with(0.4, blast::boom(rng)).with(0.17, buckle(rng));
    weight.with(1.0, pleats).master(4.5)
}

/// Sheet metal folding, one pleat after another.
fn pleats(count: u8, rng: &mut Rng) -> Signal {
    let blank = Signal::once(1.0);
    let folds = Shower {
        count: 40,
        spread_s: 0.035,
        pitch_hz: [140.0, 900.0],
        decay_s: [0.008, 0.04],
    };
    let creases = Shower {
        count: 80,
        spread_s: 0.055,
        pitch_hz: [800.0, 4_200.0],
        decay_s: [0.002, 0.016],
    };
    let (mut metal, mut at_s, mut level) = (blank.clone(), 0.0, 1.0);
    for _ in 0..count {
        let snaps = crackle(&blank, 40, 0.05, rng)
            .filter(Filter::band_pass(between(1_200.0, 3_200.0, rng), 0.6))
            .filter(Filter::low_pass(7_000.0));
        let pleat = (blank.clone())
            .with(1.0, folds.over(&blank, rng))
            .with(0.7, creases.over(&blank, rng))
            .with(0.9, snaps);
        metal = metal.with(level, pleat.delayed(at_s));
        at_s += between(0.035, 0.11, rng);
        level *= between(0.6, 0.9, rng);
    }
    metal.master(2.5)
}

/// Structural steel bending.
pub(super) fn buckle(rng: &mut Rng) -> Signal {
    let blank = Signal::once(1.1);
    let frame = Groan {
        slip_hz: [between(90.0, 140.0, rng), 22.0],
        length_s: 0.85,
        modes_hz: [170.0, 390.0, 880.0],
    };
    let shriek = Groan {
        slip_hz: [between(480.0, 700.0, rng), 260.0],
        length_s: 0.4,
        modes_hz: [1_000.0, 1_700.0, 2_900.0],
    };
    let (frame, shriek) = (frame.over(&blank, rng), shriek.over(&blank, rng));
    blank
        .with(1.0, frame)
        .with(0.5, shriek)
        .delayed(0.06)
        .master(2.0)
}

/// Trim and bolts raining down afterwards.
pub(super) fn debris(rng: &mut Rng) -> Signal {
    const FALL_S: f32 = 0.3;
    let mut signal = Signal::once(1.5);
    for _ in 0..10 {
        let bit = Object {
            pitch_hz: between(500.0, 3_000.0, rng),
            modes: &SHEET[..4],
            decay_s: between(0.006, 0.04, rng),
        };
        bit.bounce(&mut signal, FALL_S + 0.5 * rng.f32(), rng);
    }
    signal.master(1.4)
}

/// A latch bursting and a hinge creaking.
pub(super) fn unlatch(rng: &mut Rng) -> Signal {
    let blank = Signal::once(0.65);
    let latch = Shower {
        count: 10,
        spread_s: 0.015,
        pitch_hz: [300.0, 2_400.0],
        decay_s: [0.006, 0.025],
    };
    let hinge = Groan {
        slip_hz: [50.0, between(110.0, 190.0, rng)],
        length_s: 0.55,
        modes_hz: BODYWORK_HZ,
    };
    let (latch, hinge) = (latch.over(&blank, rng), hinge.over(&blank, rng));
    blank.with(1.0, latch).with(0.4, hinge).master(1.6)
}

/// Metal tearing away.
pub(super) fn tear(rng: &mut Rng) -> Signal {
    let blank = Signal::once(0.9);
    let rip = Groan {
        slip_hz: [between(260.0, 380.0, rng), 70.0],
        length_s: 0.32,
        modes_hz: BODYWORK_HZ,
    };
    let twang = Shower {
        count: 7,
        spread_s: 0.1,
        pitch_hz: [220.0, 1_300.0],
        decay_s: [0.06, 0.13],
    };
    let (rip, twang) = (rip.over(&blank, rng), twang.over(&blank, rng));
    let welds = crackle(&blank, 30, 0.09, rng).filter(Filter::band_pass(2_600.0, 0.7));
    blank
        .with(1.0, rip)
        .with(0.9, welds)
        .with(0.6, twang)
        .master(2.0)
}

/// Heavy steel struck: a girder, a skip or a press.
pub(super) fn clang(rng: &mut Rng) -> Signal {
    let blank = Signal::once(1.6);
    let beam = Object {
        pitch_hz: between(140.0, 190.0, rng),
        modes: BAR,
        decay_s: 0.4,
    };
    let plates = Shower {
        count: 30,
        spread_s: 0.003,
        pitch_hz: [300.0, 3_500.0],
        decay_s: [0.02, 0.12],
    };
    let (beam, plates) = (beam.struck(&blank, rng), plates.over(&blank, rng));
    blank.with(1.0, beam).with(0.9, plates).master(2.0)
}

/// An oil drum struck.
pub(super) fn drum(rng: &mut Rng) -> Signal {
    let blank = Signal::once(0.9);
    let shell = Object {
        pitch_hz: between(165.0, 215.0, rng),
        modes: SHEET,
        decay_s: 0.17,
    };
    let shell = shell.struck(&blank, rng).echo(0.0052, 0.55, 2_500.0);
    let air = thump(&blank, 95.0, 0.06);
    blank.with(1.0, shell).with(0.5, air).master(2.0)
}

/// A loose panel landing on one corner after another.
pub(super) fn clatter(rng: &mut Rng) -> Signal {
    let mut signal = Signal::once(0.7);
    for _ in 0..2 {
        let sheet = Object {
            pitch_hz: between(240.0, 520.0, rng),
            modes: SHEET,
            decay_s: 0.05,
        };
        sheet.strike(&mut signal, 0.0, 0.7, rng);
        sheet.bounce(&mut signal, between(0.02, 0.07, rng), rng);
    }
    signal.master(2.0)
}

/// Suspension meeting its stops, and everything loose in the car following.
pub(super) fn springs(rng: &mut Rng) -> Signal {
    let blank = Signal::once(0.5);
    let rattle = Shower {
        count: 26,
        spread_s: 0.06,
        pitch_hz: [250.0, 1_900.0],
        decay_s: [0.004, 0.018],
    };
    let rattle = rattle.over(&blank, rng);
    let stop = thump(&blank, between(62.0, 76.0, rng), 0.05);
    let damper = blank.band(1_700.0, 1.5, rng).swell(0.03, 0.05);
    blank
        .with(1.0, stop)
        .with(0.4, rattle)
        .with(0.1, damper)
        .master(2.2)
}

/// An air wrench doing up three nuts.
pub(super) fn ratchet(rng: &mut Rng) -> Signal {
    let mut signal = Signal::once(0.95);
    let hammer = Object {
        pitch_hz: between(1_000.0, 1_200.0, rng),
        modes: &SHEET[..5],
        decay_s: 0.005,
    };
    for start_s in [0.0, 0.28, 0.56] {
        signal.glide(start_s, 0.2, [1_300.0, 2_600.0], |phase| {
            0.4 * (phase - 0.5)
        });
        for blow in 0..7 {
            hammer.strike(&mut signal, start_s + 0.024 * blow as f32, 1.0, rng);
        }
    }
    signal.filter(Filter::low_pass(6_000.0)).master(1.8)
}
