//! A contact: up to four points that push, one friction anchor between them, and metal that may yield.

use arrayvec::ArrayVec;

use super::row::{Pair, Row, Trial, within, within_circle};
use crate::crush::Crumple;
use crate::math::{Fx, Vec3, fx, inverse};
use crate::physics::{Ends, Manifold, Movers, NEAR_M, PairKey, SUBSTEP_HZ, Touch};

const IMPACT_MPS: Fx = fx!(1.5);

pub(crate) struct Contact {
    pub(crate) ends: Ends,
    pub(crate) points: ArrayVec<ContactPoint, 4>,
    /// Whether it stops something within this tick, and so has no good impulses to start from.
    pub(super) is_impact: bool,
    friction: Friction,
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
    twist_arm_m: Fx,
}

/// One anchor for the whole manifold: three rows in place of two for each point.
struct Friction {
    coefficient: Fx,
    slides: [Row; 2],
    /// One mass for both rows: with two, a sliding body's friction would not oppose its motion.
    slide_mass: Fx,
    slide_impulses: [Fx; 2],
    twist: Row,
    twist_mass: Fx,
    twist_impulse: Fx,
}

#[derive(Clone, Copy)]
struct Crumpling {
    /// Where its points' metal begins in the solver's list.
    first: usize,
    give_m: Fx,
    rebound_mps: Fx,
}

impl Contact {
    /// With `whole`, it keeps even the points that cannot touch: they give a dent its outline.
    pub(crate) fn new(
        movers: &Movers,
        ends: Ends,
        manifold: &Manifold,
        friction: Fx,
        whole: bool,
    ) -> Self {
        let kept = || {
            (0..)
                .zip(&manifold.points)
                .filter(|(_, point)| whole || point.separation_m < manifold.margin_m)
        };
        // Both bodies are pushed at one place, or angular momentum would not be kept.
        let place = |on_a: Vec3, on_b: Vec3| {
            if ends.b.is_some() {
                (on_a + on_b) / 2
            } else {
                on_a
            }
        };
        let deepest_m = kept()
            .map(|(_, point)| point.separation_m)
            .min()
            .unwrap_or_default();
        let (mut sum, mut weights) = (Vec3::ZERO, Fx::ZERO);
        let first = place(manifold.points[0].on_a, manifold.points[0].on_b);
        for (_, point) in kept() {
            let weight = (NEAR_M + deepest_m - point.separation_m).max(Fx::ZERO);
            sum += (place(point.on_a, point.on_b) - first) * weight;
            weights += weight;
        }
        let anchor = first + sum * inverse(weights);
        let points = kept().map(|(index, point)| {
            let at = place(point.on_a, point.on_b);
            let row = Row::push(movers, ends, [at; 2], manifold.normal);
            ContactPoint {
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
                twist_arm_m: (at - anchor).length(),
            }
        });
        Self {
            ends,
            points: points.collect(),
            friction: Friction::new(movers, ends, anchor, manifold.normal, friction),
            is_impact: whole
                || manifold
                    .points
                    .iter()
                    .any(|point| point.closing_mps > IMPACT_MPS && point.is_due()),
            crumpling: None,
            strongest: None,
        }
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
    pub(crate) fn recall(&mut self, manifold: &Manifold, before: &[Touch]) {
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
        self.friction.slide_impulses = self
            .friction
            .slides
            .map(|row| row.direction().dot(touch.friction));
        self.friction.twist_impulse = touch.twist;
    }

    /// What the next tick should start from, if the contact carries anything.
    pub(crate) fn touch(&self, pair: PairKey, manifold: &Manifold) -> Option<Touch> {
        let ([x, y], [along_x, along_y]) = (&self.friction.slides, self.friction.slide_impulses);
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
                friction: x.direction() * along_x + y.direction() * along_y,
                twist: self.friction.twist_impulse,
            })
    }

    #[inline]
    pub(super) fn warm_start(&self, pair: &mut Pair<'_>) {
        self.points
            .iter()
            .for_each(|point| pair.apply(&point.row, point.impulse));
        let friction = &self.friction;
        pair.apply(&friction.slides[0], friction.slide_impulses[0]);
        pair.apply(&friction.slides[1], friction.slide_impulses[1]);
        pair.apply(&friction.twist, friction.twist_impulse);
    }

    /// Gives the sum of the changes of speed that it made, as [`Self::relax`] does.
    #[inline]
    pub(super) fn solve(&mut self, pair: &mut Pair<'_>) -> Fx {
        let changes_mps = (self.points.iter_mut())
            .map(|point| point.solve(pair, self.crumpling, self.strongest, true));
        changes_mps.sum()
    }

    /// Finds where the substep's movement has left each point.
    #[inline]
    pub(super) fn follow(&mut self, pair: &Pair<'_>) {
        for point in &mut self.points {
            point.separation_m = point.base_m + pair.travel(&point.row);
        }
    }

    /// Friction is solved here alone, where the push against overlap cannot inflate it.
    #[inline]
    pub(super) fn relax(&mut self, pair: &mut Pair<'_>) -> Fx {
        let (mut change_mps, mut load, mut twist_load) = (Fx::ZERO, Fx::ZERO, Fx::ZERO);
        for point in &mut self.points {
            change_mps += point.solve(pair, self.crumpling, self.strongest, false);
            load += point.impulse;
            twist_load += point.impulse * point.twist_arm_m;
        }
        change_mps + self.friction.solve(pair, load, twist_load)
    }

    /// Metal hardens only between substeps, so that each one moves under a single force.
    #[inline]
    pub(super) fn end_substep(&mut self, crumples: &mut [Crumple]) {
        for (index, point) in self.points.iter_mut().enumerate() {
            point.total_impulse += point.impulse;
            if let Some(crumpling) = self.crumpling {
                point.crumple(&mut crumples[crumpling.first + index], crumpling.give_m);
            }
        }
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

impl Friction {
    fn new(movers: &Movers, ends: Ends, anchor: Vec3, normal: Vec3, coefficient: Fx) -> Self {
        let slides = normal
            .tangents()
            .map(|tangent| Row::push(movers, ends, [anchor; 2], tangent));
        let twist = Row::twist(movers, ends, normal);
        Self {
            coefficient,
            slide_mass: inverse(slides[0].inverse_mass.max(slides[1].inverse_mass)),
            slides,
            slide_impulses: [Fx::ZERO; 2],
            twist_mass: twist.mass(),
            twist,
            twist_impulse: Fx::ZERO,
        }
    }

    #[inline(always)]
    fn solve(&mut self, pair: &mut Pair<'_>, load: Fx, twist_load: Fx) -> Fx {
        if load == Fx::ZERO
            && self.slide_impulses == [Fx::ZERO; 2]
            && self.twist_impulse == Fx::ZERO
        {
            return Fx::ZERO;
        }
        let most = twist_load * self.coefficient;
        let wanted = self.twist_impulse - self.twist_mass * pair.speed(&self.twist);
        pair.correct(&self.twist, &mut self.twist_impulse, within(wanted, most));

        let stopping =
            [0, 1].map(|i| self.slide_impulses[i] - self.slide_mass * pair.speed(&self.slides[i]));
        let wanted = within_circle(stopping, load * self.coefficient);
        let change = (0..2)
            .map(|i| wanted[i].dist(self.slide_impulses[i]))
            .sum::<Fx>();
        pair.correct(&self.slides[0], &mut self.slide_impulses[0], wanted[0]);
        pair.correct(&self.slides[1], &mut self.slide_impulses[1], wanted[1]);
        change * self.slides[0].inverse_mass
    }
}
