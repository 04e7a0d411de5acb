//! A round, slanted alphabet for signs.

use std::f32::consts::TAU;

use bevy::prelude::*;

use super::site::flat;
use crate::mesh::Triangle;

/// The strokes of 0 to 9 and A to Z. Each pair of digits is a point, up to 4 across and 6 high.
#[rustfmt::skip]
const GLYPHS: [&str; 36] = [
    "100105163645413010", "152620 1030", "0516364544010040", "063645443342413000 1333", "30360242",
    "4606033342413000", "36160501103041423303", "064610", "13040516364544331302011030414233",
    "10304145361605041343", "000516364540 0242", "00063645443342413000 0333", "4536160501103041",
    "00062644422000", "46060040 0333", "460600 0333", "45361605011030414323", "0006 4046 0343",
    "2026 1636 1030", "4641301001", "0006 461340 0313", "060040", "0006234640", "00064046",
    "100105163645413010", "00063645443303", "100105163645413010 2240", "00063645443303 2340",
    "453616050413334241301001", "0646 2620", "060110304146", "062046", "0600234046",
    "0046 0640", "062346 2320", "06460040",
];
const HEIGHT: f32 = 6.0;
const ADVANCE: f32 = 6.1;
const PEN_RADIUS: f32 = 0.66;
const SLANT: f32 = 0.16;

/// A line of text facing +Z, centred on the origin, as large as fits in `room`.
pub(super) fn text(words: &str, room: Vec2) -> Vec<Triangle> {
    let extent = vec2(words.len() as f32 * ADVANCE - (ADVANCE - 4.0), HEIGHT);
    let scale = (room / (extent + 2.0 * PEN_RADIUS)).min_element();
    let mut triangles = Vec::new();
    for (place, letter) in words.chars().enumerate() {
        let glyph = letter.to_digit(36).map_or("", |at| GLYPHS[at as usize]);
        let draw = |corners: &[Vec2]| {
            let placed = |&corner: &Vec2| {
                let at = corner + Vec2::X * place as f32 * ADVANCE - extent / 2.0;
                (at + Vec2::X * SLANT * at.y) * scale
            };
            flat(&corners.iter().map(placed).collect::<Vec<_>>())
        };
        for stroke in glyph.split(' ') {
            let digit = |byte: u8| f32::from(byte - b'0');
            let pairs = stroke.as_bytes().chunks_exact(2);
            let points: Vec<Vec2> = pairs.map(|at| vec2(digit(at[0]), digit(at[1]))).collect();
            for &point in &points {
                let dot: [Vec2; 8] = std::array::from_fn(|step| {
                    point + Vec2::from_angle(step as f32 * TAU / 8.0) * PEN_RADIUS
                });
                triangles.extend(draw(&dot));
            }
            for pair in points.windows(2) {
                let (from, to) = (pair[0], pair[1]);
                let left = (to - from).normalize_or_zero().perp() * PEN_RADIUS;
                triangles.extend(draw(&[from - left, to - left, to + left, from + left]));
            }
        }
    }
    triangles
}
