//! A table with a row for each body that has something to show. `model.wgsl` reads the same layout.

use bevy::asset::RenderAssetUsages;
use bevy::mesh::MeshTag;
use bevy::platform::collections::HashMap;
use bevy::prelude::*;
use bevy::render::render_resource::{Extent3d, TextureDimension, TextureFormat};
use crumple_assets::look::RippleLook;

use super::tags;
use crate::atlas::Atlas;
use crate::motion::Mover;

/// As many as the low byte of a tag can name.
const ROWS: usize = 255;
const COLUMNS: usize = 2 + 2 * RippleLook::MAX_AT_ONCE as usize;

/// What one body shows in this picture.
#[derive(Default)]
pub(crate) struct Condition {
    slot: Option<u8>,
    /// Dust, mud, snow and wet, each from 0 to 1.
    pub dirt: Vec4,
    /// The speedometer's needle and the rev counter's, each from 0 to 1.
    pub needles: Vec2,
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
        [first, self.dirt]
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
    let texels = pending.iter().flat_map(|(_, condition)| condition.texels());
    let values = texels.flat_map(|texel| texel.to_array());
    table.show(values.flat_map(f32::to_le_bytes).collect(), &mut images);
    pending.clear();
}

/// A small texture that the vertex shader reads, and that is sent again only when it changes.
pub(crate) struct Table {
    image: Handle<Image>,
    shown: Vec<u8>,
}

impl Table {
    pub(crate) fn new(
        world: &mut World,
        [columns, rows]: [usize; 2],
        format: TextureFormat,
    ) -> Self {
        let size = Extent3d {
            width: columns as u32,
            height: rows as u32,
            depth_or_array_layers: 1,
        };
        let usage = RenderAssetUsages::all();
        let blank = Image::new_fill(
            size,
            TextureDimension::D2,
            &[0; 16][..format.block_copy_size(None).unwrap_or(1) as usize],
            format,
            usage,
        );
        Self {
            image: world.add_asset(blank),
            shown: Vec::new(),
        }
    }

    pub(crate) fn image(&self) -> Handle<Image> {
        self.image.clone()
    }

    /// Replaces its first rows.
    pub(crate) fn show(&mut self, rows: Vec<u8>, images: &mut Assets<Image>) {
        if rows != self.shown
            && let Some(mut image) = images.get_mut(&self.image)
            && let Some(data) = &mut image.data
        {
            data[..rows.len()].copy_from_slice(&rows);
            self.shown = rows;
        }
    }
}
