//! How each kind of ground looks.

use bevy::prelude::*;
use bevy::render::render_resource::ShaderType;

use crate::palette::rgb;

pub(super) const KINDS: usize = 8;

/// A kind of ground, in the order of `terrain.wgsl`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    Asphalt,
    Dirt,
    Grass,
    Mud,
    Swamp,
    Snow,
    Water,
    Gravel,
}

impl Kind {
    pub(super) fn named(surface: &str) -> Self {
        match surface {
            "asphalt" => Self::Asphalt,
            "dirt" => Self::Dirt,
            "grass" => Self::Grass,
            "mud" => Self::Mud,
            "swamp" => Self::Swamp,
            "snow" => Self::Snow,
            "water" => Self::Water,
            _ => Self::Gravel,
        }
    }
}

/// What `terrain.wgsl` mixes a surface from.
#[derive(ShaderType, Clone, Copy)]
pub(super) struct Recipe {
    dark: Vec3,
    light: Vec3,
    /// The colour of the water that stands on it.
    pool: Vec3,
    /// The strength of speckle, stones and old tyre tracks, and the level below which water stands.
    marks: Vec4,
    /// The height of lumps in metres, gloss, and how much it ripples.
    relief: Vec3,
}

/// The recipe of each [`Kind`].
#[rustfmt::skip]
pub(super) fn recipes() -> [Recipe; KINDS] {
    [
        ([0x62636a, 0x7f7e80, 0x62636a], [0.4, 0.25, 0.3, -1.0], [0.008, 0.12, 0.0]),
        ([0xa87445, 0xd2a569, 0xa87445], [0.25, 0.8, 0.2, -1.0], [0.1, 0.0, 0.0]),
        ([0x4c8a2e, 0x8fb545, 0x4c8a2e], [0.5, 0.0, 0.0, -1.0], [0.08, 0.0, 0.0]),
        ([0x4f321b, 0x775029, 0x6a4a28], [0.2, 0.3, 0.4, 0.42], [0.3, 0.3, 0.0]),
        ([0x3c5420, 0x7c8c30, 0x2f5a30], [0.9, 0.6, 0.0, 0.51], [0.14, 0.3, 0.15]),
        ([0xc6d4ea, 0xf2f5fa, 0xc6d4ea], [0.12, 0.0, 0.1, -1.0], [0.3, 0.25, 0.0]),
        ([0x1d6a8c, 0x4fb4c4, 0x1f8cb8], [0.0, 0.0, 0.0, 2.0], [0.0, 1.0, 1.0]),
        ([0x9c9588, 0xc0b9a8, 0x9c9588], [0.6, 1.0, 0.12, -1.0], [0.05, 0.0, 0.0]),
    ]
    .map(|(colours, marks, relief)| {
        let [dark, light, pool] = colours.map(|colour| rgb(colour).to_vec3());
        Recipe { dark, light, pool, marks: marks.into(), relief: relief.into() }
    })
}
