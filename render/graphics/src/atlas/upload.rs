//! The atlas's layout, and the copying of single chunks into it. `dent.wgsl` reads the same layout.
//!
//! The atlas is 1024 by 256 texels, in slots of 256 by 8. A chunk is a run of 64 texels, one for each node:
//! its offset in tenths of a millimetre, and its wear.

use bevy::asset::RenderAssetUsages;
use bevy::prelude::*;
use bevy::render::render_asset::RenderAssets;
use bevy::render::render_resource::{
    Extent3d, Origin3d, TexelCopyBufferLayout, TexelCopyTextureInfo, TextureDimension,
    TextureFormat,
};
use bevy::render::renderer::RenderQueue;
use bevy::render::texture::GpuImage;
use bevy::render::{MainWorld, Render, RenderApp, RenderSystems};
use crumple_sim::view::NodeView;

const ATLAS_SIZE: Extent3d = Extent3d {
    width: 1024,
    height: 256,
    depth_or_array_layers: 1,
};
const CHUNK_SIZE: Extent3d = Extent3d {
    width: 64,
    height: 1,
    depth_or_array_layers: 1,
};
/// Steps in a metre of offset, and in the whole range of wear. With eight bits, glossy paint shows the steps.
const STEPS: f32 = 10_000.0;

pub(super) fn blank_atlas() -> Image {
    Image::new_fill(
        ATLAS_SIZE,
        TextureDimension::D2,
        &[0; 8],
        TextureFormat::Rgba16Sint,
        RenderAssetUsages::RENDER_WORLD,
    )
}

pub(super) fn install(app: &mut App, atlas: Handle<Image>) {
    app.init_resource::<Uploads>();
    if let Some(render_app) = app.get_sub_app_mut(RenderApp) {
        let write = move |uploads: ResMut<Uploads>,
                          images: Res<RenderAssets<GpuImage>>,
                          queue: Res<RenderQueue>| {
            if let Some(image) = images.get(&atlas) {
                uploads.into_inner().write(image, &queue);
            }
        };
        render_app
            .init_resource::<Uploads>()
            .add_systems(ExtractSchedule, hand_over)
            .add_systems(Render, write.in_set(RenderSystems::PrepareResources));
    }
}

/// Chunks on their way to the texture, each with its first texel.
#[derive(Resource, Default)]
pub(super) struct Uploads(Vec<(Origin3d, Vec<u8>)>);

impl Uploads {
    pub(super) fn push(&mut self, slot: u8, chunk: usize, nodes: impl Iterator<Item = NodeView>) {
        let (slot, chunk) = (u32::from(slot), chunk as u32);
        let origin = Origin3d {
            x: slot % 4 * 256 + chunk % 4 * 64,
            y: slot / 4 * 8 + chunk / 4,
            z: 0,
        };
        let mut texels = Vec::with_capacity(CHUNK_SIZE.width as usize * size_of::<[i16; 4]>());
        for node in nodes {
            let steps = (Vec3::from(node.offset_m).extend(node.wear) * STEPS).round();
            let texel = steps.as_i16vec4().to_array().map(i16::to_le_bytes);
            texels.extend_from_slice(texel.as_flattened());
        }
        self.0.push((origin, texels));
    }

    fn write(&mut self, atlas: &GpuImage, queue: &RenderQueue) {
        for (origin, texels) in self.0.drain(..) {
            let target = TexelCopyTextureInfo {
                origin,
                ..atlas.texture.as_image_copy()
            };
            queue.write_texture(
                target,
                &texels,
                TexelCopyBufferLayout::default(),
                CHUNK_SIZE,
            );
        }
    }
}

fn hand_over(mut main_world: ResMut<MainWorld>, mut uploads: ResMut<Uploads>) {
    uploads
        .0
        .append(&mut main_world.resource_mut::<Uploads>().0);
}
