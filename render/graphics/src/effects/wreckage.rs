//! The particles of a breaking world: explosions, dust, chips, straw, leaves and the glitter of glass.

use std::f32::consts::TAU;

use bevy::prelude::*;
use crumple_sim::view::{ArenaView, Event, EventKind, Frame};
use crumple_sim::{Material, PropId};

use super::particle::{CHIP, DUST, Kind, SMOKE, SPARK, SPARK_COLOUR};
use super::sheet::Shape;
use super::thrower::{Nozzle, Thrower};
use crate::Feed;
use crate::car::Models;
use crate::debris::Breaks;
use crate::motion::transform;
use crate::palette::rgb;
use crate::props::Kit;
use crate::strew::GOLDEN_ANGLE_RAD;

/// The radius of the blast that the kinds below are sized for. A larger one throws more of them, and further.
const USUAL_BLAST_M: f32 = 5.0;
const GLASS_COLOUR: LinearRgba = LinearRgba::rgb(0.9, 1.3, 1.4);
const EARTH: u32 = 0xc9b391;

const FLASH: Kind = Kind {
    shape: Shape::Flame,
    life_s: 0.12,
    radius_m: [1.2, 2.6],
    drag_per_s: 8.0,
    rise_mps: 0.0,
    opacity: 1.0,
    scatter_mps: 3.0,
};
const FIREBALL: Kind = Kind {
    shape: Shape::Flame,
    life_s: 0.85,
    radius_m: [0.6, 1.35],
    drag_per_s: 5.5,
    rise_mps: 3.2,
    opacity: 1.0,
    scatter_mps: 7.5,
};
const PALL: Kind = Kind {
    life_s: 3.6,
    radius_m: [0.3, 1.9],
    drag_per_s: 3.0,
    rise_mps: 2.0,
    opacity: 0.85,
    scatter_mps: 3.2,
    ..SMOKE
};
const EMBER: Kind = Kind {
    life_s: 1.2,
    radius_m: [0.04, 0.015],
    scatter_mps: 13.0,
    ..SPARK
};
const CLOUD: Kind = Kind {
    life_s: 2.0,
    radius_m: [0.4, 1.4],
    opacity: 0.5,
    scatter_mps: 2.2,
    ..DUST
};
const FLUTTER: Kind = Kind {
    life_s: 2.6,
    radius_m: [0.09, 0.08],
    drag_per_s: 2.2,
    rise_mps: -1.6,
    scatter_mps: 3.6,
    ..CHIP
};
const GLITTER: Kind = Kind {
    radius_m: [0.03, 0.02],
    scatter_mps: 3.2,
    ..CHIP
};

pub(super) fn throw(
    (feed, breaks, cars): (Res<Feed>, Res<Breaks>, Res<Models>),
    mut kit: ResMut<Kit>,
    mut thrower: Thrower,
) {
    let (Some(stage), Some(frame)) = (feed.stage(), feed.frame()) else {
        return;
    };
    let arena = &stage.arena;
    for event in &breaks.due {
        match event.kind {
            EventKind::Explosion { .. } => explode(&mut thrower, event),
            EventKind::PropDestroyed { prop } | EventKind::PaneBroken { prop } => {
                crumble(&mut thrower, event, arena, prop, 1.0)
            }
            EventKind::PieceDetached { prop, .. } | EventKind::PaneCracked { prop } => {
                crumble(&mut thrower, event, arena, prop, 0.25)
            }
            EventKind::NodeFell { prop } | EventKind::LinkBroken { prop, .. } => {
                crumble(&mut thrower, event, arena, prop, 0.5)
            }
            EventKind::GlassBroken { car, .. } => {
                let shown = frame.car(car).and_then(|car| cars.switches(car.model));
                if shown.is_some_and(|switches| switches.impact_feedback) {
                    thrower.burst(
                        &GLITTER,
                        GLASS_COLOUR,
                        Nozzle::still(event.position.into(), Vec3::Y * 2.0),
                        30.0,
                    );
                }
            }
            EventKind::TreeHit { prop }
            | EventKind::TreeYielded { prop }
            | EventKind::TreeLanded { prop } => {
                let landed = matches!(event.kind, EventKind::TreeLanded { .. });
                if let Some(leaves) = kit.of(arena, prop).and_then(|set| set.leaves) {
                    shake_crown(&mut thrower, arena, frame, prop, leaves, landed);
                }
            }
            _ => {}
        }
    }
}

fn explode(thrower: &mut Thrower, event: &Event) {
    let (at, scale) = (
        Vec3::from(event.position),
        (event.strength / USUAL_BLAST_M).clamp(0.4, 3.0),
    );
    let upward = |speed_mps: f32| Nozzle::still(at + Vec3::Y * 0.4, Vec3::Y * speed_mps * scale);
    for step in 0..16 {
        let out = Quat::from_rotation_y(step as f32 * TAU / 16.0) * Vec3::X;
        thrower.burst(
            &CLOUD,
            rgb(EARTH),
            Nozzle::still(at + out, out * 11.0 * scale),
            1.0,
        );
    }
    for speed_mps in [4.0, 9.0, 13.0] {
        thrower.burst(&PALL, rgb(0x35302d), upward(speed_mps), 5.0 * scale);
    }
    thrower.burst(
        &FIREBALL,
        LinearRgba::rgb(0.85, 0.1, 0.005),
        upward(8.0),
        18.0 * scale,
    );
    thrower.burst(
        &FIREBALL,
        LinearRgba::rgb(1.0, 0.28, 0.01),
        upward(4.0),
        9.0 * scale,
    );
    thrower.burst(&FLASH, LinearRgba::rgb(2.4, 1.7, 0.5), upward(2.0), 5.0);
    thrower.burst(&EMBER, SPARK_COLOUR, upward(9.0), 50.0 * scale);
}

/// Throws what a prop is made of. An `amount` of 1 is for its destruction.
fn crumble(thrower: &mut Thrower, event: &Event, arena: &ArenaView, prop: PropId, amount: f32) {
    let Some(kind) = arena.kind_of(prop) else {
        return;
    };
    let bulk = amount * Vec3::from(kind.size).length().clamp(0.5, 3.0);
    let blow_mps = -Vec3::from(event.normal) * event.strength.min(20.0);
    let nozzle = Nozzle::still(event.position.into(), 0.5 * blow_mps + Vec3::Y * 2.0);
    let throws: &[(&'static Kind, LinearRgba, f32)] = match kind.material {
        Material::Wood => &[(&DUST, rgb(EARTH), 2.5), (&CHIP, rgb(0xe0bb7e), 10.0)],
        Material::Stone => &[(&CLOUD, rgb(0xd6c3ad), 3.0), (&CHIP, rgb(0x9c8a78), 10.0)],
        Material::Metal => &[(&SPARK, SPARK_COLOUR, 14.0)],
        Material::Glass => &[(&GLITTER, GLASS_COLOUR, 22.0)],
        Material::Straw => &[(&DUST, rgb(0xe6d29a), 3.0), (&FLUTTER, rgb(0xecc95c), 30.0)],
        _ => &[(&DUST, rgb(EARTH), 1.5)],
    };
    for &(particle, colour, count) in throws {
        thrower.burst(particle, colour, nozzle, count * bulk);
    }
}

/// Shakes leaves out of the upper half of a tree, with dust if it has just come down.
fn shake_crown(
    thrower: &mut Thrower,
    arena: &ArenaView,
    frame: &Frame,
    id: PropId,
    leaves: LinearRgba,
    landed: bool,
) {
    let (Some(kind), Some(tree)) = (arena.kind_of(id), frame.prop(id)) else {
        return;
    };
    for step in 0..6 {
        let out = Quat::from_rotation_y(GOLDEN_ANGLE_RAD * step as f32) * Vec3::X * 0.2;
        let at =
            transform(tree.pose) * ((out + Vec3::Y * (0.07 * step as f32 - 0.05)) * kind.size[1]);
        let nozzle = Nozzle::still(at, Vec3::Y * if landed { 4.0 } else { 0.0 });
        thrower.burst(&FLUTTER, leaves, nozzle, 12.0);
        thrower.burst(
            &CLOUD,
            rgb(EARTH),
            Nozzle::still(at, Vec3::Y),
            f32::from(landed) * 1.5,
        );
    }
}
