//! Players who die, sleep or are cut off, and matches that split and meet again.

use std::time::Duration;

use crumple_net::{Notice, Status, Tick};
use crumple_tests::faults::{INTERNET, Toy, World, millis, seconds};

fn playing(seed: u64, players: usize) -> World<Toy> {
    let mut world = World::playing(Toy::default(), INTERNET, seed, players);
    world.run_for(seconds(2));
    world
}

fn fork_told_to(world: &World<Toy>, index: usize) -> Option<Option<Tick>> {
    world.peers[index]
        .notices
        .iter()
        .find_map(|notice| match notice {
            Notice::SplitLost { fork_tick } => Some(*fork_tick),
            _ => None,
        })
}

#[test]
fn a_killed_player_costs_the_others_at_most_one_and_a_half_seconds() {
    for victim in 0..8 {
        let mut world = playing(victim as u64, 8);
        world.kill(victim);
        world.expect_one_match(seconds(4), &world.alive());
        let stalls = world
            .alive()
            .into_iter()
            .map(|index| world.peers[index].stats().stalled_ticks);
        let worst = stalls.max().unwrap();
        println!("killing peer {victim} stalled the others for {worst} ticks");
        assert!((1..=90).contains(&worst));
        assert_eq!(world.first_fork(), None);
    }
}

#[test]
fn the_last_of_three_waits_five_seconds_and_plays_on_until_the_others_return() {
    let mut world = playing(1, 3);
    let seats = [0, 1].map(|index| world.peers[index].seat());
    world.kill(0);
    world.kill(1);
    let took = world.expect_one_match(seconds(8), &[2]);
    assert!(took > seconds(5));
    let returned = [0, 1].map(|number| world.add(number));
    world.expect_one_match(seconds(6), &world.alive());
    assert_eq!(returned.map(|index| world.peers[index].seat()), seats);
    assert_eq!(world.first_fork(), None);
}

#[test]
fn a_broken_link_costs_the_higher_seat_its_place_until_it_mends() {
    let mut world = playing(1, 4);
    let mut pair = [1, 2];
    pair.sort_by_key(|&index| world.peers[index].seat());
    let [lower, higher] = pair;
    let seat = world.peers[higher].seat();
    world.separate(&[lower], &[higher]);
    world.run_for(seconds(20));
    for index in 0..4 {
        let expected = if index == higher {
            Status::WaitingForSeat
        } else {
            Status::Playing
        };
        assert_eq!(world.peers[index].status(), expected);
    }
    assert!(world.peers[0].stats().stalled_ticks <= 90);
    world.network.unblock_all();
    world.expect_one_match(seconds(6), &[0, 1, 2, 3]);
    assert_eq!(
        (world.peers[higher].seat(), world.first_fork()),
        (seat, None)
    );
}

/// Splits the players for a while, and returns those who are then told that they lost.
fn losers_of_split(left: &[usize], right: &[usize], duration: Duration) -> Vec<usize> {
    let mut world = playing(1, left.len() + right.len());
    let seats: Vec<_> = world.peers.iter().map(|peer| peer.seat()).collect();
    world.separate(left, right);
    world.run_for(duration);
    assert!(
        world
            .peers
            .iter()
            .all(|peer| peer.status() == Status::Playing),
        "both parts play on"
    );
    world.network.unblock_all();
    // This also checks that the losers have cut their files back.
    world.expect_one_match(seconds(10), &world.alive());
    assert!(world.peers.iter().map(|peer| peer.seat()).eq(seats));
    let last_shared = world.first_fork().expect("the match split") - 1;
    let losers: Vec<_> = world
        .alive()
        .into_iter()
        .filter(|&index| fork_told_to(&world, index).is_some())
        .collect();
    for &index in &losers {
        assert_eq!(fork_told_to(&world, index), Some(Some(last_shared)));
        assert!(world.peers[index].checksums.contains_key(&last_shared));
    }
    losers
}

#[test]
fn when_a_split_heals_the_part_with_more_players_wins() {
    assert_eq!(losers_of_split(&[0, 1], &[2, 3, 4], seconds(10)), [0, 1]);
    assert_eq!(losers_of_split(&[0], &[1, 2], seconds(40)), [0]);
}

#[test]
fn between_equal_parts_the_lower_seat_wins() {
    assert_eq!(losers_of_split(&[0, 3], &[1, 2], seconds(10)), [1, 2]);
    assert_eq!(losers_of_split(&[0], &[1], seconds(3)), [1]);
}

#[test]
fn between_equal_parts_a_clearly_higher_tick_comes_before_the_seat() {
    let mut world = playing(1, 2);
    world.separate(&[0], &[1]);
    world.run_for(seconds(2));
    world.suspend(0, seconds(5));
    world.run_for(seconds(8));
    world.network.unblock_all();
    world.expect_one_match(seconds(8), &[0, 1]);
    assert!(fork_told_to(&world, 0).is_some() && fork_told_to(&world, 1).is_none());
}

#[test]
fn two_matches_in_one_room_become_one() {
    let mut world = playing(1, 2);
    let late = world.add(2);
    world.separate(&[late], &[0, 1]);
    world.peers[late].session().create_match();
    world.run_for(seconds(5));
    world.network.unblock_all();
    world.expect_one_match(seconds(6), &[0, 1, late]);
    assert_eq!(fork_told_to(&world, late), Some(None));
}

#[test]
fn a_suspended_player_gets_the_same_seat_back_and_never_forks() {
    for (players, away) in [
        (2, millis(700)),
        (2, seconds(30)),
        (4, seconds(3)),
        (4, seconds(30)),
        (3, seconds(90)),
    ] {
        let mut world = playing(1, players);
        let seat = world.peers[0].seat();
        let tick = world.peers[1].stats().final_tick;
        world.suspend(0, away);
        world.run_for(away);
        let played = world.peers[1].stats().final_tick - tick;
        assert!(
            seconds(played.into()) / 60 + millis(1500) >= away,
            "the others played on"
        );
        world.expect_one_match(seconds(6), &world.alive());
        assert_eq!((world.peers[0].seat(), world.first_fork()), (seat, None));
    }
}

#[test]
fn a_player_who_wakes_to_silence_looks_for_ten_seconds_before_playing_alone() {
    let mut world = playing(1, 2);
    world.suspend(0, seconds(2));
    world.kill(1);
    world.run_for(seconds(2));
    assert!(world.expect_one_match(seconds(13), &[0]) > seconds(10));
}

#[test]
fn a_match_survives_a_pause_of_every_peer_at_once() {
    let mut world = playing(1, 4);
    (0..4).for_each(|index| world.suspend(index, seconds(20)));
    world.run_for(seconds(22));
    world.expect_one_match(seconds(2), &[0, 1, 2, 3]);
    assert!(world.peers.iter().all(|peer| peer.stints == 1));
}

#[test]
fn a_match_outlives_all_its_players_if_someone_is_watching() {
    let mut world = playing(1, 2);
    let spectator = world.add_spectator(2);
    world.expect_one_match(seconds(4), &[0, 1]);
    let seat = world.peers[1].seat();
    world.kill(0);
    world.kill(1);
    world.run_for(seconds(20));
    let tick = world.peers[spectator].stats().final_tick;
    let returned = world.add(1);
    world.expect_one_match(seconds(6), &[returned]);
    assert_eq!(world.peers[returned].seat(), seat);
    assert!(world.peers[returned].stats().first_tick >= Some(tick - 30));
}

/// Kills each kind of peer at every other tick from before a join is announced until after its cut.
#[test]
fn everyone_agrees_on_who_left_when_at_any_tick_around_a_join() {
    for (victim, ticks) in [0, 1, 4]
        .into_iter()
        .flat_map(|victim| (0..80).step_by(2).map(move |ticks| (victim, ticks)))
    {
        let mut world = World::playing(Toy::default(), INTERNET, ticks, 3);
        world.add_spectator(3);
        let joiner = world.add(4);
        world.run_until(seconds(5), |world| {
            world.peers[joiner].status() == Status::WaitingForSeat
        });
        world.run_for(seconds(ticks) / 60);
        world.kill(victim);
        let players: Vec<_> = [0, 1, 2, joiner]
            .into_iter()
            .filter(|&index| index != victim)
            .collect();
        world.expect_one_match(seconds(10), &players);
        assert_eq!(
            world.first_fork(),
            None,
            "peer {victim} killed after {ticks} ticks"
        );
    }
}

#[test]
fn everyone_agrees_on_who_left_when_at_any_tick_around_a_leave() {
    for (victim, ticks) in [0, 1, 3]
        .into_iter()
        .flat_map(|victim| (0..60).step_by(2).map(move |ticks| (victim, ticks)))
    {
        let mut world = World::playing(Toy::default(), INTERNET, ticks, 4);
        world.peers[3].session().leave();
        world.run_for(seconds(ticks) / 60);
        world.kill(victim);
        let players: Vec<_> = (0..3).filter(|&index| index != victim).collect();
        world.expect_one_match(seconds(10), &players);
        assert_eq!(
            world.first_fork(),
            None,
            "peer {victim} killed after {ticks} ticks"
        );
    }
}

#[test]
fn everyone_agrees_on_who_left_at_tick_0() {
    for victim in 0..3 {
        let mut world = World::new(Toy::default(), INTERNET, 1);
        (0..3).for_each(|number| _ = world.add_with(number, |config| config.players = 3));
        world.add_spectator(3);
        world.run_until(seconds(5), |world| {
            world.peers[0].status() == Status::Playing
        });
        world.kill(victim);
        let players: Vec<_> = (0..3).filter(|&index| index != victim).collect();
        world.expect_one_match(seconds(6), &players);
        assert_eq!(world.first_fork(), None);
    }
}
