//! What lines a track: skips, barriers, cones, tyres and bales.

use std::f32::consts::TAU;

use bevy::prelude::*;

use super::{DARK_STEEL, Order, RAW_WOOD, RUBBER, SIDES, WHITE, count, spread};
use crate::mesh::Point;
use crate::mesh::shapes::{Block, cuboid, cylinder, faceted, lathe, reversed};
use crate::props::material::Pattern;
use crate::props::model::{Fate, Model};
use crate::props::shapes::{globe, prism};
use crate::strew::wobble;

/// A ribbed steel tub with sloping ends and lifting lugs, full of rubble.
pub(super) fn skip(model: &mut Model, order: &mut Order) {
    let (paint, rib) = (
        Pattern::Paint.coat(order.colour),
        Pattern::Paint.coat(order.colour * 0.62),
    );
    let profile = [
        [-1.12, 0.04],
        [1.12, 0.04],
        [1.65, 0.8],
        [1.65, 0.98],
        [0.95, 1.25],
        [-0.95, 1.25],
        [-1.65, 0.98],
        [-1.65, 0.8],
    ];
    let profile = profile.map(Vec2::from);
    let edges = || profile.into_iter().zip(profile.into_iter().cycle().skip(1));
    let part = model.part(Fate::Frame);
    for (from, to) in edges().filter(|(from, to)| from.y.max(to.y) < 1.0) {
        let inward = (to - from).normalize().perp() * 0.04;
        let plate = prism(&[from, to, to + inward, from + inward], 1.56);
        part.add(&plate, Transform::IDENTITY, paint);
    }
    for side in SIDES {
        let z_m = side * 0.8;
        part.add(
            &prism(&profile, 0.04),
            Transform::from_xyz(0.0, 0.0, z_m),
            paint,
        );
        for (index, (from, to)) in (0..).zip(edges()) {
            // Neighbours differ in girth, so that no faces coincide at a corner.
            let girth_m = 0.09 + 0.012 * f32::from(index % 2_u8);
            part.bar(
                from.extend(z_m + side * 0.02),
                to.extend(z_m + side * 0.02),
                girth_m,
                rib,
            );
        }
        for end in SIDES {
            let lug =
                Transform::from_xyz(end * 0.88, 1.0, side * 0.86).looking_to(Vec3::Y, Vec3::Z);
            let [foot, head] = [0.05, 1.24].map(|y_m| vec3(end * 0.62, y_m, side * 0.83));
            part.bar(foot, head, 0.09, rib).add(
                &cylinder(0.06, 0.1, 8),
                lug,
                Pattern::Steel.hex(DARK_STEEL),
            );
        }
        let label = Transform::from_xyz(0.0, 0.72, side * 0.825);
        part.add(
            &cuboid(vec3(0.8, 0.34, 0.02)),
            label,
            Pattern::Paint.hex(WHITE),
        )
        .add(
            &cuboid(vec3(0.62, 0.1, 0.04)),
            label,
            Pattern::Paint.hex(0x27483f),
        )
        .bar(
            vec3(side * 1.65, 0.98, -0.8),
            vec3(side * 1.65, 0.98, 0.8),
            0.11,
            rib,
        );
        for (index, z_m) in spread(1.5, 6).enumerate() {
            let (place, colour) = (
                Transform::from_xyz(side * 1.655, 0.86, z_m),
                [0xd83226, WHITE][index % 2],
            );
            part.add(
                &cuboid(vec3(0.02, 0.13, 0.25)),
                place,
                Pattern::Paint.hex(colour),
            );
        }
    }
    let heap = Transform::from_xyz(0.0, 0.84, 0.0);
    part.add(
        &cuboid(vec3(3.2, 0.06, 1.55)),
        heap,
        Pattern::Stone.hex(0x5e5347),
    );
    let lump: Vec<_> = globe(false).into_iter().map(faceted).collect();
    for index in 0..30 {
        let at = wobble(&mut order.random) * vec3(1.3, 0.04, 0.5);
        let place = Transform::from_translation(at + Vec3::Y * (1.02 - 0.1 * at.x.abs()))
            .with_rotation(Quat::from_scaled_axis(
                wobble(&mut order.random) * vec3(0.4, 0.6, 0.3),
            ));
        match index % 5 {
            0 => part.add(
                &cuboid(vec3(0.7, 0.04, 0.14)),
                Transform::from_xyz(0.0, 0.12, 0.0) * place,
                Pattern::Wood.hex(RAW_WOOD),
            ),
            1 | 2 => part.add(
                &cuboid(vec3(0.36, 0.26, 0.2)),
                place,
                Pattern::Stone.hex(0xb0563a),
            ),
            _ => part.add(
                &lump,
                place.with_scale(vec3(0.32, 0.2, 0.25)),
                Pattern::Stone.hex(0xa39d92),
            ),
        };
    }
    model.fit(vec3(3.4, 1.3, 1.8), order.size);
}

/// Pressed steel, broad at the foot, in lengths of two colours.
pub(super) fn barrier(model: &mut Model, order: &mut Order) {
    let length_m = order.size.x;
    let right = [
        [0.27, 0.05],
        [0.27, 0.14],
        [0.13, 0.3],
        [0.12, 0.42],
        [0.16, 0.47],
        [0.16, 0.53],
        [0.11, 0.58],
        [0.11, 0.63],
        [0.15, 0.68],
        [0.15, 0.79],
        [0.09, 0.85],
    ];
    let right = right.map(Vec2::from);
    let lengths = count(length_m, 0.8, 16);
    let each_m = (length_m - 0.1).max(length_m / 2.0) / f32::from(lengths);
    let part = model.part(Fate::Frame);
    for (index, x_m) in spread(each_m * f32::from(lengths), lengths).enumerate() {
        let coat = [Pattern::Paint.coat(order.colour), Pattern::Paint.hex(WHITE)][index % 2];
        let place = Transform::from_xyz(x_m, 0.0, 0.0).looking_to(Vec3::X, Vec3::Y);
        for band in right.windows(2) {
            let [low, high] = [band[0], band[1]];
            let outline = [low, high, high.with_x(-high.x), low.with_x(-low.x)];
            // Bands hide each other's tops and bottoms, which would only cost triangles when it dents.
            let shown = |triangle: &[Point; 3]| {
                triangle[0].normal.y.abs() < 0.99 || !(0.06..0.84).contains(&triangle[0].position.y)
            };
            let band: Vec<_> = prism(&outline, each_m).into_iter().filter(shown).collect();
            part.add(&band, place, coat);
        }
    }
    let steel = Pattern::Steel.hex(DARK_STEEL);
    for side in SIDES {
        let end_m = side * (length_m / 2.0 - 0.04);
        part.add(
            &cuboid(vec3(0.3, 0.07, 0.56)),
            Transform::from_xyz(0.7 * end_m, 0.035, 0.0),
            steel,
        )
        .add(
            &cylinder(0.04, 0.7, 8),
            Transform::from_xyz(end_m, 0.47, 0.0),
            steel,
        )
        .add(
            &cuboid(vec3(0.18, 0.06, 0.32)),
            Transform::from_xyz(0.42 * end_m, 0.735, 0.0),
            Pattern::Gloss.hex(0xffa51a),
        );
    }
    model.fit(vec3(length_m, 0.85, 0.55), order.size);
}

/// A traffic cone with two reflective collars.
pub(super) fn cone(model: &mut Model, order: &mut Order) {
    let (plastic, collar) = (Pattern::Gloss.coat(order.colour), Pattern::Gloss.hex(WHITE));
    let at = |y_m: f32| [0.15_f32.lerp(0.03, y_m / 0.7), y_m];
    let part = model.part(Fate::Frame);
    part.block(
        Vec3::Y * 0.02,
        vec3(0.4, 0.04, 0.4),
        Pattern::Rubber.hex(RUBBER),
    )
    .turned(&[[0.175, 0.04], [0.17, 0.06], at(0.06)], 12, plastic)
    .turned(&[at(0.69), [0.02, 0.7], [0.0, 0.67]], 12, plastic);
    for (index, band) in [0.06, 0.24, 0.35, 0.44, 0.56, 0.69].windows(2).enumerate() {
        part.turned(
            &[at(band[0]), at(band[1])],
            12,
            [plastic, collar][index % 2],
        );
    }
    model.fit(vec3(0.4, 0.7, 0.4), order.size);
}

/// Old tyres, one for each piece. The upper ones are painted.
pub(super) fn tyre_stack(model: &mut Model, order: &mut Order) {
    let size = order.size;
    let tyres = match order.pieces.len() {
        0 => count(size.y, 0.25, 16),
        pieces => pieces.min(16) as u8,
    };
    let wall = [
        [0.25, -0.3],
        [0.28, -0.44],
        [0.38, -0.5],
        [0.46, -0.42],
        [0.49, -0.25],
    ]
    .map(Vec2::from);
    let mut upper_wall = wall.map(|point| point * vec2(1.0, -1.0));
    upper_wall.reverse();
    let tread = [
        [0.49, -0.25],
        [0.475, -0.17],
        [0.49, -0.1],
        [0.49, 0.1],
        [0.475, 0.17],
        [0.49, 0.25],
    ];
    let lining = [[0.25, 0.3], [0.42, 0.0], [0.25, -0.3]];
    for (index, y_m) in (0..tyres).rev().zip(spread(size.y, tyres)) {
        let black = Pattern::Rubber.hex(RUBBER);
        let coat = [
            Pattern::Rubber.coat(order.colour),
            black,
            Pattern::Rubber.hex(WHITE),
            black,
        ][usize::from(index % 4)];
        let stray = wobble(&mut order.random) * size * 0.025;
        let place = Transform::from_translation(stray.with_y(y_m))
            .with_scale(size.with_y(size.y / f32::from(tyres)));
        let part = model.part(Fate::Filling);
        for profile in [&wall[..], &tread.map(Vec2::from), &upper_wall] {
            part.add(&lathe(profile, 16), place, coat);
        }
        part.add(
            &lathe(&lining.map(Vec2::from), 16),
            place,
            Pattern::Rubber.hex(0x141416),
        );
    }
}

/// Two plump halves, each tied with twine and bristling with stalks.
pub(super) fn hay_bale(model: &mut Model, order: &mut Order) {
    let half = order.size * vec3(0.5, 1.0, 1.0);
    let round_m = 0.17 * half.min_element();
    let block = |size: Vec3| Block {
        size,
        round_m,
        facets: 1,
        spacing_m: half.max_element() / 3.0,
    };
    for side in SIDES {
        // The halves overlap to look like one, and differ a little so that no faces coincide.
        let place = Transform::from_xyz(side * half.x * 0.42, 0.0, 0.0)
            .with_scale(Vec3::splat(1.0 + 0.006 * side));
        let straw = order.shade(Pattern::Straw, 0.06);
        let part = model.part(Fate::Filling);
        part.add(
            &block(half * vec3(1.2, 0.99, 0.99)).triangles(),
            place,
            straw,
        );
        let twine = Block {
            spacing_m: f32::INFINITY,
            ..block(half)
        };
        let band = place * Transform::from_scale(vec3(0.03 / half.x, 1.008, 1.008));
        part.add(&twine.triangles(), band, Pattern::Rubber.hex(0xb8562e));
        for _ in 0..70 {
            let aim = wobble(&mut order.random);
            let root = aim / aim.abs().max_element() * half * 0.46;
            let tip = root
                + (aim.with_y(aim.y.max(0.0)) * 0.7 + wobble(&mut order.random))
                    .normalize_or(Vec3::Y)
                    * round_m
                    * 1.5;
            let across = Vec2::from_angle(TAU * order.random.f32()).extend(0.0) * 0.016;
            let stalk = [root - across, root + across, tip]
                .map(|at| Point::new(at, aim.normalize_or(Vec3::Y)));
            part.add(
                &[stalk, reversed(stalk)],
                place,
                Pattern::Rubber.coat(order.colour * 1.1),
            );
        }
    }
    order.splinters(model, 0.3, Pattern::Straw.coat(order.colour));
}
