//! The material of props, hazards and debris. There are two in all, so like meshes are drawn in one batch.

use bevy::mesh::{MeshTag, MeshVertexBufferLayoutRef};
use bevy::pbr::{MaterialPipeline, MaterialPipelineKey};
use bevy::prelude::*;
use bevy::render::render_resource::{
    AsBindGroup, RenderPipelineDescriptor, SpecializedMeshPipelineError,
};
use bevy::shader::ShaderRef;

use crate::arena;
use crate::mesh::{Coat, read_rigid_assembly};
use crate::palette::rgb;
use crate::shaders::shader;

/// The patterns of `prop.wgsl`, in its order. The last three can be seen through.
#[derive(Clone, Copy)]
pub(crate) enum Pattern {
    Paint,
    /// Its grain runs along the first coordinate of the chart, and so does that of bark.
    Wood,
    Straw,
    Bark,
    Stone,
    Steel,
    Hazard,
    Rubber,
    Gloss,
    Glow,
    /// The third coordinate of the chart is the share of the sky that it sees.
    Leaves,
    /// Charted in its plane, then by distance from its edge. So is a shard.
    Pane,
    Shard,
    /// Charted from -1 to 1 across.
    Scorch,
}

impl Pattern {
    pub(crate) fn coat(self, colour: LinearRgba) -> Coat {
        Coat {
            pattern: self as u8,
            colour,
        }
    }

    /// A coat of the colour written `0xrrggbb`.
    pub(crate) fn hex(self, colour: u32) -> Coat {
        self.coat(rgb(colour))
    }
}

#[derive(Asset, TypePath, AsBindGroup, Clone)]
pub(crate) struct PropMaterial {
    #[texture(0)]
    #[sampler(1)]
    grain: Handle<Image>,
    see_through: bool,
}

#[derive(Resource, Default)]
pub(crate) struct PropMaterials {
    opaque: Handle<PropMaterial>,
    see_through: Handle<PropMaterial>,
}

impl PropMaterials {
    pub(crate) fn pick(&self, see_through: bool) -> &Handle<PropMaterial> {
        if see_through {
            &self.see_through
        } else {
            &self.opaque
        }
    }

    pub(super) fn new(world: &mut World) -> Self {
        let grain = world.resource::<arena::Materials>().grain.clone();
        let [opaque, see_through] = [false, true].map(|see_through| {
            let grain = grain.clone();
            world.add_asset(PropMaterial { grain, see_through })
        });
        Self {
            opaque,
            see_through,
        }
    }
}

impl Material for PropMaterial {
    fn vertex_shader() -> ShaderRef {
        shader("prop")
    }

    fn fragment_shader() -> ShaderRef {
        shader("prop")
    }

    fn alpha_mode(&self) -> AlphaMode {
        if self.see_through {
            AlphaMode::Premultiplied
        } else {
            AlphaMode::Opaque
        }
    }

    fn specialize(
        _: &MaterialPipeline,
        descriptor: &mut RenderPipelineDescriptor,
        layout: &MeshVertexBufferLayoutRef,
        _: MaterialPipelineKey<Self>,
    ) -> Result<(), SpecializedMeshPipelineError> {
        read_rigid_assembly(descriptor, layout)
    }
}

/// The low byte varies the weathering of like props. The next is how damaged this one is.
pub(crate) fn tag(variety: u16, damage: f32) -> MeshTag {
    MeshTag((u32::from(variety) * 97) & 0xff | u32::from((damage * 255.0) as u8) << 8)
}
