//! The one way in which a prop changes: a proposal, the rules' review of it, and its effects.

use serde::{Deserialize, Serialize};

use super::{Hit, Scar};
use crate::content::ArenaData;
use crate::crush::Shell;
use crate::definition::Role;
use crate::event::{EventKind, Happening};
use crate::math::Vec3;
use crate::physics::ticks_in;
use crate::shared::Shared;
use crate::state::World;
use crate::{CarId, Content, DamageKind, PropId, PropPhase};

/// Something to do to a prop. The rules see it first, and may alter or refuse it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum PropChange {
    /// Damages it, and the links that join it to other nodes.
    Hit(Hit),
    /// Gives back health, and the stage that goes with it, and clears its dents. It brings back no piece,
    /// and nothing that was destroyed or felled.
    Repair {
        /// How much health.
        points: u32,
    },
    /// Makes it anew in its first place, if that is clear and, for a node, something would hold it up.
    Respawn,
    /// Cuts the link between it and another node of its structure.
    Cut {
        /// The node at the other end.
        other: PropId,
    },
    /// Sets or releases a node's anchor.
    Anchor {
        /// Whether it is anchored from now on.
        set: bool,
    },
}

/// Where a change comes from.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Cause {
    pub(crate) by: Option<CarId>,
    /// Where the blow lands, and how it moves, in the world.
    pub(crate) point: Vec3,
    pub(crate) velocity: Vec3,
}

impl Cause {
    /// Nobody, and from nowhere.
    pub(super) fn at(point: Vec3) -> Self {
        Self {
            by: None,
            point,
            velocity: Vec3::ZERO,
        }
    }
}

impl World {
    /// Makes a change that a command or a timer asks for.
    pub(crate) fn command_prop(&mut self, content: &Content, prop: PropId, change: PropChange) {
        let arena = content.arena().data();
        if arena.has_prop(prop) {
            self.propose(
                content,
                prop,
                change,
                &Cause::at(self.pose_of(arena, prop).0),
            );
        }
    }

    pub(super) fn propose(
        &mut self,
        content: &Content,
        prop: PropId,
        change: PropChange,
        cause: &Cause,
    ) {
        let arena = content.arena().data();
        match self.review(content, prop, change, cause.by) {
            None => self.report(EventKind::PropRefused { prop }, cause),
            Some(PropChange::Hit(hit)) => self.damage(content, prop, hit, cause),
            Some(PropChange::Repair { points }) => self.mend(arena, prop, points, cause),
            Some(PropChange::Respawn) => self.respawn_prop(arena, prop),
            Some(PropChange::Cut { other }) => self.cut(arena, prop, other, cause),
            Some(PropChange::Anchor { set }) => self.anchor(arena, prop, set, cause),
        }
    }

    pub(super) fn report(&mut self, kind: EventKind, cause: &Cause) {
        self.events.push(Happening {
            kind,
            position: cause.point,
            normal: (-cause.velocity).direction().unwrap_or(Vec3::Y),
            strength: cause.velocity.length(),
        });
    }

    fn damage(&mut self, content: &Content, prop: PropId, hit: Hit, cause: &Cause) {
        let arena = content.arena().data();
        let (kind, before) = (arena.kind_of(prop), self.props.health(arena, prop));
        let outcome = kind.outcome(before, hit);
        self.strain_links(arena, prop, outcome.damage, cause);
        if before == 0 || (outcome.damage == 0 && kind.role != Role::Tree) {
            return;
        }
        let (centre, rotation) = self.pose_of(arena, prop);
        let (basis, seed) = (rotation.basis(), self.random.bits() as u32);
        let own = self.props.edit(arena, prop);
        (own.health, own.culprit) = (outcome.health, cause.by.or(own.culprit));
        own.scar = Some(Scar {
            tick: self.tick,
            point: kind.bounds().nearest(basis.to_local(cause.point - centre)),
            velocity: basis.to_local(cause.velocity),
            seed,
        });
        if kind.role == Role::Tree {
            self.report(EventKind::TreeHit { prop }, cause);
        }
        if outcome.health == 0 {
            return self.bring_down(content, prop, hit, cause);
        }
        if outcome.damage > 0 {
            self.report(EventKind::PropChanged { prop }, cause);
        }
        if kind.role == Role::Pane && outcome.stage > kind.stage(before) {
            self.report(EventKind::PaneCracked { prop }, cause);
        }
        self.shed_pieces(arena, prop, cause, |piece| {
            (1..=outcome.stage).contains(&piece.stage)
        });
    }

    /// What comes of losing the last point of health.
    fn bring_down(&mut self, content: &Content, prop: PropId, hit: Hit, cause: &Cause) {
        let arena = content.arena().data();
        let kind = arena.kind_of(prop);
        if kind.role == Role::Tree {
            self.fell(arena, prop, cause);
        } else if kind.explodes() && hit.kind == DamageKind::Blast {
            // A fuse makes a chain go off one by one, and keeps a blast from nesting in a blast.
            let fuse_ticks = ticks_in(kind.explosion.fuse).max(1);
            self.props.edit(arena, prop).due_tick = Some(self.tick.saturating_add(fuse_ticks));
            self.report(EventKind::PropChanged { prop }, cause);
        } else {
            self.destroy(content, prop, cause);
        }
    }

    fn mend(&mut self, arena: &ArenaData, prop: PropId, points: u32, cause: &Cause) {
        let whole = arena.kind_of(prop).health;
        let Some(own) = self.props.get(prop) else {
            return;
        };
        let is_down = own.phase == PropPhase::Destroyed || (own.health == 0 && whole > 0);
        let is_dented = own
            .shell
            .as_ref()
            .is_some_and(|shell| shell.lattice.is_damaged());
        let health = own.health.saturating_add(points).min(whole);
        if is_down || (health == own.health && !is_dented) {
            return;
        }
        let own = self.props.edit(arena, prop);
        own.health = health;
        if let (Some(shell), Some(profile)) = (&mut own.shell, arena.profile_of(prop)) {
            *shell = Shared::new(Shell::new(profile));
        }
        if let super::Place::Body(body) = own.place {
            self.bodies.wake_around(body);
        }
        self.report(EventKind::PropChanged { prop }, cause);
    }
}
