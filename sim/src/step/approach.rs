//! What must happen before contacts are gathered: hazards wake what they near, loose props get bodies,
//! and rooted ones take the blows that may break them.

use super::Scratch;
use crate::math::Vec3;
use crate::physics::{Collider, collide};
use crate::props::{Place, Strike};
use crate::state::World;
use crate::{BodyId, Content, PropId};

impl Scratch {
    pub(super) fn approach(&mut self, content: &Content, world: &mut World) {
        let arena = content.arena().data();
        self.hazards.clear();
        for hazard in &arena.definition.hazards {
            let body = hazard.body(world.tick.wrapping_sub(1));
            let reach = body.reach();
            if [body.velocity, body.spin] != [Vec3::ZERO; 2] {
                world.loosen_in(arena, reach);
                world.bodies.wake_in(reach);
            }
            self.hazards.push((body, reach));
        }
        self.awake.clear();
        self.awake.extend(world.bodies.awake());
        for place in 0..self.awake.len() {
            let id = self.awake[place];
            // A blow earlier in this loop may have removed it.
            let Some(reach) = world.bodies.find(id).map(|_| world.bodies.reach(id)) else {
                continue;
            };
            for (prop, placed) in arena.homes_in(reach) {
                if world.props.place(prop) != Place::Home {
                    continue;
                } else if !placed.is_rooted {
                    world.loosen_in(arena, placed.solid.reach);
                } else if world.props.feels_hits(arena, prop)
                    && let Some(strike) = self.strike_on(content, world, id, prop)
                {
                    world.ram(content, prop, id, &strike);
                }
            }
        }
    }

    fn strike_on(
        &mut self,
        content: &Content,
        world: &World,
        id: BodyId,
        prop: PropId,
    ) -> Option<Strike> {
        let body = world
            .bodies
            .find(id)
            .filter(|body| !body.is_leaving(prop, world.tick))?;
        let own = world.collider(content, body, body.rotation.basis(), body.swing_mps());
        let solid = &content.arena().data().placed(prop).solid;
        self.manifolds.clear();
        collide(&own, &Collider::of_solid(solid), &[], &mut self.manifolds);
        Strike::of(&self.manifolds, [Some(body), None])
    }
}
