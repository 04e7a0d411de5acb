//! Real processes over real WebRTC: however peers come and go, all end up in one match.

use crumple_tests::process::trials::{PEER, lossy_match, start_match};
use crumple_tests::process::{Finished, Folder, Lan, Machine, Process, assert_one_match};
use serde_json::Value;

fn join(machine: &Machine, host: &Machine, options: &str) -> Process {
    machine.run(&format!("join {} {PEER} {options}", host.address()))
}

fn start<const PLAYERS: usize>(machines: &[Machine], options: &str) -> [Process; PLAYERS] {
    let mut peers = start_match(&machines[..PLAYERS], options).into_iter();
    let mut peers = [(); PLAYERS].map(|()| peers.next().unwrap());
    peers.iter_mut().for_each(|peer| peer.wait_for_tick(120));
    peers
}

/// Lets them play two more seconds together, stops them, and expects that they agreed throughout.
fn finish_together<const PEERS: usize>(mut peers: [Process; PEERS]) -> [Finished; PEERS] {
    let newest = peers
        .iter()
        .map(|peer| peer.folder.checksums().last_tick())
        .max();
    let end = newest.flatten().unwrap() + 120;
    peers.iter_mut().for_each(|peer| peer.wait_for_tick(end));
    let peers = peers.map(Process::stop);
    assert_one_match(&peers.each_ref().map(|peer| &peer.folder));
    assert!(peers.iter().all(|peer| peer.count("desyncs") == 0));
    peers
}

fn names(peer: &Finished) -> Vec<String> {
    let summary = peer.json();
    let cars = summary["cars"].as_array().unwrap().iter();
    let mut names: Vec<_> = cars
        .map(|car| car["name"].as_str().unwrap().to_owned())
        .collect();
    names.sort();
    names
}

fn events(folder: &Folder, kind: &str) -> Vec<Value> {
    let text = folder.read("events");
    let events = text
        .lines()
        .map(|line| serde_json::from_str::<Value>(line).unwrap());
    events.filter(|event| event["kind"] == kind).collect()
}

#[test]
fn four_players_on_a_bad_connection_write_identical_checksums() {
    lossy_match(20 * 60);
}

#[test]
fn a_round_ends_at_the_same_tick_for_every_headless_peer() {
    let lan = Lan::build();
    let machines = [(); 2].map(|()| lan.machine());
    let peers: [_; 2] = start(&machines, "--countdown 1 --duration 3 --lag 40 --jitter 20");
    let [host, guest] = peers.map(|peer| peer.finish().succeeded());
    assert_eq!(host.count("ticks"), 240);
    assert_eq!(host.folder.checksums(), guest.folder.checksums());
    assert_eq!(events(&guest.folder, "round_over").len(), 1);
}

#[test]
fn a_late_joiner_gets_the_match_as_it_stands_and_outlives_its_host() {
    let lan = Lan::build();
    let machines = [(); 3].map(|()| lan.machine());
    let [mut host, mut guest] = start(&machines, "--bots 2 --lag 20");
    host.wait_for_tick(360);
    let mut late = join(
        &machines[2],
        &machines[0],
        "--autopilot --name late --vehicle pickup",
    );
    guest.wait_for_text("late joined");
    late.play_on(120);

    let host = host.stop();
    late.wait_for_text("p0 left");
    late.wait_for_text("nobody can join");
    let [guest, late] = finish_together([guest, late]);
    assert_one_match(&[&guest.folder, &host.folder, &late.folder]);
    assert!(late.count("first_tick") >= 360);
    assert!(late.count("snapshot_bytes") > 0);
    assert_eq!(names(&late), ["Axle", "Bodge", "late", "p0", "p1"]);
}

#[test]
fn spectators_follow_the_match_and_are_never_waited_for() {
    let lan = Lan::build();
    let machines = [(); 4].map(|()| lan.machine());
    let [mut host, guest] = start(&machines, "");
    let mut watchers = [2, 3].map(|index| join(&machines[index], &machines[0], "--spectate"));
    watchers
        .iter_mut()
        .for_each(|watcher| _ = watcher.play_on(120));
    let [frozen, watcher] = watchers;
    frozen.signal("STOP");
    host.play_on(180);

    let [watcher, host, _] = finish_together([watcher, host, guest]);
    assert_one_match(&[&host.folder, &frozen.kill()]);
    assert_eq!(names(&watcher), ["p0", "p1"]);
}

#[test]
fn a_killed_player_gets_their_seat_back_and_nobody_else_does() {
    let lan = Lan::build();
    let machines = [(); 4].map(|()| lan.machine());
    let [mut host, guest, victim] = start(&machines, "");
    let victim = victim.kill();
    host.wait_for_text("p2 left");

    let stranger = join(&machines[3], &machines[0], "--name p2");
    host.wait_until("a fourth player", |host| {
        host.read("stderr").matches(" joined").count() == 4
    });
    let same_key = format!(
        "--name p2 --data-dir {}",
        victim.path("data/crumple").display()
    );
    let returned = join(&machines[2], &machines[0], &same_key);
    host.wait_for_text("p2 is back");

    let [host, ..] = finish_together([host, guest, stranger, returned]);
    assert_one_match(&[&host.folder, &victim]);
    let names = names(&host);
    assert_eq!(names[..3], ["p0", "p1", "p2"]);
    assert!(names.len() == 4 && names[3] != "p2", "{names:?}");
}

#[test]
fn the_match_survives_the_killing_of_its_host() {
    let lan = Lan::build();
    let machines = [(); 3].map(|()| lan.machine());
    let [host, mut first, second] = start(&machines, "--lag 20");
    let host = host.kill();
    first.wait_for_text("p0 left");
    let [first, _] = finish_together([first, second]);
    assert_one_match(&[&first.folder, &host]);
}

#[test]
fn a_player_suspended_for_30_seconds_returns_to_their_seat() {
    let lan = Lan::build();
    let machines = [(); 3].map(|()| lan.machine());
    let [mut host, guest, sleeper] = start(&machines, "");
    sleeper.signal("STOP");
    host.wait_for_text("p2 left");
    host.play_on(30 * 60);
    sleeper.signal("CONT");
    host.wait_for_text("p2 is back");
    let [host, ..] = finish_together([host, guest, sleeper]);
    assert_eq!(names(&host), ["p0", "p1", "p2"]);
}

#[test]
fn the_loser_of_a_split_cuts_its_files_back_and_rejoins() {
    let lan = Lan::build();
    let machines = [(); 3].map(|()| lan.machine());
    let [mut host, guest, mut loser] = start(&machines, "");
    machines[2].set_reachable(false);
    loser.wait_for_text("p0 left");
    let on_its_own = loser.play_on(60);
    host.wait_for_tick(on_its_own);
    machines[2].set_reachable(true);
    loser.wait_for_text("the match split");
    host.wait_for_text("p2 is back");
    let [host, _, loser] = finish_together([host, guest, loser]);
    let all_departures = events(&host.folder, "player_left");
    let kept = events(&loser.folder, "player_left");
    let before_the_end = |event: &&Value| event["tick"].as_u64() <= Some(on_its_own.into());
    assert!(
        kept.iter()
            .filter(before_the_end)
            .all(|event| all_departures.contains(event))
    );
}

#[test]
fn a_match_outlives_a_restart_of_signalling_and_then_takes_joiners_again() {
    let lan = Lan::build();
    let [server, first, second, third] = [(); 4].map(|()| lan.machine());
    let signalling = server.run("signal");
    let mut peers = [(&first, "a"), (&second, "b")]
        .map(|(machine, name)| join(machine, &server, &format!("--players 2 --name {name}")));
    peers.iter_mut().for_each(|peer| peer.wait_for_tick(60));

    signalling.kill();
    peers[0].wait_for_text("nobody can join");
    peers[0].play_on(120);
    let _signalling = server.run("signal");
    peers
        .iter_mut()
        .for_each(|peer| peer.wait_for_text("signalling is back"));
    let mut late = join(&third, &server, "--name c");
    late.wait_for_text("c joined");
    let [first, second] = peers;
    let [first, ..] = finish_together([first, second, late]);
    assert_eq!(names(&first), ["a", "b", "c"]);
}

#[test]
fn a_silent_stun_server_does_not_keep_neighbours_apart() {
    let lan = Lan::build();
    let machines = [(); 3].map(|()| lan.machine());
    let stun = &machines[2];
    stun.allow_only_tcp();
    let host = machines[0].run(&format!(
        "host {PEER} --players 2 --stun {}",
        stun.address()
    ));
    let mut guest = join(&machines[1], &machines[0], "");
    guest.wait_for_tick(60);
    finish_together([host, guest]);
    assert!(stun.unheard_datagrams() > 0, "the server was never asked");
}
