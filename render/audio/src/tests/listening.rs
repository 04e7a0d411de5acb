//! Time, space and the budget.

use std::collections::HashMap;

use crumple_sim::view::{EventKind, EventQueue};
use fastrand::Rng;

use super::*;
use crate::Cue;
use crate::mix::{Bank, MAX_VOICES};
use crate::score::Maker;
use crate::synth::{Air, peak};

fn engine_of(voices: &[Voice], car: u8) -> Option<Voice> {
    let is_its =
        |voice: &Voice| matches!(voice.id, VoiceId::Loop(Maker::Engine(id), ..) if id.0 == car);
    voices
        .iter()
        .copied()
        .find(|voice| is_its(voice) && is_engine(voice))
}

/// A car that has just met a wall, and the event of that, which has not been heard.
fn unheard_impact() -> (Studio, Event) {
    let mut studio = Studio::new(&into_a_wall(18));
    let is_impact = |event: &Event| matches!(event.kind, EventKind::Impact { .. });
    let impact = (0..60).flat_map(|_| studio.step()).find(is_impact);
    (studio, impact.unwrap())
}

#[test]
fn a_hit_that_is_run_again_sounds_once() {
    let mut studio = Studio::new(&into_a_wall(18));
    let (mut queue, mut voices) = (EventQueue::default(), Vec::new());
    for is_final in [false, false, true] {
        studio.state = studio.scenario.start();
        for _ in 0..30 {
            studio.step();
            queue.simulated(&studio.state);
            if is_final {
                queue.finalised(&studio.state);
            }
            for (mark, event) in queue.drain() {
                studio.soundtrack.happened(mark, &event);
            }
            voices.extend(studio.mix(&[]));
        }
    }
    assert_eq!(strikes(&voices, Hit::Crunch).len(), 1);
}

#[test]
fn an_event_over_two_seconds_old_is_silent() {
    for (age_ticks, is_heard) in [(120, true), (121, false)] {
        let (mut studio, impact) = unheard_impact();
        (0..age_ticks).for_each(|_| _ = studio.step());
        assert_eq!(has_hit(&studio.mix(&[impact]), Hit::Crunch), is_heard);
    }
}

#[test]
fn a_seek_stops_what_rings_and_what_it_jumped_over_stays_silent() {
    let (mut studio, impact) = unheard_impact();
    assert!(studio.mix(&[impact]).iter().any(is_hit));
    studio.soundtrack.cut();
    assert!(!studio.mix(&[impact]).iter().any(is_hit));

    studio.soundtrack.cut();
    studio.state = studio.scenario.start();
    assert_eq!(strikes(&studio.hear(30), Hit::Crunch).len(), 1);
}

#[test]
fn slow_motion_is_deeper_and_pause_reverse_and_haste_are_silent() {
    let at = |speed| {
        let (mut studio, impact) = unheard_impact();
        studio.soundtrack.set_speed(speed);
        studio.mix(&[impact])
    };
    let [usual, slow] = [1.0, 0.25].map(|speed| engine_of(&at(speed), 0).unwrap().rate);
    assert_eq!(slow, 0.5 * usual);
    assert!(
        [0.0, -1.0, 4.0, f32::NAN]
            .into_iter()
            .all(|speed| at(speed).is_empty())
    );
}

#[test]
fn engines_stop_droning_when_the_match_stands_still_or_is_left() {
    let mut studio = Studio::new(FULL_THROTTLE);
    assert!(!studio.tick().is_empty());
    assert!((0..120).map(|_| studio.mix(&[])).last().unwrap().is_empty());
    assert!(!studio.tick().is_empty());
    let left = &mut Soundtrack::default();
    assert!(
        studio
            .mixer
            .mix(left, &studio.listener, &one_tick())
            .is_empty()
    );
}

#[test]
fn a_cue_needs_no_match_and_ends() {
    let (mut mixer, mut soundtrack) = (Mixer::default(), Soundtrack::default());
    soundtrack.cue(Cue::Confirm);
    let mut mix = || mixer.mix(&mut soundtrack, &Listener::default(), &one_tick());
    assert_eq!(mix()[0].clip, Clip::Cue(Cue::Confirm));
    assert!((0..60).map(|_| mix()).last().unwrap().is_empty());
}

#[test]
fn a_car_is_heard_on_its_side_and_fainter_and_duller_from_afar() {
    let voices = Studio::new("car = [{ at = [0, 0] }, { at = [8, 0] }, { at = [-40, 0] }]").tick();
    let [own, right, far_left] = [0, 1, 2].map(|car| engine_of(&voices, car).unwrap());
    assert!(own.pan == 0.0 && right.pan > 0.5 && far_left.pan < -0.5);
    assert!(own.gain > 1.5 * right.gain && right.gain > 2.0 * far_left.gain);
    assert_eq!((right.air, far_left.air), (Air::Clear, Air::Distant));
}

#[test]
fn a_far_hit_and_its_echo_arrive_at_the_speed_of_sound() {
    let (mut studio, impact) = unheard_impact();
    studio.listener.car = None;
    studio.listener.camera.translation.x = 115.0;
    let mut mixes = vec![studio.mix(&[impact])];
    mixes.extend((1..60).map(|_| studio.mix(&[])));
    for hit in [Hit::Crunch, Hit::Echo] {
        let waited = mixes.iter().position(|it| has_hit(it, hit)).unwrap();
        assert!((17..=20).contains(&waited), "{hit:?} took {waited} ticks");
    }
}

#[test]
fn the_cabin_muffles_the_outside_until_a_window_breaks() {
    let mut studio = Studio::new("car = [{ at = [0, 0] }, { at = [8, 0] }]");
    let outside = engine_of(&studio.tick(), 1).unwrap();
    studio.listener.in_cabin = true;
    let voices = studio.tick();
    assert!(voices.iter().all(|voice| voice.air == Air::Cabin));
    assert!(engine_of(&voices, 1).unwrap().gain < 0.6 * outside.gain);
    let mut frame = studio.frame();
    frame.cars[0].panes[0].phase = crumple_sim::PanePhase::Broken;
    assert_eq!(
        engine_of(&studio.mix_frame(frame, &[]), 1).unwrap().air,
        Air::Distant
    );
}

#[test]
fn the_balance_turns_down_one_kind_of_sound() {
    let mut studio = Studio::new(&into_a_wall(18));
    studio.listener.balance.engines = 0.0;
    let voices = studio.hear(30);
    assert!(
        !voices.iter().any(is_engine)
            && voices.iter().any(is_tyre)
            && has_hit(&voices, Hit::Crunch)
    );
}

#[test]
fn a_crash_that_a_hitch_held_up_still_has_its_voice_and_its_headroom() {
    let mut studio = Studio::new(&into_a_wall(56));
    let crash = (0..30)
        .map(|_| studio.tick())
        .find(|it| has_hit(it, Hit::Smash))
        .unwrap();
    let hitch = Clock {
        elapsed_s: 1.4,
        positions_s: crash.iter().map(|voice| (voice.id, 0.0)).collect(),
    };
    let after = studio
        .mixer
        .mix(&mut studio.soundtrack, &studio.listener, &hitch);
    let [before, after] = [crash, after].map(|voices| strikes(&voices, Hit::Smash)[0].gain);
    assert!((after / before - 1.0).abs() < 0.01, "{before} and {after}");
}

/// Plays one tick of voices as Kira would, and returns the highest sample in either channel.
fn render_peak(
    voices: &[Voice],
    bank: &mut Bank,
    times_s: &mut HashMap<VoiceId, f32>,
    rng: &mut Rng,
) -> f32 {
    let mut output = [[0.0_f32; 2]; 735];
    let period_s = TICK_S / output.len() as f32;
    for voice in voices {
        let recording = bank.get(voice.clip, voice.air);
        let start_s = || f32::from(recording.is_looped) * rng.f32() * recording.length_s();
        let time_s = times_s.entry(voice.id).or_insert_with(start_s);
        for [left, right] in &mut output {
            let index = (*time_s * recording.sample_rate_hz as f32) as usize;
            let sample = voice.gain * recording.samples.get(index).map_or(0.0, |it| it.left);
            *left += sample * (1.0 - voice.pan).sqrt();
            *right += sample * (1.0 + voice.pan).sqrt();
            *time_s += voice.rate * period_s;
            if recording.is_looped {
                *time_s %= recording.length_s();
            }
        }
    }
    peak(output.as_flattened())
}

#[test]
fn a_pile_up_of_24_cars_is_loud_but_keeps_its_budget_and_never_clips() {
    let mut studio = Studio::of_file("pile-up.toml");
    let (mut times_s, mut rng) = (HashMap::new(), Rng::with_seed(1));
    let (mut highest, mut most_voices) = (0.0_f32, 0);
    for _ in 0..180 {
        (0..10).for_each(|_| studio.soundtrack.cue(Cue::Score));
        let voices = studio.tick();
        assert!(engine_of(&voices, 0).is_some() || studio.frame().cars[0].health == 0.0);
        most_voices = most_voices.max(voices.len());
        highest = highest.max(render_peak(
            &voices,
            &mut studio.mixer.bank,
            &mut times_s,
            &mut rng,
        ));
    }
    assert_eq!(most_voices, MAX_VOICES);
    assert!((0.25..1.0).contains(&highest), "the peak was {highest}");
}
