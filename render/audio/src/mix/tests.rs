//! Listens to the mix of real simulated crashes.

use std::fmt::Write;

use crumple_assets::Scenario;
use crumple_assets::look::Switches;
use crumple_sim::view::{EventKind, EventQueue, Mark};
use crumple_sim::{Inputs, State, step};

use super::*;
use crate::Soundtrack;
use crate::synth::{Hit, SAMPLE_RATE_HZ};

const TICK_S: f32 = 1.0 / TICKS_PER_SECOND as f32;
const FULL_THROTTLE: &str = "[[car]]\nat = [0, 0]\n[[car.input]]\ntick = 0\nthrottle = 1\n";

fn into_a_wall(speed_kmh: u32) -> String {
    format!(
        "[[wall]]\nat = [0, -3]\nsize = [30, 3, 0.2]\n[[car]]\nat = [0, 0]\nspeed_kmh = {speed_kmh}\n"
    )
}

/// A scenario, heard from its first car.
struct Studio {
    scenario: Scenario,
    stage: Stage,
    state: State,
    mixer: Mixer,
}

impl Studio {
    fn new(text: &str) -> Self {
        let scenario = Scenario::parse("test", &format!("ticks = 600\n{text}")).unwrap();
        Self {
            stage: Stage::new(scenario.content()),
            state: scenario.start(),
            scenario,
            mixer: Mixer::default(),
        }
    }

    fn switch(mut self, change: impl Fn(&mut Switches)) -> Self {
        self.mixer.read_models(&self.stage);
        self.mixer
            .presentations
            .values_mut()
            .flatten()
            .for_each(|presentation| change(&mut presentation.switches));
        self
    }

    fn step(&mut self) {
        let controls = self.scenario.controls(self.state.tick());
        step(
            self.scenario.content(),
            &mut self.state,
            &Inputs {
                controls: &controls,
                commands: &[],
            },
        );
    }

    fn frame(&self) -> Frame {
        Frame::new(self.scenario.content(), &self.state)
    }

    fn mix(&mut self, events: &[Event]) -> Vec<Voice> {
        let listener = Listener {
            car: Some(CarId(0)),
            ..Listener::default()
        };
        self.mixer
            .mix(&self.stage, &self.frame(), events, &listener, TICK_S)
    }

    fn tick(&mut self) -> Vec<Voice> {
        self.step();
        self.mix(&Event::of(&self.state).collect::<Vec<_>>())
    }

    fn hear(&mut self, ticks: u32) -> Vec<Voice> {
        (0..ticks).flat_map(|_| self.tick()).collect()
    }
}

fn is_engine(voice: &Voice) -> bool {
    matches!(voice.clip, Clip::Engine { .. })
}

fn is_tyre(voice: &Voice) -> bool {
    matches!(voice.clip, Clip::Roll(_) | Clip::Skid(_))
}

fn of_hit(voices: &[Voice], wanted: Hit) -> impl Iterator<Item = &Voice> {
    voices
        .iter()
        .filter(move |voice| matches!(voice.clip, Clip::Hit { hit, .. } if hit == wanted))
}

fn loudest(voices: &[Voice], hit: Hit) -> f32 {
    of_hit(voices, hit)
        .map(|voice| voice.gain)
        .fold(0.0, f32::max)
}

#[test]
fn every_layer_of_an_engine_plays_at_its_revs() {
    let mut studio = Studio::new(FULL_THROTTLE);
    let mut highest_rpm = 0.0_f32;
    for _ in 0..240 {
        let voices = studio.tick();
        let rpm = studio.frame().cars[0].engine.rpm;
        highest_rpm = highest_rpm.max(rpm);
        assert!(voices.iter().any(is_engine));
        for voice in voices {
            if let Clip::Engine { rpm: recorded, .. } = voice.clip {
                assert!((voice.rate * f32::from(recorded) / rpm - 1.0).abs() < 0.001);
                assert!(
                    (0.5..2.0).contains(&voice.rate),
                    "stretched by {}",
                    voice.rate
                );
            }
        }
    }
    assert!(highest_rpm > 5_000.0);
}

#[test]
fn each_switch_silences_its_own_sounds_only() {
    let heard = |change: fn(&mut Switches)| {
        let voices = Studio::new(&into_a_wall(30)).switch(change).hear(30);
        [
            voices.iter().any(is_engine),
            voices.iter().any(is_tyre),
            loudest(&voices, Hit::Thud) > 0.0,
        ]
    };
    assert_eq!(heard(|_| {}), [true, true, true]);
    assert_eq!(
        heard(|switches| switches.engine_sound = false),
        [false, true, true]
    );
    assert_eq!(
        heard(|switches| switches.rolling_sound = false),
        [true, false, true]
    );
    assert_eq!(
        heard(|switches| switches.impact_feedback = false),
        [true, true, false]
    );
}

#[test]
fn a_wrecked_car_falls_silent() {
    let mut studio = Studio::new(&into_a_wall(200));
    assert!(loudest(&studio.hear(480), Hit::Wreck) > 0.0);
    assert_eq!(studio.frame().cars[0].health, 0.0);
    assert!(
        !studio
            .tick()
            .iter()
            .any(|voice| is_engine(voice) || matches!(voice.id, VoiceId::Hit(_)))
    );
}

#[test]
fn a_nudge_is_a_thud_and_a_crash_adds_folding_metal() {
    let [nudge, crash] = [6, 56].map(|speed_kmh| Studio::new(&into_a_wall(speed_kmh)).hear(90));
    assert!(loudest(&nudge, Hit::Thud) > 0.05);
    assert_eq!(loudest(&nudge, Hit::Crunch), 0.0);
    assert!(loudest(&crash, Hit::Crunch) > 0.15);
}

#[test]
fn a_hit_that_is_run_again_sounds_once() {
    let mut studio = Studio::new(&into_a_wall(30));
    let (mut queue, mut soundtrack) = (EventQueue::default(), Soundtrack::default());
    let mut impacts = 0;
    let start = studio.state.clone();
    for is_final in [false, false, true] {
        studio.state = start.clone();
        for _ in 0..20 {
            studio.step();
            queue.simulated(&studio.state);
            if is_final {
                queue.finalised(&studio.state);
            }
        }
        for (mark, event) in queue.drain() {
            impacts +=
                usize::from(mark == Mark::Final && matches!(event.kind, EventKind::Impact { .. }));
            soundtrack.happened(mark, &event);
        }
    }
    assert_eq!(impacts, 1);
    assert_eq!(
        of_hit(&studio.mix(&soundtrack.news.events), Hit::Thud).count(),
        1
    );
}

#[test]
fn an_event_over_two_seconds_old_is_silent() {
    for (age_ticks, thuds) in [(120, 1), (121, 0)] {
        let mut studio = Studio::new(&into_a_wall(30));
        let impact = (0..60).find_map(|_| {
            studio.step();
            Event::of(&studio.state).find(|event| matches!(event.kind, EventKind::Impact { .. }))
        });
        let impact = impact.unwrap();
        while studio.state.tick() < impact.tick + age_ticks {
            studio.step();
        }
        assert_eq!(of_hit(&studio.mix(&[impact]), Hit::Thud).count(), thuds);
    }
}

#[test]
fn a_car_is_heard_on_its_side_and_fainter_from_afar() {
    let voices =
        Studio::new("[[car]]\nat = [0, 0]\n[[car]]\nat = [8, 0]\n[[car]]\nat = [-40, 0]\n").tick();
    let engine = |wanted| {
        *voices
            .iter()
            .find(|voice| matches!(voice.id, VoiceId::Loop(car, _) if car == wanted))
            .unwrap()
    };
    let [own, right, far_left] = [0, 1, 2].map(|car| engine(CarId(car)));
    assert!(own.pan == 0.0 && right.pan > 0.5 && far_left.pan < -0.5);
    assert!(own.gain > 1.5 * right.gain && right.gain > 2.0 * far_left.gain);
}

#[test]
fn engines_stop_droning_when_the_match_stands_still() {
    let mut studio = Studio::new(FULL_THROTTLE);
    assert!(!studio.tick().is_empty());
    assert!((0..120).map(|_| studio.mix(&[])).last().unwrap().is_empty());
    assert!(!studio.tick().is_empty());
}

/// Plays one tick of voices as Kira would, and returns the highest sample in either channel.
fn render_peak(
    voices: &[Voice],
    bank: &mut Bank,
    positions: &mut HashMap<VoiceId, f32>,
    rng: &mut Rng,
) -> f32 {
    let mut output = [[0.0_f32; 2]; (SAMPLE_RATE_HZ / TICKS_PER_SECOND) as usize];
    for voice in voices {
        let signal = &bank.get(voice.clip).signal;
        let start = || {
            if signal.is_looped() {
                rng.f32() * signal.samples().len() as f32
            } else {
                0.0
            }
        };
        let position = positions.entry(voice.id).or_insert_with(start);
        for [left, right] in &mut output {
            let sample = voice.gain * signal.samples().get(*position as usize).unwrap_or(&0.0);
            *left += sample * (1.0 - voice.pan).sqrt();
            *right += sample * (1.0 + voice.pan).sqrt();
            *position += voice.rate;
            if signal.is_looped() {
                *position %= signal.samples().len() as f32;
            }
        }
    }
    crate::synth::peak(output.as_flattened())
}

#[test]
fn a_pile_up_of_24_cars_is_loud_but_keeps_its_budget_and_never_clips() {
    let mut text = String::new();
    for index in 0..24 {
        let (heading_deg, radius_m) =
            (index as f32 * 15.0 - 180.0, 14.0 + 6.0 * (index % 2) as f32);
        let (x, z) = (
            radius_m * heading_deg.to_radians().sin(),
            radius_m * heading_deg.to_radians().cos(),
        );
        writeln!(
            text,
            "[[car]]\nat = [{x:.2}, {z:.2}]\nheading = {heading_deg}\nspeed_kmh = 70"
        )
        .unwrap();
        text.push_str("[[car.input]]\ntick = 0\nthrottle = 1\n");
    }
    let mut studio = Studio::new(&text);
    let (mut positions, mut rng) = (HashMap::new(), Rng::with_seed(1));
    let (mut highest, mut most_voices) = (0.0_f32, 0);
    for _ in 0..180 {
        let voices = studio.tick();
        most_voices = most_voices.max(voices.len());
        highest = highest.max(render_peak(
            &voices,
            &mut studio.mixer.bank,
            &mut positions,
            &mut rng,
        ));
    }
    assert_eq!(most_voices, LOOP_BUDGET + HIT_BUDGET);
    assert!((0.25..1.0).contains(&highest), "the peak was {highest}");
}
