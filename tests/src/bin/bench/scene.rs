//! The scene: a walled square, a grid of loose crates, and cars round the edge that face the middle.

use std::fs;

use crumple_assets::Scenario;
use crumple_sim::view;
use rapier3d::math::{Pose, Rotation};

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
    compile_with(cars, String::new())
}

/// The scene with ten times as many props, of which no car can reach the new ones: crates packed against
/// the outside of the walls, and fences hung over the whole square.
pub(crate) fn compile_crowded(cars: u8) -> Fallible<Scenario> {
    let out = SIDE_M / 2.0 + WALL_THICKNESS_M + 4.0;
    let crates = [([0.0, out], 0), ([0.0, -out], 0), ([out, 0.0], 90), ([-out, 0.0], 90)].map(|(at, heading)| {
        format!("[[prop]]\nkind = 'crate'\nat = {at:?}\nheading = {heading}\ngrid = [80, 4]\nspacing = [1, 1]\n")
    });
    let fences = "[[prop]]\nkind = 'fence'\nat = [0, 0]\nheight = 8\ngrid = [32, 32]\nspacing = [2.5, 2.5]\n";
    compile_with(cars, crates.concat() + fences)
}

fn compile_with(cars: u8, more: String) -> Fallible<Scenario> {
    let walls = walls().map(|(at, size)| format!("[[wall]]\nat = {at:?}\nsize = {size:?}\n"));
    let crates = (0..CRATES_ALONG).flat_map(|x| (0..CRATES_ALONG).map(move |z| loose_crate(x, z)));
    let cars = (0..cars).map(|index| car(360.0 * f32::from(index) / f32::from(cars)));
    let tables: String = walls
        .into_iter()
        .chain(crates)
        .chain(cars)
        .chain([more])
        .collect();

    // A wreck stops driving and Rapier's cars never do, so ours are as tough as a file may make them.
    let sedan = format!("base = \"sedan\"\n[body]\nmass = {CAR_MASS_KG}\ntoughness = 10000\n");
    let folder = tempfile::tempdir()?;
    let path = folder.path().join("scene.toml");
    fs::write(folder.path().join("tough.toml"), sedan)?;
    fs::write(&path, tables)?;
    Ok(Scenario::load(&path)?)
}

fn loose_crate(x: u8, z: u8) -> String {
    let middle = f32::from(CRATES_ALONG - 1) / 2.0;
    let at = [x, z].map(|index| (f32::from(index) - middle) * CRATE_SPACING_M);
    let size = [CRATE_SIDE_M; 3];
    format!(
        "[[prop]]\nat = {at:?}\nsize = {size:?}\nmass = {CRATE_MASS_KG}\nfriction = {CRATE_FRICTION}\n"
    )
}

fn car(heading_deg: f32) -> String {
    let (x, z) = heading_deg.to_radians().sin_cos();
    let at = [x, z].map(|share| share / x.abs().max(z.abs()) * START_M);
    format!("[[car]]\nvehicle = \"tough.toml\"\nat = {at:.3?}\nheading = {heading_deg}\n")
}

/// One of our poses in Rapier's terms.
pub(crate) fn pose(ours: view::Pose) -> Pose {
    let rotation = Rotation::from_array(ours.rotation).normalize();
    Pose::from_parts(ours.position.into(), rotation)
}
