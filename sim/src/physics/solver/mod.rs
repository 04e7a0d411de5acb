//! The constraint solver: soft substeps with warm starting and a relax pass.
//!
//! Collision runs once a tick, and its geometry serves all substeps. Each substep applies the last one's
//! impulses again, corrects them once with a soft push against overlap, moves the bodies, and corrects
//! them once more without the push, so that separating adds no energy.

mod contact;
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
use super::{GRAVITY_MPS2, Movers, SUBSTEP_HZ, SUBSTEPS};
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
}

impl Solver {
    pub(crate) fn clear(&mut self) {
        self.contacts.clear();
        self.crumples.clear();
        self.tyres.clear();
        self.hitches.clear();
    }

    /// Runs one tick. Contacts go last in each pass, since the last constraint solved is the best kept.
    pub(crate) fn solve(&mut self, movers: &mut Movers) {
        let Self {
            contacts,
            crumples,
            tyres,
            hitches,
        } = self;
        let (motions, hazards) = (&mut movers.motions[..], movers.hazards);
        for _ in 0..SUBSTEPS {
            motions[hazards..]
                .iter_mut()
                .for_each(|motion| motion.velocity.y -= GRAVITY_MPS2 / SUBSTEP_HZ);
            tyres
                .iter()
                .for_each(|tyre| with_pair(motions, tyre.ends, |pair| tyre.warm_start(pair)));
            hitches
                .iter()
                .for_each(|hitch| with_pair(motions, hitch.ends, |pair| hitch.warm_start(pair)));
            contacts.iter().for_each(|contact| {
                with_pair(motions, contact.ends, |pair| contact.warm_start(pair))
            });

            tyres
                .iter_mut()
                .for_each(|tyre| with_pair(motions, tyre.ends, |pair| tyre.solve(pair)));
            hitches
                .iter_mut()
                .for_each(|hitch| with_pair(motions, hitch.ends, |pair| hitch.solve(pair)));
            solve_contacts(contacts, motions, Contact::solve);

            for motion in motions.iter_mut() {
                motion.velocity = motion.velocity.capped(TOP_SPEED_MPS);
                motion.spin = motion.spin.capped(TOP_SPIN_RADPS);
                motion.shift += motion.velocity / SUBSTEP_HZ;
                motion.turn += motion.spin / SUBSTEP_HZ;
            }

            tyres
                .iter_mut()
                .for_each(|tyre| with_pair(motions, tyre.ends, |pair| tyre.relax(pair)));
            hitches
                .iter_mut()
                .for_each(|hitch| with_pair(motions, hitch.ends, |pair| hitch.relax(pair)));
            contacts
                .iter_mut()
                .for_each(|contact| with_pair(motions, contact.ends, |pair| contact.follow(pair)));
            solve_contacts(contacts, motions, Contact::relax);
            contacts
                .iter_mut()
                .for_each(|contact| contact.end_substep(crumples));
        }
    }
}

/// Solves every contact once, and impacts some more. After one pass, whichever point comes first has
/// taken more than its share of a hard stop: a box dropped flat would rock, and a crash would differ
/// from its mirror image. Later passes skip an impact whose bodies the last one left as they were.
#[inline(always)]
fn solve_contacts(
    contacts: &mut [Contact],
    motions: &mut [Motion],
    solve: impl Fn(&mut Contact, &mut Pair<'_>) -> Fx,
) {
    motions.iter_mut().for_each(|motion| motion.last_pass = 0);
    for pass in 0..IMPACT_PASSES {
        for contact in contacts
            .iter_mut()
            .filter(|contact| pass == 0 || contact.is_impact)
        {
            with_pair(motions, contact.ends, |pair| {
                if pass <= pair.last_pass() && solve(contact, pair) > SETTLED_MPS {
                    pair.ask_for_pass(pass + 1);
                }
            });
        }
    }
}
