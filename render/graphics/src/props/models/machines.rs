//! Hazards, and the steelwork that holds them up.

use std::f32::consts::FRAC_PI_2;

use bevy::prelude::*;
use crumple_sim::HazardKind;

use super::{
    BRIGHT_STEEL, CEMENT, CORNERS, DARK_STEEL, Order, RUBBER, SIDES, WARNING_YELLOW, WHITE, count,
    spread,
};
use crate::mesh::shapes::{cuboid, cylinder, lathe, torus};
use crate::props::material::Pattern;
use crate::props::model::{Fate, Model, Part};
use crate::props::shapes::prism;

const DANGER_RED: u32 = 0xd83226;

/// A truss of four chords and their braces. One that stands has a striped boot.
pub(super) fn girder(model: &mut Model, order: &mut Order) {
    let longest = order.size.max_position();
    let along = Vec3::AXES[longest];
    let (length_m, paint) = (order.size[longest], Pattern::Paint.coat(order.colour));
    let chord_m = 0.2 * order.size.min_element();
    // A beam is a little slimmer than a leg, so that no faces coincide where they meet.
    let section = order.size * (1.0 - along) * [0.96, 1.0, 0.92][longest];
    let corner = |at: Vec2| (section - chord_m) / 2.0 * (along.yzx() * at.x + along.zxy() * at.y);
    let bays = count(length_m, 1.2 * section.max_element(), 24);
    let bay = along * length_m / f32::from(bays);
    let part = model.part(Fate::Frame);
    for (index, at) in CORNERS.into_iter().enumerate() {
        let (here, next) = (corner(at), corner(CORNERS[(index + 1) % 4]));
        part.block(
            here,
            along * (length_m - 0.02) + (1.0 - along) * chord_m,
            paint,
        );
        for (middle_m, slant) in spread(length_m, bays).zip(SIDES.into_iter().cycle()) {
            let (middle, half) = (along * middle_m, bay * slant * 0.47);
            part.bar(
                here + middle - half,
                next + middle + half,
                0.55 * chord_m,
                paint,
            );
        }
    }
    for end in SIDES {
        let plate = section * 1.06 + along * chord_m;
        part.block(
            along * end * (length_m - 0.9 * chord_m) / 2.0,
            plate,
            Pattern::Paint.hex(DARK_STEEL),
        );
    }
    if along == Vec3::Y {
        let (foot, boot_m) = (Vec3::Y * -length_m / 2.0, (0.25 * length_m).min(1.1));
        part.block(
            foot + Vec3::Y * boot_m / 2.0,
            (section * 1.12).with_y(boot_m),
            Pattern::Hazard.hex(WARNING_YELLOW),
        )
        .block(
            foot - Vec3::Y * 0.14,
            (section * 1.6).with_y(0.4),
            Pattern::Stone.hex(CEMENT),
        );
    }
}

/// A machine's case, with corner posts, louvres, a striped skirt and warning lamps.
pub(super) fn housing(model: &mut Model, order: &mut Order) {
    if order.round {
        return turret(model, order);
    }
    let (size, unit_m) = (order.size, order.size.min_element());
    let (steel, inset_m) = (Pattern::Paint.hex(DARK_STEEL), 0.05 * unit_m);
    let part = model.part(Fate::Frame);
    part.block(
        Vec3::ZERO,
        size - 2.0 * inset_m,
        Pattern::Paint.coat(order.colour),
    )
    .block(
        Vec3::Y * -0.405 * size.y,
        (size - 0.6 * inset_m).with_y(0.18 * size.y),
        Pattern::Hazard.hex(WARNING_YELLOW),
    )
    .block(
        Vec3::Y * 0.45 * size.y,
        (size - 0.6 * inset_m).with_y(0.08 * size.y),
        steel,
    );
    for corner in CORNERS {
        let at = vec3(corner.x, 0.0, corner.y) * (size / 2.0 - 1.2 * inset_m);
        let lamp = Transform::from_translation(at.with_y(size.y / 2.0 + 0.5 * inset_m));
        part.block(at, Vec3::splat(2.5 * inset_m).with_y(size.y + 0.01), steel)
            .add(
                &cylinder(0.8 * inset_m, 1.4 * inset_m, 8),
                lamp,
                Pattern::Glow.hex(0xff8c1a),
            );
    }
    for out in [Vec3::X, Vec3::Z, Vec3::NEG_X, Vec3::NEG_Z] {
        let face =
            Transform::from_translation(out * (size / 2.0 - inset_m)).looking_to(-out, Vec3::Y);
        let width_m = size.dot(out.zyx().abs());
        let on_face = |x: f32, y: f32| face * Transform::from_xyz(x * width_m, y * size.y, 0.0);
        part.turned_block(
            on_face(-0.14, 0.05),
            vec3(0.42 * width_m, 0.48 * size.y, 0.5 * inset_m),
            Pattern::Rubber.hex(RUBBER),
        );
        for y in spread(0.44, 5) {
            let slat = cuboid(vec3(0.39 * width_m, 0.045 * size.y, inset_m));
            part.add(
                &slat,
                on_face(-0.14, 0.05 + y),
                Pattern::Steel.hex(BRIGHT_STEEL),
            );
        }
        let dial = on_face(0.25, 0.12) * Transform::from_rotation(Quat::from_rotation_x(FRAC_PI_2));
        part.add(&cylinder(0.11 * unit_m, inset_m, 14), dial, steel)
            .add(
                &cylinder(0.088 * unit_m, 1.2 * inset_m, 14),
                dial,
                Pattern::Gloss.hex(WHITE),
            )
            .add(
                &cuboid(vec3(0.018, 0.07, 0.1) * unit_m),
                dial * Transform::from_xyz(0.0, 0.0, -0.025 * unit_m),
                Pattern::Gloss.hex(DANGER_RED),
            );
    }
}

/// A finned drum on a plinth, for an arm to turn about.
fn turret(model: &mut Model, order: &Order) {
    let (steel, paint) = (
        Pattern::Paint.hex(DARK_STEEL),
        Pattern::Paint.coat(order.colour),
    );
    let part = model.part(Fate::Frame);
    part.turned(
        &[[0.62, -0.2], [0.62, 0.05], [0.5, 0.06]],
        16,
        Pattern::Stone.hex(CEMENT),
    )
    .turned(&[[0.54, 0.05], [0.5, 0.14], [0.44, 0.15]], 16, steel)
    .turned(&[[0.44, 0.15], [0.44, 0.9]], 16, paint)
    .turned(
        &[
            [0.44, 0.9],
            [0.5, 0.91],
            [0.5, 0.96],
            [0.3, 1.0],
            [0.0, 1.0],
        ],
        16,
        steel,
    );
    for fin in 0..8 {
        let turn = Transform::from_rotation(Quat::from_rotation_y(fin as f32 * FRAC_PI_2 / 2.0));
        part.add(
            &cuboid(vec3(0.1, 0.76, 0.05)),
            turn * Transform::from_xyz(0.44, 0.53, 0.0),
            paint,
        );
    }
    model.fit(Vec3::ONE, order.size);
}

/// The moving part of a hazard, in a box about the origin.
pub(in crate::props) fn hazard(kind: HazardKind, size: Vec3) -> Model {
    let mut model = Model::default();
    let part = model.part(Fate::Frame);
    match kind {
        HazardKind::Ball => wrecking_ball(part, size.x / 2.0),
        HazardKind::Arm => arm(part, size),
        HazardKind::Piston => {
            ram(part, size.xzy());
            model.shift(Transform::from_rotation(Quat::from_rotation_x(FRAC_PI_2)));
        }
        _ => ram(part, size),
    }
    model
}

/// A striped block with teeth below, and webs that carry it up to its rod.
fn ram(part: &mut Part, size: Vec3) {
    let (steel, red) = (
        Pattern::Steel.hex(DARK_STEEL),
        Pattern::Paint.hex(DANGER_RED),
    );
    part.block(
        Vec3::Y * 0.02 * size.y,
        size * vec3(1.0, 0.6, 1.0),
        Pattern::Hazard.hex(WARNING_YELLOW),
    )
    .block(Vec3::Y * 0.38 * size.y, size * vec3(0.96, 0.14, 0.96), red)
    .block(
        Vec3::Y * -0.32 * size.y,
        size * vec3(0.98, 0.1, 0.98),
        steel,
    );
    let teeth = count(size.x, 0.35, 16);
    let half_m = 0.48 * size.x / f32::from(teeth);
    let tooth = [
        vec2(-half_m, -0.36),
        vec2(-0.3 * half_m, -0.5),
        vec2(0.3 * half_m, -0.5),
        vec2(half_m, -0.36),
    ];
    let tooth = prism(&tooth.map(|at| at * vec2(1.0, size.y)), 0.96 * size.z);
    for x_m in spread(0.96 * size.x, teeth) {
        part.add(
            &tooth,
            Transform::from_xyz(x_m, 0.0, 0.0),
            Pattern::Steel.hex(BRIGHT_STEEL),
        );
    }
    let (base_m, boss_m) = (0.44 * size.y, 0.16 * size.x.min(size.z));
    for out in [Vec3::X, Vec3::Z] {
        let reach_m = 0.44 * size.dot(out);
        let web = [
            vec2(-reach_m, 0.0),
            vec2(reach_m, 0.0),
            vec2(boss_m, 0.4 * boss_m),
            vec2(-boss_m, 0.4 * boss_m),
        ];
        let place = Transform::from_xyz(0.0, base_m, 0.0).looking_to(out.zyx(), Vec3::Y);
        part.add(&prism(&web, 0.25 * boss_m), place, red);
    }
    part.add(
        &cylinder(1.1 * boss_m, boss_m, 16),
        Transform::from_xyz(0.0, base_m, 0.0),
        steel,
    );
}

/// Cast iron, with a painted belt and a boss for its chain.
fn wrecking_ball(part: &mut Part, radius_m: f32) {
    let iron = Pattern::Steel.hex(0x3b4048);
    let belts = [
        (-1.0, -0.2, iron),
        (-0.2, -0.13, Pattern::Paint.hex(WHITE)),
        (-0.13, 0.13, Pattern::Paint.hex(DANGER_RED)),
        (0.13, 0.2, Pattern::Paint.hex(WHITE)),
        (0.2, 1.0, iron),
    ];
    for (from, to, coat) in belts {
        let steps = count(to - from, 0.1, 8);
        let arc = |step: u8| {
            Vec2::from_angle(FRAC_PI_2 * f32::lerp(from, to, f32::from(step) / f32::from(steps)))
                * radius_m
        };
        part.add(
            &lathe(&(0..=steps).map(arc).collect::<Vec<_>>(), 24),
            Transform::IDENTITY,
            coat,
        );
    }
    let boss = [[0.32, 0.93], [0.28, 1.05], [0.16, 1.12], [0.0, 1.12]];
    part.turned(
        &boss.map(|point| point.map(|share| share * radius_m)),
        12,
        Pattern::Paint.hex(WARNING_YELLOW),
    );
}

/// A striped beam along X, on a hub, with rubber buffers at its ends.
fn arm(part: &mut Part, size: Vec3) {
    let (steel, hub_m) = (Pattern::Steel.hex(DARK_STEEL), 1.4 * size.z);
    part.block(
        Vec3::ZERO,
        size * vec3(0.99, 0.86, 0.86),
        Pattern::Hazard.hex(WARNING_YELLOW),
    )
    .add(
        &cylinder(hub_m, 1.2 * size.y, 16),
        Transform::IDENTITY,
        Pattern::Paint.hex(DANGER_RED),
    )
    .add(
        &cylinder(0.2 * hub_m, 2.4 * size.y, 12),
        Transform::from_xyz(0.0, 1.2 * size.y, 0.0),
        steel,
    );
    for side in SIDES {
        let (mast, end) = (Vec3::Y * 2.25 * size.y, Vec3::X * side * size.x);
        part.block(
            0.45 * end,
            size * vec3(0.1, 1.04, 1.04),
            Pattern::Paint.hex(DANGER_RED),
        )
        .bar(
            mast,
            0.3 * end + Vec3::Y * 0.4 * size.y,
            0.1 * size.z,
            steel,
        );
        for share in [0.15, 0.3, 0.42, 0.48] {
            part.block(
                share * end,
                vec3(0.012 * size.x, 1.1 * size.y, 1.1 * size.z),
                Pattern::Rubber.hex(RUBBER),
            );
        }
    }
}

/// A polished rod that runs 1 m up from the origin, for a ram of this width.
pub(in crate::props) fn rod(width_m: f32) -> Model {
    let mut model = Model::default();
    let profile = [[0.11 * width_m, 0.0], [0.11 * width_m, 1.0], [0.0, 1.0]];
    model
        .part(Fate::Frame)
        .turned(&profile, 16, Pattern::Steel.hex(0xdfe5ea));
    model
}

/// A chain that runs up from the origin to a pin.
pub(in crate::props) fn chain(length_m: f32) -> Model {
    let mut model = Model::default();
    let (part, steel) = (model.part(Fate::Frame), Pattern::Steel.hex(0x7a828c));
    let links = count(length_m, 0.3, 64);
    let link = torus(0.1, 0.035, 8);
    let stretch = length_m / f32::from(links) / 0.14;
    for (y_m, facing) in spread(length_m, links).zip([Vec3::X, Vec3::Z].into_iter().cycle()) {
        let place = Transform::from_xyz(0.0, y_m + length_m / 2.0, 0.0).looking_to(Vec3::Y, facing);
        part.add(&link, place.with_scale(vec3(1.0, 1.0, stretch)), steel);
    }
    let pin = Transform::from_xyz(0.0, length_m, 0.0).looking_to(Vec3::Y, Vec3::Z);
    part.add(&cylinder(0.2, 0.5, 12), pin, Pattern::Paint.hex(DANGER_RED));
    model
}
