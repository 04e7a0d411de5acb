//! The things that cars meet: walls, kerbs, ramps and poles.

use std::f32::consts::TAU;

use bevy::prelude::*;
use crumple_assets::look::{ArenaLook, WallStyle};
use crumple_sim::view::SolidView;

use super::Ground;
use super::materials::Pattern;
use crate::mesh::{Assembly, Point, area_normal, shapes};
use crate::motion::transform;
use crate::palette::{linear, rgb};

const CEMENT: u32 = 0xc9c3b6;
const WARNING_YELLOW: u32 = 0xf2b90f;
/// A box that stands less than this above the ground is a kerb.
const KERB_HEIGHT_M: f32 = 0.45;
/// A box whose top is less level than this, as a cosine, is a ramp.
pub(super) const LEVEL: f32 = 0.9995;
/// Neighbouring walls overlap, so they are drawn this much unlike in height, or their tops would flicker.
const STAGGER_M: f32 = 0.012;

pub(super) fn build(solids: &[SolidView], look: &ArenaLook, ground: &Ground) -> Assembly {
    let mut assembly = Assembly::default();
    for (index, solid) in solids.iter().enumerate() {
        if solid.round {
            pole(&mut assembly, solid, ground);
        } else {
            slab(&mut assembly, solid, index, look, ground);
        }
    }
    assembly
}

/// A box is a ramp if it is tilted, a kerb if it is low, and otherwise a wall.
fn slab(
    assembly: &mut Assembly,
    solid: &SolidView,
    index: usize,
    look: &ArenaLook,
    ground: &Ground,
) {
    let (mut place, size) = (transform(solid.pose), Vec3::from(solid.size));
    let paint = linear(look.colour(index / 2));
    place.translation.y += STAGGER_M * ((index % 2) as f32 - 1.0);
    let height_m = place.translation.y + size.y / 2.0 - ground.height(place.translation.xz());
    let [top, sides] = if place.up().y < LEVEL {
        [
            Pattern::Plate.coat(rgb(0x3f6aa0)),
            Pattern::Hazard.coat(rgb(WARNING_YELLOW)),
        ]
    } else if height_m < KERB_HEIGHT_M {
        [Pattern::Awning.coat(paint); 2]
    } else if look.walls == WallStyle::Stone {
        let coping = shapes::bevelled(vec3(size.x + 0.14, 0.24, size.z + 0.14), 0.06);
        let on_top = place * Transform::from_xyz(0.0, size.y / 2.0 - 0.08, 0.0);
        assembly.add(&coping, on_top, Pattern::Concrete.coat(rgb(0xd2c8b4)));
        [Pattern::Stone.coat(rgb(0xbfb299)); 2]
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
        let shape = shapes::warped(shapes::turned(profile, 20), unroll);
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
