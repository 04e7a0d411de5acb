//! Explosions. A blast pushes and dents what is loose, hurts cars, and damages props; scenery shields.

use super::{Cause, Hit, PropChange};
use crate::content::ArenaData;
use crate::definition::Explosion;
use crate::event::{EventKind, Happening};
use crate::math::{Bounds, Fx, Mat3, Reach, Vec3, fx, ratio};
use crate::rules::Blame;
use crate::state::World;
use crate::{BodyId, CarId, Content, DamageKind, PropId};

/// The energy that each point of a blast puts into a body's metal.
const KJ_PER_POINT: Fx = fx!(0.2);

/// The ground turns a blast upward.
const LIFT: Fx = fx!(0.7);
const FASTEST_THROW_MPS: Fx = fx!(16);

/// How fast a blast's blow is taken to be, for pieces and shards.
const BLOW_MPS: Fx = fx!(20);

struct Blast {
    explosion: Explosion,
    centre: Vec3,
    by: Option<CarId>,
}

/// How a blast meets one box.
#[derive(Clone, Copy)]
struct Exposure {
    cause: Cause,
    direction: Vec3,
    /// 1 at the blast's centre, and 0 at its radius.
    share: Fx,
}

impl Blast {
    fn on(
        &self,
        arena: &ArenaData,
        bounds: &Bounds,
        origin: Vec3,
        basis: &Mat3,
    ) -> Option<Exposure> {
        let point = origin + basis.to_world(bounds.nearest(basis.to_local(self.centre - origin)));
        let share = Fx::ONE - ratio((point - self.centre).length(), self.explosion.radius);
        let away = (point - self.centre)
            .direction()
            .or((origin - self.centre).direction());
        let direction = away.unwrap_or(Vec3::Y);
        let cause = Cause {
            by: self.by,
            point,
            velocity: direction * (BLOW_MPS * share.max(Fx::ZERO)),
        };
        (share > Fx::ZERO && arena.is_open_between(self.centre, point)).then_some(Exposure {
            cause,
            direction,
            share,
        })
    }

    fn points(&self, exposure: &Exposure) -> Fx {
        exposure.share * i64::from(self.explosion.damage)
    }
}

impl World {
    pub(super) fn explode(&mut self, content: &Content, prop: PropId, centre: Vec3) {
        let arena = content.arena().data();
        let culprit = self.props.get(prop).and_then(|own| own.culprit);
        let by = culprit.filter(|&car| self.cars.get(car).is_some());
        let blast = Blast {
            explosion: arena.kind_of(prop).explosion,
            centre,
            by,
        };
        let radius_m = blast.explosion.radius;
        self.events.push(Happening {
            strength: radius_m,
            ..Happening::at(centre, EventKind::Explosion { prop })
        });

        let reach = Reach::new(&Bounds::around(centre, Vec3::splat(radius_m)));
        self.loosen_in(arena, reach);
        let rooted = self
            .props
            .at_home_in(arena, reach)
            .filter_map(|(id, placed)| {
                let solid = &placed.solid;
                Some((
                    id,
                    blast.on(arena, &solid.bounds, solid.centre, &solid.basis)?,
                ))
            });
        let mut props: Vec<_> = rooted.collect();
        let mut bodies: Vec<_> = self.bodies.ids_within(reach).collect();
        bodies.sort_unstable();
        for id in bodies {
            let body = self.bodies.get(id);
            if let Some(exposure) =
                blast.on(arena, &body.outline, body.position, &body.rotation.basis())
            {
                props.extend(body.prop().map(|prop| (prop, exposure)));
                self.buffet(content, id, &blast, &exposure);
            }
        }
        for (prop, exposure) in props {
            let hit = Hit {
                size: blast.points(&exposure).round().to_num(),
                kind: DamageKind::Blast,
            };
            if self.props.feels_hits(arena, prop) {
                self.propose(content, prop, PropChange::Hit(hit), &exposure.cause);
            }
        }
    }

    fn buffet(&mut self, content: &Content, id: BodyId, blast: &Blast, exposure: &Exposure) {
        let (
            body,
            Exposure {
                cause,
                direction,
                share,
            },
        ) = (*self.bodies.get(id), *exposure);
        let (size, facing) = (
            body.outline.size(),
            body.rotation.basis().to_local(direction).abs(),
        );
        let area_m2 = Vec3::new(size.y * size.z, size.x * size.z, size.x * size.y).dot(facing);
        let impulse = (blast.explosion.push * share * area_m2)
            .min(ratio(FASTEST_THROW_MPS, body.inverse_mass));
        let upward = (direction + Vec3::Y * LIFT).direction().unwrap_or(Vec3::Y);
        // The pressure is spread over the side that faces it, so it acts well inside the nearest point.
        let point = body.position + (cause.point - body.position) / 3;
        self.bodies
            .change(id, |body| body.push(point, upward * impulse));
        let blame = blast.by.map(|car| Blame {
            car,
            share: Fx::ONE,
        });
        self.punch(
            content,
            id,
            &Cause {
                velocity: direction,
                ..cause
            },
            blast.points(exposure) * KJ_PER_POINT,
            blame,
        );
    }
}
