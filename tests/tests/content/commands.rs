//! `crumple new`, `check`, `packs` and `play --watch`, through the real binary.

use std::process::Command;

use crumple_tests::process::{Finished, Process, crumple};
use serde_json::json;
use tempfile::TempDir;

use crate::samples::write;

#[test]
fn new_writes_a_file_that_checks_and_plays_and_never_overwrites() {
    let made = crumple("new vehicle Buggy --from Pickup", &[]).succeeded();
    let buggy = made.folder.read("Buggy.toml");
    let pit = crumple("new arena pit.toml", &[])
        .succeeded()
        .folder
        .read("pit.toml");
    let files = [("Buggy.toml", &*buggy), ("pit.toml", &*pit)];
    let checked = crumple("check Buggy.toml pit.toml --json", &files)
        .succeeded()
        .json();
    assert_eq!(
        [&checked["files"][0]["kind"], &checked["files"][1]["kind"]],
        ["vehicle", "arena"]
    );
    crumple(
        "simulate --vehicle Buggy.toml --arena pit.toml --bots 1 --ticks 5",
        &files,
    )
    .succeeded();

    let again = crumple("new arena Buggy", &files);
    again.assert_failed(2, "Buggy.toml exists already");
    assert_eq!(again.folder.read("Buggy.toml"), buggy);
    for (arguments, message) in [
        ("new vehicle tank --from tank", "the built-in ones are: bus"),
        ("new arena no/such/pit", "cannot write no/such/pit.toml"),
        (
            "new vehicle abcdefghijklmnopqrstuvwxyz",
            "1 to 24 plain characters",
        ),
        ("new pack ../up", "no slash"),
    ] {
        crumple(arguments, &[]).assert_failed(2, message);
    }
}

#[test]
fn a_pack_is_listed_and_played_by_name_and_its_replay_needs_no_pack() {
    let home = TempDir::new().unwrap();
    let data = home.path().display();
    let at_home =
        |arguments: &str| -> Finished { crumple(&format!("{arguments} --data-dir {data}"), &[]) };
    at_home("simulate --arena lake").assert_failed(2, "no arena called \"lake\"");
    at_home("new pack Frosty").succeeded();
    at_home("new pack Frosty").assert_failed(2, "exists already");
    write(home.path(), "packs/broken/pack.toml", "nmae = 'A'");

    let listed = at_home("packs --json").succeeded();
    assert!(listed.stderr().contains("line 1: `nmae` is not a field"));
    assert_eq!(listed.json()["packs"][0]["name"], "Frosty");
    assert_eq!(
        listed.json()["packs"][0]["contents"]["surface"],
        json!(["ice", "snow"])
    );
    at_home(&format!("check {data}/packs/Frosty")).succeeded();
    at_home(&format!("check {data}/packs/broken")).assert_failed(1, "`nmae`");

    let options = "--arena Lake --vehicle frosty:ice-racer --bots 1 --ticks 20";
    at_home(&format!(
        "play --headless {options} --record {data}/match.crumple"
    ))
    .succeeded();
    crumple(&format!("verify {data}/match.crumple"), &[]).succeeded();
}

#[test]
fn watch_starts_again_with_a_good_save_and_plays_on_after_a_bad_one() {
    let folder = TempDir::new().unwrap();
    let save = |text: &str| write(folder.path(), "car.toml", text);
    save("base = 'sedan'");
    let car = folder.path().join("car.toml");
    let arguments = format!(
        "play --headless --watch --bots 0 --seed 1 --checksums checksums --trace trace.csv --vehicle {}",
        car.display()
    );
    let mut game = Process::start(Command::new("env"), &arguments);
    game.wait_for_tick(5);

    save("base = 'sedan'\n[body]\nmas = 900");
    game.wait_for_text("did you mean `mass`?");
    game.play_on(10);

    // The trace gives the height of the centre of mass, which in a bus is higher.
    let height_m = |trace: String| trace.lines().nth(1)?.split(',').nth(3)?.parse::<f32>().ok();
    let sedan_m = height_m(game.folder.read("trace.csv")).unwrap();
    save("base = 'bus'");
    game.wait_until("a match with the bus", |folder| {
        height_m(folder.read("trace.csv")) > Some(sedan_m + 0.2)
    });
    game.play_on(5);
    game.stop();
}
