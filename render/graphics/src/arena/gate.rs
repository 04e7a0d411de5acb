//! The gate that the watched car must pass next in a race: a lit pylon on each side.

use bevy::light::NotShadowCaster;
use bevy::prelude::*;
use crumple_sim::view::{CheckpointView, Frame, Stage};

use super::materials::Pattern;
use super::{Ground, Materials};
use crate::mesh::{Assembly, shapes};
use crate::palette::rgb;
use crate::{Feed, Viewpoint};

/// A post of the gate: -1 on the left and 1 on the right.
#[derive(Component)]
pub(super) struct Post(f32);

pub(super) fn spawn(mut commands: Commands, assets: Res<AssetServer>, materials: Res<Materials>) {
    let mut assembly = Assembly::default();
    let light = Pattern::Glow.coat(rgb(0x30c848));
    let staff = shapes::bar(Vec3::NEG_Y, Vec3::Y * 5.2, 0.14);
    assembly.add(&staff, Transform::IDENTITY, light);
    // Chevrons that point along X, into the gate.
    for (x, y) in [0.0, 0.9].into_iter().flat_map(|x| [(x, -0.9), (x, 0.9)]) {
        let arm = shapes::bar(vec3(x - 0.4, 4.2 + y, 0.0), vec3(x + 0.5, 4.2, 0.0), 0.3);
        assembly.add(&arm, Transform::IDENTITY, light);
    }
    let mesh = assembly.finish().map(|mesh| assets.add(mesh));
    let drawn = (
        Mesh3d(mesh.unwrap_or_default()),
        MeshMaterial3d(materials.scenery.clone()),
    );
    for side in [-1.0, 1.0] {
        commands.spawn((
            Post(side),
            drawn.clone(),
            Visibility::Hidden,
            NotShadowCaster,
        ));
    }
}

pub(super) fn place(
    (feed, viewpoint, ground): (Res<Feed>, Res<Viewpoint>, Res<Ground>),
    posts: Query<(&Post, &mut Transform, &mut Visibility)>,
) {
    let shown = feed.stage().zip(feed.frame());
    let gate = shown.and_then(|(stage, frame)| next_gate(stage, frame, &viewpoint));
    for (&Post(side), mut place, mut visibility) in posts {
        let Some(gate) = gate else {
            visibility.set_if_neq(Visibility::Hidden);
            continue;
        };
        let ahead = Vec3::from(gate.forward) * -side;
        let at = Vec3::from(gate.centre) - ahead.cross(Vec3::Y) * gate.radius_m;
        let foot = at.with_y(ground.height(at.xz()));
        place.set_if_neq(Transform::from_translation(foot).looking_to(ahead, Vec3::Y));
        visibility.set_if_neq(Visibility::Inherited);
    }
}

fn next_gate(stage: &Stage, frame: &Frame, viewpoint: &Viewpoint) -> Option<CheckpointView> {
    let seat = frame.seat(frame.car(viewpoint.watched()?)?.seat)?;
    let next = usize::from(seat.standing.race?.next_checkpoint);
    stage.arena.checkpoints.get(next).copied()
}
