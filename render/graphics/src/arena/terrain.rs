//! The ground's mesh: the simulation's terrain, carried on to the horizon.

use bevy::asset::RenderAssetUsages;
use bevy::mesh::{
    Indices, MeshVertexAttribute, PrimitiveTopology, VertexAttributeDescriptor, VertexFormat,
};
use bevy::prelude::*;
use crumple_sim::view::{ArenaView, TerrainView};

use super::Ground;
use super::surfaces::{self, KINDS};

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
const SKIRT_GROWTH: f32 = 1.22;
const SKIRT_REACH_M: f32 = 6000.0;
/// Hills start this far beyond the terrain and take this far to reach their height.
const HILLS_START_M: f32 = 45.0;
const HILLS_RISE_M: f32 = 220.0;
/// A terrain with more cells a side than this is drawn coarser than it is.
const MAX_CELLS: u16 = 512;

/// The ground as it is drawn.
pub(super) struct Land<'a> {
    arena: &'a ArenaView,
    ground: &'a Ground,
    hills_m: f32,
}

impl<'a> Land<'a> {
    /// An endless plane has no hills, as a car may go anywhere on it.
    pub(super) fn new(arena: &'a ArenaView, ground: &'a Ground, hills_m: f32) -> Self {
        let bounded = matches!(arena.terrain, TerrainView::Heightfield { .. });
        Self {
            arena,
            ground,
            hills_m: if bounded { hills_m } else { 0.0 },
        }
    }

    pub(super) fn height(&self, at: Vec2) -> f32 {
        let beyond_m =
            at.length() - self.ground.reach_m() * std::f32::consts::SQRT_2 - HILLS_START_M;
        let rise = SmoothStepCurve.sample_clamped(beyond_m / HILLS_RISE_M);
        let wave = |x: f32, z: f32, phase: f32| (at.dot(vec2(x, z)) + phase).sin();
        let roll = 0.5
            + 0.3 * wave(0.011, 0.004, 1.0) * wave(-0.003, 0.013, 2.0)
            + 0.2 * wave(0.017, -0.014, 0.0);
        self.ground.height(at) + self.hills_m * rise * roll
    }

    pub(super) fn mesh(&self) -> Mesh {
        let (points, spacing_m) = match self.arena.terrain {
            TerrainView::Heightfield {
                points, spacing_m, ..
            } => (points, spacing_m),
            _ => ([3, 3], 20.0),
        };
        let [columns, rows] = points.map(|points| stops(points, spacing_m));
        let places: Vec<Vec2> = rows
            .iter()
            .flat_map(|&z| columns.iter().map(move |&x| vec2(x, z)))
            .collect();
        let positions: Vec<Vec3> = places
            .iter()
            .map(|&at| vec3(at.x, self.height(at), at.y))
            .collect();
        let normals: Vec<Vec3> = places
            .iter()
            .map(|&at| self.normal(at, spacing_m))
            .collect();
        let kinds: Vec<usize> = self
            .arena
            .surfaces
            .iter()
            .map(|name| surfaces::kind(name))
            .collect();
        let shares: Vec<[f32; KINDS]> = places.iter().map(|&at| self.shares(at, &kinds)).collect();

        let width = columns.len() as u32;
        let corners = (0..rows.len() as u32 - 1)
            .flat_map(|row| (0..width - 1).map(move |column| row * width + column));
        let indices = corners
            .flat_map(|first| [0, width, 1, 1, width, width + 1].map(|step| first + step))
            .collect();
        let four = |first: usize| {
            shares
                .iter()
                .map(|all| Vec4::from_slice(&all[first..]))
                .collect::<Vec<_>>()
        };
        Mesh::new(
            PrimitiveTopology::TriangleList,
            RenderAssetUsages::RENDER_WORLD,
        )
        .with_inserted_attribute(Mesh::ATTRIBUTE_POSITION, positions)
        .with_inserted_attribute(Mesh::ATTRIBUTE_NORMAL, normals)
        .with_inserted_attribute(SHARES[0], four(0))
        .with_inserted_attribute(SHARES[1], four(4))
        .with_inserted_indices(Indices::U32(indices))
    }

    fn normal(&self, at: Vec2, step_m: f32) -> Vec3 {
        let fall = |way: Vec2| self.height(at - way * step_m) - self.height(at + way * step_m);
        vec3(fall(Vec2::X), 2.0 * step_m, fall(Vec2::Y)).normalize()
    }

    /// The share of each kind of surface round a point. The neighbours count too, which rounds off the grid's steps.
    fn shares(&self, at: Vec2, kinds: &[usize]) -> [f32; KINDS] {
        let mut shares = [0.0; KINDS];
        for step in (-1..=1).flat_map(|x| (-1..=1).map(move |z| vec2(x as f32, z as f32))) {
            let surface = match &self.arena.terrain {
                TerrainView::Heightfield {
                    points,
                    spacing_m,
                    surfaces,
                    ..
                } => {
                    let last = Vec2::from(points.map(f32::from)) - 1.0;
                    let point = (at / *spacing_m + last / 2.0 + step)
                        .round()
                        .clamp(Vec2::ZERO, last);
                    surfaces[point.y as usize * usize::from(points[0]) + point.x as usize]
                }
                TerrainView::Plane { surface, .. } => *surface,
                _ => u8::MAX,
            };
            shares[kinds
                .get(usize::from(surface))
                .map_or(KINDS - 1, |&kind| kind)] += (2.0 - step.abs()).element_product() / 16.0;
        }
        shares
    }
}

/// Where the grid's lines are along one axis.
fn stops(points: u16, spacing_m: f32) -> Vec<f32> {
    let half_m = f32::from(points - 1) * spacing_m / 2.0;
    let cells = (points - 1).min(MAX_CELLS);
    let terrain =
        (0..=cells).map(|cell| (-half_m).lerp(half_m, f32::from(cell) / f32::from(cells)));
    let widening = std::iter::successors(Some(2.0), |beyond_m| Some(beyond_m * SKIRT_GROWTH + 2.0));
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
