//! A small texture that the vertex shader reads, and that is sent again only when it changes.

use bevy::asset::RenderAssetUsages;
use bevy::prelude::*;
use bevy::render::render_resource::{Extent3d, TextureDimension, TextureFormat};

pub(crate) struct Table {
    image: Handle<Image>,
    shown: Vec<u8>,
}

impl Table {
    pub(crate) fn new(
        world: &mut World,
        [columns, rows]: [usize; 2],
        format: TextureFormat,
    ) -> Self {
        let size = Extent3d {
            width: columns as u32,
            height: rows as u32,
            depth_or_array_layers: 1,
        };
        let usage = RenderAssetUsages::all();
        let blank = Image::new_fill(
            size,
            TextureDimension::D2,
            &[0; 16][..format.block_copy_size(None).unwrap_or(1) as usize],
            format,
            usage,
        );
        Self {
            image: world.add_asset(blank),
            shown: Vec::new(),
        }
    }

    pub(crate) fn image(&self) -> Handle<Image> {
        self.image.clone()
    }

    /// Replaces its first rows.
    pub(crate) fn show(&mut self, rows: Vec<u8>, images: &mut Assets<Image>) {
        if rows != self.shown
            && let Some(mut image) = images.get_mut(&self.image)
            && let Some(data) = &mut image.data
        {
            data[..rows.len()].copy_from_slice(&rows);
            self.shown = rows;
        }
    }
}
