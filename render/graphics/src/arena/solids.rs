//! The things that cars meet: walls, kerbs, ramps, poles, bays and crates.

use std::f32::consts::TAU;

use bevy::prelude::*;
use crumple_assets::look::ArenaLook;
use crumple_sim::Service;
use crumple_sim::view::{ArenaView, BayView, SolidView};

use super::Ground;
use super::materials::Pattern;
use crate::mesh::{Assembly, Point, Triangle, area_normal, shapes};
use crate::motion::transform;
use crate::palette::{linear, rgb};

const CEMENT: u32 = 0xb2aea6;
const WARNING_YELLOW: u32 = 0xf2b90f;
/// A box that stands less than this above the ground is a kerb.
const KERB_HEIGHT_M: f32 = 0.45;
/// Markings float this far above the ground.
const MARKING_LIFT_M: f32 = 0.025;

pub(super) fn build(arena: &ArenaView, look: &ArenaLook, ground: &Ground) -> Assembly {
    let mut assembly = Assembly::default();
    for (index, solid) in arena.solids.iter().enumerate() {
        if solid.round {
            pole(&mut assembly, solid, ground);
        } else {
            slab(&mut assembly, solid, linear(look.colour(index / 2)), ground);
        }
    }
    for bay in &arena.bays {
        mark_bay(&mut assembly, bay, ground);
    }
    assembly
}

/// A box is a ramp if it is tilted, a kerb if it is low, and otherwise a wall.
fn slab(assembly: &mut Assembly, solid: &SolidView, paint: LinearRgba, ground: &Ground) {
    let (place, size) = (transform(solid.pose), Vec3::from(solid.size));
    let height_m = place.translation.y + size.y / 2.0 - ground.height(place.translation.xz());
    let [top, sides] = if place.up().y < 0.9995 {
        [
            Pattern::Plate.coat(rgb(0x6f747c)),
            Pattern::Hazard.coat(rgb(WARNING_YELLOW)),
        ]
    } else if height_m < KERB_HEIGHT_M {
        [Pattern::Awning.coat(paint); 2]
    } else {
        [
            Pattern::Concrete.coat(rgb(CEMENT)),
            Pattern::Barrier.coat(paint),
        ]
    };
    for triangle in shapes::bevelled(size, 0.03) {
        assembly.add(
            &[triangle],
            place,
            if area_normal(&triangle).normalize_or_zero().y > 0.5 {
                top
            } else {
                sides
            },
        );
    }
}

/// A steel post on a foot, with a warning band at the height of a car.
fn pole(assembly: &mut Assembly, solid: &SolidView, ground: &Ground) {
    let (place, radius_m, top_m) = (
        transform(solid.pose),
        solid.size[0] / 2.0,
        solid.size[1] / 2.0,
    );
    let foot_m = ground.height(place.translation.xz()) - place.translation.y;
    let band_m = (foot_m + 1.9).min(top_m);
    // The stripes must meet themselves, so the way round is charted as a whole number of them.
    let girth_m = (TAU * radius_m * 2.5).ceil() / 2.5;
    let mut turn = |profile: &[Vec2], pattern: Pattern, colour: u32| {
        let unroll = |point: Point| Point {
            chart: point.chart * vec3(girth_m, 1.0, 1.0),
            ..point
        };
        let shape: Vec<Triangle> = shapes::turned(profile, 20)
            .into_iter()
            .map(|triangle| triangle.map(unroll))
            .collect();
        assembly.add(&shape, place, pattern.coat(rgb(colour)));
    };
    turn(
        &[
            vec2(radius_m + 0.12, foot_m - 0.3),
            vec2(radius_m + 0.1, foot_m + 0.04),
            vec2(0.0, foot_m + 0.05),
        ],
        Pattern::Concrete,
        CEMENT,
    );
    turn(
        &[vec2(radius_m, -top_m), vec2(radius_m, band_m)],
        Pattern::Hazard,
        WARNING_YELLOW,
    );
    turn(
        &[
            vec2(radius_m, band_m),
            vec2(radius_m, top_m),
            vec2(0.0, top_m + 0.2 * radius_m),
        ],
        Pattern::Concrete,
        0x9aa0a8,
    );
}

/// A chequered ring on the ground, round a cross for repairs or waves for a wash.
fn mark_bay(assembly: &mut Assembly, bay: &BayView, ground: &Ground) {
    let repair = bay.service == Service::Repair;
    let colour = rgb(if repair { 0x22b85a } else { 0x1f9fe8 });
    // A stroke takes a share of its length and a side, -1 or 1, to a place in radii from the centre.
    let mut paint = |pattern: Pattern, stroke: &dyn Fn(f32, f32) -> Vec2| {
        let strip = shapes::sheet(49, 2, |step, side| {
            let at = Vec3::from(bay.centre).xz()
                + stroke(step as f32 / 48.0, side as f32 * 2.0 - 1.0)
                    * vec2(1.0, -1.0)
                    * bay.radius_m;
            Point {
                chart: at.extend(0.0),
                ..Point::new(
                    vec3(at.x, ground.height(at) + MARKING_LIFT_M, at.y),
                    Vec3::Y,
                )
            }
        });
        assembly.add(&strip, Transform::IDENTITY, pattern.coat(colour));
    };
    paint(Pattern::Chequer, &|along, side| {
        Vec2::from_angle(along * TAU) * (0.92 - 0.08 * side)
    });
    if repair {
        paint(Pattern::Plain, &|along, side| {
            vec2(along - 0.5, 0.15 * side)
        });
        paint(Pattern::Plain, &|along, side| {
            vec2(along - 0.5, 0.15 * side).perp()
        });
    } else {
        for row in [-0.3, 0.0, 0.3] {
            paint(Pattern::Plain, &|along, side| {
                vec2(
                    along - 0.5,
                    row + 0.06 * side + 0.06 * (2.0 * TAU * along).sin(),
                )
            });
        }
    }
}
