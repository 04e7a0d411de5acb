//! One direction of one constraint: the piece that contacts, tyres and hitches are all made of.

use crate::math::{Fx, Vec3, fx, ratio};
use crate::physics::movers::{Motion, Mover};
use crate::physics::{Ends, Movers, SUBSTEP_HZ};

/// Overlap is pushed out no faster than this.
const FASTEST_PUSH_MPS: Fx = fx!(1.5);

/// A constraint's give, as a spring of angular frequency w and damping ratio z at substep h.
///
/// With a = 2z + hw: the rate is w / a, and the mass is scaled by hwa / (1 + hwa).
#[derive(Clone, Copy)]
pub(super) struct Softness {
    rate_hz: Fx,
    mass_scale: Fx,
}

impl Softness {
    /// 40 Hz, damping ratio 8.
    pub(super) const CONTACT: Self = Self {
        rate_hz: fx!(14.743),
        mass_scale: fx!(0.94695),
    };
    /// 60 Hz, damping ratio 2.
    pub(super) const JOINT: Self = Self {
        rate_hz: fx!(67.673),
        mass_scale: fx!(0.89744),
    };
}

/// How one body turns under a row's impulse.
#[derive(Clone, Copy, Default)]
struct Lever {
    arm: Vec3,
    response: Vec3,
}

impl Lever {
    #[inline(always)]
    fn new(mover: &Mover, arm: Vec3) -> Self {
        // The tensor is symmetric, so its transpose serves.
        Self {
            arm,
            response: mover.inverse_inertia.to_local(arm),
        }
    }
}

/// A positive impulse pushes A along the direction, and B against it.
#[derive(Clone, Copy)]
pub(super) struct Row {
    pub(super) direction: Vec3,
    levers: [Lever; 2],
    /// The change of speed that a unit impulse makes.
    pub(super) inverse_mass: Fx,
}

impl Row {
    /// Pushes A at `points[0]` and B at `points[1]`.
    #[inline]
    pub(super) fn push(movers: &Movers, ends: Ends, points: [Vec3; 2], direction: Vec3) -> Self {
        Self::new(movers, ends, direction, |end, mover| {
            (points[end] - mover.body.position).cross(direction)
        })
    }

    /// Twists about an axis.
    #[inline]
    pub(super) fn twist(movers: &Movers, ends: Ends, axis: Vec3) -> Self {
        Self::new(movers, ends, Vec3::ZERO, |_, _| axis)
    }

    #[inline(always)]
    fn new(
        movers: &Movers,
        ends: Ends,
        direction: Vec3,
        arm: impl Fn(usize, &Mover) -> Vec3,
    ) -> Self {
        let mut row = Self {
            direction,
            levers: Default::default(),
            inverse_mass: Fx::ZERO,
        };
        let mut add = |end: usize, index: usize| {
            let mover = movers.get(index);
            let lever = Lever::new(mover, arm(end, mover));
            let linear = if direction == Vec3::ZERO {
                Fx::ZERO
            } else {
                mover.body.inverse_mass
            };
            row.inverse_mass += linear + lever.arm.dot(lever.response);
            row.levers[end] = lever;
        };
        add(0, ends.a);
        if let Some(b) = ends.b {
            add(1, b);
        }
        row
    }

    pub(super) fn mass(&self) -> Fx {
        ratio(Fx::ONE, self.inverse_mass)
    }
}

/// The motions at the ends of a constraint.
pub(super) struct Pair<'a> {
    a: &'a mut Motion,
    b: Option<&'a mut Motion>,
}

#[inline(always)]
pub(super) fn with_pair(motions: &mut [Motion], ends: Ends, work: impl FnOnce(&mut Pair<'_>)) {
    let mut pair = match ends.b {
        None => Pair {
            a: &mut motions[ends.a],
            b: None,
        },
        Some(b) => {
            let [a, b] = motions
                .get_disjoint_mut([ends.a, b])
                .expect("a constraint joins two bodies");
            Pair { a, b: Some(b) }
        }
    };
    work(&mut pair);
}

impl Pair<'_> {
    /// How fast A moves along a row, seen from B.
    #[inline(always)]
    pub(super) fn speed(&self, row: &Row) -> Fx {
        self.along(row, |motion| (motion.velocity, motion.spin))
    }

    /// How far A has moved along a row since the tick began, seen from B.
    #[inline(always)]
    pub(super) fn travel(&self, row: &Row) -> Fx {
        self.along(row, |motion| (motion.shift, motion.turn))
    }

    #[inline(always)]
    fn along(&self, row: &Row, rates: impl Fn(&Motion) -> (Vec3, Vec3)) -> Fx {
        let (linear, angular) = rates(self.a);
        let turning = angular.dot(row.levers[0].arm);
        match self.b.as_deref().map(rates) {
            None => linear.dot(row.direction) + turning,
            Some((other, other_angular)) => {
                (linear - other).dot(row.direction) + turning - other_angular.dot(row.levers[1].arm)
            }
        }
    }

    #[inline(always)]
    pub(super) fn apply(&mut self, row: &Row, impulse: Fx) {
        if impulse != Fx::ZERO {
            self.a.velocity += row.direction * (impulse * self.a.inverse_mass);
            self.a.spin += row.levers[0].response * impulse;
            if let Some(b) = &mut self.b {
                b.velocity -= row.direction * (impulse * b.inverse_mass);
                b.spin -= row.levers[1].response * impulse;
            }
        }
    }

    /// Changes a row's accumulated impulse to a new value.
    #[inline(always)]
    pub(super) fn correct(&mut self, row: &Row, accumulated: &mut Fx, wanted: Fx) {
        self.apply(row, wanted - *accumulated);
        *accumulated = wanted;
    }
}

/// A row's state, for working out its next impulse.
#[derive(Clone, Copy)]
pub(super) struct Trial {
    pub(super) impulse: Fx,
    pub(super) mass: Fx,
    pub(super) speed_mps: Fx,
}

impl Trial {
    /// The impulse that brings the speed to a target.
    #[inline(always)]
    pub(super) fn rigid(self, target_mps: Fx) -> Fx {
        self.impulse + self.mass * (target_mps - self.speed_mps)
    }

    /// The impulse of a stiff spring that closes an error.
    #[inline(always)]
    pub(super) fn soft(self, error_m: Fx, softness: Softness) -> Fx {
        let push_mps = (-error_m * softness.rate_hz).clamp(-FASTEST_PUSH_MPS, FASTEST_PUSH_MPS);
        self.rigid(push_mps) * softness.mass_scale
    }

    /// The impulse that keeps a gap from closing past zero. With `push`, overlap is also eased out.
    #[inline(always)]
    pub(super) fn one_sided(self, gap_m: Fx, push: bool) -> Fx {
        let impulse = if gap_m > Fx::ZERO {
            self.rigid(-gap_m * SUBSTEP_HZ)
        } else if push {
            self.soft(gap_m, Softness::CONTACT)
        } else {
            self.rigid(Fx::ZERO)
        };
        impulse.max(Fx::ZERO)
    }
}

/// An impulse, kept to a size. `clamp` would panic if a crafted state made that size wrap below zero.
#[inline(always)]
pub(super) fn within(impulse: Fx, most: Fx) -> Fx {
    impulse.min(most).max(-most)
}

/// An impulse in a plane, shortened to a friction circle.
#[inline(always)]
pub(super) fn within_circle([x, y]: [Fx; 2], radius: Fx) -> [Fx; 2] {
    let capped = Vec3::new(x, y, Fx::ZERO).capped(radius);
    [capped.x, capped.y]
}
