//! What the tick's contacts do to props: hits, crushing, and a tree's landing.

use super::constrain::HARDEST_SHOVE_MPS2;
use super::{Pair, Scratch};
use crate::definition::Role;
use crate::math::{Fx, Vec3};
use crate::physics::{Other, TICK_HZ};
use crate::props::{Cause, Strike};
use crate::state::World;
use crate::{Content, PropId};

impl Scratch {
    /// It may remove bodies, so it comes after everything else that reads the tick's pairs.
    pub(super) fn damage_props(&self, content: &Content, world: &mut World) {
        let arena = content.arena().data();
        for pair in &self.pairs {
            let (key, prop_at) = (pair.key, |mover: usize| self.movers.get(mover).body.prop());
            let second = match key.other {
                Other::Prop(prop) => Some(prop),
                _ => pair.ends.b.and_then(prop_at),
            };
            let ends = [
                (prop_at(pair.ends.a), key.other),
                (second, Other::Body(key.body)),
            ];
            for (end, (prop, striker)) in ends.into_iter().enumerate() {
                let matters = |&prop: &PropId| {
                    arena.kind_of(prop).role == Role::Tree || world.props.feels_hits(arena, prop)
                };
                if let Some(prop) = prop.filter(matters) {
                    self.damage_prop(content, world, pair, end, prop, striker);
                }
            }
        }
    }

    fn damage_prop(
        &self,
        content: &Content,
        world: &mut World,
        pair: &Pair,
        end: usize,
        prop: PropId,
        striker: Other,
    ) {
        let points = self
            .contacts_of(pair)
            .flat_map(|(_, contact)| &contact.points);
        let force_kn = points.map(|point| point.total_impulse).sum::<Fx>() / 1000 * TICK_HZ;
        if force_kn == Fx::ZERO {
            return;
        }
        let (arena, manifolds) = (
            content.arena().data(),
            &self.manifolds[pair.manifolds.clone()],
        );
        let bodies = [Some(pair.ends.a), pair.ends.b]
            .map(|mover| mover.map(|mover| &self.movers.get(mover).body));
        let Some(strike) = Strike::of(manifolds, bodies) else {
            let inward = if end == 0 {
                manifolds[0].normal
            } else {
                -manifolds[0].normal
            };
            let cause = Cause {
                by: None,
                point: manifolds[0].points[0].on_a,
                velocity: inward,
            };
            // A hazard's force is capped only for the solver's sake: what it pins, it crushes.
            let is_pinned = matches!(striker, Other::Hazard(_))
                && bodies[0]
                    .is_some_and(|body| force_kn * body.inverse_mass > HARDEST_SHOVE_MPS2 / 2000);
            return world.squeeze(
                content,
                prop,
                striker,
                if is_pinned { Fx::MAX } else { force_kn },
                &cause,
            );
        };
        let strike = if end == 0 { strike.reversed() } else { strike };
        let is_crown = bodies[end].is_some_and(|trunk| {
            (strike.point - trunk.position).dot(trunk.rotation.turn(Vec3::Y))
                > -trunk.outline.max.y / 2
        });
        if is_crown && arena.kind_of(prop).role == Role::Tree {
            world.land_tree(arena, prop, &strike.cause(None));
        }
        world.strike(content, prop, striker, &strike);
    }
}
