//! The one Rapier world. It computes in floats, so it holds only what no other machine need agree with: debris
//! in flight, and the shapes that keep the camera out of walls.

use bevy::platform::collections::HashMap;
use bevy::prelude::*;
use crumple_sim::ContentHash;
use crumple_sim::view::{ArenaView, SolidView, TerrainView};
use rapier3d::parry::query::{ShapeCastOptions, cast_shapes};
use rapier3d::parry::utils::Array2;
use rapier3d::prelude::{
    Ball, ColliderBuilder, Cuboid, Group, HeightFieldFlags, InteractionGroups, PhysicsWorld, Pose,
    QueryFilter, RigidBodyBuilder, RigidBodyHandle, Rotation, SharedShape, Vector,
};

use crate::mesh::bits;
use crate::motion::{Mover, transform};
use crate::{Feed, Step};

/// Debris meets the arena and not other debris: what rests loses its collision, and would leave a heap afloat.
const DEBRIS: InteractionGroups = InteractionGroups::all()
    .with_memberships(Group::GROUP_2)
    .with_filter(Group::GROUP_1);
/// Debris rests this far above the ground, as the ground is drawn a little differently than it collides.
const SKIN_M: f32 = 0.012;
const RESTING_MPS: f32 = 0.12;
const RESTING_RADPS: f32 = 0.6;

pub(crate) fn plugin(app: &mut App) {
    app.init_resource::<Space>()
        .add_systems(PostUpdate, build_space.in_set(Step::Build));
}

#[derive(Resource, Default)]
pub(crate) struct Space {
    arena: Option<ContentHash>,
    world: PhysicsWorld,
    /// The place and size of boxes that only the camera minds. They may break or move, so no debris lies on them.
    obstacles: HashMap<Mover, (Transform, Vec3)>,
}

/// How a piece of debris starts its flight.
#[derive(Clone)]
pub(crate) struct Launch {
    pub hull: Hull,
    pub place: Transform,
    pub velocity_mps: Vec3,
    pub spin_radps: Vec3,
}

/// A convex shape, which is cheap to clone.
#[derive(Clone)]
pub(crate) struct Hull(SharedShape);

/// A body in flight.
#[derive(Clone, Copy)]
pub(crate) struct Body(RigidBodyHandle);

impl Hull {
    /// The hull of points about the origin. Points that enclose nothing get a thin box.
    pub(crate) fn around(points: impl Iterator<Item = Vec3>) -> Self {
        let mut points: Vec<Vec3> = points.collect();
        points.sort_unstable_by_key(|&point| bits(point));
        points.dedup();
        let points: Vec<Vector> = points.into_iter().map(vector).collect();
        let reach = |reach: Vector, point: &Vector| reach.max(point.abs());
        let half = points.iter().fold(Vector::splat(0.002), reach);
        let hull = SharedShape::convex_hull(&points)
            .filter(|hull| hull.mass_properties(1.0).mass() > 1e-9);
        Self(hull.unwrap_or_else(|| SharedShape::cuboid(half.x, half.y, half.z)))
    }
}

impl Space {
    pub(crate) fn new(arena: &ArenaView) -> Self {
        let mut world = PhysicsWorld::new();
        // Anything as thin as a shard counts as fast, and would be swept in every step. Its soft prediction is enough.
        world.integration_parameters.max_ccd_substeps = 0;
        for collider in arena
            .solids
            .iter()
            .map(solid)
            .chain([terrain(&arena.terrain)])
        {
            world.insert_collider(collider.friction(0.8), None);
        }
        // Queries see a collider only after a step.
        world.step();
        Self {
            arena: Some(arena.hash),
            world,
            obstacles: default(),
        }
    }

    /// How far a ball can go along a direction, up to `limit_m`. One that starts too close may still move away.
    pub(crate) fn free_run(&self, from: Vec3, direction: Vec3, limit_m: f32, radius_m: f32) -> f32 {
        let (start, way) = (Pose::from_translation(vector(from)), vector(direction));
        let (ball, fixed) = (Ball::new(radius_m), QueryFilter::only_fixed());
        let options = ShapeCastOptions {
            stop_at_penetration: false,
            ..ShapeCastOptions::with_max_time_of_impact(limit_m)
        };
        let on_arena = self.world.cast_shape(&start, way, &ball, options, fixed);
        let in_reach = |(place, size): &&(Transform, Vec3)| {
            place.translation.distance(from) < limit_m + radius_m + size.length() / 2.0
        };
        let on_obstacle = |&(place, size): &(Transform, Vec3)| {
            let (place, shape) = (pose(place), Cuboid::new(vector(size / 2.0)));
            cast_shapes(&place, Vector::ZERO, &shape, &start, way, &ball, options).ok()?
        };
        let on_obstacles = self
            .obstacles
            .values()
            .filter(in_reach)
            .filter_map(on_obstacle);
        on_obstacles
            .chain(on_arena.map(|(_, hit)| hit))
            .map(|hit| hit.time_of_impact)
            .fold(limit_m, f32::min)
    }

    /// Says where a thing that the camera should stay out of is and how large, or that it is gone.
    pub(crate) fn set_obstacle(&mut self, mover: Mover, bounds: Option<(Transform, Vec3)>) {
        match bounds {
            Some(bounds) => self.obstacles.insert(mover, bounds),
            None => self.obstacles.remove(&mover),
        };
    }

    pub(crate) fn launch(&mut self, launch: &Launch) -> Body {
        let body = RigidBodyBuilder::dynamic()
            .pose(pose(launch.place))
            .linvel(vector(launch.velocity_mps))
            .angvel(vector(launch.spin_radps))
            .linear_damping(0.35)
            .angular_damping(0.9)
            .soft_ccd_prediction(0.5);
        let collider = ColliderBuilder::new(launch.hull.0.clone())
            .mass(1.0)
            .friction(0.9)
            .restitution(0.35)
            .contact_skin(SKIN_M)
            .collision_groups(DEBRIS);
        Body(self.world.insert(body, collider).0)
    }

    /// Moves every body on by one tick.
    pub(crate) fn step(&mut self) {
        self.world.step();
    }

    /// Where a body is, and whether it is all but still.
    pub(crate) fn find(&self, Body(handle): Body) -> Option<(Transform, bool)> {
        let body = self.world.bodies.get(handle)?;
        let Pose {
            translation,
            rotation,
            ..
        } = *body.position();
        let place = Transform::from_translation(translation.to_array().into())
            .with_rotation(Quat::from_array(rotation.to_array()));
        let still = body.linvel().length() < RESTING_MPS && body.angvel().length() < RESTING_RADPS;
        place.is_finite().then_some((place, still))
    }

    pub(crate) fn remove(&mut self, Body(handle): Body) {
        self.world.remove_body(handle);
    }

    pub(crate) fn body_count(&self) -> usize {
        self.world.bodies.len()
    }
}

pub(crate) fn build_space(feed: Res<Feed>, mut space: ResMut<Space>) {
    if let Some(stage) = feed.stage()
        && space.arena != Some(stage.arena.hash)
    {
        *space = Space::new(&stage.arena);
    }
}

fn terrain(terrain: &TerrainView) -> ColliderBuilder {
    match terrain {
        TerrainView::Heightfield {
            points,
            spacing_m,
            heights_m,
            ..
        } => {
            let [along_x, along_z] = points.map(usize::from);
            let heights = Array2::from_fn(along_z, along_x, |z, x| heights_m[z * along_x + x]);
            let [width_m, depth_m] = points.map(|points| f32::from(points - 1) * spacing_m);
            let scale = Vector::new(width_m, 1.0, depth_m);
            ColliderBuilder::heightfield_with_flags(
                heights,
                scale,
                HeightFieldFlags::FIX_INTERNAL_EDGES,
            )
        }
        TerrainView::Plane { gradient, .. } => {
            let up = Vector::new(0.0, 1.0, *gradient).normalize();
            ColliderBuilder::new(SharedShape::halfspace(up))
        }
        _ => ColliderBuilder::new(SharedShape::halfspace(Vector::Y)),
    }
}

fn solid(solid: &SolidView) -> ColliderBuilder {
    let [x, y, z] = solid.size.map(|side| side / 2.0);
    let shape = if solid.round {
        ColliderBuilder::cylinder(y, x)
    } else {
        ColliderBuilder::cuboid(x, y, z)
    };
    shape.position(pose(transform(solid.pose)))
}

// Rapier and Bevy use different versions of the same vector library.
fn vector(vector: Vec3) -> Vector {
    vector.to_array().into()
}

fn pose(place: Transform) -> Pose {
    let rotation = Rotation::from_array(place.rotation.to_array());
    Pose::from_parts(vector(place.translation), rotation)
}

#[cfg(test)]
mod tests {
    use crumple_assets::{Scenario, load_arena};
    use crumple_sim::Content;
    use crumple_sim::view::Stage;

    use super::*;
    use crate::arena::Ground;

    #[test]
    fn a_ball_stops_at_walls_and_obstacles_and_may_leave_one_that_it_touches() {
        let text = "ticks = 1\n[[wall]]\nat = [0, -10]\nsize = [30, 3, 1]\n";
        let scenario = Scenario::parse("wall", text).unwrap();
        let mut space = Space::new(&Stage::new(scenario.content()).arena);
        let run_cm = |space: &Space, z: f32, way: Vec3| {
            (space.free_run(vec3(0.0, 2.0, z), way, 20.0, 0.5) * 100.0).round()
        };
        assert_eq!(run_cm(&space, 0.0, Vec3::NEG_Z), 900.0);
        assert_eq!(run_cm(&space, 0.0, Vec3::NEG_Y), 150.0);
        assert_eq!(run_cm(&space, -9.2, Vec3::NEG_Z), 0.0);
        assert_eq!(run_cm(&space, -9.2, Vec3::Z), 2000.0);

        let block = (Transform::from_xyz(0.0, 2.0, 5.0), Vec3::splat(2.0));
        space.set_obstacle(Mover::Hazard(0), Some(block));
        assert_eq!(run_cm(&space, 0.0, Vec3::Z), 350.0);
        space.set_obstacle(Mover::Hazard(0), None);
        assert_eq!(run_cm(&space, 0.0, Vec3::Z), 2000.0);
    }

    #[test]
    fn its_terrain_is_the_arenas() {
        for name in crumple_assets::stock_arenas() {
            let mut arena = Stage::new(&Content::new(load_arena(name).unwrap())).arena;
            arena.solids.clear();
            let (space, ground) = (Space::new(&arena), Ground::new(&arena));
            for turn in 0..40 {
                let at = Vec2::from_angle(turn as f32) * turn as f32;
                let run_m = space.free_run(vec3(at.x, 30.0, at.y), Vec3::NEG_Y, 60.0, 0.02);
                assert!(
                    (30.0 - run_m - ground.height(at)).abs() < 0.15,
                    "{name} at {at}"
                );
            }
        }
    }
}
