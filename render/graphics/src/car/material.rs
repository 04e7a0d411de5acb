//! The material of cars, and the tags by which each mesh tells its shader what state it is in.
//!
//! All cars of a model share three materials, which never change. Whatever differs from car to car or from
//! frame to frame is in the 32 bits of a [`MeshTag`], whose layouts the shaders repeat.

use bevy::mesh::{MeshTag, MeshVertexBufferLayoutRef};
use bevy::pbr::{MaterialPipeline, MaterialPipelineKey};
use bevy::prelude::*;
use bevy::render::render_resource::{
    AsBindGroup, RenderPipelineDescriptor, ShaderType, SpecializedMeshPipelineError,
};
use bevy::shader::ShaderRef;
use crumple_sim::view::{CarView, ModelView, PaneView};
use crumple_sim::{EnginePhase, PanePhase, SeatId};

use crate::mesh::read_assembly;
use crate::palette::{LIVERIES, livery};
use crate::shaders::shader;

/// The size of a step in the place of a pane's hit.
const HIT_STEP_M: f32 = 0.025;

/// Which of a car's meshes a material draws.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Role {
    Body,
    Glass,
    Wheel,
}

#[derive(Asset, TypePath, AsBindGroup, Clone)]
#[bind_group_data(RoleKey)]
pub(super) struct CarMaterial {
    #[uniform(0)]
    model: ModelUniform,
    #[texture(1, sample_type = "s_int", visibility(vertex))]
    atlas: Handle<Image>,
    #[texture(2, visibility(vertex))]
    tyres: Handle<Image>,
    role: Role,
}

#[derive(ShaderType, Clone)]
struct ModelUniform {
    lattice_origin: Vec3,
    nodes_per_m: Vec3,
    resolution: IVec3,
    paints: [Vec4; LIVERIES],
    accents: [Vec4; LIVERIES],
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct RoleKey(Role);

impl From<&CarMaterial> for RoleKey {
    fn from(material: &CarMaterial) -> Self {
        Self(material.role)
    }
}

impl CarMaterial {
    pub(super) fn new(
        role: Role,
        view: &ModelView,
        atlas: Handle<Image>,
        tyres: Handle<Image>,
    ) -> Self {
        let colours = |which: usize| {
            std::array::from_fn(|seat| livery(SeatId(seat as u8))[which].to_linear().to_vec4())
        };
        let model = ModelUniform {
            lattice_origin: view.bounds.min.into(),
            nodes_per_m: crate::lattice::node_spacing(view).recip(),
            resolution: view.resolution.map(i32::from).into(),
            paints: colours(0),
            accents: colours(1),
        };
        Self {
            model,
            atlas,
            tyres,
            role,
        }
    }
}

impl Material for CarMaterial {
    fn vertex_shader() -> ShaderRef {
        shader("car")
    }

    fn fragment_shader() -> ShaderRef {
        shader("car")
    }

    fn prepass_vertex_shader() -> ShaderRef {
        shader("car_shadow")
    }

    fn alpha_mode(&self) -> AlphaMode {
        if self.role == Role::Glass {
            AlphaMode::Premultiplied
        } else {
            AlphaMode::Opaque
        }
    }

    fn specialize(
        _: &MaterialPipeline,
        descriptor: &mut RenderPipelineDescriptor,
        layout: &MeshVertexBufferLayoutRef,
        key: MaterialPipelineKey<Self>,
    ) -> Result<(), SpecializedMeshPipelineError> {
        let role = match key.bind_group_data.0 {
            Role::Body => "BODY",
            Role::Glass => "GLASS",
            Role::Wheel => "WHEEL",
        };
        descriptor.vertex.shader_defs.push(role.into());
        if let Some(fragment) = &mut descriptor.fragment {
            fragment.shader_defs.push(role.into());
        }
        // The back of a panel is the inside of the car.
        descriptor.primitive.cull_mode = None;
        read_assembly(descriptor, layout)
    }
}

/// The low byte of every tag: a slot of the atlas or a row of the tyre table, counted from 1.
fn row_bits(row: Option<u8>) -> u32 {
    row.map_or(0, |row| u32::from(row) + 1)
}

/// Bits 8 to 15 are the seat, then come four flags, then four bits of soot.
pub(super) fn body_tag(car: &CarView, slot: Option<u8>) -> MeshTag {
    let alive = car.health > 0.0;
    let braking = alive && car.engine.brake > 0.05;
    let reversing = alive && car.engine.gear < 0;
    let lit = car.engine.phase != EnginePhase::Off;
    let soot = ((1.0 - car.health / 0.25).clamp(0.0, 1.0) * 15.0) as u32;
    let flags = u32::from(braking) | u32::from(reversing) << 1 | u32::from(lit) << 2;
    MeshTag(row_bits(slot) | u32::from(car.seat.0) << 8 | flags << 16 | soot << 20)
}

/// A body tag with only the fourth flag: a part that was torn off has no lattice, and is battered all over.
pub(super) fn debris_tag(seat: SeatId) -> MeshTag {
    MeshTag(u32::from(seat.0) << 8 | 1 << 19)
}

/// Bits 8 and 9 are the phase, then come seven bits for each coordinate of the hit, then eight of its seed.
pub(super) fn glass_tag(pane: &PaneView, hit: Vec2, slot: Option<u8>) -> MeshTag {
    let phase: u32 = match pane.phase {
        PanePhase::Whole => 0,
        PanePhase::Cracked => 1,
        PanePhase::Broken => 2,
    };
    let steps = (hit / HIT_STEP_M + 64.0)
        .round()
        .clamp(Vec2::ZERO, Vec2::splat(127.0))
        .as_uvec2();
    MeshTag(row_bits(slot) | phase << 8 | steps.x << 10 | steps.y << 17 | pane.seed << 24)
}

pub(super) fn wheel_tag(row: Option<u8>) -> MeshTag {
    MeshTag(row_bits(row))
}
