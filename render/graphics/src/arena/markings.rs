//! Paint on the ground: the look's lines, and the signs of bays.

use std::f32::consts::TAU;

use bevy::prelude::*;
use crumple_assets::look::{ArenaLook, Line, LineStyle};
use crumple_sim::Service;
use crumple_sim::view::{ArenaView, BayView};

use super::materials::Pattern;
use super::stains::Stains;
use super::terrain::Land;
use crate::mesh::{Assembly, Point, shapes};
use crate::palette::{linear, rgb};

/// Paint floats this far above the ground, and each line this much further than the one before.
pub(super) const LIFT_M: f32 = 0.02;
const LAYER_M: f32 = 0.0004;
/// A line follows the ground in steps no longer than this.
const STEP_M: f32 = 1.5;
const SQUARE_M: f32 = 0.85;
const WHITE: u32 = 0xeeebe2;

fn painted(land: &Land, at: Vec2, lift_m: f32) -> Point {
    Point {
        chart: at.extend(0.0),
        ..Point::new(land.point(at) + Vec3::Y * lift_m, land.normal(at, 1.0))
    }
}

/// The paint. Worn tracks go into the stains.
pub(super) fn build(
    arena: &ArenaView,
    look: &ArenaLook,
    land: &Land,
    stains: &mut Stains,
) -> Assembly {
    let mut assembly = Assembly::default();
    for (layer, line) in look.lines.iter().enumerate() {
        if line.style == LineStyle::Worn {
            stains.wear(line);
        } else {
            mark_line(&mut assembly, line, layer, land);
        }
    }
    for bay in &arena.bays {
        mark_bay(&mut assembly, bay, land);
    }
    assembly
}

fn mark_line(assembly: &mut Assembly, line: &Line, layer: usize, land: &Land) {
    let (paint, lift_m) = (
        line.colour.map_or(rgb(WHITE), linear),
        LIFT_M + LAYER_M * layer as f32,
    );
    let edges = line.along.edges();
    let is_chequered = line.style == LineStyle::Chequer;
    let step_m = if is_chequered { SQUARE_M } else { STEP_M };
    let columns = (line.width / step_m).ceil() as usize;
    let mut blocks = 0;
    for (index, edge) in edges.iter().enumerate() {
        // At each end it is cut along the line that halves the corner with its neighbour.
        let [first_right, last_right] = [index.wrapping_sub(1), index + 1].map(|other| {
            let other = edges.get(other).unwrap_or(edge).way();
            (edge.way() + other).perp() / (1.0 + edge.way().dot(other)).max(0.5)
        });
        let steps = (edge.length_m() / step_m).ceil();
        for (step, column) in
            (0..steps as usize).flat_map(|step| (0..columns).map(move |column| (step, column)))
        {
            let block = blocks + step;
            let colour = match line.style {
                LineStyle::Dashed if block % 4 > 1 => continue,
                LineStyle::Kerb if block % 2 == 0 => rgb(WHITE),
                LineStyle::Chequer if (block + column) % 2 == 0 => rgb(WHITE),
                _ => paint,
            };
            let square = shapes::sheet(2, 2, |right, ahead| {
                let along = (step + ahead) as f32 / steps;
                let across_m = line.width * ((column + right) as f32 / columns as f32 - 0.5);
                let middle = edge.from.lerp(edge.to, along);
                painted(
                    land,
                    middle + first_right.lerp(last_right, along) * across_m,
                    lift_m,
                )
            });
            assembly.add(&square, Transform::IDENTITY, Pattern::Paint.coat(colour));
        }
        blocks += steps as usize;
    }
}

/// A chequered ring, round a cross for repairs or waves for a wash.
fn mark_bay(assembly: &mut Assembly, bay: &BayView, land: &Land) {
    let repair = bay.service == Service::Repair;
    let colour = rgb(if repair { 0x22b85a } else { 0x1f9fe8 });
    // A stroke takes a share of its length and a side, -1 or 1, to a place in radii from the centre.
    let mut paint = |pattern: Pattern, stroke: &dyn Fn(f32, f32) -> Vec2| {
        let strip = shapes::sheet(49, 2, |step, side| {
            let offset = stroke(step as f32 / 48.0, side as f32 * 2.0 - 1.0) * vec2(1.0, -1.0);
            let at = Vec3::from(bay.centre).xz() + offset * bay.radius_m;
            painted(land, at, LIFT_M)
        });
        assembly.add(&strip, Transform::IDENTITY, pattern.coat(colour));
    };
    paint(Pattern::Chequer, &|along, side| {
        Vec2::from_angle(along * TAU) * (0.92 - 0.08 * side)
    });
    if repair {
        let arm = |along: f32, side: f32| vec2(along - 0.5, 0.15 * side);
        paint(Pattern::Paint, &arm);
        paint(Pattern::Paint, &|along, side| arm(along, side).perp());
    } else {
        for row in [-0.3, 0.0, 0.3] {
            paint(Pattern::Paint, &|along, side| {
                let wave = 0.06 * (2.0 * TAU * along).sin();
                vec2(along - 0.5, row + 0.06 * side + wave)
            });
        }
    }
}
