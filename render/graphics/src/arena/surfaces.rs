//! How each kind of ground looks.

use bevy::prelude::*;
use bevy::render::render_resource::ShaderType;
use crumple_assets::look::{ArenaLook, GroundLook};
use crumple_sim::view::{ArenaView, TerrainView};

use crate::palette::{linear, rgb};

pub(super) const KINDS: usize = 8;
/// Where a terrain has this surface, its gravel is cast into concrete.
const PAVED_SURFACE: &str = "default";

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
    /// Those that the shader and the undergrowth treat like any other, and so can be lent.
    const PLAIN: [Self; 4] = [Self::Gravel, Self::Snow, Self::Mud, Self::Dirt];

    fn named(surface: &str) -> Self {
        // A pack's name may stand in front.
        match surface.rsplit(':').next().unwrap_or_default() {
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

/// How one arena's surfaces are drawn.
pub(super) struct Grounds {
    /// By surface.
    pub kinds: Vec<Kind>,
    pub recipes: [Recipe; KINDS],
}

impl Grounds {
    /// A new surface with a look of its own borrows a kind that the terrain does not use, while there are any.
    pub(super) fn new(arena: &ArenaView, look: &ArenaLook) -> Self {
        let is_laid = |row: u8| {
            matches!(arena.terrain, TerrainView::Plane { surface, .. } if surface == row)
                || matches!(&arena.terrain, TerrainView::Heightfield { surfaces, .. } if surfaces.contains(&row))
        };
        let mut kinds = Vec::from_iter(arena.surfaces.iter().map(|name| Kind::named(name)));
        let laid = (0..=u8::MAX).take(kinds.len()).filter(|&row| is_laid(row));
        let laid = laid.map(|row| (usize::from(row), look.surface(row).ground));
        let (new, stock): (Vec<_>, Vec<_>) =
            laid.partition(|(row, own)| own.is_some() && kinds[*row] == Kind::Gravel);
        let taken = Vec::from_iter(stock.iter().map(|&(row, _)| kinds[row]));
        let spare = Kind::PLAIN.into_iter().filter(|kind| !taken.contains(kind));
        let lent = Vec::from_iter(new.into_iter().zip(spare).map(|((row, own), kind)| {
            kinds[row] = kind;
            (row, own)
        }));
        let mut recipes = recipes();
        recipes[Kind::Asphalt as usize].roadwork = Vec2::Y;
        if (stock.iter()).any(|&(row, _)| arena.surfaces[row] == PAVED_SURFACE) {
            recipes[Kind::Gravel as usize].roadwork = Vec2::X;
        }
        for (row, own) in stock.into_iter().chain(lent) {
            let recipe = &mut recipes[kinds[row] as usize];
            *recipe = own.map_or(*recipe, Recipe::from);
        }
        Self { kinds, recipes }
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
    /// How far it is cast in bays, and how far it is patched and cracked.
    roadwork: Vec2,
}

impl From<GroundLook> for Recipe {
    fn from(look: GroundLook) -> Self {
        const DRY: f32 = -1.0;
        let [dark, light] = [look.dark, look.light].map(|colour| linear(colour).to_vec3());
        Self {
            dark,
            light,
            pool: dark,
            marks: vec4(look.speckle, look.stones, look.tracks, DRY),
            relief: vec3(look.lumps, look.gloss, 0.0),
            roadwork: Vec2::ZERO,
        }
    }
}

/// The recipe of each [`Kind`].
#[rustfmt::skip]
fn recipes() -> [Recipe; KINDS] {
    [
        ([0x62636a, 0x7f7e80, 0x62636a], [0.4, 0.25, 0.3, -1.0], [0.008, 0.12, 0.0]),
        ([0xa87445, 0xd2a569, 0xa87445], [0.25, 0.8, 0.2, -1.0], [0.1, 0.0, 0.0]),
        ([0x4c8a2e, 0x8fb545, 0x4c8a2e], [0.5, 0.0, 0.0, -1.0], [0.08, 0.0, 0.0]),
        ([0x684425, 0x93683a, 0x8b8c8c], [0.3, 0.5, 0.6, 0.43], [0.3, 0.3, 0.0]),
        ([0x3c5420, 0x7c8c30, 0x2f5a30], [0.9, 0.6, 0.0, 0.51], [0.14, 0.3, 0.15]),
        ([0xc6d4ea, 0xf2f5fa, 0xc6d4ea], [0.12, 0.0, 0.1, -1.0], [0.3, 0.25, 0.0]),
        ([0x1d6a8c, 0x4fb4c4, 0x1f8cb8], [0.0, 0.0, 0.0, 2.0], [0.0, 1.0, 1.0]),
        ([0x9c9588, 0xc0b9a8, 0x9c9588], [0.6, 1.0, 0.12, -1.0], [0.05, 0.0, 0.0]),
    ]
    .map(|(colours, marks, relief)| {
        let [dark, light, pool] = colours.map(|colour| rgb(colour).to_vec3());
        Recipe { dark, light, pool, marks: marks.into(), relief: relief.into(), roadwork: Vec2::ZERO }
    })
}
