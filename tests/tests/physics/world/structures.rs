//! Support, links, anchors and collapse.

use crumple_sim::view::EventKind;
use crumple_sim::{PropChange, PropId, PropPhase};

use super::yard::*;

/// An anchored pier and a chain of decks, with `more` for the structure.
fn chain(decks: u16, more: &str) -> String {
    let deck = |n: u16| {
        format!(
            "{{ name = 'n{n}', kind = 'deck', height = 2.6, at = [{}, 0] }}",
            (n - 1) * 4
        )
    };
    let link = |n: u16| format!("{{ between = ['n{}', 'n{n}'] }}", n - 1);
    let [nodes, links] = [&deck as &dyn Fn(u16) -> String, &link]
        .map(|table| (1..=decks).map(table).collect::<Vec<_>>().join(", "));
    format!(
        "ticks = 60; [[prop]]; at = [0, 0]; node = [{{ name = 'n0', kind = 'pier', anchored = true }}, {nodes}]; link = [{links}]; {more}"
    )
}

/// The tick and number of each node that fell.
fn falls(run: &Run) -> Vec<(u32, u16)> {
    let fall = |event: &crumple_sim::view::Event| match event.kind {
        EventKind::NodeFell { prop } => Some((event.tick, prop.0)),
        _ => None,
    };
    run.events.iter().filter_map(fall).collect()
}

const CUT_THE_PIER: PropChange = PropChange::Cut { other: PropId(1) };

#[test]
fn with_a_budget_of_one_cutting_the_pier_from_two_decks_drops_one_a_tick() {
    let run = commanded(
        &chain(2, "falls_per_tick = 1"),
        &[at_tick(10, 0, CUT_THE_PIER)],
    );
    assert_eq!(falls(&run), [(11, 1), (12, 2)]);
    tick_of(
        &run,
        EventKind::LinkBroken {
            prop: FIRST,
            other: PropId(1),
        },
    );
}

#[test]
fn eight_nodes_fall_in_a_tick_unless_the_file_says_otherwise() {
    let run = commanded(&chain(10, ""), &[at_tick(10, 0, CUT_THE_PIER)]);
    let expected = (1..=10).map(|node| (if node <= 8 { 11 } else { 12 }, node));
    assert_eq!(falls(&run), expected.collect::<Vec<_>>());
}

#[test]
fn a_link_absorbs_100_points_however_heavy_what_hangs_from_it() {
    let text = chain(2, "health = 5000; armour = 0; mass = 40000");
    let run = commanded(
        &text,
        &[
            at_tick(10, 2, impact(60)),
            at_tick(20, 2, impact(39)),
            at_tick(30, 2, impact(1)),
        ],
    );
    assert_eq!(falls(&run), [(31, 2)]);
}

#[test]
fn a_car_breaks_the_links_of_nodes_that_never_break() {
    let run = run(&ram("walkway", 56, "health = 0"));
    assert_eq!(
        (falls(&run).len(), first_prop(&run, 300).phase),
        (5, PropPhase::Standing)
    );
}

#[test]
fn a_node_stands_while_any_anchor_holds_it() {
    let anchor = |set| PropChange::Anchor { set };
    let run = commanded(
        &chain(3, ""),
        &[
            at_tick(10, 3, anchor(true)),
            at_tick(20, 0, impact(999)),
            at_tick(30, 3, anchor(false)),
        ],
    );
    assert_eq!(falls(&run), [(31, 1), (31, 2), (31, 3)]);
}

#[test]
fn a_node_that_nothing_holds_falls_at_once_and_a_node_keeps_its_own_settings() {
    let nodes = "node = [{ kind = 'pier', anchored = true }, { kind = 'deck', at = [9, 0], height = 2, health = 7 }]";
    let run = commanded(
        &format!("ticks = 2; [[prop]]; at = [0, 0]; health = 300; armour = 0; {nodes}"),
        &[at_tick(0, 0, impact(1))],
    );
    assert_eq!(falls(&run), [(1, 1)]);
    let healths: Vec<_> = run
        .last_frame()
        .props
        .iter()
        .map(|prop| prop.health)
        .collect();
    assert_eq!(healths, [Some(299), Some(7)]);
}

#[test]
fn a_car_that_takes_out_the_pier_brings_the_walkway_down() {
    let run = run(&ram("walkway", 56, "").replace("300", "600"));
    let tick = tick_of(&run, EventKind::PropDestroyed { prop: FIRST }) as u32;
    assert_eq!(
        falls(&run),
        (0..5)
            .map(|n| (tick + u32::from(n), n + 1))
            .collect::<Vec<_>>()
    );
    for deck in &run.last_frame().props[1..] {
        assert!(
            deck.pose.position[1] < 2.2 && deck.phase != PropPhase::Yielded,
            "{deck:?}"
        );
    }
    // The far deck falls freely.
    let height = |after: u32| {
        run.frames[(tick + 4 + after) as usize]
            .prop(PropId(5))
            .unwrap()
            .pose
            .position[1]
    };
    assert_close(
        "drop in half a second",
        height(0) - height(30),
        GRAVITY / 8.0,
        0.05,
    );
}

#[test]
fn a_car_drives_along_a_walkway_unmarked_and_falls_with_it() {
    let car = "[[car]]; at = [-7, 0]; heading = -90; height = 2.9; speed_kmh = 30; [[car.input]]; tick = 60; brake = 1";
    let run = commanded(
        &format!("ticks = 500; [[prop]]; kind = 'walkway'; at = [0, 0]; {car}"),
        &[at_tick(300, 0, CUT_THE_PIER)],
    );
    let (start, parked) = (run.at(0).centre_of_mass, run.at(300));
    assert!(parked.asleep && deepest(parked) == 0.0 && parked.centre_of_mass[0] > 3.0);
    assert!(
        run.track(0)
            .take(300)
            .all(|car| (car.centre_of_mass[1] - start[1]).abs() < 0.05)
    );
    assert!(run.end().centre_of_mass[1] < 1.8);
}

#[test]
fn a_fallen_node_comes_back_only_when_something_would_hold_it() {
    let commands = [
        at_tick(1, 0, impact(999)),
        at_tick(200, 0, PropChange::Respawn),
    ];
    let text = chain(1, "respawn = 1")
        .replace("60", "300")
        .replace(
            "anchored = true",
            "anchored = true, respawn = 0, piece = []",
        )
        .replace("at = [0, 0] }", "at = [4, 0] }");
    let run = commanded(&text, &commands);
    assert_within(
        "back at",
        tick_of(&run, EventKind::PropCreated { prop: PropId(1) }) as f32,
        200.0..=231.0,
    );
    assert_eq!(falls(&run).len(), 1);
}
