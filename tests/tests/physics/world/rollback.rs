//! The breakable world survives snapshots and rollbacks, and costs the state nothing until it is touched.

use std::path::Path;

use crumple_assets::Scenario;
use crumple_sim::view::{Event, EventKind, EventQueue, Frame, Mark};
use crumple_sim::{Arena, Content, Controls, Inputs, Mode, Setup, State, step};

use super::yard::*;

fn yard() -> Scenario {
    Scenario::load(&Path::new(env!("CARGO_MANIFEST_DIR")).join("scenarios/yard.toml")).unwrap()
}

#[test]
fn a_joiner_at_any_tick_sees_the_same_and_goes_on_the_same_with_no_old_events() {
    let (yard, mut kinds) = (yard(), Vec::new());
    let (content, mut state) = (yard.content(), yard.start());
    for _ in 0..yard.ticks() {
        let mut joiner = State::from_bytes(content, &state.to_bytes()).unwrap();
        let sight = |state| {
            let Frame {
                props,
                loose,
                hazards,
                ..
            } = Frame::new(content, state);
            let props = props.into_iter().map(|prop| {
                (
                    prop.phase,
                    prop.pose,
                    prop.stage,
                    prop.lost_pieces,
                    prop.hit,
                )
            });
            (
                props.collect::<Vec<_>>(),
                loose.iter().map(|piece| piece.pose).collect::<Vec<_>>(),
                hazards,
            )
        };
        assert!(sight(&joiner) == sight(&state) && Event::of(&joiner).count() == 0);
        let events = advance(content, &mut state, 1);
        assert_eq!(
            (advance(content, &mut joiner, 1), joiner.checksum()),
            (events.clone(), state.checksum())
        );
        kinds.extend(
            events
                .iter()
                .map(|event| serde_json::to_value(event).unwrap()["kind"].clone()),
        );
    }
    for kind in [
        "prop_destroyed",
        "glass_broken",
        "explosion",
        "node_fell",
        "tree_yielded",
        "tree_settled",
        "prop_created",
    ] {
        assert!(kinds.contains(&kind.into()), "the yard had no {kind}");
    }
}

#[test]
fn a_hit_applies_once_however_often_its_tick_is_run() {
    let scenario = scenario(&ram("wall", 22, ""));
    let (content, mut state, mut queue) =
        (scenario.content(), scenario.start(), EventQueue::default());
    for _ in 0..scenario.ticks() {
        let saved = state.clone();
        for _ in 0..3 {
            state.clone_from(&saved);
            advance(content, &mut state, 1);
            queue.simulated(&state);
        }
        queue.finalised(&state);
    }
    let once = last_of_first(&Run::of(&scenario, &[])).health;
    assert!(once < Some(100) && Frame::new(content, &state).props[0].health == once);
    let told = queue
        .drain()
        .filter(|(_, event)| event.kind == EventKind::PropChanged { prop: FIRST });
    assert_eq!(
        told.map(|(mark, _)| mark).collect::<Vec<_>>(),
        [Mark::Predicted, Mark::Final]
    );
}

#[test]
fn a_break_that_a_rollback_undoes_leaves_the_prop_whole_and_no_rubble_and_is_retracted() {
    let scenario = scenario(&ram("wall", 45, "").replace("-6", "-15"));
    let (content, mut state, mut queue) =
        (scenario.content(), scenario.start(), EventQueue::default());
    let saved = state.clone();
    for _ in 0..90 {
        advance(content, &mut state, 1);
        queue.simulated(&state);
    }
    assert_eq!(rubble(&Frame::new(content, &state)), 6);
    state.clone_from(&saved);
    for _ in 0..120 {
        step(
            content,
            &mut state,
            &Inputs {
                controls: &[Controls {
                    brake: 255,
                    ..Controls::default()
                }],
                commands: &[],
            },
        );
        queue.finalised(&state);
    }
    let frame = Frame::new(content, &state);
    assert!(frame.props.is_empty() && frame.loose.is_empty());
    let told = queue
        .drain()
        .filter(|(_, event)| event.kind == EventKind::PropDestroyed { prop: FIRST });
    assert_eq!(
        told.map(|(mark, _)| mark).collect::<Vec<_>>(),
        [Mark::Predicted, Mark::Retracted]
    );
}

#[test]
fn untouched_props_add_nothing_to_a_state() {
    let crowd = ["crate", "fence", "tree", "skip", "walkway"]
        .iter()
        .zip(1..)
        .map(|(kind, row)| {
            format!(
                "[[prop]]; kind = '{kind}'; at = [0, {}]; grid = [40, 2]; spacing = [22, 8]",
                row * 20
            )
        });
    let [bare, crowded] = [String::new(), crowd.collect::<Vec<_>>().join(";")].map(|more| {
        let scenario = scenario(&ram("wall", 56, &more));
        let mut state = scenario.start();
        advance(scenario.content(), &mut state, 120);
        state.to_bytes()
    });
    assert_eq!(bare, crowded);
}

#[test]
fn a_change_to_any_byte_of_the_props_of_a_snapshot_is_refused_or_changes_the_checksum_and_never_panics()
 {
    let text = "[[prop]]; kind = 'barrel'; at = [0, 0]; grid = [2, 1]; spacing = [3, 0]; [[prop]]; kind = 'tree'; at = [-2, 1]; armour = 0;
        [[prop]]; kind = 'skip'; at = [-3, -3]; crush = { resolution = [4, 4, 4] }; [[prop]]; at = [-1, 2];
        node = [{ name = 'a', kind = 'hay-bale', anchored = true }, { name = 'b', height = 1 }]; link = [{ between = ['a', 'b'] }]";
    let scenario = scenario(text);
    let (content, mut state) = (scenario.content(), scenario.start());
    state.apply(content, &at_tick(0, 0, impact(999)).1);
    advance(content, &mut state, 11);
    let bytes = state.to_bytes();
    for index in 0..bytes.len() {
        let mut changed = bytes.clone();
        changed[index] ^= 1 << (index % 8);
        if let Ok(mut other) = State::from_bytes(content, &changed) {
            assert!(
                other.checksum() != state.checksum() || other.to_bytes() == bytes,
                "byte {index}"
            );
            advance(content, &mut other, 3);
            Frame::new(content, &other);
        }
    }
}

#[test]
fn an_arena_with_any_byte_of_its_props_changed_is_refused_or_plays_without_a_panic() {
    let kinds = ["barrel", "walkway", "drum", "tree", "piston"]
        .iter()
        .zip(0..);
    let props = kinds.map(|(kind, x)| format!("[[prop]]; kind = '{kind}'; at = [{}, 0]", x * 2));
    let scenario = scenario(&props.collect::<Vec<_>>().join(";"));
    let bytes = scenario.content().arena().to_bytes();
    let look = crumple_sim::view::Stage::new(scenario.content())
        .arena
        .look
        .len();
    let mut accepted = 0;
    for index in 0..bytes.len() - look {
        let mut changed = bytes.to_vec();
        changed[index] ^= 1 << (index % 8);
        let Ok(content) = Arena::from_bytes(&changed).map(Content::new) else {
            continue;
        };
        let mut state = State::new(&content, &Setup::new(Mode::Free));
        state.apply(&content, &at_tick(0, 0, impact(u32::MAX)).1);
        advance(&content, &mut state, 6);
        State::from_bytes(&content, &state.to_bytes())
            .unwrap_or_else(|error| panic!("byte {index}: {error}"));
        accepted += 1;
    }
    assert!(accepted > 100);
}
