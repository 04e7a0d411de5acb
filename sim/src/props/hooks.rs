//! The rules' say in what happens to props. They see every change first, and may alter or refuse it.

use super::{Hit, PropChange};
use crate::state::World;
use crate::{CarId, Content, PropId, PropPhase, Proposal, TICKS_PER_SECOND};

/// A prop that has just come back takes no damage for this long.
const PROTECTED_TICKS: u32 = TICKS_PER_SECOND;

impl World {
    /// The change that may be made in place of the one proposed, if any.
    pub(super) fn review(
        &self,
        content: &Content,
        prop: PropId,
        change: PropChange,
        by: Option<CarId>,
    ) -> Option<PropChange> {
        let change = match content.rules() {
            Some(rules) => rules.review_prop(&Proposal {
                tick: self.tick,
                prop,
                change,
                by: by.and_then(|car| Some(self.cars.get(car)?.seat)),
            })?,
            None => change,
        };
        let arena = content.arena().data();
        let is_new = self.props.get(prop).is_some_and(|own| {
            own.phase == PropPhase::Respawned
                && self.tick.wrapping_sub(own.since_tick) < PROTECTED_TICKS
        });
        let kind = arena.kind_of(prop);
        match change {
            // The results are in: the arena stays as the round left it.
            _ if self.is_over() => None,
            PropChange::Hit(_) if is_new => None,
            // A car that cannot be hurt must not be a walking bomb, so it leaves an explosive one point.
            PropChange::Hit(hit)
                if kind.explodes()
                    && by.is_some_and(|car| self.is_protected(self.cars[car].seat)) =>
            {
                let most = kind.armour + self.props.health(arena, prop).saturating_sub(1);
                Some(PropChange::Hit(Hit {
                    size: hit.size.min(most),
                    ..hit
                }))
            }
            _ => Some(change),
        }
    }
}
