//! The triangles and the textures of an imported model, as the shaders take them.

use bevy::image::ImageAddressMode;
use bevy::prelude::*;
use bevy::render::render_resource::{TextureFormat, TextureViewDescriptor, TextureViewDimension};
use crumple_assets::model::{self, Pictures};

use super::{Coat, Point, Triangle};
use crate::arena::mipmapped;

/// The flag of `picture.wgsl`.
const PICTURED: u8 = 64;

/// A face of a mesh with this picture, and the coat that shows it.
pub(crate) fn face(face: &model::Face, picture: Option<u8>, mut coat: Coat) -> (Triangle, Coat) {
    let points = face.corners.map(|corner| Point {
        chart: picture.map_or(Vec3::ZERO, |layer| corner.uv.extend(layer.into())),
        ..Point::new(corner.position, corner.normal)
    });
    if picture.is_some() {
        coat.pattern |= PICTURED;
    }
    (points, coat)
}

/// All of a model's pictures as the layers of one image, if it has any.
pub(crate) fn image(pictures: &Pictures) -> Option<Image> {
    let layer = |rgb: &Vec<u8>| {
        let pixels = rgb.as_chunks().0.iter();
        let rgba = pixels.flat_map(|&[red, green, blue]| [red, green, blue, u8::MAX]);
        let format = TextureFormat::Rgba8UnormSrgb;
        mipmapped(
            rgba.collect(),
            pictures.side,
            format,
            ImageAddressMode::Repeat,
        )
    };
    let mut layers = pictures.layers.iter().map(layer);
    let mut image = layers.next()?;
    let rest = layers.filter_map(|layer| layer.data).flatten();
    image.data.get_or_insert_default().extend(rest);
    image.texture_descriptor.size.depth_or_array_layers = pictures.layers.len() as u32;
    image.texture_view_descriptor = Some(TextureViewDescriptor {
        dimension: Some(TextureViewDimension::D2Array),
        ..default()
    });
    Some(image)
}
