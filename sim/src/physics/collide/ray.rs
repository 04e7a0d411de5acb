//! Casts a ray at a collider.

use super::Collider;
use crate::math::{Bounds, Face, Fx, Vec3, ratio, sqrt};

/// The part of a line that lies inside a convex shape, as distances along it.
#[derive(Clone, Copy)]
struct Crossing {
    enter_m: Fx,
    leave_m: Fx,
    /// Where it enters.
    normal: Vec3,
}

impl Collider<'_> {
    /// The distance and the normal at which a ray first enters. A ray that starts inside does not.
    pub(crate) fn cast(&self, from: Vec3, direction: Vec3) -> Option<(Fx, Vec3)> {
        let (from, direction) = (self.local(from), self.basis.to_local(direction));
        let crossings = self.cells().iter().enumerate().filter_map(|(index, cell)| {
            let through_box = Crossing::of_box(&cell.bounds, from, direction)?;
            match self.round {
                true => Some((
                    index,
                    through_box.within_radius(cell.bounds.max.x, from, direction)?,
                )),
                false => Some((index, through_box)),
            }
        });
        let (
            cell,
            Crossing {
                enter_m, normal, ..
            },
        ) = crossings
            .filter(|(_, crossing)| crossing.leave_m >= Fx::ZERO)
            .min_by_key(|(_, crossing)| crossing.enter_m)
            .filter(|(_, first)| first.enter_m >= Fx::ZERO)?;
        // A cell follows its face's mean depth. The skin lies deeper in a dent, and stands out beside one.
        let relief_m = self.relief(cell, || (from + direction * enter_m, normal));
        let distance_m = enter_m + relief_m * normal.dot(direction);
        Some((distance_m.max(Fx::ZERO), self.basis.to_world(normal)))
    }
}

impl Crossing {
    fn of_box(bounds: &Bounds, from: Vec3, direction: Vec3) -> Option<Self> {
        let mut slabs = [None; 3];
        for (axis, slab) in slabs.iter_mut().enumerate() {
            let [low, high] = [bounds.min, bounds.max].map(|corner| corner[axis] - from[axis]);
            if direction[axis] != Fx::ZERO {
                let [low_m, high_m] = [low, high].map(|gap| ratio(gap, direction[axis]));
                *slab = Some(Self {
                    enter_m: low_m.min(high_m),
                    leave_m: low_m.max(high_m),
                    normal: Face::on(axis, -direction).normal(),
                });
            } else if low > Fx::ZERO || high < Fx::ZERO {
                return None;
            }
        }
        let mut slabs = slabs.into_iter().flatten();
        let first = slabs.next()?;
        slabs.try_fold(first, Self::shared_with)
    }

    /// What is left of it within an endless upright cylinder about the origin.
    fn within_radius(self, radius_m: Fx, from: Vec3, direction: Vec3) -> Option<Self> {
        let (from, drift) = (from.level(), direction.level());
        let Some(across) = drift.direction() else {
            return (!from.is_longer_than(radius_m)).then_some(self);
        };
        let nearest_m = -from.dot(across);
        let miss_m = Some((from + across * nearest_m).length()).filter(|&it| it <= radius_m)?;
        let half_chord_m = sqrt(radius_m * radius_m - miss_m * miss_m);
        let entry = from + across * (nearest_m - half_chord_m);
        self.shared_with(Self {
            enter_m: ratio(nearest_m - half_chord_m, drift.length()),
            leave_m: ratio(nearest_m + half_chord_m, drift.length()),
            normal: entry.direction()?,
        })
    }

    fn shared_with(self, other: Self) -> Option<Self> {
        let later = std::cmp::max_by_key(self, other, |crossing| crossing.enter_m);
        let leave_m = self.leave_m.min(other.leave_m);
        (later.enter_m <= leave_m).then_some(Self { leave_m, ..later })
    }
}
