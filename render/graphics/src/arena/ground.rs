//! How far a point is from the arena's ground and solids: all that the tyres need to know.

use bevy::prelude::*;
use crumple_sim::view::{ArenaView, Pose, SolidView, TerrainView};

use crate::motion::transform;

/// The size that an endless plane is taken to have, for looking at it.
const PLANE_REACH_M: f32 = 50.0;

#[derive(Resource, Default)]
pub(crate) struct Ground {
    terrain: TerrainView,
    solids: Vec<SolidView>,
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
            _ => 0.0,
        }
    }

    /// The terrain, and those solids that may be within `radius_m` of a point.
    pub(crate) fn near(&self, point: Vec3, radius_m: f32) -> Nearby<'_> {
        let mut nearby = Nearby {
            ground: self,
            around: (point, radius_m),
            solids: Vec::new(),
        };
        for solid in &self.solids {
            nearby.add(solid.pose, solid.size, solid.round);
        }
        nearby
    }
}

pub(crate) struct Nearby<'a> {
    ground: &'a Ground,
    around: (Vec3, f32),
    solids: Vec<Solid>,
}

impl Nearby<'_> {
    /// Adds a box, or a cylinder about its Y axis, if it is near enough.
    pub(crate) fn add(&mut self, pose: Pose, size: [f32; 3], round: bool) {
        let ((point, radius_m), half) = (self.around, Vec3::from(size) / 2.0);
        if point.distance(pose.position.into()) < radius_m + half.length() {
            let from_world = transform(pose).to_isometry().inverse();
            let solid = Solid {
                from_world,
                half,
                round,
            };
            self.solids
                .extend((solid.distance(point) < radius_m).then_some(solid));
        }
    }

    /// The distance to the nearest solid, or down to the terrain. It is negative inside either.
    pub(crate) fn clearance(&self, point: Vec3) -> f32 {
        let above_m = point.y - self.ground.height(point.xz());
        self.solids
            .iter()
            .map(|solid| solid.distance(point))
            .fold(above_m, f32::min)
    }
}

struct Solid {
    from_world: Isometry3d,
    half: Vec3,
    round: bool,
}

impl Solid {
    fn distance(&self, point: Vec3) -> f32 {
        let (local, half) = (self.from_world * point, self.half);
        let beyond = if self.round {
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
}
