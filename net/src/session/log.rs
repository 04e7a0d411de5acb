//! The log: the last minute of final ticks, and the chain of epochs that led to them.

use std::collections::VecDeque;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::epoch::{Epoch, EpochId};
use crate::config::MAX_PLAYERS;
use crate::game::{ControlBytes, MAX_TICK, Seat, TICKS_PER_SECOND, Tick, TickInputs};
use crate::proof::RunningHash;

const LOG_TICKS: usize = 60 * TICKS_PER_SECOND as usize;

/// Branches that parted more epochs ago than this count as different matches.
pub(super) const MAX_LINEAGE: usize = 256;

/// The controls of an epoch's players, in its order. The rest is zero.
pub(super) type Controls = [ControlBytes; MAX_PLAYERS];

/// What drives the step from one tick to the next.
#[derive(Clone, Debug)]
pub(super) struct Step {
    pub epoch: Arc<Epoch>,
    pub controls: Controls,
}

impl PartialEq for Step {
    fn eq(&self, other: &Self) -> bool {
        self.epoch.id == other.epoch.id && self.controls == other.controls
    }
}

impl Step {
    pub(super) fn controls_of(&self, seat: Seat) -> Option<ControlBytes> {
        let index = self
            .epoch
            .players
            .iter()
            .position(|player| player.0 == seat)?;
        Some(self.controls[index])
    }

    pub(super) fn inputs(&self, before: &Epoch) -> TickInputs {
        let seats = self.epoch.players.iter().map(|player| player.0);
        TickInputs {
            changes: self.epoch.changes_since(before),
            controls: seats.zip(self.controls).collect(),
        }
    }
}

/// A step as it travels.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct PackedStep {
    /// Present only where it changes.
    epoch: Option<Arc<Epoch>>,
    controls: Vec<ControlBytes>,
}

impl PackedStep {
    pub(super) fn pack(step: &Step, before: &Epoch) -> Self {
        Self {
            epoch: (step.epoch.id != before.id).then(|| Arc::clone(&step.epoch)),
            controls: step.controls[..step.epoch.players.len()].to_vec(),
        }
    }

    /// The step from `tick`, if it can follow a step of the epoch `before`.
    pub(super) fn unpack(&self, tick: Tick, before: &Arc<Epoch>) -> Option<Step> {
        let fits = self
            .epoch
            .as_ref()
            .is_none_or(|new| new.start == tick && new.may_follow(before));
        let epoch = Arc::clone(self.epoch.as_ref().unwrap_or(before));
        if !fits || tick >= MAX_TICK || self.controls.len() != epoch.players.len() {
            return None;
        }
        let mut controls = Controls::default();
        controls[..self.controls.len()].copy_from_slice(&self.controls);
        Some(Step { epoch, controls })
    }
}

/// A final tick, with the step that led to it.
#[derive(Clone, Debug)]
pub(super) struct Entry {
    pub step: Step,
    pub checksum: u64,
    /// A hash of every checksum so far, so that comparing it now and then misses no tick.
    pub digest: u64,
    pub history: RunningHash,
}

/// A point in one branch's history. Two peers at the same position have had the same inputs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Position {
    pub tick: Tick,
    /// The epoch of the step that led here.
    pub epoch: EpochId,
    pub digest: u64,
}

/// Each epoch that has had a final step, with its cut, oldest first.
pub(super) type Lineage = VecDeque<(EpochId, Tick)>;

#[derive(Debug)]
pub(super) struct Log {
    /// Never empty. The first entry is only a starting point: its controls may be blank.
    entries: VecDeque<Entry>,
    first_tick: Tick,
    lineage: Lineage,
}

impl Log {
    /// `lineage` may run on past the first entry, and is cut to it.
    pub(super) fn new(first_tick: Tick, first: Entry, mut lineage: Lineage) -> Self {
        let epoch = &first.step.epoch;
        let earlier = lineage
            .iter()
            .position(|&(id, _)| id == epoch.id)
            .unwrap_or(0);
        lineage.truncate(earlier);
        lineage.push_back((epoch.id, epoch.start));
        Self {
            entries: VecDeque::from([first]),
            first_tick,
            lineage,
        }
    }

    /// The newest final tick.
    pub(super) fn tick(&self) -> Tick {
        self.first_tick + self.entries.len() as Tick - 1
    }

    pub(super) fn last(&self) -> &Entry {
        self.entries.back().expect("the log is never empty")
    }

    pub(super) fn get(&self, tick: Tick) -> Option<&Entry> {
        self.entries
            .get(tick.checked_sub(self.first_tick)? as usize)
    }

    pub(super) fn position_at(&self, tick: Tick) -> Option<Position> {
        self.get(tick).map(|entry| Position {
            tick,
            epoch: entry.step.epoch.id,
            digest: entry.digest,
        })
    }

    pub(super) fn position(&self) -> Position {
        let last = self.last();
        Position {
            tick: self.tick(),
            epoch: last.step.epoch.id,
            digest: last.digest,
        }
    }

    pub(super) fn digests(&self) -> impl Iterator<Item = (Tick, u64)> {
        (self.first_tick..).zip(self.entries.iter().map(|entry| entry.digest))
    }

    pub(super) fn lineage(&self) -> &Lineage {
        &self.lineage
    }

    /// Each entry after `tick` that the log still has, with the epoch of the one before it.
    pub(super) fn after(&self, tick: Tick) -> impl Iterator<Item = (&Entry, &Epoch)> {
        let from = (tick.saturating_sub(self.first_tick) as usize).min(self.entries.len() - 1);
        let before = self.entries.range(from..).map(|entry| &*entry.step.epoch);
        self.entries.range(from + 1..).zip(before)
    }

    pub(super) fn push(&mut self, step: Step, checksum: u64) {
        if step.epoch.id != self.last().step.epoch.id {
            if self.lineage.len() >= MAX_LINEAGE {
                self.lineage.pop_front();
            }
            self.lineage.push_back((step.epoch.id, self.tick()));
        }
        let digest = xxh3_64_with_seed(&checksum.to_le_bytes(), self.last().digest);
        let inputs = step.inputs(&self.last().step.epoch);
        let history = self.last().history.then(&inputs, checksum);
        self.entries.push_back(Entry {
            step,
            checksum,
            digest,
            history,
        });
        if self.entries.len() > LOG_TICKS {
            self.entries.pop_front();
            self.first_tick += 1;
        }
    }

    /// The last of our ticks that is also in the history with that lineage.
    pub(super) fn last_shared_tick(&self, theirs: &Lineage) -> Option<Tick> {
        let end_of = |lineage: &Lineage, index: usize| {
            lineage.get(index + 1).map_or(Tick::MAX, |next| next.1)
        };
        self.lineage
            .iter()
            .enumerate()
            .rev()
            .find_map(|(our_index, ours)| {
                let their_index = theirs.iter().position(|epoch| epoch.0 == ours.0)?;
                Some(
                    end_of(&self.lineage, our_index)
                        .min(end_of(theirs, their_index))
                        .min(self.tick()),
                )
            })
    }
}
