//! What a camera must stay out of: the arena and its props, other cars, and large loose pieces.

use bevy::math::bounding::{Aabb3d, BoundingVolume, RayCast3d};
use bevy::prelude::*;
use crumple_sim::view::{CarView, Frame, Stage};
use crumple_sim::{CarId, PropId, PropPhase};

use crate::motion::transform;
use crate::space::Space;

/// Bodies further than this from the watched car are beyond any boom.
const RANGE_M: f32 = 25.0;
/// The camera lets anything smaller fly by.
const LEAST_LOOSE_M: f32 = 0.5;

pub(super) struct Obstacles<'a> {
    space: &'a Space,
    bodies: Vec<Body>,
}

/// A box that moves.
struct Body {
    place: Isometry3d,
    bounds: Aabb3d,
    /// Whether it is part of a car, and so worth seeing over.
    hides: bool,
}

impl Body {
    /// How far along a ray its grown box begins: zero from inside.
    fn entry_m(&self, from: Vec3, direction: Dir3, limit_m: f32, margin_m: f32) -> Option<f32> {
        let from = self.place.inverse_transform_point(from);
        let ray = RayCast3d::new(from, self.place.rotation.inverse() * direction, limit_m);
        ray.aabb_intersection_at(&self.bounds.grow(Vec3A::splat(margin_m)))
    }

    fn is_within(&self, point: Vec3, margin_m: f32) -> bool {
        let point = self.place.inverse_transform_point(point);
        self.bounds.closest_point(point).distance(point) < margin_m
    }
}

impl<'a> Obstacles<'a> {
    pub(super) fn new(
        space: &'a Space,
        stage: &Stage,
        frame: &Frame,
        watched: &CarView,
        place_of: impl Fn(CarId) -> Option<Transform>,
    ) -> Self {
        let is_near =
            |at: [f32; 3]| Vec3::from(at).distance(watched.centre_of_mass.into()) < RANGE_M;
        let mut bodies = Vec::new();
        for car in &frame.cars {
            if car.id != watched.id
                && is_near(car.centre_of_mass)
                && let Some(place) = place_of(car.id)
            {
                bodies.extend(car.cells.iter().map(|cell| Body {
                    place: place.to_isometry(),
                    bounds: Aabb3d::from_point_cloud(
                        Isometry3d::IDENTITY,
                        [cell.min, cell.max].map(Vec3::from).into_iter(),
                    ),
                    hides: true,
                }));
            }
        }
        // The space has only the large props that are rooted.
        let props = (0..)
            .map(PropId)
            .zip(&stage.arena.props)
            .filter_map(|(id, mount)| {
                let pose = match frame.prop(id) {
                    Some(prop) if prop.phase == PropPhase::Destroyed => return None,
                    Some(prop) => prop.pose,
                    None => mount.pose,
                };
                Some((pose, stage.arena.kind_of(id)?.size))
            });
        let loose = frame.loose.iter().map(|loose| (loose.pose, loose.size));
        for (pose, size) in props.chain(loose) {
            let size = Vec3::from(size).abs();
            if is_near(pose.position) && size.max_element() > LEAST_LOOSE_M {
                bodies.push(Body {
                    place: transform(pose).to_isometry(),
                    bounds: Aabb3d::new(Vec3::ZERO, size / 2.0),
                    hides: false,
                });
            }
        }
        Self { space, bodies }
    }

    /// How far a ball can go along a ray before it meets the arena.
    pub(super) fn free_run_m(
        &self,
        from: Vec3,
        direction: Dir3,
        limit_m: f32,
        radius_m: f32,
    ) -> f32 {
        self.space.free_run(from, *direction, limit_m, radius_m)
    }

    /// How far one can see along a ray before a car is in the way. A car that it starts in is seen out of.
    pub(super) fn sight_m(&self, from: Vec3, direction: Dir3, limit_m: f32, margin_m: f32) -> f32 {
        let cars = self.bodies.iter().filter(|body| body.hides);
        cars.filter_map(|body| body.entry_m(from, direction, limit_m, margin_m))
            .filter(|&entry_m| entry_m > 0.0)
            .fold(limit_m, f32::min)
    }

    /// The furthest along a ray, up to `limit_m`, that a ball is in no body. Bodies may come between, as a
    /// camera that jumped in front of each passing car would be worse than a moment's blindness.
    pub(super) fn last_gap_m(
        &self,
        from: Vec3,
        direction: Dir3,
        limit_m: f32,
        radius_m: f32,
    ) -> f32 {
        let mut run_m = limit_m;
        // Each round puts it in front of one more body.
        for _ in 0..self.bodies.len() {
            let touched = self
                .bodies
                .iter()
                .filter(|body| body.is_within(from + direction * run_m, radius_m));
            let entries =
                touched.filter_map(|body| body.entry_m(from, direction, run_m, 1.01 * radius_m));
            match entries.reduce(f32::min) {
                Some(entry_m) if run_m > 0.0 => run_m = entry_m,
                _ => break,
            }
        }
        run_m
    }

    /// As near to `to` as a ball can get from `from`.
    pub(super) fn toward(&self, from: Vec3, to: Vec3, radius_m: f32) -> Vec3 {
        let Ok((direction, limit_m)) = Dir3::new_and_length(to - from) else {
            return from;
        };
        let run_m = self.free_run_m(from, direction, limit_m, radius_m);
        from + direction * self.last_gap_m(from, direction, run_m, radius_m)
    }
}
