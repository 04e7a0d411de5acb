//! An evening as a new player has it: real clicks and keys, and no terminal.

use std::fs;

use crumple_tests::process::trials::PEER;
use crumple_tests::process::{Lan, Screen};
use tempfile::TempDir;

const SETTINGS: &str = "version = 1
[picture]
window_size = '320x180'
quality = 'minimal'
[sound]
volume = 0";

fn data_dir() -> TempDir {
    let folder = TempDir::new().unwrap();
    fs::write(folder.path().join("settings.toml"), SETTINGS).unwrap();
    folder
}

#[test]
fn two_clicks_start_a_match_and_a_failed_join_leads_back_to_one_that_works() {
    let lan = Lan::build();
    let machines = [(); 2].map(|()| lan.machine());
    let (screen, data) = (Screen::on(&machines[0]), data_dir());
    let mut host = machines[1].run(&format!("host {PEER} --password sesame"));
    let mut window = screen.open(&format!("--data-dir {}", data.path().display()));

    screen.click(&mut window, "Home", "Quick play");
    screen.click(&mut window, "QuickPlay", "Drive");
    window.wait_for_page("None");
    assert!(screen.xdotool("key Escape"));
    screen.click(&mut window, "Pause", "Leave");

    screen.click(&mut window, "Home", "Join");
    screen.click(&mut window, "Join", "Name");
    assert!(screen.xdotool("type Two"));
    screen.click(&mut window, "Join", "Address");
    assert!(screen.xdotool(&format!("type {}", machines[1].address())));
    assert!(screen.xdotool("key Return"));
    screen.click(&mut window, "Trouble", "Back");
    screen.click(&mut window, "Join", "Password");
    assert!(screen.xdotool("type sesame"));
    assert!(screen.xdotool("key Return"));
    host.wait_for_text("Two joined");
    window.wait_for_page("None");

    assert!(screen.xdotool("key Escape"));
    screen.click(&mut window, "Pause", "Leave");
    host.wait_for_text("Two left");
    screen.click(&mut window, "Home", "Quit");
    window.finish().succeeded();
    let kept = fs::read_to_string(data.path().join("settings.toml")).unwrap();
    assert!(kept.contains(r#"name = "Two""#), "{kept}");
    assert!(
        kept.contains(&format!(r#"recent_rooms = ["{}"#, machines[1].address())),
        "{kept}"
    );
    assert!(!kept.contains("sesame"), "{kept}");
}

#[test]
fn a_host_starts_from_the_lobby_calls_a_rematch_and_watches_its_replay() {
    let lan = Lan::build();
    let machines = [(); 2].map(|()| lan.machine());
    let (screen, data) = (Screen::on(&machines[0]), data_dir());
    let rules = "--duration 2 --countdown 1";
    let mut window = screen.open(&format!(
        "host {rules} --data-dir {}",
        data.path().display()
    ));
    window.wait_for_page("Lobby");
    // With a last tick that it never reaches, a headless guest stays for the rematch.
    let join = format!(
        "join {} {PEER} --name guest --ticks 100000",
        machines[0].address()
    );
    let mut guest = machines[1].run(&join);
    window.wait_for_text("/Remove");

    screen.click(&mut window, "Lobby", "Start");
    guest.wait_for_tick(180);
    screen.click(&mut window, "Results", "Rematch");
    window.wait_until("the results of the rematch", |folder| {
        folder.read("stderr").matches("page: Some(Results)").count() == 2
    });

    // It asks whether the player is sure.
    screen.click(&mut window, "Results", "Leave for replay");
    screen.click(&mut window, "Results", "Leave for replay");
    window.wait_for_page("None");
    assert!(screen.xdotool("key End"));
    window.wait_for_text("Seek(1.0)): at tick");
    assert!(screen.xdotool("key Escape"));
    screen.click(&mut window, "Pause", "Leave");
    window.finish().succeeded();
    assert_eq!(guest.stop().count("desyncs"), 0);
}
