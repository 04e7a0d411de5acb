//! Hazards follow the tick alone, and push, carry and crush.

use crumple_sim::State;
use crumple_sim::view::{EventKind, Frame, Obstacle};

use super::yard::*;

const ALL: &str = "[[prop]]; kind = 'press'; at = [0, 0]; [[prop]]; kind = 'ball'; at = [30, 0]; heading = 30;
    [[prop]]; kind = 'arm'; at = [60, 0]; [[prop]]; kind = 'piston'; at = [90, 0]; heading = 100; hazard = { phase = 0.3 }";

fn hazard_hits(run: &Run) -> usize {
    run.count(|kind| {
        matches!(
            kind,
            EventKind::Impact {
                other: Obstacle::Hazard(0),
                ..
            }
        )
    })
}

#[test]
fn a_hazard_has_no_state_and_stays_within_its_zone() {
    let (empty, busy) = (scenario("ticks = 1"), scenario(ALL));
    let [without, with] = [&empty, &busy].map(|scenario| {
        let mut state = scenario.start();
        advance(scenario.content(), &mut state, 100);
        state.to_bytes()
    });
    assert_eq!(without, with);

    let run = run(&format!("ticks = 480; {ALL}"));
    for (index, mount) in run.stage.arena.hazards.iter().enumerate() {
        let poses = || run.frames.iter().map(|frame| frame.hazards[index]);
        assert!(poses().any(|pose| pose != run.frames[0].hazards[index]));
        let is_inside = |at: [f32; 3]| {
            (0..3).all(|axis| (mount.zone.min[axis]..mount.zone.max[axis]).contains(&at[axis]))
        };
        assert!(poses().all(|pose| is_inside(pose.position)));
    }
}

#[test]
fn hazards_are_in_phase_for_a_joiner_a_year_into_a_match() {
    // A whole number of periods of 480, 324 and 360 ticks.
    const YEAR_TICKS: u32 = 12_960 * 146_000;
    let scenario = scenario(ALL);
    let (content, mut early) = (scenario.content(), scenario.start());
    // A snapshot is four bytes of version, then the tick as a bincode varint.
    let mut bytes = early.to_bytes();
    bytes.splice(4..5, [252].into_iter().chain(YEAR_TICKS.to_le_bytes()));
    let mut late = State::from_bytes(content, &bytes).unwrap();
    assert_eq!(late.tick(), YEAR_TICKS);
    for _ in 0..20 {
        let [early, late] = [&mut early, &mut late].map(|state| {
            advance(content, state, 23);
            Frame::new(content, state).hazards
        });
        assert_eq!(early, late);
    }
}

#[test]
fn a_press_crushes_the_roof_of_any_vehicle_and_drives_none_into_the_ground() {
    for vehicle in ["sedan", "hatchback", "pickup", "bus"] {
        let run = run(&format!(
            "ticks = 1000; [[prop]]; kind = 'press'; at = [0, 0]; [[car]]; vehicle = '{vehicle}'"
        ));
        assert_within(
            &format!("the roof of a {vehicle}"),
            run.end().crush.roof,
            0.25..1.3,
        );
        assert!(run.end().health < 1.0 && run.end().up_y > 0.9, "{vehicle}");
        assert_within(
            "its lowest",
            -highest(run.track(0).map(|car| -car.pose.position[1])),
            -0.5..0.0,
        );
        assert_within("its fastest", highest(run.track(0).map(speed)), 0.0..5.0);
    }
}

#[test]
fn a_press_destroys_a_crate_and_flattens_a_drum_without_throwing_it() {
    let text = "ticks = 480; [[prop]]; kind = 'crate'; at = [1, 0]; size = [1, 1.2, 1]; [[prop]]; kind = 'drum'; at = [-1, 0];
        [[prop]]; kind = 'press'; at = [0, 0]; hazard = { travel = 2.7 }";
    let run = run(text);
    tick_of(&run, EventKind::PropDestroyed { prop: FIRST });
    let drum = &run.last_frame().props[1];
    assert!(
        drum.lattice.as_ref().unwrap().is_damaged()
            && distance(drum.pose.position, [-1.0, 0.45, 0.0]) < 0.5
    );
}

#[test]
fn a_ball_an_arm_and_a_piston_each_wake_a_parked_car_and_shove_it_no_faster_than_they_go() {
    for (kind, at, along, fastest_mps) in [
        ("ball", [0, 0], [-1.0, 0.0], 7.9),
        ("arm", [-3, -4], [-0.7, 0.7], 6.3),
        ("piston", [0, -4], [0.0, -1.0], 6.7),
    ] {
        let run = run(&format!(
            "ticks = 240; [[prop]]; kind = '{kind}'; at = [0, 0]; [[car]]; at = {at:?}; [[car.input]]; brake = 1"
        ));
        let moved =
            [0, 2].map(|axis| run.end().centre_of_mass[axis] - run.at(0).centre_of_mass[axis]);
        assert!(
            hazard_hits(&run) > 0 && run.track(0).any(|car| car.asleep),
            "{kind}"
        );
        assert_within(
            &format!("shoved by a {kind}"),
            moved[0] * along[0] + moved[1] * along[1],
            1.5..15.0,
        );
        assert_within(
            "its fastest",
            highest(run.track(0).map(speed)),
            2.0..fastest_mps * 1.3,
        );
        assert!(deepest(run.end()) > 0.0, "a {kind} left no dent");
    }
}

#[test]
fn a_car_that_stands_on_a_hazard_is_carried() {
    let table = "[[prop]]; at = [0, 0]; size = [8, 0.4, 8]; hazard = { motion = 'piston', period = 30, travel = 5 }";
    let run = run(&format!(
        "ticks = 1000; {table}; [[car]]; height = 0.4; [[car.input]]; brake = 1"
    ));
    assert!(run.at(600).asleep);
    assert_close(
        "carried",
        run.at(0).centre_of_mass[2] - run.end().centre_of_mass[2],
        5.0,
        0.02,
    );

    let turntable =
        "[[prop]]; at = [0, 0]; size = [8, 0.4, 8]; hazard = { motion = 'arm', period = 20 }";
    let run = crate::lab::run(&format!(
        "ticks = 300; {turntable}; [[car]]; height = 0.4; [[car.input]]; brake = 1"
    ));
    assert_close("turned", run.end().heading_deg, 90.0, 0.03);
}

#[test]
fn a_hazard_shoves_no_car_through_a_thin_wall() {
    for (heading, gap_m, period) in [
        (0, 5.6, 6),
        (90, 4.6, 6),
        (35, 5.0, 2),
        (90, 3.0, 2),
        (90, 3.0, 20),
    ] {
        let piston = format!(
            "[[prop]]; kind = 'piston'; at = [0, 0]; size = [6, 1.2, 1]; hazard = {{ period = {period} }}"
        );
        let wall = format!("[[wall]]; at = [0, -{gap_m}]; size = [40, 6, 0.1]");
        let car = format!(
            "[[car]]; at = [0, -{}]; heading = {heading}",
            (gap_m + 0.45) / 2.0
        );
        let run = run(&format!("ticks = 1300; {piston}; {wall}; {car}"));
        assert!(deepest(run.end()) > 0.1, "{heading} {gap_m}");
        assert!(
            run.track(0).all(|car| car.centre_of_mass[2] > -gap_m),
            "{heading} {gap_m}"
        );
    }
    for heading in [0, 20, 45, 70] {
        let arm = "[[prop]]; kind = 'arm'; at = [5, -24]; size = [24, 0.6, 0.5]; hazard = { period = 2, phase = 0.6 }";
        let car = format!(
            "[[car]]; at = [{}, 0]; heading = {heading}; speed_kmh = 250",
            turned([0.0, 22.0], heading as f32)[0]
        );
        let run = run(&format!(
            "ticks = 300; {arm}; [[wall]]; at = [0, -27]; size = [1000, 60, 0.1]; {car}"
        ));
        assert!(
            run.track(0).all(|car| car.centre_of_mass[2] > -27.0),
            "{heading}"
        );
    }
}

#[test]
fn a_car_is_reset_away_from_a_hazard() {
    let press = "[[prop]]; kind = 'press'; at = [0, 0]; hazard = { period = 100 }";
    let run = run(&format!(
        "ticks = 300; {press}; [[car]]; roll = 180; [[car.input]]; reset = true"
    ));
    let (zone, [x, _, z]) = (run.stage.arena.hazards[0].zone, run.end().centre_of_mass);
    assert!(
        run.end().up_y > 0.99 && (x.abs() > zone.max[0] + 0.9 || z.abs() > zone.max[2] + 2.3),
        "{x} {z}"
    );
}
