//! How cars accelerate, stop, turn and stand, against the figures of real ones.

use crumple_assets::stock_vehicles;
use crumple_sim::view::CarView;

use crate::lab::*;

const HUNDRED_KMH: f32 = 100.0 / 3.6;

#[test]
fn the_sedan_reaches_100_kmh_in_6_to_9_seconds() {
    let run = run("ticks = 600; [[car]]; [[car.input]]; throttle = 1");
    assert_within(
        "0 to 100 km/h, s",
        run.first_tick(|car| speed(car) >= HUNDRED_KMH) as f32 / 60.0,
        6.0..=9.0,
    );
}

fn braking_distance(surface: &str, speed_kmh: f32) -> f32 {
    let run = run(&format!(
        "ticks = 900; [ground]; surface = '{surface}'; [[car]]; speed_kmh = {speed_kmh}; [[car.input]]; brake = 1"
    ));
    assert!(speed(run.end()) == 0.0 && run.end().heading_deg.abs() < 1.0);
    distance(run.at(0).centre_of_mass, run.end().centre_of_mass)
}

#[test]
fn the_sedan_stops_from_100_kmh_in_38_to_48_metres() {
    assert_within(
        "100 km/h to rest, m",
        braking_distance("asphalt", 100.0),
        38.0..=48.0,
    );
}

#[test]
fn braking_follows_the_grip_of_each_surface() {
    const SEDAN_TYRES: f32 = 1.08;
    let surfaces = [
        ("asphalt", 0.9),
        ("default", 0.8),
        ("dirt", 0.68),
        ("grass", 0.52),
        ("water", 0.48),
        ("mud", 0.42),
        ("swamp", 0.4),
        ("snow", 0.2),
    ];
    for (surface, grip) in surfaces {
        let deceleration_g = 15.0f32.powi(2) / (2.0 * braking_distance(surface, 54.0)) / GRAVITY;
        assert_close(
            &format!("braking on {surface}, g"),
            deceleration_g,
            grip * SEDAN_TYRES,
            0.12,
        );
    }
}

#[test]
fn weight_moves_back_under_power_and_outward_in_a_bend() {
    let load = |car: &CarView, wheels: [usize; 2]| {
        wheels
            .map(|wheel| car.wheels[wheel].contact.unwrap().load_n)
            .iter()
            .sum::<f32>()
    };
    let pulling = run("ticks = 120; [[car]]; [[car.input]]; throttle = 1");
    let force = 1450.0 * (speed(pulling.at(120)) - speed(pulling.at(60)));
    assert_close(
        "load moved back, N",
        load(pulling.end(), [2, 3]) - 1450.0 * GRAVITY * 1.32 / 2.75,
        force * 0.53 / 2.75,
        0.05,
    );
    let turning =
        run("ticks = 240; [[car]]; speed_kmh = 70; [[car.input]]; steer = 0.25; throttle = 0.1");
    let moved = (load(turning.at(210), [0, 2]) - load(turning.at(210), [1, 3])) / 2.0;
    assert_close(
        "load moved outward, N",
        moved,
        1450.0 * GRAVITY * cornering_g(&turning, 180) * 0.53 / 1.56,
        0.06,
    );
}

#[test]
fn soft_ground_drags_more() {
    let coasted = [
        "asphalt", "default", "dirt", "snow", "grass", "mud", "water", "swamp",
    ]
    .map(|surface| {
        speed(
            run(&format!(
                "ticks = 180; [ground]; surface = '{surface}'; [[car]]; speed_kmh = 40"
            ))
            .end(),
        )
    });
    assert!(coasted.is_sorted_by(|a, b| a > b), "{coasted:?}");
}

/// The sideways acceleration over one second from a tick.
fn cornering_g(run: &Run, tick: usize) -> f32 {
    let course = |car: &CarView| car.velocity_mps[0].atan2(-car.velocity_mps[2]);
    let turn = (course(run.at(tick + 60)) - course(run.at(tick))).rem_euclid(std::f32::consts::TAU);
    speed(run.at(tick + 30)) * turn / GRAVITY
}

#[test]
fn the_sedan_corners_steadily_at_08_to_1_g() {
    for speed_kmh in [50, 80, 110] {
        let run = run(&format!(
            "ticks = 240; [[car]]; speed_kmh = {speed_kmh}; [[car.input]]; steer = 1; throttle = 0.3"
        ));
        assert_within(
            &format!("cornering from {speed_kmh} km/h, g"),
            cornering_g(&run, 120),
            0.8..=1.0,
        );
    }
}

#[test]
fn no_swerve_rolls_a_stock_car_on_flat_ground() {
    for (vehicle, speed_kmh) in stock_vehicles().flat_map(|vehicle| [(vehicle, 60), (vehicle, 150)])
    {
        let swerves = "[[car.input]]; steer = 1; [[car.input]]; tick = 45; steer = -1; [[car.input]]; tick = 120; steer = 1; handbrake = true";
        let run = run(&format!(
            "ticks = 300; [[car]]; vehicle = '{vehicle}'; speed_kmh = {speed_kmh}; {swerves}"
        ));
        assert_within(
            &format!("{vehicle} at {speed_kmh} km/h, least up"),
            -highest(run.track(0).map(|car| -car.up_y)),
            0.9..,
        );
    }
}

#[test]
fn a_handbrake_turn_from_50_kmh_makes_180_degrees_within_25_tenths() {
    let run =
        run("ticks = 240; [[car]]; speed_kmh = 50; [[car.input]]; steer = -1; handbrake = true");
    assert_within(
        "handbrake turn, s",
        run.first_tick(|car| car.heading_deg < -90.0) as f32 / 60.0,
        ..=2.5,
    );
}

#[test]
fn a_braked_car_holds_on_a_slope_whichever_way_it_faces() {
    for (slope, heading) in [(25, 0), (25, 180), (25, 90), (25, -40), (10, 135)] {
        let run = run(&format!(
            "ticks = 3780; [ground]; slope = {slope}; [[car]]; heading = {heading}; [[car.input]]; brake = 1"
        ));
        let creep = distance(run.at(180).centre_of_mass, run.end().centre_of_mass);
        assert_within(
            &format!("creep on {slope} degrees at heading {heading}, m"),
            creep,
            ..0.001,
        );
        assert!(distance(run.at(0).centre_of_mass, run.end().centre_of_mass) < 0.1);
    }
}

#[test]
fn a_parked_car_rolls_away_when_its_brake_is_let_go() {
    let run = run(
        "ticks = 420; [ground]; slope = 15; [[car]]; [[car.input]]; brake = 1; [[car.input]]; tick = 300",
    );
    assert!(run.at(300).asleep);
    assert_close(
        "speed after 2 s, m/s",
        speed(run.end()),
        2.0 * GRAVITY * 15f32.to_radians().sin(),
        0.12,
    );
}

#[test]
fn a_car_can_park_on_a_wreck() {
    let run = run(
        "ticks = 400; [[car]]; vehicle = 'hatchback'; height = 2.95; at = [0, 0.7]; [[car.input]]; brake = 1; [[car]]; vehicle = 'bus'; [[car.input]]; brake = 1",
    );
    assert!(run.end().asleep && run.end().wheels.iter().all(|wheel| wheel.contact.is_some()));
    let load = |car: &CarView| {
        car.wheels
            .iter()
            .filter_map(|wheel| wheel.contact)
            .map(|contact| contact.load_n)
            .sum::<f32>()
    };
    assert_close(
        "load on the bus's tyres, N",
        load(&run.last_frame().cars[1]),
        9020.0 * GRAVITY,
        0.02,
    );
}

#[test]
fn a_car_starts_settled_and_all_zero_input_does_nothing() {
    let run = run("ticks = 120; [[car]]; heading = 33");
    assert_within(
        "drift, m",
        highest(
            run.track(0)
                .map(|car| distance(car.centre_of_mass, run.at(0).centre_of_mass)),
        ),
        ..0.001,
    );
    assert!(run.end().asleep && run.events.is_empty());
}

#[test]
fn reverse_brakes_first_and_the_brake_never_reverses() {
    let reversing = run("ticks = 300; [[car]]; speed_kmh = 40; [[car.input]]; throttle = -1");
    assert!(reversing.at(30).engine.brake == 1.0 && reversing.end().velocity_mps[2] > 8.0);
    let braking = run("ticks = 300; [[car]]; speed_kmh = 40; [[car.input]]; brake = 1");
    assert!(braking.end().asleep && highest(braking.track(0).map(|car| car.velocity_mps[2])) < 0.3);
}

#[test]
fn a_tyre_flattens_by_17_mm_under_4850_newtons() {
    let contact = run("ticks = 30; [[car]]").end().wheels[0].contact.unwrap();
    assert_close(
        "flattening at 4,850 N, m",
        contact.flattening_m * 4850.0 / contact.load_n,
        0.017,
        0.02,
    );
}

#[test]
fn a_tyre_rolls_over_a_kerb_by_its_edge() {
    let run =
        run("ticks = 200; [[wall]]; at = [0, -24]; size = [10, 0.12, 40]; [[car]]; speed_kmh = 15");
    let leaning = highest(
        run.track(0)
            .filter_map(|car| car.wheels[0].contact)
            .map(|contact| contact.normal[2]),
    );
    assert_within("lean of the normal on the edge", leaning, 0.4..0.85);
    assert_close(
        "rise, m",
        run.end().centre_of_mass[1] - run.at(0).centre_of_mass[1],
        0.12,
        0.1,
    );
    assert_eq!(deepest(run.end()), 0.0);
}

#[test]
fn a_car_jumps_off_a_ramp_along_a_parabola() {
    let run =
        run("ticks = 240; [[ramp]]; at = [0, -12]; size = [6, 1.2, 10]; [[car]]; speed_kmh = 70");
    let airborne: Vec<_> = run
        .track(0)
        .skip(1)
        .filter(|car| car.wheels.iter().all(|wheel| wheel.contact.is_none()))
        .collect();
    assert_close(
        "fall in the air, m/s^2",
        (airborne[0].velocity_mps[1] - airborne[20].velocity_mps[1]) * 3.0,
        GRAVITY,
        0.02,
    );
    assert!(run.end().up_y > 0.99 && speed(run.end()) > 14.0);
}

#[test]
fn the_garage_differs_in_pace_and_in_turning() {
    let measure = |vehicle: &str, input: &str| {
        run(&format!(
            "ticks = 300; [[car]]; vehicle = '{vehicle}'; [[car.input]]; {input}"
        ))
    };
    let paces =
        ["sedan", "pickup", "bus"].map(|vehicle| speed(measure(vehicle, "throttle = 1").at(120)));
    assert!(paces.is_sorted_by(|a, b| *a > b * 1.1), "{paces:?}");
    let circles = ["hatchback", "sedan", "pickup", "bus"].map(|vehicle| {
        let run = measure(vehicle, "throttle = 0.15; steer = 1");
        speed(run.end()) / run.end().spin_radps[1].abs()
    });
    assert!(circles.is_sorted_by(|a, b| a * 1.05 < *b), "{circles:?}");
}
