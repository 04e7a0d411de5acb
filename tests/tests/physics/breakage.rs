//! Parts, glass and wheels, and what damage does to the drive.

use crumple_sim::view::{EventKind, LooseKind};
use crumple_sim::{PanePhase, PartPhase, Piece};

use crate::lab::*;

/// A sedan whose left side a pickup hits at `z`, before the pickup backs off.
fn side_hit(z: f32, speed_kmh: u32, inputs: &str) -> Run {
    let rammer = format!(
        "[[car]]; vehicle = 'pickup'; at = [-3.8, {z}]; heading = -90; speed_kmh = {speed_kmh}; [[car.input]]; tick = 10; throttle = -1; [[car.input]]; tick = 240; brake = 1"
    );
    run(&format!("ticks = 600; [[car]]; {inputs}; {rammer}"))
}

fn part_index(run: &Run, name: &str) -> usize {
    run.model(run.end())
        .parts
        .iter()
        .position(|part| part.name == name)
        .unwrap()
}

#[test]
fn a_part_stays_shut_then_swings_then_tears_off_as_hits_grow() {
    for (name, speed_kmh) in [
        ("front bumper", 1.0),
        ("bonnet", 1.0),
        ("rear bumper", -1.0),
        ("boot", -1.0),
    ] {
        let phases = [15.0, 48.0, 80.0].map(|size| {
            let wall = format!("[[wall]]; at = [0, {}]; size = [9, 3, 1]", -2.9 * speed_kmh);
            let run = run(&format!(
                "ticks = 40; {wall}; [[car]]; speed_kmh = {}",
                size * speed_kmh
            ));
            run.end().parts[part_index(&run, name)].phase
        });
        assert_eq!(
            phases,
            [PartPhase::Latched, PartPhase::Swinging, PartPhase::Detached],
            "{name}"
        );
    }
}

#[test]
fn a_loose_door_swings_open_under_braking_and_shut_in_the_wind() {
    let run = side_hit(
        -0.3,
        45,
        "[[car.input]]; tick = 150; throttle = 1; [[car.input]]; tick = 450; brake = 1",
    );
    let door = part_index(&run, "left door");
    assert_eq!(run.count(|kind| matches!(kind, EventKind::PartSwinging { car, part } if car.0 == 0 && usize::from(part) == door)), 1);
    assert_within(
        "door at speed, rad",
        run.at(450).parts[door].angle_rad,
        ..13.1f32.to_radians(),
    );
    assert_within(
        "door under braking, rad",
        highest(run.track(0).skip(450).map(|car| car.parts[door].angle_rad)),
        0.7..,
    );
}

#[test]
fn a_lost_door_stays_where_it_fell_and_leaves_a_gap() {
    let run = side_hit(-0.3, 85, "[[car.input]]; tick = 300; throttle = 1");
    let door = Piece::Part(part_index(&run, "left door") as u8);
    let find = |tick: usize| {
        *run.frames[tick].loose.iter().find(|loose| matches!(loose.kind, LooseKind::Debris { seat, piece, .. } if seat.0 == 0 && piece == door)).unwrap()
    };
    assert!(
        find(300).asleep && find(300).pose == find(600).pose && find(600).pose.position[1] < 0.1
    );
    assert!(distance(run.at(300).centre_of_mass, run.end().centre_of_mass) > 5.0);
    let torn =
        run.first_tick(|car| car.parts[part_index(&run, "left door")].phase == PartPhase::Detached);
    assert_close(
        "gap, m",
        run.at(torn).cells[2].min[0] - run.at(torn - 1).cells[2].min[0],
        0.12,
        0.05,
    );
}

#[test]
fn a_window_cracks_and_then_breaks_and_a_hit_that_breaks_it_plays_no_crack() {
    let side_window = |run: &Run| run.end().panes[2].phase;
    let cracks = |run: &Run| {
        run.count(|kind| matches!(kind, EventKind::GlassCracked { car, pane: 2 } if car.0 == 0))
    };
    let [light, medium, hard] = [12, 24, 60].map(|speed_kmh| side_hit(-0.3, speed_kmh, ""));
    assert_eq!(
        [&light, &medium, &hard].map(side_window),
        [PanePhase::Whole, PanePhase::Cracked, PanePhase::Broken]
    );
    assert_eq!([&light, &medium, &hard].map(cracks), [0, 1, 0]);
    assert!(
        medium.end().panes[2].hit_direction[0] > 0.9 && medium.end().panes[2].hit_point[0] < -0.6
    );
}

#[test]
fn a_hard_hit_takes_a_wheel_off_and_a_light_one_never_does() {
    assert!(
        side_hit(-1.4, 35, "")
            .end()
            .wheels
            .iter()
            .all(|wheel| wheel.attached)
    );
    let run = side_hit(-1.4, 100, "");
    assert_eq!(
        run.end()
            .wheels
            .iter()
            .map(|wheel| wheel.attached)
            .collect::<Vec<_>>(),
        [false, true, true, true]
    );
    assert!(run.last_frame().loose.iter().any(|loose| matches!(
        loose.kind,
        LooseKind::Debris {
            piece: Piece::Wheel(0),
            ..
        }
    )));
}

/// Hits a narrow wall with one side of the nose, then reverses with the steering straight.
fn corner_hit(x: f32, speed_kmh: u32) -> Run {
    let wall = format!("[[wall]]; at = [{x}, -3]; size = [2, 2, 1]");
    run(&format!(
        "ticks = 400; {wall}; [[car]]; speed_kmh = {speed_kmh}; [[car.input]]; tick = 30; brake = 1; [[car.input]]; tick = 200; throttle = -0.5"
    ))
}

#[test]
fn a_crushed_corner_pulls_the_steering_its_way_and_a_light_knock_does_not() {
    let pull = |x, speed_kmh| corner_hit(x, speed_kmh).end().wheels[0].steer_rad;
    assert_within(
        "pull from the left corner, rad",
        pull(-1.3, 45),
        0.005..0.05,
    );
    assert_within(
        "pull from the right corner, rad",
        pull(1.3, 45),
        -0.05..-0.005,
    );
    assert_eq!(pull(-1.3, 12), 0.0);
}

#[test]
fn a_crushed_nose_costs_power_and_a_light_knock_does_not() {
    let power = |speed_kmh| run(&into_wall("sedan", speed_kmh)).end().engine.power;
    assert_eq!(power(18.0), 1.0);
    assert_within("power after a wall at 56 km/h", power(56.0), 0.6..0.95);
    assert!(power(72.0) < power(56.0));
}

#[test]
fn a_wrecked_engine_stops() {
    let run = run(&format!(
        "{}; [[car.input]]; throttle = -1",
        into_wall("sedan", 110.0)
    ));
    assert_eq!(
        (run.end().health, run.end().engine.phase),
        (0.0, crumple_sim::EnginePhase::Off)
    );
    assert_eq!(
        run.count(|kind| matches!(kind, EventKind::Wrecked { .. })),
        1
    );
}
