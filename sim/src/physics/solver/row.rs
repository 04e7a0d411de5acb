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

/// A [`Lever`] at full precision, before the row's unit is known.
struct Response {
    arm: Vec3,
    shove: Vec3,
    turn: Vec3,
    /// This body's part of the row's.
    inverse_mass: Fx,
}

impl Response {
    /// To an impulse along a direction, with this arm about the body's centre.
    #[inline(always)]
    fn new(mover: &Mover, direction: Vec3, inverse_mass: Fx, arm: Vec3) -> Self {
        // The tensor is symmetric, so its transpose serves.
        let turn = mover.inverse_inertia.to_local(arm);
        Self {
            arm,
            shove: direction * inverse_mass,
            turn,
            inverse_mass: inverse_mass + arm.dot(turn),
        }
    }

    #[inline(always)]
    fn to_push(mover: &Mover, point: Vec3, direction: Vec3) -> Self {
        let arm = (point - mover.body.position).cross(direction);
        Self::new(mover, direction, mover.body.inverse_mass, arm)
    }

    #[inline(always)]
    fn reversed(self) -> Self {
        Self {
            arm: -self.arm,
            shove: -self.shove,
            turn: -self.turn,
            ..self
        }
    }

    #[inline(always)]
    fn lever(&self, unit: Unit) -> Lever {
        Lever {
            arm: Short::new(self.arm),
            shove: unit.measure(self.shove),
            turn: unit.measure(self.turn),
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
        let a = Response::to_push(joined.a, points[0], direction);
        match joined.b {
            None => Self::new(direction, a, None),
            Some(b) => Self::new(
                direction,
                a,
                Some(Response::to_push(b, points[1], direction)),
            ),
        }
    }

    /// Twists about an axis.
    #[inline(always)]
    pub(super) fn twist(joined: MoverPair<'_>, axis: Vec3) -> Self {
        let response = |mover| Response::new(mover, Vec3::ZERO, Fx::ZERO, axis);
        Self::new(Vec3::ZERO, response(joined.a), joined.b.map(response))
    }

    #[inline(always)]
    fn new(direction: Vec3, a: Response, b: Option<Response>) -> Self {
        let inverse_mass = a.inverse_mass + b.as_ref().map_or(Fx::ZERO, |b| b.inverse_mass);
        let unit = Unit::above(inverse_mass);
        let lever_b = match b {
            Some(b) => b.reversed().lever(unit),
            None => Lever::default(),
        };
        Self {
            direction: Short::new(direction),
            levers: [a.lever(unit), lever_b],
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
