//! The arena itself: its weather, its birds, its crowd and its machines.

use std::f32::consts::TAU;

use fastrand::Rng;

use super::filter::Filter;
use super::signal::{Signal, between};

/// Air rushing past: a breeze when it is played slowly.
pub(super) fn wind(rng: &mut Rng) -> Signal {
    let blank = Signal::looped(6.0);
    let mut wind = blank.clone();
    for (centre_hz, sharpness, level) in [(130.0, 0.7, 1.0), (480.0, 1.2, 0.7), (1_300.0, 1.0, 0.3)]
    {
        let gusts = blank.wander(2.0, rng);
        let band = blank.band(centre_hz, sharpness, rng);
        wind = wind.with(level, band.modulate(&gusts, |gust| 1.0 + 0.45 * gust));
    }
    wind.master(1.4)
}

/// A few songbirds, each repeating a figure of its own.
pub(super) fn birds(rng: &mut Rng) -> Signal {
    const LOOP_S: f32 = 11.0;
    const BIRDS: u8 = 7;
    let mut song = Signal::looped(LOOP_S);
    for bird in 0..BIRDS {
        let (pitch_hz, bend) = (between(2_300.0, 4_200.0, rng), between(0.65, 1.45, rng));
        let (note_s, gain) = (between(0.04, 0.14, rng), between(0.25, 1.0, rng));
        let mut at_s = LOOP_S * (f32::from(bird) + rng.f32()) / f32::from(BIRDS);
        for _ in 0..rng.u8(2..8) {
            let from_hz = pitch_hz * between(0.93, 1.07, rng);
            let wave = |phase: f32| gain * (TAU * phase).sin();
            song.glide(at_s, note_s, [from_hz, from_hz * bend], wave);
            at_s += note_s * between(1.3, 2.0, rng);
        }
    }
    song.echo(0.11, 0.25, 4_000.0).master(1.0)
}

/// Many throats and their breath, shaped by the resonances of one vowel.
fn voices(blank: &Signal, cries: Signal, formants_hz: [f32; 3], rng: &mut Rng) -> Signal {
    let throats = blank.clone().with(1.0, cries).with(0.4, blank.noise(rng));
    let mut vowel = blank.clone();
    for (formant_hz, level) in formants_hz.into_iter().zip([1.0, 0.65, 0.2]) {
        let formant = throats.clone().filter(Filter::band_pass(formant_hz, 2.6));
        vowel = vowel.with(level, formant);
    }
    vowel.filter(Filter::low_pass(3_400.0))
}

fn cry(signal: &mut Signal, at_s: f32, length_s: f32, pitch_hz: f32, rng: &mut Rng) {
    let (to_hz, gain) = (pitch_hz * between(0.75, 1.3, rng), between(0.2, 1.0, rng));
    signal.glide(at_s, length_s, [pitch_hz, to_hz], |phase| {
        gain * (phase - 0.5)
    });
}

/// A grandstand's chatter.
pub(super) fn crowd(rng: &mut Rng) -> Signal {
    const LOOP_S: f32 = 5.0;
    let blank = Signal::looped(LOOP_S);
    let mut crowd = blank.clone();
    for vowel in [
        [700.0, 1_150.0, 2_600.0],
        [430.0, 850.0, 2_400.0],
        [480.0, 1_800.0, 2_600.0],
    ] {
        let mut cries = blank.clone();
        for _ in 0..130 {
            let (length_s, pitch_hz) = (between(0.1, 0.45, rng), between(110.0, 330.0, rng));
            cry(&mut cries, LOOP_S * rng.f32(), length_s, pitch_hz, rng);
        }
        crowd = crowd.with(1.0, voices(&blank, cries, vowel, rng));
    }
    crowd.echo(0.083, 0.35, 2_000.0).master(1.3)
}

/// A grandstand on its feet: a roar, some whistles, and applause.
pub(super) fn cheer(rng: &mut Rng) -> Signal {
    let blank = Signal::once(3.6);
    let (mut cries, mut whistles, mut claps) = (blank.clone(), blank.clone(), blank.clone());
    for _ in 0..110 {
        let (at_s, length_s) = (between(0.02, 1.8, rng), between(0.6, 1.8, rng));
        cry(&mut cries, at_s, length_s, between(190.0, 560.0, rng), rng);
    }
    for _ in 0..4 {
        let pitch_hz = between(1_900.0, 2_600.0, rng);
        let wave = |phase: f32| (TAU * phase).sin();
        whistles.glide(
            between(0.4, 1.8, rng),
            0.4,
            [pitch_hz, 1.25 * pitch_hz],
            wave,
        );
    }
    for _ in 0..420 {
        claps.burst(0.5 + 3.0 * rng.f32(), 0.003, between(0.2, 1.0, rng), rng);
    }
    let roar = voices(&blank, cries, [760.0, 1_250.0, 2_700.0], rng).swell(0.12, 1.6);
    let claps = claps
        .filter(Filter::band_pass(1_600.0, 1.0))
        .swell(0.9, 1.2);
    (blank.with(1.0, roar).with(0.08, whistles).with(0.4, claps))
        .echo(0.097, 0.3, 2_000.0)
        .master(1.5)
}

/// A steady note, driven until it buzzes.
fn buzz(blank: &Signal, pitch_hz: f32, drive: f32, rng: &mut Rng) -> Signal {
    let drift = blank.wander(12.0, rng);
    let note = drift.map(|_, drift| pitch_hz * (1.0 + 0.008 * drift));
    note.oscillate()
        .map(|_, wave| (drive * (wave + 0.3)).tanh())
}

/// A big electric motor, and the chain that it drives.
pub(super) fn motor(rng: &mut Rng) -> Signal {
    const LINKS: u8 = 18;
    let blank = Signal::looped(2.0);
    let mut chain = blank.clone();
    for link in 0..LINKS {
        let at_s = blank.length_s() * f32::from(link) / f32::from(LINKS);
        for pitch_hz in [310.0, 740.0, 1_480.0] {
            chain.ring(at_s, pitch_hz, 0.012, between(0.4, 1.0, rng));
        }
    }
    let (hum, gears) = (buzz(&blank, 50.0, 5.0, rng), buzz(&blank, 385.0, 1.5, rng));
    let bearings = blank.rumble(400.0, rng);
    let machine = blank.with(0.6, hum).with(0.12, gears).with(0.6, bearings);
    machine.with(0.6, chain).master(1.4)
}

/// A pump, and oil forced through a valve.
pub(super) fn hydraulics(rng: &mut Rng) -> Signal {
    let blank = Signal::looped(2.0);
    let (pump, whine) = (buzz(&blank, 145.0, 6.0, rng), buzz(&blank, 870.0, 1.5, rng));
    let oil = blank.band(2_600.0, 1.2, rng);
    blank
        .with(0.7, pump)
        .with(0.2, whine)
        .with(0.55, oil)
        .master(1.4)
}
