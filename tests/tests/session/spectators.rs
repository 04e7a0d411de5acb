//! Spectators: how they are fed, and that players never wait for them.

use crumple_net::Status;
use crumple_net::memory::Conditions;
use crumple_tests::faults::{INTERNET, Toy, World, seconds};

fn fed_by(world: &mut World<Toy>, index: usize) -> usize {
    world.peers[index]
        .session()
        .peers()
        .iter()
        .filter(|peer| peer.fed)
        .count()
}

fn watched_match(players: usize, spectators: usize) -> World<Toy> {
    let mut world = World::playing(Toy::default(), INTERNET, 1, players);
    (players..players + spectators).for_each(|number| _ = world.add_spectator(number));
    world.expect_one_match(seconds(15), &Vec::from_iter(0..players));
    world
}

#[test]
fn sixteen_spectators_keep_up_though_a_player_feeds_only_two() {
    for players in [1, 3] {
        let mut world = watched_match(players, 16);
        world.run_for(seconds(5));
        assert!((0..players).all(|player| fed_by(&mut world, player) <= 2));
        assert_eq!(
            (0..players + 16)
                .map(|index| fed_by(&mut world, index))
                .sum::<usize>(),
            16
        );
        let tick = world.peers[0].stats().final_tick;
        assert!(
            world
                .peers
                .iter()
                .all(|peer| peer.stats().final_tick + 90 > tick),
            "{}",
            world.describe()
        );
    }
}

#[test]
fn spectators_who_quit_or_stall_cost_players_nothing_and_the_rest_miss_no_tick() {
    let mut world = watched_match(2, 10);
    let mut relays: Vec<_> = (2..12)
        .filter(|&index| fed_by(&mut world, index) > 0)
        .collect();
    let sleeper = relays.pop().expect("spectators feed spectators");
    let before = [0, 1].map(|index| world.peers[index].stats().stalled_ticks);
    relays.iter().for_each(|&relay| world.kill(relay));
    world.suspend(sleeper, seconds(70));
    world.run_for(seconds(70));
    world.expect_one_match(seconds(10), &[0, 1]);
    assert_eq!(
        [0, 1].map(|index| world.peers[index].stats().stalled_ticks),
        before
    );
    for index in world.alive().into_iter().filter(|&index| index != sleeper) {
        let stats = world.peers[index].stats();
        assert!(
            world.peers[index]
                .checksums
                .keys()
                .copied()
                .eq(stats.first_tick.unwrap()..=stats.final_tick)
        );
    }
}

#[test]
fn a_spectator_sees_a_steady_sixty_ticks_a_second() {
    let mut world = watched_match(8, 1);
    world.run_for(seconds(5));
    let mut uneven = 0;
    for _ in 0..200 {
        let tick = world.peers[8].stats().final_tick;
        world.run_for(seconds(1) / 10);
        uneven += usize::from(!(5..=7).contains(&(world.peers[8].stats().final_tick - tick)));
    }
    assert!(
        uneven <= 4,
        "{uneven} tenths of a second in 200 were uneven"
    );
}

#[test]
fn a_spectator_takes_a_seat_gives_it_up_and_gets_it_back_without_missing_a_tick() {
    let mut world = watched_match(2, 6);
    let last = 7;
    world.peers[last].session().set_spectating(false);
    world.expect_one_match(seconds(4), &[0, 1, last]);
    let seat = world.peers[last].seat();
    world.peers[last].session().set_spectating(true);
    world.expect_one_match(seconds(4), &[0, 1]);
    assert_eq!(world.peers[last].status(), Status::Spectating);
    world.peers[last].session().set_spectating(false);
    world.expect_one_match(seconds(4), &[0, 1, last]);
    let stats = world.peers[last].stats();
    assert!(
        world.peers[last]
            .checksums
            .keys()
            .copied()
            .eq(stats.first_tick.unwrap()..=stats.final_tick)
    );
    assert_eq!(
        (
            world.peers[last].seat(),
            world.peers[0].stats().stalled_ticks
        ),
        (seat, 0)
    );
}

#[test]
fn ticks_run_to_catch_up_are_marked_as_old() {
    let mut world = watched_match(2, 1);
    let tick = world.peers[2].stats().final_tick;
    world.suspend(2, seconds(10));
    world.run_for(seconds(14));
    let age_of = |tick| world.peers[2].inputs[&tick].1;
    assert!(age_of(tick + 60) > 8 * 60);
    assert!(age_of(world.peers[2].stats().final_tick) < 30);
}

/// Neither part of a split match can tell whether the other's snapshot is right.
#[test]
fn asking_a_near_peer_again_to_confirm_a_snapshot_keeps_within_its_limit_on_requests() {
    let mut world = World::playing(Toy::default(), Conditions::default(), 1, 2);
    world.separate(&[0], &[1]);
    world.run_for(seconds(3));
    let spectator = world.add_spectator(2);
    world.run_for(seconds(3));
    assert_eq!(world.peers[spectator].status(), Status::Spectating);
    let bad_packets = [0, 1].map(|player| world.peers[player].stats().bad_packets);
    assert_eq!(bad_packets, [0, 0]);
}
