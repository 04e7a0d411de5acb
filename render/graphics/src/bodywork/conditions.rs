//! A table with a row for each body that has something to show. `model.wgsl` reads the same layout.

use bevy::mesh::MeshTag;
use bevy::platform::collections::HashMap;
use bevy::prelude::*;
use bevy::render::render_resource::TextureFormat;
use crumple_assets::look::RippleLook;

use super::{Fatigue, Table, tags};
use crate::atlas::Atlas;
use crate::motion::Mover;

/// As many as the low byte of a tag can name.
const ROWS: usize = 255;
const COLUMNS: usize = 3 + 2 * RippleLook::MAX_AT_ONCE as usize;

/// What one body shows in this picture.
#[derive(Default)]
pub(crate) struct Condition {
    slot: Option<u8>,
    /// Dust, mud, snow and wet, each from 0 to 1.
    pub dirt: Vec4,
    /// The speedometer's needle and the rev counter's, each from 0 to 1.
    pub needles: Vec2,
    pub fatigue: Fatigue,
    /// Two texels for each ripple.
    pub(super) ripples: Vec<[Vec4; 2]>,
}

impl Condition {
    fn texels(&self) -> impl Iterator<Item = Vec4> {
        let slot = self.slot.map_or(-1.0, f32::from);
        let first = vec4(
            slot,
            self.ripples.len() as f32,
            self.needles.x,
            self.needles.y,
        );
        // A body without a slot is drawn undamaged.
        let fatigue = self.slot.map_or(Vec4::ZERO, |_| self.fatigue.texel());
        [first, self.dirt, fatigue]
            .into_iter()
            .chain(self.ripples.iter().flatten().copied())
            .chain(std::iter::repeat(Vec4::ZERO))
            .take(COLUMNS)
    }
}

#[derive(Resource)]
pub(crate) struct Conditions {
    pub(super) table: Table,
    /// Those of the picture that is being made.
    pending: Vec<(Mover, Condition)>,
    rows: HashMap<Mover, u8>,
}

impl FromWorld for Conditions {
    fn from_world(world: &mut World) -> Self {
        Self {
            table: Table::new(world, [COLUMNS, ROWS], TextureFormat::Rgba32Float),
            pending: Vec::new(),
            rows: HashMap::new(),
        }
    }
}

impl Conditions {
    /// A body's condition, to fill in before `Step::Mark`. It lasts for one picture.
    pub(crate) fn of(&mut self, mover: Mover) -> &mut Condition {
        let known = self.pending.iter().position(|(other, _)| *other == mover);
        let index = known.unwrap_or_else(|| {
            self.pending.push((mover, Condition::default()));
            self.pending.len() - 1
        });
        &mut self.pending[index].1
    }

    /// The tag that makes a mesh show this body's condition.
    pub(crate) fn tag(&self, mover: Mover) -> MeshTag {
        tags::row(self.rows.get(&mover).copied())
    }
}

pub(super) fn publish(
    atlas: Res<Atlas>,
    mut conditions: ResMut<Conditions>,
    mut images: ResMut<Assets<Image>>,
) {
    for (mover, slot) in atlas.holders() {
        conditions.of(mover).slot = Some(slot);
    }
    let Conditions {
        table,
        pending,
        rows,
    } = &mut *conditions;
    // If rows run out, dents matter more than dirt.
    pending.sort_by_key(|(_, condition)| condition.slot.is_none());
    pending.truncate(ROWS);
    rows.clear();
    rows.extend(pending.iter().map(|(mover, _)| *mover).zip(0..=u8::MAX));
    let mut bytes = Vec::with_capacity(pending.len() * size_of::<[Vec4; COLUMNS]>());
    for texel in pending.iter().flat_map(|(_, condition)| condition.texels()) {
        bytes.extend_from_slice(texel.to_array().map(f32::to_le_bytes).as_flattened());
    }
    table.show(bytes, &mut images);
    pending.clear();
}
