//! Players in different homes, each behind a router of nftables, on an internet of our own.

use std::fs;

use crumple_tests::process::trials::PEER;
use crumple_tests::process::{
    Daemon, Finished, Folder, Home, Lan, Machine, Mapper, Nat, Process, assert_one_match,
};
use crumple_tests::replay::Chunks;

const BY_RELAY: &str = "is relayed by the room's host or server";

/// Starts a host, and returns it with the invite that it prints.
fn host(machine: &Machine, options: &str) -> (Process, String) {
    let mut host = machine.run(&format!("host --internet --headless {options}"));
    host.wait_for_text("Hosting");
    let printed = host.folder.printed();
    let (_, rest) = printed.split_once("crumple join ").unwrap();
    let invite = rest.split_whitespace().next().unwrap().to_owned();
    (host, invite)
}

fn player(name: &str) -> String {
    format!("--autopilot --checksums checksums --record replay --name {name}")
}

fn join(home: &Home, room: &str, options: &str) -> Process {
    home.machine
        .run(&format!("join {room} --headless {options}"))
}

/// The last that a peer has said of its link to `name`, which is nothing if that was always direct.
fn is_direct(folder: &Folder, name: &str) -> bool {
    let printed = folder.printed();
    let latest = printed.rsplit_once(&format!("the link to {name} is "));
    latest.is_none_or(|(_, rest)| rest.starts_with("direct"))
}

/// Expects the secret in no file under the folder, nor in the replay once that is unpacked.
fn assert_keeps_secret(folder: &Folder, secret: &str, may_print: bool) {
    let mut paths = vec![folder.path("")];
    while let Some(path) = paths.pop() {
        if path.is_dir() {
            paths.extend(fs::read_dir(path).unwrap().map(|it| it.unwrap().path()));
        } else if !(may_print && path.ends_with("stdout")) {
            let text = String::from_utf8_lossy(&fs::read(&path).unwrap()).into_owned();
            assert!(!text.contains(secret), "a secret is in {}", path.display());
        }
    }
    for chunk in fs::read(folder.path("replay"))
        .iter()
        .flat_map(|file| Chunks::of(file).0)
    {
        assert!(!String::from_utf8_lossy(&chunk.payload).contains(secret));
    }
}

#[test]
fn four_homes_play_one_match_by_the_invite_alone_and_the_port_closes_after() {
    let internet = Lan::internet();
    let homes = [Nat::Usual, Nat::Usual, Nat::Usual, Nat::Symmetric].map(|nat| internet.home(nat));
    let _miniupnpd = homes[0].run_mapper(Mapper::Upnp);
    let (mut p0, invite) = host(&homes[0].machine, &format!("{} --players 4", player("p0")));
    let (address, secret) = invite.split_once('+').unwrap();
    assert_eq!(address, format!("{}:3536", homes[0].router.address()));
    assert_eq!(homes[0].mapped_ports(), 1);
    let mut guests = [1, 2, 3].map(|n| join(&homes[n], &invite, &player(&format!("p{n}"))));

    let tick = p0.play_on(600);
    for guest in &mut guests {
        guest.wait_for_tick(tick);
    }
    p0.wait_until("direct links", |it| {
        is_direct(it, "p1") && is_direct(it, "p2")
    });
    guests[0].wait_until("a direct link", |it| is_direct(it, "p2"));
    for name in ["p0", "p1", "p2"] {
        guests[2].wait_for_text(&format!("the link to {name} {BY_RELAY}"));
        assert!(!is_direct(&guests[2].folder, name));
    }
    let (guests, p0) = (guests.map(Process::stop), p0.stop());
    assert_eq!(homes[0].mapped_ports(), 0);
    assert_one_match(&[
        &p0.folder,
        &guests[0].folder,
        &guests[1].folder,
        &guests[2].folder,
    ]);
    assert_keeps_secret(&p0.folder, secret, true);
    for guest in &guests {
        assert_eq!(guest.folder.checksums().first_tick(), Some(0));
        assert_keeps_secret(&guest.folder, secret, false);
    }
}

#[test]
fn by_nat_pmp_too_and_without_the_whole_invite_nobody_gets_in() {
    let internet = Lan::internet();
    let [home, away] = [Nat::Usual; 2].map(|nat| internet.home(nat));
    let _miniupnpd = home.run_mapper(Mapper::NatPmp);
    let (mut host, invite) = host(&home.machine, &player("host"));
    let mut friend = join(&away, &invite, &player("friend"));
    friend.wait_for_text("playing");
    let (address, secret) = invite.split_once('+').unwrap();
    let (wrong, cut_short) = (
        format!("{address}+{}", "x".repeat(20)),
        &invite[..invite.len() - 1],
    );
    for (room, status, reason) in [
        (address, 1, "the room needs an invite"),
        (&wrong, 1, "the invite or password is wrong"),
        (cut_short, 2, "the invite is cut short"),
    ] {
        let refused = join(&away, room, "--json").finish();
        refused.assert_failed(status, reason);
        assert_keeps_secret(&refused.folder, &secret[..10], false);
        assert_keeps_secret(&refused.folder, "xxxxx", false);
    }
    friend.wait_for_tick(host.play_on(90));
    assert_one_match(&[&friend.stop().folder, &host.folder]);
    host.signal("TERM");
    host.finish().succeeded();
    assert_eq!(home.mapped_ports(), 0);
}

#[test]
fn without_consent_the_router_is_asked_for_nothing() {
    let internet = Lan::internet();
    let home = internet.home(Nat::Usual);
    let run = |options| {
        let before = home.router.unheard_datagrams();
        let command = format!("host --headless --ticks 30 {options}");
        home.machine.run(&command).finish().succeeded();
        home.router.unheard_datagrams() - before
    };
    assert_eq!(run(""), 0);
    assert!(run("--internet") > 0);
}

#[test]
fn a_host_whose_router_opens_nothing_is_told_which_port_to_forward_and_that_works() {
    let internet = Lan::internet();
    let [home, away] = [Nat::Usual; 2].map(|nat| internet.home(nat));
    let inside = home.machine.address().to_string();
    let advice = format!("Let another friend host, or forward TCP port 4000 to {inside}");
    let refusing = home.run_mapper(Mapper::Refusing);
    let (mut refused, _) = host(&home.machine, "--listen 4000");
    refused.wait_for_text(&format!("the router refused to open a port. {advice}"));
    drop((refused, refusing));

    let (mut host, invite) = host(&home.machine, "--listen 4000");
    host.wait_for_text(&format!("no router answered UPnP or NAT-PMP. {advice}"));
    home.forward_by_hand(4000);
    let invite = invite.replace(&inside, &home.router.address().to_string());
    join(&away, &invite, "").wait_for_text("playing");
}

#[test]
fn a_relayed_link_turns_direct_in_mid_match_and_then_outlives_the_server() {
    let internet = Lan::internet();
    let (public, homes) = (
        internet.machine(),
        [Nat::Usual; 2].map(|nat| internet.home(nat)),
    );
    let _coturn = Daemon::coturn(&public, "unused");
    let server = serve(&public, &format!("--stun {}", public.address()));
    homes[0].set_udp(false);
    let mut peers = start_pair(&homes, &public.address().to_string());
    peers[0].wait_for_text(&format!("the link to p1 {BY_RELAY}"));
    peers[0].play_on(60);
    homes[0].set_udp(true);
    peers[0].wait_for_text("the link to p1 is direct");
    peers[1].wait_for_text("the link to p0 is direct");
    server.stop();
    let peers = finish_pair(peers);
    for peer in &peers {
        assert!(!peer.folder.read("events").contains("player_left"));
    }
}

fn serve(machine: &Machine, options: &str) -> Process {
    let mut launcher = machine.launcher();
    launcher.env("CRUMPLE_LOG", "trace");
    let mut server = Process::start(launcher, &format!("signal {options}"));
    server.wait_for_text("Signalling on");
    server
}

fn start_pair(homes: &[Home; 2], room: &str) -> [Process; 2] {
    [0, 1].map(|n| {
        let options = format!("{PEER} --autopilot --record replay --players 2 --name p{n}");
        homes[n].machine.run(&format!("join {room} {options}"))
    })
}

/// Expects five more seconds of one match, and a clean end.
fn finish_pair(mut peers: [Process; 2]) -> [Finished; 2] {
    let tick = peers[0].play_on(300);
    peers[1].wait_for_tick(tick);
    peers.iter().for_each(|peer| peer.signal("INT"));
    let peers = peers.map(|peer| peer.finish().succeeded());
    assert_one_match(&[&peers[0].folder, &peers[1].folder]);
    peers
}

#[test]
fn two_homes_with_no_direct_route_play_through_coturn_on_short_lived_logins() {
    const SECRET: &str = "shared-with-coturn";
    let internet = Lan::internet();
    let (public, homes) = (
        internet.machine(),
        [Nat::Symmetric; 2].map(|nat| internet.home(nat)),
    );
    let (coturn, at) = (Daemon::coturn(&public, SECRET), public.address());
    let file = coturn.folder.path("secret");
    let options = format!(
        "--stun {at} --turn {at} --turn-secret-file {}",
        file.display()
    );
    let server = serve(&public, &format!("{options} --relay-rate 0"));
    let mut peers = start_pair(&homes, &format!("{at}/friday --password sesame"));
    peers[0].wait_for_text("the link to p1 is relayed by the TURN server");
    peers[1].wait_for_text("the link to p0 is relayed by the TURN server");
    let (peers, server) = (finish_pair(peers), server.stop());
    for process in peers.iter().chain([&server]) {
        for secret in [SECRET, "sesame", "\"ticket\"", "turn:1"] {
            assert_keeps_secret(&process.folder, secret, false);
        }
    }
}

#[test]
fn a_match_is_relayed_over_wss_behind_nginx_whose_certificate_is_checked() {
    let internet = Lan::internet();
    let (public, homes) = (
        internet.machine(),
        [Nat::Symmetric; 2].map(|nat| internet.home(nat)),
    );
    let nginx = Daemon::nginx(&public);
    let _server = serve(&public, "--listen 127.0.0.1");
    let join = |n: usize, authorities: &std::ffi::OsStr| {
        let mut launcher = homes[n].machine.launcher();
        launcher.env("SSL_CERT_FILE", authorities);
        let room = format!("wss://{}/friday", public.address());
        Process::start(
            launcher,
            &format!("join {room} {PEER} --autopilot --players 2 --name p{n}"),
        )
    };
    let wary = join(0, "".as_ref()).finish();
    wary.assert_failed(1, "its certificate cannot be trusted");
    let mut peers = [0, 1].map(|n| join(n, nginx.folder.path("authority.pem").as_os_str()));
    peers[0].wait_for_text(&format!("the link to p1 {BY_RELAY}"));
    finish_pair(peers);
}
