//! The simulation gives the results that it gave before. `ci/processors` plays the same cases elsewhere.

use std::collections::BTreeSet;
use std::fs;

use crumple_sim::Mode;
use crumple_sim::view::Event;
use crumple_tests::golden;

use crate::lab::custom_scenario;

/// An event from each system, so that the cases cannot drift away from one unnoticed.
const WITNESSES: &str =
    "Impact PartSwinging PartDetached WheelDetached GlassCracked GlassBroken HitchBroken
    PropCreated PropChanged PropDestroyed PieceDetached Explosion LinkBroken NodeFell PaneBroken
    TreeHit TreeYielded TreeLanded TreeSettled Hazard Wrecked Respawned Reset Repaired Washed
    PlayerJoined PlayerLeft Countdown Awarded CountedOut CheckpointPassed Finished RoundOver";

#[test]
fn golden_results_are_unchanged_and_use_every_system() {
    let mut unseen: BTreeSet<_> = WITNESSES.split_whitespace().collect();
    let mut results = Vec::new();
    unseen.extend(crumple_assets::stock_arenas());
    unseen.extend(Mode::PLAYABLE.iter().map(|mode| mode.name()));
    for case in golden::cases() {
        // A match is named for its arena and its mode, which begin in lower case as no event does.
        unseen.retain(|name| !case.name.contains(name));
        let result = case.play(|state| {
            for event in Event::of(state) {
                for word in format!("{:?}", event.kind).split([' ', '(']) {
                    unseen.remove(word);
                }
            }
        });
        results.push(result.unwrap());
    }
    assert!(unseen.is_empty(), "no golden case has {unseen:?}");
    let expected = fs::read_to_string(golden::results_path()).unwrap();
    assert!(
        expected.lines().eq(&results),
        "The golden results were\n{expected}and are now\n{}\nIf that is meant, run `ci/processors --renew`. \
         If the code changed them, and not the content, raise `crumple_sim::VERSION` first.",
        results.join("\n")
    );
}

#[test]
fn a_golden_result_follows_the_physics_and_not_the_art() {
    let result = |vehicle: &str, surface: &str| {
        let text = format!(
            "ticks = 60; [[surface]]; name = 'asphalt'; grip = 0.9; drag = 0.012; {surface}
            [[wall]]; at = [0, -3]; size = [30, 3, 1]; [[car]]; vehicle = 'custom.toml'; speed_kmh = 120"
        );
        let case = golden::scenario("case", &custom_scenario(vehicle, &text));
        case.play(|_| ()).unwrap()
    };
    let plain = result("", "");
    assert_eq!(result("[sound]; rasp = 1", "sound = 'snow'"), plain);
    assert_ne!(result("[body]; drag_area = 0.701", ""), plain);
}
