//! What goes over the wire: how much, how promptly, and what becomes of packets that should not be there.

use std::cell::RefCell;
use std::rc::Rc;

use crumple_net::memory::Conditions;
use crumple_net::{Channel, Game, MAX_MESSAGE_BYTES, Status, Transport};
use crumple_tests::faults::{INTERNET, Toy, ToyState, World, millis, seconds};

/// IP, UDP, DTLS and SCTP headers, and the SCTP ack that every second datagram draws.
const OVERHEAD_BYTES_PER_PACKET: u64 = 93 + 93 / 2;

type Recording = Rc<RefCell<Vec<(Channel, Vec<u8>)>>>;

fn record(world: &mut World<Toy>, peer: usize) -> Recording {
    let recording = Recording::default();
    let tape = Rc::clone(&recording);
    world.tap = Some(Box::new(move |sender, channel, message| {
        tape.borrow_mut()
            .extend((sender == peer).then(|| (channel, message.clone())));
    }));
    recording
}

fn inject(world: &mut World<Toy>, from: usize, to: usize, channel: Channel, message: &[u8]) {
    let (from, to) = (world.peers[from].node, world.peers[to].node);
    let link = world.network.link(from, to).expect("the two are linked");
    world
        .network
        .endpoint(from, world.now)
        .send(link, channel, message);
}

fn lossless() -> Conditions {
    Conditions {
        loss: 0.0,
        ..INTERNET
    }
}

fn busiest_kbit_per_s(world: &mut World<Toy>, players: usize) -> u64 {
    let sent = |world: &World<Toy>, index: usize| {
        let stats = world.peers[index].stats();
        stats.sent_bytes + stats.sent_packets * OVERHEAD_BYTES_PER_PACKET
    };
    let before: Vec<_> = (0..players).map(|index| sent(world, index)).collect();
    world.run_for(seconds(10));
    (0..players)
        .map(|index| (sent(world, index) - before[index]) * 8 / 10 / 1000)
        .max()
        .unwrap()
}

#[test]
fn a_player_sends_at_most_450_kbit_per_second_with_headers() {
    for (players, spectators) in [(2, 0), (4, 0), (5, 0), (8, 0), (8, 16)] {
        let mut world = World::playing(Toy::default(), INTERNET, 1, players);
        (players..players + spectators).for_each(|number| _ = world.add_spectator(number));
        world.run_for(seconds(10));
        let rate = busiest_kbit_per_s(&mut world, players);
        println!("{players} players and {spectators} spectators: {rate} kbit/s");
        assert!(rate <= 450);
    }
}

#[test]
fn input_delay_follows_ping() {
    let delays = [2, 50, 150].map(|one_way_ms| {
        let mut world = World::playing(
            Toy::default(),
            Conditions {
                latency: millis(one_way_ms),
                ..lossless()
            },
            1,
            2,
        );
        world.run_for(seconds(1));
        world.peers[0].stats().input_delay_ticks
    });
    assert!(
        delays[0] <= 1 && delays[1] == 2 && delays[2] == 5,
        "{delays:?}"
    );
}

#[test]
fn clocks_that_drift_keep_in_step_without_a_stall_or_a_jump() {
    let mut world = World::new(Toy::default(), INTERNET, 1);
    for (number, clock_rate) in [0.99, 1.0, 1.01].into_iter().enumerate() {
        let index = world.add_with(number, |config| config.players = 3);
        world.peers[index].clock_rate = clock_rate;
        world.peers[index].driver = Some(|update| (update & 0xff_ffff).to_le_bytes());
    }
    world.run_for(seconds(5));
    world.peers[0].inputs.clear();
    world.run_for(seconds(60));
    let heads = [0, 1, 2].map(|index| world.peers[index].session().latest().unwrap().tick);
    assert!(
        heads.iter().all(|head| head.abs_diff(heads[1]) <= 2),
        "{heads:?}"
    );
    assert!(
        world.peers[0].inputs.len().abs_diff(3600) < 18,
        "the match keeps its speed"
    );
    for peer in &world.peers {
        let updates: Vec<_> = world.peers[0]
            .controls_of(peer.seat().unwrap())
            .map(u32::from_le_bytes)
            .collect();
        assert!(updates.windows(2).all(|pair| pair[1] == pair[0] + 1));
    }
}

#[test]
fn truncated_oversized_and_random_packets_are_dropped_and_counted() {
    let mut world = World::new(Toy::default(), lossless(), 1);
    let recording = record(&mut world, 1);
    (0..2).for_each(|number| _ = world.add(number));
    world.expect_one_match(seconds(5), &[0, 1]);
    let mut rng = fastrand::Rng::with_seed(1);
    let mut junk = recording.take();
    junk.iter_mut()
        .for_each(|(_, message)| message.truncate(rng.usize(..message.len())));
    for channel in [Channel::Reliable, Channel::Unreliable] {
        junk.push((channel, vec![0; MAX_MESSAGE_BYTES + 1]));
        junk.extend((0..200).map(|_| {
            (
                channel,
                (0..rng.usize(64..2000)).map(|_| rng.u8(..)).collect(),
            )
        }));
    }
    junk.iter()
        .for_each(|(channel, message)| inject(&mut world, 1, 0, *channel, message));
    world.expect_one_match(seconds(2), &[0, 1]);
    let stats = world.peers[0].stats();
    assert_eq!(
        (stats.bad_packets, stats.stalled_ticks),
        (junk.len() as u64, 0)
    );
}

#[test]
fn truncated_oversized_stale_and_random_snapshots_are_counted_and_never_applied() {
    let garbles: [fn(&mut Vec<u8>); 4] = [
        |bytes| bytes.truncate(bytes.len() / 2),
        |bytes| bytes.resize(17 << 20, 0),
        |bytes| *bytes = Toy::default().encode_state(&ToyState::default()),
        |bytes| fastrand::Rng::with_seed(1).fill(bytes),
    ];
    for garble in garbles {
        let mut world = World::playing(
            Toy {
                garble: Some(garble),
                ..Toy::default()
            },
            lossless(),
            1,
            1,
        );
        let joiner = world.add(1);
        world.run_until(seconds(5), |world| {
            world.peers[joiner].stats().snapshots_bad == 2
        });
        assert!(world.peers[joiner].checksums.is_empty());
    }
}

#[test]
fn a_flood_of_requests_draws_only_a_trickle_of_answers() {
    let mut world = World::new(Toy::default(), lossless(), 1);
    let recording = record(&mut world, 1);
    (0..2).for_each(|number| _ = world.add(number));
    world.expect_one_match(seconds(5), &[0, 1]);
    let before = world.peers[0].stats().clone();
    // A request for the newest snapshot is the only message of three bytes.
    let request = recording
        .take()
        .into_iter()
        .find(|packet| packet.1.len() == 3)
        .unwrap()
        .1;
    (0..10_000).for_each(|_| inject(&mut world, 1, 0, Channel::Reliable, &request));
    world.run_for(seconds(1));
    assert!(world.peers[0].stats().bad_packets >= 9_960);
    assert!(world.peers[0].stats().sent_packets < before.sent_packets + 120);
}

/// Heartbeats alone must not let a player hold the match up for ever.
#[test]
fn a_player_who_answers_but_sends_no_input_is_dropped() {
    let mut world = World::playing(Toy::default(), lossless(), 1, 3);
    let recording = record(&mut world, 2);
    world.run_for(seconds(1));
    let mut stuck = recording
        .take()
        .into_iter()
        .rfind(|packet| packet.0 == Channel::Unreliable)
        .unwrap()
        .1;
    world.tap = Some(Box::new(move |sender, channel, message| {
        if (sender, channel) == (2, Channel::Unreliable) {
            // Only the time stamp, which is the first three bytes, moves on.
            stuck[..3].copy_from_slice(&message[..3]);
            message.clone_from(&stuck);
        }
    }));
    world.run_for(seconds(2));
    let tick = world.peers[0].stats().final_tick;
    world.run_for(millis(500));
    assert_eq!(
        (world.peers[0].status(), world.peers[0].stats().final_tick),
        (Status::Playing, tick)
    );
    world.run_for(seconds(2));
    assert_eq!(
        world.peers[0]
            .inputs
            .last_key_value()
            .unwrap()
            .1
            .0
            .controls
            .len(),
        2
    );
}

#[test]
fn packets_of_the_last_match_are_dropped_during_a_handshake_and_after_it() {
    let mut old = World::playing(Toy::default(), lossless(), 1, 2);
    let recording = record(&mut old, 1);
    old.run_for(seconds(1));
    let packets: Vec<_> = recording
        .take()
        .into_iter()
        .filter(|packet| packet.0 == Channel::Unreliable)
        .collect();
    let mut world = World::new(Toy::default(), lossless(), 2);
    (0..2).for_each(|number| _ = world.add_with(number, |config| config.players = 2));
    world.run_until(seconds(1), |world| {
        world
            .network
            .link(world.peers[1].node, world.peers[0].node)
            .is_some()
    });
    for (channel, message) in packets.iter().cycle().take(300) {
        inject(&mut world, 1, 0, *channel, message);
        world.run_for(millis(10));
    }
    world.expect_one_match(seconds(2), &[0, 1]);
    assert!(world.peers[0].stats().stale_packets >= 300);
    assert!(world.peers.iter().all(|peer| peer.stints == 1));
}

#[test]
fn a_peer_can_send_inputs_for_its_own_seat_only() {
    let mut world = World::new(Toy::default(), lossless(), 1);
    for number in 0..2 {
        let index = world.add_with(number, |config| config.players = 2);
        world.peers[index].driver = Some(|_| [0x11; 4]);
    }
    let spectator = world.add_spectator(2);
    world.expect_one_match(seconds(5), &[0, 1]);
    world.network.conditions.latency = millis(80);
    let recording = record(&mut world, 1);
    for _ in 0..100 {
        world.run_for(millis(10));
        // The spectator forges each of the player's packets, and gets it there first.
        world.network.conditions.latency = millis(1);
        for (channel, message) in recording
            .take()
            .into_iter()
            .filter(|packet| packet.0 == Channel::Unreliable)
        {
            let text = message.chunk_by(|a, b| a == b).map(|run| {
                if run.len() >= 4 && run[0] == 0x11 {
                    vec![0x22; run.len()]
                } else {
                    run.to_vec()
                }
            });
            inject(
                &mut world,
                spectator,
                0,
                channel,
                &text.flatten().collect::<Vec<_>>(),
            );
        }
        world.network.conditions.latency = millis(80);
    }
    world.run_for(seconds(1));
    let seat = world.peers[1].seat().unwrap();
    assert!(
        world.peers[0]
            .controls_of(seat)
            .all(|controls| controls == [0x11; 4])
    );
    assert!(world.peers[0].stats().stale_packets >= 50);
}

#[test]
fn a_recovery_cannot_give_a_player_controls_that_it_never_sent() {
    let mut world = World::new(Toy::default(), lossless(), 1);
    for (number, driver) in [
        (|_| [0x10; 4]) as fn(u32) -> _,
        |_| [0x11; 4],
        |_| [0x12; 4],
    ]
    .into_iter()
    .enumerate()
    {
        world.add_with(number, |config| config.players = 3);
        world.peers[number].driver = Some(driver);
    }
    world.expect_one_match(seconds(5), &[0, 1, 2]);
    // Peer 1 misses the last inputs of peer 2, so it needs steps from the coordinator, who forges them.
    world
        .network
        .block(world.peers[2].node, world.peers[1].node);
    world.run_for(millis(150));
    world.kill(2);
    let forged = Rc::new(RefCell::new(0));
    let count = Rc::clone(&forged);
    world.tap = Some(Box::new(move |sender, channel, message| {
        while (sender, channel) == (0, Channel::Reliable)
            && let Some(at) = message.windows(4).position(|bytes| bytes == [0x11; 4])
        {
            message[at..at + 4].fill(0x22);
            *count.borrow_mut() += 1;
        }
    }));
    world.run_for(millis(1500));
    assert!(*forged.borrow() > 0 && world.peers[1].status() == Status::Recovering);
    let seat = world.peers[1].seat().unwrap();
    assert!(
        world.peers[1]
            .controls_of(seat)
            .all(|controls| controls == [0x11; 4])
    );
}

/// Changing a byte of a real message mostly gives another that decodes, which random bytes never do.
#[test]
fn peers_that_garble_their_messages_cause_no_panic_and_the_rest_play_on_without_them() {
    for seed in 0..40 {
        let mut world = World::new(
            Toy {
                expects_lies: true,
                ..Toy::default()
            },
            INTERNET,
            seed,
        );
        world.stop_recording();
        let liar = seed as usize % 4;
        let mut rng = fastrand::Rng::with_seed(seed);
        let one_in = [3, 10, 40][rng.usize(..3)];
        world.tap = Some(Box::new(move |sender, _, message| {
            if sender == liar && rng.u8(..one_in) == 0 {
                let at = rng.usize(..message.len());
                message[at] = if rng.bool() {
                    rng.u8(..)
                } else {
                    message[at] ^ 1 << rng.u8(..8)
                };
            }
        }));
        for number in 0..5 {
            world.add_with(number, |config| config.spectate = number == 3);
            world.run_for(seconds(2));
        }
        world.suspend(2, seconds(2));
        world.run_for(seconds(6));
        world.kill(liar);
        let tick = world
            .alive()
            .into_iter()
            .map(|index| world.peers[index].stats().final_tick)
            .max()
            .unwrap();
        world.run_until(seconds(60), |world| {
            let stats = |index: usize| {
                (
                    world.peers[index].status(),
                    world.peers[index].stats().final_tick,
                )
            };
            world.alive().into_iter().map(stats).all(|(status, now)| {
                matches!(status, Status::Playing | Status::Spectating) && now > tick + 300
            })
        });
    }
}
