//! Structures: a node stands while live links and standing nodes join it to an anchor. Weight is never
//! computed.

use super::{Cause, Props};
use crate::PropId;
use crate::content::{ArenaData, Membership};
use crate::definition::{Link, Structure};
use crate::event::EventKind;
use crate::math::{Fx, Vec3, fx};
use crate::state::World;

/// A falling node starts to tumble up to this fast, so that a span breaks up and does not sink as one.
const TUMBLE_RADPS: Fx = fx!(0.9);

/// A set of a structure's nodes.
type Nodes = u128;

impl Structure {
    fn prop(&self, node: u8) -> PropId {
        PropId(self.first + u16::from(node))
    }

    fn those(&self, belongs: impl Fn(u8) -> bool) -> Nodes {
        (0..self.anchors.len() as u8)
            .filter(|&node| belongs(node))
            .map(|node| 1 << node)
            .sum()
    }
}

impl Membership<'_> {
    /// Each link of this node, with its index and the prop at its other end.
    fn links(&self) -> impl Iterator<Item = (usize, &Link, PropId)> {
        self.structure
            .links
            .iter()
            .enumerate()
            .filter_map(|(index, link)| {
                let end = link.between.iter().position(|&node| node == self.node)?;
                Some((index, link, self.structure.prop(link.between[1 - end])))
            })
    }
}

impl Props {
    fn strength_left(&self, structure: u16, index: usize, link: &Link) -> u32 {
        self.links
            .get(structure)
            .map_or(link.strength, |left| left[index])
    }

    fn set_strength(&mut self, member: &Membership<'_>, index: usize, left: u32) {
        let whole = || {
            member
                .structure
                .links
                .iter()
                .map(|link| link.strength)
                .collect()
        };
        self.links.edit(member.index, whole)[index] = left;
    }

    /// The nodes that still stand, though nothing holds them up.
    fn unsupported(&self, index: u16, structure: &Structure) -> Nodes {
        let standing = structure.those(|node| self.phase(structure.prop(node)).is_standing());
        let mut held = standing
            & structure.those(|node| {
                (self.get(structure.prop(node)))
                    .map_or(structure.anchors[usize::from(node)], |own| own.is_anchored)
            });
        // Each round adds a node or is the last.
        loop {
            let before = held;
            for (place, link) in structure.links.iter().enumerate() {
                let ends: Nodes = 1 << link.between[0] | 1 << link.between[1];
                if ends & held != 0 && self.strength_left(index, place, link) > 0 {
                    held |= ends & standing;
                }
            }
            if held == before {
                return standing & !held;
            }
        }
    }
}

impl World {
    /// Has the support of a prop's structure checked at the end of the tick.
    pub(super) fn shake_structure(&mut self, arena: &ArenaData, prop: PropId) {
        if let Some(member) = arena.membership(prop)
            && let Err(place) = self.props.unsteady.binary_search(&member.index)
        {
            self.props.unsteady.insert(place, member.index);
        }
    }

    /// Every live link of a standing node takes the damage that the node does.
    pub(super) fn strain_links(
        &mut self,
        arena: &ArenaData,
        prop: PropId,
        damage: u32,
        cause: &Cause,
    ) {
        if damage > 0 && self.props.phase(prop).is_standing() {
            self.weaken(arena, prop, cause, |_| damage);
        }
    }

    pub(super) fn cut(&mut self, arena: &ArenaData, prop: PropId, from: PropId, cause: &Cause) {
        self.weaken(
            arena,
            prop,
            cause,
            |other| if other == from { u32::MAX } else { 0 },
        );
    }

    fn weaken(
        &mut self,
        arena: &ArenaData,
        prop: PropId,
        cause: &Cause,
        damage: impl Fn(PropId) -> u32,
    ) {
        let Some(member) = arena.membership(prop) else {
            return;
        };
        for (index, link, other) in member.links() {
            let before = self.props.strength_left(member.index, index, link);
            let left = before.saturating_sub(damage(other));
            if left == before {
                continue;
            }
            self.props.set_strength(&member, index, left);
            if left == 0 {
                self.shake_structure(arena, prop);
                self.report(EventKind::LinkBroken { prop, other }, cause);
            }
        }
    }

    pub(super) fn anchor(&mut self, arena: &ArenaData, prop: PropId, set: bool, cause: &Cause) {
        if arena.membership(prop).is_some() && self.props.edit(arena, prop).is_anchored != set {
            self.props.edit(arena, prop).is_anchored = set;
            self.shake_structure(arena, prop);
            self.report(EventKind::PropChanged { prop }, cause);
        }
    }

    /// Whether a prop would stay up if it were made anew.
    pub(super) fn would_be_held(&self, arena: &ArenaData, prop: PropId) -> bool {
        arena.membership(prop).is_none_or(|member| {
            member.structure.anchors[usize::from(member.node)]
                || member
                    .links()
                    .any(|(.., other)| self.props.phase(other).is_standing())
        })
    }

    /// Makes a node's links anew.
    pub(super) fn relink(&mut self, arena: &ArenaData, prop: PropId) {
        let Some(member) = arena.membership(prop) else {
            return;
        };
        for (index, link, _) in member.links() {
            self.props.set_strength(&member, index, link.strength);
        }
        self.shake_structure(arena, prop);
    }

    /// Drops unsupported nodes, in the order of their file, as far as each structure's budget goes.
    /// Dropping one shakes its structure again, so the rest follow in the next tick.
    pub(super) fn collapse(&mut self, arena: &ArenaData) {
        for index in std::mem::take(&mut self.props.unsteady) {
            let structure = &arena.definition.structures[usize::from(index)];
            let unsupported = self.props.unsupported(index, structure);
            let nodes =
                (0..structure.anchors.len() as u8).filter(|node| unsupported >> node & 1 == 1);
            for prop in nodes
                .take(structure.falls_per_tick.into())
                .map(|node| structure.prop(node))
            {
                let spin = Vec3::from_fn(|_| (self.random.share() * 2 - Fx::ONE) * TUMBLE_RADPS);
                self.drop_prop(arena, prop, Vec3::ZERO, spin.flattened(Vec3::Y));
                self.report(
                    EventKind::NodeFell { prop },
                    &Cause::at(arena.home_of(prop).centre),
                );
            }
        }
    }
}
