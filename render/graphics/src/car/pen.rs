//! What drawing a car and drawing a piece of one have in common.

use bevy::ecs::system::SystemParam;
use bevy::mesh::MeshTag;
use bevy::prelude::*;
use crumple_sim::view::ModelView;

use super::Detail;
use super::models::{Model, Models};
use crate::atlas::Atlas;
use crate::bodywork::{BodyMaterial, Conditions, FOLD_REACH_M};
use crate::camera::Eye;
use crate::draw_list::{DrawList, Item, Member};
use crate::mesh::Bounded;
use crate::motion::Mover;
use crate::{Feed, Quality};

#[derive(SystemParam)]
pub(super) struct Setting<'w> {
    pub feed: Res<'w, Feed>,
    pub models: Res<'w, Models>,
    pub atlas: Res<'w, Atlas>,
    pub conditions: Res<'w, Conditions>,
    eye: Res<'w, Eye>,
    quality: Res<'w, Quality>,
}

impl Setting<'_> {
    pub(super) fn detail(&self, at: Vec3, view: &ModelView) -> Detail {
        let length_m = view.bounds.max[2] - view.bounds.min[2];
        if at.distance(self.eye.0) < self.quality.detail_distance_m() + length_m {
            Detail::Near
        } else {
            Detail::Far
        }
    }

    /// How far dents and folds may move a vertex.
    pub(super) fn reach_m(&self, mover: Mover, view: &ModelView) -> f32 {
        FOLD_REACH_M + view.max_displacement_m * f32::from(u8::from(self.atlas.shows(mover)))
    }
}

/// Draws the members of one moving thing.
pub(super) struct Pen<'a> {
    pub list: &'a mut DrawList<BodyMaterial>,
    pub mover: Mover,
    pub model: &'a Model,
    /// How far the vertex shader may move a vertex, and so how far culling bounds must grow.
    pub reach_m: f32,
}

impl Pen<'_> {
    pub(super) fn draw(
        &mut self,
        member: Member,
        mesh: &Option<Bounded>,
        place: Transform,
        tag: MeshTag,
    ) {
        let Some(bounded) = mesh else { return };
        let material = match member {
            Member::Pane(_) => &self.model.glass,
            Member::Wheel(_) => &self.model.wheel,
            _ => &self.model.body,
        };
        let item = Item {
            mesh: bounded.mesh.clone(),
            material: material.clone(),
            place,
            tag,
            bounds: bounded.grown(self.reach_m),
        };
        self.list.push(self.mover, member, item);
    }
}
