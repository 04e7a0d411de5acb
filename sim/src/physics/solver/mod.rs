//! The constraint solver: soft substeps with warm starting and a relax pass.
//!
//! Collision runs once a tick, and its geometry serves all substeps. Each substep applies the last one's
//! impulses again, corrects them once with a soft push against overlap, moves the bodies, and corrects
//! them once more without the push, so that separating adds no energy.

mod contact;
mod friction;
mod hitch;
mod row;
mod short;
mod tyre;

pub(crate) use contact::Contact;
pub(crate) use hitch::Hitch;
pub(crate) use tyre::{Strut, Tread, Tyre, TyreImpulses};

use self::row::{Pair, with_pair};
use super::body::{TOP_SPEED_MPS, TOP_SPIN_RADPS};
use super::movers::Motion;
use super::{GRAVITY_MPS2, Manifold, Mover, Movers, SUBSTEP_HZ, SUBSTEPS};
use crate::crush::Crumple;
use crate::math::{Fx, fx};

const IMPACT_PASSES: u8 = 4;

/// A contact that changes no speed by this much gives its neighbours no reason for another pass.
const SETTLED_MPS: Fx = fx!(0.002);

#[derive(Default)]
pub(crate) struct Solver {
    pub(crate) contacts: Vec<Contact>,
    /// The metal behind the points of crumpling contacts.
    pub(crate) crumples: Vec<Crumple>,
    pub(crate) tyres: Vec<Tyre>,
    pub(crate) hitches: Vec<Hitch>,
    /// The places of the contacts that are impacts.
    impacts: Vec<usize>,
}

impl Solver {
    pub(crate) fn clear(&mut self) {
        self.contacts.clear();
        self.crumples.clear();
        self.tyres.clear();
        self.hitches.clear();
    }

    /// Runs one tick. Contacts go last in each pass, since the last constraint solved is the best kept.
    pub(crate) fn solve(&mut self, movers: &mut Movers, manifolds: &[Manifold]) {
        self.impacts.clear();
        (self.impacts)
            .extend((0..self.contacts.len()).filter(|&place| self.contacts[place].is_impact));
        let (motions, hazards) = (&mut movers.motions[..], movers.hazards);
        for _ in 0..SUBSTEPS {
            motions[hazards..]
                .iter_mut()
                .for_each(|motion| motion.velocity.y -= GRAVITY_MPS2 / SUBSTEP_HZ);
            self.warm_start(motions);
            self.push(motions);
            for motion in motions.iter_mut() {
                motion.velocity = motion.velocity.capped(TOP_SPEED_MPS);
                motion.spin = motion.spin.capped(TOP_SPIN_RADPS);
                motion.shift += motion.velocity / SUBSTEP_HZ;
                motion.turn += motion.spin / SUBSTEP_HZ;
            }
            self.relax(motions, &movers.list, manifolds);
        }
    }

    fn warm_start(&self, motions: &mut [Motion]) {
        for tyre in &self.tyres {
            with_pair!(motions, tyre.ends, |pair| tyre.warm_start(pair));
        }
        for hitch in &self.hitches {
            with_pair!(motions, hitch.ends, |pair| hitch.warm_start(pair));
        }
        for contact in &self.contacts {
            with_pair!(motions, contact.ends, |pair| contact.warm_start(pair));
        }
    }

    fn push(&mut self, motions: &mut [Motion]) {
        for tyre in &mut self.tyres {
            with_pair!(motions, tyre.ends, |pair| tyre.solve(pair));
        }
        for hitch in &mut self.hitches {
            with_pair!(motions, hitch.ends, |pair| hitch.solve(pair));
        }
        self.solve_contacts(
            motions,
            #[inline(always)]
            |_, contact, pair, _| contact.solve(pair),
        );
    }

    fn relax(&mut self, motions: &mut [Motion], movers: &[Mover], manifolds: &[Manifold]) {
        for tyre in &mut self.tyres {
            with_pair!(motions, tyre.ends, |pair| tyre.relax(pair));
        }
        for hitch in &mut self.hitches {
            with_pair!(motions, hitch.ends, |pair| hitch.relax(pair));
        }
        self.solve_contacts(
            motions,
            #[inline(always)]
            |place, contact, pair, pass| contact.relax(pair, pass == 0, movers, &manifolds[place]),
        );
        for contact in &mut self.contacts {
            contact.end_substep(&mut self.crumples);
        }
    }

    /// Solves every contact once, and impacts some more. After one pass, whichever point comes first has
    /// taken more than its share of a hard stop: a box dropped flat would rock, and a crash would differ
    /// from its mirror image. Later passes skip an impact whose bodies the last one left as they were.
    #[inline(always)]
    fn solve_contacts(
        &mut self,
        motions: &mut [Motion],
        solve: impl Fn(usize, &mut Contact, &mut Pair<'_>, u8) -> Fx,
    ) {
        motions.iter_mut().for_each(|motion| motion.last_pass = 0);
        for (place, contact) in self.contacts.iter_mut().enumerate() {
            with_pair!(motions, contact.ends, |pair| {
                let change_mps = solve(place, contact, pair, 0);
                pair.ask_for_pass(change_mps > SETTLED_MPS, 1);
            });
        }
        for pass in 1..IMPACT_PASSES {
            for &place in &self.impacts {
                let contact = &mut self.contacts[place];
                with_pair!(motions, contact.ends, |pair| {
                    if pass <= pair.last_pass() {
                        let change_mps = solve(place, contact, pair, pass);
                        pair.ask_for_pass(change_mps > SETTLED_MPS, pass + 1);
                    }
                });
            }
        }
    }
}
