//! The shape of a race: a ring of gates, with straight legs between them.

use crate::Arena;
use crate::definition::Checkpoint;
use crate::math::{Fx, Vec3};

/// An arena's checkpoints, which are never none. Everything here is seen from above, at height zero.
#[derive(Clone, Copy)]
pub(crate) struct Course<'a>(&'a [Checkpoint]);

/// A checkpoint, with the legs that meet at it.
#[derive(Clone, Copy)]
pub(crate) struct Gate {
    pub(crate) centre: Vec3,
    pub(crate) radius_m: Fx,
    pub(crate) way_in: Leg,
    pub(crate) way_out: Leg,
}

#[derive(Clone, Copy)]
pub(crate) struct Leg {
    pub(crate) direction: Vec3,
    pub(crate) length_m: Fx,
}

impl<'a> Course<'a> {
    pub(crate) fn of(arena: &'a Arena) -> Option<Self> {
        let checkpoints = &arena.data().definition.checkpoints;
        (!checkpoints.is_empty()).then_some(Self(checkpoints))
    }

    pub(crate) fn gates_in_a_lap(self) -> u32 {
        self.0.len() as u32
    }

    /// The checkpoint that a car must pass after it has passed this many.
    pub(crate) fn index(self, passed: u32) -> u8 {
        (passed % self.gates_in_a_lap()) as u8
    }

    pub(crate) fn centre(self, passed: u32) -> Vec3 {
        Vec3::on_plan(self.0[usize::from(self.index(passed))].at)
    }

    pub(crate) fn gate(self, passed: u32) -> Gate {
        let index = u32::from(self.index(passed));
        let [before, centre, after] =
            [self.gates_in_a_lap() - 1, 0, 1].map(|step| self.centre(index + step));
        Gate {
            centre,
            radius_m: self.0[index as usize].radius,
            way_in: Leg::new(centre - before),
            way_out: Leg::new(after - centre),
        }
    }

    /// The place that lies this far back along the course from a gate, and the way that it runs there.
    pub(super) fn behind(self, passed: u32, mut distance_m: Fx) -> (Vec3, Vec3) {
        let mut index = u32::from(self.index(passed));
        loop {
            let Gate { centre, way_in, .. } = self.gate(index);
            if distance_m <= way_in.length_m {
                return (centre - way_in.direction * distance_m, way_in.direction);
            }
            // It ends, because an arena's checkpoints are some way apart.
            distance_m -= way_in.length_m;
            index += self.gates_in_a_lap() - 1;
        }
    }
}

impl Gate {
    /// The way through it.
    pub(crate) fn forward(&self) -> Vec3 {
        let both = self.way_in.direction + self.way_out.direction;
        both.direction().unwrap_or(self.way_in.direction)
    }

    /// Whether a place is within reach of it, and over its line.
    pub(super) fn is_passed_at(&self, position: Vec3) -> bool {
        let offset = position.level() - self.centre;
        !offset.is_longer_than(self.radius_m) && offset.dot(self.forward()) >= Fx::ZERO
    }
}

impl Leg {
    fn new(span: Vec3) -> Self {
        Self {
            direction: span.direction().unwrap_or(-Vec3::Z),
            length_m: span.length(),
        }
    }
}
