//! Checkpoints, laps, the grid and the finish.

use crumple_assets::{load_arena, stock_vehicles};
use crumple_sim::view::{EventKind, OutReason, Stage};
use crumple_sim::{Controls, Driver, Mode, SeatId, Setup, SetupError};

use crate::game::*;

/// The start line is at the origin, on a straight that runs toward -Z.
const COURSE: &str = "spawn = [{ at = [0, 0], heading = 0 }]
checkpoint = [{ at = [0, 0] }, { at = [0, -40] }, { at = [0, -70] }, { at = [-50, -70] }, { at = [-50, 60] }, { at = [0, 60] }]
";

fn race(lines: &str, laps: u8) -> Game {
    let mut setup = at_once(Mode::Race);
    setup.laps = laps;
    Game::new(field(&format!("{COURSE}{lines}")).unwrap(), &setup)
}

#[test]
fn a_bot_passes_every_checkpoint_in_order_and_the_rest_get_a_run_in() {
    let mut game = race("", 2).with(Driver::Player, [0]).with(Driver::Bot, [1]);
    game.run_until(&[], |kind| {
        matches!(kind, EventKind::LapCompleted { lap: 1, .. })
    });
    assert_eq!(game.seat(1).standing.race.unwrap().lap, 2);
    game.reload();
    let finish = game.run_until(&[], |kind| {
        kind == EventKind::Finished {
            seat: SeatId(1),
            place: 1,
        }
    });
    let end = game.run_until(&[], |kind| kind == EventKind::RoundOver);
    assert_eq!(end.tick - finish.tick, 45 * SECOND);

    let passed = game.events.iter().filter_map(|event| match event.kind {
        EventKind::CheckpointPassed {
            seat: SeatId(1),
            checkpoint,
        } => Some(checkpoint),
        _ => None,
    });
    assert!(passed.eq((0..6).cycle().take(13)));
    let standing = game.seat(1).standing;
    let (out, best_lap_ticks) = (standing.out.unwrap(), standing.race.unwrap().best_lap_ticks);
    assert_eq!(
        (out.reason, out.elapsed_ticks),
        (OutReason::Finished, finish.tick)
    );
    assert!(best_lap_ticks.is_some_and(|ticks| ticks <= finish.tick / 2));
    assert_eq!((game.seat(0).place, game.seat(0).standing.out), (2, None));
}

#[test]
fn crossing_the_line_to_and_fro_makes_no_laps() {
    let mut game = race("", 1).with(Driver::Player, [0]);
    let reverse = Controls {
        throttle: -i8::MAX,
        ..IDLE
    };
    for _ in 0..3 {
        while game.car(0).centre_of_mass[2] > -3.0 {
            game.run(5, &[FLAT_OUT]);
        }
        while game.car(0).centre_of_mass[2] < 8.0 {
            game.run(5, &[reverse]);
        }
        let race = game.seat(0).standing.race.unwrap();
        assert_eq!(
            (race.lap, race.next_checkpoint, race.wrong_way),
            (1, 1, true)
        );
    }
}

#[test]
fn a_wrecked_racer_comes_back_behind_its_last_checkpoint_and_a_newcomer_on_the_grid() {
    let mut game = race(
        "wall = [{ at = [0, -190], size = [60, 4, 1], heading = 0 }]",
        1,
    )
    .with(Driver::Player, [0]);
    game.run_until(&[FLAT_OUT], |kind| {
        matches!(kind, EventKind::Respawned { .. })
    });
    assert!(distance_m(&game.car(0), [0.0, -63.0]) < 5.0 && game.car(0).heading_deg.abs() < 1.0);
    assert_eq!(game.seat(0).standing.race.unwrap().next_checkpoint, 3);
    game.enter(0, "sedan", Driver::Player);
    assert!(distance_m(&game.car(0), [0.0, 7.0]) < 5.0);
}

#[test]
fn a_full_field_lines_up_apart_and_behind_the_line_on_the_farm() {
    let mut game = Game::new(load_arena("farm").unwrap(), &Setup::new(Mode::Race));
    let vehicles: Vec<_> = stock_vehicles().collect();
    for (seat, vehicle) in (0..24).zip(vehicles.iter().cycle()) {
        game.enter(seat, vehicle, Driver::Bot);
    }
    game.run(3 * SECOND, &[]);
    assert_eq!(
        game.count(|kind| matches!(kind, EventKind::Impact { .. })),
        0
    );
    let line = Stage::new(&game.content).arena.checkpoints[0];
    for car in game.frame().cars {
        let past_m: f32 = [0, 2]
            .map(|axis| (car.centre_of_mass[axis] - line.centre[axis]) * line.forward[axis])
            .iter()
            .sum();
        assert!(past_m < 0.0, "{:?}", car.centre_of_mass);
    }
}

#[test]
fn a_race_needs_a_sound_course() {
    let arena = "Field".to_owned();
    assert_eq!(
        Setup::new(Mode::Race).check(&field(LISTS).unwrap()),
        Err(SetupError::NoCourse { arena })
    );
    for (course, message) in [
        ("{ at = [0, 0] }, { at = [0, 50] }", "3 to 128"),
        (
            "{ at = [0, 0] }, { at = [0, 50] }, { at = [1, 50] }",
            "checkpoint[2].at",
        ),
        (
            "{ at = [0, 0], radius = 1 }, { at = [0, 50] }, { at = [50, 50] }",
            "checkpoint[0].radius",
        ),
    ] {
        let error = field(&format!("{LISTS}\ncheckpoint = [{course}]"))
            .unwrap_err()
            .to_string();
        assert!(error.contains(message), "{error}");
    }
}
