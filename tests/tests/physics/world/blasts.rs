//! Explosions.

use crumple_sim::view::{EventKind, Frame};
use crumple_sim::{Command, Driver, Mode, PropId, SeatId, Setup, State};

use super::yard::*;

const BARREL: &str = "ticks = 180; [[prop]]; kind = 'barrel'; at = [0, 0]";

fn set_off(text: &str) -> Run {
    commanded(text, &[at_tick(30, 0, impact(999))])
}

fn explosions(run: &Run) -> Vec<u32> {
    ticks_of(run, |kind| matches!(kind, EventKind::Explosion { .. }))
}

#[test]
fn a_prop_explodes_only_if_both_radius_and_damage_are_positive() {
    for (radius, damage, expected) in [(5, 250, 1), (0, 250, 0), (5, 0, 0)] {
        let run = set_off(&format!(
            "{BARREL}; explosion = {{ radius = {radius}, damage = {damage} }}"
        ));
        assert_eq!(explosions(&run).len(), expected);
        tick_of(&run, EventKind::PropDestroyed { prop: FIRST });
    }
}

#[test]
fn barrels_3_m_apart_go_off_one_by_one_even_round_corners_and_one_6_m_away_does_not() {
    let chain = [[3, 0], [3, 3], [6, 3], [9, 3], [-6, 0]]
        .map(|at| format!("[[prop]]; kind = 'barrel'; at = {at:?}"));
    let run = set_off(&format!("{BARREL}; {}", chain.join(";")));
    let ticks = explosions(&run);
    // Each fuse burns for 12 ticks, the first of them the tick of the blast.
    assert!(
        ticks.len() == 5 && ticks[1] == ticks[0] + 11 && ticks[4] >= ticks[0] + 33,
        "{ticks:?}"
    );
    assert_eq!(
        run.count(|kind| kind == EventKind::Explosion { prop: PropId(5) }),
        0
    );
}

#[test]
fn a_blast_pushes_dents_and_hurts_a_car_the_more_the_nearer_it_is() {
    let [near, far, clear] =
        [2, 4, 7].map(|x| set_off(&format!("{BARREL}; [[car]]; at = [{x}, 0]")));
    assert_within("thrown at", near.at(31).velocity_mps[0], 2.0..8.0);
    assert_within("dent", near.end().crush.left, 0.1..0.5);
    assert!(
        far.at(31).velocity_mps[0] < near.at(31).velocity_mps[0]
            && deepest(far.end()) < deepest(near.end())
    );
    assert!(near.end().health < far.end().health && far.end().health < 1.0);
    assert_eq!((clear.end().health, deepest(clear.end())), (1.0, 0.0));
}

#[test]
fn a_blast_damages_rooted_props_and_links_unless_scenery_shields_them() {
    let wall = "[[wall]]; at = [0, -1]; size = [6, 3, 0.2]";
    let run = set_off(&format!(
        "{BARREL}; [[prop]]; kind = 'fence'; at = [0, 0]; grid = [1, 2]; spacing = [0, 4]; {wall}"
    ));
    let destroyed =
        |prop| run.count(|kind| kind == EventKind::PropDestroyed { prop: PropId(prop) });
    assert_eq!([destroyed(1), destroyed(2)], [0, 1]);

    let run = set_off(&format!(
        "{BARREL}; [[prop]]; kind = 'walkway'; at = [1.5, 0]; health = 5000"
    ));
    assert!(run.count(|kind| matches!(kind, EventKind::NodeFell { .. })) >= 3);
    assert_eq!(
        run.count(|kind| matches!(kind, EventKind::PropDestroyed { .. })),
        1
    );
}

#[test]
fn the_rules_soften_a_protected_cars_hit_so_that_it_sets_nothing_off() {
    let text = "[[prop]]; kind = 'barrel'; at = [0, -3.6]; toughness = 0.1; [[car]]";
    let scenario = scenario(text);
    let (content, vehicle) = (scenario.content(), scenario.content().vehicles()[0].hash());
    let mut state = State::new(content, &Setup::new(Mode::Free));
    state.apply(
        content,
        &Command::Seat {
            seat: SeatId(0),
            name: "New".into(),
            vehicle,
            driver: Driver::Player,
        },
    );
    let controls = [crumple_sim::Controls {
        throttle: 127,
        ..Default::default()
    }];
    let health = |state: &State| {
        Frame::new(content, state)
            .prop(FIRST)
            .and_then(|prop| prop.health)
    };
    while health(&state).is_none_or(|health| health == 60) {
        assert!(state.tick() < 120, "the car took too long to get there");
        crumple_sim::step(
            content,
            &mut state,
            &crumple_sim::Inputs {
                controls: &controls,
                commands: &[],
            },
        );
    }
    assert_eq!(health(&state), Some(1));
}
