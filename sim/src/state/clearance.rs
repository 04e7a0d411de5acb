//! Whether a space is free for something to be put there.

use super::World;
use crate::content::ArenaData;
use crate::math::{Fx, Reach};
use crate::physics::{Body, Collider, collide};

impl World {
    /// Whether none of the bodies that matter touches the outline of `space`.
    pub(crate) fn is_clear_of_bodies(&self, space: &Body, matters: impl Fn(&Body) -> bool) -> bool {
        let bodies = self.bodies.search(reach_of(space)).map(|(_, body)| body);
        !touches_any(space, bodies.filter(|body| matters(body)).map(outline_of))
    }

    /// Whether the outline of `space` is clear of scenery and of props in their places, and out of the reach
    /// of every hazard.
    pub(crate) fn is_clear_of_arena(&self, arena: &ArenaData, space: &Body) -> bool {
        let reach = reach_of(space);
        let props = self
            .props
            .at_home_in(arena, reach)
            .map(|(_, prop)| &prop.solid);
        let solids = arena.solids_in(reach).map(|(_, solid)| solid).chain(props);
        !arena
            .hazard_zones
            .iter()
            .any(|zone| Reach::new(zone).meets(&reach))
            && !touches_any(space, solids.map(Collider::of_solid))
    }
}

fn reach_of(space: &Body) -> Reach {
    Reach::new(
        &space
            .outline
            .placed(space.position, &space.rotation.basis()),
    )
}

fn outline_of(body: &Body) -> Collider<'static> {
    Collider::of_body(body, body.rotation.basis(), Fx::ZERO, None)
}

fn touches_any<'a>(space: &Body, mut obstacles: impl Iterator<Item = Collider<'a>>) -> bool {
    let (space, mut manifolds) = (outline_of(space), Vec::new());
    obstacles.any(|obstacle| {
        collide(&space, &obstacle, &[], &mut manifolds);
        manifolds
            .iter()
            .flat_map(|manifold| &manifold.points)
            .any(|point| point.is_due())
    })
}
