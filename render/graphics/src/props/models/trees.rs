//! Trees. The prop's box is the trunk, and the crown grows round its upper part.

use std::f32::consts::TAU;

use bevy::prelude::*;

use super::{Order, RAW_WOOD};
use crate::mesh::shapes::{faceted, lathe, sheet, warped};
use crate::mesh::{Point, Triangle};
use crate::props::material::Pattern;
use crate::props::model::{Fate, Model, Part};
use crate::props::shapes::{globe, moved};
use crate::strew::{GOLDEN_ANGLE_RAD, wobble};

const BARK: u32 = 0x94704c;
const SEGMENTS: usize = 10;

pub(super) fn broadleaf(model: &mut Model, order: &mut Order) {
    leafy(model, order, vec3(0.25, 0.24, 0.25), 0);
}

pub(super) fn apple(model: &mut Model, order: &mut Order) {
    leafy(model, order, vec3(0.31, 0.2, 0.31), 5);
    for _ in 0..6 {
        fruit(model.part(Fate::Crumb), Vec3::ZERO);
    }
}

/// Clumps of leaves at the ends of branches. They lie on an egg whose `reach` is a share of the tree's height.
fn leafy(model: &mut Model, order: &mut Order, reach: Vec3, fruit_per_clump: u8) {
    const CLUMPS: u8 = 13;
    let height_m = order.size.y;
    trunk(model, order, 0.85);
    let (middle, ball) = (Vec3::Y * 0.17 * height_m, globe(true));
    let crown = model.part(Fate::Crown);
    for index in 0..CLUMPS {
        let rise = 1.0 - 1.65 * f32::from(index) / f32::from(CLUMPS - 1);
        let round =
            Vec2::from_angle(GOLDEN_ANGLE_RAD * f32::from(index)) * (1.0 - rise * rise).sqrt();
        let way = vec3(round.x, rise, round.y) + 0.12 * wobble(&mut order.random);
        let centre = middle + way * reach * height_m * 0.9;
        let radius_m = height_m * (0.125 + 0.05 * order.random.f32());
        let fork = Vec3::Y * (centre.y - 0.2 * height_m).max(-0.2 * height_m);
        crown.bar(fork, centre, 0.28 * order.size.x, Pattern::Bark.hex(BARK));

        let mut coat = order.shade(Pattern::Leaves, 0.1);
        coat.colour *= 0.92 + 0.25 * rise;
        let phase = wobble(&mut order.random) * TAU;
        let on_clump = |out: Vec3| {
            let lump = 1.0 + 0.11 * (out * 4.5 + phase).map(f32::sin).element_sum();
            centre + out * vec3(1.1, 0.85, 1.1) * radius_m * lump
        };
        let clump = ball
            .iter()
            .map(|triangle| triangle.map(|point| on_clump(point.position)));
        crown.add(
            &clump
                .map(|corners| foliage(corners, centre))
                .collect::<Vec<_>>(),
            Transform::IDENTITY,
            coat,
        );
        // Sprigs lie on the clump like tiles, and break up its outline.
        for _ in 0..22 {
            let out = (wobble(&mut order.random) + 0.5 * way).normalize_or(Vec3::Y);
            let droop = (wobble(&mut order.random) - Vec3::Y)
                .reject_from(out)
                .normalize_or_zero();
            let along = (droop + 0.45 * out) * 0.036 * height_m;
            let (middle, across) = (
                on_clump(out) + 0.01 * height_m * out,
                droop.cross(out) * 0.026 * height_m,
            );
            let [a, b, c, d] =
                [-along, 0.2 * along - across, along, 0.2 * along + across].map(|to| middle + to);
            let sprig = [[a, b, c], [a, c, d]].map(|corners| foliage(corners, centre));
            let backs = sprig.map(|[a, b, c]| [a, c, b]);
            let colour = coat.colour * (0.95 + 0.4 * order.random.f32());
            crown.add(
                &[sprig, backs].concat(),
                Transform::IDENTITY,
                Pattern::Leaves.coat(colour),
            );
        }
        for _ in 0..fruit_per_clump {
            fruit(
                crown,
                on_clump((way + wobble(&mut order.random)).normalize_or(Vec3::Y)),
            );
        }
    }
}

/// Tiers of drooping, ragged boughs.
pub(super) fn pine(model: &mut Model, order: &mut Order) {
    const TIERS: u8 = 6;
    let height_m = order.size.y;
    trunk(model, order, 0.9);
    let crown = model.part(Fate::Crown);
    for tier in 0..TIERS {
        let share = f32::from(tier) / f32::from(TIERS - 1);
        let (hem_m, radius_m) = (
            height_m * (0.64 * share - 0.24),
            height_m * (0.28 - 0.195 * share),
        );
        let profile = [[0.0, 0.05], [1.0, 0.0], [0.5, 0.1], [0.0, 0.22]];
        let skirt = sheet(19, profile.len(), |column, row| {
            let [out, up] = profile[row];
            let notch = (column % 2) as f32 * out * out;
            let round =
                Quat::from_rotation_y(column as f32 * TAU / 18.0 + f32::from(tier)) * Vec3::Z;
            let at = round * radius_m * (out - 0.24 * notch)
                + Vec3::Y * (hem_m + height_m * (up + 0.02 * notch));
            Point::new(at, round)
        });
        let boughs = skirt.iter().map(|triangle| {
            foliage(
                triangle.map(|point| point.position),
                Vec3::Y * (hem_m - 0.05 * height_m),
            )
        });
        let mut coat = order.shade(Pattern::Leaves, 0.06);
        coat.colour *= 0.85 + 0.4 * share;
        crown.add(&boughs.collect::<Vec<_>>(), Transform::IDENTITY, coat);
    }
}

/// A facet of leaves, shaded partly as the round mass about `centre` that it belongs to.
fn foliage(corners: [Vec3; 3], centre: Vec3) -> Triangle {
    faceted(corners.map(|at| Point::new(at, Vec3::Y))).map(|point| {
        let out = (point.position - centre).normalize_or(Vec3::Y);
        Point {
            normal: out.lerp(point.normal, 0.4),
            chart: Vec3::Z * (0.8 + 0.25 * out.y),
            ..point
        }
    })
}

fn fruit(part: &mut Part, at: Vec3) {
    let place = Transform::from_translation(at).with_scale(Vec3::splat(0.095));
    part.add(&globe(false), place, Pattern::Rubber.hex(0xff4022));
}

/// A stump with spreading roots, and a trunk that meets it in a ragged break and tapers to `share` of the height.
fn trunk(model: &mut Model, order: &mut Order, share: f32) {
    let (radius_m, height_m) = (order.size.x / 2.0, order.size.y);
    let (break_m, top_m) = (0.04 * height_m, share * height_m);
    let shaped = |profile: &[[f32; 2]]| {
        let profile: Vec<_> = profile
            .iter()
            .map(|&[out, y_m]| vec2(out * radius_m, y_m))
            .collect();
        let rough = |point: Point| {
            let (turn, y_m) = (point.chart.x, point.position.y);
            let odd = (turn * SEGMENTS as f32).round() % 2.0;
            let tooth_m =
                odd * break_m * (0.55 + 0.3 * (TAU * turn).sin()) * f32::from(y_m == break_m);
            let root = 1.0 + 0.35 * odd * f32::from(y_m <= 0.0);
            Point {
                position: point.position * vec3(root, 1.0, root)
                    + Vec3::Y * tooth_m * f32::from(point.chart.z > 0.0),
                chart: vec3(y_m, turn * TAU * radius_m * 0.6, 0.0),
                ..point
            }
        };
        let shape = warped(lathe(&profile, SEGMENTS), rough);
        moved(&shape, Transform::from_xyz(0.0, -height_m / 2.0, 0.0))
    };
    let (bark, heart, here) = (
        Pattern::Bark.hex(BARK),
        Pattern::Wood.hex(RAW_WOOD),
        Transform::IDENTITY,
    );
    model
        .part(Fate::Root)
        .add(
            &shaped(&[
                [1.9, -0.3],
                [1.35, 0.0],
                [1.12, 0.5 * break_m],
                [1.05, break_m],
            ]),
            here,
            bark,
        )
        .add(&shaped(&[[1.05, break_m], [0.0, break_m]]), here, heart);
    model
        .part(Fate::Frame)
        .add(&shaped(&[[0.0, break_m], [1.05, break_m]]), here, heart)
        .add(
            &shaped(&[
                [1.05, break_m],
                [0.92, 0.2 * top_m],
                [0.8, 0.5 * top_m],
                [0.2, top_m],
            ]),
            here,
            bark,
        );
    order.splinters(model, 0.45, bark);
}
