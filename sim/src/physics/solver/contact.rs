//! A contact: up to four points that push, one friction anchor between them, and metal that may yield.

use arrayvec::ArrayVec;

use super::friction::Friction;
use super::row::{MoverPair, Pair, Row, Trial};
use crate::crush::Crumple;
use crate::math::{Fx, Vec3, fx};
use crate::physics::{
    Ends, Manifold, ManifoldPoint, Mover, Movers, NEAR_M, PairKey, SUBSTEP_HZ, Touch,
};

const IMPACT_MPS: Fx = fx!(1.5);

pub(crate) struct Contact {
    pub(crate) ends: Ends,
    pub(crate) points: ArrayVec<ContactPoint, 4>,
    /// Whether it stops something within this tick, and so has no good impulses to start from.
    pub(super) is_impact: bool,
    coefficient: Fx,
    /// Made when the contact first bears a load, or recalls one. A third of them never do.
    friction: Option<Friction>,
    crumpling: Option<Crumpling>,
    /// The most impulse that each point may pass on in a substep.
    strongest: Option<Fx>,
}

pub(crate) struct ContactPoint {
    row: Row,
    mass: Fx,
    /// The separation at the start of the tick, plus what has become dent since.
    base_m: Fx,
    pub(crate) separation_m: Fx,
    impulse: Fx,
    /// The separation at the start of the substep.
    before_m: Fx,
    /// The most impulse that the metal passes on in a substep, and how far it can yet go.
    limit: Option<(Fx, Fx)>,
    /// Whether the metal was giving way in the last substep.
    pub(crate) is_at_limit: bool,
    /// The sum over the tick.
    pub(crate) total_impulse: Fx,
    /// As the last substep left it.
    pub(crate) closing_mps: Fx,
    /// Its index in the manifold.
    pub(crate) index: u8,
}

#[derive(Clone, Copy)]
struct Crumpling {
    /// Where its points' metal begins in the solver's list.
    first: usize,
    give_m: Fx,
    rebound_mps: Fx,
}

impl Contact {
    /// Adds a contact to a list, in place, since it is large. With `whole`, it keeps even the points that
    /// cannot touch: they give a dent its outline.
    pub(crate) fn add<'a>(
        list: &'a mut Vec<Self>,
        movers: &Movers,
        ends: Ends,
        manifold: &Manifold,
        friction: Fx,
        whole: bool,
    ) -> &'a mut Self {
        let is_fast = |point: &ManifoldPoint| point.closing_mps > IMPACT_MPS && point.is_due();
        let is_impact = whole || manifold.points.iter().any(is_fast);
        let place = list.len();
        list.resize_with(place + 1, || Self {
            ends,
            points: ArrayVec::new(),
            is_impact,
            coefficient: friction,
            friction: None,
            crumpling: None,
            strongest: None,
        });
        let (contact, joined) = (&mut list[place], MoverPair::at(&movers.list, ends));
        for (index, point) in (0..).zip(&manifold.points) {
            if whole || point.separation_m < manifold.margin_m {
                let row = Row::push(joined, [place_of(point, ends); 2], manifold.normal);
                contact.points.push(ContactPoint {
                    mass: row.mass(),
                    row,
                    base_m: point.separation_m,
                    separation_m: point.separation_m,
                    impulse: Fx::ZERO,
                    before_m: point.separation_m,
                    limit: None,
                    is_at_limit: false,
                    total_impulse: Fx::ZERO,
                    closing_mps: point.closing_mps,
                    index,
                });
            }
        }
        contact
    }

    #[inline(never)]
    fn start_friction(&mut self, movers: &[Mover], manifold: &Manifold) -> &mut Friction {
        let mut places = ArrayVec::new();
        for point in &self.points {
            let point = &manifold.points[usize::from(point.index)];
            places.push((place_of(point, self.ends), point.separation_m));
        }
        let origin = place_of(&manifold.points[0], self.ends);
        let joined = MoverPair::at(movers, self.ends);
        self.friction
            .insert(Friction::new(joined, manifold.normal, origin, &places))
    }

    /// Limits each point's force. Two things that nothing can stop would otherwise build it without end.
    pub(crate) fn limit_force(&mut self, force_n: Fx) {
        self.strongest = Some(force_n / SUBSTEP_HZ);
    }

    /// Limits each point's force by its metal, which lies in `crumples` from `first` on.
    pub(crate) fn let_crumple(
        &mut self,
        crumples: &[Crumple],
        first: usize,
        give_m: Fx,
        rebound_mps: Fx,
    ) {
        self.crumpling = Some(Crumpling {
            first,
            give_m,
            rebound_mps,
        });
        for (point, crumple) in self.points.iter_mut().zip(&crumples[first..]) {
            point.limit = impulse_limit(crumple);
        }
    }

    /// The metal behind each point, if the contact crumples.
    pub(crate) fn crumples<'a>(&self, all: &'a [Crumple]) -> &'a [Crumple] {
        self.crumpling.map_or(&[], |crumpling| {
            &all[crumpling.first..][..self.points.len()]
        })
    }

    /// Starts from the last tick's impulses. What no longer has a point is shared among the new ones.
    pub(crate) fn recall(&mut self, movers: &Movers, manifold: &Manifold, before: &[Touch]) {
        let is_same = |touch: &&Touch| touch.cells == manifold.cells && touch.axis == manifold.axis;
        let Some(touch) = before.iter().find(is_same) else {
            return;
        };
        let mut spare: Fx = touch.points.iter().map(|&(_, impulse)| impulse).sum();
        let mut newcomers = ArrayVec::<&mut ContactPoint, 4>::new();
        for point in self
            .points
            .iter_mut()
            .filter(|point| point.separation_m < NEAR_M)
        {
            let feature = manifold.points[usize::from(point.index)].feature;
            match touch.points.iter().find(|(old, _)| *old == feature) {
                Some(&(_, impulse)) => (point.impulse, spare) = (impulse, spare - impulse),
                None => newcomers.push(point),
            }
        }
        let share = spare.max(Fx::ZERO) / newcomers.len().max(1) as i64;
        newcomers
            .into_iter()
            .for_each(|point| point.impulse = share);
        self.start_friction(&movers.list, manifold).recall(touch);
    }

    /// What the next tick should start from, if the contact carries anything.
    pub(crate) fn touch(&self, pair: PairKey, manifold: &Manifold) -> Option<Touch> {
        let friction = self.friction.as_ref()?;
        let feature = |point: &ContactPoint| manifold.points[usize::from(point.index)].feature;
        self.points
            .iter()
            .any(|point| point.total_impulse > Fx::ZERO)
            .then(|| Touch {
                pair,
                cells: manifold.cells,
                axis: manifold.axis,
                crumpling: self.crumpling.is_some(),
                points: self
                    .points
                    .iter()
                    .map(|point| (feature(point), point.impulse))
                    .collect(),
                friction: friction.slide_impulse(),
                twist: friction.twist_impulse,
            })
    }

    #[inline(always)]
    pub(super) fn warm_start(&self, pair: &mut Pair<'_>) {
        // Without friction it has borne no load, and so has nothing to start from.
        if let Some(friction) = &self.friction {
            for point in &self.points {
                pair.apply(&point.row, point.impulse);
            }
            friction.warm_start(pair);
        }
    }

    /// Gives the sum of the changes of speed that it made, as [`Self::relax`] does.
    #[inline(always)]
    pub(super) fn solve(&mut self, pair: &mut Pair<'_>) -> Fx {
        let mut change_mps = Fx::ZERO;
        for point in &mut self.points {
            change_mps += point.solve(pair, self.crumpling, self.strongest, true);
        }
        change_mps
    }

    /// Friction is solved here alone, where the push against overlap cannot inflate it. The first pass
    /// after the bodies have moved also finds where that has left each point.
    #[inline(always)]
    pub(super) fn relax(
        &mut self,
        pair: &mut Pair<'_>,
        is_first_pass: bool,
        movers: &[Mover],
        manifold: &Manifold,
    ) -> Fx {
        let (mut change_mps, mut load) = (Fx::ZERO, Fx::ZERO);
        for point in &mut self.points {
            if is_first_pass {
                point.separation_m = point.base_m + pair.travel(&point.row);
            }
            change_mps += point.solve(pair, self.crumpling, self.strongest, false);
            load += point.impulse;
        }
        if self.friction.is_none() && load != Fx::ZERO {
            self.start_friction(movers, manifold);
        }
        if let Some(friction) = &mut self.friction {
            let loads = self.points.iter().map(|point| point.impulse);
            change_mps += friction.solve(pair, self.coefficient, load, loads);
        }
        change_mps
    }

    /// Metal hardens only between substeps, so that each one moves under a single force.
    #[inline(always)]
    pub(super) fn end_substep(&mut self, crumples: &mut [Crumple]) {
        if self.friction.is_some() {
            for point in &mut self.points {
                point.total_impulse += point.impulse;
            }
        }
        if let Some(Crumpling { first, give_m, .. }) = self.crumpling {
            for (point, crumple) in self.points.iter_mut().zip(&mut crumples[first..]) {
                point.crumple(crumple, give_m);
            }
        }
    }
}

/// Both bodies are pushed at one place, or angular momentum would not be kept.
#[inline(always)]
fn place_of(point: &ManifoldPoint, ends: Ends) -> Vec3 {
    match ends.b {
        Some(_) => (point.on_a + point.on_b) / 2,
        None => point.on_a,
    }
}

fn impulse_limit(crumple: &Crumple) -> Option<(Fx, Fx)> {
    const STRONGEST_KN: Fx = fx!(1000000);
    crumple.limit_kn().map(|force| {
        (
            force.min(STRONGEST_KN) * 1000 / SUBSTEP_HZ,
            crumple.room_m(),
        )
    })
}

impl ContactPoint {
    #[inline(always)]
    fn solve(
        &mut self,
        pair: &mut Pair<'_>,
        crumpling: Option<Crumpling>,
        strongest: Option<Fx>,
        push: bool,
    ) -> Fx {
        let trial = Trial {
            impulse: self.impulse,
            mass: self.mass,
            speed_mps: pair.speed(&self.row),
        };
        let mut wanted = trial.one_sided(self.separation_m, push);
        if let Some(crumpling) = crumpling {
            if self.separation_m < Fx::ZERO {
                wanted = wanted.max(trial.rigid(crumpling.rebound_mps));
            }
            if let Some((most, room_m)) = self.limit {
                // The end of the metal's room is a wall that it must not pass within the substep.
                let left_m = (room_m + crumpling.give_m + self.separation_m).max(Fx::ZERO);
                self.is_at_limit = most < wanted;
                wanted = wanted.min(most).max(trial.rigid(-left_m * SUBSTEP_HZ));
            }
            self.closing_mps = -trial.speed_mps - (wanted - self.impulse) * self.row.inverse_mass;
        }
        let allowed = strongest.map_or(wanted, |most| wanted.min(most));
        let change = allowed - self.impulse;
        pair.correct(&self.row, &mut self.impulse, allowed);
        change.abs() * self.row.inverse_mass
    }

    /// Only overlap that this substep made becomes dent, so every dent is paid for with work.
    fn crumple(&mut self, crumple: &mut Crumple, give_m: Fx) {
        let overlap_m = self.before_m.min(-give_m) - self.separation_m;
        if overlap_m > Fx::ZERO {
            let dent_m = crumple.absorb(overlap_m);
            self.base_m += dent_m;
            self.separation_m += dent_m;
            self.limit = impulse_limit(crumple);
            self.is_at_limit &= self.limit.is_some();
        }
        self.before_m = self.separation_m;
    }
}
