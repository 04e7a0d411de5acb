//! Each of a vehicle's switches turns off one thing, and leaves the rest.

use crumple_assets::look::Presentation;
use crumple_sim::view::EventKind;
use crumple_sim::{PanePhase, PartPhase};

use crate::lab::*;

/// A hard side hit on a pole, then a nudge against it.
fn crash_without(switch: &str) -> Run {
    let text = "ticks = 120; [[pole]]; at = [-1.1, -0.1]; diameter = 0.5; [[car]]; vehicle = 'custom.toml'; speed_kmh = 36; course = 90";
    Run::of(
        &custom_scenario(&format!("[switches]; {switch} = false"), text),
        &[],
    )
}

/// Whether it has dents, loose parts and broken glass, and cells that have moved.
fn signs(run: &Run) -> [bool; 4] {
    let car = run.end();
    [
        car.lattice.is_damaged(),
        car.parts
            .iter()
            .any(|part| part.phase != PartPhase::Latched),
        car.panes.iter().any(|pane| pane.phase != PanePhase::Whole),
        car.cells != run.at(0).cells,
    ]
}

#[test]
fn each_switch_of_the_simulation_turns_off_its_own_damage() {
    for (switch, expected) in [
        ("engine_sound", [true, true, true, true]),
        ("dents", [false, false, false, false]),
        ("hinged_parts", [true, false, true, true]),
        ("glass", [true, true, false, true]),
        ("deform_collision", [true, true, true, false]),
    ] {
        let run = crash_without(switch);
        assert_eq!(signs(&run), expected, "without {switch}");
        assert!(
            run.end().health < 0.9
                && run.count(|kind| matches!(kind, EventKind::Impact { .. })) > 0
        );
        assert!(
            run.end().centre_of_mass[0] > -0.65,
            "without {switch} it went through the pole"
        );
    }
}

#[test]
fn without_dents_scraping_strips_no_paint() {
    let slide = "ticks = 60; [[car]]; vehicle = 'custom.toml'; roll = 180; speed_kmh = 30";
    assert!(
        !Run::of(&custom_scenario("[switches]; dents = false", slide), &[])
            .end()
            .lattice
            .is_damaged()
    );
}

#[test]
fn each_switch_of_presentation_reaches_the_look_and_changes_no_physics() {
    let names = [
        "impact_feedback",
        "tyre_deformation",
        "rolling_sound",
        "rolling_effects",
        "engine_sound",
    ];
    let runs = names.map(crash_without);
    for (off, run) in runs.iter().enumerate() {
        let on = Presentation::decode(&run.stage.models[0].look)
            .unwrap()
            .switches;
        let switches = [
            on.impact_feedback,
            on.tyre_deformation,
            on.rolling_sound,
            on.rolling_effects,
            on.engine_sound,
        ];
        assert_eq!(switches, [0, 1, 2, 3, 4].map(|index| index != off));
        assert_eq!(run.end().pose, runs[0].end().pose);
    }
}
