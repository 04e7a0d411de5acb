//! Glass.

use fastrand::Rng;

use super::filter::Filter;
use super::gesture::{Object, Shower, crackle};
use super::signal::{Signal, between};

/// A pane cracking.
pub(super) fn crack(rng: &mut Rng) -> Signal {
    let blank = Signal::once(0.35);
    let splits = Shower {
        count: 26,
        spread_s: 0.04,
        pitch_hz: [2_400.0, 7_500.0],
        decay_s: [0.001, 0.006],
    };
    let splits = splits.over(&blank, rng);
    let snap = crackle(&blank, 5, 0.03, rng).filter(Filter::band_pass(4_500.0, 0.7));
    blank.with(1.0, splits).with(0.8, snap).master(1.8)
}

/// A pane bursting, and its shards coming down.
pub(super) fn shatter(rng: &mut Rng) -> Signal {
    let blank = Signal::once(1.5);
    let pop = blank.band(500.0, 1.0, rng).decay(0.015);
    let spray = crackle(&blank, 90, 0.07, rng).filter(Filter::band_pass(5_200.0, 0.9));
    let shards = Shower {
        count: 120,
        spread_s: 0.12,
        pitch_hz: [2_200.0, 8_000.0],
        decay_s: [0.005, 0.05],
    };
    let (shards, rain) = (shards.over(&blank, rng), rain(&blank, 18, rng));
    let burst = blank.with(0.6, pop).with(1.0, spray).with(0.9, shards);
    burst.with(0.45, rain.delayed(0.3)).master(1.9)
}

/// A few small pieces: a headlamp or a bottle.
pub(super) fn tinkle(rng: &mut Rng) -> Signal {
    let blank = Signal::once(0.9);
    let pop = crackle(&blank, 10, 0.02, rng).filter(Filter::band_pass(4_200.0, 1.2));
    let rain = rain(&blank, 7, rng);
    blank.with(0.8, pop).with(1.0, rain).master(1.5)
}

fn rain(blank: &Signal, shards: u8, rng: &mut Rng) -> Signal {
    let mut signal = blank.clone();
    for _ in 0..shards {
        let shard = Object {
            pitch_hz: between(2_400.0, 6_500.0, rng),
            modes: &[1.0, 1.58, 2.2],
            decay_s: between(0.01, 0.04, rng),
        };
        shard.bounce(&mut signal, 0.35 * blank.length_s() * rng.f32(), rng);
    }
    signal
}
