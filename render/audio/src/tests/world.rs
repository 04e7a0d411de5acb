//! Props, trees and hazards.

use super::*;

#[test]
fn each_prop_breaks_with_the_sound_of_its_material() {
    for (kind, hit) in [
        ("crate", Hit::Splinter),
        ("wall", Hit::Rubble),
        ("window", Hit::Shatter),
        ("cone", Hit::Plastic),
        ("tyre-stack", Hit::Rubber),
        ("hay-bale", Hit::Straw),
        ("drum", Hit::Drum),
        ("skip", Hit::Clang),
        ("barrel", Hit::Blast),
        ("tree", Hit::Timber),
    ] {
        let text = format!("[[prop]]; kind = '{kind}'; at = [0, -5]; [[car]]; speed_kmh = 90");
        let voices = Studio::new(&text).hear(25);
        assert!(has_hit(&voices, hit), "{kind}");
        assert_eq!(has_hit(&voices, Hit::Blast), kind == "barrel");
    }
}

#[test]
fn a_tree_that_stands_only_shakes() {
    let voices =
        Studio::new("[[prop]]; kind = 'tree'; at = [0, -3]; [[car]]; speed_kmh = 12").hear(40);
    assert!(has_hit(&voices, Hit::Leaves) && !has_hit(&voices, Hit::Timber));
}

#[test]
fn a_press_pumps_and_meets_its_stop_once_a_stroke() {
    let voices =
        Studio::new("[[prop]]; kind = 'press'; at = [8, 0]; hazard.period = 4; [[car]]").hear(480);
    assert!(has_drone(&voices, Drone::Hydraulics));
    assert_eq!(strikes(&voices, Hit::Clang).len(), 2);
}

#[test]
fn an_arm_hums_and_a_ball_creaks() {
    for (kind, drone) in [("arm", Drone::Motor), ("ball", Drone::Creak)] {
        let mut studio = Studio::new(&format!(
            "[[prop]]; kind = '{kind}'; at = [0, -14]; [[car]]"
        ));
        assert!(has_drone(&studio.hear(90), drone), "{kind}");
    }
}
