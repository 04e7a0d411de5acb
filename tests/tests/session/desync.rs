//! Desyncs: raising no false alarm, missing no real one, and healing.

use crumple_net::memory::Conditions;
use crumple_net::{Notice, Tick};
use crumple_tests::faults::{INTERNET, Toy, World, millis, seconds};

const BAD_TICK: Tick = 200;

fn was_healed(world: &World<Toy>, index: usize) -> bool {
    world.peers[index]
        .notices
        .iter()
        .any(|notice| matches!(notice, Notice::Healed { .. }))
}

/// Has some peers get one tick wrong, and returns the world once all agree again.
fn after_desync(players: usize, spectators: usize, faulty: &[usize]) -> World<Toy> {
    let mut world = World::playing(Toy::default(), INTERNET, 1, players);
    (players..players + spectators).for_each(|number| _ = world.add_spectator(number));
    faulty
        .iter()
        .for_each(|&index| world.peers[index].corrupt_at.set(Some(BAD_TICK)));
    world.run_for(seconds(12));
    // This also checks that no wrong checksum is left in anyone's file.
    world.expect_one_match(seconds(3), &Vec::from_iter(0..players));
    world
}

#[test]
fn there_is_no_false_alarm_at_300_ms() {
    let slow = Conditions {
        latency: millis(150),
        jitter: millis(30),
        loss: 0.05,
        duplication: 0.02,
        reordering: 0.02,
    };
    let mut world = World::playing(Toy::default(), slow, 1, 5);
    world.add_spectator(5);
    world.run_for(seconds(60));
    world.expect_one_match(seconds(3), &[0, 1, 2, 3, 4]);
    assert!(world.peers.iter().all(|peer| peer.stats().desyncs == 0));
    assert!(world.peers[0].stats().rollbacks > 100);
}

#[test]
fn the_minority_takes_the_state_of_the_majority_without_losing_its_seat() {
    for faulty in [&[0][..], &[3], &[0, 1]] {
        let world = after_desync(5, 0, faulty);
        for (index, peer) in world.peers.iter().enumerate() {
            assert_eq!(was_healed(&world, index), faulty.contains(&index));
            assert_eq!(
                (
                    peer.stats().desyncs,
                    peer.stints,
                    peer.stats().stalled_ticks
                ),
                (1, 1, 0)
            );
        }
    }
}

#[test]
fn each_side_reports_both_states_and_the_inputs() {
    let world = after_desync(3, 0, &[2]);
    let ([majority], [minority]) = (&world.peers[0].desyncs[..], &world.peers[2].desyncs[..])
    else {
        panic!("one report each")
    };
    assert_eq!((majority.tick, minority.tick), (210, 210));
    assert_eq!((majority.outvoted, minority.outvoted), (false, true));
    assert_eq!((&*majority.peer, &*minority.peer), ("p2", "p0"));
    assert_ne!(majority.ours, minority.ours);
    assert_eq!(
        (majority.theirs.as_ref(), minority.theirs.as_ref()),
        (Some(&minority.ours), Some(&majority.ours))
    );
    assert!(
        minority
            .inputs
            .iter()
            .eq((1..=210).map(|tick| &world.peers[0].inputs[&tick].0))
    );
}

#[test]
fn the_coordinator_breaks_a_tie() {
    for faulty in [0, 1] {
        let world = after_desync(2, 0, &[faulty]);
        assert_eq!(
            (was_healed(&world, 0), was_healed(&world, 1)),
            (false, true)
        );
    }
}

#[test]
fn spectators_never_vote_but_are_healed() {
    let world = after_desync(1, 2, &[1, 2]);
    assert_eq!(world.peers[0].stats().desyncs, 0);
    assert!(was_healed(&world, 1) && was_healed(&world, 2));
}

#[test]
fn a_spectator_is_not_led_astray_by_a_player_who_is_out_of_sync() {
    let world = after_desync(3, 6, &[1]);
    assert!((3..9).all(|index| !was_healed(&world, index)));
}

#[test]
fn a_player_who_loses_its_seat_before_the_vote_still_finds_out() {
    let mut world = World::playing(Toy::default(), INTERNET, 1, 3);
    world.peers[2].corrupt_at.set(Some(BAD_TICK));
    world.run_until(seconds(5), |world| {
        world.peers[2].stats().final_tick >= BAD_TICK
    });
    world.suspend(2, seconds(3));
    world.run_for(seconds(3));
    world.expect_one_match(seconds(6), &[0, 1, 2]);
    assert!(was_healed(&world, 2) && world.peers[2].desyncs.len() == 1);
}

#[test]
fn a_joiner_refuses_a_snapshot_that_a_second_peer_contradicts() {
    let refused = (0..40).map(|ticks| {
        let mut world = World::playing(Toy::default(), INTERNET, ticks, 3);
        world.peers[1].corrupt_at.set(Some(BAD_TICK));
        world.run_until(seconds(5), |world| {
            world.peers[0].stats().final_tick >= 160 + ticks as Tick
        });
        let joiner = world.add(3);
        world.run_for(seconds(6));
        world.expect_one_match(seconds(4), &[0, 1, 2, joiner]);
        world.peers[joiner].stats().snapshots_bad
    });
    assert!(refused.sum::<u64>() > 0);
}
