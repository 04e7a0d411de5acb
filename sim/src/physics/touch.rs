//! What a contact carries over to the next tick.

use arrayvec::ArrayVec;
use serde::{Deserialize, Serialize};

use crate::math::{Fx, Vec3, fx};
use crate::{BodyId, PropId};

/// What a body touches.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) enum Other {
    Ground,
    Solid(u16),
    /// A rooted prop.
    Prop(PropId),
    Hazard(u8),
    Body(BodyId),
}

/// Two things in contact. Of two bodies, `body` has the lower id.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) struct PairKey {
    pub(crate) body: BodyId,
    pub(crate) other: Other,
}

/// The contact of one cell with another, as the last tick left it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Touch {
    pub(super) pair: PairKey,
    pub(super) cells: [u8; 2],
    /// The separating axis that gave its normal.
    pub(super) axis: u8,
    pub(super) crumpling: bool,
    /// Each point's feature, and its impulse in the last substep.
    pub(super) points: ArrayVec<(u8, Fx), 4>,
    pub(super) friction: Vec3,
    pub(super) twist: Fx,
}

/// Every loaded contact, sorted.
#[derive(Debug, Default, Serialize, Deserialize)]
pub(crate) struct Touches(Vec<Touch>);

/// Leads straight to each body's part of some [`Touches`].
#[derive(Default)]
pub(crate) struct TouchIndex {
    /// By body: where its touches begin. For a body with none it is left as it was, which does no harm.
    starts: Vec<u32>,
}

impl Touch {
    fn key(&self) -> (PairKey, [u8; 2]) {
        (self.pair, self.cells)
    }
}

impl Touches {
    pub(crate) fn replace(&mut self, touches: impl Iterator<Item = Touch>) {
        self.0.clear();
        self.0.extend(touches);
        self.0.sort_unstable_by_key(Touch::key);
    }

    pub(crate) fn is_valid(&self) -> bool {
        const LARGEST: Fx = fx!(20000000);
        self.0.is_sorted_by(|a, b| a.key() < b.key())
            && self.0.iter().all(|touch| {
                touch.friction.fits(LARGEST)
                    && (-LARGEST..=LARGEST).contains(&touch.twist)
                    && touch
                        .points
                        .iter()
                        .all(|(_, impulse)| (Fx::ZERO..=LARGEST).contains(impulse))
            })
    }
}

impl TouchIndex {
    pub(crate) fn renew(&mut self, touches: &Touches, bodies: usize) {
        self.starts.resize(bodies, 0);
        for (place, touch) in touches.0.iter().enumerate().rev() {
            if let Some(start) = self.starts.get_mut(usize::from(touch.pair.body.0)) {
                *start = place as u32;
            }
        }
    }

    /// The contacts of one pair.
    #[inline]
    pub(crate) fn find<'a>(&self, touches: &'a Touches, pair: PairKey) -> &'a [Touch] {
        let start = self.starts[usize::from(pair.body.0)] as usize;
        let own = touches.0.get(start..).unwrap_or_default();
        let is_earlier = |touch: &&Touch| touch.pair.body == pair.body && touch.pair != pair;
        let later = &own[own.iter().take_while(is_earlier).count()..];
        &later[..later.iter().take_while(|touch| touch.pair == pair).count()]
    }
}

impl Clone for Touches {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }

    fn clone_from(&mut self, source: &Self) {
        self.0.clone_from(&source.0);
    }
}
