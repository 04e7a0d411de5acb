//! The moving parts of hazards, and the rod or chain by which each hangs from its anchor.

use std::f32::consts::FRAC_PI_2;

use bevy::prelude::*;
use crumple_sim::view::HazardMount;
use crumple_sim::{ContentHash, HazardKind};

use super::draw::Pen;
use super::models;
use crate::draw_list::Member;
use crate::mesh::{Assembly, Bounded};
use crate::motion::{Mover, transform};
use crate::space::Space;
use crate::{Feed, Step};

/// A rod runs on this far behind its ram at rest, to end inside the housing.
const ROD_OVERLAP_M: f32 = 1.3;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(PostUpdate, draw_hazards.in_set(Step::Move));
}

#[derive(Default)]
struct Meshes {
    arena: Option<ContentHash>,
    /// The moving part of each hazard, and its link.
    hazards: Vec<[Option<Bounded>; 2]>,
}

fn draw_hazards(
    feed: Res<Feed>,
    (mut space, mut assets): (ResMut<Space>, ResMut<Assets<Mesh>>),
    mut pen: Pen,
    mut meshes: Local<Meshes>,
) {
    let Some(arena) = feed.stage().map(|stage| &stage.arena) else {
        return;
    };
    if meshes.arena.replace(arena.hash) != Some(arena.hash) {
        meshes.hazards.clear();
    }
    for (index, mount) in (0..=u8::MAX).zip(&arena.hazards) {
        let Some(place) = feed.hazard_place(index) else {
            return;
        };
        if meshes.hazards.len() == usize::from(index) {
            meshes.hazards.push(build(mount, place, &mut assets));
        }
        let (mover, [head, link]) = (
            Mover::Hazard(index),
            meshes.hazards[usize::from(index)].clone(),
        );
        space.set_obstacle(mover, Some((place, mount.size.into())));
        pen.draw(mover, Member::Body, head, place, 0.25);
        pen.draw(mover, Member::Part(0), link, link_place(mount, place), 0.0);
    }
}

fn build(mount: &HazardMount, place: Transform, assets: &mut Assets<Mesh>) -> [Option<Bounded>; 2] {
    let size = Vec3::from(mount.size);
    let link = match mount.kind {
        HazardKind::Press => models::rod(size.x.min(size.z)),
        HazardKind::Piston => models::rod(size.x.min(size.y)),
        HazardKind::Ball => models::chain(place.translation.distance(mount.anchor.position.into())),
        _ => default(),
    };
    [models::hazard(mount.kind, size), link]
        .map(|model| Assembly::from(model.faces(|_| true)).upload(assets))
}

/// A link runs up from the origin of its mesh, which is put at the centre of the moving part.
fn link_place(mount: &HazardMount, place: Transform) -> Transform {
    let to_anchor = transform(mount.anchor).translation - place.translation;
    let rod = |turn: Quat, depth_m: f32| {
        let length_m = to_anchor.length() + depth_m / 2.0 + ROD_OVERLAP_M;
        place * Transform::from_rotation(turn).with_scale(vec3(1.0, length_m, 1.0))
    };
    match mount.kind {
        HazardKind::Press => rod(Quat::IDENTITY, mount.size[1]),
        HazardKind::Piston => rod(Quat::from_rotation_x(FRAC_PI_2), mount.size[2]),
        _ => {
            let swing = Quat::from_rotation_arc(*place.up(), to_anchor.normalize_or(Vec3::Y));
            place.with_rotation(swing * place.rotation)
        }
    }
}
