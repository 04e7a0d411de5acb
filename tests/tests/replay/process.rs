//! `--record`, `crumple replay` and `crumple verify`, as a user runs them.

use std::fs;
use std::process::Command;

use crumple_tests::process::trials::start_match;
use crumple_tests::process::{Lan, Process, crumple, crumple_with_bytes};
use crumple_tests::replay::Chunks;
use serde_json::json;
use tempfile::NamedTempFile;

use crate::BRAWL;

const WALL: &str =
    "ticks = 91\n[[wall]]\nat = [0, -10]\nsize = [30, 3, 0.2]\n[[car]]\nspeed_kmh = 56\n";

#[test]
fn a_replay_needs_none_of_its_files_and_exports_what_the_run_wrote() {
    let outputs = "--json --trace trace --events events --checksums checksums --results r.json";
    let live = crumple(
        &format!("simulate wall.toml --record r {outputs}"),
        &[("wall.toml", WALL)],
    )
    .succeeded();
    let file = fs::read(live.folder.path("r")).unwrap();
    let run = |command: &str| {
        crumple_with_bytes(&format!("{command} {outputs}"), &[("r", &file)]).succeeded()
    };
    let (played, verified) = (run("replay r --headless"), run("verify r"));
    for name in ["events", "checksums", "r.json"] {
        assert_eq!(played.folder.read(name), live.folder.read(name), "{name}");
    }
    for field in ["ticks", "checksum", "cars"] {
        assert_eq!(
            [&played.json()[field], &verified.json()[field]],
            [&live.json()[field]; 2]
        );
    }
    let traces = [&live, &played, &verified].map(|run| run.folder.read("trace"));
    assert_eq!((traces[1].lines().count(), &traces[2]), (93, &traces[0]));
    for rows in traces[0].lines().zip(traces[1].lines()).skip(1) {
        let [live, played] = [rows.0, rows.1]
            .map(|row| Vec::from_iter(row.split(',').map(|it| it.parse::<f32>().unwrap())));
        assert!(
            (0..5).all(|column| (live[column] - played[column]).abs() < 0.03),
            "{rows:?}"
        );
    }
    let part = run("replay r --headless --at 0.5 --ticks 40")
        .folder
        .checksums();
    assert_eq!((part.first_tick(), part.last_tick()), (Some(30), Some(40)));
}

#[test]
fn a_killed_game_leaves_a_replay_that_plays_and_verifies_up_to_its_last_2_s() {
    let arguments = "play --headless --autopilot --bots 2 --record r --checksums checksums";
    let mut game = Process::start(Command::new("env"), arguments);
    game.wait_for_tick(200);
    let folder = game.kill();
    let (file, checksums) = (
        fs::read(folder.path("r")).unwrap(),
        folder.read("checksums"),
    );
    for command in ["verify r --json", "replay r --headless --json"] {
        let run = crumple_with_bytes(command, &[("r", &file)]).succeeded();
        assert!(run.stderr().contains("was cut short"));
        assert!(run.count("ticks") + 120 >= u64::from(folder.checksums().last_tick().unwrap()));
        assert!(checksums.contains(run.json()["checksum"].as_str().unwrap()));
    }
}

#[test]
fn an_interrupted_verify_fails_though_every_file_so_far_was_good() {
    let file = NamedTempFile::new().unwrap();
    fs::write(&file, &*BRAWL).unwrap();
    let files = format!(" {}", file.path().display()).repeat(2_000);
    let mut run = Process::start(Command::new("env"), &format!("verify{files}"));
    run.wait_for_text("Verified");
    run.signal("INT");
    let run = run.finish();
    assert_eq!(run.status, Some(1));
    assert!(run.stderr().contains("interrupted at tick"));
}

#[test]
#[cfg(target_os = "linux")]
fn a_full_disk_warns_once_and_the_match_goes_on() {
    let run = crumple(
        "play --headless --bots 1 --ticks 130 --record /dev/full --json",
        &[],
    )
    .succeeded();
    assert_eq!(run.count("ticks"), 130);
    assert_eq!(run.stderr().matches("No space left on device").count(), 1);
}

#[test]
fn each_kind_of_bad_file_gets_its_message_and_status() {
    let (mut flipped, mut newer, mut old) = (BRAWL.clone(), BRAWL.clone(), Chunks::of(&BRAWL));
    (flipped[5000], newer[8], old.find(b"HEAD", 0).payload[1]) = (!flipped[5000], 9, 2);
    let mut edited = Chunks::of(&BRAWL);
    edited.find(b"SUMS", 61).payload[8] ^= 1;
    let (old, edited) = (old.to_bytes(), edited.to_bytes());
    let files = [
        ("good", &BRAWL[..]),
        ("flipped", &flipped),
        ("newer", &newer),
        ("old", &old),
        ("edited", &edited),
        ("text", WALL.as_bytes()),
    ];
    for (arguments, status, message) in [
        ("verify flipped", 1, "damaged in bytes"),
        ("replay flipped --headless", 1, "damaged in bytes"),
        ("verify edited", 1, "at tick 61, in match"),
        ("verify old", 2, "needs simulation version 1 "),
        ("replay newer --headless", 2, "newer replay format"),
        ("verify text", 2, "not a Crumple replay"),
        ("verify missing", 2, "cannot read missing"),
        ("verify .", 2, "not a file"),
        ("replay good --headless --at 11", 2, "runs from 0:00.0"),
        ("replay good --headless --trace ./good", 2, "is the replay"),
        ("verify good good --trace trace", 2, "one replay"),
        (
            "simulate --record no/such/folder",
            2,
            "cannot write no/such/folder",
        ),
        ("simulate --record same --trace same", 2, "two outputs"),
    ] {
        let run = crumple_with_bytes(arguments, &files);
        run.assert_failed(status, message);
        assert!(fs::read(run.folder.path("good")).unwrap() == *BRAWL);
    }
    let many = crumple_with_bytes("verify flipped good edited --json", &files);
    let verified = [0, 1, 2].map(|index| many.json()["files"][index]["verified"].clone());
    assert_eq!(
        (many.status, json!(verified)),
        (Some(1), json!([false, true, false]))
    );
}

#[test]
fn over_a_real_network_both_players_sign_the_result() {
    let lan = Lan::build();
    let machines = [(); 2].map(|()| lan.machine());
    for peer in start_match(&machines, "--duration 2 --countdown 0 --lag 40 --record r") {
        let file = fs::read(peer.finish().succeeded().folder.path("r")).unwrap();
        let report = crumple_with_bytes("verify r --json", &[("r", &file)])
            .succeeded()
            .json();
        assert_eq!(
            (&report["result_tick"], &report["ending_signed"]),
            (&json!(120), &json!(true))
        );
        assert_eq!(
            report["stretches"][0]["players"].as_array().unwrap().len(),
            2
        );
    }
}
