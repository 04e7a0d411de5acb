//! How far a point is from the arena's ground and solids: all that the tyres need to know.

use bevy::prelude::*;
use crumple_sim::view::{ArenaView, SolidView, TerrainView};

use crate::motion::transform;

/// The size that an endless plane is taken to have, for looking at it.
const PLANE_REACH_M: f32 = 50.0;

#[derive(Resource)]
pub(crate) struct Ground {
    terrain: TerrainView,
    solids: Vec<SolidView>,
}

impl Default for Ground {
    fn default() -> Self {
        Self {
            terrain: TerrainView::Plane {
                gradient: 0.0,
                surface: 0,
            },
            solids: Vec::new(),
        }
    }
}

impl Ground {
    pub(crate) fn new(arena: &ArenaView) -> Self {
        Self {
            terrain: arena.terrain.clone(),
            solids: arena.solids.clone(),
        }
    }

    /// How far the arena reaches from its middle.
    pub(crate) fn reach_m(&self) -> f32 {
        match self.terrain {
            TerrainView::Heightfield {
                points, spacing_m, ..
            } => f32::from(points[0].max(points[1]) - 1) * spacing_m / 2.0,
            _ => PLANE_REACH_M,
        }
    }

    /// The height of the terrain at (x, z).
    pub(crate) fn height(&self, at: Vec2) -> f32 {
        match &self.terrain {
            TerrainView::Heightfield {
                points,
                spacing_m,
                heights_m,
                ..
            } => {
                let last = Vec2::from(points.map(f32::from)) - 1.0;
                let grid = (at / *spacing_m + last / 2.0).clamp(Vec2::ZERO, last);
                let cell = grid.floor().min(last - 1.0);
                let (past, width) = (grid - cell, usize::from(points[0]));
                let along = |first: usize| heights_m[first].lerp(heights_m[first + 1], past.x);
                let first = cell.y as usize * width + cell.x as usize;
                along(first).lerp(along(first + width), past.y)
            }
            TerrainView::Plane { gradient, .. } => -gradient * at.y,
        }
    }

    /// The terrain, and those solids that may be within `radius_m` of a point.
    pub(crate) fn near(&self, point: Vec3, radius_m: f32) -> Nearby<'_> {
        let close = |solid: &&SolidView| {
            point.distance(solid.pose.position.into())
                < radius_m + Vec3::from(solid.size).length() / 2.0
        };
        Nearby {
            ground: self,
            solids: self.solids.iter().filter(close).collect(),
        }
    }
}

pub(crate) struct Nearby<'a> {
    ground: &'a Ground,
    solids: Vec<&'a SolidView>,
}

impl Nearby<'_> {
    /// The distance to the nearest solid, or down to the terrain. It is negative inside either.
    pub(crate) fn clearance(&self, point: Vec3) -> f32 {
        let above_m = point.y - self.ground.height(point.xz());
        self.solids
            .iter()
            .map(|solid| distance(solid, point))
            .fold(above_m, f32::min)
    }
}

fn distance(solid: &SolidView, point: Vec3) -> f32 {
    let place = transform(solid.pose);
    let local = place.rotation.inverse() * (point - place.translation);
    let half = Vec3::from(solid.size) / 2.0;
    let beyond = if solid.round {
        vec3(
            local.xz().length() - half.x,
            local.y.abs() - half.y,
            -half.x,
        )
    } else {
        local.abs() - half
    };
    beyond.max(Vec3::ZERO).length() + beyond.max_element().min(0.0)
}
