//! The ground's mesh: the simulation's terrain, carried on over hills to the horizon.

use bevy::asset::RenderAssetUsages;
use bevy::mesh::{
    Indices, MeshVertexAttribute, PrimitiveTopology, VertexAttributeDescriptor, VertexFormat,
};
use bevy::prelude::*;
use crumple_sim::view::{ArenaView, TerrainView};

use super::Ground;
use super::surfaces::{KINDS, Kind};

const SHARES: [MeshVertexAttribute; 2] = [
    MeshVertexAttribute::new("FirstShares", 0x6372_756d_0011, VertexFormat::Float32x4),
    MeshVertexAttribute::new("LastShares", 0x6372_756d_0012, VertexFormat::Float32x4),
];
pub(super) const ATTRIBUTES: [VertexAttributeDescriptor; 4] = [
    Mesh::ATTRIBUTE_POSITION.at_shader_location(0),
    Mesh::ATTRIBUTE_NORMAL.at_shader_location(1),
    SHARES[0].at_shader_location(2),
    SHARES[1].at_shader_location(3),
];

/// Beyond the terrain each cell is this much wider than the last, out to this distance.
const SKIRT_GROWTH: f32 = 1.17;
const SKIRT_REACH_M: f32 = 5000.0;
/// Hills start this far beyond the terrain and take this far to reach their height.
const HILLS_START_M: f32 = 45.0;
const HILLS_RISE_M: f32 = 260.0;
/// How much each of five points in a row counts toward the surface at the middle one.
const BLUR: [f32; 5] = [0.07, 0.25, 0.36, 0.25, 0.07];

/// The ground as it is drawn: a grid, whose lists run along X first.
pub(super) struct Land {
    /// Half the size of the simulation's terrain. An endless plane has none.
    pub half_m: Option<Vec2>,
    /// Where the grid's lines are, along X and along Z.
    stops: [Vec<f32>; 2],
    heights_m: Vec<f32>,
    kinds: Vec<Kind>,
}

impl Land {
    /// An endless plane has no hills, as a car may go anywhere on it.
    pub(super) fn new(arena: &ArenaView, ground: &Ground, kinds: &[Kind], hills_m: f32) -> Self {
        let (points, spacing_m, surfaces) = match &arena.terrain {
            TerrainView::Heightfield {
                points,
                spacing_m,
                surfaces,
                ..
            } => (*points, *spacing_m, &surfaces[..]),
            TerrainView::Plane { surface, .. } => ([3, 3], 20.0, std::slice::from_ref(surface)),
            _ => ([3, 3], 20.0, &[0][..]),
        };
        let last = Vec2::from(points.map(f32::from)) - 1.0;
        let half_m = matches!(arena.terrain, TerrainView::Heightfield { .. })
            .then_some(last * spacing_m / 2.0);
        let kind = |at: Vec2| {
            let point = (at / spacing_m + last / 2.0)
                .round()
                .clamp(Vec2::ZERO, last);
            let index = point.y as usize * usize::from(points[0]) + point.x as usize;
            let surface = surfaces.get(index).or(surfaces.first());
            let kind = surface.and_then(|&surface| kinds.get(usize::from(surface)));
            kind.copied().unwrap_or(Kind::Gravel)
        };
        let height = |at| ground.height(at) + half_m.map_or(0.0, |half| hills_m * hill(at, half));
        let stops = points.map(|points| stops(points, spacing_m));
        Self {
            half_m,
            heights_m: places(&stops).map(height).collect(),
            kinds: places(&stops).map(kind).collect(),
            stops,
        }
    }

    /// The index of the first corner of the cell round a place, and how far across the cell the place is.
    fn cell(&self, at: Vec2) -> (usize, Vec2) {
        let [(column, x), (row, z)] = [0, 1].map(|axis| {
            let stops = &self.stops[axis];
            let next = stops.partition_point(|&stop| stop <= at[axis]);
            let next = next.clamp(1, stops.len() - 1);
            (
                next - 1,
                f32::inverse_lerp(stops[next - 1], stops[next], at[axis]),
            )
        });
        (row * self.stops[0].len() + column, vec2(x, z))
    }

    /// The point of the mesh's own triangles at (x, z), so that what is stood there never floats.
    pub(super) fn point(&self, at: Vec2) -> Vec3 {
        let ((first, past), width) = (self.cell(at), self.stops[0].len());
        let [near, right, left, far] =
            [0, 1, width, width + 1].map(|step| self.heights_m[first + step]);
        let height_m = if past.element_sum() <= 1.0 {
            near + (right - near) * past.x + (left - near) * past.y
        } else {
            far + (left - far) * (1.0 - past.x) + (right - far) * (1.0 - past.y)
        };
        vec3(at.x, height_m, at.y)
    }

    /// The slope across `reach_m` each way from a place.
    pub(super) fn normal(&self, at: Vec2, reach_m: f32) -> Vec3 {
        let fall = |way: Vec2| self.point(at - way * reach_m).y - self.point(at + way * reach_m).y;
        vec3(fall(Vec2::X), 2.0 * reach_m, fall(Vec2::Y)).normalize()
    }

    pub(super) fn kind(&self, at: Vec2) -> Kind {
        let (first, past) = self.cell(at);
        self.kinds
            [first + usize::from(past.x > 0.5) + usize::from(past.y > 0.5) * self.stops[0].len()]
    }

    pub(super) fn mesh(&self) -> Mesh {
        let positions: Vec<Vec3> = places(&self.stops)
            .zip(&self.heights_m)
            .map(|(at, &height_m)| vec3(at.x, height_m, at.y))
            .collect();
        let normal = |index: usize| {
            let [across, along] = [IVec2::X, IVec2::Y].map(|way| {
                positions[self.neighbour(index, way)] - positions[self.neighbour(index, -way)]
            });
            along.cross(across).normalize()
        };
        let normals: Vec<Vec3> = (0..positions.len()).map(normal).collect();
        let shares = self.shares();
        let four = |first: usize| -> Vec<Vec4> {
            let some = shares.iter().map(|all| Vec4::from_slice(&all[first..]));
            some.collect()
        };
        let [width, rows] = [0, 1].map(|axis| self.stops[axis].len() as u32);
        let indices = (0..rows - 1)
            .flat_map(|row| (0..width - 1).map(move |column| row * width + column))
            .flat_map(|first| [0, width, 1, 1, width, width + 1].map(|step| first + step));
        Mesh::new(
            PrimitiveTopology::TriangleList,
            RenderAssetUsages::RENDER_WORLD,
        )
        .with_inserted_attribute(Mesh::ATTRIBUTE_POSITION, positions)
        .with_inserted_attribute(Mesh::ATTRIBUTE_NORMAL, normals)
        .with_inserted_attribute(SHARES[0], four(0))
        .with_inserted_attribute(SHARES[1], four(4))
        .with_inserted_indices(Indices::U32(indices.collect()))
    }

    /// The point of the grid some steps from another, or the nearest to that on the rim.
    fn neighbour(&self, index: usize, steps: IVec2) -> usize {
        let (width, rows) = (self.stops[0].len(), self.stops[1].len());
        let column = (index % width).saturating_add_signed(steps.x as isize);
        let row = (index / width).saturating_add_signed(steps.y as isize);
        row.min(rows - 1) * width + column.min(width - 1)
    }

    /// The share of each kind of surface round each point. Blurring them rounds off the grid's steps.
    fn shares(&self) -> Vec<[f32; KINDS]> {
        let count = self.kinds.len();
        let (mut across, mut shares) = (vec![[0.0; KINDS]; count], vec![[0.0; KINDS]; count]);
        for (index, sum) in across.iter_mut().enumerate() {
            for (step, weight) in (-2..).zip(BLUR) {
                sum[self.kinds[self.neighbour(index, ivec2(step, 0))] as usize] += weight;
            }
        }
        for (index, sum) in shares.iter_mut().enumerate() {
            for (step, weight) in (-2..).zip(BLUR) {
                let row = &across[self.neighbour(index, ivec2(0, step))];
                for kind in 0..KINDS {
                    sum[kind] += row[kind] * weight;
                }
            }
        }
        shares
    }
}

fn places([columns, rows]: &[Vec<f32>; 2]) -> impl Iterator<Item = Vec2> {
    rows.iter()
        .flat_map(move |&z| columns.iter().map(move |&x| vec2(x, z)))
}

/// The height of the hills, from 0 to 1, round a terrain of this half size.
fn hill(at: Vec2, half_m: Vec2) -> f32 {
    let beyond_m = (at.abs() - half_m).max(Vec2::ZERO).length() - HILLS_START_M;
    if beyond_m <= 0.0 {
        return 0.0;
    }
    let wave = |x: f32, z: f32, phase: f32| (at.dot(vec2(x, z)) + phase).sin();
    let roll = 0.55
        + 0.3 * wave(0.009, 0.004, 1.0) * wave(-0.003, 0.011, 2.0)
        + 0.15 * wave(0.012, -0.01, 0.0);
    SmoothStepCurve.sample_clamped(beyond_m / HILLS_RISE_M) * roll
}

/// Where the grid's lines are along one axis.
fn stops(points: u16, spacing_m: f32) -> Vec<f32> {
    let half_m = f32::from(points - 1) * spacing_m / 2.0;
    let terrain = (0..points).map(|point| f32::from(point) * spacing_m - half_m);
    let widening = std::iter::successors(Some(4.0), |beyond_m| Some(beyond_m * SKIRT_GROWTH + 6.0));
    let skirt: Vec<f32> = widening
        .take_while(|&beyond_m| beyond_m < SKIRT_REACH_M)
        .map(|beyond_m| half_m + beyond_m)
        .collect();
    skirt
        .iter()
        .rev()
        .map(|stop| -stop)
        .chain(terrain)
        .chain(skirt.iter().copied())
        .collect()
}
