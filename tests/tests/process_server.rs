//! A public signalling server: a full house, its passwords, and clients that break its rules.

use std::path::Path;

use crumple_tests::process::crowd::Callers;
use crumple_tests::process::trials::PEER;
use crumple_tests::process::{Lan, Machine, Process, assert_one_match, crumple};

fn serve<'a>(machine: &'a Machine, options: &str) -> (Process, Callers<'a>) {
    let mut server = machine.run(&format!("signal {options}"));
    server.wait_for_text("Signalling on");
    let program = Path::new(env!("CARGO_BIN_EXE_callers"));
    (server, Callers { program, machine })
}

#[test]
fn one_server_holds_200_rooms_of_8_and_frees_every_one() {
    let lan = Lan::build();
    let machine = lan.machine();
    let (mut server, callers) = serve(&machine, "--max-rooms 200 --max-peers 8");
    for _ in 0..2 {
        callers.fill_and_empty(&mut server);
    }
    server.stop();
}

#[test]
fn each_bad_client_is_told_why_while_a_match_that_the_server_relays_goes_on() {
    let lan = Lan::build();
    let [public, open, firewalled] = [(); 3].map(|()| lan.machine());
    firewalled.allow_only_tcp();
    let (_server, callers) = serve(&public, "--max-peers 3");
    let join = |machine: &Machine, options: &str| {
        machine.run(&format!(
            "join {}/friday {PEER} {options}",
            public.address()
        ))
    };
    let mut players = [&open, &firewalled].map(|it| join(it, "--autopilot --players 2"));
    players[0].play_on(30);

    for (fault, refusal) in [
        ("rubbish", "Unreadable"),
        ("noise", "Unreadable"),
        ("giant", "TooLarge"),
        ("chatter", "TooFast"),
        ("torrent", "TooFast"),
    ] {
        let told = callers.run(&format!("pest friday {fault}"));
        assert!(told.contains(refusal), "{fault}: {told}");
    }
    let guesser = join(&open, "--password guess").finish();
    guesser.assert_failed(1, "the room has no password, but one was given");
    let mut watcher = join(&open, "--spectate");
    watcher.wait_for_text("watching");
    let one_more = join(&open, "").finish();
    one_more.assert_failed(1, "the room is full (the limit is 3 peers)");

    let tick = players[0].play_on(60);
    players[1].wait_for_tick(tick);
    for player in &players {
        assert!(!player.folder.read("events").contains("player_left"));
        assert!(!player.folder.printed().contains("signalling is away"));
    }
    assert_one_match(&[&players[0].folder, &players[1].folder]);
}

#[test]
fn the_spectators_password_gives_no_seat_and_no_say_even_after_the_server_restarts() {
    let lan = Lan::build();
    let machine = lan.machine();
    let (server, _) = serve(&machine, "");
    let join = |options: &str| machine.run(&format!("join localhost/friday {PEER} {options}"));
    let mut owner = join("--name owner --password drive --spectator-password look");
    owner.wait_for_text("playing");
    let mut watcher = join("--name watcher --password look");
    watcher.wait_for_text("that password is for spectators, so you can only watch");
    watcher.play_on(60);

    server.stop();
    watcher.wait_for_text("signalling is away");
    let _server = serve(&machine, "");
    watcher.wait_for_text("signalling is back");
    let guesser = join("--password guess").finish();
    guesser.assert_failed(1, "the password is wrong");
    let mut friend = join("--name friend --password drive");
    friend.wait_for_text("playing");
    owner.stop();
    watcher.wait_for_text("friend is the organiser now");
    let cars = watcher.stop().json()["cars"].to_string();
    assert!(
        cars.contains("owner") && !cars.contains("watcher"),
        "{cars}"
    );
}

#[test]
fn a_mistake_beside_a_secret_is_named_without_it() {
    let files = [("empty", "\n"), ("two", "hunter2\nhunter2")];
    for (arguments, reason) in [
        (
            "join a.test --turn me:hunter2@a.test:port",
            "expected host[:port]",
        ),
        (
            "join a.test --turn hunter2@a.test",
            "expected user:password@host",
        ),
        ("join a.test:port+hunter2", "invalid port number"),
        ("join a.test+hunter2", "the invite is cut short"),
        ("signal --spectator-password hunter2", "needs a --password"),
        (
            "signal --password hunter2 --spectator-password hunter2",
            "must differ",
        ),
        ("host --internet --password hunter2", "cannot be used with"),
        ("signal --turn a.test", "--turn needs USER:PASSWORD@"),
        ("signal --turn-secret-file two", "needs --turn HOST"),
        (
            "signal --turn a.test --turn-secret-file two",
            "expected one line",
        ),
        (
            "signal --turn a.test --turn-secret-file empty",
            "expected one line",
        ),
        ("signal --relay-rate 7", "expected 0, or 400 to 100000"),
    ] {
        let mistaken = crumple(&format!("{arguments} --json"), &files);
        mistaken.assert_failed(2, reason);
        assert!(
            !mistaken.folder.printed().contains("hunter2"),
            "{arguments}"
        );
    }
}
