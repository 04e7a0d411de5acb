//! How each kind of ground looks.

use bevy::prelude::*;
use bevy::render::render_resource::ShaderType;
use crumple_sim::view::ArenaView;

use crate::palette::rgb;

/// The named kinds, and last the one for any other name.
pub(super) const KINDS: usize = 8;
const NAMES: [&str; KINDS - 1] = ["asphalt", "dirt", "grass", "mud", "swamp", "snow", "water"];

/// What `terrain.wgsl` mixes a surface from.
#[derive(ShaderType, Clone, Copy)]
pub(super) struct Recipe {
    dark: Vec3,
    light: Vec3,
    /// The strength of speckle, stones and old tyre tracks, and the level below which water stands.
    marks: Vec4,
    /// The height of lumps in metres, gloss, and how much it ripples.
    relief: Vec3,
}

/// The kind of the surface with this name.
pub(super) fn kind(name: &str) -> usize {
    NAMES
        .iter()
        .position(|known| *known == name)
        .unwrap_or(KINDS - 1)
}

pub(super) fn recipes() -> [Recipe; KINDS] {
    [
        (
            0x5c5a5a,
            0x7d7a76,
            [0.55, 0.25, 0.42, -1.0],
            [0.01, 0.12, 0.0],
        ),
        (0x94683f, 0xc49c68, [0.3, 0.8, 0.3, -1.0], [0.11, 0.0, 0.0]),
        (0x477a2c, 0x8cad48, [0.8, 0.0, 0.0, -1.0], [0.1, 0.0, 0.0]),
        (0x523618, 0x7c5429, [0.2, 0.3, 0.4, 0.41], [0.3, 0.3, 0.0]),
        (0x2c3a1c, 0x62732f, [0.9, 0.5, 0.0, 0.5], [0.14, 0.3, 0.15]),
        (
            0xc4d0e2,
            0xf0f3f8,
            [0.1, 0.0, 0.14, -1.0],
            [0.22, 0.25, 0.0],
        ),
        (0x1d6a8c, 0x4fb4c4, [0.0, 0.0, 0.0, 2.0], [0.0, 1.0, 1.0]),
        (0x8a857a, 0xb3ad9f, [0.6, 1.0, 0.15, -1.0], [0.05, 0.0, 0.0]),
    ]
    .map(|(dark, light, marks, relief)| Recipe {
        dark: rgb(dark).to_vec3(),
        light: rgb(light).to_vec3(),
        marks: marks.into(),
        relief: relief.into(),
    })
}

/// What a wheel throws up from a surface. Each amount is from 0 to 1.
pub(crate) struct Spray {
    pub colour: LinearRgba,
    /// The cloud that it raises by rolling, and by sliding.
    pub dust: f32,
    pub skid: f32,
    pub clods: f32,
}

impl Spray {
    pub(crate) fn of(arena: &ArenaView, surface: u8) -> Self {
        const SPRAYS: [(u32, [f32; 3]); KINDS] = [
            (0xe4e4e6, [0.0, 1.0, 0.0]),
            (0xd4b488, [1.0, 1.0, 0.3]),
            (0x86994c, [0.0, 0.3, 0.6]),
            (0x6b4a2c, [0.1, 0.3, 1.0]),
            (0x5f6e3a, [0.3, 0.4, 1.0]),
            (0xffffff, [1.0, 1.0, 0.2]),
            (0xdff2f8, [1.0, 1.0, 1.0]),
            (0xc4bfb2, [0.5, 0.8, 0.2]),
        ];
        let (colour, [dust, skid, clods]) = SPRAYS[arena
            .surfaces
            .get(usize::from(surface))
            .map_or(KINDS - 1, |name| kind(name))];
        Self {
            colour: rgb(colour),
            dust,
            skid,
            clods,
        }
    }
}
