//! The replay viewer in a real window.

use std::fs;

use crumple_sim::{Mode, Setup};
use crumple_tests::process::{Lan, Process, Screen};
use crumple_tests::replay::{bots, record};
use tempfile::NamedTempFile;

const WINDOW: &str = "--window-size 320x180 --volume 0 --quality minimal";

/// Twenty seconds of three bots.
fn replay() -> NamedTempFile {
    let (file, setup) = (NamedTempFile::new().unwrap(), Setup::new(Mode::Deathmatch));
    fs::write(&file, record(bots("bowl", 3, &setup), 1200)).unwrap();
    file
}

#[test]
fn keys_and_the_mouse_move_through_a_replay_and_save_a_picture() {
    let (lan, file) = (Lan::build(), replay());
    let machine = lan.offline_machine();
    let screen = Screen::on(&machine);
    let path = file.path().display();
    let mut window = screen.open(&format!("replay {path} --data-dir data {WINDOW}"));
    for (commands, outcome) in [
        ("key comma Home l period period", "Step(1)): at tick 302;"),
        // The middle of the timeline.
        ("mousemove 160 160 click 1", "): at tick 600;"),
        ("key End j", "Skip(-1)): at tick 900;"),
        ("key p", "-tick900.png"),
    ] {
        assert!(screen.xdotool(commands));
        window.wait_for_text(outcome);
    }
    assert!(screen.xdotool("key Escape"));
    screen.click(&mut window, "Pause", "Leave");
    let pictures = window.finish().succeeded().folder;
    let pictures = fs::read_dir(pictures.path("data/pictures")).unwrap();
    let sizes = Vec::from_iter(pictures.map(|it| it.unwrap().metadata().unwrap().len()));
    assert!(matches!(sizes[..], [bytes] if bytes >= 1_000), "{sizes:?}");
}

#[test]
fn a_script_gets_an_even_series_of_pictures_and_a_last_one() {
    let (lan, file) = (Lan::build(), replay());
    let machine = lan.offline_machine();
    let screen = Screen::on(&machine);
    let watch = |options: &str| {
        let arguments = format!("replay {} {WINDOW} {options}", file.path().display());
        Process::start(screen.launcher(), &arguments).finish()
    };
    watch("--follow Nobody").assert_failed(2, "it has Bot 0, Bot 1, Bot 2");

    let series = "--at 8 --ticks 540 --follow 2 --pictures series --picture-rate 2";
    let folder = watch(&format!("{series} --screenshot last.png"))
        .succeeded()
        .folder;
    assert_eq!(fs::read_dir(folder.path("series")).unwrap().count(), 3);
    let pictures = ["series/00000.png", "series/00002.png", "last.png"];
    let [first, third, last] = pictures.map(|name| fs::read(folder.path(name)).unwrap());
    assert!(first != third && [first, third, last].iter().all(|png| png.len() > 20_000));
    let again = format!("--pictures {}", folder.path("series").display());
    watch(&again).assert_failed(2, "00000.png");
}
