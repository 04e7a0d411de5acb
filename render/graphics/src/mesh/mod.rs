//! Geometry that cars and scenery share: triangles, the shapes made of them, and the meshes they end in.

pub(crate) mod imported;
mod region;
pub(crate) mod shapes;
mod skin;

use bevy::asset::RenderAssetUsages;
use bevy::camera::primitives::{Aabb, MeshAabb};
use bevy::mesh::{
    Indices, MeshVertexAttribute, MeshVertexBufferLayoutRef, PrimitiveTopology, VertexFormat,
};
use bevy::platform::collections::HashMap;
use bevy::prelude::*;
use bevy::render::render_resource::{RenderPipelineDescriptor, SpecializedMeshPipelineError};

pub(crate) use region::Region;
pub(crate) use skin::{Face, Skin};

const ATTRIBUTE_CHART: MeshVertexAttribute =
    MeshVertexAttribute::new("Chart", 0x6372_756d_0001, VertexFormat::Float32x3);
const ATTRIBUTE_SWELL: MeshVertexAttribute =
    MeshVertexAttribute::new("Swell", 0x6372_756d_0002, VertexFormat::Float32x3);
const ATTRIBUTE_ANCHOR: MeshVertexAttribute =
    MeshVertexAttribute::new("Anchor", 0x6372_756d_0003, VertexFormat::Float32x4);

/// A corner of a triangle.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Point {
    pub position: Vec3,
    pub normal: Vec3,
    /// Where it lies in its pattern. Each pattern gives these coordinates its own meaning.
    pub chart: Vec3,
    /// The way that folds rise here. Unlike the normal it is the same on both sides of a sharp edge, so
    /// folding never opens a seam.
    pub swell: Vec3,
}

impl Point {
    pub(crate) fn new(position: Vec3, normal: Vec3) -> Self {
        Self {
            position,
            normal,
            ..default()
        }
    }

    pub(crate) fn lerp(self, other: Self, share: f32) -> Self {
        Self {
            position: self.position.lerp(other.position, share),
            normal: self.normal.lerp(other.normal, share),
            chart: self.chart.lerp(other.chart, share),
            swell: self.swell.lerp(other.swell, share),
        }
    }
}

/// Three points, anticlockwise from outside.
pub(crate) type Triangle = [Point; 3];

/// What a surface is made of.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Coat {
    /// One of the patterns of the shader that will draw it.
    pub pattern: u8,
    pub colour: LinearRgba,
}

/// Triangles, each with its coat.
pub(crate) type Faces = Vec<(Triangle, Coat)>;

/// A mesh, and the box round it while it is undamaged.
#[derive(Clone)]
pub(crate) struct Bounded {
    pub mesh: Handle<Mesh>,
    pub bounds: Aabb,
}

impl Bounded {
    /// The box that holds it when a shader moves its vertices by up to `reach_m`.
    pub(crate) fn grown(&self, reach_m: f32) -> Aabb {
        Aabb {
            half_extents: self.bounds.half_extents + reach_m,
            ..self.bounds
        }
    }
}

/// Gathers triangles into one indexed mesh.
#[derive(Default)]
pub(crate) struct Assembly {
    positions: Vec<Vec3>,
    normals: Vec<Vec3>,
    charts: Vec<Vec3>,
    coats: Vec<Vec4>,
    swells: Vec<Vec3>,
    anchors: Vec<Vec4>,
    indices: Vec<u32>,
    welded: HashMap<[[u32; 3]; 5], u32>,
}

impl Assembly {
    /// Adds a shape, moved into `place`, which must not scale it unevenly.
    pub(crate) fn add(&mut self, shape: &[Triangle], place: Transform, coat: Coat) {
        for triangle in shape {
            self.push(shapes::placed(*triangle, place), coat, None);
        }
    }

    /// Adds a triangle. One with an anchor keeps its shape, and moves as the lattice moves the anchor.
    pub(crate) fn push(&mut self, triangle: Triangle, coat: Coat, anchor: Option<Vec3>) {
        if area_normal(&triangle).length_squared() < 1e-18 {
            return;
        }
        let colour = coat.colour.to_vec3();
        let pattern = f32::from(coat.pattern);
        for point in triangle {
            let key = [
                point.position,
                point.normal,
                point.chart,
                colour,
                Vec3::splat(pattern),
            ]
            .map(bits);
            let index = *self.welded.entry(key).or_insert_with(|| {
                self.positions.push(point.position);
                self.normals.push(point.normal.normalize_or(Vec3::Y));
                self.charts.push(point.chart);
                self.coats.push(colour.extend(pattern));
                self.swells.push(point.swell);
                self.anchors
                    .push(anchor.map_or(Vec4::ZERO, |at| at.extend(1.0)));
                self.positions.len() as u32 - 1
            });
            self.indices.push(index);
        }
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.indices.is_empty()
    }

    /// The mesh, unless nothing was added.
    pub(crate) fn finish(self) -> Option<Mesh> {
        (!self.is_empty()).then(|| {
            Mesh::new(
                PrimitiveTopology::TriangleList,
                RenderAssetUsages::RENDER_WORLD,
            )
            .with_inserted_attribute(Mesh::ATTRIBUTE_POSITION, self.positions)
            .with_inserted_attribute(Mesh::ATTRIBUTE_NORMAL, self.normals)
            .with_inserted_attribute(ATTRIBUTE_CHART, self.charts)
            .with_inserted_attribute(Mesh::ATTRIBUTE_COLOR, self.coats)
            .with_inserted_attribute(ATTRIBUTE_SWELL, self.swells)
            .with_inserted_attribute(ATTRIBUTE_ANCHOR, self.anchors)
            .with_inserted_indices(Indices::U32(self.indices))
        })
    }

    /// Stores the mesh, unless nothing was added.
    pub(crate) fn upload(self, meshes: &mut Assets<Mesh>) -> Option<Bounded> {
        let mesh = self.finish()?;
        Some(Bounded {
            bounds: mesh.compute_aabb()?,
            mesh: meshes.add(mesh),
        })
    }
}

impl From<Faces> for Assembly {
    fn from(faces: Faces) -> Self {
        let mut assembly = Self::default();
        for (triangle, coat) in faces {
            assembly.push(triangle, coat, None);
        }
        assembly
    }
}

/// Makes a pipeline read an [`Assembly`]'s mesh as the `Vertex` of `vertex.wgsl`.
pub(crate) fn read_assembly(
    descriptor: &mut RenderPipelineDescriptor,
    layout: &MeshVertexBufferLayoutRef,
) -> Result<(), SpecializedMeshPipelineError> {
    descriptor.vertex.buffers = vec![layout.0.get_layout(&[
        Mesh::ATTRIBUTE_POSITION.at_shader_location(0),
        Mesh::ATTRIBUTE_NORMAL.at_shader_location(1),
        ATTRIBUTE_CHART.at_shader_location(2),
        Mesh::ATTRIBUTE_COLOR.at_shader_location(3),
        ATTRIBUTE_SWELL.at_shader_location(4),
        ATTRIBUTE_ANCHOR.at_shader_location(5),
    ])?];
    Ok(())
}

/// As [`read_assembly`], for a material whose shadows are drawn by Bevy's own shader, which has its own layout.
pub(crate) fn read_rigid_assembly(
    descriptor: &mut RenderPipelineDescriptor,
    layout: &MeshVertexBufferLayoutRef,
) -> Result<(), SpecializedMeshPipelineError> {
    if (descriptor.vertex.shader_defs).contains(&"PREPASS_PIPELINE".into()) {
        Ok(())
    } else {
        read_assembly(descriptor, layout)
    }
}

/// Points out of the triangle, and is as long as twice its area.
pub(crate) fn area_normal([a, b, c]: &Triangle) -> Vec3 {
    (b.position - a.position).cross(c.position - a.position)
}

/// A vector as a key. Adding zero makes -0 and 0 the same key.
pub(crate) fn bits(vector: Vec3) -> [u32; 3] {
    (vector + Vec3::ZERO).to_array().map(f32::to_bits)
}
