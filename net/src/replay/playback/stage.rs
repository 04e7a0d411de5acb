//! The stage: its terrain's columns, and the checks that keep a stranger's file from upsetting whatever draws it.

use crumple_sim::view::{ArenaView, Box3, ModelView, TerrainView};

use super::field::{Columns, Field, Precision, unnumbered};

/// Fine enough to keep every height exactly.
const HEIGHT_STEPS_PER_METRE: f32 = 4096.0;

// Each is well beyond what content may have.
const MAX_LATTICE_NODES: usize = 2048;
const MAX_MODEL_SIDE_M: f32 = 64.0;
const MAX_SCENERY_SIDE_M: f32 = 20_000.0;
const MAX_FITTINGS: usize = 32;
const MAX_SCENERY: usize = 1 << 14;

/// Each height is stored as its difference from the one before.
impl Field for TerrainView {
    fn put(&self, precision: Precision, row: &mut Vec<i32>) {
        let start = row.len();
        match self {
            Self::Plane { gradient, surface } => {
                row.extend([0, 0]);
                gradient.put(precision, row);
                surface.put(precision, row);
            }
            Self::Heightfield {
                points,
                spacing_m,
                heights_m,
                surfaces,
            } => {
                row.extend([0, 1]);
                points.put(precision, row);
                spacing_m.put(precision, row);
                let first = row.len() + 1;
                heights_m.put(Precision::Steps(HEIGHT_STEPS_PER_METRE), row);
                for index in (first + 1..row.len()).rev() {
                    row[index] = row[index].wrapping_sub(row[index - 1]);
                }
                surfaces.put(precision, row);
            }
            _ => row.extend([0, unnumbered(self)]),
        }
        row[start] = (row.len() - start) as i32;
    }

    fn take(precision: Precision, columns: &mut Columns) -> Option<Self> {
        let columns = &mut columns.record()?;
        let mut steps = 0_i32;
        let height_m = |rise: u32| {
            steps = steps.wrapping_add(rise.cast_signed());
            steps as f32 / HEIGHT_STEPS_PER_METRE
        };
        match columns.number() {
            0 => Some(Self::Plane {
                gradient: Field::take(precision, columns)?,
                surface: Field::take(precision, columns)?,
            }),
            1 => Some(Self::Heightfield {
                points: Field::take(precision, columns)?,
                spacing_m: Field::take(precision, columns)?,
                heights_m: Vec::take(precision, columns)?
                    .into_iter()
                    .map(height_m)
                    .collect(),
                surfaces: Field::take(precision, columns)?,
            }),
            _ => None,
        }
    }
}

fn is_size(size: [f32; 3], most_m: f32) -> bool {
    size.iter().all(|&side| side > 0.0 && side <= most_m)
}

fn is_body(bounds: &Box3) -> bool {
    is_size(
        [0, 1, 2].map(|axis| bounds.max[axis] - bounds.min[axis]),
        MAX_MODEL_SIDE_M,
    )
}

fn is_lattice(resolution: [u8; 3]) -> bool {
    resolution.iter().all(|&side| side > 0 && side % 4 == 0)
        && resolution.map(usize::from).iter().product::<usize>() <= MAX_LATTICE_NODES
}

fn is_terrain(terrain: &TerrainView) -> bool {
    match terrain {
        TerrainView::Plane { .. } => true,
        TerrainView::Heightfield {
            points: [across, along],
            spacing_m,
            heights_m,
            surfaces,
        } => {
            let count = usize::from(*across) * usize::from(*along);
            *across.min(along) >= 2
                && is_size([*spacing_m; 3], MAX_SCENERY_SIDE_M)
                && [heights_m.len(), surfaces.len()] == [count; 2]
        }
        _ => false,
    }
}

pub(in crate::replay) fn decode_arena(bytes: &[u8]) -> Option<ArenaView> {
    super::decode(bytes).filter(|arena: &ArenaView| {
        let counts = [
            arena.solids.len(),
            arena.props.len(),
            arena.hazards.len(),
            arena.bays.len(),
            arena.surfaces.len(),
            arena.prop_kinds.len(),
            arena.checkpoints.len(),
        ];
        let mut sizes = (arena.solids.iter().map(|solid| solid.size))
            .chain(arena.prop_kinds.iter().map(|kind| kind.size))
            .chain(arena.hazards.iter().map(|hazard| hazard.size));
        let mut lattices = arena.prop_kinds.iter().filter_map(|kind| kind.lattice);
        is_terrain(&arena.terrain)
            && counts.iter().all(|&count| count <= MAX_SCENERY)
            && sizes.all(|size| is_size(size, MAX_SCENERY_SIDE_M))
            && lattices.all(|lattice| is_lattice(lattice.resolution))
            && arena
                .prop_kinds
                .iter()
                .all(|kind| kind.pieces.len() <= u16::BITS as usize)
            && (arena.props.iter()).all(|prop| usize::from(prop.kind) < arena.prop_kinds.len())
    })
}

pub(in crate::replay) fn decode_model(bytes: &[u8]) -> Option<ModelView> {
    super::decode(bytes).filter(|model: &ModelView| {
        let counts = [
            model.hulls.len(),
            model.zones.len(),
            model.wheels.len(),
            model.parts.len(),
            model.panes.len(),
        ];
        let mut wheels = model
            .wheels
            .iter()
            .map(|it| [it.radius_m, it.radius_m, it.width_m]);
        let mut carriers = model.panes.iter().filter_map(|pane| pane.part);
        is_lattice(model.resolution)
            && counts.iter().all(|&count| count <= MAX_FITTINGS)
            && !model.hulls.is_empty()
            && model.hulls.iter().chain([&model.bounds]).all(is_body)
            && wheels.all(|size| is_size(size, MAX_MODEL_SIDE_M))
            && carriers.all(|part| usize::from(part) < model.parts.len())
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::replay::playback::encode;

    /// An empty record takes one byte, so a small file could otherwise fill gigabytes with them.
    #[test]
    fn zones_and_checkpoints_have_limits() {
        let has_zones = |count| {
            let body = Box3 {
                min: [0.0; 3],
                max: [1.0; 3],
            };
            let mut model = ModelView::default();
            (model.resolution, model.bounds, model.hulls) = ([4; 3], body, vec![body]);
            model.zones.resize(count, Default::default());
            decode_model(&encode(&model)).is_some()
        };
        assert!(has_zones(MAX_FITTINGS) && !has_zones(MAX_FITTINGS + 1));
        let has_checkpoints = |count| {
            let mut arena = ArenaView::default();
            arena.checkpoints.resize(count, Default::default());
            decode_arena(&encode(&arena)).is_some()
        };
        assert!(has_checkpoints(MAX_SCENERY) && !has_checkpoints(MAX_SCENERY + 1));
    }
}
