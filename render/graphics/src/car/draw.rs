//! Lists the pieces of every car, and those that have come off, for drawing.

use bevy::camera::primitives::Aabb;
use bevy::ecs::system::SystemParam;
use bevy::mesh::MeshTag;
use bevy::prelude::*;
use crumple_sim::view::{CarView, LooseKind, ModelView, PaneMount, PaneView};
use crumple_sim::{PartPhase, Piece};

use super::Detail;
use super::body::PanePlane;
use super::material::{CarMaterial, body_tag, debris_tag, glass_tag, wheel_tag};
use super::models::{Bounded, Model, Models};
use super::tyres::{Tyres, wheel_place};
use crate::atlas::Atlas;
use crate::camera::Eye;
use crate::draw_list::{DrawList, Item, Member};
use crate::motion::{Mover, ShownCars};
use crate::{Feed, Quality, lattice};

/// The furthest that a fold or a bulge takes a vertex, beyond its dent.
const FOLD_REACH_M: f32 = 0.25;

/// What drawing a car or a piece of one needs to know.
#[derive(SystemParam)]
pub(super) struct Setting<'w> {
    feed: Res<'w, Feed>,
    shown: Res<'w, ShownCars>,
    models: Res<'w, Models>,
    eye: Res<'w, Eye>,
    quality: Res<'w, Quality>,
}

impl Setting<'_> {
    fn detail(&self, at: Vec3, view: &ModelView) -> Detail {
        let length_m = view.bounds.max[2] - view.bounds.min[2];
        if at.distance(self.eye.0) < self.quality.detail_distance_m() + length_m {
            Detail::Near
        } else {
            Detail::Far
        }
    }
}

pub(super) fn draw_cars(
    setting: Setting,
    atlas: Res<Atlas>,
    tyres: Res<Tyres>,
    mut list: ResMut<DrawList<CarMaterial>>,
) {
    let (Some(stage), Some(frame)) = (setting.feed.stage(), setting.feed.frame()) else {
        return;
    };
    for car in &frame.cars {
        let found = (
            stage.model(car.model),
            setting.models.get(car.model),
            setting.shown.get(car.id),
        );
        let (Some(view), Some(model), Some(place)) = found else {
            continue;
        };
        let slot = atlas.slot(car.id);
        let reach_m = FOLD_REACH_M
            + if slot.is_some() {
                view.max_displacement_m
            } else {
                0.0
            };
        let mut pen = Pen {
            list: &mut list,
            mover: Mover::Car(car.id),
            model,
            reach_m,
        };
        let meshes = model.meshes(setting.detail(place.translation, view));
        let tag = body_tag(car, slot);
        pen.draw(Member::Body, &meshes.fixed, place, tag.clone());

        let part_place =
            |part: u8| Some(place * swing(&setting.feed, car, view, part, slot.is_some())?);
        for (part, mesh) in (0..).zip(&meshes.parts) {
            if let Some(place) = part_place(part) {
                pen.draw(Member::Part(part), mesh, place, tag.clone());
            }
        }
        for (index, ((mesh, mount), pane)) in
            (0..).zip(meshes.panes.iter().zip(&view.panes).zip(&car.panes))
        {
            if let Some(place) = mount.part.map_or(Some(place), part_place) {
                pen.draw(
                    Member::Pane(index),
                    mesh,
                    place,
                    glass_tag(pane, hit_on_pane(pane, mount, view), slot),
                );
            }
        }
        for (wheel, mesh) in (0..).zip(&meshes.wheels) {
            if let Some(hub) = wheel_place(&setting.feed, car, view, wheel) {
                pen.draw(
                    Member::Wheel(wheel),
                    mesh,
                    place * hub,
                    wheel_tag(tyres.row(car.id, wheel)),
                );
            }
        }
    }
}

pub(super) fn draw_debris(setting: Setting, mut list: ResMut<DrawList<CarMaterial>>) {
    let (Some(stage), Some(frame)) = (setting.feed.stage(), setting.feed.frame()) else {
        return;
    };
    for loose in &frame.loose {
        let LooseKind::Debris {
            seat, model, piece, ..
        } = loose.kind
        else {
            continue;
        };
        let (Some(view), Some(model)) = (stage.model(model), setting.models.get(model)) else {
            continue;
        };
        let place = setting.feed.loose_place(loose);
        let meshes = model.meshes(setting.detail(place.translation, view));
        let mut pen = Pen {
            list: &mut list,
            mover: Mover::Loose(loose.id),
            model,
            reach_m: FOLD_REACH_M,
        };
        if let Piece::Part(part) = piece
            && let Some((mount, mesh)) = view.parts.iter().zip(&meshes.parts).nth(part.into())
        {
            let centre = Vec3::from(mount.bounds.min).midpoint(mount.bounds.max.into());
            pen.draw(
                Member::Part(part),
                mesh,
                place * Transform::from_translation(-centre),
                debris_tag(seat),
            );
        } else if let Piece::Wheel(wheel) = piece
            && let Some((mount, mesh)) = view.wheels.iter().zip(&meshes.wheels).nth(wheel.into())
        {
            let outward = Transform::from_rotation(super::tyres::facing_out(mount));
            pen.draw(Member::Wheel(wheel), mesh, place * outward, wheel_tag(None));
        }
    }
}

/// Draws the members of one moving thing.
struct Pen<'a> {
    list: &'a mut DrawList<CarMaterial>,
    mover: Mover,
    model: &'a Model,
    /// How far the vertex shader may move a vertex, and so how far culling bounds must grow.
    reach_m: f32,
}

impl Pen<'_> {
    fn draw(&mut self, member: Member, mesh: &Option<Bounded>, place: Transform, tag: MeshTag) {
        let Some(Bounded { mesh, bounds }) = mesh else {
            return;
        };
        let material = match member {
            Member::Body | Member::Part(_) => &self.model.body,
            Member::Pane(_) => &self.model.glass,
            Member::Wheel(_) => &self.model.wheel,
        };
        let bounds = Aabb {
            half_extents: bounds.half_extents + self.reach_m,
            ..*bounds
        };
        self.list.push(
            self.mover,
            member,
            Item {
                mesh: mesh.clone(),
                material: material.clone(),
                place,
                tag,
                bounds,
            },
        );
    }
}

/// How a part has turned about its hinge, which goes where the dents take it. A part that is gone has no place.
fn swing(
    feed: &Feed,
    car: &CarView,
    view: &ModelView,
    part: u8,
    dented: bool,
) -> Option<Transform> {
    let index = usize::from(part);
    let (mount, now) = (view.parts.get(index)?, car.parts.get(index)?);
    match now.phase {
        PartPhase::Latched => Some(Transform::IDENTITY),
        PartPhase::Detached => None,
        PartPhase::Swinging => {
            let (earlier, blend) = feed.earlier_car(car);
            let angle_rad = earlier
                .parts
                .get(index)
                .unwrap_or(now)
                .angle_rad
                .lerp(now.angle_rad, blend);
            let hinge = Vec3::from(mount.hinge);
            let dent = if dented {
                lattice::offset_at(view, &car.lattice, hinge)
            } else {
                Vec3::ZERO
            };
            let mut place = Transform::IDENTITY;
            place.rotate_around(
                hinge + dent,
                Quat::from_axis_angle(Vec3::from(mount.axis).normalize_or(Vec3::Y), angle_rad),
            );
            Some(place)
        }
    }
}

/// Where a pane's cracks start: at the hit, or as near to it as the glass goes.
fn hit_on_pane(pane: &PaneView, mount: &PaneMount, view: &ModelView) -> Vec2 {
    let plane = PanePlane::new(mount, view);
    let half = mount
        .corners
        .iter()
        .map(|&corner| plane.chart(corner.into()).abs())
        .fold(Vec2::MAX, Vec2::min)
        * 0.7;
    plane.chart(pane.hit_point.into()).clamp(-half, half)
}
