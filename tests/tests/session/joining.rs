//! Starting a match, joining it late, being refused, and leaving.

use std::time::Duration;

use crumple_net::memory::Conditions;
use crumple_net::{Channel, ControlBytes, Identity, Notice, Refusal, Seat, Status, Tick};
use crumple_tests::faults::{INTERNET, Rig, Toy, World, millis, seconds};

/// Controls that differ in every update, so that a lost, blank or repeated one shows.
fn counting(update: u32) -> ControlBytes {
    let [a, b, c, _] = update.to_le_bytes();
    [a, b, c, 0]
}

fn stalled_ticks(world: &World<Toy>, players: &[usize]) -> Vec<u64> {
    players
        .iter()
        .map(|&index| world.peers[index].stats().stalled_ticks)
        .collect()
}

/// Checks that a change of roster stalls none of `players` for over 3 ticks, and drops none of their input.
fn assert_undisturbed(
    world: &mut World<Toy>,
    players: &[usize],
    change: impl FnOnce(&mut World<Toy>),
) {
    players
        .iter()
        .for_each(|&index| world.peers[index].driver = Some(counting));
    world.run_for(seconds(2));
    world.peers[players[0]].inputs.clear();
    let before = stalled_ticks(world, players);
    change(world);
    world.run_for(seconds(2));
    for (before, after) in before.into_iter().zip(stalled_ticks(world, players)) {
        assert!(after - before <= 3, "stalled for {} ticks", after - before);
    }
    for &index in players {
        let seat = world.peers[index].seat().expect("still playing");
        let updates: Vec<_> = world.peers[players[0]]
            .controls_of(seat)
            .map(u32::from_le_bytes)
            .collect();
        assert!(updates.len() > 120);
        assert!(
            updates.windows(2).all(|pair| pair[1] == pair[0] + 1),
            "seat {seat:?} sent {updates:?}"
        );
    }
}

/// From the opening of the joiner's last link until the others have run the joiner's own controls.
fn time_to_drive(world: &mut World<Toy>, number: usize) -> Duration {
    let others = world.alive();
    let joiner = world.add(number);
    world.peers[joiner].driver = Some(counting);
    world.run_until(seconds(2), |world| {
        others.iter().all(|&other| {
            world
                .network
                .link(world.peers[joiner].node, world.peers[other].node)
                .is_some()
        })
    });
    world.run_until(seconds(10), |world| {
        let newest = world.peers[0]
            .inputs
            .last_key_value()
            .map_or(&[][..], |(_, (inputs, _))| &inputs.controls);
        newest
            .iter()
            .any(|&(seat, controls)| Some(seat) == world.peers[joiner].seat() && controls != [0; 4])
    })
}

/// About the size of the real game's content and of a snapshot of wrecks.
fn life_size() -> Toy {
    Toy {
        content_padding: 20_000,
        snapshot_padding: 80_000,
        ..Toy::default()
    }
}

fn assert_eighth_player_joins_smoothly(mut world: World<Toy>) {
    assert_undisturbed(&mut world, &[0, 1, 2, 3, 4, 5, 6], |world| {
        let took = time_to_drive(world, 7);
        println!("driving after {took:.2?}");
        assert!(took <= seconds(3));
    });
    assert!(world.peers[7].stats().first_tick > Some(0));
    world.expect_one_match(seconds(2), &world.alive());
}

#[test]
fn at_minute_1_a_joiner_drives_within_3_s_and_disturbs_nobody() {
    for seed in 0..5 {
        let mut world = World::playing(life_size(), INTERNET, seed, 7);
        world.run_for(seconds(60));
        assert_eighth_player_joins_smoothly(world);
    }
}

#[test]
fn at_minute_30_a_joiner_drives_within_3_s_and_disturbs_nobody() {
    let mut world = World::playing(life_size(), INTERNET, 0, 2);
    world.run_for(seconds(29 * 60 + 45));
    (2..7).for_each(|number| _ = world.add(number));
    world.run_for(seconds(15));
    assert_eighth_player_joins_smoothly(world);
}

#[test]
fn a_polite_leave_disturbs_nobody_even_if_it_is_the_creator_who_goes() {
    for leaver in [0, 1, 7] {
        let mut world = World::playing(Toy::default(), INTERNET, leaver as u64, 8);
        let others: Vec<_> = (0..8).filter(|&index| index != leaver).collect();
        assert_undisturbed(&mut world, &others, |world| {
            world.peers[leaver].session().leave();
            world.run_until(millis(1500), |world| {
                world.peers[leaver].status() == Status::Finished
            });
        });
        world.expect_one_match(seconds(2), &others);
        let name = format!("p{leaver}");
        assert!(
            matches!(world.peers[others[0]].notices.last(), Some(Notice::Left { name: left, .. }) if *left == name)
        );
    }
}

#[test]
fn a_match_waits_for_its_players_and_all_stop_at_the_same_tick() {
    const LAST: Tick = 200;
    let mut world = World::new(Toy::default(), INTERNET, 1);
    let add = |world: &mut World<Toy>, number| {
        world.add_with(number, |config| {
            (config.players, config.stop_at, config.spectate) = (4, Some(LAST), number == 2)
        })
    };
    (0..4).for_each(|number| _ = add(&mut world, number));
    world.run_for(seconds(30));
    assert!(world.peers.iter().all(|peer| peer.status()
        == Status::WaitingForPlayers {
            present: 3,
            needed: 4
        }));
    add(&mut world, 4);
    world.run_until(seconds(7), |world| world.alive().is_empty());
    assert!(world.peers[0].checksums.keys().copied().eq(0..=LAST));
    assert!(
        world
            .peers
            .iter()
            .all(|peer| peer.checksums == world.peers[0].checksums)
    );
}

#[test]
fn all_who_were_waiting_play_from_the_first_tick_even_if_an_invitation_is_late() {
    for seed in 0..20 {
        let mut world = World::playing(
            Toy::default(),
            Conditions {
                loss: 0.1,
                ..INTERNET
            },
            seed,
            8,
        );
        world.run_for(seconds(1));
        assert!(
            world
                .peers
                .iter()
                .all(|peer| peer.inputs[&1].0.controls.len() == 8)
        );
    }
}

#[test]
fn a_joiner_keeps_its_seat_at_a_round_trip_of_a_second() {
    let mut world = World::playing(
        Toy::default(),
        Conditions {
            latency: millis(500),
            loss: 0.0,
            ..INTERNET
        },
        1,
        1,
    );
    let joiner = world.add(1);
    world.expect_one_match(seconds(30), &[0, joiner]);
    assert_eq!(world.peers[joiner].stints, 1);
}

#[test]
fn a_match_starts_even_if_its_creator_dies_first() {
    let mut world = World::new(Toy::default(), INTERNET, 1);
    (0..3).for_each(|number| _ = world.add(number));
    world.kill(0);
    world.expect_one_match(seconds(12), &[1, 2]);
}

#[test]
fn a_megabyte_snapshot_arrives_with_progress_even_if_its_sender_dies_halfway() {
    let mut world = World::playing(
        Toy {
            snapshot_padding: 1 << 20,
            ..Toy::default()
        },
        INTERNET,
        1,
        3,
    );
    let joiner = world.add(3);
    world.run_until(seconds(5), |world| {
        matches!(
            world.peers[joiner].status(),
            Status::Downloading {
                received_bytes: 500_000..,
                total_bytes: 1_048_576..
            }
        )
    });
    let sender = (0..3)
        .max_by_key(|&index| world.peers[index].stats().sent_bytes)
        .unwrap();
    world.kill(sender);
    world.expect_one_match(seconds(10), &world.alive());
    assert!(world.peers[joiner].stats().snapshot_bytes > 1 << 20);
}

#[test]
fn a_damaged_piece_is_counted_and_asked_for_again() {
    let mut world = World::playing(
        Toy {
            snapshot_padding: 200_000,
            ..Toy::default()
        },
        INTERNET,
        1,
        2,
    );
    let mut pieces = 0;
    world.tap = Some(Box::new(move |_, channel, message| {
        if channel == Channel::Reliable && message.len() > 10_000 {
            pieces += 1;
            match pieces {
                // The index comes after the fragment's lead, the message's kind and the blob's hash.
                2 => message[34] ^= 4,
                5 | 9 => message[5000] ^= 1,
                _ => {}
            }
        }
    }));
    let joiner = world.add(2);
    world.expect_one_match(seconds(5), &[0, 1, joiner]);
    let stats = world.peers[joiner].stats();
    assert_eq!((stats.pieces_bad, stats.snapshots_bad), (3, 0));
}

/// The toy game panics if a seat is taken before its vehicle is loaded.
#[test]
fn large_content_that_others_lack_travels_with_the_match() {
    let mut world = World::playing(
        Toy {
            content_padding: 2_000_000,
            ..Toy::default()
        },
        INTERNET,
        1,
        2,
    );
    world.rig.content_padding = 3_000_000;
    world.new_match = world.rig.new_match();
    let spectator = world.add_spectator(2);
    world.expect_one_match(seconds(15), &[0, 1]);
    let joiner = world.add(3);
    world.expect_one_match(seconds(15), &[0, 1, joiner]);
    assert!(world.peers[spectator].stats().received_bytes > 9_000_000);
    assert_eq!(stalled_ticks(&world, &[0, 1]), [0, 0]);
}

fn refusal_of(world: &mut World<Toy>, index: usize) -> Refusal {
    let refusal = |world: &World<Toy>| {
        world.peers[index]
            .notices
            .iter()
            .find_map(|notice| match notice {
                Notice::Refused(refusal) => Some(refusal.clone()),
                _ => None,
            })
    };
    world.run_until(seconds(12), |world| refusal(world).is_some());
    refusal(world).unwrap()
}

#[test]
fn a_joiner_who_cannot_reach_a_player_is_refused_by_name_until_it_can() {
    let mut world = World::playing(Toy::default(), INTERNET, 1, 3);
    let joiner = world.add(3);
    world.separate(&[joiner], &[1]);
    let refusal = refusal_of(&mut world, joiner);
    assert_eq!(refusal.to_string(), "p3 cannot reach p1");
    world.run_for(seconds(1));
    assert!(
        world.peers[0]
            .notices
            .contains(&Notice::TurnedAway(refusal))
    );
    assert_eq!(world.peers[joiner].status(), Status::WaitingForSeat);
    world.network.unblock_all();
    world.expect_one_match(seconds(5), &[0, 1, 2, joiner]);
}

#[test]
fn two_who_cannot_reach_each_other_are_told_so_before_the_match_starts_too() {
    let mut world = World::new(Toy::default(), INTERNET, 1);
    (0..2).for_each(|number| _ = world.add_with(number, |config| config.players = 3));
    world.run_for(seconds(2));
    let third = world.add(2);
    world.separate(&[third], &[1]);
    world.run_for(seconds(12));
    let told: Vec<_> = world.peers[0]
        .notices
        .iter()
        .map(Notice::to_string)
        .collect();
    assert!(
        told == ["someone cannot join: p2 cannot reach p1"]
            || told == ["someone cannot join: p1 cannot reach p2"]
    );
    let notices = world.peers.iter().flat_map(|peer| &peer.notices);
    assert_eq!(
        notices
            .filter(|notice| matches!(notice, Notice::Refused(_)))
            .count(),
        1
    );
    world.network.unblock_all();
    world.expect_one_match(seconds(4), &[0, 1, third]);
}

#[test]
fn once_every_seat_has_had_a_visitor_a_newcomer_gets_that_of_the_longest_gone() {
    let mut world = World::playing(Toy::default(), INTERNET, 1, 1);
    let mut visit = |number| {
        let visitor = world.add(number);
        world.run_until(seconds(5), |world| world.peers[visitor].seat().is_some());
        let seat = world.peers[visitor].seat().unwrap().0;
        world.peers[visitor].session().leave();
        world.run_until(seconds(3), |world| world.alive() == [0]);
        seat
    };
    assert!((1..24).all(|number| usize::from(visit(number)) == number));
    assert_eq!([1, 24, 25, 2, 4].map(visit), [1, 2, 3, 4, 5]);
    let watcher = world.add(26);
    world.expect_one_match(seconds(5), &[0, watcher]);
}

#[test]
fn a_peer_of_another_version_is_told_which_it_needs() {
    let mut world = World::playing(Toy::default(), INTERNET, 1, 2);
    world.version_offset = 4;
    let stranger = world.add(2);
    assert_eq!(
        refusal_of(&mut world, stranger).to_string(),
        "the match needs version 2.1, not version 2.5"
    );
    assert!(world.peers[stranger].checksums.is_empty());
}

#[test]
fn a_ninth_player_watches_until_there_is_room() {
    let mut world = World::playing(Toy::default(), INTERNET, 1, 8);
    let ninth = world.add(8);
    assert_eq!(refusal_of(&mut world, ninth), Refusal::Full);
    world.peers[3].session().leave();
    world.expect_one_match(seconds(5), &[0, 1, 2, 4, 5, 6, 7, ninth]);
    assert_eq!(
        world.peers[ninth].seat(),
        Some(Seat(8)),
        "the leaver's seat is kept for the leaver"
    );
}

#[test]
fn a_vehicle_that_the_players_cannot_use_is_refused() {
    let mut world = World::playing(
        Toy {
            banned_vehicle: Some("13"),
            ..Toy::default()
        },
        INTERNET,
        1,
        2,
    );
    world.rig.banned_vehicle = None;
    let joiner = world.add(13);
    assert_eq!(refusal_of(&mut world, joiner), Refusal::Vehicle);
    assert_eq!(world.peers[joiner].seat(), None);
}

#[test]
fn only_the_same_key_and_name_get_a_seat_back_and_only_once_it_is_silent() {
    let mut world = World::playing(Toy::default(), INTERNET, 1, 2);
    let seat = world.peers[1].seat();
    let twin = world.add(1);
    world.expect_one_match(seconds(5), &[0, 1, twin]);
    world.kill(1);
    let impostor = world.add_with(1, |config| config.identity = Identity::from_bytes([99; 32]));
    world.expect_one_match(seconds(6), &[0, twin, impostor]);
    let owner = world.add(1);
    world.expect_one_match(seconds(5), &[0, twin, impostor, owner]);
    assert_eq!(world.peers[owner].seat(), seat);
    let news: Vec<_> = world.peers[0]
        .notices
        .iter()
        .skip(2)
        .map(Notice::to_string)
        .collect();
    assert_eq!(
        news,
        [
            "p1 2 joined",
            "p1 left, and a bot drives their car",
            "p1 3 joined",
            "p1 is back"
        ]
    );
}
