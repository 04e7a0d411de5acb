//! A window's pane: whole, cracked, and in shards. Cracks and shards come from the same cut.

use bevy::camera::visibility::NoFrustumCulling;
use bevy::light::NotShadowCaster;
use bevy::prelude::*;
use crumple_assets::glass::{Hit, Pane, Shard};
use crumple_assets::look::{Colour, GlassLook};
use crumple_sim::view::{PropHit, PropKindView};

use super::material::{Pattern, PropMaterials};
use super::model::{Fate, Model};
use super::shapes::prism;
use crate::mesh::shapes::{placed, reversed};
use crate::mesh::{Assembly, Coat, Faces, Point};
use crate::palette::linear;

const TINT: Colour = Colour([0x8f, 0xd0, 0xdc]);

fn tint(kind: &PropKindView) -> LinearRgba {
    linear(kind.colour.map_or(TINT, Colour))
}

fn outline(kind: &PropKindView) -> [Vec2; 4] {
    let half = Vec3::from(kind.size).xy() / 2.0;
    [-half, half.with_y(-half.y), half, half.with_x(-half.x)]
}

pub(super) fn pane(kind: &PropKindView) -> Model {
    let mut model = Model::default();
    let coat = Pattern::Pane.coat(tint(kind));
    model.part(Fate::Frame).faces = sheet(&outline(kind), Transform::IDENTITY, 0.0, coat);
    model
}

/// The shards of a pane, in its own space.
pub(crate) fn cut_pane(kind: &PropKindView, hit: &PropHit, look: &GlassLook) -> Vec<Shard> {
    let hit = Hit {
        point: hit.point.into(),
        direction: hit.velocity_mps.into(),
        seed: hit.seed,
    };
    let corners = outline(kind).map(|corner| corner.extend(0.0));
    Pane::new(&corners, kind.size[2]).map_or(Vec::new(), |pane| pane.cut(&hit, look))
}

/// The shards that a hit would make, still in their frame.
pub(super) fn cracked(kind: &PropKindView, hit: &PropHit, look: &GlassLook) -> Faces {
    let in_frame = |shard: Shard| {
        let place = Transform::from_translation(shard.centre).with_rotation(shard.rotation);
        sheet(&shard.outline, place, 0.0, Pattern::Pane.coat(tint(kind)))
    };
    cut_pane(kind, hit, look)
        .into_iter()
        .flat_map(in_frame)
        .collect()
}

/// A shard in the space of its pane, which has this kind unless it is a car's.
pub(crate) fn shard_faces(shard: &Shard, kind: Option<&PropKindView>) -> Faces {
    let coat = Pattern::Shard.coat(kind.map_or(linear(TINT), tint));
    let place = Transform::from_translation(shard.centre).with_rotation(shard.rotation);
    let rim = prism(&shard.outline, shard.thickness_m).into_iter();
    let on_edge = |point: Point| Point {
        chart: point.chart.with_z(0.0),
        ..point
    };
    let rim = rim
        .filter(|triangle| triangle[0].normal.z.abs() < 0.5)
        .map(|triangle| (placed(triangle.map(on_edge), place), coat));
    rim.chain(sheet(&shard.outline, place, shard.thickness_m, coat))
        .collect()
}

/// Both sides of a convex outline about the origin, as fans that know how far each point is from the edge.
fn sheet(outline: &[Vec2], place: Transform, thickness_m: f32, coat: Coat) -> Faces {
    let slice = |(&from, &to): (&Vec2, &Vec2)| {
        let depth_m = from.perp_dot((to - from).normalize_or_zero());
        let side = |z_m: f32| {
            [(Vec2::ZERO, depth_m), (from, 0.0), (to, 0.0)].map(|(at, depth_m)| Point {
                chart: at.extend(depth_m),
                ..Point::new(at.extend(z_m), Vec3::Z)
            })
        };
        [side(thickness_m / 2.0), reversed(side(-thickness_m / 2.0))]
    };
    let slices = outline
        .iter()
        .zip(outline.iter().cycle().skip(1))
        .flat_map(slice);
    slices
        .map(|triangle| (placed(triangle, place), coat))
        .collect()
}

/// Draws a speck of each material, so that its shader is compiled before the first thing breaks.
pub(super) fn warm_up(
    mut commands: Commands,
    materials: Res<PropMaterials>,
    mut meshes: ResMut<Assets<Mesh>>,
) {
    let corners = [Vec2::ZERO, Vec2::X, Vec2::Y];
    let faces = sheet(
        &corners,
        Transform::IDENTITY,
        0.0,
        Pattern::Pane.coat(linear(TINT)),
    );
    let Some(speck) = Assembly::from(faces).upload(&mut meshes) else {
        return;
    };
    for see_through in [false, true] {
        commands.spawn((
            Mesh3d(speck.mesh.clone()),
            MeshMaterial3d(materials.pick(see_through).clone()),
            Transform::from_scale(Vec3::splat(1e-6)),
            (NoFrustumCulling, NotShadowCaster),
        ));
    }
}
