//! A real window, on an X server of its own, driven by real key presses.

use std::fs;

use crumple_tests::process::trials::PEER;
use crumple_tests::process::{Folder, Lan, Process, Screen, assert_one_match, without_display};

const WINDOW: &str = "--window-size 320x180 --volume 0 --quality minimal";

/// Whether any car in the file `trace` has gone backwards faster than a walk.
fn has_reversed(folder: &Folder) -> bool {
    folder.read("trace").lines().any(|line| {
        let row: Vec<f64> = line
            .split(',')
            .filter_map(|cell| cell.parse().ok())
            .collect();
        let [_tick, _car, _x, _y, _z, vx, _vy, vz, heading_deg, _up_y, ..] = row[..] else {
            return false;
        };
        let (sin, cos) = heading_deg.to_radians().sin_cos();
        vx * sin + vz * cos > 4.0
    })
}

#[test]
fn a_window_drives_by_keys_holds_nobody_up_and_leaves_politely() {
    let lan = Lan::build();
    let machines = [(); 3].map(|()| lan.machine());
    let screen = Screen::on(&machines[1]);
    let join = format!("join {}", machines[0].address());
    let mut host = machines[0].run(&format!("host {PEER} --players 2 --bots 0 --trace trace"));
    host.wait_for_text("crumple join");
    let options = "--name keys --checksums checksums --screenshot last.png";
    let mut window = screen.open(&format!("{join} {WINDOW} {options}"));

    // The host's car stands still, so only the keys can move anything.
    host.wait_for_tick(60);
    assert!(!has_reversed(&host.folder));
    host.wait_until("the car reverse", |folder| {
        screen.xdotool("keydown s") && has_reversed(folder)
    });
    assert!(screen.xdotool("keyup s keydown w keydown a"));
    let mut autopilot = machines[2].run(&format!("{join} {PEER} --autopilot --name autopilot"));
    host.wait_for_text("autopilot joined");
    autopilot.play_on(120);
    // Bevy's threads play the sound as well as draw, and a headless peer starts none.
    for part in ["libvulkan", "libX11", "Compute Task"] {
        assert!(window.contents().contains(part), "{part}");
        assert!(!autopilot.contents().contains(part), "{part}");
    }

    // The slowest window of all is one that cannot draw. Its player stays in the match even so.
    screen.signal("STOP");
    window.play_on(180);
    screen.signal("CONT");
    assert!(!host.folder.read("stderr").contains("keys left"));

    assert!(screen.xdotool("key Escape"));
    screen.click(&mut window, "Pause", "Leave");
    host.wait_for_text("keys left");
    let window = window.finish().succeeded();
    let png = fs::read(window.folder.path("last.png")).unwrap();
    assert_eq!(png[..4], *b"\x89PNG");
    assert_eq!(png[16..24], [320_u32, 180].map(u32::to_be_bytes).concat());
    assert!(
        png.len() > 20_000,
        "a picture of {} bytes is nearly blank",
        png.len()
    );

    host.play_on(60);
    let peers = [host.stop(), autopilot.stop()];
    assert_one_match(&[&peers[0].folder, &peers[1].folder, &window.folder]);
    assert!(peers.iter().all(|peer| peer.count("desyncs") == 0));
}

#[test]
fn a_machine_that_cannot_show_a_window_is_told_why() {
    let lan = Lan::build();
    let machine = lan.offline_machine();
    let play = format!("play {WINDOW}");
    Process::start(without_display(&machine), &play)
        .finish()
        .assert_failed(1, "no Wayland or X11 display");

    let screen = Screen::on(&machine);
    let mut no_drivers = screen.launcher();
    no_drivers
        .env("VK_DRIVER_FILES", "none.json")
        .env("VK_ICD_FILENAMES", "none.json");
    Process::start(no_drivers, &play)
        .finish()
        .assert_failed(1, "no usable graphics adapter");

    let unwritable = format!("{play} --screenshot missing/last.png");
    Process::start(screen.launcher(), &unwritable)
        .finish()
        .assert_failed(2, "cannot write missing/last.png");
}
