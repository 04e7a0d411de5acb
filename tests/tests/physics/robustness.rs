//! Faults that players of other driving games have reported.

use crumple_assets::stock_vehicles;
use crumple_sim::view::{CarView, EventKind};

use crate::lab::*;

#[test]
fn a_car_at_250_kmh_stays_on_its_side_of_a_thin_wall_at_any_angle() {
    let attitudes = [
        (0, 0),
        (10, 10),
        (25, 25),
        (45, 45),
        (60, 60),
        (80, 80),
        (90, 0),
        (180, 0),
        (130, 20),
        (-70, 35),
    ];
    for (vehicle, (heading, course)) in
        stock_vehicles().flat_map(|vehicle| attitudes.map(|attitude| (vehicle, attitude)))
    {
        let car = format!(
            "[[car]]; vehicle = '{vehicle}'; heading = {heading}; course = {course}; speed_kmh = 250"
        );
        let run = run(&format!(
            "ticks = 120; [[wall]]; at = [0, -6.3]; size = [900, 30, 0.1]; {car}"
        ));
        let furthest = highest(run.track(0).map(|car| -car.centre_of_mass[2]));
        assert!(
            furthest < 6.25,
            "a {vehicle} at heading {heading} and course {course} got to {furthest}"
        );
    }
}

#[test]
fn seams_in_flat_ground_neither_kick_nor_dent() {
    let slabs = (0..12)
        .map(|index| format!("[[wall]]; at = [0, {}]; size = [40, 1, 12]", -12 * index))
        .collect::<Vec<_>>()
        .join(";");
    for roll in [0, 180] {
        let run = run(&format!(
            "ticks = 100; {slabs}; [[car]]; height = 1; roll = {roll}; heading = 4; speed_kmh = 230"
        ));
        let smooth = crate::lab::run(&format!(
            "ticks = 100; [ground]; surface = 'default'; [[car]]; roll = {roll}; heading = 4; speed_kmh = 230"
        ));
        let hop = highest(
            run.track(0)
                .zip(smooth.track(0))
                .map(|(a, b)| (a.centre_of_mass[1] - 1.0 - b.centre_of_mass[1]).abs()),
        );
        assert_within(&format!("hop at roll {roll}, m"), hop, ..0.005);
        assert_close("speed, m/s", speed(run.end()), speed(smooth.end()), 0.005);
        assert_eq!(deepest(run.end()), 0.0);
    }
}

#[test]
fn a_car_backs_away_within_3_seconds_from_a_pole_or_another_car() {
    let obstacles =
        [0.0, 0.3, -0.62].map(|x| format!("[[pole]]; at = [{x}, -3]; diameter = 0.254"));
    for obstacle in obstacles
        .iter()
        .map(String::as_str)
        .chain(["[[car]]; at = [0.4, -3.6]; heading = 80; [[car.input]]; brake = 1"])
    {
        let inputs = "[[car.input]]; throttle = 1; [[car.input]]; tick = 90; throttle = -1";
        let run = run(&format!(
            "ticks = 270; [[car]]; speed_kmh = 55; {inputs}; {obstacle}"
        ));
        assert!(run.end().crush.front > 0.15 && run.end().health > 0.0);
        assert_within(
            "distance backed, m",
            distance(run.at(90).centre_of_mass, run.end().centre_of_mass),
            4.0..,
        );
    }
}

#[test]
fn a_graze_keeps_most_of_the_speed_and_a_late_input_changes_little() {
    for angle in [3, 8, 15] {
        let speed_after = |tick: u32| {
            let wall = "[[wall]]; at = [2.4, 0]; size = [400, 2, 1]; heading = 90";
            speed(run(&format!("ticks = 90; {wall}; [[car]]; heading = -{angle}; speed_kmh = 100; [[car.input]]; tick = {tick}; steer = -0.2")).end())
        };
        assert_within(
            &format!("speed kept at {angle} degrees"),
            speed_after(30) / (100.0 / 3.6),
            0.75..1.0,
        );
        assert_close(
            "speed with input a tick late",
            speed_after(31),
            speed_after(30),
            0.1,
        );
    }
}

#[test]
fn twenty_four_cars_dropped_in_a_heap_come_to_rest() {
    for seed in 0..3 {
        let mut random = fastrand::Rng::with_seed(seed);
        let cars = (0..24).map(|index| {
            let (x, z, heading) = (random.f32() * 3.0, random.f32() * 3.0, random.i32(-180..180));
            format!("[[car]]; at = [{x}, {z}]; heading = {heading}; height = {}; [[car.input]]; brake = 1", index as f32 * 1.6)
        });
        let run = run(&format!(
            "ticks = 2400; {}",
            cars.collect::<Vec<_>>().join(";")
        ));
        let awake = run
            .last_frame()
            .cars
            .iter()
            .filter(|car| !car.asleep)
            .map(speed)
            .collect::<Vec<_>>();
        assert!(awake.is_empty(), "seed {seed}: still moving at {awake:?}");
        assert!(
            run.last_frame()
                .cars
                .iter()
                .all(|car| car.centre_of_mass[1] > 0.0)
        );
        crate::properties::assert_no_energy_gain(&run, &format!("heap {seed}"));
    }
}

/// Turns, mirrors or moves a whole scene.
#[derive(Clone, Copy)]
struct Setting {
    heading: f32,
    side: f32,
    origin: [f32; 2],
}

impl Setting {
    fn place(self, [x, z]: [f32; 2], heading: f32) -> String {
        let [x, z] = turned([x * self.side, z], self.heading);
        format!(
            "at = [{}, {}]; heading = {}",
            f64::from(x) + f64::from(self.origin[0]),
            f64::from(z) + f64::from(self.origin[1]),
            heading * self.side + self.heading
        )
    }

    /// What must not depend on the setting.
    fn outcome(self, car: &CarView) -> [f32; 4] {
        let (near, far) = if self.side > 0.0 {
            (car.crush.left, car.crush.right)
        } else {
            (car.crush.right, car.crush.left)
        };
        [
            car.crush.front,
            near - far,
            1.0 - car.health,
            speed(car) / 10.0,
        ]
    }
}

#[test]
fn a_crash_is_the_same_mirrored_at_any_heading_and_a_kilometre_away() {
    let plain = Setting {
        heading: 0.0,
        side: 1.0,
        origin: [0.0; 2],
    };
    let scenes: [fn(Setting) -> String; 4] = [
        |at| {
            format!(
                "[[wall]]; size = [30, 3, 1]; {}",
                at.place([0.0, -5.0], 0.0)
            )
        },
        |at| {
            format!(
                "[[wall]]; size = [30, 3, 1]; {}",
                at.place([0.0, -5.0], -30.0)
            )
        },
        |at| {
            format!(
                "[[pole]]; diameter = 0.254; {}",
                at.place([-0.4, -4.0], 0.0).split(';').next().unwrap()
            )
        },
        |at| format!("[[car]]; {}", at.place([0.7, -5.0], 70.0)),
    ];
    for (index, scene) in scenes.iter().enumerate() {
        let outcome = |at: Setting| {
            at.outcome(
                run(&format!(
                    "ticks = 30; [[car]]; speed_kmh = 50; {}; {}",
                    at.place([0.0; 2], 0.0),
                    scene(at)
                ))
                .end(),
            )
        };
        let expected = outcome(plain);
        let others = [
            Setting {
                side: -1.0,
                ..plain
            },
            Setting {
                heading: 37.0,
                ..plain
            },
            Setting {
                heading: -141.0,
                ..plain
            },
            Setting {
                origin: [800.0, -600.0],
                ..plain
            },
        ];
        for (number, other) in others.into_iter().enumerate() {
            let found = outcome(other);
            let error = highest((0..4).map(|figure| (found[figure] - expected[figure]).abs()))
                / highest(expected);
            assert!(
                error < 0.02,
                "scene {index}, setting {number}: {found:?} against {expected:?}"
            );
        }
    }
}

#[test]
fn an_overturned_or_beached_car_is_reset_within_5_seconds_to_a_clear_spot_with_its_damage() {
    let reset = "[[car.input]]; tick = 120; reset = true; throttle = 0.01";
    let beaching = "[[wall]]; at = [0, 0]; size = [1, 0.7, 4]";
    for (start, scenery) in [
        ("roll = 180; height = 1.5", ""),
        (
            "roll = 90; height = 1",
            "[[car]]; at = [2.5, 0]; [[car.input]]; brake = 1",
        ),
        ("height = 0.52", beaching),
        (
            "height = 0.25",
            "[[wall]]; at = [0, 0]; size = [1, 0.42, 3.6]",
        ),
    ] {
        let run = run(&format!(
            "ticks = 420; [[car]]; {start}; {reset}; {scenery}"
        ));
        let resets: Vec<_> = run
            .events
            .iter()
            .filter(|event| matches!(event.kind, EventKind::Reset { .. }))
            .collect();
        let (tick, car) = (
            resets[0].tick as usize,
            run.at(resets[0].tick as usize + 30),
        );
        assert!(
            car.up_y > 0.99
                && speed(car) < 0.1
                && car.wheels.iter().all(|wheel| wheel.contact.is_some()),
            "{start}"
        );
        assert!(
            car.crush == run.at(tick - 1).crush
                && car.health == run.at(tick - 1).health
                && car.centre_of_mass[1] < 0.6
        );
    }
}

#[test]
fn a_reset_does_nothing_for_a_car_that_can_drive() {
    let run = run(
        "ticks = 300; [[car]]; [[car.input]]; reset = true; [[car.input]]; tick = 150; reset = true; throttle = 1",
    );
    assert!(run.events.is_empty());
}

#[test]
fn a_vehicle_at_the_ends_of_its_limits_crashes_without_overflow() {
    let hulls = "[[hull]]; from = [-0.15, 0.5, -0.15]; to = [0.15, 0.8, 0.15]; [[hull]]; from = [-2, 0.3, -8]; to = [2, 3, 8]";
    let nose = "[[crush.zone]]; from = [-1, 0, -1]; to = [1, 1, 0]; stiffness = [0.1, 0.1, 0.1]";
    let changes = format!(
        "[body]; mass = 40000; {hulls}; [crush]; dent_per_mps = 0.015; stiffness = [20, 20, 20]; {nose}"
    );
    let crash = "ticks = 40; [[wall]]; at = [-4, 0]; size = [0.5, 4, 30]; [[car]]; vehicle = 'custom.toml'; course = 90; speed_kmh = 60";
    let run = Run::of(&custom_scenario(&changes, crash), &[]);
    assert!(run.end().centre_of_mass[0] > -2.0 && run.end().velocity_mps[0] > -0.1);
}
