//! A ball joint between a trailer and its tow car.

use super::row::{MoverPair, Pair, Row, Softness, Trial};
use crate::math::{Fx, Vec3};
use crate::physics::{Ends, Movers};

pub(crate) struct Hitch {
    pub(crate) ends: Ends,
    rows: [(Row, Fx); 3],
    error_m: Vec3,
    /// On A, in the last substep.
    pub(crate) impulse: Vec3,
    /// The sum over the tick.
    pub(crate) total_impulse: Vec3,
}

impl Hitch {
    /// Holds a point of A to a point of B.
    pub(crate) fn new(movers: &Movers, ends: Ends, points: [Vec3; 2], impulse: Vec3) -> Self {
        // Along A's own axes the rows hardly disturb each other, and no heading is special.
        let basis = movers.get(ends.a).basis;
        let rows = basis
            .0
            .map(|axis| Row::push(MoverPair::at(&movers.list, ends), points, axis))
            .map(|row| (row, row.mass()));
        Self {
            ends,
            rows,
            error_m: basis.to_local(points[0] - points[1]),
            impulse,
            total_impulse: Vec3::ZERO,
        }
    }

    pub(super) fn warm_start(&self, pair: &mut Pair<'_>) {
        (0..3).for_each(|axis| pair.apply(&self.rows[axis].0, self.impulse[axis]));
    }

    pub(super) fn solve(&mut self, pair: &mut Pair<'_>) {
        self.correct(pair, |trial, error_m| trial.soft(error_m, Softness::JOINT));
    }

    pub(super) fn relax(&mut self, pair: &mut Pair<'_>) {
        self.correct(pair, |trial, _| trial.rigid(Fx::ZERO));
        self.total_impulse += self.impulse;
    }

    fn correct(&mut self, pair: &mut Pair<'_>, wanted: impl Fn(Trial, Fx) -> Fx) {
        for (axis, (row, mass)) in self.rows.iter().enumerate() {
            let trial = Trial {
                impulse: self.impulse[axis],
                mass: *mass,
                speed_mps: pair.speed(row),
            };
            let wanted = wanted(trial, self.error_m[axis] + pair.travel(row));
            pair.correct(row, &mut self.impulse[axis], wanted);
        }
    }
}
