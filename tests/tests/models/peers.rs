//! A modelled car that one peer has reaches everyone else, and every replay.

use std::fs;

use crumple_assets::load_vehicle;
use crumple_assets::model::Geometry;
use crumple_tests::model::png;
use crumple_tests::model::shapes::cuboid;
use crumple_tests::process::trials::PEER;
use crumple_tests::process::{Lan, Process, assert_one_match, crumple_with_bytes};
use crumple_tests::replay::open;
use glam::Vec3;

use crate::bench::{Bench, Car, ROOT, boxcar};
use crate::example;

/// A pen so small that cars soon meet, which only the host has.
const PEN: &str = "name = 'Pen'
model = 'm.glb'
terrain = { size = [60, 60], spacing = 2, surface = 'asphalt' }
spawn_ring = [{ radius = 15, count = 4 }]";

fn pen() -> Bench {
    let mut model = crumple_tests::model::Gltf::default();
    model.material("Concrete", [0.4; 3], 0.0, 0.8);
    let ring = [[23.0, 0.0], [23.0, 3.0], [22.0, 3.0], [22.0, 0.0]];
    model.object(
        None,
        "Wall",
        &[(0, crumple_tests::model::shapes::lathe(&ring, 16))],
    );
    let bench = Bench::with(&model);
    bench.write("pen.toml", PEN);
    bench
}

/// Four textures of noise, which no compressor helps: the look is nearly as large as one may be.
fn heavy_car() -> Bench {
    let (mut model, mut random) = (boxcar(), fastrand::Rng::with_seed(1));
    for _ in 0..4 {
        let material = model.textured(
            "Noise",
            &png([512; 2], |_, _| [(); 3].map(|()| random.u8(..))),
        );
        model.object(
            ROOT,
            "Sign",
            &[(material, cuboid([0.0, 1.4, 0.0], [0.2, 1.5, 0.1]))],
        );
    }
    let bench = Bench::with(&model);
    bench.car_file("");
    bench
}

#[test]
fn cars_that_only_their_drivers_have_are_driven_dented_and_seen_by_all_and_in_replays() {
    let (pen, heavy, coupe) = (pen(), heavy_car(), Bench::with(&boxcar()));
    for extension in ["toml", "glb"] {
        coupe.write(
            &format!("coupe.{extension}"),
            fs::read(example::file(extension)).unwrap(),
        );
    }
    let files = [coupe.path("coupe.toml"), heavy.path("car.toml")];
    let cars = files
        .each_ref()
        .map(|it| Car::of(load_vehicle(it.to_str().unwrap()).unwrap()));
    assert!(cars[1].view.look.len() > 3 << 20);

    let lan = Lan::build();
    let machines = [(); 4].map(|()| lan.machine());
    let options = format!("{PEER} --record match.crumple --players 2");
    let join = |machine: usize, more: &str| {
        machines[machine].run(&format!("join {} {options} {more}", machines[0].address()))
    };
    let drive = |name: &str, file: &std::path::Path| {
        format!("--autopilot --name {name} --vehicle {}", file.display())
    };
    let arena = pen.path("pen.toml");
    let mut host = machines[0].run(&format!(
        "host {options} --autopilot --countdown 0 --arena {}",
        arena.display()
    ));
    host.wait_for_text("join");
    let early = join(1, &drive("early", &files[0]));
    host.wait_for_tick(120);
    // Each file is gone before the next peer comes.
    drop((pen, coupe));
    let late = join(2, &drive("late", &files[1]));
    host.wait_for_text("late joined");
    drop(heavy);
    let mut watcher = join(3, "--spectate");
    watcher.play_on(60);
    let since = watcher.folder.checksums().last_tick().unwrap();
    // The match runs in real time, so when each of these happens differs from run to run.
    let is_driven_and_dented = |replay: &[u8], car: &Car| {
        let Ok(mut replay) = open(replay) else {
            return false;
        };
        let ticks = (since..replay.last_tick()).step_by(30);
        let cars = ticks.flat_map(|tick| replay.frame(tick).unwrap().cars);
        let seen = Vec::from_iter(cars.filter(|it| it.model == car.view.id));
        (seen.iter()).any(|it| Vec3::from(it.velocity_mps).length() > 3.0)
            && seen.iter().any(|it| {
                (0..it.lattice.chunk_count()).any(|chunk| it.lattice.chunk_hash(chunk).is_some())
                    && it.health < 1.0
            })
    };
    let replay_of =
        |folder: &crumple_tests::process::Folder| fs::read(folder.path("match.crumple")).unwrap();
    while !cars
        .iter()
        .all(|car| is_driven_and_dented(&replay_of(&watcher.folder), car))
    {
        assert!(
            watcher.play_on(180) < since + 60 * 60,
            "a car has not driven and been dented in a minute"
        );
    }

    let peers = [watcher, late, early, host].map(Process::stop);
    assert_one_match(&peers.each_ref().map(|peer| &peer.folder));
    assert!(peers[1].count("first_tick") >= 120);
    for peer in &peers {
        assert_eq!(peer.count("desyncs"), 0);
        let file = replay_of(&peer.folder);
        let replay = open(&file).unwrap();
        for car in &cars {
            let look = &replay.stage().model(car.view.id).unwrap().look;
            assert!(Geometry::of_vehicle(look).unwrap().unwrap() == car.geometry);
            assert!(is_driven_and_dented(&file, car));
        }
        assert!(
            Geometry::of_arena(&replay.stage().arena.look)
                .unwrap()
                .is_some()
        );
    }
    let file = replay_of(&peers[3].folder);
    for command in ["replay r --headless --json", "verify r --json"] {
        let elsewhere = crumple_with_bytes(command, &[("r", &file)]).succeeded();
        assert_eq!(elsewhere.json()["checksum"], peers[3].json()["checksum"]);
    }
}
