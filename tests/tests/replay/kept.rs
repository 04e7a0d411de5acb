//! The replays in `tests/replays` play to their last frame, as they did when they were recorded, whatever has
//! happened since to the physics or to their arenas and vehicles.

use std::fs;
use std::path::{Path, PathBuf};

use crumple_assets::look::{ArenaLook, Presentation};
use crumple_net::replay::EXTENSION;
use crumple_tests::process::crumple_with_bytes;
use crumple_tests::replay::open;

fn numbers(row: &str) -> impl Iterator<Item = f64> {
    row.split(',').map(|cell| cell.parse().unwrap())
}

fn kept_replays() -> Vec<PathBuf> {
    let folder = fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("replays")).unwrap();
    let paths = folder.map(|entry| entry.unwrap().path());
    let paths: Vec<_> = paths
        .filter(|it| it.extension().is_some_and(|it| it == EXTENSION))
        .collect();
    assert!(paths.len() >= 3);
    paths
}

#[test]
fn every_kept_replay_can_still_be_drawn() {
    for path in kept_replays() {
        let file = fs::read(&path).unwrap();
        let stage = open(&file).unwrap().stage().clone();
        ArenaLook::decode(&stage.arena.look).unwrap();
        for model in &stage.models {
            Presentation::decode(&model.look).unwrap();
        }
    }
}

#[test]
fn every_kept_replay_gives_the_frames_and_events_that_it_always_has() {
    for path in kept_replays() {
        let arguments = "replay kept --headless --trace trace --events events";
        let game =
            crumple_with_bytes(arguments, &[("kept", &fs::read(&path).unwrap())]).succeeded();
        let kept = |extension| fs::read_to_string(path.with_extension(extension)).unwrap();
        let (trace, kept_trace) = (game.folder.read("trace"), kept("csv"));
        let rows = Vec::from_iter(trace.lines().skip(1));
        let last_tick = numbers(rows.last().unwrap()).next();
        let is_kept = |row: &&&str| {
            numbers(row)
                .next()
                .is_some_and(|tick| tick % 50.0 == 0.0 || Some(tick) == last_tick)
        };
        let rows = Vec::from_iter(rows.iter().filter(is_kept));
        assert_eq!(rows.len(), kept_trace.lines().count(), "{path:?}");
        for (row, kept_row) in rows.into_iter().zip(kept_trace.lines()) {
            // A heading's last digits depend on the platform.
            assert!(
                numbers(row)
                    .zip(numbers(kept_row))
                    .all(|(a, b)| (a - b).abs() < 1e-4),
                "{path:?}: {row}"
            );
        }
        let events = game.folder.read("events");
        let gists = events
            .lines()
            .map(|line| line.split(",\"position\"").next().unwrap().to_owned() + "}");
        assert!(gists.eq(kept("events").lines()), "{path:?}");
    }
}
