//! The colours of each seat.

use bevy::prelude::*;
use crumple_assets::look::Colour;
use crumple_sim::SeatId;

/// Liveries that differ. Later seats wear them again, with their own numbers.
pub(crate) const LIVERIES: usize = 24;

const WHITE: u32 = 0xf4f1e8;
const BLACK: u32 = 0x1d1f24;

/// Paint and accent. The paints are bright, as a dent in a dark car cannot be seen from afar.
const COLOURS: [[u32; 2]; LIVERIES] = [
    [0xe2321f, WHITE],
    [0x1f78e0, WHITE],
    [0xffc21a, BLACK],
    [0x2fb24a, WHITE],
    [0xff7a1a, BLACK],
    [0x8e4fe0, WHITE],
    [0x1fc8cf, BLACK],
    [0xf55fa6, WHITE],
    [0xeeeae0, 0xe2321f],
    [0xa5d827, BLACK],
    [0x2b46a8, 0xffc21a],
    [0xa32244, 0xf3d9a4],
    [0x8fcdf2, 0xff7a1a],
    [0x14806f, 0xffc21a],
    [0xc98f52, WHITE],
    [0x9aa3ad, 0x1f78e0],
    [0xff8f7a, 0x2b46a8],
    [0x7d8c2e, WHITE],
    [0xc3a6f2, BLACK],
    [0x8ee8b8, 0xa32244],
    [0xc72fc0, 0xa5d827],
    [0xf3e39a, 0x14806f],
    [0x8a5230, 0x8fcdf2],
    [0x4d5663, 0xff7a1a],
];

/// The paint of a seat's car, for use beside its name.
pub fn seat_colour(seat: SeatId) -> Color {
    livery(seat)[0]
}

/// A seat's paint and accent.
pub(crate) fn livery(seat: SeatId) -> [Color; 2] {
    COLOURS[usize::from(seat.0) % LIVERIES].map(|hex| rgb(hex).into())
}

/// The colour written `0xrrggbb`.
pub(crate) fn rgb(hex: u32) -> LinearRgba {
    let [_, red, green, blue] = hex.to_be_bytes();
    linear(Colour([red, green, blue]))
}

pub(crate) fn linear(Colour([red, green, blue]): Colour) -> LinearRgba {
    Color::srgb_u8(red, green, blue).to_linear()
}
