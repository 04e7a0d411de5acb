//! Whatever keeps a player out of a match ends in one clear message and a failing exit status.

use crumple_tests::process::{Lan, Machine, Process};

fn serve(machine: &Machine, command: &str) -> Process {
    let mut server = machine.run(command);
    server.wait_for_text(&format!("crumple join {}", machine.address()));
    server
}

#[test]
fn a_port_in_use_is_named_and_no_output_file_is_touched() {
    let lan = Lan::build();
    let machine = lan.machine();
    let _server = serve(&machine, "signal");
    for command in ["signal", "host --headless --checksums checksums"] {
        let second = machine.run(command).finish();
        second.assert_failed(1, "cannot listen on 0.0.0.0:3536: the port is in use");
        assert!(!second.folder.path("checksums").exists());
    }
}

#[test]
fn an_unreachable_host_is_named_with_the_reason() {
    let lan = Lan::build();
    let [player, idle, unplugged] = [(); 3].map(|()| lan.machine());
    unplugged.set_reachable(false);
    let joins = [&idle, &unplugged]
        .map(|host| player.run(&format!("join {} --headless --json", host.address())));
    let [closed, lost] = joins.map(Process::finish);
    let message = format!(
        "cannot join {}:3536: nothing is listening there",
        idle.address()
    );
    closed.assert_failed(1, &message);
    assert_eq!(closed.json()["error"], message);
    lost.assert_failed(1, &format!("cannot join {}:3536: ", unplugged.address()));
}

#[test]
fn a_machine_with_only_loopback_is_told_so_and_can_still_play_offline() {
    let lan = Lan::build();
    let machine = lan.offline_machine();
    for command in ["host --headless", "join localhost --headless"] {
        let online = machine.run(command).finish();
        online.assert_failed(1, "this machine is not connected to a network");
    }
    machine
        .run("play --headless --ticks 5")
        .finish()
        .succeeded();
}

#[test]
fn a_server_keeps_to_its_limits_and_frees_a_room_that_empties() {
    let lan = Lan::build();
    let machine = lan.machine();
    let server = serve(&machine, "signal --max-rooms 1 --max-peers 2");
    let join = |room: &str| machine.run(&format!("join localhost/{room} --headless"));
    let members = [(); 2].map(|()| {
        let mut member = join("first");
        member.wait_for_text("playing");
        member
    });
    join("first")
        .finish()
        .assert_failed(1, "the room is full (the limit is 2 peers)");
    join("second")
        .finish()
        .assert_failed(1, "the server is full (the limit is 1 rooms)");
    drop(members.map(Process::stop));
    join("second").wait_for_text("playing");
    server.stop();
}

#[test]
fn only_the_right_password_gets_in_and_it_is_never_printed() {
    let lan = Lan::build();
    let machine = lan.machine();
    let mut host = serve(&machine, "host --headless --password sesame");
    host.wait_for_text("playing");
    let join = |options: &str| machine.run(&format!("join localhost --headless {options}"));
    join("")
        .finish()
        .assert_failed(1, "the room needs a password");
    join("--password barley")
        .finish()
        .assert_failed(1, "the password is wrong");
    join("--password sesame").wait_for_text("playing");
    let host = host.stop();
    assert!(!(host.stderr() + &host.folder.read("stdout")).contains("sesame"));
}

#[test]
fn with_no_route_and_a_silent_stun_server_a_join_shows_progress_then_times_out() {
    let lan = Lan::build();
    let [home, firewalled, stun] = [(); 3].map(|()| lan.machine());
    firewalled.allow_only_tcp();
    stun.allow_only_tcp();
    let command = format!(
        "host --headless --checksums checksums --relay-rate 0 --stun {}",
        stun.address()
    );
    let mut host = serve(&home, &command);
    let mut guest = firewalled.run(&format!("join {} --headless", home.address()));
    guest.wait_for_text("linking with the others in the room: 0 of 1");
    let reason = format!(
        "no route was found, and the STUN server at {}:3478 did not answer",
        stun.address()
    );
    guest.finish().assert_failed(
        1,
        &format!("timed out linking with the others in the room: {reason}"),
    );
    host.play_on(30);
}

#[test]
fn a_joiner_whose_every_request_times_out_is_told_that_the_connection_is_too_slow() {
    let lan = Lan::build();
    let machine = lan.machine();
    let _host = serve(&machine, "host --headless --lag 2000");
    let guest = machine.run("join localhost --headless --lag 2000").finish();
    guest.assert_failed(1, "the connection is too slow to fetch the match");
}

#[test]
fn joining_a_match_that_is_past_the_last_tick_wanted_fails() {
    let lan = Lan::build();
    let machine = lan.machine();
    let mut host = serve(&machine, "host --headless --checksums checksums");
    host.wait_for_tick(60);
    let late = machine.run("join localhost --headless --ticks 10").finish();
    late.assert_failed(1, "the match went past tick 10");
}

#[test]
fn a_damaged_identity_is_named_and_kept() {
    let lan = Lan::build();
    let machine = lan.machine();
    let first = machine
        .run("host --headless --ticks 1")
        .finish()
        .succeeded();
    let identity = first.folder.path("data/crumple/identity.json");
    std::fs::write(&identity, "{").unwrap();
    let data_dir = identity.parent().unwrap().display();
    let second = machine
        .run(&format!("host --headless --data-dir {data_dir}"))
        .finish();
    second.assert_failed(2, "not a whole crumple identity");
    assert_eq!(std::fs::read_to_string(identity).unwrap(), "{");
}

#[test]
fn spectators_left_with_no_player_and_no_signalling_do_not_wait_for_ever() {
    let lan = Lan::build();
    let machine = lan.machine();
    let host = serve(&machine, "host --headless");
    let watchers = [(); 2].map(|()| {
        let mut watcher = machine.run("join localhost --headless --spectate --checksums checksums");
        watcher.play_on(60);
        watcher
    });
    host.kill();
    for watcher in watchers.map(Process::finish) {
        watcher.assert_failed(1, "no player is left, and signalling is away");
    }
}
