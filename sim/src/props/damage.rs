//! What a hit does to a prop. The same sum serves the hit and its preview.

use serde::{Deserialize, Serialize};

use crate::definition::{MAX_POINTS, PropKind};
use crate::math::Fx;
use crate::state::World;
use crate::{Content, DamageKind, PropChange, PropId, State};

/// A blow to a prop. It will not grow, though [`DamageKind`] may.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Hit {
    /// In points, before armour and resistance.
    pub size: u32,
    /// Which resistance applies.
    pub kind: DamageKind,
}

/// What a hit does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct HitOutcome {
    /// The points that get through armour and resistance. It may be more than the prop had.
    pub damage: u32,
    /// The health that is left. At zero a prop is destroyed, or a tree felled.
    pub health: u32,
    /// The stage of damage that it is then at.
    pub stage: u8,
}

impl PropKind {
    /// Armour comes off first, and resistance takes its share of the rest.
    pub(super) fn outcome(&self, health: u32, hit: Hit) -> HitOutcome {
        let resisted = match hit.kind {
            DamageKind::Impact => self.resistance.impact,
            DamageKind::Blast => self.resistance.blast,
            DamageKind::Crush => self.resistance.crush,
        };
        let through = hit.size.saturating_sub(self.armour).min(MAX_POINTS * 100);
        let damage: u32 = ((Fx::ONE - resisted) * i64::from(through)).round().to_num();
        let health = health.saturating_sub(damage);
        HitOutcome {
            damage,
            health,
            stage: self.stage(health),
        }
    }

    pub(crate) fn stage(&self, health: u32) -> u8 {
        let is_reached = |share: &&Fx| {
            health < self.health
                && (**share * i64::from(self.health)).round() >= Fx::from_num(health)
        };
        self.stages.iter().filter(is_reached).count() as u8
    }

    /// The impact that this much energy makes.
    pub(crate) fn impact(&self, energy_kj: Fx) -> Hit {
        let size = energy_kj
            .saturating_div(self.toughness)
            .saturating_mul_int(1000);
        Hit {
            size: size.saturating_to_num(),
            kind: DamageKind::Impact,
        }
    }
}

impl World {
    /// What a hit would do, as the rules allow; none if the prop cannot be hurt.
    pub(crate) fn preview(&self, content: &Content, prop: PropId, hit: Hit) -> Option<HitOutcome> {
        let arena = content.arena().data();
        let health = self.props.health(arena, prop);
        match self.review(content, prop, PropChange::Hit(hit), None)? {
            PropChange::Hit(hit) if health > 0 => Some(arena.kind_of(prop).outcome(health, hit)),
            _ => None,
        }
    }
}

impl State {
    /// What a hit would do to a prop now, with nothing changed.
    ///
    /// None if there is no such prop, it never breaks, it is already down, or the rules would refuse.
    pub fn preview_hit(&self, content: &Content, prop: PropId, hit: Hit) -> Option<HitOutcome> {
        let arena = content.arena().data();
        arena
            .has_prop(prop)
            .then(|| self.0.preview(content, prop, hit))?
    }
}
