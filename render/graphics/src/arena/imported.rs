//! An arena's imported model.

use bevy::prelude::*;
use crumple_assets::model::{Coating, Geometry};
use crumple_sim::view::ArenaView;

use super::materials::{Pattern, SceneryMaterial};
use super::{Fixture, Materials};
use crate::mesh::{Assembly, imported};
use crate::palette::linear;

/// Without it, the solids that stand in for it are drawn as walls.
pub(super) fn of(arena: &ArenaView) -> Option<Geometry> {
    let refuse = |error: &_| warn!("{:?} is drawn without its model: {error}", arena.name);
    Geometry::of_arena(&arena.look).inspect_err(refuse).ok()?
}

pub(super) fn spawn(
    In(geometry): In<Geometry>,
    mut commands: Commands,
    shared: Res<Materials>,
    (mut meshes, mut images): (ResMut<Assets<Mesh>>, ResMut<Assets<Image>>),
    mut materials: ResMut<Assets<SceneryMaterial>>,
) {
    let mut assembly = Assembly::default();
    for mesh in &geometry.meshes {
        let pattern = match mesh.coating {
            coating if coating.is_lamp() => Pattern::Glow,
            Coating::Glass | Coating::Chrome => Pattern::Glass,
            _ => Pattern::Plain,
        };
        // Scenery has no back, and a model's signs and roofs are often one sheet.
        for face in mesh.faces.iter().flat_map(|&face| [face, face.reversed()]) {
            let (points, coat) =
                imported::face(&face, mesh.picture, pattern.coat(linear(face.colour)));
            assembly.push(points, coat, None);
        }
    }
    let pictures = imported::image(&geometry.pictures).map(|image| images.add(image));
    let material = MeshMaterial3d(materials.add(shared.pictured_scenery(pictures)));
    if let Some(mesh) = assembly.finish() {
        commands.spawn((Fixture, Mesh3d(meshes.add(mesh)), material));
    }
}
