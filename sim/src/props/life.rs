//! A prop's life: getting a body, falling, being destroyed, and coming back.

use super::{Cause, Place, Prop, PropChange};
use crate::content::ArenaData;
use crate::crush::Shell;
use crate::definition::Role;
use crate::event::EventKind;
use crate::math::{Fx, RADIANS_PER_DEGREE, Reach, Vec3, fx};
use crate::physics::{Body, BodyKind, NEAR_M, ticks_in};
use crate::shared::Shared;
use crate::state::World;
use crate::{BodyId, Content, PropId, PropPhase, TICKS_PER_SECOND};

/// A felled tree starts to topple this fast: enough to go on over while a car shoves its foot.
const TOPPLING_RADPS: Fx = fx!(1.1);

/// Something that is still being pushed about counts as settled this long after it fell.
const LONGEST_FALL_TICKS: u32 = 8 * TICKS_PER_SECOND;

/// A prop whose place is taken tries again this often.
const RETRY_TICKS: u32 = TICKS_PER_SECOND / 2;

/// A prop's box, awake and still where the arena puts it.
fn home_body(arena: &ArenaData, id: PropId) -> Body {
    let (kind, home) = (arena.kind_of(id), arena.home_of(id));
    Body {
        position: home.centre,
        rotation: home.rotation,
        ..Body::solid_box(
            BodyKind::Prop(id),
            kind.mass,
            kind.bounds().size(),
            kind.friction,
        )
    }
}

impl World {
    /// Sets off the props that start in motion, and has every structure's support checked.
    pub(crate) fn start_props(&mut self, arena: &ArenaData) {
        self.props
            .unsteady
            .extend(0..arena.definition.structures.len() as u16);
        for (id, home) in (0..).map(PropId).zip(&arena.definition.props) {
            if let Some(launch) = home.launch.filter(|_| !arena.placed(id).is_rooted) {
                self.loosen_in(arena, arena.placed(id).solid.reach);
                self.launch(arena, id, launch.velocity, launch.spin * RADIANS_PER_DEGREE);
            }
        }
    }

    /// Gives a sleeping body to each loose prop within `reach`, and to all that touch those, so that a
    /// stack wakes as one.
    pub(crate) fn loosen_in(&mut self, arena: &ArenaData, reach: Reach) {
        let (mut next, mut later) = (Some(reach), Vec::new());
        while let Some(reach) = next {
            for (id, placed) in arena.homes_in(reach) {
                if !placed.is_rooted && self.props.place(id) == Place::Home {
                    self.embody(arena, id);
                    later.push(placed.solid.reach);
                }
            }
            next = later.pop();
        }
    }

    fn embody(&mut self, arena: &ArenaData, id: PropId) -> BodyId {
        if let Place::Body(body) = self.props.place(id) {
            return body;
        }
        let body = self.bodies.add(Body {
            asleep: true,
            ..home_body(arena, id)
        });
        let own = self.props.edit(arena, id);
        own.place = Place::Body(body);
        own.shell = arena
            .profile_of(id)
            .map(|profile| Shared::new(Shell::new(profile)));
        body
    }

    fn launch(&mut self, arena: &ArenaData, id: PropId, velocity: Vec3, spin: Vec3) {
        let body = self.embody(arena, id);
        self.bodies
            .change(body, |body| (body.velocity, body.spin) = (velocity, spin));
    }

    /// Wakes whatever may rest on a prop that is about to fall or vanish.
    fn unsettle(&mut self, arena: &ArenaData, id: PropId) {
        let reach = match self.props.place(id) {
            Place::Body(body) => self.bodies.reach(body),
            _ => arena.placed(id).solid.reach,
        };
        self.loosen_in(arena, reach);
        self.bodies.wake_in(reach);
        self.shake_structure(arena, id);
    }

    fn enter_phase(&mut self, arena: &ArenaData, id: PropId, phase: PropPhase) {
        let (own, wait_ticks) = (
            self.props.edit(arena, id),
            ticks_in(arena.kind_of(id).respawn),
        );
        if phase != PropPhase::Settled {
            own.due_tick = (wait_ticks > 0).then(|| self.tick.saturating_add(wait_ticks));
        }
        (own.phase, own.since_tick) = (phase, self.tick);
    }

    /// Lets a rooted prop go, as a body.
    pub(super) fn drop_prop(&mut self, arena: &ArenaData, id: PropId, velocity: Vec3, spin: Vec3) {
        self.unsettle(arena, id);
        self.launch(arena, id, velocity, spin);
        let fuse = self
            .props
            .get(id)
            .filter(|own| own.is_lit(arena, id))
            .map(|own| own.due_tick);
        self.enter_phase(arena, id, PropPhase::Yielded);
        if let Some(due_tick) = fuse {
            self.props.edit(arena, id).due_tick = due_tick;
        }
    }

    /// Tips a tree about its foot, away from the blow.
    pub(super) fn fell(&mut self, arena: &ArenaData, prop: PropId, cause: &Cause) {
        if self.props.phase(prop).is_standing() {
            let away = cause
                .velocity
                .flattened(Vec3::Y)
                .direction()
                .unwrap_or(-Vec3::Z);
            let spin = Vec3::Y.cross(away) * TOPPLING_RADPS;
            let velocity = spin.cross(Vec3::Y * arena.kind_of(prop).bounds().max.y);
            self.drop_prop(arena, prop, velocity, spin);
            self.report(EventKind::TreeYielded { prop }, cause);
        }
    }

    /// Notes the first time that a falling tree comes down on something.
    pub(crate) fn land_tree(&mut self, arena: &ArenaData, prop: PropId, cause: &Cause) {
        let is_falling = |own: &Prop| own.phase == PropPhase::Yielded && !own.has_landed;
        if self.props.get(prop).is_some_and(is_falling) {
            self.props.edit(arena, prop).has_landed = true;
            self.report(EventKind::TreeLanded { prop }, cause);
        }
    }

    pub(super) fn destroy(&mut self, content: &Content, prop: PropId, cause: &Cause) {
        let arena = content.arena().data();
        let (kind, (position, rotation)) = (arena.kind_of(prop), self.pose_of(arena, prop));
        self.unsettle(arena, prop);
        self.shed_pieces(arena, prop, cause, |_| true);
        self.vacate(arena, prop, Place::Gone { position, rotation });
        self.enter_phase(arena, prop, PropPhase::Destroyed);
        let event = match kind.role {
            Role::Pane => EventKind::PaneBroken { prop },
            Role::Plain | Role::Tree => EventKind::PropDestroyed { prop },
        };
        self.report(event, cause);
        if kind.explodes() {
            self.explode(content, prop, position);
        }
    }

    /// Takes away a prop's body, if it has one.
    fn vacate(&mut self, arena: &ArenaData, id: PropId, place: Place) {
        let own = self.props.edit(arena, id);
        own.shell = None;
        if let Place::Body(body) = std::mem::replace(&mut own.place, place) {
            self.bodies.remove(body);
        }
    }

    pub(super) fn respawn_prop(&mut self, arena: &ArenaData, prop: PropId) {
        // It may touch what it stands on or leans against.
        let mut space = home_body(arena, prop);
        space.outline = space.outline.grown(-NEAR_M * 2);
        let is_clear = self.is_clear_of_bodies(&space, |other| !other.is_part_of(prop));
        if !is_clear || !self.would_be_held(arena, prop) {
            return;
        }
        self.clear_rubble(prop);
        self.vacate(arena, prop, Place::Home);
        let (phase, since_tick) = (PropPhase::Respawned, self.tick);
        *self.props.edit(arena, prop) = Prop {
            phase,
            since_tick,
            ..Prop::new(arena, prop)
        };
        self.relink(arena, prop);
        if !arena.placed(prop).is_rooted {
            self.launch(arena, prop, Vec3::ZERO, Vec3::ZERO);
        }
        let event = match arena.kind_of(prop).role {
            Role::Tree => EventKind::TreeRespawned { prop },
            Role::Plain | Role::Pane => EventKind::PropCreated { prop },
        };
        self.report(event, &Cause::at(space.position));
    }

    /// The props' part of every tick: things settle, fuses burn down, and timers run out.
    pub(crate) fn tend_props(&mut self, content: &Content) {
        let arena = content.arena().data();
        let is_due = |own: &Prop, now: u32| own.due_tick.is_some_and(|tick| tick <= now);
        let waiting = (self.props.iter())
            .filter(|(_, own)| is_due(own, self.tick) || self.has_come_to_rest(own));
        for id in waiting.map(|(id, _)| id).collect::<Vec<_>>() {
            if self
                .props
                .get(id)
                .is_some_and(|own| self.has_come_to_rest(own))
            {
                self.settle(arena, id);
            }
            let own = self.props.edit(arena, id);
            if !is_due(own, self.tick) {
                continue;
            }
            if own.is_lit(arena, id) {
                self.destroy(content, id, &Cause::at(self.pose_of(arena, id).0));
            } else {
                let retry_tick = self.tick.saturating_add(RETRY_TICKS);
                self.props.edit(arena, id).due_tick = (!self.is_over()).then_some(retry_tick);
                self.command_prop(content, id, PropChange::Respawn);
            }
        }
        self.collapse(arena);
    }

    fn has_come_to_rest(&self, own: &Prop) -> bool {
        own.phase == PropPhase::Yielded
            && (self.tick.wrapping_sub(own.since_tick) >= LONGEST_FALL_TICKS
                || matches!(own.place, Place::Body(body) if self.bodies.get(body).asleep))
    }

    fn settle(&mut self, arena: &ArenaData, prop: PropId) {
        if arena.kind_of(prop).role == Role::Tree {
            let cause = Cause::at(self.pose_of(arena, prop).0);
            self.land_tree(arena, prop, &cause);
            self.report(EventKind::TreeSettled { prop }, &cause);
        }
        self.enter_phase(arena, prop, PropPhase::Settled);
    }
}

impl Prop {
    /// Whether it is an explosive whose fuse is burning.
    fn is_lit(&self, arena: &ArenaData, id: PropId) -> bool {
        let kind = arena.kind_of(id);
        let can_burst = kind.explodes() && kind.health > 0 && kind.role != Role::Tree;
        can_burst && self.health == 0 && self.phase != PropPhase::Destroyed
    }
}
