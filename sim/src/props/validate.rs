//! Checks the props of a state from outside.

use super::rubble::MAX_RUBBLE;
use super::{Place, Prop};
use crate::content::ArenaData;
use crate::math::fx;
use crate::physics::BodyKind;
use crate::state::World;
use crate::{PropId, PropPhase};

impl World {
    pub(crate) fn has_valid_props(&self, arena: &ArenaData) -> bool {
        let (props, structures) = (&self.props, &arena.definition.structures);
        props
            .iter()
            .all(|(id, own)| arena.has_prop(id) && self.is_valid_prop(arena, id, own))
            && props.links.iter().all(|(index, left)| {
                (structures.get(usize::from(index)))
                    .is_some_and(|structure| structure.links.len() == left.len())
            })
            && props.unsteady.is_sorted_by(|a, b| a < b)
            && props
                .unsteady
                .iter()
                .all(|&index| usize::from(index) < structures.len())
            && props.rubble.len() <= MAX_RUBBLE
            && self.bodies.are_listed(&props.rubble, |body| {
                matches!(body.kind, BodyKind::Rubble { .. })
            })
    }

    fn is_valid_prop(&self, arena: &ArenaData, id: PropId, own: &Prop) -> bool {
        let (is_placed, profile) = match own.place {
            Place::Home => (own.phase.is_standing(), None),
            Place::Body(body) => {
                let is_own = self
                    .bodies
                    .find(body)
                    .is_some_and(|body| body.prop() == Some(id));
                (
                    is_own && own.phase != PropPhase::Destroyed,
                    arena.profile_of(id),
                )
            }
            Place::Gone { position, rotation } => {
                let is_a_pose = position.fits(fx!(600000)) && rotation.is_unit();
                (
                    is_a_pose && own.phase == PropPhase::Destroyed && own.health == 0,
                    None,
                )
            }
        };
        let is_cased = match (&own.shell, profile) {
            (Some(shell), Some(profile)) => shell.is_valid_for(profile),
            (shell, profile) => shell.is_none() && profile.is_none(),
        };
        is_placed
            && is_cased
            && own.health <= arena.kind_of(id).health
            && own
                .scar
                .is_none_or(|scar| scar.point.fits(fx!(25)) && scar.velocity.fits(fx!(10000)))
    }
}
