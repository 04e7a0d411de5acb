//! Round, hollow things, which are cut into their pieces beforehand.

use std::f32::consts::TAU;

use bevy::prelude::*;

use super::{BRIGHT_STEEL, Order, WARNING_YELLOW, WHITE};
use crate::mesh::shapes::{cylinder, lathe, sheet};
use crate::mesh::{Coat, Point};
use crate::props::material::Pattern;
use crate::props::model::{Fate, Model, Part};
use crate::strew::GOLDEN_ANGLE_RAD;

const DRUM: Vec3 = vec3(0.6, 0.9, 0.6);
const DRUM_RADIUS_M: f32 = 0.28;
const SEGMENTS: usize = 16;

/// A drum that warns of what is in it: a black flame on a yellow diamond, three times round.
pub(super) fn barrel(model: &mut Model, order: &mut Order) {
    let shell = steel_drum(model, order.colour, Pattern::Paint.coat(order.colour));
    let diamond = [0.0, 0.065, 0.13, 0.065, 0.0].map(|half_m| [-half_m, half_m]);
    let flame = [
        [-0.018, 0.018],
        [-0.046, 0.046],
        [-0.042, 0.04],
        [-0.016, 0.03],
        [0.012, 0.012],
    ];
    for turn in [0.0, 1.0, 2.0].map(|third| third * TAU / 3.0) {
        sign(
            shell,
            turn,
            0.004,
            0.26,
            &diamond,
            Pattern::Gloss.hex(WARNING_YELLOW),
        );
        sign(
            shell,
            turn,
            0.008,
            0.125,
            &flame,
            Pattern::Gloss.hex(0x1c1a1a),
        );
    }
    burst_drum(model, order);
}

pub(super) fn drum(model: &mut Model, order: &mut Order) {
    steel_drum(model, order.colour, Pattern::Paint.hex(WHITE));
    burst_drum(model, order);
}

/// Adds a lid, and then a shell with two rolling hoops and a `waist` between them.
fn steel_drum(model: &mut Model, colour: LinearRgba, waist: Coat) -> &mut Part {
    let (paint, hoop, r) = (
        Pattern::Paint.coat(colour),
        Pattern::Paint.coat(colour * 0.6),
        DRUM_RADIUS_M,
    );
    let rim = [
        [r, 0.865],
        [0.298, 0.875],
        [0.298, 0.9],
        [0.272, 0.9],
        [0.268, 0.872],
    ];
    let lid = model.part(Fate::Frame);
    lid.turned(&rim, SEGMENTS, hoop)
        .turned(&[[0.268, 0.872], [0.0, 0.88]], SEGMENTS, paint)
        .add(
            &cylinder(0.04, 0.03, 8),
            Transform::from_xyz(0.16, 0.885, 0.0),
            Pattern::Steel.hex(BRIGHT_STEEL),
        );
    lid.hollow = true;
    let shell = model.part(Fate::Frame);
    shell.turned(
        &[[0.0, 0.0], [0.298, 0.0], [0.298, 0.025], [r, 0.035]],
        SEGMENTS,
        hoop,
    );
    for (from_m, to_m, coat) in [
        (0.035, 0.26, paint),
        (0.31, 0.59, waist),
        (0.64, 0.865, paint),
    ] {
        shell.turned(&[[r, from_m], [r, to_m]], SEGMENTS, coat);
    }
    for y_m in [0.285, 0.615] {
        shell.turned(
            &[[r, y_m - 0.025], [0.3, y_m], [r, y_m + 0.025]],
            SEGMENTS,
            hoop,
        );
    }
    shell
}

fn burst_drum(model: &mut Model, order: &Order) {
    model.precut(&helix(6, DRUM_RADIUS_M, [0.1, 0.8]));
    model.fit(DRUM, order.size);
}

/// Wraps a shape round a drum's waist. It is given as the left and right ends of evenly spaced rows.
fn sign(part: &mut Part, turn_rad: f32, lift_m: f32, height_m: f32, rows: &[[f32; 2]], coat: Coat) {
    let shape = sheet(5, rows.len(), |column, row| {
        let across_m = rows[row][0].lerp(rows[row][1], column as f32 / 4.0);
        let out = Quat::from_rotation_y(turn_rad + across_m / DRUM_RADIUS_M) * Vec3::Z;
        let y_m = DRUM.y / 2.0 + height_m * (row as f32 / (rows.len() - 1) as f32 - 0.5);
        Point::new(out * (DRUM_RADIUS_M + lift_m) + Vec3::Y * y_m, out)
    });
    part.add(&shape, Transform::IDENTITY, coat);
}

/// Points that are spread evenly over a cylinder.
fn helix(count: u8, radius_m: f32, [low_m, high_m]: [f32; 2]) -> Vec<Vec3> {
    let point = |index: u8| {
        let round = Vec2::from_angle(GOLDEN_ANGLE_RAD * f32::from(index)) * radius_m;
        vec3(
            round.x,
            low_m.lerp(high_m, f32::from(index) / f32::from(count - 1)),
            round.y,
        )
    };
    (0..count).map(point).collect()
}

/// A wine bottle with a label. Its cork stays whole.
pub(super) fn bottle(model: &mut Model, order: &mut Order) {
    let (glass, label) = (
        Pattern::Gloss.coat(order.colour),
        Pattern::Rubber.hex(0xf3e6c4),
    );
    let shoulder = [
        [0.15, 0.47],
        [0.15, 0.56],
        [0.125, 0.64],
        [0.07, 0.71],
        [0.052, 0.78],
        [0.05, 0.89],
    ];
    model
        .part(Fate::Frame)
        .turned(
            &[[0.0, 0.0], [0.135, 0.0], [0.15, 0.025], [0.15, 0.16]],
            12,
            glass,
        )
        .turned(&[[0.15, 0.16], [0.15, 0.27]], 12, label)
        .turned(
            &[[0.15, 0.27], [0.15, 0.36]],
            12,
            Pattern::Rubber.hex(0xb5382c),
        )
        .turned(&[[0.15, 0.36], [0.15, 0.47]], 12, label)
        .add(
            &lathe(&shoulder.map(Vec2::from), 12),
            Transform::IDENTITY,
            glass,
        )
        .turned(
            &[[0.05, 0.89], [0.064, 0.9], [0.064, 0.94], [0.04, 0.94]],
            12,
            glass,
        );
    let mut seeds = helix(8, 0.15, [0.02, 0.6]);
    seeds.push(Vec3::Y * 0.85);
    model.precut(&seeds);
    let cork = (
        cylinder(0.041, 0.13, 8),
        Transform::from_xyz(0.0, 0.935, 0.0),
    );
    model
        .part(Fate::Frame)
        .add(&cork.0, cork.1, Pattern::Stone.hex(0xc99a5b));
    model.fit(vec3(0.3, 1.0, 0.3), order.size);
}

/// A lantern on a cast post. Its foot stays in the ground.
pub(super) fn lamp(model: &mut Model, order: &mut Order) {
    let (iron, brass) = (
        Pattern::Paint.coat(order.colour),
        Pattern::Steel.hex(0xd9a441),
    );
    let foot = [
        [0.15, -0.2],
        [0.15, 0.04],
        [0.105, 0.07],
        [0.095, 0.13],
        [0.0, 0.13],
    ];
    model.part(Fate::Root).turned(&foot, 8, iron);
    model
        .part(Fate::Frame)
        .turned(
            &[
                [0.0, 0.13],
                [0.08, 0.13],
                [0.075, 0.3],
                [0.05, 0.35],
                [0.042, 0.76],
            ],
            8,
            iron,
        )
        .turned(&[[0.042, 0.76], [0.065, 0.78], [0.042, 0.8]], 8, brass)
        .turned(
            &[[0.042, 0.8], [0.105, 0.86], [0.105, 0.88], [0.0, 0.88]],
            8,
            iron,
        );
    let lens = [[0.088, 0.88], [0.1, 0.96], [0.112, 1.04], [0.124, 1.13]];
    model
        .part(Fate::Frame)
        .turned(&lens, 8, Pattern::Glow.hex(0xffdf9a));
    model.precut(&helix(7, 0.11, [0.9, 1.11]));
    let cap = model.part(Fate::Frame);
    cap.turned(
        &[
            [0.0, 1.13],
            [0.16, 1.13],
            [0.16, 1.15],
            [0.05, 1.23],
            [0.02, 1.24],
        ],
        8,
        iron,
    )
    .turned(&[[0.015, 1.23], [0.032, 1.265], [0.0, 1.3]], 8, brass);
    for out in [Vec3::X, Vec3::Z, Vec3::NEG_X, Vec3::NEG_Z] {
        cap.bar(
            out * 0.09 + Vec3::Y * 0.87,
            out * 0.127 + Vec3::Y * 1.14,
            0.018,
            iron,
        );
    }
    model.fit(vec3(0.3, 1.3, 0.3), order.size);
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_bottle_is_cut_into_pieces_and_its_cork_stays_whole() {
        let mut order = Order {
            size: vec3(0.3, 1.0, 0.3),
            round: true,
            colour: LinearRgba::GREEN,
            pieces: Vec::new(),
            random: fastrand::Rng::with_seed(0),
        };
        let mut model = Model::default();
        bottle(&mut model, &mut order);
        let (glass, solid): (Vec<_>, Vec<_>) = model.parts.iter().partition(|part| part.hollow);
        assert!(glass.len() >= 6, "{}", glass.len());
        let [cork] = solid[..] else {
            panic!("{} parts are not glass", solid.len());
        };
        let size = cork.bounds().max - cork.bounds().min;
        assert!((size.y - 0.13).abs() < 1e-4 && size.x > 0.07, "{size}");
    }
}
