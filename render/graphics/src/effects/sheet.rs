//! Translucent quads in one mesh, as `particle.wgsl` reads them.

use bevy::asset::RenderAssetUsages;
use bevy::mesh::{
    Indices, MeshVertexAttribute, MeshVertexBufferLayoutRef, PrimitiveTopology, VertexFormat,
};
use bevy::pbr::{MaterialPipeline, MaterialPipelineKey};
use bevy::prelude::*;
use bevy::render::render_resource::{
    AsBindGroup, RenderPipelineDescriptor, SpecializedMeshPipelineError,
};
use bevy::shader::ShaderRef;

use crate::arena::Materials;
use crate::shaders::shader;

const ATTRIBUTE_TRAITS: MeshVertexAttribute =
    MeshVertexAttribute::new("Traits", 0x6372_756d_0021, VertexFormat::Float32x4);
/// Where each corner of a quad is within it.
pub(super) const CORNERS: [Vec2; 4] = [
    vec2(-1.0, -1.0),
    vec2(1.0, -1.0),
    vec2(1.0, 1.0),
    vec2(-1.0, 1.0),
];

/// The shapes of `particle.wgsl`, in its order.
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) enum Shape {
    #[default]
    Puff,
    Flame,
    Streak,
    Chip,
    Drop,
    Mark,
}

#[derive(Default)]
pub(super) struct Quad {
    pub corners: [Vec3; 4],
    /// The colour at its first two corners, and at its last two.
    pub colours: [LinearRgba; 2],
    pub shape: Shape,
    pub seed: f32,
    /// The share of its life that has gone.
    pub spent: f32,
    /// The height of the ground under it.
    pub floor_m: f32,
}

/// It starts with a quad of no size: a mesh cannot be empty, and this has its shader compiled before it is needed.
pub(super) fn mesh(quads: &[Quad]) -> Mesh {
    let count = 4 * (quads.len() + 1);
    let (mut positions, mut corners) = (Vec::with_capacity(count), Vec::with_capacity(count));
    let (mut colours, mut traits) = (Vec::with_capacity(count), Vec::with_capacity(count));
    let mut indices = Vec::with_capacity(count / 4 * 6);
    for quad in std::iter::once(&Quad::default()).chain(quads) {
        let first = positions.len() as u32;
        indices.extend([first, first + 1, first + 2, first, first + 2, first + 3]);
        positions.extend(quad.corners);
        corners.extend(CORNERS);
        let [near, far] = quad.colours.map(LinearRgba::to_vec4);
        colours.extend([near, near, far, far]);
        let shape = f32::from(quad.shape as u8);
        traits.extend([vec4(shape, quad.seed, quad.spent, quad.floor_m); 4]);
    }
    Mesh::new(PrimitiveTopology::TriangleList, RenderAssetUsages::all())
        .with_inserted_attribute(Mesh::ATTRIBUTE_POSITION, positions)
        .with_inserted_attribute(Mesh::ATTRIBUTE_UV_0, corners)
        .with_inserted_attribute(Mesh::ATTRIBUTE_COLOR, colours)
        .with_inserted_attribute(ATTRIBUTE_TRAITS, traits)
        .with_inserted_indices(Indices::U32(indices))
}

/// A mesh is sorted as one thing, so each is put wholly before or after every window.
#[derive(Asset, TypePath, AsBindGroup, Clone)]
pub(super) struct SheetMaterial {
    #[texture(0)]
    #[sampler(1)]
    grain: Handle<Image>,
    nearness_m: f32,
}

impl SheetMaterial {
    pub(super) fn in_front(materials: &Materials) -> Self {
        Self {
            grain: materials.grain.clone(),
            nearness_m: 1e6,
        }
    }

    pub(super) fn behind(materials: &Materials) -> Self {
        Self {
            nearness_m: -1e6,
            ..Self::in_front(materials)
        }
    }
}

impl Material for SheetMaterial {
    fn vertex_shader() -> ShaderRef {
        shader("particle")
    }

    fn fragment_shader() -> ShaderRef {
        shader("particle")
    }

    fn alpha_mode(&self) -> AlphaMode {
        AlphaMode::Premultiplied
    }

    fn depth_bias(&self) -> f32 {
        self.nearness_m
    }

    fn specialize(
        _: &MaterialPipeline,
        descriptor: &mut RenderPipelineDescriptor,
        layout: &MeshVertexBufferLayoutRef,
        _: MaterialPipelineKey<Self>,
    ) -> Result<(), SpecializedMeshPipelineError> {
        descriptor.primitive.cull_mode = None;
        descriptor.vertex.buffers = vec![layout.0.get_layout(&[
            Mesh::ATTRIBUTE_POSITION.at_shader_location(0),
            Mesh::ATTRIBUTE_UV_0.at_shader_location(1),
            Mesh::ATTRIBUTE_COLOR.at_shader_location(2),
            ATTRIBUTE_TRAITS.at_shader_location(3),
        ])?];
        Ok(())
    }
}
