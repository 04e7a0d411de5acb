//! Sessions of the real game, in virtual time.

use std::rc::Rc;

use crumple_net::{
    Derby, Game, NewMatch, Notice, Seat, Status, SyncMismatch, SyncTest, Tick, TickInputs,
};
use crumple_sim::view::{CarView, Frame};
use crumple_sim::{Content, Driver, MAX_MATCH_SEATS, Mode, PartPhase, SeatId, Setup, State};
use crumple_tests::faults::{INTERNET, Tampered, World, match_of_bots, seconds};

/// A match in which dents cost little, so that nobody gets a new car.
fn sturdy_bots(vehicles: &[&str]) -> (Content, NewMatch<State>) {
    let mut setup = Setup::new(Mode::Deathmatch);
    (setup.damage_percent, setup.duration_ticks) = (1, None);
    match_of_bots(&setup, vehicles)
}

pub(crate) fn begin(new_match: NewMatch<State>, players: usize) -> World<Derby> {
    let mut world = World::new(Derby, INTERNET, 1);
    world.new_match = new_match;
    (0..players).for_each(|number| _ = world.add_with(number, |config| config.players = players));
    world.expect_one_match(seconds(5), &world.alive());
    world
}

fn sturdy_match(bots: u8, players: usize) -> World<Derby> {
    begin(sturdy_bots(&vec!["sedan"; bots.into()]).1, players)
}

/// A caravan is in tow, a part is swinging, and another lies about.
fn is_cluttered(frame: &Frame) -> bool {
    let mut parts = frame.cars.iter().flat_map(|car| &car.parts);
    frame.cars.iter().any(|car| car.towed_by.is_some())
        && parts.any(|part| part.phase == PartPhase::Swinging)
        && !frame.loose.is_empty()
}

/// A match whose bots have driven until it is cluttered.
fn cluttered_match() -> (Content, NewMatch<State>) {
    let (content, mut new_match) = sturdy_bots(&["sedan", "caravan"].repeat(4));
    while !is_cluttered(&Frame::new(&content, &new_match.state)) {
        assert!(
            new_match.state.tick() < 3600,
            "the bots made no mess in a minute"
        );
        Derby.step(&content, &mut new_match.state, &TickInputs::default());
    }
    (content, new_match)
}

/// Runs bots under the sync test. One field changes in the first run of `bad_tick` only.
pub(crate) fn sync_test(
    content: &Content,
    state: State,
    ticks: Tick,
    bad_tick: Option<Tick>,
) -> Result<State, SyncMismatch> {
    let game = Tampered {
        rig: Derby,
        version_offset: 0,
        corrupt_at: Rc::default(),
    };
    let corrupt_at = Rc::clone(&game.corrupt_at);
    let mut test = SyncTest::new(game, state);
    for tick in 1..=ticks {
        corrupt_at.set(bad_tick.filter(|&bad_tick| bad_tick == tick));
        test.step(content, TickInputs::default())?;
    }
    Ok(test.state().clone())
}

pub(crate) fn frame(world: &World<Derby>, index: usize) -> Frame {
    let shown = world.peers[index]
        .session
        .as_ref()
        .and_then(|session| session.latest())
        .unwrap();
    Frame::new(&shown.content, &shown.state)
}

fn total_crush_m(car: &CarView) -> f32 {
    car.crush.front + car.crush.rear + car.crush.left + car.crush.right + car.crush.roof
}

#[test]
fn a_peer_who_joins_during_a_pile_up_gets_the_same_dents() {
    let mut world = sturdy_match(12, 2);
    world.run_until(seconds(30), |world| {
        frame(world, 0)
            .cars
            .iter()
            .filter(|car| total_crush_m(car) > 0.1)
            .count()
            >= 4
    });
    let joiner = world.add(2);
    let spectator = world.add_spectator(3);
    world.expect_one_match(seconds(6), &[0, 1, joiner]);
    for late in [joiner, spectator] {
        let first_tick = world.peers[late].stats().first_tick.unwrap();
        assert!(
            first_tick > 0 && !world.peers[late].inputs.contains_key(&first_tick),
            "a snapshot has no events to play"
        );
        assert_eq!(world.peers[late].stats().desyncs, 0);
    }
    assert!(world.peers[0].stats().rollbacks > 0);
}

#[test]
fn a_bot_drives_for_a_player_who_gets_back_car_and_score_after_30_s() {
    let mut setup = Setup::new(Mode::Deathmatch);
    // Enough for hits to score, and too little for a wreck.
    setup.damage_percent = 10;
    let mut world = begin(match_of_bots(&setup, &["sedan"; 4]).1, 2);
    let seat = SeatId(world.peers[1].seat().unwrap().0);
    world.suspend(1, seconds(120));
    world.run_for(seconds(30));
    world.run_until(seconds(60), |world| {
        frame(world, 0).seat(seat).unwrap().score > 0
    });
    let away = frame(&world, 0);
    world.suspend(1, seconds(0));
    world.expect_one_match(seconds(7), &[0, 1]);
    let back = frame(&world, 1);
    let (seat_away, seat_back) = (away.seat(seat).unwrap(), back.seat(seat).unwrap());
    assert_eq!(
        (seat_away.driver, seat_back.driver),
        (Driver::Bot, Driver::Player)
    );
    assert!(seat_back.score >= seat_away.score);
    let (car_away, car_back) = (
        away.car(seat_away.car).unwrap(),
        back.car(seat_back.car).unwrap(),
    );
    assert!(car_away.lattice.is_damaged() && car_back.lattice.is_damaged());
    assert_eq!(
        (car_back.id, car_back.repair_generation),
        (car_away.id, car_away.repair_generation)
    );
    assert_eq!(world.peers[1].seat(), Some(Seat(seat.0)));
}

#[test]
fn a_snapshot_of_eight_cars_crushed_beyond_wrecking_is_at_most_80_kb() {
    let mut world = sturdy_match(8, 1);
    world.stop_recording();
    world.run_for(seconds(300));
    let crush: Vec<_> = frame(&world, 0)
        .cars
        .iter()
        .take(8)
        .map(total_crush_m)
        .collect();
    let spectator = world.add_spectator(1);
    world.run_until(seconds(5), |world| {
        world.peers[spectator].status() == Status::Spectating
    });
    let bytes = world.peers[spectator].stats().snapshot_bytes;
    println!("{bytes} bytes, with cars crushed by {crush:.2?} m in all");
    assert!(crush.iter().all(|&crush_m| crush_m > 1.0));
    assert!(bytes <= 80_000);
}

#[test]
fn a_change_to_one_field_is_found_and_healed() {
    let mut world = sturdy_match(2, 3);
    let tick = world.peers[0].stats().final_tick + 60;
    world.peers[2].corrupt_at.set(Some(tick));
    world.run_for(seconds(4));
    world.expect_one_match(seconds(3), &[0, 1, 2]);
    assert!(matches!(
        world.peers[2].notices.last(),
        Some(Notice::Healed { .. })
    ));
    let report = &world.peers[2].desyncs[0];
    let sections = report
        .ours
        .section_checksums()
        .zip(report.theirs.as_ref().unwrap().section_checksums());
    assert_eq!(sections.filter(|(ours, theirs)| ours != theirs).count(), 1);
}

#[test]
fn in_a_match_full_of_bots_a_player_replaces_one() {
    let world = sturdy_match(MAX_MATCH_SEATS, 1);
    let seats = frame(&world, 0).seats;
    assert_eq!(seats.len(), usize::from(MAX_MATCH_SEATS));
    assert_eq!(
        seats
            .iter()
            .filter(|seat| seat.driver == Driver::Player)
            .count(),
        1
    );
}

#[test]
fn eight_bots_pass_the_sync_test_unless_a_field_is_corrupted() {
    let (content, NewMatch { state, .. }) = sturdy_bots(&["sedan"; 8]);
    let corrupted = sync_test(&content, state.clone(), 60, Some(40));
    assert_eq!(corrupted.err().map(|mismatch| mismatch.tick), Some(40));
    let last = sync_test(&content, state, 600, None).unwrap();
    assert!(
        Frame::new(&content, &last)
            .cars
            .iter()
            .any(|car| car.lattice.is_damaged())
    );
}

#[test]
fn the_sync_test_passes_with_a_caravan_in_tow_and_parts_swinging_and_lying_about() {
    let (content, NewMatch { mut state, .. }) = cluttered_match();
    let rolled_back = sync_test(&content, state.clone(), 120, None).unwrap();
    (0..120).for_each(|_| Derby.step(&content, &mut state, &TickInputs::default()));
    assert_eq!(rolled_back.checksum(), state.checksum());
}

#[test]
fn a_late_joiner_finds_a_caravan_in_tow_and_parts_swinging_and_lying_about() {
    let mut world = begin(cluttered_match().1, 1);
    let joiner = world.add(1);
    world.run_until(seconds(3), |world| {
        !world.peers[joiner].checksums.is_empty()
    });
    assert!(world.peers[joiner].stats().first_tick > Some(0));
    assert!(is_cluttered(&frame(&world, joiner)));
    world.expect_one_match(seconds(5), &[0, joiner]);
}
