//! Matching the signatures that peers send with the ticks that this peer has.

use std::collections::VecDeque;

use super::input_track::Signed;
use crate::game::Tick;
use crate::proof::{Endorsement, Keys, Statement};

/// A signature that comes more than this many signed ticks late is dropped.
pub(super) const KEPT_STATEMENTS: usize = 8;
/// From one key. A spectator gets signatures before their ticks, and a peer that is out of sync can use
/// them once it is healed.
const MAX_WAITING_EACH: usize = 8;
/// From all keys together, those of strangers included.
const MAX_WAITING: usize = 1024;

/// A tick that players sign.
struct Offered {
    /// As the session counts it.
    session_tick: Tick,
    /// As the state and the file count it.
    tick: Tick,
    statement: Statement,
    /// Those who have yet to.
    keys: Keys,
}

#[derive(Default)]
pub(super) struct Signatures {
    offered: VecDeque<Offered>,
    waiting: VecDeque<Endorsement>,
    /// Checked, and not yet in the file.
    pub accepted: Vec<Signed>,
}

impl Signatures {
    pub(super) fn offer(
        &mut self,
        session_tick: Tick,
        tick: Tick,
        statement: Statement,
        keys: Keys,
    ) {
        if self.offered.len() == KEPT_STATEMENTS {
            self.offered.pop_front();
        }
        let mut offered = Offered {
            session_tick,
            tick,
            statement,
            keys,
        };
        self.waiting.retain(|endorsement| {
            let signed = offered.accept(endorsement);
            self.accepted.extend(signed);
            signed.is_none()
        });
        self.offered.push_back(offered);
    }

    pub(super) fn receive(&mut self, endorsement: Endorsement) {
        let mut offered = self.offered.iter_mut();
        if let Some(signed) = offered.find_map(|offered| offered.accept(&endorsement)) {
            return self.accepted.push(signed);
        }
        let is_theirs = |waiting: &Endorsement| waiting.key == endorsement.key;
        if self.waiting.iter().filter(|it| is_theirs(it)).count() == MAX_WAITING_EACH
            && let Some(oldest) = self.waiting.iter().position(is_theirs)
        {
            self.waiting.remove(oldest);
        } else if self.waiting.len() == MAX_WAITING {
            self.waiting.pop_front();
        }
        self.waiting.push_back(endorsement);
    }

    /// Forgets the ticks after this one.
    pub(super) fn cut_back(&mut self, tick: Tick) {
        self.offered.retain(|offered| offered.tick <= tick);
        self.accepted.retain(|signed| signed.tick <= tick);
    }
}

impl Offered {
    /// Two games that share a data folder have one key and two seats, and sign alike.
    fn accept(&mut self, endorsement: &Endorsement) -> Option<Signed> {
        let Endorsement {
            tick,
            key,
            signature,
        } = *endorsement;
        let index = self.keys.iter().position(|held| held.1 == key)?;
        (tick == self.session_tick && self.statement.is_signed(key, signature)).then(|| Signed {
            tick: self.tick,
            seat: self.keys.remove(index).0,
            signature,
        })
    }
}
