//! A real window, on an X server of its own, driven by real key presses.

use std::fs;
use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};
use std::thread;
use std::time::Duration;

use crumple_tests::process::trials::PEER;
use crumple_tests::process::{Folder, Lan, Machine, Process, assert_one_match};

const WINDOW: &str = "--window-size 320x180 --volume 0";

/// An X server that only its machine can reach.
struct Screen<'a> {
    machine: &'a Machine<'a>,
    server: Child,
    display: String,
}

impl<'a> Screen<'a> {
    fn on(machine: &'a Machine<'a>) -> Self {
        let mut server = machine.launcher();
        server.args(
            "Xvfb -displayfd 1 -screen 0 320x180x24 -nolisten tcp -nolisten unix -noreset"
                .split(' '),
        );
        let mut server = server.stdout(Stdio::piped()).spawn().unwrap();
        let mut number = String::new();
        BufReader::new(server.stdout.as_mut().unwrap())
            .read_line(&mut number)
            .unwrap();
        assert!(!number.is_empty(), "Xvfb did not start");
        Self {
            machine,
            server,
            display: format!(":{}", number.trim()),
        }
    }

    fn launcher(&self) -> Command {
        let mut launcher = without_display(self.machine);
        launcher.env("DISPLAY", &self.display);
        launcher
    }

    fn xdotool(&self, commands: &str) -> bool {
        self.launcher()
            .arg("xdotool")
            .args(commands.split(' '))
            .output()
            .unwrap()
            .status
            .success()
    }

    fn signal(&self, name: &str) {
        let status = Command::new("kill")
            .args(["-s", name, &self.server.id().to_string()])
            .status();
        assert!(status.unwrap().success());
    }
}

impl Drop for Screen<'_> {
    fn drop(&mut self) {
        _ = self.server.kill();
        _ = self.server.wait();
    }
}

fn without_display(machine: &Machine) -> Command {
    let mut launcher = machine.launcher();
    launcher
        .env_remove("DISPLAY")
        .env_remove("WAYLAND_DISPLAY")
        .env_remove("WAYLAND_SOCKET");
    launcher
}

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
    let mut window = Process::start(screen.launcher(), &format!("{join} {WINDOW} {options}"));
    window.wait_until("a window", |_| {
        screen.xdotool("search --onlyvisible --name Crumple windowfocus")
    });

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

    // The slowest window of all is one that cannot draw. Its player stays in the match even so.
    screen.signal("STOP");
    window.play_on(180);
    screen.signal("CONT");
    assert!(!host.folder.read("stderr").contains("keys left"));

    host.wait_until("the player leave", |folder| {
        screen.xdotool("key Escape");
        thread::sleep(Duration::from_millis(300));
        folder.read("stderr").contains("keys left")
    });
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
