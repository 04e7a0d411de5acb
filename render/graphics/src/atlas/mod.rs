//! The one texture that holds the lattices of all damaged bodies, for the vertex shader to read.

mod slots;
mod upload;

use bevy::prelude::*;
use crumple_sim::CarId;
use crumple_sim::view::LatticeView;

use crate::camera::Eye;
use crate::motion::Mover;
use crate::{Feed, ShownCars, Step, Viewpoint};
use slots::{SLOTS, Slots};
use upload::Uploads;

pub(crate) fn plugin(app: &mut App) {
    let image = app.world_mut().add_asset(upload::blank_atlas());
    app.insert_resource(Atlas {
        image: image.clone(),
        slots: Slots::new(SLOTS),
        offers: Vec::new(),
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
    /// The damaged bodies of the picture that is being made.
    offers: Vec<Offer>,
}

struct Offer {
    mover: Mover,
    position: Vec3,
    lattice: LatticeView,
}

impl Atlas {
    pub(crate) fn image(&self) -> Handle<Image> {
        self.image.clone()
    }

    /// Asks for a body's dents to be shown in this picture. Call it before `Step::Dent`; cars need not.
    pub(crate) fn offer(&mut self, mover: Mover, position: Vec3, lattice: &LatticeView) {
        if lattice.is_damaged() {
            self.offers.push(Offer {
                mover,
                position,
                lattice: lattice.clone(),
            });
        }
    }

    /// Whether a body has a slot. One without is drawn undamaged.
    pub(crate) fn shows(&self, mover: Mover) -> bool {
        self.slots.of(mover).is_some()
    }

    pub(crate) fn holders(&self) -> impl Iterator<Item = (Mover, u8)> {
        self.slots.holders()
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
    slots_in_use: usize,
}

impl AtlasStats {
    /// How many bodies hold a slot: cars, their lost parts, and props.
    pub fn slots_in_use(&self) -> usize {
        self.slots_in_use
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
    let cars = feed.frame().map_or(&[][..], |frame| &frame.cars);
    for car in cars {
        if let Some(place) = shown.get(car.id) {
            atlas.offer(Mover::Car(car.id), place.translation, &car.lattice);
        }
    }
    let watched = viewpoint.watched().map(Mover::Car);
    let Atlas { slots, offers, .. } = &mut *atlas;
    // Distances are positive, so they order as their bits do.
    offers.sort_by_key(|offer| {
        (
            Some(offer.mover) != watched,
            offer.position.distance(eye.0).to_bits(),
        )
    });
    slots.allot(offers.iter().map(|offer| offer.mover));
    for Offer { mover, lattice, .. } in offers.drain(..) {
        let Some(slot) = slots.of(mover) else {
            continue;
        };
        for chunk in slots.refresh(slot, hashes(&lattice)) {
            uploads.push(
                slot,
                chunk,
                lattice.chunk_nodes(chunk).map(|(_, node)| node),
            );
            stats.uploaded_chunks += 1;
        }
    }
    stats.slots_in_use = slots.holders().count();
    stats.bodies.clear();
    stats.bodies.extend(cars.iter().map(|car| BodyStats {
        car: car.id,
        slot: slots.of(Mover::Car(car.id)),
        repair_generation: car.repair_generation,
        damaged_chunks: hashes(&car.lattice).flatten().count(),
        chunks: car.lattice.chunk_count(),
    }));
}

fn hashes(lattice: &LatticeView) -> impl Iterator<Item = Option<u64>> {
    (0..lattice.chunk_count()).map(|chunk| lattice.chunk_hash(chunk))
}
