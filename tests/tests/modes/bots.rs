//! Bots find their way, free themselves, and play as well as their level says.

use crumple_sim::view::{EventKind, Obstacle};
use crumple_sim::{Driver, Mode};
use crumple_tests::tournament::{Heat, Report};

use crate::game::*;

/// The `tournament` program plays 200, which the targets for lengths and shares of wins need.
#[test]
fn every_kind_of_match_starts_briskly_ends_and_leaves_nobody_stuck() {
    let report = Report((0..8).map(|seed| Heat::of(seed).play().unwrap()).collect());
    report.0.iter().for_each(|outcome| println!("{outcome}"));
    assert_eq!(report.misses_in_matches(), [""; 0]);
    assert_eq!(report.hard_wins(Mode::Race), (1, 1));
    assert!(
        report
            .0
            .iter()
            .all(|outcome| outcome.mean_speed_mps() > 5.0)
    );
}

/// What a bot hits first, on its way to a parked car at the far end of the lists.
fn first_hit(scenery: &str) -> (Obstacle, f32) {
    let arena = field(&format!("{LISTS}\n{scenery}")).unwrap();
    let mut game = Game::new(arena, &at_once(Mode::Deathmatch))
        .with(Driver::Bot, [0])
        .with(Driver::Player, [1]);
    let event = game.run_until(&[], |kind| matches!(kind, EventKind::Impact { .. }));
    let EventKind::Impact { other, .. } = event.kind else {
        unreachable!()
    };
    (other, event.tick as f32 / SECOND as f32)
}

#[test]
fn a_bot_drives_round_what_would_stop_it() {
    for scenery in [
        "wall = [{ at = [0, 0], size = [16, 2, 1], heading = 0 }]",
        "pole = [{ at = [0, 8], diameter = 0.3 }, { at = [3, 0], diameter = 0.3 }, { at = [-1, -8], diameter = 0.3 }]",
        "prop = [{ kind = 'tree', at = [0, 5] }, { kind = 'barrel', at = [-4, -5], to = [4, -5], count = 5 }]",
        "prop = [{ kind = 'arm', at = [0, 0] }]",
    ] {
        let (other, seconds) = first_hit(scenery);
        assert!(
            matches!(other, Obstacle::Car(_)) && seconds < 30.0,
            "{scenery}: {other:?} at {seconds} s"
        );
    }
}

#[test]
fn a_bot_drives_through_a_fence() {
    let (other, seconds) = first_hit("prop = [{ kind = 'fence', at = [-10, 0], to = [10, 0] }]");
    assert!(
        !matches!(other, Obstacle::Car(_)) && seconds < 6.0,
        "{other:?} at {seconds} s"
    );
}

#[test]
fn a_bot_whose_car_breaks_no_props_drives_round_a_fence() {
    let fence = "prop = [{ kind = 'fence', at = [-6, 0], to = [6, 0] }]";
    let gentle = "base = 'sedan'\nswitches = { prop_breaking = false }";
    let arena = field(&format!("{LISTS}\n{fence}")).unwrap();
    let mut game = Game::new(arena, &at_once(Mode::Deathmatch)).with(Driver::Player, [1]);
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("gentle.toml");
    std::fs::write(&path, gentle).unwrap();
    game.enter(0, path.to_str().unwrap(), Driver::Bot);
    let first = game.run_until(&[], |kind| matches!(kind, EventKind::Impact { .. }));
    assert!(
        matches!(
            first.kind,
            EventKind::Impact {
                other: Obstacle::Car(_),
                ..
            }
        ),
        "{first:?}"
    );
}

#[test]
fn a_bot_backs_out_of_a_dead_end() {
    let lines = "spawn = [{ at = [0, 0], heading = 0 }]
wall = [
  { at = [0, -4], size = [5, 2, 0.5], heading = 0 },
  { at = [-2.2, 0], size = [9, 2, 0.5], heading = 90 },
  { at = [2.2, 0], size = [9, 2, 0.5], heading = 90 },
]";
    let mut game = Game::new(field(lines).unwrap(), &at_once(Mode::Free)).with(Driver::Bot, [0]);
    let furthest_m = (0..30).fold(0.0, |furthest_m: f32, _| {
        game.run(SECOND / 2, &[]);
        furthest_m.max(distance_m(&game.car(0), [0.0; 2]))
    });
    assert!(furthest_m > 8.0, "{furthest_m}");
}

#[test]
fn a_bot_that_is_boxed_in_with_room_to_rock_is_reset_within_ten_seconds() {
    let lines = "spawn = [{ at = [0, 0], heading = 0 }, { at = [40, 0], heading = 0 }]
prop = [
  { kind = 'wall', at = [0, -4.4], size = [5, 2, 0.5], health = 0 },
  { kind = 'wall', at = [0, 4.4], size = [5, 2, 0.5], health = 0 },
  { kind = 'wall', at = [-1.9, 0], size = [0.5, 2, 8], health = 0 },
  { kind = 'wall', at = [1.9, 0], size = [0.5, 2, 8], health = 0 },
]";
    let mut game = Game::new(field(lines).unwrap(), &at_once(Mode::Free)).with(Driver::Bot, [0, 1]);
    let reset = game.run_until(&[], |kind| matches!(kind, EventKind::Reset { .. }));
    assert!(reset.tick < 10 * SECOND, "at tick {}", reset.tick);
}
