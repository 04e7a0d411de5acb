//! Engines, tyres and crashes.

use crumple_assets::look::{RollingSound, Switches};
use crumple_sim::EnginePhase;

use super::*;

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
                assert!((0.6..1.6).contains(&voice.rate), "{voice:?}");
            }
        }
    }
    assert!(highest_rpm > 5_000.0);
}

#[test]
fn an_engine_cranks_and_then_catches_once_though_a_rollback_repeats_it() {
    let mut studio = Studio::new("[[car]]");
    let mut hear = |phase| {
        studio.step();
        let mut frame = studio.frame();
        frame.cars[0].engine.phase = phase;
        studio.mix_frame(frame, &[])
    };
    let cranking = hear(EnginePhase::Cranking);
    assert!(has_drone(&cranking, Drone::Starter) && !cranking.iter().any(is_engine));
    let later = [
        EnginePhase::Running,
        EnginePhase::Cranking,
        EnginePhase::Running,
    ]
    .map(hear);
    assert_eq!(strikes(&later.concat(), Hit::Catch).len(), 1);
    assert!(!has_drone(&later[2], Drone::Starter) && later[2].iter().any(is_engine));
}

#[test]
fn a_damaged_engine_knocks_and_a_wreck_stalls_and_burns() {
    assert!(!has_drone(
        &Studio::new(FULL_THROTTLE).hear(30),
        Drone::Knock
    ));
    assert!(has_drone(
        &Studio::new(&into_a_wall(70)).hear(60),
        Drone::Knock
    ));
    let mut studio = Studio::new(&into_a_wall(200));
    let crash = studio.hear(480);
    assert!(has_hit(&crash, Hit::Ignition) && has_hit(&crash, Hit::Stall));
    let after = studio.tick();
    assert!(has_drone(&after, Drone::Fire));
    assert!(!after.iter().any(|voice| is_engine(voice) || is_hit(voice)));
}

#[test]
fn a_surface_sounds_as_its_row_says_and_an_empty_row_is_silent() {
    let tyres = |column: &str| {
        let mut studio = Studio::new(&format!(
            "ground.surface = 'dirt'; [[surface]]; name = 'dirt'; grip = 0.7; drag = 0.03; {column}
            [[car]]; speed_kmh = 50; course = 45"
        ));
        let voices = studio.hear(5).into_iter().filter(is_tyre);
        voices.map(|voice| voice.clip).collect::<Vec<_>>()
    };
    let expected = [
        Clip::Roll(RollingSound::Snow),
        Clip::Skid(RollingSound::Snow),
    ];
    let heard = tyres("sound = 'snow'");
    assert!(
        expected.iter().all(|it| heard.contains(it))
            && heard.iter().all(|it| expected.contains(it))
    );
    assert_eq!(tyres(""), []);
    let own = tyres("sound = 'snow'; tyre_sound = { wash_pitch = 5000 }");
    let is_own =
        |clip: &Clip| matches!(clip, Clip::Tread { tread, .. } if tread.0.wash_pitch == 5000.0);
    assert!(!own.is_empty() && own.iter().all(is_own), "{own:?}");
}

#[test]
fn each_switch_silences_its_own_sounds_only() {
    let heard = |change: fn(&mut Switches)| {
        let mut studio = Studio::new(&into_a_wall(40));
        studio.mixer.set_stage(&studio.stage);
        let looks = studio.mixer.composer.looks.models.values_mut();
        looks.for_each(|look| change(&mut look.switches));
        let voices = studio.hear(30);
        [
            voices.iter().any(is_engine),
            voices.iter().any(is_tyre),
            has_hit(&voices, Hit::Smash),
        ]
    };
    assert_eq!(heard(|_| {}), [true, true, true]);
    assert_eq!(heard(|it| it.engine_sound = false), [false, true, true]);
    assert_eq!(heard(|it| it.rolling_sound = false), [true, false, true]);
    assert_eq!(heard(|it| it.impact_feedback = false), [true, true, false]);
}

#[test]
fn a_nudge_is_a_thud_and_a_crash_adds_folding_metal_and_an_echo() {
    let [nudge, bump, crash] = [6, 18, 56].map(|kmh| Studio::new(&into_a_wall(kmh)).hear(90));
    let gain = |voices, hit| strikes(voices, hit)[0].gain;
    assert!(0.05 < gain(&nudge, Hit::Thud) && gain(&nudge, Hit::Thud) < gain(&bump, Hit::Crunch));
    assert!(gain(&crash, Hit::Smash) > 0.4);
    for hit in [Hit::Smash, Hit::Debris, Hit::Tinkle, Hit::Echo] {
        assert!(has_hit(&crash, hit) && !has_hit(&nudge, hit), "{hit:?}");
    }
}

#[test]
fn the_same_hit_never_sounds_the_same_twice_running() {
    let mut studio = Studio::new(&into_a_wall(40));
    let events: Vec<_> = (0..20).flat_map(|_| studio.step()).collect();
    let mut voices = Vec::new();
    for _ in 0..8 {
        voices.extend(studio.mix(&events));
        (0..12).for_each(|_| _ = studio.mix(&[]));
    }
    let smashes = strikes(&voices, Hit::Smash);
    assert_eq!(smashes.len(), 8);
    assert!(
        smashes
            .windows(2)
            .all(|it| it[0].clip != it[1].clip && it[0].rate != it[1].rate)
    );
}

#[test]
fn a_roof_grinds_on_asphalt_and_ploughs_through_grass() {
    let slide = |surface| {
        Studio::new(&format!(
            "ground.surface = '{surface}'; [[car]]; roll = 180; speed_kmh = 40"
        ))
        .hear(40)
    };
    let (asphalt, grass) = (slide("asphalt"), slide("grass"));
    assert!(has_drone(&asphalt, Drone::Scrape) && !has_drone(&grass, Drone::Scrape));
    assert!(
        grass
            .iter()
            .any(|voice| voice.clip == Clip::Skid(RollingSound::Grass))
    );
}

#[test]
fn a_landing_is_heard_in_the_springs_and_the_water() {
    let voices =
        Studio::new("ground.surface = 'water'; [[car]]; height = 1; speed_kmh = 40").hear(35);
    assert!(has_hit(&voices, Hit::Springs) && has_hit(&voices, Hit::Splash));
}

#[test]
fn parts_unlatch_creak_and_tear_away_and_glass_breaks() {
    let head_on = [56, 110].map(|kmh| Studio::new(&into_a_wall(kmh)).hear(150));
    let voices = [head_on.concat(), Studio::of_file("side.toml").hear(60)].concat();
    assert!(has_drone(&voices, Drone::Creak));
    for hit in [
        Hit::Unlatch,
        Hit::Tear,
        Hit::Clatter,
        Hit::Crack,
        Hit::Shatter,
    ] {
        assert!(has_hit(&voices, hit), "{hit:?}");
    }
}
