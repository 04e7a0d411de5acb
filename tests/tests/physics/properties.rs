//! What holds in every crash, over seeded random ones. Debug assertions catch any overflow on the way.

use crumple_assets::stock_vehicles;
use crumple_sim::Piece;
use crumple_sim::view::{CarView, Frame, LooseKind, LooseView};
use fastrand::Rng;

use crate::lab::*;

fn between(random: &mut Rng, low: f32, high: f32) -> f32 {
    low + (high - low) * random.f32()
}

/// Cars on a circle, aimed near its middle in any attitude.
fn converging_cars(random: &mut Rng, vehicles: &[&str], height: f32, fastest_kmh: f32) -> String {
    let (count, first) = (random.usize(2..=4), between(random, -180.0, 0.0));
    let cars = (0..count).map(|index| {
        let bearing = first + index as f32 * 360.0 / count as f32;
        let ([x, z], course) = (turned([0.0, 8.0], bearing), bearing + between(random, -8.0, 8.0));
        let (heading, pitch, roll) = match random.bool() {
            true => (course, 0.0, 0.0),
            false => (between(random, -180.0, 180.0), between(random, -40.0, 40.0), between(random, -180.0, 180.0)),
        };
        let (vehicle, speed_kmh) = (vehicles[random.usize(..vehicles.len())], between(random, 0.4, 1.0) * fastest_kmh);
        format!("[[car]]; vehicle = '{vehicle}'; at = [{x}, {z}]; heading = {heading}; course = {course}; pitch = {pitch}; roll = {roll}; height = {height}; speed_kmh = {speed_kmh}")
    });
    cars.collect::<Vec<_>>().join(";")
}

fn random_crash(seed: u64) -> Run {
    let mut random = Rng::with_seed(seed);
    let (fastest_kmh, height) = (
        [15.0, 60.0, 120.0, 250.0][seed as usize % 4],
        [0.0, 0.0, 1.5][seed as usize % 3],
    );
    let cars = converging_cars(
        &mut random,
        &stock_vehicles().collect::<Vec<_>>(),
        height,
        fastest_kmh,
    );
    let obstacle = match random.u8(..3) {
        0 => format!(
            "[[wall]]; at = [0, 0]; size = [4, {}, 0.3]; heading = {}",
            between(&mut random, 0.2, 3.0),
            random.i32(0..180)
        ),
        1 => "[[pole]]; at = [0, 0]; diameter = 0.3".to_owned(),
        _ => String::new(),
    };
    run(&format!("ticks = 240; {obstacle}; {cars}"))
}

/// A world direction in the frame of a body that is turned by a quaternion.
fn to_local([x, y, z, w]: [f32; 4], vector: [f32; 3]) -> [f32; 3] {
    let cross = |v: [f32; 3]| {
        [
            z * v[1] - y * v[2],
            x * v[2] - z * v[0],
            y * v[0] - x * v[1],
        ]
    };
    let (once, twice) = (cross(vector), cross(cross(vector)));
    [0, 1, 2].map(|axis| vector[axis] + 2.0 * (w * once[axis] + twice[axis]))
}

fn rigid_energy(
    mass: f32,
    inertia: [f32; 3],
    height: f32,
    velocity: [f32; 3],
    local_spin: [f32; 3],
) -> f32 {
    let turning: f32 = (0..3)
        .map(|axis| inertia[axis] * local_spin[axis].powi(2))
        .sum();
    mass * (GRAVITY * height + length(velocity).powi(2) / 2.0) + turning / 2.0
}

fn car_energy(run: &Run, car: &CarView) -> f32 {
    let model = run.model(car);
    let wheels = car
        .wheels
        .iter()
        .zip(&model.wheels)
        .filter(|(wheel, _)| wheel.attached)
        .map(|(wheel, mount)| {
            let lift = wheel.hub[1] + wheel.contact.map_or(0.0, |contact| contact.flattening_m)
                - mount.hub[1];
            let compression = (lift + mount.sag_m).max(0.0);
            (mount.spring_npm * compression.powi(2) + mount.inertia_kgm2 * wheel.spin_radps.powi(2))
                / 2.0
        });
    let spin = to_local(car.pose.rotation, car.spin_radps);
    rigid_energy(
        model.mass_kg,
        model.inertia_kgm2,
        car.centre_of_mass[1],
        car.velocity_mps,
        spin,
    ) + wheels.sum::<f32>()
}

fn loose_energy(loose: &LooseView) -> f32 {
    let [x, y, z] = loose.size.map(|side| side * side * loose.mass_kg / 12.0);
    let spin = to_local(loose.pose.rotation, loose.spin_radps);
    rigid_energy(
        loose.mass_kg,
        [y + z, x + z, x + y],
        loose.pose.position[1],
        loose.velocity_mps,
        spin,
    )
}

/// Motion, height and springs, of cars and of all that comes off them.
pub(crate) fn assert_no_energy_gain(run: &Run, what: &str) {
    let energy = |frame: &Frame| {
        frame
            .cars
            .iter()
            .map(|car| car_energy(run, car))
            .chain(frame.loose.iter().map(loose_energy))
            .sum::<f32>()
    };
    let peak = highest(run.frames.iter().map(energy)) / energy(&run.frames[0]);
    assert!(peak <= 1.01, "{what}: energy rose to {peak} of its start");
}

fn assert_sound_lattice(run: &Run, car: &CarView, seed: u64) {
    let model = run.model(car);
    for (at, node) in
        (0..car.lattice.chunk_count()).flat_map(|chunk| car.lattice.chunk_nodes(chunk))
    {
        assert!(
            length(node.offset_m) <= model.max_displacement_m + 1e-5,
            "seed {seed}: node {at:?} passed its limit"
        );
        for axis in (0..3).filter(|&axis| at[axis] + 1 < model.resolution[axis]) {
            let spacing = (model.bounds.max[axis] - model.bounds.min[axis])
                / f32::from(model.resolution[axis] - 1);
            let mut next = at;
            next[axis] += 1;
            let gap = spacing + car.lattice.node(next).offset_m[axis] - node.offset_m[axis];
            assert!(
                gap > 0.0,
                "seed {seed}: node {at:?} passed its neighbour on axis {axis}"
            );
        }
    }
}

#[test]
fn random_crashes_gain_no_energy_and_keep_every_node_within_its_limit_and_its_neighbours() {
    let seeds = std::env::var("CRUMPLE_CRASH_SEEDS").map_or(120, |count| count.parse().unwrap());
    let (mut dented, mut wheels_lost) = (0, 0);
    for seed in 0..seeds {
        let run = random_crash(seed);
        assert_no_energy_gain(&run, &format!("seed {seed}"));
        run.last_frame()
            .cars
            .iter()
            .for_each(|car| assert_sound_lattice(&run, car, seed));
        dented += u64::from(deepest(run.end()) > 0.1);
        let is_a_wheel = |loose: &&LooseView| {
            matches!(
                loose.kind,
                LooseKind::Debris {
                    piece: Piece::Wheel(_),
                    ..
                }
            )
        };
        wheels_lost += run.last_frame().loose.iter().filter(is_a_wheel).count();
    }
    assert!(
        dented > seeds / 3 && wheels_lost > 0,
        "the crashes were too gentle to prove anything"
    );
}

#[test]
fn crashes_off_the_ground_keep_momentum() {
    // No air, and nothing that comes off, so the cars are a closed system but for gravity.
    let closed = "[body]; drag_area = 0; [switches]; hinged_parts = false; [crush]; wheel_off = 5";
    let mut crashes = 0;
    for seed in 0..40 {
        let cars = converging_cars(&mut Rng::with_seed(seed), &["custom.toml"], 60.0, 130.0);
        let run = Run::of(
            &custom_scenario(closed, &format!("ticks = 60; {cars}")),
            &[],
        );
        let mean = |frame: &Frame, axis: usize| {
            frame
                .cars
                .iter()
                .map(|car| car.velocity_mps[axis])
                .sum::<f32>()
                / frame.cars.len() as f32
        };
        let change =
            [0, 1, 2].map(|axis| mean(run.last_frame(), axis) - mean(&run.frames[0], axis));
        assert!(
            distance(change, [0.0, -GRAVITY, 0.0]) < 0.001,
            "seed {seed}: {change:?}"
        );
        crashes += u32::from(deepest(run.end()) > 0.1);
    }
    assert!(crashes > 20, "only {crashes} runs crashed");
}
