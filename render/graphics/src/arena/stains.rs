//! One picture laid over an arena's ground: red where scenery hides the sky, and green where tyres have worn it.

use std::f32::consts::TAU;

use bevy::image::ImageAddressMode;
use bevy::prelude::*;
use bevy::render::render_resource::TextureFormat;
use crumple_assets::look::Line;
use crumple_sim::view::SolidView;
use fastrand::Rng;

use super::grain::mipmapped;
use crate::motion::transform;

const SIDE: usize = 1024;
const SHADE: usize = 0;
const WEAR: usize = 1;
/// The picture goes on for this far beyond the terrain, and is never finer than this.
const MARGIN_M: f32 = 30.0;
const MIN_TEXEL_M: f32 = 0.18;
const WALL_SHADE_M: f32 = 1.6;
const HALF_TRACK_M: f32 = 0.78;
/// No look can make it visit more texels than this.
const MAX_WORK: usize = 20_000_000;

pub(super) struct Stains {
    texels: Vec<[u8; 2]>,
    texel_m: f32,
    work_left: usize,
}

impl Stains {
    pub(super) fn new(reach_m: f32) -> Self {
        Self {
            texels: vec![[0; 2]; SIDE * SIDE],
            texel_m: (2.0 * (reach_m + MARGIN_M) / SIDE as f32).max(MIN_TEXEL_M),
            work_left: MAX_WORK,
        }
    }

    /// The width of ground that it covers, centred on the origin.
    pub(super) fn width_m(&self) -> f32 {
        self.texel_m * SIDE as f32
    }

    pub(super) fn image(self) -> Image {
        let (format, rim) = (TextureFormat::Rg8Unorm, ImageAddressMode::ClampToEdge);
        mipmapped(self.texels.into_flattened(), SIDE, format, rim)
    }

    /// Darkens a disc, most in its middle.
    pub(super) fn shade(&mut self, at: Vec2, radius_m: f32) {
        self.dab(at, radius_m, SHADE, |old, dome| old.max(dome));
    }

    /// Darkens the ground round the foot of a solid.
    pub(super) fn shade_solid(&mut self, solid: &SolidView) {
        let (place, half) = (transform(solid.pose), Vec3::from(solid.size) / 2.0);
        if solid.round {
            return self.shade(place.translation.xz(), 1.4 * half.x + 0.5);
        }
        // A ramp meets the ground gently.
        if place.up().y < super::solids::LEVEL {
            return;
        }
        let corners = [
            (-1.0, -1.0),
            (1.0, -1.0),
            (1.0, 1.0),
            (-1.0, 1.0),
            (-1.0, -1.0),
        ]
        .map(|(x, z)| (place * (half * vec3(x, 0.0, z))).xz());
        for side in corners.windows(2) {
            let steps = (2.0 * side[0].distance(side[1])).clamp(1.0, 1000.0) as u16;
            for step in 0..steps {
                let at = side[0].lerp(side[1], f32::from(step) / f32::from(steps));
                self.dab(at, WALL_SHADE_M, SHADE, |old, dome| {
                    old.max(0.7 * dome * dome)
                });
            }
        }
    }

    /// Draws the tracks of cars that wander from side to side of a line.
    pub(super) fn wear(&mut self, line: &Line) {
        let (pieces, mut random) = (line.along.pieces_of(self.texel_m), Rng::with_seed(3));
        let (room_m, pen_m) = (
            (line.width / 2.0 - HALF_TRACK_M).max(0.0),
            1.2 * self.texel_m,
        );
        let length_m = line.along.length_m();
        for _ in 0..(0.8 * line.width).ceil() as u32 {
            // A whole number of swerves, so that on a loop a track meets itself.
            let swerves = (length_m / (70.0 + 120.0 * random.f32())).ceil();
            let (phase, lane) = (random.f32() * TAU, 1.2 * random.f32() - 0.6);
            let weight = 0.12 + 0.22 * random.f32();
            for (index, piece) in pieces.iter().enumerate() {
                if self.work_left == 0 {
                    return;
                }
                let swerve = (phase + swerves * TAU * index as f32 / pieces.len() as f32).sin();
                let right = piece.way().perp();
                let middle = piece.from + right * room_m * (lane + 0.4 * swerve);
                for wheel_m in [-HALF_TRACK_M, HALF_TRACK_M] {
                    let blend = |old: f32, dome: f32| old.lerp(1.0, weight * dome);
                    self.dab(middle + right * wheel_m, pen_m, WEAR, blend);
                }
            }
        }
    }

    /// Blends a round dome, 1 high in the middle, into a channel. The rim stays clean, as it goes on for ever.
    fn dab(&mut self, at: Vec2, radius_m: f32, channel: usize, blend: impl Fn(f32, f32) -> f32) {
        const RIM: f32 = 16.0;
        let (centre, radius) = (
            at / self.texel_m + SIDE as f32 / 2.0 - 0.5,
            radius_m / self.texel_m,
        );
        let [first, end] = [-radius, radius].map(|side| {
            let within = (centre + side).clamp(Vec2::splat(RIM), Vec2::splat(SIDE as f32 - RIM));
            within.ceil().as_usizevec2()
        });
        self.work_left = self
            .work_left
            .saturating_sub((end - first).element_product() + 1);
        if self.work_left == 0 {
            return;
        }
        for row in first.y..end.y {
            for column in first.x..end.x {
                let (x, z) = (column as f32 - centre.x, row as f32 - centre.y);
                let dome = (1.0 - (x * x + z * z) / (radius * radius)).max(0.0);
                let texel = &mut self.texels[row * SIDE + column][channel];
                *texel = (blend(f32::from(*texel) / 255.0, dome) * 255.0 + 0.5) as u8;
            }
        }
    }
}
