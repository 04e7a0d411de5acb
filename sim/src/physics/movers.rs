//! The bodies that are awake in this tick, and their way back to sleep.

use super::body::{TOP_SPEED_MPS, TOP_SPIN_RADPS};
use super::{Bodies, Body};
use crate::BodyId;
use crate::math::{Fx, Mat3, Vec3};

/// An awake body or a hazard, as it was at the start of the tick.
#[derive(Clone, Copy)]
pub(crate) struct Mover {
    /// A hazard has none.
    pub(crate) id: Option<BodyId>,
    pub(crate) body: Body,
    pub(crate) basis: Mat3,
    pub(crate) swing_mps: Fx,
    pub(super) inverse_inertia: Mat3,
    /// A mover of the same island with an index no higher; the lowest is its own.
    island: usize,
}

/// What the solver changes, packed apart from what it only reads.
#[derive(Clone, Copy, Default)]
pub(super) struct Motion {
    pub(super) velocity: Vec3,
    pub(super) spin: Vec3,
    /// Movement since the start of the tick.
    pub(super) shift: Vec3,
    pub(super) turn: Vec3,
    /// The last pass over the contacts that may yet change it.
    pub(super) last_pass: u8,
}

/// The movers at the two ends of a constraint. The second is absent for the ground or a solid.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Ends {
    pub(crate) a: usize,
    pub(crate) b: Option<usize>,
}

#[derive(Default)]
pub(crate) struct Movers {
    /// Hazards come first, so that hazard N is mover N.
    pub(super) list: Vec<Mover>,
    pub(super) hazards: usize,
    pub(super) motions: Vec<Motion>,
    index_by_body: Vec<Option<u16>>,
    /// By island: whether any of it is still moving.
    restless: Vec<bool>,
}

impl Movers {
    pub(crate) fn begin(&mut self, bodies: &Bodies, hazards: impl Iterator<Item = Body>) {
        for id in self.list.drain(..).filter_map(|mover| mover.id) {
            self.index_by_body[usize::from(id.0)] = None;
        }
        self.motions.clear();
        self.index_by_body.resize(bodies.capacity(), None);
        hazards.for_each(|hazard| self.push(None, &hazard));
        self.hazards = self.list.len();
        for id in bodies.awake() {
            self.wake(bodies, id);
        }
    }

    pub(crate) fn len(&self) -> usize {
        self.list.len()
    }

    #[inline]
    pub(crate) fn get(&self, index: usize) -> &Mover {
        &self.list[index]
    }

    #[inline]
    pub(crate) fn index_of(&self, id: BodyId) -> Option<usize> {
        self.index_by_body[usize::from(id.0)].map(usize::from)
    }

    /// A body's index among the movers, adding it at the end if it slept.
    #[inline]
    pub(crate) fn wake(&mut self, bodies: &Bodies, id: BodyId) -> usize {
        self.index_of(id).unwrap_or_else(|| {
            let index = self.list.len();
            self.push(Some(id), bodies.get(id));
            self.index_by_body[usize::from(id.0)] = Some(index as u16);
            index
        })
    }

    fn push(&mut self, id: Option<BodyId>, body: &Body) {
        let (index, basis) = (self.list.len(), body.rotation.basis());
        self.list.resize_with(index + 1, || Mover {
            id,
            body: *body,
            basis,
            swing_mps: body.swing_mps(),
            inverse_inertia: basis.tensor(body.inverse_inertia),
            island: index,
        });
        if body.asleep {
            self.list[index].body.wake();
        }
        self.motions.push(Motion {
            velocity: body.velocity,
            spin: body.spin,
            ..Motion::default()
        });
    }

    /// A mover's velocity as the solver has it now.
    pub(crate) fn velocity(&self, index: usize) -> Vec3 {
        self.motions[index].velocity
    }

    pub(crate) fn change_velocity(&mut self, index: usize, by: Vec3) {
        self.motions[index].velocity += by;
    }

    /// Has two movers sleep together or not at all.
    pub(crate) fn link(&mut self, ends: Ends) {
        if let Some(b) = ends.b.filter(|&b| b >= self.hazards) {
            let (a, b) = (self.island_of(ends.a), self.island_of(b));
            self.list[a.max(b)].island = a.min(b);
        }
    }

    fn island_of(&self, mut index: usize) -> usize {
        while self.list[index].island != index {
            index = self.list[index].island;
        }
        index
    }

    /// Writes the solver's results to the bodies, and puts each island that has come to rest to sleep.
    pub(crate) fn finish(&mut self, bodies: &mut Bodies) {
        self.restless.clear();
        self.restless.resize(self.list.len(), false);
        for index in self.hazards..self.list.len() {
            self.list[index].island = self.list[self.list[index].island].island;
            let (mover, motion) = (&mut self.list[index], &self.motions[index]);
            // The shift shows a push out of overlap, which leaves no velocity behind.
            let moved_mps = motion
                .velocity
                .length()
                .max(motion.shift.length() * super::TICK_HZ);
            let speed_mps = moved_mps.max(mover.swing_mps / 2);
            mover.body.drowse = mover
                .body
                .drowse
                .after(speed_mps, &mover.body, &mover.basis);
            self.restless[mover.island] |= !mover.body.drowse.is_enough();
        }
        for (mover, motion) in self.list.iter().zip(&self.motions) {
            let Some(id) = mover.id else { continue };
            let mut body = Body {
                velocity: motion.velocity.capped(TOP_SPEED_MPS),
                spin: motion.spin.capped(TOP_SPIN_RADPS),
                ..mover.body
            };
            body.advance(&mover.basis, motion.shift, motion.turn);
            if !self.restless[mover.island] {
                (body.velocity, body.spin, body.asleep) = (Vec3::ZERO, Vec3::ZERO, true);
            }
            bodies.set(id, &body);
        }
    }
}
