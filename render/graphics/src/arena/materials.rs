//! The materials of the sky, the ground and the scenery.

use bevy::mesh::MeshVertexBufferLayoutRef;
use bevy::pbr::{MaterialPipeline, MaterialPipelineKey};
use bevy::prelude::*;
use bevy::render::render_resource::{
    AsBindGroup, RenderPipelineDescriptor, SpecializedMeshPipelineError,
};
use bevy::shader::ShaderRef;

use super::surfaces::{KINDS, Recipe};
use super::{grain, terrain};
use crate::mesh::{Coat, read_rigid_assembly};
use crate::shaders::shader;

type Specialised = Result<(), SpecializedMeshPipelineError>;

/// The patterns of `scenery.wgsl`, in its order.
#[derive(Clone, Copy)]
pub(super) enum Pattern {
    Plain,
    Concrete,
    Barrier,
    Hazard,
    Wood,
    Plate,
    Chequer,
    Awning,
    Glow,
    Paint,
    Siding,
    Tiles,
    Stone,
    Corrugated,
    Glass,
    Foliage,
    Blade,
    Cloth,
    Crowd,
    Rotor,
    Cloud,
    Sign,
}

impl Pattern {
    pub(super) fn coat(self, colour: LinearRgba) -> Coat {
        Coat {
            pattern: self as u8,
            colour,
        }
    }
}

/// What every arena shares.
#[derive(Resource)]
pub(crate) struct Materials {
    pub grain: Handle<Image>,
    pub(super) scenery: Handle<SceneryMaterial>,
}

impl FromWorld for Materials {
    fn from_world(world: &mut World) -> Self {
        let grain = world.add_asset(grain::image());
        Self {
            scenery: world.add_asset(SceneryMaterial {
                grain: grain.clone(),
                pictures: None,
            }),
            grain,
        }
    }
}

impl Materials {
    /// `fields` is the share of the grass beyond a terrain of this half size that is farmed.
    pub(super) fn terrain(
        &self,
        recipes: [Recipe; KINDS],
        stains: Handle<Image>,
        stains_width_m: f32,
        half_m: Vec2,
        fields: f32,
    ) -> TerrainMaterial {
        TerrainMaterial {
            grain: self.grain.clone(),
            recipes,
            stains,
            plan: vec4(half_m.x, half_m.y, stains_width_m, fields),
        }
    }

    /// For an imported model, with its textures.
    pub(super) fn pictured_scenery(&self, pictures: Option<Handle<Image>>) -> SceneryMaterial {
        SceneryMaterial {
            grain: self.grain.clone(),
            pictures,
        }
    }

    pub(super) fn sky(&self, cloud_cover: f32) -> SkyMaterial {
        SkyMaterial {
            grain: self.grain.clone(),
            cover: Vec4::splat(cloud_cover),
        }
    }
}

#[derive(Asset, TypePath, AsBindGroup, Clone)]
pub(super) struct SceneryMaterial {
    #[texture(0)]
    #[sampler(1)]
    grain: Handle<Image>,
    #[texture(10, dimension = "2d_array")]
    #[sampler(11)]
    pictures: Option<Handle<Image>>,
}

impl Material for SceneryMaterial {
    fn vertex_shader() -> ShaderRef {
        shader("scenery")
    }

    fn fragment_shader() -> ShaderRef {
        shader("scenery")
    }

    fn specialize(
        _: &MaterialPipeline,
        descriptor: &mut RenderPipelineDescriptor,
        layout: &MeshVertexBufferLayoutRef,
        _: MaterialPipelineKey<Self>,
    ) -> Specialised {
        read_rigid_assembly(descriptor, layout)
    }
}

#[derive(Asset, TypePath, AsBindGroup, Clone)]
pub(super) struct TerrainMaterial {
    #[texture(0)]
    #[sampler(1)]
    grain: Handle<Image>,
    #[uniform(2)]
    recipes: [Recipe; KINDS],
    #[texture(3)]
    #[sampler(4)]
    stains: Handle<Image>,
    #[uniform(5)]
    plan: Vec4,
}

impl Material for TerrainMaterial {
    fn vertex_shader() -> ShaderRef {
        shader("terrain")
    }

    fn fragment_shader() -> ShaderRef {
        shader("terrain")
    }

    fn specialize(
        _: &MaterialPipeline,
        descriptor: &mut RenderPipelineDescriptor,
        layout: &MeshVertexBufferLayoutRef,
        _: MaterialPipelineKey<Self>,
    ) -> Specialised {
        descriptor.vertex.buffers = vec![layout.0.get_layout(&terrain::ATTRIBUTES)?];
        Ok(())
    }
}

#[derive(Asset, TypePath, AsBindGroup, Clone)]
pub(super) struct SkyMaterial {
    #[texture(0)]
    #[sampler(1)]
    grain: Handle<Image>,
    #[uniform(2)]
    cover: Vec4,
}

impl Material for SkyMaterial {
    fn vertex_shader() -> ShaderRef {
        shader("sky")
    }

    fn fragment_shader() -> ShaderRef {
        shader("sky")
    }

    /// Masked materials are drawn after opaque ones, so the sky is shaded only where it shows.
    fn alpha_mode(&self) -> AlphaMode {
        AlphaMode::Mask(0.0)
    }

    fn specialize(
        _: &MaterialPipeline,
        descriptor: &mut RenderPipelineDescriptor,
        _: &MeshVertexBufferLayoutRef,
        _: MaterialPipelineKey<Self>,
    ) -> Specialised {
        descriptor.primitive.cull_mode = None;
        Ok(())
    }
}
