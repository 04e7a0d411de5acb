//! The scene: a walled square, a grid of loose crates, and cars round the edge that face the middle.

use std::fs;

use crumple_assets::Scenario;
use crumple_sim::view;
use rapier3d::math::{Pose, Rotation, Vector};

use crate::Fallible;

pub(crate) const CAR_MASS_KG: f32 = 1450.0;
pub(crate) const CRATE_MASS_KG: f32 = 20.0;
pub(crate) const CRATE_FRICTION: f32 = 0.6;

const SIDE_M: f32 = 80.0;
const WALL_HEIGHT_M: f32 = 4.0;
const WALL_THICKNESS_M: f32 = 2.0;
const CRATE_SIDE_M: f32 = 0.8;
const CRATES_ALONG: u8 = 16;
const CRATE_SPACING_M: f32 = 4.0;

/// Cars start on a square this far out, between the crates and the walls.
const START_M: f32 = 35.0;

/// Copies of the square lie this far apart along X.
const COPY_SPACING_M: f32 = 100.0;

/// The middle of the square that a place is in.
pub(crate) fn middle_near(place: Vector) -> Vector {
    Vector::X * (place.x / COPY_SPACING_M).round() * COPY_SPACING_M
}

/// Each wall's place on the ground, as x and z, and its size.
pub(crate) fn walls() -> [([f32; 2], [f32; 3]); 4] {
    let out = (SIDE_M + WALL_THICKNESS_M) / 2.0;
    let length = SIDE_M + 2.0 * WALL_THICKNESS_M;
    let along_x = [length, WALL_HEIGHT_M, WALL_THICKNESS_M];
    let along_z = [WALL_THICKNESS_M, WALL_HEIGHT_M, length];
    [
        ([0.0, -out], along_x),
        ([0.0, out], along_x),
        ([-out, 0.0], along_z),
        ([out, 0.0], along_z),
    ]
}

/// The scene as one of our scenarios. Rapier's world is then copied from its first frame.
pub(crate) fn compile(cars: u8) -> Fallible<Scenario> {
    compile_copies(cars, 1)
}

/// The scene several times over, side by side: more of everything, and no more crowded.
pub(crate) fn compile_copies(cars: u8, copies: u8) -> Fallible<Scenario> {
    let squares = (0..copies).map(|copy| square(cars, f32::from(copy) * COPY_SPACING_M));
    compile_tables(&squares.collect::<String>())
}

/// The scene with ten times as many props, of which no car can reach the new ones: crates packed against
/// the outside of the walls, and fences hung over the whole square.
pub(crate) fn compile_crowded(cars: u8) -> Fallible<Scenario> {
    let out = SIDE_M / 2.0 + WALL_THICKNESS_M + 4.0;
    let crates = [([0.0, out], 0), ([0.0, -out], 0), ([out, 0.0], 90), ([-out, 0.0], 90)].map(|(at, heading)| {
        format!("[[prop]]\nkind = 'crate'\nat = {at:?}\nheading = {heading}\ngrid = [80, 4]\nspacing = [1, 1]\n")
    });
    let fences = "[[prop]]\nkind = 'fence'\nat = [0, 0]\nheight = 8\ngrid = [32, 32]\nspacing = [2.5, 2.5]\n";
    compile_tables(&(square(cars, 0.0) + &crates.concat() + fences))
}

fn square(cars: u8, middle_x: f32) -> String {
    let walls = walls().map(|(at, size)| ("wall", at, format!("size = {size:?}")));
    let crates = (0..CRATES_ALONG).flat_map(|x| (0..CRATES_ALONG).map(move |z| loose_crate(x, z)));
    let cars = (0..cars).map(|index| car(360.0 * f32::from(index) / f32::from(cars)));
    (walls.into_iter().chain(crates).chain(cars))
        .map(|(table, [x, z], rest)| {
            format!("[[{table}]]\nat = {:.3?}\n{rest}\n", [middle_x + x, z])
        })
        .collect()
}

fn compile_tables(tables: &str) -> Fallible<Scenario> {
    // A wreck stops driving and Rapier's cars never do, so ours are as tough as a file may make them.
    let sedan = format!("base = \"sedan\"\n[body]\nmass = {CAR_MASS_KG}\ntoughness = 10000\n");
    let folder = tempfile::tempdir()?;
    let path = folder.path().join("scene.toml");
    fs::write(folder.path().join("tough.toml"), sedan)?;
    fs::write(&path, tables)?;
    Ok(Scenario::load(&path)?)
}

/// The name of a table, its place, and its other lines.
type Table = (&'static str, [f32; 2], String);

fn loose_crate(x: u8, z: u8) -> Table {
    let middle = f32::from(CRATES_ALONG - 1) / 2.0;
    let at = [x, z].map(|index| (f32::from(index) - middle) * CRATE_SPACING_M);
    let size = [CRATE_SIDE_M; 3];
    (
        "prop",
        at,
        format!("size = {size:?}\nmass = {CRATE_MASS_KG}\nfriction = {CRATE_FRICTION}"),
    )
}

fn car(heading_deg: f32) -> Table {
    let (x, z) = heading_deg.to_radians().sin_cos();
    let at = [x, z].map(|share| share / x.abs().max(z.abs()) * START_M);
    (
        "car",
        at,
        format!("vehicle = 'tough.toml'\nheading = {heading_deg}"),
    )
}

/// One of our poses in Rapier's terms.
pub(crate) fn pose(ours: view::Pose) -> Pose {
    let rotation = Rotation::from_array(ours.rotation).normalize();
    Pose::from_parts(ours.position.into(), rotation)
}
