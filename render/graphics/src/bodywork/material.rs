//! The material of bodywork, glass and wheels.

use bevy::ecs::system::SystemParam;
use bevy::mesh::MeshVertexBufferLayoutRef;
use bevy::pbr::{MaterialPipeline, MaterialPipelineKey};
use bevy::prelude::*;
use bevy::render::render_resource::{
    AsBindGroup, RenderPipelineDescriptor, ShaderType, SpecializedMeshPipelineError,
};
use bevy::shader::ShaderRef;
use crumple_assets::look::VehicleLook;
use crumple_sim::SeatId;
use crumple_sim::view::{Box3, ModelView, WheelMount};

use super::Conditions;
use crate::atlas::Atlas;
use crate::boxes;
use crate::mesh::read_assembly;
use crate::palette::{LIVERIES, linear, livery};
use crate::shaders::shader;

/// Which of a body's meshes a material draws.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Role {
    Body,
    Glass,
    Wheel,
}

/// Makes materials. All bodies of one model share theirs.
#[derive(SystemParam)]
pub(crate) struct BodyMaterials<'w> {
    atlas: Res<'w, Atlas>,
    conditions: Res<'w, Conditions>,
    materials: ResMut<'w, Assets<BodyMaterial>>,
}

impl BodyMaterials<'_> {
    pub(crate) fn vehicle(
        &mut self,
        role: Role,
        view: &ModelView,
        look: &VehicleLook,
        tyres: Handle<Image>,
        pictures: Option<Handle<Image>>,
    ) -> Handle<BodyMaterial> {
        let model = ModelUniform::new(view.bounds, view.resolution, &view.wheels, look);
        self.add(role, model, Some(tyres), pictures)
    }

    /// For a body that is not a car, with a lattice that fills these bounds.
    pub(crate) fn plain(&mut self, bounds: Box3, resolution: [u8; 3]) -> Handle<BodyMaterial> {
        let model = ModelUniform::new(bounds, resolution, &[], &VehicleLook::default());
        self.add(Role::Body, model, None, None)
    }

    fn add(
        &mut self,
        role: Role,
        model: ModelUniform,
        tyres: Option<Handle<Image>>,
        pictures: Option<Handle<Image>>,
    ) -> Handle<BodyMaterial> {
        self.materials.add(BodyMaterial {
            model,
            atlas: self.atlas.image(),
            conditions: self.conditions.table.image(),
            tyres,
            pictures,
            role,
        })
    }
}

#[derive(Asset, TypePath, AsBindGroup, Clone)]
#[bind_group_data(RoleKey)]
pub(crate) struct BodyMaterial {
    #[uniform(0)]
    model: ModelUniform,
    #[texture(1, sample_type = "s_int", visibility(vertex))]
    atlas: Handle<Image>,
    #[texture(2, sample_type = "float", filterable = false, visibility(vertex))]
    conditions: Handle<Image>,
    #[texture(3, visibility(vertex))]
    tyres: Option<Handle<Image>>,
    #[texture(10, dimension = "2d_array")]
    #[sampler(11)]
    pictures: Option<Handle<Image>>,
    role: Role,
}

/// The `Model` of `model.wgsl`.
#[derive(ShaderType, Clone)]
struct ModelUniform {
    lattice_origin: Vec3,
    nodes_per_m: Vec3,
    resolution: IVec3,
    paints: [Vec4; LIVERIES],
    accents: [Vec4; LIVERIES],
    compression: f32,
    shear: f32,
    shear_speed: f32,
    wave_width: f32,
    wave_depth: f32,
    oscillations: f32,
    dust: Vec3,
    mud: Vec3,
    snow: Vec3,
    splash_m: f32,
    dirt_height_m: f32,
    axles_m: Vec2,
    wheel_radius_m: f32,
    crack_colour: Vec3,
    crack_width_m: f32,
    frost_m: f32,
    radial_cracks: f32,
    rings: f32,
    shattered_radius_m: f32,
    angle_jitter: f32,
    vertex_jitter: f32,
}

impl ModelUniform {
    fn new(bounds: Box3, resolution: [u8; 3], wheels: &[WheelMount], look: &VehicleLook) -> Self {
        let colours = |which: usize| {
            std::array::from_fn(|seat| livery(SeatId(seat as u8))[which].to_linear().to_vec4())
        };
        let resolution = IVec3::from(resolution.map(i32::from));
        let (ripple, dirt, cracks) = (look.ripple.tuned(), look.dirt, look.cracks);
        let axles = || wheels.iter().map(|wheel| wheel.hub[2]);
        let wheel_radius_m = wheels
            .iter()
            .map(|wheel| wheel.radius_m)
            .fold(0.1, f32::max);
        Self {
            lattice_origin: bounds.min.into(),
            nodes_per_m: (resolution - 1).as_vec3() / boxes::size(bounds),
            resolution,
            paints: colours(0),
            accents: colours(1),
            compression: ripple.compression,
            shear: ripple.shear,
            shear_speed: ripple.shear_speed,
            wave_width: ripple.width,
            wave_depth: ripple.depth,
            oscillations: ripple.oscillations,
            dust: linear(dirt.dust).to_vec3(),
            mud: linear(dirt.mud).to_vec3(),
            snow: linear(dirt.snow).to_vec3(),
            splash_m: dirt.grain,
            dirt_height_m: dirt.height * 2.0 * wheel_radius_m,
            axles_m: [axles().reduce(f32::min), axles().reduce(f32::max)]
                .map(Option::unwrap_or_default)
                .into(),
            wheel_radius_m,
            crack_colour: linear(cracks.colour).to_vec3(),
            crack_width_m: cracks.width,
            frost_m: cracks.frost,
            radial_cracks: look.glass.radial_cracks.into(),
            rings: look.glass.rings.into(),
            shattered_radius_m: look.glass.shattered_radius,
            angle_jitter: look.glass.angle_jitter,
            vertex_jitter: look.glass.vertex_jitter,
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct RoleKey(Role);

impl From<&BodyMaterial> for RoleKey {
    fn from(material: &BodyMaterial) -> Self {
        Self(material.role)
    }
}

impl Material for BodyMaterial {
    fn vertex_shader() -> ShaderRef {
        shader("body/draw")
    }

    fn fragment_shader() -> ShaderRef {
        shader("body/draw")
    }

    fn prepass_vertex_shader() -> ShaderRef {
        shader("body/shadow")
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
