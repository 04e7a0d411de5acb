use std::f32::consts::TAU;

use crumple_assets::look::VehicleSound;

use super::signal::SAMPLE_RATE_HZ;
use super::*;

fn engine(cylinders: u8, rpm: u16, load: Load) -> Clip {
    let mut sound = VehicleSound::default();
    sound.cylinders = cylinders;
    let timbre = Timbre::from(&sound);
    Clip::Engine { timbre, rpm, load }
}

/// The amplitude of one frequency in a recording.
fn amplitude(signal: &Signal, hz: f32) -> f32 {
    let turn = f64::from(TAU * hz) / f64::from(SAMPLE_RATE_HZ);
    let (mut real, mut imaginary) = (0.0, 0.0);
    for (index, &sample) in signal.samples().iter().enumerate() {
        let (sin, cos) = (turn * index as f64).sin_cos();
        real += f64::from(sample) * cos;
        imaginary += f64::from(sample) * sin;
    }
    2.0 * real.hypot(imaginary) as f32 / signal.samples().len() as f32
}

/// A click is a kink: the second difference across the seam must be one that the loop is full of anyway.
#[test]
fn loops_are_as_smooth_at_the_seam_as_inside() {
    let engines = [
        engine(4, 850, Load::Coasting),
        engine(8, 2_600, Load::Pulling),
        engine(6, 6_500, Load::Pulling),
    ];
    let loops = Clip::common().filter(|clip| !matches!(clip, Clip::Hit { .. }));
    for clip in loops.chain(engines) {
        let signal = clip.record();
        assert!(signal.is_looped(), "{clip:?}");
        for air in [Air::Clear, Air::Distant, Air::Cabin] {
            let (samples, _) = air.carry(&signal);
            let seam = [&samples[samples.len() - 2..], &samples[..2]].concat();
            assert!(
                worst_kink(&seam) < 0.8 * worst_kink(&samples),
                "{clip:?} {air:?}"
            );
        }
    }
}

fn worst_kink(samples: &[f32]) -> f32 {
    let kinks = samples.windows(3).map(|at| at[0] - 2.0 * at[1] + at[2]);
    peak(&kinks.collect::<Vec<_>>())
}

#[test]
fn a_cabin_keeps_the_bass_and_takes_the_treble() {
    let kept = |hz| {
        let tone = Signal::looped(0.2).map(|_, _| hz).oscillate();
        peak(&Air::Cabin.carry(&tone).0)
    };
    assert!(kept(100.0) > 0.95 && kept(3_000.0) < 0.03);
}

#[test]
fn hits_end_in_silence_and_their_takes_differ() {
    for &hit in Hit::ALL {
        let [first, second] = [0, 1].map(|take| Clip::Hit { hit, take }.record());
        let samples = first.samples();
        assert!(samples.iter().all(|sample| sample.is_finite()), "{hit:?}");
        assert_eq!(peak(samples), 1.0, "{hit:?}");
        assert!(peak(&samples[samples.len() - 10..]) < 0.001, "{hit:?}");
        assert_ne!(samples, second.samples(), "{hit:?}");
    }
}

#[test]
fn an_engine_sounds_at_its_firing_rate() {
    for (cylinders, rpm) in [(4, 1_500), (4, 6_000), (6, 3_000), (8, 2_000)] {
        let signal = engine(cylinders, rpm, Load::Pulling).record();
        let firing_hz = f32::from(rpm) / 120.0 * f32::from(cylinders);
        let (on, off) = (
            amplitude(&signal, firing_hz),
            amplitude(&signal, 1.06 * firing_hz),
        );
        assert!(
            on > 0.1 && on > 8.0 * off,
            "{cylinders} cylinders at {rpm}: {on} against {off}"
        );
    }
}

#[test]
fn engines_at_the_limits_of_a_file_are_finite() {
    for (cylinders, exhaust, share, rpm) in [
        (1, 30.0, 0.0, 100),
        (16, 400.0, 1.0, 20_000),
        (1, 400.0, 1.0, 20_000),
    ] {
        let mut sound = VehicleSound::default();
        (sound.cylinders, sound.exhaust) = (cylinders, exhaust);
        (sound.roughness, sound.rasp, sound.clatter) = (share, share, share);
        let timbre = Timbre::from(&sound);
        let signal = Clip::Engine {
            timbre,
            rpm,
            load: Load::Pulling,
        }
        .record();
        assert!(
            signal.samples().iter().all(|sample| sample.abs() <= 1.0),
            "{timbre:?}"
        );
    }
}
