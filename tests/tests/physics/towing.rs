//! A trailer is an ordinary vehicle on a hitch.

use crumple_sim::view::{EventKind, Frame};
use crumple_sim::{CarId, Mode};

use crate::lab::*;

const CARAVAN: &str = "[[car]]; vehicle = 'caravan'; towed_by = 0";

#[test]
fn a_caravan_follows_through_a_slalom_on_rolling_wheels_with_no_dent() {
    let slalom = "[[car.input]]; throttle = 0.6; [[car.input]]; tick = 240; steer = 0.5; [[car.input]]; tick = 330; steer = -0.5; [[car.input]]; tick = 420";
    let run = run(&format!("ticks = 600; [[car]]; {slalom}; {CARAVAN}"));
    let [car, caravan] = &run.last_frame().cars[..] else {
        panic!()
    };
    assert_eq!(
        (caravan.towed_by, deepest(car), deepest(caravan)),
        (Some(CarId(0)), 0.0, 0.0)
    );
    assert_within(
        "angle at the hitch, degrees",
        (car.heading_deg - caravan.heading_deg).abs(),
        ..2.0,
    );
    assert_close(
        "caravan's rim speed, m/s",
        caravan.wheels[0].spin_radps * 0.31,
        speed(car),
        0.02,
    );
    let gap = |frame: &Frame| distance(frame.cars[0].centre_of_mass, frame.cars[1].centre_of_mass);
    assert_close(
        "length of the rig, m",
        gap(run.last_frame()),
        gap(&run.frames[0]),
        0.005,
    );
}

#[test]
fn a_caravan_slows_its_tow_car_by_its_mass() {
    let pace = |trailer| {
        speed(
            run(&format!(
                "ticks = 120; [[car]]; [[car.input]]; throttle = 0.4; {trailer}"
            ))
            .end(),
        )
    };
    assert_close(
        "pace with it over without",
        pace(CARAVAN) / pace(""),
        1450.0 / 2200.0,
        0.06,
    );
}

#[test]
fn jack_knifing_dents_neither() {
    let run = run(&format!(
        "ticks = 400; [[car]]; [[car.input]]; throttle = -1; steer = 1; {CARAVAN}"
    ));
    let hitched = run
        .frames
        .iter()
        .take_while(|frame| frame.cars[1].towed_by.is_some());
    assert!(
        hitched
            .clone()
            .any(|frame| (frame.cars[0].heading_deg - frame.cars[1].heading_deg).abs() > 50.0)
    );
    assert!(
        hitched
            .flat_map(|frame| &frame.cars)
            .all(|car| deepest(car) == 0.0)
    );
}

#[test]
fn a_hard_hit_tears_the_caravan_off() {
    let rammer = "[[car]]; vehicle = 'pickup'; at = [-4.5, 4.6]; heading = -90; speed_kmh = 70";
    let run = run(&format!(
        "ticks = 400; [[car]]; [[car.input]]; tick = 60; throttle = 1; {CARAVAN}; {rammer}"
    ));
    assert_eq!(
        run.count(|kind| kind == EventKind::HitchBroken { car: CarId(1) }),
        1
    );
    assert!(
        distance(
            run.end().centre_of_mass,
            run.last_frame().cars[1].centre_of_mass
        ) > 30.0
    );
}

#[test]
fn a_player_who_picks_the_caravan_drives_its_tow_car() {
    let (content, mut state) = bot_match(Mode::Free, 1, 1, &["caravan"]);
    advance(&content, &mut state, 180);
    let frame = Frame::new(&content, &state);
    let [tow_car, caravan] = &frame.cars[..] else {
        panic!()
    };
    assert!(
        frame.seats[0].car == tow_car.id
            && caravan.towed_by == Some(tow_car.id)
            && speed(caravan) > 3.0
    );
}
