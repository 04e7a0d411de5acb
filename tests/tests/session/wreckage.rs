//! Sessions in a world that breaks.

use std::path::Path;

use crumple_assets::{Scenario, stock_arenas};
use crumple_net::{Derby, Game, TickInputs};
use crumple_sim::view::Frame;
use crumple_sim::{Command, DamageKind, Hit, Mode, PropChange, PropId, PropPhase, Setup};
use crumple_tests::faults::{World, match_from, match_in, seconds, vandalise};

use crate::derby::{begin, frame, sync_test};

/// A pile-up beside a tree, a walkway and a row of barrels. Everything is slow, so that a join fits in it.
const SLOW_RUIN: &str = r#"
prop = [
  { kind = "barrel", at = [40, 0], to = [97, 0], count = 20, explosion = { fuse = 1, push = 0 } },
  { kind = "tree", at = [-30, 0], size = [0.5, 24, 0.5] },
  { kind = "walkway", at = [0, -40], height = 150 },
]
car = [{ at = [0, 25], speed_kmh = 50 }, { at = [0, -25], heading = 180, speed_kmh = 50 }, { at = [25, 0], heading = 90, speed_kmh = 50 }]
"#;
const TREE: PropId = PropId(20);
const PIER: PropId = PropId(21);

/// Adds a player and a spectator, who must end on everyone's checksums. Gives the tick that the later began at.
fn join(world: &mut World<Derby>) -> u32 {
    let late = [world.add(2), world.add_spectator(3)];
    world.expect_one_match(seconds(6), &[0, 1, late[0]]);
    world.run_for(seconds(2));
    let first_ticks = late.map(|index| {
        let (peer, stats) = (&world.peers[index], world.peers[index].stats());
        let first_tick = stats.first_tick.unwrap();
        assert!(
            stats.desyncs == 0 && !peer.inputs.contains_key(&first_tick),
            "a snapshot has no events to play"
        );
        first_tick
    });
    first_ticks[0].max(first_ticks[1])
}

#[test]
fn peers_join_during_a_chain_of_barrels_a_collapse_and_a_trees_fall() {
    let ruin = Scenario::parse("ruin", SLOW_RUIN).unwrap();
    let (content, mut state) = (ruin.content(), ruin.start());
    let change = PropChange::Hit(Hit {
        size: 999,
        kind: DamageKind::Impact,
    });
    for prop in [PropId(0), TREE, PIER] {
        state.apply(content, &Command::Prop { prop, change });
    }
    let mut world = begin(match_from(content, state), 2);
    let joined_tick = join(&mut world);
    let seen = frame(&world, 2);
    for fallen in [TREE, PropId(PIER.0 + 1)].map(|prop| seen.prop(prop).unwrap()) {
        let was_falling = fallen.phase == PropPhase::Yielded || fallen.since_tick > joined_tick;
        assert!(
            was_falling,
            "it had settled before tick {joined_tick}: {fallen:?}"
        );
    }
    let barrels = seen
        .props
        .iter()
        .filter(|prop| prop.id < TREE && prop.phase == PropPhase::Destroyed);
    let ticks: Vec<_> = barrels.map(|barrel| barrel.since_tick).collect();
    assert!(
        ticks[0] < joined_tick && ticks[ticks.len() - 1] > joined_tick,
        "{ticks:?}"
    );
}

#[test]
fn a_peer_who_joins_after_the_yard_is_wrecked_finds_it_as_the_others_do() {
    let yard =
        Scenario::load(&Path::new(env!("CARGO_MANIFEST_DIR")).join("scenarios/yard.toml")).unwrap();
    let (content, mut state) = (yard.content(), yard.start());
    (0..240).for_each(|_| Derby.step(content, &mut state, &TickInputs::default()));
    let mut world = begin(match_from(content, state), 2);
    join(&mut world);
    let gone = |peer| {
        let props = frame(&world, peer).props.into_iter();
        props
            .filter(|prop| !prop.phase.is_standing())
            .map(|prop| prop.id)
            .collect::<Vec<_>>()
    };
    assert!(gone(0).len() > 15 && [gone(2), gone(3)] == [gone(0), gone(0)]);
}

#[test]
fn the_sync_test_passes_in_every_arena_while_it_falls_apart() {
    for arena in stock_arenas() {
        let (content, mut new_match) =
            match_in(arena, &Setup::new(Mode::Deathmatch), &["sedan"; 8]);
        (0..9).for_each(|first| vandalise(&content, &mut new_match.state, first));
        let last = sync_test(&content, new_match.state, 120, None).unwrap();
        assert!(!Frame::new(&content, &last).props.is_empty(), "{arena}");
    }
}
