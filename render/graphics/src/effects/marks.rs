//! Skid marks and ruts. They are laid in batches: only the newest mesh is ever rewritten, and as it fills,
//! the oldest fades.

use std::collections::VecDeque;

use bevy::camera::visibility::NoFrustumCulling;
use bevy::light::NotShadowCaster;
use bevy::mesh::MeshTag;
use bevy::platform::collections::HashMap;
use bevy::prelude::*;
use crumple_sim::CarId;

use super::Clock;
use super::sheet::{self, Quad, Shape, SheetMaterial};
use crate::Quality;
use crate::arena::{Ground, Look, Materials};

const BATCH_QUADS: usize = 256;
/// How many batches there are when all scenery is drawn.
const MAX_BATCHES: f32 = 40.0;
/// A mark grows in steps of this length. After a longer one than the second, the car was put somewhere new.
const STEP_M: [f32; 2] = [0.6, 8.0];
/// Above the paint on the ground.
const LIFT_M: f32 = 0.05;
const FAINTEST: f32 = 0.03;

/// Where a tyre touches the ground.
#[derive(Clone, Copy)]
pub(super) struct Tread {
    pub at: Vec3,
    pub width_m: f32,
}

/// The end of a mark that is still being laid.
struct Trail {
    at: Vec2,
    /// Its two corners, once it has a direction.
    edge: Option<[Vec3; 2]>,
    colour: LinearRgba,
    was_touched: bool,
}

#[derive(Resource, Default)]
pub(super) struct Marks {
    trails: HashMap<(CarId, u8), Trail>,
    /// The quads of the newest batch, and how many of them its mesh has.
    open: Vec<Quad>,
    drawn: usize,
    batches: VecDeque<(Entity, Handle<Mesh>)>,
}

impl Marks {
    /// Carries a wheel's mark on to where it is now. One that is not carried on for a picture ends.
    pub(super) fn roll(
        &mut self,
        wheel: (CarId, u8),
        tread: Tread,
        colour: LinearRgba,
        ground: &Ground,
    ) {
        let at = tread.at.xz();
        let start = || Trail {
            at,
            edge: None,
            colour: colour.with_alpha(0.0),
            was_touched: true,
        };
        let trail = self.trails.entry(wheel).or_insert_with(start);
        trail.was_touched = true;
        let step_m = trail.at.distance(at);
        if step_m > STEP_M[1] || colour.alpha.max(trail.colour.alpha) < FAINTEST {
            *trail = start();
        } else if step_m >= STEP_M[0] {
            let aside = (at - trail.at).perp() / step_m * 0.6 * tread.width_m;
            let across = |middle: Vec2| {
                [middle - aside, middle + aside]
                    .map(|at| vec3(at.x, ground.height(at) + LIFT_M, at.y))
            };
            let (old, new) = (trail.edge.unwrap_or(across(trail.at)), across(at));
            self.open.push(Quad {
                corners: [old[0], old[1], new[1], new[0]],
                colours: [trail.colour, colour],
                shape: Shape::Mark,
                ..default()
            });
            (trail.at, trail.edge, trail.colour) = (at, Some(new), colour);
        }
    }
}

pub(super) fn draw(
    mut commands: Commands,
    (clock, look, quality): (Res<Clock>, Res<Look>, Res<Quality>),
    (materials, mut sheets): (Res<Materials>, ResMut<Assets<SheetMaterial>>),
    (mut marks, mut meshes): (ResMut<Marks>, ResMut<Assets<Mesh>>),
    mut material: Local<Option<Handle<SheetMaterial>>>,
) {
    if clock.was_rewound || look.is_changed() {
        for (entity, _) in std::mem::take(&mut *marks).batches {
            commands.entity(entity).despawn();
        }
    }
    marks
        .trails
        .retain(|_, trail| std::mem::take(&mut trail.was_touched));
    if marks.drawn == marks.open.len() {
        return;
    }
    let mesh = sheet::mesh(&marks.open);
    let newest = marks.batches.back().filter(|_| marks.drawn > 0);
    if let Some((_, handle)) = newest {
        if let Some(mut old) = meshes.get_mut(handle) {
            *old = mesh;
        }
    } else {
        let handle = meshes.add(mesh);
        let material =
            material.get_or_insert_with(|| sheets.add(SheetMaterial::behind(&materials)));
        let drawn = (Mesh3d(handle.clone()), MeshMaterial3d(material.clone()));
        let entity = commands.spawn((drawn, NoFrustumCulling, NotShadowCaster));
        marks.batches.push_back((entity.id(), handle));
    }
    marks.drawn = marks.open.len();
    let is_full = marks.drawn >= BATCH_QUADS;
    if marks.batches.len() > (MAX_BATCHES * quality.scenery_share()).ceil() as usize {
        let mut oldest = commands.entity(marks.batches[0].0);
        if is_full {
            oldest.despawn();
            marks.batches.pop_front();
        } else {
            oldest.insert(MeshTag((255 * marks.drawn / BATCH_QUADS) as u32));
        }
    }
    if is_full {
        marks.open.clear();
        marks.drawn = 0;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn laid(opacity: f32, places_m: &[f32]) -> Vec<[f32; 2]> {
        let mut marks = Marks::default();
        for &x in places_m {
            let tread = Tread {
                at: Vec3::X * x,
                width_m: 0.2,
            };
            let colour = LinearRgba::BLACK.with_alpha(opacity);
            marks.roll((CarId(0), 0), tread, colour, &Ground::default());
        }
        let ends = |quad: &Quad| [quad.corners[0].x, quad.corners[2].x];
        marks.open.iter().map(ends).collect()
    }

    #[test]
    fn a_mark_is_unbroken_until_its_car_is_put_somewhere_new() {
        let places_m = [0.0, 0.2, 1.0, 1.0, 2.0, 50.0, 51.0];
        assert_eq!(laid(0.5, &places_m), [[0.0, 1.0], [1.0, 2.0], [50.0, 51.0]]);
        assert!(laid(0.0, &places_m).is_empty());
    }
}
