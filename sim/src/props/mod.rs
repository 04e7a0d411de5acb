//! Things that break: props, trees, panes and structures.
//!
//! A prop that nothing has disturbed is only in the arena, so the state holds and hashes none of it. A
//! loose one gets a body when something first comes near, and a rooted one only if it falls.

mod blast;
mod change;
mod damage;
mod hooks;
mod life;
mod rubble;
mod strike;
mod structure;
mod validate;

use arrayvec::ArrayVec;
pub(crate) use change::Cause;
pub use change::PropChange;
pub use damage::{Hit, HitOutcome};
use serde::{Deserialize, Serialize};
pub(crate) use strike::Strike;

use crate::content::{ArenaData, PlacedProp};
use crate::crush::Shell;
use crate::math::{Quat, Reach, Vec3};
use crate::physics::Other;
use crate::shared::{Digest, Shared, combine};
use crate::sparse::Sparse;
use crate::state::World;
use crate::{BodyId, CarId, PropId, PropPhase, encoding};

/// All that has become of an arena's props.
#[derive(Debug, Default, Serialize, Deserialize)]
pub(crate) struct Props {
    disturbed: Sparse<Prop>,
    /// By structure: the strength that each link has left.
    links: Sparse<Vec<u32>>,
    /// Structures that may have nodes to drop, in order.
    unsteady: Vec<u16>,
    /// Pieces that are bodies, oldest first.
    rubble: Vec<BodyId>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Prop {
    pub(crate) phase: PropPhase,
    pub(crate) since_tick: u32,
    pub(crate) place: Place,
    pub(crate) health: u32,
    pub(crate) lost_pieces: u16,
    pub(crate) scar: Option<Scar>,
    /// It has one from when it has a body, if it dents.
    pub(crate) shell: Option<Shared<Shell>>,
    is_anchored: bool,
    has_landed: bool,
    /// What touched it lately, and when. Touching it again so soon is the same hit.
    strikers: ArrayVec<(Other, u32), 3>,
    /// The car that answers for what it does next, such as blowing up.
    culprit: Option<CarId>,
    /// When its fuse burns down or, once it is down, when it tries to come back.
    due_tick: Option<u32>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Place {
    Home,
    Body(BodyId),
    Gone { position: Vec3, rotation: Quat },
}

/// The last blow that a prop took, in its own space.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Scar {
    pub(crate) tick: u32,
    pub(crate) point: Vec3,
    pub(crate) velocity: Vec3,
    pub(crate) seed: u32,
}

impl Prop {
    fn new(arena: &ArenaData, id: PropId) -> Self {
        let member = arena.membership(id);
        Self {
            phase: PropPhase::Standing,
            since_tick: 0,
            place: Place::Home,
            health: arena.kind_of(id).health,
            lost_pieces: 0,
            scar: None,
            shell: None,
            is_anchored: member
                .is_some_and(|member| member.structure.anchors[usize::from(member.node)]),
            has_landed: false,
            strikers: ArrayVec::new(),
            culprit: None,
            due_tick: None,
        }
    }
}

impl Props {
    /// A prop, if anything has disturbed it.
    pub(crate) fn get(&self, id: PropId) -> Option<&Prop> {
        self.disturbed.get(id.0)
    }

    pub(crate) fn edit(&mut self, arena: &ArenaData, id: PropId) -> &mut Prop {
        self.disturbed.edit(id.0, || Prop::new(arena, id))
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = (PropId, &Prop)> {
        self.disturbed.iter().map(|(key, prop)| (PropId(key), prop))
    }

    pub(crate) fn place(&self, id: PropId) -> Place {
        self.get(id).map_or(Place::Home, |prop| prop.place)
    }

    pub(crate) fn phase(&self, id: PropId) -> PropPhase {
        self.get(id).map_or(PropPhase::Standing, |prop| prop.phase)
    }

    fn health(&self, arena: &ArenaData, id: PropId) -> u32 {
        self.get(id)
            .map_or_else(|| arena.kind_of(id).health, |prop| prop.health)
    }

    /// Whether a hit can change anything: the prop's health, or the links of a node that never breaks.
    pub(crate) fn feels_hits(&self, arena: &ArenaData, id: PropId) -> bool {
        match arena.kind_of(id).health {
            0 => arena.membership(id).is_some() && self.phase(id).is_standing(),
            _ => self.health(arena, id) > 0,
        }
    }

    /// The props within `reach` that are where the arena put them, and have no body.
    pub(crate) fn at_home_in<'a>(
        &self,
        arena: &'a ArenaData,
        reach: Reach,
    ) -> impl Iterator<Item = (PropId, &'a PlacedProp)> {
        arena
            .homes_in(reach)
            .filter(|&(id, _)| self.place(id) == Place::Home)
    }
}

impl World {
    /// The centre and rotation of a prop, wherever it is.
    pub(crate) fn pose_of(&self, arena: &ArenaData, id: PropId) -> (Vec3, Quat) {
        match self.props.place(id) {
            Place::Home => (arena.home_of(id).centre, arena.home_of(id).rotation),
            Place::Body(body) => (
                self.bodies.get(body).position,
                self.bodies.get(body).rotation,
            ),
            Place::Gone { position, rotation } => (position, rotation),
        }
    }
}

impl Clone for Props {
    fn clone(&self) -> Self {
        let mut copy = Self::default();
        copy.clone_from(self);
        copy
    }

    fn clone_from(&mut self, source: &Self) {
        let Self {
            disturbed,
            links,
            unsteady,
            rubble,
        } = source;
        self.disturbed.clone_from(disturbed);
        self.links.clone_from(links);
        self.unsteady.clone_from(unsteady);
        self.rubble.clone_from(rubble);
    }
}

impl Digest for Props {
    fn digest(&self) -> u64 {
        let Self {
            disturbed,
            links,
            unsteady,
            rubble,
        } = self;
        combine([
            disturbed.digest(),
            links.digest(),
            encoding::digest(&(unsteady, rubble)),
        ])
    }
}
