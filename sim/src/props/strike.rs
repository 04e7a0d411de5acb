//! Turns a collision into a hit on a prop, and makes whatever broke the prop pay for it.

use super::{Cause, Hit, Place, PropChange};
use crate::content::ArenaData;
use crate::definition::Role;
use crate::event::{EventKind, HIT_GAP_TICKS, Happening, LEAST_IMPACT_MPS, Obstacle};
use crate::math::{Fx, Vec3, fx, ratio, sqrt};
use crate::physics::{Body, Manifold, Other};
use crate::state::World;
use crate::{BodyId, CarId, Content, DamageKind, PropId};

/// The share of the energy of breaking a prop that goes into the metal of what broke it.
const STRIKER_SHARE: Fx = fx!(0.5);

/// A felled tree slides off to the side at this share of the speed at which it is shoved.
const ASIDE_SHARE: Fx = fx!(0.35);

/// Something meeting a prop at more than a walking pace.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Strike {
    pub(crate) point: Vec3,
    /// Into the prop.
    direction: Vec3,
    closing_mps: Fx,
    /// What the two together weigh, felt at that point and in that direction.
    mass_kg: Fx,
}

impl Strike {
    /// The strike of a pair's A on its B. A thing with no body does not move.
    pub(crate) fn of(manifolds: &[Manifold], bodies: [Option<&Body>; 2]) -> Option<Self> {
        let points = || {
            let all = manifolds
                .iter()
                .flat_map(|manifold| manifold.points.iter().map(|point| (manifold.normal, point)));
            all.filter(|(_, point)| point.closing_mps > LEAST_IMPACT_MPS && point.is_due())
        };
        let (normal, fastest) = points().max_by_key(|(_, point)| point.closing_mps)?;
        let count = points().count() as i64;
        let spread = points().fold(Vec3::ZERO, |sum, (_, point)| {
            sum + (point.on_a - fastest.on_a)
        });
        let point = fastest.on_a + spread / count;
        let inverse_mass = bodies
            .iter()
            .flatten()
            .map(|body| body.inverse_mass_at(point, normal))
            .sum();
        Some(Self {
            point,
            direction: -normal,
            closing_mps: points().map(|(_, point)| point.closing_mps).sum::<Fx>() / count,
            mass_kg: ratio(Fx::ONE, inverse_mass),
        })
    }

    /// The same meeting, as B's strike on A.
    pub(crate) fn reversed(self) -> Self {
        Self {
            direction: -self.direction,
            ..self
        }
    }

    fn energy_kj(&self) -> Fx {
        self.mass_kg / 2000 * self.closing_mps * self.closing_mps
    }

    pub(crate) fn cause(&self, by: Option<CarId>) -> Cause {
        Cause {
            by,
            point: self.point,
            velocity: self.direction * self.closing_mps,
        }
    }
}

impl World {
    /// Lets a body strike a rooted prop before the solver runs. If the prop gives way, the body loses only
    /// the speed that breaking it took, where a rigid contact would have stopped it dead.
    pub(crate) fn ram(&mut self, content: &Content, prop: PropId, id: BodyId, strike: &Strike) {
        let Some(spent_kj) = self.strike(content, prop, Other::Body(id), strike) else {
            return;
        };
        let Some(body) = self.bodies.find(id).copied() else {
            return;
        };
        let mut left_mps = strike.closing_mps
            * sqrt((Fx::ONE - ratio(spent_kj, strike.energy_kj())).max(Fx::ZERO));
        if let Place::Body(tree) = self.props.place(prop) {
            left_mps = self.uproot(tree, &body, strike, left_mps);
        }
        let impulse = (strike.closing_mps - left_mps) * strike.mass_kg;
        self.bodies.change(id, |body| {
            body.push(strike.point, -strike.direction * impulse)
        });
        if let Some(car) = body.car() {
            self.events.push(Happening {
                kind: EventKind::Impact {
                    car,
                    other: Obstacle::Prop(prop),
                },
                position: strike.point,
                normal: strike.direction,
                strength: impulse * body.inverse_mass,
            });
        }
    }

    /// Carries a felled tree along whole, and gives the speed that both then have. Left to the solver, the
    /// car would kick the foot away and bring the tree down backward.
    fn uproot(&mut self, tree: BodyId, striker: &Body, strike: &Strike, speed_mps: Fx) -> Fx {
        let trunk = self.bodies.get(tree);
        let shared_mps = ratio(
            speed_mps * trunk.inverse_mass,
            trunk.inverse_mass + Fx::ONE.saturating_div(strike.mass_kg),
        );
        let across = strike.direction.cross(Vec3::Y);
        let aside = if (trunk.position - striker.position).dot(across) < 0 {
            -across
        } else {
            across
        };
        self.bodies.change(tree, |trunk| {
            trunk.velocity += (strike.direction + aside * ASIDE_SHARE) * shared_mps
        });
        shared_mps
    }

    /// Applies a strike, unless it goes on from an earlier one. If it brings the prop down, it dents the
    /// striker and gives the energy that the breaking took.
    pub(crate) fn strike(
        &mut self,
        content: &Content,
        prop: PropId,
        striker: Other,
        strike: &Strike,
    ) -> Option<Fx> {
        let arena = content.arena().data();
        let (kind, health) = (arena.kind_of(prop), self.props.health(arena, prop));
        let hit = kind.impact(strike.energy_kj());
        let is_felt = hit.size > kind.armour || kind.role == Role::Tree;
        if !is_felt || !self.hit_by(content, prop, striker, hit, |by| strike.cause(by)) {
            return None;
        }
        let needed = ratio(Fx::from_num(health), Fx::ONE - kind.resistance.impact)
            .saturating_add(Fx::from_num(kind.armour));
        let spent_kj = (needed / 1000)
            .saturating_mul(kind.toughness)
            .min(strike.energy_kj());
        if let Other::Body(body) = striker {
            self.punch(
                content,
                body,
                &strike.reversed().cause(None),
                spent_kj * STRIKER_SHARE,
                None,
            );
        }
        Some(spent_kj)
    }

    /// Crushes a prop that is pressed harder than it can bear.
    pub(crate) fn squeeze(
        &mut self,
        content: &Content,
        prop: PropId,
        presser: Other,
        force_kn: Fx,
        cause: &Cause,
    ) {
        let kind = content.arena().data().kind_of(prop);
        let overload = ratio(force_kn, kind.strength / 1000);
        if overload > Fx::ONE {
            let size = overload
                .saturating_mul_int((kind.health + kind.armour).into())
                .saturating_to_num();
            self.hit_by(
                content,
                prop,
                presser,
                Hit {
                    size,
                    kind: DamageKind::Crush,
                },
                |by| Cause { by, ..*cause },
            );
        }
    }

    /// Proposes a hit if it is a new one, and says whether the prop went down.
    fn hit_by(
        &mut self,
        content: &Content,
        prop: PropId,
        striker: Other,
        hit: Hit,
        cause: impl FnOnce(Option<CarId>) -> Cause,
    ) -> bool {
        let arena = content.arena().data();
        let by = match striker {
            Other::Body(body) => self.bodies.find(body).and_then(Body::car),
            _ => None,
        };
        let may_break = by.is_none_or(|car| {
            content
                .model(self.cars[car].model)
                .definition
                .switches
                .prop_breaking
        });
        if !may_break
            || !self.props.feels_hits(arena, prop)
            || !self.is_new_hit(arena, prop, striker, hit.kind)
        {
            return false;
        }
        self.propose(content, prop, PropChange::Hit(hit), &cause(by));
        !self.props.feels_hits(arena, prop)
    }

    /// One continuous collision is one hit. Steady pressure counts again after each gap.
    fn is_new_hit(
        &mut self,
        arena: &ArenaData,
        prop: PropId,
        striker: Other,
        kind: DamageKind,
    ) -> bool {
        let (now, strikers) = (self.tick, &mut self.props.edit(arena, prop).strikers);
        strikers.retain(|(_, tick)| now.wrapping_sub(*tick) <= HIT_GAP_TICKS);
        if let Some((_, tick)) = strikers.iter_mut().find(|(other, _)| *other == striker) {
            if kind == DamageKind::Impact {
                *tick = now;
            }
            return false;
        }
        if strikers.is_full() {
            strikers.remove(0);
        }
        strikers.push((striker, now));
        true
    }
}
