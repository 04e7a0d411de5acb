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
    let mut level: Vec<Vec4> = (0..SIDE * SIDE)
        .map(|at| vec4(clouds[at], stones[at], speckle[at], tracks[at]))
        .collect();

    let size = Extent3d {
        width: SIDE as u32,
        height: SIDE as u32,
        depth_or_array_layers: 1,
    };
    let mut image = Image::new_uninit(
        size,
        TextureDimension::D2,
        TextureFormat::Rgba8Unorm,
        RenderAssetUsages::RENDER_WORLD,
    );
    let mut bytes = Vec::new();
    for halvings in 0..=SIDE.ilog2() {
        bytes.extend(
            level
                .iter()
                .flat_map(|texel| texel.to_array().map(|value| (value * 255.0).round() as u8)),
        );
        level = halved(&level, SIDE >> halvings);
    }
    image.data = Some(bytes);
    image.texture_descriptor.mip_level_count = SIDE.ilog2() + 1;
    let mut sampler = ImageSamplerDescriptor::linear();
    // No anisotropic filtering: Mesa's software driver takes minutes over one picture with it.
    sampler.set_address_mode(ImageAddressMode::Repeat);
    image.sampler = ImageSampler::Descriptor(sampler);
    image
}

fn halved(level: &[Vec4], side: usize) -> Vec<Vec4> {
    let half = side / 2;
    let mean = |first: usize| {
        [0, 1, side, side + 1]
            .map(|step| level[first + step])
            .into_iter()
            .sum::<Vec4>()
            / 4.0
    };
    (0..half * half)
        .map(|at| mean(at / half * 2 * side + at % half * 2))
        .collect()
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
