//! How metal crumples. The ranges are those of real sedans in crash tests.

use crumple_sim::view::{CarView, EventKind};
use crumple_sim::{Command, PartPhase, SeatId};

use crate::lab::*;

#[test]
fn a_wall_at_56_kmh_matches_real_sedans() {
    let run = run_file("wall.toml");
    assert_within("wall: crush, m", run.end().crush.front, 0.38..=0.58);
    let contact = run.first_tick(|car| speed(car) < 15.3) - 1;
    let standstill = run.first_tick(|car| car.velocity_mps[2] > -0.3);
    assert_within(
        "wall: time to standstill, s",
        (standstill - contact) as f32 / 60.0,
        0.05..=0.10,
    );
    let rebound = highest(run.track(0).map(|car| car.velocity_mps[2])) / speed(run.at(contact));
    assert_within("wall: rebound", rebound, 0.03..=0.20);
    // These nodes are at the foot of the windscreen and behind the rear seats.
    let [front, rear] = [6, 14].map(|z| run.end().lattice.node([3, 2, z]).offset_m[2]);
    assert_within("wall: cabin shortening, m", front - rear, 0.005..=0.02);
}

#[test]
fn a_pole_at_32_kmh_matches_real_sedans_wherever_it_meets_the_door() {
    assert_within(
        "pole: crush, m",
        run_file("pole.toml").end().crush.left,
        0.30..=0.45,
    );
    for z in [-0.45, -0.3, -0.12, 0.0, 0.07, 0.25] {
        let run = run(&format!(
            "ticks = 60; [[pole]]; at = [-1.1, {z}]; diameter = 0.254; [[car]]; speed_kmh = 32; course = 90"
        ));
        assert_within(
            &format!("pole at {z} m: crush, m"),
            run.end().crush.left,
            0.30..=0.45,
        );
    }
}

#[test]
fn two_cars_head_on_each_crush_as_into_a_wall() {
    let wall = run(&into_wall("sedan", 50.0));
    let head_on = run(
        "ticks = 60; [[car]]; speed_kmh = 50; [[car]]; at = [0, -4.9]; heading = 180; speed_kmh = 50",
    );
    for car in &head_on.last_frame().cars {
        assert_close(
            "head-on: crush, m",
            car.crush.front,
            wall.end().crush.front,
            0.05,
        );
        assert_close("head-on: health", car.health, wall.end().health, 0.05);
    }
}

#[test]
fn crush_grows_in_a_straight_line_from_8_to_80_kmh() {
    for speed_kmh in [9.0, 13.0, 20.0, 27.0, 35.0, 44.0, 56.0, 63.0, 72.0, 80.0] {
        let line = 0.037 * (speed_kmh / 3.6 - 2.2);
        let crush = run(&into_wall("sedan", speed_kmh)).end().crush.front;
        assert_within(
            &format!("crush at {speed_kmh} km/h, m"),
            crush,
            line - 0.025..=line + 0.025,
        );
    }
}

#[test]
fn a_slow_hit_leaves_no_mark_even_on_a_corner_or_a_pole() {
    for obstacle in [
        "[[wall]]; at = [0, -3]; size = [9, 2, 1]",
        "[[wall]]; at = [0, -3.8]; size = [9, 2, 1]; heading = 35",
        "[[pole]]; at = [0.3, -2.6]; diameter = 0.2",
    ] {
        let run = run(&format!(
            "ticks = 120; {obstacle}; [[car]]; speed_kmh = 7.5"
        ));
        assert_eq!(
            run.count(|kind| matches!(kind, EventKind::Impact { .. })),
            1
        );
        assert_eq!((deepest(run.end()), run.end().health), (0.0, 1.0));
    }
}

#[test]
fn a_second_hit_on_the_same_spot_adds_less() {
    let again = "[[car.input]]; tick = 30; throttle = -1; [[car.input]]; tick = 170; throttle = 1; [[car.input]]; tick = 420";
    let run = run(&format!(
        "{}; {again}",
        into_wall("sedan", 30.0).replace("ticks = 90", "ticks = 480")
    ));
    let second = run
        .events
        .iter()
        .filter(|event| event.strength > 3.0)
        .nth(1)
        .unwrap();
    let added = run.end().crush.front - run.at(60).crush.front;
    let fresh = crate::lab::run(&into_wall("sedan", second.strength * 3.6))
        .end()
        .crush
        .front;
    assert_within("dent on crushed metal over fresh", added / fresh, 0.2..0.75);
}

#[test]
fn slow_pressure_crushes_the_roof_and_a_light_load_does_not() {
    let under = |mass: u32| {
        let weight = format!(
            "[[prop]]; at = [0, 0.35]; height = 1.45; size = [2.2, 0.6, 2.6]; mass = {mass}"
        );
        run(&format!(
            "ticks = 300; {weight}; [[car]]; [[car.input]]; brake = 1"
        ))
    };
    assert_eq!(deepest(under(1000).end()), 0.0);
    let (heavy, heavier) = (under(10_000), under(14_000));
    assert_within(
        "roof under 10 t, m",
        heavy.end().crush.roof,
        0.03..heavier.end().crush.roof,
    );
    assert!(heavier.end().asleep);
}

/// How many nodes of the nose, across it, are at least half as deep as the deepest.
fn dent_width(car: &CarView) -> usize {
    (0..8)
        .filter(|&x| car.lattice.node([x, 2, 0]).offset_m[2] > car.crush.front / 2.0)
        .count()
}

#[test]
fn a_pole_leaves_a_narrow_deep_dent_and_a_wall_a_wide_flat_one() {
    let wall = run(&into_wall("sedan", 35.0));
    let pole =
        run("ticks = 60; [[pole]]; at = [0, -2.6]; diameter = 0.254; [[car]]; speed_kmh = 35");
    assert!(pole.end().crush.front > wall.end().crush.front * 1.5);
    assert_eq!((dent_width(pole.end()), dent_width(wall.end())), (4, 8));
}

#[test]
fn a_rollover_leaves_a_low_roof() {
    let run = run_file("rollover.toml");
    assert!(run.track(0).any(|car| car.up_y < -0.9));
    assert_within("rollover: roof crush, m", run.end().crush.roof, 0.15..0.45);
}

#[test]
fn a_shortened_car_parks_closer_to_a_wall() {
    let nudge = "[[car.input]]; tick = 30; throttle = 0.15";
    let parked = |speed_kmh| {
        run(&format!(
            "{}; {nudge}",
            into_wall("sedan", speed_kmh).replace("ticks = 90", "ticks = 480")
        ))
    };
    let (whole, crushed) = (parked(0.0), parked(45.0));
    let closer = whole.end().centre_of_mass[2] - crushed.end().centre_of_mass[2];
    assert_close("closer by, m", closer, crushed.end().crush.front, 0.05);
}

#[test]
fn ramming_costs_the_attacker_less_than_the_victim() {
    let run = run_file("side.toml");
    let [victim, attacker] = &run.last_frame().cars[..] else {
        panic!()
    };
    assert!(victim.crush.left > attacker.crush.front);
    assert_within(
        "attacker's loss over victim's",
        (1.0 - attacker.health) / (1.0 - victim.health),
        0.05..0.5,
    );
}

#[test]
fn a_stiff_zone_dents_less_and_moves_the_folds_behind_it() {
    let tail = "ticks = 60; [[wall]]; at = [0, 2.9]; size = [9, 2, 1]; [[car]]; vehicle = 'custom.toml'; speed_kmh = -50";
    let plain = Run::of(&custom_scenario("", tail), &[]);
    let braced = Run::of(
        &custom_scenario(
            "[[crush.zone]]; preset = 'frame'; from = [-1, 0, 1.9]; to = [1, 2, 3]",
            tail,
        ),
        &[],
    );
    // From the law: (k v)^2 / 2 = 4 (k v0 (C + k v0 / 2) + C^2 / 2).
    assert_close(
        "crush at four times the stiffness",
        braced.end().crush.rear / plain.end().crush.rear,
        0.41,
        0.15,
    );
    let carried = |car: &CarView| -car.lattice.node([3, 2, 17]).offset_m[2] / car.crush.rear;
    assert!(carried(braced.end()) > carried(plain.end()) * 1.3);
}

#[test]
fn the_garage_differs_in_what_a_hit_does() {
    let dents = ["hatchback", "sedan", "pickup", "bus"].map(|vehicle| {
        let start = if vehicle == "bus" { -5.8 } else { -4.0 };
        let rammer = format!(
            "[[car]]; vehicle = '{vehicle}'; at = [{start}, 0]; heading = -90; speed_kmh = 45"
        );
        run(&format!("ticks = 40; [[car]]; {rammer}")).end().health
    });
    assert!(dents.is_sorted_by(|a, b| a > b), "{dents:?}");
}

#[test]
fn scraping_strips_paint_only_where_it_slides() {
    let run = run("ticks = 200; [[car]]; roll = 180; speed_kmh = 30");
    let wear = |y| {
        highest(
            (0..8)
                .flat_map(|x| (0..20).map(move |z| [x, y, z]))
                .map(|at| run.end().lattice.node(at).wear),
        )
    };
    assert_eq!((wear(7), wear(0)), (1.0, 0.0));
    assert!(run.at(30).scrape.is_some() && run.end().scrape.is_none());
}

#[test]
fn one_continuous_contact_is_one_hit() {
    let graze = "ticks = 150; [[wall]]; at = [1.9, 0]; size = [200, 2, 1]; heading = 90; [[car]]; heading = -8; speed_kmh = 60; [[car.input]]; steer = 0.5; throttle = 1";
    for run in [run_file("wall.toml"), run(graze)] {
        assert_eq!(
            run.count(|kind| matches!(
                kind,
                EventKind::Impact {
                    other: crumple_sim::view::Obstacle::Scenery,
                    ..
                }
            )),
            1
        );
    }
}

#[test]
fn repair_clears_everything_and_raises_the_generation() {
    let seat = SeatId(0);
    let run = Run::of(
        &scenario(&into_wall("sedan", 75.0)),
        &[(70, Command::Repair { seat }), (80, Command::Wash { seat })],
    );
    let (before, after) = (run.at(70), run.at(71));
    assert!(
        before
            .parts
            .iter()
            .any(|part| part.phase == PartPhase::Detached)
    );
    assert!(!after.lattice.is_damaged() && after.health == 1.0 && after.engine.power == 1.0);
    assert!(
        after
            .parts
            .iter()
            .all(|part| part.phase == PartPhase::Latched)
            && after.cells == run.at(0).cells
    );
    assert!(
        after
            .panes
            .iter()
            .all(|pane| pane.phase == crumple_sim::PanePhase::Whole)
    );
    assert_eq!(
        (after.repair_generation, after.wash_count),
        (before.repair_generation + 1, before.wash_count)
    );
    assert_eq!(run.end().wash_count, before.wash_count + 1);
}
