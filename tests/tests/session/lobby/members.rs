//! Everyone sees the same members, and chat stays short, slow and plain.

use crumple_net::{Denied, MAX_CHAT_CHARS, Refusal, Seat, Status};
use crumple_tests::faults::{Rig, millis, seconds};

use super::evening::Evening;

#[test]
fn everyone_sees_each_members_choices_and_ping_and_the_options() {
    let mut evening = Evening::of(3);
    let van = evening.toy.vehicle(9);
    evening.ask(1).set_vehicle("van\n", van);
    evening.ask(1).set_ready(true);
    evening.ask(2).set_spectating(true);
    evening.ask(0).set_options(b"farm".to_vec()).unwrap();
    evening.run_for(seconds(5));
    for viewer in 0..3 {
        let lobby = evening.lobby(viewer);
        assert_eq!(
            (lobby.status(), lobby.options()),
            (Status::InLobby, &b"farm"[..])
        );
        let members = lobby.members();
        let rows = members
            .iter()
            .map(|it| (&*it.name, &*it.vehicle, it.seat, it.is_ready));
        let expected = [
            ("p0", "car 0", Some(Seat(0)), false),
            ("p1", "van", Some(Seat(1)), true),
            ("p2", "car 2", None, false),
        ];
        assert_eq!(Vec::from_iter(rows), expected);
        for member in members.iter().filter(|member| !member.is_me) {
            assert!(
                (millis(100)..millis(140)).contains(&member.ping),
                "{member:?}"
            );
        }
    }
}

#[test]
fn players_start_in_the_seats_that_they_chose_and_the_earlier_member_wins_a_clash() {
    let mut evening = Evening::of(3);
    for (guest, seat) in [(0, 7), (1, 3), (2, 3)] {
        evening.ask(guest).want_seat(Seat(seat));
    }
    evening.run_for(seconds(1));
    evening.start(0);
    let seats = [0, 1, 2].map(|guest| evening.seat(guest));
    assert_eq!(seats, [7, 3, 0].map(|seat| Some(Seat(seat))));
}

#[test]
fn a_ninth_driver_is_told_that_the_match_is_full_and_watches() {
    let mut evening = Evening::of(9);
    assert_eq!(evening.member(8, "p8").barred, Some(Refusal::Full));
    evening.start(0);
    assert!((0..8).all(|guest| evening.seat(guest).is_some()));
    assert_eq!(evening.seat(8), None);
}

#[test]
fn chat_reaches_everyone_as_one_short_plain_line_also_during_a_match() {
    let mut evening = Evening::of(2);
    let twin = evening.add_as(2, "p1");
    evening.run_until(seconds(5), Evening::is_one_lobby);
    evening
        .ask(twin)
        .say(" =1+1\r\n\u{1b}[2J\u{202e}../Ж ")
        .unwrap();
    evening.ask(twin).say("\n\t").unwrap();
    evening.start(0);
    evening.ask(0).say(&"é".repeat(100_000)).unwrap();
    evening.run_for(seconds(1));
    let long = format!("p0: {}", "é".repeat(MAX_CHAT_CHARS));
    for guest in &evening.guests {
        assert_eq!(guest.chat, ["p1 2: =1+1[2J../Ж", &long]);
    }
}

#[test]
fn a_member_may_say_five_lines_at_once_and_then_one_in_two_seconds() {
    let mut evening = Evening::of(2);
    let said = [(); 6].map(|()| evening.ask(1).say("spam"));
    assert_eq!((&said[4], &said[5]), (&Ok(()), &Err(Denied::TooFast)));
    evening.run_for(millis(2100));
    let said = [(); 2].map(|()| evening.ask(1).say("spam"));
    assert_eq!(said, [Ok(()), Err(Denied::TooFast)]);
    evening.run_for(seconds(1));
    assert_eq!(evening.guests[0].chat.len(), 6);
}
