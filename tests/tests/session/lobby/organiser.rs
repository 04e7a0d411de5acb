//! What the organiser can do, that nobody else can, and how the role passes on.

use crumple_net::{BlobHash, Denied, Notice, Refusal, Seat};
use crumple_tests::faults::{Rig, seconds};

use super::evening::Evening;

fn was_refused(evening: &Evening, guest: usize, refusal: Refusal) -> bool {
    (evening.guests[guest].notices).contains(&Notice::Refused(refusal))
}

#[test]
fn nobody_but_the_organiser_can_do_its_work() {
    let mut evening = Evening::playing(2);
    let (organiser, new_match) = (evening.member(1, "p0").id, evening.toy.new_match());
    let guest = evening.ask(1);
    let answers = [
        guest.set_options(vec![1]),
        guest.start(new_match.clone()),
        guest.start_with(1, new_match),
        guest.end_match(),
        guest.remove(organiser),
        guest.set_locked(true),
        guest.limit_vehicles(&[("van".into(), BlobHash::of(b"van"))]),
    ];
    assert!(answers.iter().all(|it| *it == Err(Denied::NotOrganiser)));
    evening.run_for(seconds(3));
    assert!(evening.is_one_match() && evening.guests[1].matches.len() == 1);
}

#[test]
fn an_organiser_who_only_watches_starts_matches_but_not_empty_ones() {
    let mut evening = Evening::of(1);
    evening.ask(0).set_spectating(true);
    let new_match = evening.toy.new_match();
    assert_eq!(evening.ask(0).start(new_match), Err(Denied::NobodyDrives));
    (1..3).for_each(|number| _ = evening.add(number));
    evening.run_until(seconds(5), Evening::is_one_lobby);
    for _ in 0..2 {
        evening.start(0);
        let has_seat = [0, 1, 2].map(|guest| evening.seat(guest).is_some());
        assert_eq!(has_seat, [false, true, true]);
    }
}

#[test]
fn a_removed_player_is_told_stalls_nobody_and_stays_out_under_any_name() {
    let mut evening = Evening::playing(3);
    let stalled = evening.lobby(1).stats().stalled_ticks;
    let victim = evening.member(0, "p2").id;
    evening.ask(0).remove(victim).unwrap();
    evening.run_until(seconds(3), |it| it.alive() == [0, 1]);
    let again = evening.add_as(2, "someone else");
    evening.run_until(seconds(3), |it| it.alive() == [0, 1]);
    assert!(
        [2, again]
            .iter()
            .all(|&it| was_refused(&evening, it, Refusal::Removed))
    );
    assert!(evening.guests[again].matches.is_empty());
    let news = Notice::Removed { name: "p2".into() };
    assert!(evening.guests[1].notices.contains(&news));
    assert!(evening.lobby(1).stats().stalled_ticks <= stalled + 3);
}

#[test]
fn an_organiser_can_remove_a_second_game_that_has_its_own_key() {
    let mut evening = Evening::of(1);
    evening.add(0);
    evening.run_until(seconds(5), Evening::is_one_lobby);
    let twin = evening.member(0, "p0 2").id;
    evening.ask(0).remove(twin).unwrap();
    evening.run_for(seconds(3));
    assert_eq!(evening.alive(), [0]);
}

#[test]
fn locked_seats_keep_newcomers_watching_but_let_a_crashed_player_back() {
    let mut evening = Evening::playing(2);
    evening.ask(0).set_locked(true).unwrap();
    evening.kill(1);
    let (stranger, returned) = (evening.add(2), evening.add(1));
    evening.run_for(seconds(15));
    assert_eq!(evening.seat(returned), Some(Seat(1)));
    assert!(evening.is_one_match() && was_refused(&evening, stranger, Refusal::Locked));
    evening.start(0);
    evening.run_for(seconds(5));
    assert_eq!(evening.seat(stranger), None);
    evening.ask(0).set_locked(false).unwrap();
    evening.run_until(seconds(3), |it| it.seat(stranger).is_some());
}

#[test]
fn only_an_allowed_vehicle_gets_a_seat() {
    let mut evening = Evening::of(2);
    let allowed = evening.toy.vehicle(0);
    let limit = [("car 0".to_owned(), BlobHash::of(&allowed))];
    evening.ask(0).limit_vehicles(&limit).unwrap();
    evening.start(0);
    evening.run_for(seconds(5));
    assert_eq!(evening.lobby(1).allowed_vehicles(), ["car 0"]);
    assert_eq!(
        evening.member(1, "p1").barred,
        Some(Refusal::VehicleNotAllowed)
    );
    assert!(evening.seat(1).is_none() && was_refused(&evening, 1, Refusal::VehicleNotAllowed));
    evening.ask(1).set_vehicle("car 0", allowed);
    evening.run_for(seconds(1));
    evening.start(0);
    assert!(evening.seat(1).is_some());
}

#[test]
fn the_role_passes_to_the_longest_there_and_goes_back_to_the_creator() {
    let mut evening = Evening::playing(4);
    evening.ask(0).set_options(b"farm".to_vec()).unwrap();
    evening.ask(0).set_locked(true).unwrap();
    evening.run_for(seconds(1));
    evening.ask(0).leave();
    evening.run_until(seconds(1), |it| it.organisers() == [1]);
    evening.run_until(seconds(3), Evening::is_one_lobby);
    evening.kill(1);
    let took = evening.run_until(seconds(6), Evening::is_one_lobby);
    println!("the role passed {took:?} after a crash");
    assert_eq!(evening.organisers(), [2]);
    let news = Notice::Organiser { name: "p2".into() };
    assert!(evening.guests[3].notices.contains(&news));
    evening.start(2);

    let creator = evening.add(0);
    evening.run_until(seconds(5), |it| it.organisers() == [creator]);
    evening.run_for(seconds(5));
    assert!(evening.is_one_lobby() && evening.is_one_match());
    let lobby = evening.lobby(creator);
    assert!(lobby.is_organiser() && lobby.is_locked() && lobby.options() == b"farm");
}

#[test]
fn a_member_who_was_cut_off_and_played_alone_gives_way() {
    let mut evening = Evening::playing(3);
    evening.isolate(2);
    evening.run_until(seconds(10), |it| it.organisers() == [0, 2]);
    let new_match = evening.toy.new_match();
    evening.ask(2).start(new_match).unwrap();
    evening.run_for(seconds(5));
    evening.network.unblock_all();
    evening.run_until(seconds(10), |it| it.is_one_lobby() && it.is_one_match());
    assert_eq!(evening.organisers(), [0]);
    assert_eq!(evening.guests[0].matches.len(), 1);
}

#[test]
fn an_organiser_who_slept_through_a_rematch_joins_it() {
    let mut evening = Evening::playing(3);
    evening.guests[0].wakes_at = evening.now + seconds(12);
    evening.run_for(seconds(6));
    let new_match = evening.toy.new_match();
    evening.ask(1).start(new_match).unwrap();
    evening.run_for(seconds(15));
    assert!(evening.is_one_lobby() && evening.is_one_match());
    assert!(evening.guests.iter().all(|guest| guest.matches.len() == 2));
    assert_eq!(evening.organisers(), [0]);
}

#[test]
fn a_creator_who_opens_the_room_anew_joins_the_match_that_still_runs() {
    let mut evening = Evening::playing(2);
    evening.kill(0);
    evening.run_for(seconds(10));
    let creator = evening.add(0);
    let new_match = evening.toy.new_match();
    evening.ask(creator).found();
    evening.ask(creator).start_with(1, new_match).unwrap();
    evening.run_until(seconds(10), |it| it.is_one_lobby() && it.is_one_match());
    assert_eq!(evening.guests[1].matches.len(), 1);
}

#[test]
fn a_member_who_cannot_reach_the_organiser_follows_it_through_another() {
    let mut evening = Evening::of(3);
    let [first, last] = [0, 2].map(|guest| evening.guests[guest].node);
    evening.network.block(first, last);
    evening.network.block(last, first);
    evening.run_for(seconds(20));
    evening.ask(0).set_options(b"farm".to_vec()).unwrap();
    evening.run_for(seconds(1));
    assert_eq!(evening.organisers(), [0]);
    assert_eq!(evening.lobby(2).options(), b"farm");
}
