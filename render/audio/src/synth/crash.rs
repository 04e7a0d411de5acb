//! The layers of a crash, and things breaking.

use fastrand::Rng;

use super::filter::Filter;
use super::signal::{Signal, between, signed};

/// A sound that plays once.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Hit {
    /// The weight of a car arriving.
    Thud,
    /// A body panel struck.
    Panel,
    /// Sheet metal folding.
    Crunch,
    /// Trim and bolts raining down afterwards.
    Debris,
    /// A latch bursting and a hinge creaking.
    Unlatch,
    /// Metal tearing away.
    Tear,
    /// A pane cracking.
    Crack,
    /// A pane bursting.
    Shatter,
    /// An engine's last breath.
    Wreck,
}

impl Hit {
    pub(super) const ALL: [Self; 9] = [
        Self::Thud,
        Self::Panel,
        Self::Crunch,
        Self::Debris,
        Self::Unlatch,
        Self::Tear,
        Self::Crack,
        Self::Shatter,
        Self::Wreck,
    ];
}

pub(super) fn hit(hit: Hit, rng: &mut Rng) -> Signal {
    match hit {
        Hit::Thud => thud(rng),
        Hit::Panel => panel(rng),
        Hit::Crunch => crunch(rng),
        Hit::Debris => debris(rng),
        Hit::Unlatch => unlatch(rng),
        Hit::Tear => tear(rng),
        Hit::Crack => crack(rng),
        Hit::Shatter => shatter(rng),
        Hit::Wreck => wreck(rng),
    }
}

/// Many small things of one kind being struck, thickly at first and then thinning out.
struct Shower {
    count: u32,
    /// The mean wait for a strike.
    spread_s: f32,
    pitch_hz: [f32; 2],
    decay_s: [f32; 2],
}

impl Shower {
    fn over(&self, blank: &Signal, rng: &mut Rng) -> Signal {
        let mut signal = blank.clone();
        for _ in 0..self.count {
            let wait = -(1.0 - rng.f32()).ln();
            let gain = between(0.15, 1.0, rng) / (1.0 + wait);
            let pitch_hz = between(self.pitch_hz[0], self.pitch_hz[1], rng);
            let decay_s = between(self.decay_s[0], self.decay_s[1], rng);
            // An overtone out of tune is what tells metal and glass from a string.
            signal.ring(wait * self.spread_s, pitch_hz, decay_s, gain);
            signal.ring(
                wait * self.spread_s,
                pitch_hz * between(1.3, 1.9, rng),
                0.6 * decay_s,
                0.6 * gain,
            );
        }
        signal
    }
}

/// Snaps of noise that thin out like a [`Shower`].
fn crackle(blank: &Signal, count: u32, spread_s: f32, rng: &mut Rng) -> Signal {
    let mut signal = blank.clone();
    signal.burst(0.0, 0.008, 1.0, rng);
    for _ in 0..count {
        let wait = -(1.0 - rng.f32()).ln();
        let gain = between(0.1, 1.0, rng) / (1.0 + wait);
        signal.burst(wait * spread_s, between(0.001, 0.009, rng), gain, rng);
    }
    signal
}

/// A low note that drops in pitch as it dies.
fn boom(blank: &Signal, pitch_hz: f32, decay_s: f32) -> Signal {
    blank
        .clone()
        .map(|time_s, _| pitch_hz * (1.0 + 1.6 * (-time_s / 0.025).exp()))
        .oscillate()
        .decay(decay_s)
}

fn thud(rng: &mut Rng) -> Signal {
    let blank = Signal::once(0.55);
    let body = boom(&blank, between(48.0, 62.0, rng), 0.085);
    let air = blank.noise(rng).filter(Filter::low_pass(320.0)).decay(0.06);
    let slap = blank
        .noise(rng)
        .filter(Filter::band_pass(700.0, 0.8))
        .decay(0.012);
    blank
        .with(1.0, body)
        .with(0.9, air)
        .with(0.45, slap)
        .master(1.8)
}

fn panel(rng: &mut Rng) -> Signal {
    let blank = Signal::once(0.6);
    let skin = Shower {
        count: 16,
        spread_s: 0.004,
        pitch_hz: [130.0, 700.0],
        decay_s: [0.025, 0.085],
    };
    let edge = Shower {
        count: 24,
        spread_s: 0.012,
        pitch_hz: [700.0, 3_000.0],
        decay_s: [0.008, 0.04],
    };
    let slap = crackle(&blank, 6, 0.025, rng).filter(Filter::band_pass(1_400.0, 0.6));
    blank
        .clone()
        .with(1.0, skin.over(&blank, rng))
        .with(0.6, edge.over(&blank, rng))
        .with(0.7, slap)
        .master(2.0)
}

fn crunch(rng: &mut Rng) -> Signal {
    let blank = Signal::once(1.3);
    let folds = Shower {
        count: 110,
        spread_s: 0.13,
        pitch_hz: [160.0, 900.0],
        decay_s: [0.008, 0.04],
    };
    let creases = Shower {
        count: 220,
        spread_s: 0.16,
        pitch_hz: [800.0, 4_200.0],
        decay_s: [0.002, 0.014],
    };
    let snaps = crackle(&blank, 150, 0.14, rng)
        .filter(Filter::high_pass(500.0))
        .filter(Filter::low_pass(5_500.0));
    let metal = blank
        .clone()
        .with(1.0, folds.over(&blank, rng))
        .with(0.7, creases.over(&blank, rng));
    metal
        .with(0.9, snaps)
        .echo(0.137, 0.22, 1_500.0)
        .master(3.0)
}

fn debris(rng: &mut Rng) -> Signal {
    const FALL_S: f32 = 0.3;
    let mut signal = Signal::once(1.6);
    for _ in 0..9 {
        let pitch_hz = between(700.0, 4_200.0, rng);
        let decay_s = between(0.006, 0.035, rng);
        let (mut at_s, mut hop_s, mut gain) = (
            FALL_S + 0.4 * rng.f32(),
            between(0.1, 0.28, rng),
            between(0.3, 1.0, rng),
        );
        for _bounce in 0..6 {
            signal.ring(at_s, pitch_hz, decay_s, gain);
            signal.ring(at_s, pitch_hz * 2.32, 0.5 * decay_s, 0.5 * gain * rng.f32());
            signal.burst(at_s, 0.001, 0.5 * gain, rng);
            (at_s, hop_s, gain) = (at_s + hop_s, 0.62 * hop_s, 0.6 * gain);
        }
    }
    signal.master(1.2)
}

/// Metal that sticks and slips, at a rate that glides from one figure to another.
fn groan(blank: &Signal, [from_hz, to_hz]: [f32; 2], length_s: f32, rng: &mut Rng) -> Signal {
    let modes_hz = [
        between(380.0, 520.0, rng),
        between(900.0, 1_300.0, rng),
        between(1_900.0, 2_700.0, rng),
    ];
    let mut signal = blank.clone();
    let mut at_s = 0.0;
    while at_s < length_s {
        let progress = at_s / length_s;
        for pitch_hz in modes_hz {
            signal.ring(at_s, pitch_hz, 0.005, (progress * (1.0 - progress)).sqrt());
        }
        at_s += (1.0 + 0.06 * signed(rng)) / (from_hz + (to_hz - from_hz) * progress);
    }
    signal
}

fn unlatch(rng: &mut Rng) -> Signal {
    let blank = Signal::once(0.65);
    let latch = Shower {
        count: 10,
        spread_s: 0.015,
        pitch_hz: [300.0, 2_400.0],
        decay_s: [0.006, 0.025],
    };
    let hinge = groan(&blank, [50.0, between(110.0, 190.0, rng)], 0.55, rng);
    blank
        .clone()
        .with(1.0, latch.over(&blank, rng))
        .with(0.4, hinge)
        .master(1.6)
}

fn tear(rng: &mut Rng) -> Signal {
    let blank = Signal::once(1.0);
    let rip = groan(&blank, [between(260.0, 380.0, rng), 70.0], 0.32, rng);
    let welds = crackle(&blank, 30, 0.09, rng).filter(Filter::band_pass(2_600.0, 0.7));
    let twang = Shower {
        count: 7,
        spread_s: 0.1,
        pitch_hz: [220.0, 1_300.0],
        decay_s: [0.06, 0.13],
    };
    blank
        .clone()
        .with(1.0, rip)
        .with(0.9, welds)
        .with(0.6, twang.over(&blank, rng))
        .master(2.0)
}

fn crack(rng: &mut Rng) -> Signal {
    let blank = Signal::once(0.35);
    let splits = Shower {
        count: 26,
        spread_s: 0.04,
        pitch_hz: [2_400.0, 7_500.0],
        decay_s: [0.001, 0.006],
    };
    let snap = crackle(&blank, 5, 0.03, rng).filter(Filter::high_pass(2_200.0));
    blank
        .clone()
        .with(1.0, splits.over(&blank, rng))
        .with(0.8, snap)
        .master(1.8)
}

fn shatter(rng: &mut Rng) -> Signal {
    let blank = Signal::once(1.6);
    let pop = blank
        .noise(rng)
        .filter(Filter::band_pass(500.0, 1.0))
        .decay(0.015);
    let spray = crackle(&blank, 90, 0.08, rng).filter(Filter::band_pass(5_200.0, 0.9));
    let shards = Shower {
        count: 130,
        spread_s: 0.26,
        pitch_hz: [2_600.0, 8_500.0],
        decay_s: [0.005, 0.045],
    };
    blank
        .clone()
        .with(0.6, pop)
        .with(1.0, spray)
        .with(0.9, shards.over(&blank, rng))
        .master(1.8)
}

fn wreck(rng: &mut Rng) -> Signal {
    let blank = Signal::once(2.2);
    let blast = blank.noise(rng).filter(Filter::low_pass(240.0)).decay(0.25);
    let steam = blank
        .noise(rng)
        .filter(Filter::band_pass(4_200.0, 1.2))
        .map(|time_s, hiss| hiss * time_s)
        .decay(0.36);
    let settling = groan(&blank, [60.0, 18.0], 1.3, rng);
    blank
        .clone()
        .with(1.0, boom(&blank, 40.0, 0.2))
        .with(1.0, blast)
        .with(0.16, steam)
        .with(0.14, settling)
        .master(2.0)
}
