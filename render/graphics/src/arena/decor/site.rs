//! The tools that every piece of scenery is modelled with.

use bevy::prelude::*;
use fastrand::Rng;

use crate::arena::materials::Pattern;
use crate::mesh::{Assembly, Coat, Point, Triangle, shapes};
use crate::palette::rgb;

pub(super) const STEEL: u32 = 0x9aa3ad;
pub(super) const WHITE: u32 = 0xf4f1e8;
pub(super) const CHARCOAL: u32 = 0x30343c;
/// Everything reaches this far into the ground, so that a slope opens no gap under it.
pub(super) const FOOTING_M: f32 = 2.0;

/// Where one piece is being built.
pub(in crate::arena) struct Site {
    assembly: Assembly,
    /// What the coordinates that are given to it are relative to.
    frame: Transform,
    pub random: Rng,
    pub paint: LinearRgba,
}

pub(super) fn plain(colour: u32) -> Coat {
    Pattern::Plain.coat(rgb(colour))
}

impl Site {
    pub(in crate::arena) fn new(random: Rng, paint: LinearRgba) -> Self {
        Self {
            assembly: default(),
            frame: default(),
            random,
            paint,
        }
    }

    pub(in crate::arena) fn finish(self) -> Assembly {
        self.assembly
    }

    pub(in crate::arena) fn between(&mut self, least: f32, most: f32) -> f32 {
        least.lerp(most, self.random.f32())
    }

    pub(super) fn one_of(&mut self, colours: &[u32]) -> LinearRgba {
        rgb(colours[self.random.usize(..colours.len())])
    }

    /// Builds something as if `at` were the origin, turned so.
    pub(super) fn within(&mut self, at: Vec3, turn: Quat, build: impl FnOnce(&mut Self)) {
        let outer = self.frame;
        self.frame = outer * Transform::from_translation(at).with_rotation(turn);
        build(self);
        self.frame = outer;
    }

    pub(in crate::arena) fn put(&mut self, shape: &[Triangle], at: Vec3, coat: Coat) {
        self.put_turned(shape, at, Quat::IDENTITY, coat);
    }

    pub(super) fn put_turned(&mut self, shape: &[Triangle], at: Vec3, turn: Quat, coat: Coat) {
        let place = self.frame * Transform::from_translation(at).with_rotation(turn);
        self.assembly.add(shape, place, coat);
    }

    pub(super) fn block(&mut self, size: Vec3, centre: Vec3, coat: Coat) {
        self.put(&shapes::cuboid(size), centre, coat);
    }

    pub(super) fn bar(&mut self, from: Vec3, to: Vec3, thickness_m: f32, coat: Coat) {
        self.put(&shapes::bar(from, to, thickness_m), Vec3::ZERO, coat);
    }

    /// A profile of (radius, height) turned about Y, and charted `girth_m` round.
    pub(super) fn round(&mut self, profile: &[Vec2], segments: usize, girth_m: f32, coat: Coat) {
        let unroll = |point: Point| Point {
            chart: point.chart * vec3(girth_m, 1.0, 1.0),
            ..point
        };
        let shape = shapes::warped(shapes::turned(profile, segments), unroll);
        self.put(&shape, Vec3::ZERO, coat);
    }

    /// A square truss: four chords `side_m` apart, braced in zigzags.
    pub(super) fn truss(&mut self, from: Vec3, to: Vec3, side_m: [f32; 2], coat: Coat) {
        let turn = Quat::from_rotation_arc(Vec3::Y, (to - from).normalize());
        let bays = (from.distance(to) / side_m[0] / 1.3).ceil().max(4.0) as u32;
        let joint = |corner: u32, bay: u32| {
            let share = bay as f32 / bays as f32;
            let out = Vec2::from_angle(std::f32::consts::FRAC_PI_2 * corner as f32)
                .rotate(Vec2::splat(side_m[0].lerp(side_m[1], share) / 2.0));
            from.lerp(to, share) + turn * vec3(out.x, 0.0, out.y)
        };
        for corner in 0..4 {
            self.bar(joint(corner, 0), joint(corner, bays), 0.12, coat);
            for bay in 0..bays {
                let (low, high) = (corner + bay % 2, corner + 1 - bay % 2);
                self.bar(joint(low, bay), joint(high, bay + 1), 0.06, coat);
            }
        }
    }
}

/// A flat convex shape in the XY plane, whose corners run anticlockwise as seen from +Z, which it faces.
pub(super) fn flat(corners: &[Vec2]) -> Vec<Triangle> {
    let point = |corner: Vec2| Point {
        chart: corner.extend(0.0),
        ..Point::new(corner.extend(0.0), Vec3::Z)
    };
    let fan = corners[1..].windows(2);
    fan.map(|pair| [corners[0], pair[0], pair[1]].map(point))
        .collect()
}
