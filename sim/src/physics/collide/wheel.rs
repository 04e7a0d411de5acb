//! Lowers a wheel onto a collider.

use super::Collider;
use crate::math::{Bounds, Fx, Vec3, fx};
use crate::physics::SLOP_M;

/// Newton's method is exact on a face in one step, and within the slop on an edge in three.
const STEPS: usize = 4;

/// A tyre pushes no more sideways than this against what it stands on; steeper is a wall.
const LEAST_UPRIGHT: Fx = fx!(0.45);

impl Collider<'_> {
    /// Lowers a ball from `from` along `down`, and gives the distance and the normal where it lands.
    ///
    /// A ball rolls over a kerb's edge as a tyre does, where a ray would meet it as a step.
    pub(crate) fn lower_ball(
        &self,
        from: Vec3,
        down: Vec3,
        radius_m: Fx,
        furthest_m: Fx,
    ) -> Option<(Fx, Vec3)> {
        let from = self.local(from);
        let is_in_range =
            |bounds: &Bounds| !(from - bounds.nearest(from)).is_longer_than(radius_m + furthest_m);
        if self.round || !is_in_range(&self.outline) {
            return None;
        }
        let down = self.basis.to_local(down);
        let landing = |bounds: &Bounds| {
            let (mut distance_m, mut normal) = (Fx::ZERO, -down);
            for _ in 0..STEPS {
                let centre = from + down * distance_m;
                let offset = centre - bounds.nearest(centre);
                normal = offset.direction()?;
                let (gap_m, rate) = (offset.dot(normal) - radius_m, -normal.dot(down));
                distance_m += gap_m / Some(rate).filter(|&rate| rate > LEAST_UPRIGHT)?;
                if distance_m < Fx::ZERO || distance_m > furthest_m {
                    return None;
                }
                if gap_m < SLOP_M {
                    break;
                }
            }
            Some((distance_m, normal))
        };
        let cells = self
            .cells()
            .iter()
            .map(|cell| &cell.bounds)
            .filter(|bounds| is_in_range(bounds));
        let (distance_m, normal) = cells
            .filter_map(landing)
            .min_by_key(|&(distance_m, _)| distance_m)?;
        Some((distance_m, self.basis.to_world(normal)))
    }
}
