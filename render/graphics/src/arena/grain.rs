//! The one texture of every arena, made at start-up. It tiles, and holds four patterns.
//!
//! Red is cloudy noise, green is scattered stones, blue is fine speckle, and alpha is looping tyre tracks.

use std::f32::consts::TAU;

use bevy::asset::RenderAssetUsages;
use bevy::image::{ImageAddressMode, ImageSampler, ImageSamplerDescriptor};
use bevy::prelude::*;
use bevy::render::render_resource::{Extent3d, TextureDimension, TextureFormat};
use fastrand::Rng;

const SIDE: usize = 512;

pub(super) fn image() -> Image {
    let mut random = Rng::with_seed(1);
    let clouds = octaves(
        &mut random,
        &[
            (4, 0.42),
            (9, 0.3),
            (19, 0.2),
            (41, 0.12),
            (83, 0.07),
            (170, 0.04),
        ],
    );
    let (stones, tracks) = (stones(&mut random), tracks(&mut random));
    let speckle = octaves(&mut random, &[(110, 0.55), (256, 0.6)]);
    let texel = |at: usize| {
        [clouds[at], stones[at], speckle[at], tracks[at]].map(|value| (value * 255.0 + 0.5) as u8)
    };
    let bytes = (0..SIDE * SIDE).flat_map(texel).collect();
    mipmapped(
        bytes,
        SIDE,
        TextureFormat::Rgba8Unorm,
        ImageAddressMode::Repeat,
    )
}

/// A square texture of one byte a channel, with all of its smaller copies.
pub(crate) fn mipmapped(
    mut bytes: Vec<u8>,
    side: usize,
    format: TextureFormat,
    rim: ImageAddressMode,
) -> Image {
    let (channels, mut start) = (bytes.len() / (side * side), 0);
    for halvings in 0..side.ilog2() {
        let (pitch, end) = ((side >> halvings) * channels, bytes.len());
        for row in (start..end).step_by(2 * pitch) {
            for texel in (row..row + pitch).step_by(2 * channels) {
                for first in texel..texel + channels {
                    let pair = |at: usize| u16::from(bytes[at]) + u16::from(bytes[at + channels]);
                    let mean = (pair(first) + pair(first + pitch) + 2) / 4;
                    bytes.push(mean as u8);
                }
            }
        }
        start = end;
    }
    let size = Extent3d {
        width: side as u32,
        height: side as u32,
        depth_or_array_layers: 1,
    };
    let usage = RenderAssetUsages::RENDER_WORLD;
    let mut image = Image::new_uninit(size, TextureDimension::D2, format, usage);
    image.data = Some(bytes);
    image.texture_descriptor.mip_level_count = side.ilog2() + 1;
    let mut sampler = ImageSamplerDescriptor::linear();
    // No anisotropic filtering: Mesa's software driver takes minutes over one picture with it.
    sampler.set_address_mode(rim);
    image.sampler = ImageSampler::Descriptor(sampler);
    image
}

/// Smooth noise about one half: a sum of random grids, each given by its cells a side and its strength.
fn octaves(random: &mut Rng, grids: &[(usize, f32)]) -> Vec<f32> {
    let mut sum = vec![0.5; SIDE * SIDE];
    for &(cells, strength) in grids {
        let values: Vec<f32> = (0..cells * cells)
            .map(|_| (random.f32() - 0.5) * strength)
            .collect();
        let span = |texel: usize| {
            let (cell, past) = (
                texel * cells / SIDE,
                (texel * cells % SIDE) as f32 / SIDE as f32,
            );
            (cell, (cell + 1) % cells, past * past * (3.0 - 2.0 * past))
        };
        let spans: Vec<_> = (0..SIDE).map(span).collect();
        for (at, total) in sum.iter_mut().enumerate() {
            let ((left, right, across), (top, bottom, down)) = (spans[at % SIDE], spans[at / SIDE]);
            let along =
                |row: usize| values[row * cells + left].lerp(values[row * cells + right], across);
            *total += along(top).lerp(along(bottom), down);
        }
    }
    sum
}

fn stones(random: &mut Rng) -> Vec<f32> {
    let mut layer = vec![0.0; SIDE * SIDE];
    for _ in 0..520 {
        let centre = vec2(random.f32(), random.f32()) * SIDE as f32;
        dab(
            &mut layer,
            centre,
            1.5 + 4.5 * random.f32().powi(4),
            |old, dome| old.max(dome),
        );
    }
    layer
}

/// Pairs of arcs, as far apart as a car's wheels when the texture is laid on the ground at its broadest.
fn tracks(random: &mut Rng) -> Vec<f32> {
    let mut layer = vec![0.0; SIDE * SIDE];
    for _ in 0..34 {
        let centre = vec2(random.f32(), random.f32()) * SIDE as f32;
        let (radius, start_rad) = (45.0 + 260.0 * random.f32().powi(2), random.f32() * TAU);
        let steps = random.u32(160..420);
        for step in 0..steps {
            let way = Vec2::from_angle(start_rad + step as f32 / radius);
            let strength = 0.36 * (step as f32 / steps as f32 * TAU / 2.0).sin();
            for side in [-7.5, 7.5] {
                dab(
                    &mut layer,
                    centre + way * (radius + side),
                    1.7,
                    |old, dome| old.lerp(1.0, dome * strength),
                );
            }
        }
    }
    layer
}

/// Blends a round dome, 1 high in the middle, into a layer, wrapping at the edges.
fn dab(layer: &mut [f32], centre: Vec2, radius: f32, blend: impl Fn(f32, f32) -> f32) {
    let (first, last) = (
        (centre - radius).ceil().as_ivec2(),
        (centre + radius).floor().as_ivec2(),
    );
    for texel in (first.y..=last.y).flat_map(|y| (first.x..=last.x).map(move |x| ivec2(x, y))) {
        let dome = (1.0 - centre.distance_squared(texel.as_vec2()) / (radius * radius)).max(0.0);
        let wrapped = texel.rem_euclid(IVec2::splat(SIDE as i32));
        let old = &mut layer[wrapped.y as usize * SIDE + wrapped.x as usize];
        *old = blend(*old, dome);
    }
}
