//! Matches: bots, points, wrecks, respawning, seats and bays.

use crumple_assets::stock_vehicles;
use crumple_sim::view::{EventKind, Frame, Obstacle};
use crumple_sim::{Command, Driver, Mode, SeatId, State};

use crate::lab::*;

#[test]
fn bots_ram_score_wreck_each_other_and_come_back_new() {
    let (content, mut state) = bot_match(Mode::Deathmatch, 1, 8, &["sedan"]);
    let (mut events, mut respawns) = (Vec::new(), 0);
    while state.tick() < 180 * 60 {
        for event in advance(&content, &mut state, 1) {
            if let EventKind::Respawned { seat } = event.kind {
                let frame = Frame::new(&content, &state);
                let car = frame.car(frame.seat(seat).unwrap().car).unwrap();
                assert!(
                    car.health == 1.0 && !car.lattice.is_damaged() && car.repair_generation > 1
                );
                respawns += 1;
            }
            events.push(event);
        }
    }
    let first_hit = events.iter().find(|event| {
        matches!(
            event.kind,
            EventKind::Impact {
                other: Obstacle::Car(_),
                ..
            }
        )
    });
    assert_within(
        "first contact, s",
        first_hit.unwrap().tick as f32 / 60.0,
        ..10.0,
    );
    let credited = events
        .iter()
        .filter(|event| matches!(event.kind, EventKind::Wrecked { by: Some(_), .. }))
        .count();
    let seats = Frame::new(&content, &state).seats;
    assert!(
        respawns >= 4
            && seats
                .iter()
                .all(|seat| seat.score >= seat.wrecks * 50 && seat.score > 0)
    );
    assert_eq!(
        seats.iter().map(|seat| seat.wrecks as usize).sum::<usize>(),
        credited
    );
    assert_eq!(seats.iter().max_by_key(|seat| seat.score).unwrap().place, 1);
}

#[test]
fn a_full_field_starts_apart_and_stays_in_the_bowl() {
    let (content, mut state) = bot_match(Mode::Free, 2, 24, &stock_vehicles().collect::<Vec<_>>());
    assert!(advance(&content, &mut state, 40).is_empty());
    for _ in 0..60 {
        advance(&content, &mut state, 60);
        let frame = Frame::new(&content, &state);
        assert!(
            frame
                .cars
                .iter()
                .all(|car| length(car.centre_of_mass) < 43.0 && car.centre_of_mass[1] > 0.0)
        );
        assert!(
            frame.seats.iter().all(|seat| seat.score == 0),
            "free play has no points"
        );
    }
}

#[test]
fn the_round_ends_once_and_then_the_scores_stand() {
    let (content, bots) = bot_match(Mode::Deathmatch, 3, 8, &["sedan"]);
    let mut setup = crumple_sim::Setup::new(Mode::Deathmatch);
    setup.duration_ticks = Some(900 - setup.countdown_ticks);
    let (mut state, vehicle) = (State::new(&content, &setup), content.vehicles()[0].hash());
    for (seat, name, driver) in bots.seats() {
        state.apply(
            &content,
            &Command::Seat {
                seat,
                name: name.into(),
                vehicle,
                driver,
            },
        );
    }
    let scores = |state: &State| {
        Frame::new(&content, state)
            .seats
            .iter()
            .map(|seat| seat.score)
            .collect::<Vec<_>>()
    };
    assert_eq!(
        advance(&content, &mut state, 900)
            .last()
            .map(|event| event.kind),
        Some(EventKind::RoundOver)
    );
    let at_the_end = scores(&state);
    assert!(
        advance(&content, &mut state, 300)
            .iter()
            .all(|event| event.kind != EventKind::RoundOver)
    );
    assert!(
        state.is_over()
            && scores(&state) == at_the_end
            && at_the_end.iter().any(|&score| score > 0)
    );
}

#[test]
fn a_seat_keeps_its_car_and_score_when_its_driver_changes_but_not_for_a_newcomer() {
    let (content, mut state) = bot_match(Mode::Deathmatch, 1, 4, &["caravan", "sedan"]);
    advance(&content, &mut state, 2400);
    let (seat, before) = (SeatId(0), Frame::new(&content, &state));
    state.apply(
        &content,
        &Command::SetDriver {
            seat,
            driver: Driver::Player,
        },
    );
    let after = Frame::new(&content, &state);
    assert!(
        before.seats[0].score > 0
            && after.seats[0].score == before.seats[0].score
            && after.cars[0].pose == before.cars[0].pose
    );

    let vehicle = content.vehicles()[1].hash();
    state.apply(
        &content,
        &Command::Seat {
            seat,
            name: "New\ncomer".into(),
            vehicle,
            driver: Driver::Player,
        },
    );
    advance(&content, &mut state, 1);
    let after = Frame::new(&content, &state);
    assert_eq!(
        (
            &*after.seats[0].name,
            after.seats[0].score,
            after.cars.len()
        ),
        ("Newcomer", 0, before.cars.len() - 1)
    );
    State::from_bytes(&content, &state.to_bytes()).unwrap();
}

#[test]
fn commands_that_name_nothing_do_nothing() {
    let (content, mut state) = bot_match(Mode::Deathmatch, 1, 2, &["sedan"]);
    let (before, seat, driver) = (state.checksum(), SeatId(200), Driver::Player);
    let seating = |seat, vehicle| Command::Seat {
        seat,
        name: String::new(),
        vehicle,
        driver,
    };
    for command in [
        seating(seat, content.vehicles()[0].hash()),
        seating(SeatId(3), content.arena().hash()),
        Command::SetDriver { seat, driver },
        Command::Repair { seat },
        Command::Wash { seat },
    ] {
        state.apply(&content, &command);
    }
    assert_eq!(state.checksum(), before);
}

#[test]
fn a_bay_serves_a_car_once_for_each_visit() {
    let bays = "[[bay]]; service = 'repair'; at = [0, 0]; radius = 6; [[bay]]; service = 'wash'; at = [20, 0]; radius = 3";
    let crash = into_wall("sedan", 40.0).replace("ticks = 90", "ticks = 600");
    let run = run(&format!(
        "{crash}; [[car]]; at = [20, 0]; [[car]]; at = [30, 0]; {bays}"
    ));
    assert!(run.at(30).lattice.is_damaged() && !run.end().lattice.is_damaged());
    let counts = run
        .last_frame()
        .cars
        .iter()
        .map(|car| (car.repair_generation, car.wash_count));
    assert_eq!(counts.collect::<Vec<_>>(), [(1, 0), (0, 1), (0, 0)]);
}

#[test]
fn a_wreck_is_credited_to_a_rammer_and_never_to_a_car_that_stood_in_the_way() {
    let run = run(
        "ticks = 30; [[car]]; vehicle = 'bus'; heading = 90; [[car]]; at = [0, 4]; speed_kmh = 250",
    );
    let wrecks = run.events.iter().filter_map(|event| match event.kind {
        EventKind::Wrecked { seat, by } => Some((seat.0, by.map(|seat| seat.0))),
        _ => None,
    });
    let mut wrecks: Vec<_> = wrecks.collect();
    wrecks.sort_unstable();
    assert_eq!(wrecks, [(0, Some(1)), (1, None)]);
}

#[test]
fn cars_that_outnumber_the_starting_places_drop_in_one_above_another() {
    let scenario = scenario("[[car]]");
    let (content, mut state) = (scenario.content(), scenario.start());
    let (vehicle, driver) = (content.vehicles()[0].hash(), Driver::Player);
    for seat in (1..4).map(SeatId) {
        state.apply(
            content,
            &Command::Seat {
                seat,
                name: String::new(),
                vehicle,
                driver,
            },
        );
    }
    let heights: Vec<_> = Frame::new(content, &state)
        .cars
        .iter()
        .map(|car| car.centre_of_mass[1])
        .collect();
    assert!(
        heights.is_sorted_by(|low, high| high - low > 1.5),
        "{heights:?}"
    );
}
