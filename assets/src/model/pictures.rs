//! A model's textures, made square and of one size, so that they are the layers of one image.

use std::io::Cursor;

use glam::{Vec2, Vec3};
use zune_jpeg::JpegDecoder;
use zune_jpeg::zune_core::colorspace::ColorSpace;
use zune_jpeg::zune_core::options::DecoderOptions;

use super::Cause;
use crate::look::Colour;

pub(super) const MAX_PICTURES: usize = 16;
/// A palette of a few pixels is blown up to this, so that its colours do not run into each other.
const MIN_SIDE: usize = 128;
const MAX_SIDE: usize = 1024;
const MAX_PIXELS: usize = 4 * MAX_SIDE * MAX_SIDE;
/// The limits on the images in a model's file.
const MAX_SOURCE_SIDE: usize = 4096;
const MAX_SOURCE_PIXELS: usize = 4 * MAX_SOURCE_SIDE * MAX_SOURCE_SIDE;
const PNG_SIGNATURE: &[u8] = b"\x89PNG";
const JPEG_SIGNATURE: &[u8] = b"\xff\xd8";

/// Square images of one size.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Pictures {
    /// Pixels along each side: a power of two.
    pub side: usize,
    /// Red, green and blue in sRGB, row by row from the top.
    pub layers: Vec<Vec<u8>>,
}

impl Pictures {
    pub(super) fn allows(count: usize, side: usize) -> bool {
        (MIN_SIDE..=MAX_SIDE).contains(&side)
            && side.is_power_of_two()
            && count <= MAX_PICTURES
            && count * side * side <= MAX_PIXELS
    }

    /// Every file's size is checked before any is decoded.
    pub(super) fn decode(files: &[&[u8]]) -> Result<Self, Cause> {
        let sizes: Vec<_> = (files.iter().copied().map(size_of)).collect::<Result<_, _>>()?;
        if sizes.iter().map(|[x, y]| x * y).sum::<usize>() > MAX_SOURCE_PIXELS {
            return Err(format!(
                "has textures of over {MAX_SOURCE_PIXELS} pixels in all"
            ));
        }
        let Some(longest) = sizes.iter().flatten().max() else {
            return Ok(Self::default());
        };
        let mut side = longest.next_power_of_two().clamp(MIN_SIDE, MAX_SIDE);
        while side > MIN_SIDE && !Self::allows(files.len(), side) {
            side /= 2;
        }
        let layer = |(file, &size): (&&[u8], _)| Ok(resized(&pixels_of(file)?, size, side));
        let layers = files.iter().zip(&sizes).map(layer);
        Ok(Self {
            side,
            layers: layers.collect::<Result<_, Cause>>()?,
        })
    }

    /// Halves them, unless they are as small as they go.
    pub(super) fn shrink(&mut self) -> bool {
        let can = self.side > MIN_SIDE;
        if can {
            for layer in &mut self.layers {
                *layer = resized(layer, [self.side; 2], self.side / 2);
            }
            self.side /= 2;
        }
        can
    }

    /// A colour, times that of a place in a picture. Pictures repeat.
    pub(super) fn tint(&self, colour: Colour, layer: u8, uv: Vec2) -> Colour {
        let at = (uv.fract_gl() * self.side as f32).as_usizevec2();
        let at = at.min(glam::USizeVec2::splat(self.side - 1));
        let pixel = &self.layers[usize::from(layer)][3 * (at.y * self.side + at.x)..];
        let product = |index: usize| u16::from(colour.0[index]) * u16::from(pixel[index]) / 255;
        Colour([0, 1, 2].map(|index| product(index) as u8))
    }
}

/// A linear colour, as files write it.
pub(super) fn srgb(linear: Vec3) -> Colour {
    let encode = |light: f32| match light {
        ..=0.003_130_8 => 12.92 * light,
        _ => 1.055 * light.powf(1.0 / 2.4) - 0.055,
    };
    Colour(
        linear
            .to_array()
            .map(|light| (255.0 * encode(light)).round() as u8),
    )
}

fn broken(error: impl std::fmt::Display) -> Cause {
    let error = error.to_string();
    format!("has a texture that cannot be read: {}", error.trim())
}

fn png(file: &[u8]) -> png::Decoder<Cursor<&[u8]>> {
    let mut decoder = png::Decoder::new(Cursor::new(file));
    decoder.set_transformations(png::Transformations::normalize_to_color8());
    decoder.set_ignore_text_chunk(true);
    decoder.set_ignore_iccp_chunk(true);
    decoder
}

fn jpeg(file: &[u8]) -> JpegDecoder<Cursor<&[u8]>> {
    let options = DecoderOptions::default()
        .jpeg_set_out_colorspace(ColorSpace::RGB)
        .set_max_width(u16::MAX.into())
        .set_max_height(u16::MAX.into());
    JpegDecoder::new_with_options(Cursor::new(file), options)
}

/// Reads no more than the header.
fn size_of(file: &[u8]) -> Result<[usize; 2], Cause> {
    let size: [usize; 2] = if file.starts_with(PNG_SIGNATURE) {
        let (width, height) = png(file).read_header_info().map_err(broken)?.size();
        [width as usize, height as usize]
    } else if file.starts_with(JPEG_SIGNATURE) {
        let mut decoder = jpeg(file);
        decoder.decode_headers().map_err(broken)?;
        decoder.dimensions().unwrap_or_default().into()
    } else {
        return Err("has a texture that is neither PNG nor JPEG".into());
    };
    if size.iter().all(|side| (1..=MAX_SOURCE_SIDE).contains(side)) {
        Ok(size)
    } else {
        Err(format!(
            "has a texture of {} by {} pixels, and a side may have 1 to {MAX_SOURCE_SIDE}",
            size[0], size[1]
        ))
    }
}

/// One to four bytes a pixel: grey or red, green and blue, and perhaps alpha.
fn pixels_of(file: &[u8]) -> Result<Vec<u8>, Cause> {
    if file.starts_with(JPEG_SIGNATURE) {
        return jpeg(file).decode().map_err(broken);
    }
    let mut reader = png(file).read_info().map_err(broken)?;
    let mut pixels = vec![0; reader.output_buffer_size().unwrap_or_default()];
    reader.next_frame(&mut pixels).map_err(broken)?;
    Ok(pixels)
}

/// Each new pixel is the mean of those under it, or the nearest one if it is smaller than they are.
fn resized(pixels: &[u8], [width, height]: [usize; 2], side: usize) -> Vec<u8> {
    let channels = pixels.len() / (width * height);
    let span = |at: usize, length: usize| {
        let first = at * length / side;
        first..((at + 1) * length / side).max(first + 1)
    };
    let mut square = Vec::with_capacity(3 * side * side);
    for (y, x) in (0..side).flat_map(|y| (0..side).map(move |x| (y, x))) {
        let (rows, columns) = (span(y, height), span(x, width));
        for channel in if channels < 3 { [0; 3] } else { [0, 1, 2] } {
            let mut sum = 0;
            for row in rows.clone() {
                for column in columns.clone() {
                    let byte = pixels.get((row * width + column) * channels + channel);
                    sum += byte.map_or(0, |&byte| usize::from(byte));
                }
            }
            square.push((sum / (rows.len() * columns.len())) as u8);
        }
    }
    square
}
