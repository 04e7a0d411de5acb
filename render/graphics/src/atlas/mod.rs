//! The one texture that holds the lattices of all damaged bodies, for the vertex shader to read.

mod slots;
mod upload;

use bevy::prelude::*;
use crumple_sim::CarId;

use crate::camera::Eye;
use crate::{Feed, ShownCars, Step, Viewpoint};
use slots::{SLOTS, Slots};
use upload::Uploads;

pub(crate) fn plugin(app: &mut App) {
    let image = app.world_mut().add_asset(upload::blank_atlas());
    app.insert_resource(Atlas {
        image: image.clone(),
        slots: Slots::new(SLOTS),
    })
    .insert_resource(AtlasStats {
        slots: SLOTS,
        ..default()
    })
    .add_systems(PostUpdate, update_atlas.in_set(Step::Dent));
    upload::install(app, image);
}

#[derive(Resource)]
pub(crate) struct Atlas {
    image: Handle<Image>,
    slots: Slots,
}

impl Atlas {
    pub(crate) fn image(&self) -> Handle<Image> {
        self.image.clone()
    }

    /// A car without a slot is drawn undamaged.
    pub(crate) fn slot(&self, car: CarId) -> Option<u8> {
        self.slots.of(car)
    }
}

/// The atlas's figures, for the stats view.
#[derive(Resource, Clone, Debug, Default)]
#[non_exhaustive]
pub struct AtlasStats {
    /// How many damaged bodies it has room for.
    pub slots: usize,
    /// How many chunks have ever been copied into it.
    pub uploaded_chunks: u64,
    /// Every car, by rising id.
    pub bodies: Vec<BodyStats>,
}

impl AtlasStats {
    /// How many bodies hold a slot.
    pub fn slots_in_use(&self) -> usize {
        self.bodies
            .iter()
            .filter(|body| body.slot.is_some())
            .count()
    }
}

/// One body's share of the atlas.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct BodyStats {
    /// Which car it is.
    pub car: CarId,
    /// Its slot, if it is damaged and near enough to have one.
    pub slot: Option<u8>,
    /// Rises with each repair or respawn.
    pub repair_generation: u32,
    /// How many chunks of its lattice have been touched.
    pub damaged_chunks: usize,
    /// How many chunks its lattice has.
    pub chunks: usize,
}

fn update_atlas(
    (feed, shown, eye, viewpoint): (Res<Feed>, Res<ShownCars>, Res<Eye>, Res<Viewpoint>),
    mut atlas: ResMut<Atlas>,
    mut uploads: ResMut<Uploads>,
    mut stats: ResMut<AtlasStats>,
) {
    let Some(frame) = feed.frame() else { return };
    let ranked = shown.by_importance(frame, viewpoint.watched(), eye.0);
    atlas.slots.allot(
        ranked
            .iter()
            .filter(|(car, _)| car.lattice.is_damaged())
            .map(|(car, _)| car.id),
    );
    stats.bodies.clear();
    for car in &frame.cars {
        let (lattice, slot) = (&car.lattice, atlas.slot(car.id));
        let hashes = (0..lattice.chunk_count()).map(|chunk| lattice.chunk_hash(chunk));
        if let Some(slot) = slot {
            for chunk in atlas.slots.refresh(slot, hashes.clone()) {
                uploads.push(
                    slot,
                    chunk,
                    lattice.chunk_nodes(chunk).map(|(_, node)| node),
                );
                stats.uploaded_chunks += 1;
            }
        }
        stats.bodies.push(BodyStats {
            car: car.id,
            slot,
            repair_generation: car.repair_generation,
            damaged_chunks: hashes.flatten().count(),
            chunks: lattice.chunk_count(),
        });
    }
}
