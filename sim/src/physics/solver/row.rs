//! One direction of one constraint: the piece that contacts, tyres and hitches are all made of.

use super::short::{Short, Total, Unit};
use crate::math::{Fx, Vec3, fx, inverse};
use crate::physics::movers::{Motion, Mover};
use crate::physics::{Ends, SUBSTEP_HZ};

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

/// One body's part in a row.
#[derive(Clone, Copy, Default)]
struct Lever {
    arm: Short,
    /// The changes of velocity and of spin that an impulse makes, in the row's unit.
    shove: Short,
    turn: Short,
}

impl Lever {
    #[inline(always)]
    fn new(unit: Unit, arm: Vec3, shove: Vec3, turn: Vec3) -> Self {
        Self {
            arm: Short::new(arm),
            shove: unit.measure(shove),
            turn: unit.measure(turn),
        }
    }
}

/// The bodies at the ends of a constraint, as they began the tick.
#[derive(Clone, Copy)]
pub(super) struct MoverPair<'a> {
    a: &'a Mover,
    b: Option<&'a Mover>,
}

impl<'a> MoverPair<'a> {
    #[inline(always)]
    pub(super) fn at(movers: &'a [Mover], ends: Ends) -> Self {
        Self {
            a: &movers[ends.a],
            b: ends.b.map(|b| &movers[b]),
        }
    }
}

/// A positive impulse pushes A along the direction, and B against it.
#[derive(Clone, Copy)]
pub(super) struct Row {
    direction: Short,
    /// B's is negated.
    levers: [Lever; 2],
    /// The change of speed that a unit impulse makes.
    pub(super) inverse_mass: Fx,
    /// About as much. Counted in this, the levers of a bus and of a bottle are alike in size.
    unit: Fx,
}

impl Row {
    /// Pushes A at `points[0]` and B at `points[1]`.
    #[inline(always)]
    pub(super) fn push(joined: MoverPair<'_>, points: [Vec3; 2], direction: Vec3) -> Self {
        Self::new(
            joined,
            direction,
            #[inline(always)]
            |end, mover| {
                let arm = (points[end] - mover.body.position).cross(direction);
                (mover.body.inverse_mass, arm)
            },
        )
    }

    /// Twists about an axis.
    #[inline(always)]
    pub(super) fn twist(joined: MoverPair<'_>, axis: Vec3) -> Self {
        Self::new(joined, Vec3::ZERO, |_, _| (Fx::ZERO, axis))
    }

    /// `grip` gives an end's inverse mass along the row, and its arm.
    #[inline(always)]
    fn new(
        joined: MoverPair<'_>,
        direction: Vec3,
        grip: impl Fn(usize, &Mover) -> (Fx, Vec3),
    ) -> Self {
        let (linear, arm) = grip(0, joined.a);
        // The tensor is symmetric, so its transpose serves.
        let turn = joined.a.inverse_inertia.to_local(arm);
        let (shove, inverse_mass) = (direction * linear, linear + arm.dot(turn));
        let Some(b) = joined.b else {
            let unit = Unit::above(inverse_mass);
            return Self {
                direction: Short::new(direction),
                levers: [Lever::new(unit, arm, shove, turn), Lever::default()],
                inverse_mass,
                unit: unit.size(),
            };
        };
        let (linear_b, arm_b) = grip(1, b);
        let turn_b = b.inverse_inertia.to_local(arm_b);
        let inverse_mass = inverse_mass + linear_b + arm_b.dot(turn_b);
        let unit = Unit::above(inverse_mass);
        Self {
            direction: Short::new(direction),
            levers: [
                Lever::new(unit, arm, shove, turn),
                Lever::new(unit, -arm_b, -(direction * linear_b), -turn_b),
            ],
            inverse_mass,
            unit: unit.size(),
        }
    }

    pub(super) fn direction(&self) -> Vec3 {
        self.direction.widened()
    }

    pub(super) fn mass(&self) -> Fx {
        inverse(self.inverse_mass)
    }
}

/// The motions at the ends of a constraint.
pub(super) struct Pair<'a> {
    a: &'a mut Motion,
    b: Option<&'a mut Motion>,
}

/// Does some work on a constraint's motions. It is compiled twice, so that no row asks whether there is a B.
macro_rules! with_pair {
    ($motions:expr, $ends:expr, |$pair:ident| $work:expr) => {
        match $ends.b {
            None => {
                let $pair = &mut Pair::alone($motions, $ends.a);
                $work
            }
            Some(b) => {
                let $pair = &mut Pair::both($motions, [$ends.a, b]);
                $work
            }
        }
    };
}
pub(super) use with_pair;

impl<'a> Pair<'a> {
    #[inline(always)]
    pub(super) fn alone(motions: &'a mut [Motion], a: usize) -> Self {
        Self {
            a: &mut motions[a],
            b: None,
        }
    }

    #[inline(always)]
    pub(super) fn both(motions: &'a mut [Motion], ends: [usize; 2]) -> Self {
        let [a, b] = motions
            .get_disjoint_mut(ends)
            .expect("a constraint joins two bodies");
        Self { a, b: Some(b) }
    }

    /// The last pass that either body has a need of.
    #[inline(always)]
    pub(super) fn last_pass(&self) -> u8 {
        self.a
            .last_pass
            .max(self.b.as_ref().map_or(0, |b| b.last_pass))
    }

    #[inline(always)]
    pub(super) fn ask_for_pass(&mut self, is_needed: bool, pass: u8) {
        let pass = u8::from(is_needed) * pass;
        self.a.last_pass = self.a.last_pass.max(pass);
        if let Some(b) = &mut self.b {
            b.last_pass = b.last_pass.max(pass);
        }
    }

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
        let turning = Total::default().plus(row.levers[0].arm, angular);
        let total = match self.b.as_deref().map(rates) {
            None => turning.plus(row.direction, linear),
            Some((other, other_angular)) => {
                (turning.plus(row.direction, linear - other)).plus(row.levers[1].arm, other_angular)
            }
        };
        total.value()
    }

    #[inline(always)]
    pub(super) fn apply(&mut self, row: &Row, impulse: Fx) {
        if impulse != Fx::ZERO {
            let units = impulse * row.unit;
            self.a.velocity += row.levers[0].shove.times(units);
            self.a.spin += row.levers[0].turn.times(units);
            if let Some(b) = &mut self.b {
                b.velocity += row.levers[1].shove.times(units);
                b.spin += row.levers[1].turn.times(units);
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
        let impulse = if push && gap_m <= Fx::ZERO {
            self.soft(gap_m, Softness::CONTACT)
        } else {
            self.rigid(-gap_m.max(Fx::ZERO) * SUBSTEP_HZ)
        };
        impulse.max(Fx::ZERO)
    }
}

/// An impulse in a plane, shortened to a friction circle.
#[inline(always)]
pub(super) fn within_circle([x, y]: [Fx; 2], radius: Fx) -> [Fx; 2] {
    let capped = Vec3::new(x, y, Fx::ZERO).capped(radius);
    [capped.x, capped.y]
}
