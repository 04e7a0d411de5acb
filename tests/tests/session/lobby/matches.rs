//! One match follows another on the same links.

use crumple_net::memory::Conditions;
use crumple_net::{LinkEvent, Notice, Refusal, Status};
use crumple_tests::faults::{INTERNET, Rig, millis, seconds};

use super::evening::Evening;

#[test]
fn rematches_keep_the_links_and_start_everyone_at_tick_0() {
    let mut evening = Evening::of(8);
    evening.ask(7).set_spectating(true);
    let link = |it: &Evening| it.network.link(it.guests[0].node, it.guests[1].node);
    let first_link = link(&evening);
    evening.run_for(seconds(1));
    for round in 0..4 {
        evening.ask(1).set_ready(true);
        let took = evening.start(0);
        println!("match {round} began in {took:?}");
        assert!(took < seconds(4), "{took:?}");
        evening.run_for(seconds(3));
        assert!(evening.is_one_match() && !evening.member(0, "p1").is_ready);
        for (index, guest) in evening.guests[..7].iter().enumerate() {
            assert_eq!(
                guest.matches[round].get(&1),
                evening.guests[0].matches[round].get(&1)
            );
            assert_eq!(evening.seat(index).map(|seat| seat.0), Some(index as u8));
        }
    }
    assert_eq!(link(&evening), first_link);
}

#[test]
fn after_a_long_match_everyone_goes_back_to_the_lobby_and_stays_linked() {
    let mut evening = Evening::playing(3);
    evening.run_for(seconds(40));
    evening.ask(0).end_match().unwrap();
    evening.run_for(seconds(3));
    for _ in 0..40 {
        assert!((0..3).all(|guest| evening.lobby(guest).status() == Status::InLobby));
        assert!(evening.is_one_lobby());
        evening.run_for(seconds(1));
    }
}

/// Every packet of the first match, hellos included, comes again throughout the start of the second.
#[test]
fn packets_from_the_last_round_never_reach_the_next_not_even_in_its_handshake() {
    let mut evening = Evening::of(3);
    evening.guests[1].received = Some(Vec::new());
    evening.start(0);
    evening.run_for(seconds(1));
    let mut old = evening.guests[1].received.take().unwrap();
    old.retain(|event| !matches!(event, LinkEvent::Message(_, _, it) if it.ends_with(&[0])));
    old.reverse();
    assert!(old.len() > 100);

    let new_match = evening.toy.new_match();
    evening.ask(0).start(new_match).unwrap();
    evening.run_until(seconds(5), |it| it.guests[1].matches.len() == 2);
    for _ in 0..150 {
        evening.guests[1].injected.clone_from(&old);
        evening.run_for(millis(20));
    }
    assert!(evening.is_one_match() && evening.seat(1).is_some());
    let stats = evening.lobby(1).stats();
    assert_eq!((stats.first_tick, stats.bad_packets), (Some(0), 0));
    assert!(stats.received_packets < 1000, "{stats:?}");
    assert_eq!(evening.lobby(1).bad_packets(), 0);
}

#[test]
fn a_match_can_wait_for_a_number_of_players_and_be_joined_late() {
    let mut evening = Evening::of(1);
    evening.toy.content_padding = 40_000;
    let new_match = evening.toy.new_match();
    evening.ask(0).start_with(2, new_match).unwrap();
    evening.run_for(seconds(30));
    assert_eq!(evening.lobby(0).stats().final_tick, 0);
    evening.add(1);
    evening.run_until(seconds(5), Evening::is_one_match);
    evening.run_for(seconds(20));

    evening.toy.content_padding = 0;
    let late = evening.add(2);
    evening.run_until(seconds(1), |it| {
        (it.network.link(it.guests[late].node, it.guests[1].node)).is_some()
    });
    let took = evening.run_until(seconds(3), |it| it.seat(late).is_some());
    println!("seated {took:?} after the last link opened");
    evening.run_for(seconds(1));
    assert!(evening.is_one_match() && evening.lobby(late).stats().first_tick > Some(1000));
}

#[test]
fn a_member_who_dies_at_the_start_does_not_hold_the_match_up() {
    let mut evening = Evening::of(3);
    evening.kill(2);
    assert!(evening.start(0) < seconds(4));
}

#[test]
fn a_match_whose_creator_dies_before_passing_it_on_ends_in_the_lobby() {
    let mut evening = Evening::of(3);
    let new_match = evening.toy.new_match();
    evening.ask(0).start(new_match).unwrap();
    evening.run_for(millis(30));
    evening.kill(0);
    evening.run_until(seconds(1), |it| it.lobby(2).has_match());
    evening.run_until(seconds(15), |it| it.lobby(2).status() == Status::InLobby);
    assert!(evening.guests[1].notices.contains(&Notice::MatchLost));
    evening.start(1);
}

#[test]
fn after_a_storm_of_faults_and_rematches_everyone_is_in_one_lobby_and_one_match() {
    for seed in 0..std::env::var("LOBBY_SEEDS").map_or(8, |it| it.parse().unwrap()) {
        println!("seed {seed}");
        let conditions = Conditions {
            latency: millis(10 + seed * 37 % 140),
            duplication: 0.05,
            reordering: 0.1,
            ..INTERNET
        };
        let mut evening = Evening::new(conditions, seed);
        (0..4).for_each(|number| _ = evening.add(number));
        (0..16).for_each(|_| strike(&mut evening));
        evening.network.unblock_all();
        evening.run_for(seconds(10));
        evening.run_until(seconds(30), Evening::is_one_lobby);
        evening.start(evening.organisers()[0]);
    }
}

fn strike(evening: &mut Evening) {
    let alive = evening.alive();
    let [victim, other] = [(); 2].map(|()| alive[evening.rng.usize(..alive.len())]);
    let nodes = [victim, other].map(|guest| evening.guests[guest].node);
    match evening.rng.u8(..10) {
        0 if alive.len() > 3 => evening.kill(victim),
        1 if alive.len() > 3 => evening.ask(victim).leave(),
        2 if alive.len() < 7 => _ = evening.add(evening.guests.len() % 6),
        3 => evening.isolate(victim),
        4 => evening.network.unblock_all(),
        5 => evening.network.break_link(nodes[0], nodes[1]),
        6 => evening.network.block(nodes[0], nodes[1]),
        7 => evening.guests[victim].wakes_at = evening.now + seconds(8),
        _ => {
            for organiser in evening.organisers() {
                let new_match = evening.toy.new_match();
                evening.ask(organiser).start(new_match).unwrap();
            }
        }
    }
    let pause = millis(evening.rng.u64(..3000));
    evening.run_for(pause);
}

#[test]
fn a_joiner_on_a_slow_link_keeps_its_seat_or_is_told_why_it_can_only_watch() {
    let slow = Notice::Refused(Refusal::Slow {
        player: "p0".into(),
    });
    let seated = [500, 520, 540, 560, 1000].map(|one_way_ms| {
        let mut evening = Evening::playing(1);
        evening.network.conditions.latency = millis(one_way_ms);
        let joiner = evening.add(1);
        evening.run_for(seconds(40));
        let (notices, is_seated) = (
            &evening.guests[joiner].notices,
            evening.seat(joiner).is_some(),
        );
        let lost_seat = notices.iter().any(|it| matches!(it, Notice::Left { .. }));
        assert!(
            !lost_seat && (is_seated || notices.contains(&slow)),
            "{one_way_ms} ms: {notices:?}"
        );
        println!(
            "{one_way_ms} ms each way: {}",
            evening.lobby(joiner).status()
        );
        evening.run_until(seconds(3), Evening::is_one_match);
        is_seated
    });
    assert!(
        matches!(seated, [true, true, _, false, false]),
        "{seated:?}"
    );
}
