//! The models that a prop's look may name, each fitted to the prop's box.

mod machines;
mod masonry;
mod timber;
mod trackside;
mod trees;
mod vessels;

use bevy::prelude::*;
use crumple_assets::look::Colour;
use crumple_sim::view::{Box3, PropKindView};
use fastrand::Rng;
pub(super) use machines::{chain, hazard, rod};

use super::material::Pattern;
use super::model::{Fate, Model};
use super::shapes::{globe, prism};
use crate::mesh::Coat;
use crate::mesh::shapes::faceted;
use crate::palette::{linear, rgb};
use crate::strew::wobble;

const WHITE: u32 = 0xf2eee2;
const WARNING_YELLOW: u32 = 0xf2b90f;
const RAW_WOOD: u32 = 0xe0bb7e;
const CEMENT: u32 = 0xbdb7aa;
const DARK_STEEL: u32 = 0x4a515b;
const BRIGHT_STEEL: u32 = 0xb4bcc4;
const RUBBER: u32 = 0x2b2c30;

/// Draws a model.
type Recipe = fn(&mut Model, &mut Order);

/// Each model's name, its colour unless the prop has one, and its recipe. The first stands in for an unknown name.
const MODELS: [(&str, u32, Recipe); 20] = [
    ("crate", 0xeec27c, timber::packing_crate),
    ("fence", WHITE, timber::fence),
    ("deck", 0xbf9258, timber::deck),
    ("frame", WHITE, timber::frame),
    ("wall", 0xbd5a3c, masonry::wall),
    ("pier", 0xc9bfa8, masonry::pier),
    ("barrel", 0xd92a1c, vessels::barrel),
    ("drum", 0x2673c9, vessels::drum),
    ("bottle", 0x2c9147, vessels::bottle),
    ("lamp", 0x27483f, vessels::lamp),
    ("skip", 0xf0a81c, trackside::skip),
    ("barrier", 0xd83226, trackside::barrier),
    ("cone", 0xff6a14, trackside::cone),
    ("tyre-stack", 0xd83226, trackside::tyre_stack),
    ("hay-bale", 0xf7dc74, trackside::hay_bale),
    ("tree", 0x62a838, trees::broadleaf),
    ("apple-tree", 0x7cb53e, trees::apple),
    ("pine", 0x2f7d46, trees::pine),
    ("girder", WARNING_YELLOW, machines::girder),
    ("housing", 0x2f7f8c, machines::housing),
];

/// What a recipe is asked for.
struct Order {
    size: Vec3,
    round: bool,
    colour: LinearRgba,
    /// The boxes of the pieces that can come off.
    pieces: Vec<Box3>,
    random: Rng,
}

pub(super) fn build(kind: &PropKindView) -> Model {
    let named = MODELS.iter().find(|(name, ..)| *name == kind.model);
    let (_, usual_colour, recipe) = named.unwrap_or(&MODELS[0]);
    let mut order = Order {
        size: Vec3::from(kind.size).max(Vec3::splat(0.001)),
        round: kind.round,
        colour: (kind.colour.map(Colour)).map_or(rgb(*usual_colour), linear),
        pieces: kind.pieces.iter().map(|piece| piece.bounds).collect(),
        random: Rng::with_seed(7),
    };
    let mut model = Model::default();
    recipe(&mut model, &mut order);
    model.share_out(&kind.pieces);
    model
}

impl Order {
    /// The prop's colour, made lighter or darker by up to `spread`, so that no two planks or bricks match.
    fn shade(&mut self, pattern: Pattern, spread: f32) -> Coat {
        let stray = wobble(&mut self.random) * spread;
        let tint = 1.0 + stray.x + 0.25 * stray.y * vec3(0.0, 1.0, 1.0);
        pattern.coat(LinearRgba::from_vec3(self.colour.to_vec3() * tint))
    }

    /// Adds sharp slivers, for blows to knock off.
    fn splinters(&mut self, model: &mut Model, length_m: f32, coat: Coat) {
        for _ in 0..5 {
            let half = vec2(length_m * (0.25 + 0.35 * self.random.f32()), 0.022);
            let outline = [
                vec2(-1.0, 0.0),
                vec2(0.3, -1.0),
                vec2(1.0, -0.4),
                vec2(-0.2, 1.0),
            ];
            let sliver = prism(&outline.map(|corner| corner * half), 0.018);
            model
                .part(Fate::Crumb)
                .add(&sliver, Transform::IDENTITY, coat);
        }
    }

    /// Adds lumps, for blows to knock off.
    fn lumps(&mut self, model: &mut Model, radius_m: f32, coat: Coat) {
        let lump: Vec<_> = globe(false).into_iter().map(faceted).collect();
        for _ in 0..6 {
            let scale = radius_m * (1.0 + 0.5 * wobble(&mut self.random));
            model
                .part(Fate::Crumb)
                .add(&lump, Transform::from_scale(scale), coat);
        }
    }
}

/// How many things of about `each_m` fill a length. However long it is, there are at most `most`.
fn count(length_m: f32, each_m: f32, most: u8) -> u8 {
    ((length_m / each_m).round() as u8).clamp(1, most)
}

/// The middle of each of `count` equal shares of a length about the origin.
fn spread(length_m: f32, count: u8) -> impl Iterator<Item = f32> + Clone {
    (0..count).map(move |index| ((f32::from(index) + 0.5) / f32::from(count) - 0.5) * length_m)
}

const SIDES: [f32; 2] = [-1.0, 1.0];
const CORNERS: [Vec2; 4] = [
    vec2(-1.0, -1.0),
    vec2(1.0, -1.0),
    vec2(1.0, 1.0),
    vec2(-1.0, 1.0),
];
