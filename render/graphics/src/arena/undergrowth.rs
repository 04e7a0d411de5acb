//! Tufts and flowers on grass, and reeds in a swamp. They are drawn only near the camera.

use std::f32::consts::TAU;

use bevy::camera::visibility::VisibilityRange;
use bevy::light::NotShadowCaster;
use bevy::prelude::*;
use fastrand::Rng;

use super::Builder;
use super::decor::Site;
use super::materials::Pattern;
use super::surfaces::Kind;
use super::terrain::Land;
use crate::mesh::Point;
use crate::palette::rgb;

/// The ground is planted in round clumps, one to each square of this side.
const CELL_M: f32 = 4.0;
const CLUMP_RADIUS_M: f32 = 2.3;
const MAX_CELLS: f32 = 2500.0;
/// `scenery.wgsl` has shrunk them to nothing by this distance.
const RANGE_M: f32 = 52.0;
const FLOWERS: [u32; 3] = [0xfffbea, 0xffd83a, 0xf08ab4];

pub(super) fn plant(builder: &mut Builder, land: &Land) {
    let Some(half_m) = land.half_m else { return };
    let mut random = Rng::with_seed(5);
    let mut clump = |height_m: f32, leaves: u32, flower: Option<u32>| {
        let mut site = Site::new(random.fork(), rgb(leaves));
        (0..16).for_each(|tuft| grow(&mut site, height_m, flower.filter(|_| tuft < 6)));
        builder.mesh(site.finish())
    };
    let grass = [None, None, None, Some(0), Some(1), None, Some(2), None]
        .map(|flower: Option<usize>| clump(0.3, 0x74a83a, flower.map(|kind| FLOWERS[kind])));
    let reeds = clump(1.0, 0x7f9436, Some(0x6b4226));

    let cell_m = CELL_M.max((4.0 * half_m.element_product() / MAX_CELLS).sqrt());
    let cells = (2.0 * half_m / cell_m).as_uvec2();
    for cell in (0..cells.y).flat_map(|z| (0..cells.x).map(move |x| uvec2(x, z))) {
        let at = (cell.as_vec2() + vec2(random.f32(), random.f32())) * cell_m - half_m;
        let kind = land.kind(at);
        let mesh = match kind {
            Kind::Grass => &grass[random.usize(..grass.len())],
            Kind::Swamp => &reeds,
            _ => continue,
        };
        let rim = [Vec2::X, Vec2::Y, -Vec2::X, -Vec2::Y].map(|way| at + way * CLUMP_RADIUS_M);
        if rim.iter().any(|&edge| land.kind(edge) != kind) {
            continue;
        }
        let tilt = Quat::from_rotation_arc(Vec3::Y, land.normal(at, CLUMP_RADIUS_M));
        let place = Transform::from_translation(land.point(at))
            .with_rotation(tilt * Quat::from_rotation_y(random.f32() * TAU));
        let near = VisibilityRange::abrupt(0.0, RANGE_M);
        builder.spawn(mesh, place).insert((near, NotShadowCaster));
    }
}

/// One tuft, somewhere in a clump. Every leaf is lit as the ground is, so that it does not stand out as noise.
fn grow(site: &mut Site, height_m: f32, flower: Option<u32>) {
    let way = |site: &mut Site| Quat::from_rotation_y(site.between(0.0, TAU)) * Vec3::X;
    let root = way(site) * CLUMP_RADIUS_M * site.random.f32().sqrt();
    let leaf = |site: &mut Site, corners: [Vec3; 3], colour: LinearRgba| {
        let [a, b, c] = corners.map(|corner| Point {
            chart: Vec3::Y * corner.y / height_m,
            ..Point::new(corner, Vec3::Y)
        });
        site.put(&[[a, b, c], [c, b, a]], root, Pattern::Blade.coat(colour));
    };
    for _ in 0..5 {
        let (lean, tall_m) = (way(site), height_m * site.between(0.6, 1.2));
        let (foot, side) = (lean * 0.06 - Vec3::Y * 0.05, lean.cross(Vec3::Y) * 0.045);
        let (tip, colour) = (lean * 0.2 + Vec3::Y * tall_m, site.paint);
        leaf(site, [foot - side, foot + side, tip], colour);
    }
    if let Some(flower) = flower {
        let (head, stem) = (Vec3::Y * 1.05 * height_m, site.paint);
        leaf(site, [Vec3::X * -0.02, Vec3::X * 0.02, head], stem);
        for side in [Vec3::X, Vec3::Z] {
            let (spread, rise) = (side * 0.06, Vec3::Y * 0.2 * height_m);
            let petals = [
                head - 0.3 * rise,
                head + rise - spread,
                head + rise + spread,
            ];
            leaf(site, petals, rgb(flower));
        }
    }
}
