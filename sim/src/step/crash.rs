//! Decides which contacts crumple, and tells the solver how strong their metal is.
//!
//! Most contacts are rigid, which is cheap and leaves no mark. A pair crumples from when it meets fast
//! enough to dent, or has pressed hard for a while, until its metal stops giving way.

use serde::{Deserialize, Serialize};

use super::{Pair, Scratch};
use crate::crush::{Crumple, Metal, Profile};
use crate::math::{Fx, Vec3, fx, ratio};
use crate::physics::{GRAVITY_MPS2, Manifold, ManifoldPoint, Mover, PairKey, TICK_HZ};
use crate::state::{Crushable, World};
use crate::{CarId, Content};

/// Rebound is this share of the impact speed, up to what the metal's give can store.
const REBOUND_SHARE: Fx = fx!(0.25);
const GIVE_RETURNED: Fx = fx!(0.65);

/// A force of this many times a car's weight, for more than this many ticks, starts to crush it.
const STRAINING_WEIGHTS: Fx = fx!(1.5);
const STRAINING_TICKS: u8 = 4;

/// It crumples on for this long after its metal last gave way, to let it rebound.
const CALM_TICKS: u8 = 1;

/// What a pair with a lattice in it remembers from tick to tick.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Crash {
    pub(super) pair: PairKey,
    phase: Phase,
    rebound_mps: Fx,
    /// How much of the closing speed was the first body's.
    pub(super) first_share: Fx,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
enum Phase {
    Straining { ticks: u8 },
    Crumpling { calm_ticks: u8 },
}

/// A car, or a prop that dents, at one end of a pair.
#[derive(Clone, Copy)]
pub(super) struct Party<'a> {
    pub(super) end: usize,
    pub(super) owner: Crushable,
    pub(super) profile: &'a Profile,
    pub(super) mover: &'a Mover,
    /// Its change of speed over the closing speed.
    pub(super) recoil: Fx,
}

impl Party<'_> {
    pub(super) fn car(&self) -> Option<CarId> {
        self.mover.body.car()
    }

    /// A contact point on it, and the direction out of it, in body space.
    pub(super) fn locate(&self, manifold: &Manifold, point: &ManifoldPoint) -> (Vec3, Vec3) {
        let (at, outward) = if self.end == 0 {
            (point.on_a, -manifold.normal)
        } else {
            (point.on_b, manifold.normal)
        };
        (
            self.mover.basis.to_local(at - self.mover.body.position),
            self.mover.basis.to_local(outward),
        )
    }
}

impl Crash {
    pub(super) fn is_crumpling(&self) -> bool {
        matches!(self.phase, Phase::Crumpling { .. })
    }

    /// Whether a list from outside is in order, and within the limits.
    pub(crate) fn are_valid(crashes: &[Self]) -> bool {
        crashes.is_sorted_by(|a, b| a.pair < b.pair) && crashes.iter().all(Self::is_valid)
    }

    fn is_valid(&self) -> bool {
        (Fx::ZERO..=fx!(20)).contains(&self.rebound_mps)
            && (Fx::ZERO..=Fx::ONE).contains(&self.first_share)
    }

    /// What to remember after a tick in which the pair took `impulse`.
    pub(super) fn after(
        pair: &Pair,
        parties: &[Option<Party<'_>>; 2],
        impulse: Fx,
        is_yielding: bool,
    ) -> Option<Self> {
        let lightest = parties
            .iter()
            .flatten()
            .map(|party| party.mover.body.inverse_mass)
            .max()?;
        let is_straining = impulse * lightest > GRAVITY_MPS2 * STRAINING_WEIGHTS / TICK_HZ;
        let slow = Self {
            pair: pair.key,
            phase: Phase::Straining { ticks: 0 },
            rebound_mps: Fx::ZERO,
            first_share: fx!(0.5),
        };
        let crash = pair.crash.unwrap_or(slow);
        let phase = match crash.phase {
            Phase::Crumpling { .. } if is_yielding => Phase::Crumpling { calm_ticks: 0 },
            Phase::Crumpling { calm_ticks } if calm_ticks < CALM_TICKS => Phase::Crumpling {
                calm_ticks: calm_ticks + 1,
            },
            Phase::Straining { ticks } if is_straining && ticks < STRAINING_TICKS => {
                Phase::Straining { ticks: ticks + 1 }
            }
            Phase::Straining { .. } if is_straining => Phase::Crumpling { calm_ticks: 0 },
            _ => return None,
        };
        Some(Self { phase, ..crash })
    }
}

impl Scratch {
    pub(super) fn crash_of(&self, content: &Content, world: &World, pair: &Pair) -> Option<Crash> {
        let parties = parties(content, world, &self.movers, pair);
        let is_own_rig = matches!(parties.map(|party| party?.car()), [Some(a), Some(b)] if is_hitched(world, a, b));
        let is_own_piece = pair.ends.b.is_some_and(|b| {
            let [a, b] = [pair.ends.a, b].map(|index| &self.movers.get(index).body);
            a.came_off(b) || b.came_off(a)
        });
        if is_own_rig || is_own_piece || parties.iter().all(Option::is_none) {
            return None;
        }
        let known = world
            .crashes
            .binary_search_by_key(&pair.key, |crash| crash.pair);
        let before = known.ok().map(|index| world.crashes[index]);
        if before.is_some_and(|crash| crash.is_crumpling()) {
            return before;
        }
        let manifolds = self.manifolds[pair.manifolds.clone()].iter();
        let points = manifolds
            .flat_map(|manifold| manifold.points.iter().map(move |point| (manifold, point)));
        let Some((manifold, point)) = points
            .filter(|(_, point)| point.is_due())
            .max_by_key(|(_, point)| point.closing_mps)
        else {
            return before;
        };
        let thresholds = || {
            parties
                .iter()
                .flatten()
                .map(|party| (party.recoil, party.profile.min_delta_v_mps))
        };
        if thresholds().all(|(recoil, least_mps)| point.closing_mps * recoil <= least_mps) {
            return before;
        }
        let stored_mps = thresholds().map(|(_, least_mps)| least_mps).sum::<Fx>() * GIVE_RETURNED;
        let own_mps = -self
            .movers
            .get(pair.ends.a)
            .body
            .velocity_at(point.on_a)
            .dot(manifold.normal);
        Some(Crash {
            pair: pair.key,
            phase: Phase::Crumpling { calm_ticks: 0 },
            rebound_mps: (point.closing_mps * REBOUND_SHARE).min(stored_mps),
            first_share: ratio(own_mps, point.closing_mps).clamp(Fx::ZERO, Fx::ONE),
        })
    }

    /// Gives each point of a pair's contacts the metal that lies behind it.
    pub(super) fn let_crumple(&mut self, content: &Content, world: &World, pair: &Pair) {
        const LEAST_AREA_M2: Fx = fx!(0.002);
        let parties = parties(content, world, &self.movers, pair);
        let denting = || parties.iter().flatten().filter(|party| party.profile.dents);
        let give_m: Fx = denting().map(|party| party.profile.give_m()).sum();
        let manifolds = &self.manifolds[pair.manifolds.clone()];
        let area_of = |manifold: &Manifold| manifold.point_area_m2.max(LEAST_AREA_M2);
        let touching = |manifold: &Manifold| {
            manifold
                .points
                .iter()
                .filter(|point| point.is_due())
                .count() as i64
        };
        let pressed_m2: Fx = manifolds
            .iter()
            .map(|manifold| area_of(manifold) * touching(manifold))
            .sum();
        let Self { solver, .. } = self;
        for (manifold, contact) in manifolds
            .iter()
            .zip(&mut solver.contacts[pair.manifolds.clone()])
        {
            let first = solver.crumples.len();
            solver.crumples.extend(manifold.points.iter().map(|point| {
                Crumple(parties.map(|party| {
                    let (party, leftover_m) =
                        (party?, (-point.separation_m - give_m).max(Fx::ZERO));
                    let ((at, outward), skin) = (
                        party.locate(manifold, point),
                        world.skin_of(party.owner, party.profile),
                    );
                    let dragged_in = ratio(
                        skin.profile.smallest_patch_m2(outward),
                        pressed_m2.max(area_of(manifold)),
                    );
                    let area_m2 = area_of(manifold) * dragged_in.max(Fx::ONE);
                    Metal::new(
                        skin,
                        manifold.cells[party.end].into(),
                        at,
                        outward,
                        area_m2,
                        leftover_m,
                    )
                }))
            }));
            let rebound_mps = pair.crash.map_or(Fx::ZERO, |crash| crash.rebound_mps);
            contact.let_crumple(&solver.crumples, first, give_m, rebound_mps);
        }
    }
}

fn is_hitched(world: &World, a: CarId, b: CarId) -> bool {
    world.cars[a].trailer == Some(b) || world.cars[b].trailer == Some(a)
}

pub(super) fn parties<'a>(
    content: &'a Content,
    world: &World,
    movers: &'a crate::physics::Movers,
    pair: &Pair,
) -> [Option<Party<'a>>; 2] {
    let ends = [Some(pair.ends.a), pair.ends.b].map(|index| index.map(|index| movers.get(index)));
    [0, 1].map(|end| {
        let mover = ends[end]?;
        let (owner, profile) = world.crushable(content, &mover.body)?;
        let together: Fx = ends
            .iter()
            .flatten()
            .map(|mover| mover.body.inverse_mass)
            .sum();
        let recoil = ratio(mover.body.inverse_mass, together);
        Some(Party {
            end,
            owner,
            profile,
            mover,
            recoil,
        })
    })
}
