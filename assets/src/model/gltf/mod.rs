//! Reads a glTF or GLB file into triangles, trusting none of it.
//!
//! Only the `gltf` crate's plain structures are used. Its validation and its readers index by numbers from the
//! file, and panic on bad ones.

mod accessor;
mod document;
mod scene;

pub(super) use document::{Beside, MAX_FILE_BYTES};
use glam::{Mat4, Vec3};

use super::facet::Facet;
use super::{Cause, Limits, Pictures};
use document::Document;

/// A model's default scene, flattened.
pub(super) struct Scene {
    /// Each comes after its parent.
    pub objects: Vec<Object>,
    /// The last is for triangles that have none.
    pub materials: Vec<Material>,
    /// In the order of their objects, and in the scene's space.
    pub facets: Vec<Facet>,
    pub pictures: Pictures,
}

pub(super) struct Object {
    pub name: String,
    pub parent: Option<usize>,
    pub has_children: bool,
    /// Takes its own space to the scene's.
    pub place: Mat4,
}

pub(super) struct Material {
    pub name: String,
    /// Linear.
    pub colour: Vec3,
    /// One, unless it is blended.
    pub alpha: f32,
    pub metallic: f32,
    pub roughness: f32,
    /// The light that it gives all over.
    pub glow: Option<Vec3>,
    pub is_textured: bool,
}

impl Scene {
    pub(super) fn read(file: &[u8], beside: Beside, limits: Limits) -> Result<Self, Cause> {
        scene::flatten(&Document::open(file, beside)?, limits)
    }

    /// Moves all of it, and refuses it if it then reaches too far.
    pub(super) fn place(&mut self, place: Mat4, limits: Limits) -> Result<(), Cause> {
        for object in &mut self.objects {
            object.place = place * object.place;
        }
        for facet in &mut self.facets {
            facet.face.place(&place);
            let is_near = |at: &Vec3| at.abs().cmple(Vec3::splat(limits.reach_m)).all();
            if !facet.face.positions().iter().all(is_near) {
                return Err(format!(
                    "has {:?} more than {} m from the origin",
                    self.objects[facet.object].name, limits.reach_m
                ));
            }
        }
        Ok(())
    }
}
