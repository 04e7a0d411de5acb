//! The commands that need no network: their files, their JSON and their exit statuses.

use std::process::Command;

use crumple_tests::process::{Process, crumple};
use serde_json::{Value, json};

const WALL: &str = "
ticks = 90
[[wall]]
at = [0, -10]
size = [30, 3, 0.2]
[[car]]
at = [0, 0]
speed_kmh = 56
";

const PIT: &str = "
version = 1
name = 'Pit'
terrain = { size = [40, 40], spacing = 1 }
spawn = [{ at = [0, 0], heading = 0 }]
";

#[test]
fn each_mistake_gets_one_message_and_status_2() {
    for (arguments, message) in [
        ("play --fast", "unexpected argument '--fast'"),
        ("fly", "unrecognized subcommand 'fly'"),
        ("host --loss 101", "from 0 to 100"),
        ("host --listen nowhere", "expected IP:PORT"),
        ("join http://localhost", "ws:// or wss://"),
        ("simulate --mode golf", "deathmatch"),
        (
            "simulate --mode race --arena pit.toml",
            "has no checkpoints",
        ),
        ("simulate --mode derby --teams", "only a deathmatch"),
        ("simulate --teams 5", "2 to 4"),
        ("simulate --laps 0", "1 to 50 laps"),
        ("simulate --countdown 11", "at most 10 seconds"),
        ("simulate --bot-level brutal", "easy, normal, hard"),
        ("simulate missing.toml", "missing.toml"),
        ("simulate wall.toml --bots 3", "cannot be used with"),
        ("simulate --arena moon", "moon"),
        ("play --headless --vehicle missing.toml", "missing.toml"),
        ("play --headless --bots 24", "at most 23"),
        ("simulate --results table.txt", ".json or .csv"),
        (
            "simulate --trace no/such/folder",
            "cannot write no/such/folder",
        ),
        ("simulate --trace same --events ./same", "two outputs"),
        ("check missing.toml", "missing.toml"),
        ("diff missing.json", "cannot read missing.json"),
        ("diff wall.toml", "not a whole crumple desync report"),
    ] {
        let run = crumple(
            &format!("{arguments} --json"),
            &[("wall.toml", WALL), ("pit.toml", PIT)],
        );
        run.assert_failed(2, message);
        assert!(run.json()["error"].is_string(), "{arguments}");
    }
}

#[test]
fn a_scenario_writes_every_tick_from_zero_to_its_last() {
    let arguments = "simulate wall.toml --json --trace trace --events events --checksums checksums";
    let run = crumple(arguments, &[("wall.toml", WALL)]).succeeded();
    let trace = run.folder.read("trace");
    let rows: Vec<Vec<&str>> = trace.lines().map(|row| row.split(',').collect()).collect();
    let header = "tick,car,x,y,z,vx,vy,vz,heading,up_y,crush_front,crush_rear,crush_left,crush_right,crush_roof,health";
    assert_eq!(rows[0].join(","), header);
    assert_eq!((rows.len(), rows[1][0], rows[91][0]), (92, "0", "90"));
    let number = |row: usize, column: usize| rows[row][column].parse::<f64>().unwrap();
    assert!((number(1, 7) + 56.0 / 3.6).abs() < 0.01, "vz at tick 0");
    assert!(number(1, 10) == 0.0 && number(91, 10) > 0.2, "crush_front");

    let checksums = run.folder.read("checksums");
    let last_line = format!("90 {}", run.json()["checksum"].as_str().unwrap());
    assert_eq!(checksums.lines().last(), Some(last_line.as_str()));
    assert_eq!(run.folder.checksums().first_tick(), Some(0));
    let events = run.folder.read("events");
    let mut events = events
        .lines()
        .map(|line| serde_json::from_str::<Value>(line).unwrap());
    assert!(events.any(|event| event["kind"] == "impact" && event["tick"].is_u64()));

    let shorter = crumple(
        "simulate wall.toml --json --ticks 7",
        &[("wall.toml", WALL)],
    );
    assert_eq!(shorter.count("ticks"), 7);
}

#[test]
fn a_seed_gives_one_match_with_or_without_the_sync_test() {
    let checksum = |options: &str| {
        let run = crumple(
            &format!("simulate --json --bots 8 --duration 3 {options}"),
            &[],
        )
        .succeeded();
        assert_eq!(run.count("ticks"), 360);
        run.json()["checksum"].clone()
    };
    assert_eq!(checksum("--seed 5"), checksum("--seed 5 --sync-test"));
    assert_ne!(checksum("--seed 5"), checksum("--seed 6"));
}

#[test]
fn an_offline_match_on_autopilot_repeats_itself_and_ends_with_its_round() {
    let arguments = "play --headless --autopilot --json --seed 3 --bots 2 --countdown 1 --duration 1 --results r.json";
    let [first, second] = [(); 2].map(|()| crumple(arguments, &[]).succeeded());
    assert_eq!(first.count("ticks"), 120);
    assert_eq!(first.json()["checksum"], second.json()["checksum"]);
    let results: Value = serde_json::from_str(&first.folder.read("r.json")).unwrap();
    assert_eq!(
        (&results["version"], &results["over"]),
        (&json!(1), &json!(true))
    );
    assert_eq!(results["match_id"], second.json()["match_id"]);
    let times = results["cars"]
        .as_array()
        .unwrap()
        .iter()
        .map(|car| ["bot_seconds", "autopilot_seconds"].map(|key| car[key].as_f64().unwrap()));
    assert_eq!(
        times.collect::<Vec<_>>(),
        [[0.0, 1.0], [1.0, 0.0], [1.0, 0.0]]
    );
}

#[test]
fn ctrl_c_ends_a_match_with_its_files_whole_and_a_formula_stays_text() {
    let arguments =
        "play --headless --json --bots 0 --name =1+1,x --checksums checksums --results r.csv";
    let mut game = Process::start(Command::new("env"), arguments);
    game.wait_for_tick(10);
    let game = game.stop();
    let last_tick = game.folder.checksums().last_tick().unwrap();
    assert_eq!(game.count("ticks"), u64::from(last_tick));
    let results = game.folder.read("r.csv");
    let (header, row) = results.split_once('\n').unwrap();
    assert!(header.starts_with("place,name,score,") && header.ends_with(",mode,match_id"));
    assert!(row.starts_with("1,\"'=1+1,x\",0,"), "{row}");
}

#[test]
fn check_reads_every_file_and_points_at_a_mistake() {
    let broken = WALL.replace("speed_kmh", "sped_kmh");
    let files = [("wall.toml", WALL), ("broken.toml", &broken)];
    crumple("check wall.toml", &files).succeeded();
    let run = crumple("check broken.toml wall.toml --json", &files);
    run.assert_failed(1, "broken.toml, line 8");
    assert!(run.json()["files"][0]["error"].is_string());
    assert!(run.json()["files"][1]["error"].is_null());
}

#[test]
fn diff_names_the_fields_that_differ() {
    let report = |version: u32, ours: u32, theirs: u32| {
        let state = |score| json!({ "seats": [{ "score": score, "wrecks": 0 }] });
        let report = json!({
            "format": "crumple desync report", "version": version, "simulation_version": 1, "tick": 9,
            "peer": "p", "outvoted": false, "inputs": [], "ours": state(ours), "theirs": state(theirs),
        });
        report.to_string()
    };
    let (a, b, future) = (report(1, 3, 4), report(1, 4, 3), report(2, 3, 4));
    let files = [("a", &*a), ("b", &*b), ("future", &*future)];
    for arguments in ["diff a b", "diff a"] {
        let run = crumple(arguments, &files);
        run.assert_failed(1, "differ in 1 field");
        assert_eq!(run.folder.read("stdout"), "seats[0].score: 3 != 4\n");
    }
    crumple("diff a a", &files).succeeded();
    crumple("diff a future", &files).assert_failed(2, "version 2");
}
