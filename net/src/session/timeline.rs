//! The states of a match: the final one, a few checkpoints behind it, and the predicted ones ahead.

use std::collections::VecDeque;
use std::sync::Arc;

use super::content::Loaded;
use super::context::Context;
use super::epoch::Epoch;
use super::log::{Controls, Entry, Lineage, Log, Step};
use crate::game::{
    BlobHash, Game, PREDICTION_WINDOW_TICKS, Seat, TICKS_PER_SECOND, Tick, TickInputs,
};
use crate::output::{FinalTick, PredictedTick};
use crate::proof::{Evidence, RunningHash};

/// Players compare digests, and snapshots are taken, at multiples of this.
pub(super) const CHECKPOINT_TICKS: Tick = 30;

pub(super) const KEPT_CHECKPOINTS: usize = 8;

/// Enough for the deepest rollback, while the last one is still on screen.
const MAX_RETIRED_STATES: usize = 2 * PREDICTION_WINDOW_TICKS as usize;

/// A final tick that is older than this when it is run is not shown.
pub(super) const MAX_SHOWN_AGE_TICKS: Tick = TICKS_PER_SECOND;

/// The newest checkpoint tick that is not after this one.
pub(super) fn checkpoint_before(tick: Tick) -> Tick {
    tick - tick % CHECKPOINT_TICKS
}

pub(super) struct Checkpoint<G: Game> {
    pub tick: Tick,
    pub state: Arc<G::State>,
    /// Its snapshot in the library, once someone has asked for it.
    pub blob: Option<BlobHash>,
}

/// A whole final tick, from which a timeline can start.
pub(super) struct Snapshot<G: Game> {
    pub tick: Tick,
    pub epoch: Arc<Epoch>,
    pub digest: u64,
    pub history: RunningHash,
    pub lineage: Lineage,
    pub state: Arc<G::State>,
    pub loaded: Loaded<G>,
}

/// Why a step may be made final.
pub(super) enum Warrant {
    /// These players have all confirmed it.
    Witnesses(Vec<Seat>),
    /// It is in the log of a peer who is this far ahead.
    Log { age_ticks: Tick },
}

pub(super) struct Timeline<G: Game> {
    pub log: Log,
    pub loaded: Loaded<G>,
    /// Never empty, oldest first.
    pub checkpoints: VecDeque<Checkpoint<G>>,
    /// The state at the log's newest tick.
    pub state: Arc<G::State>,
    /// The steps after that, each with the state that it led to.
    predicted: VecDeque<(Step, Arc<G::State>)>,
    /// States that it has done with, oldest first. Once nobody else holds one, a step reuses its memory.
    retired: VecDeque<Arc<G::State>>,
}

impl<G: Game> Timeline<G> {
    pub(super) fn new(context: &mut Context<G>, snapshot: Snapshot<G>, age_ticks: Tick) -> Self {
        let Snapshot {
            tick,
            epoch,
            digest,
            history,
            lineage,
            state,
            loaded,
        } = snapshot;
        let step = Step {
            epoch,
            controls: Controls::default(),
        };
        let first = Entry {
            step,
            checksum: context.game.checksum(&state),
            digest,
            history,
        };
        let timeline = Self {
            log: Log::new(tick, first, lineage),
            loaded,
            checkpoints: VecDeque::from([Checkpoint {
                tick,
                state: Arc::clone(&state),
                blob: None,
            }]),
            state,
            predicted: VecDeque::new(),
            retired: VecDeque::new(),
        };
        timeline.put_out(context, None, Warrant::Log { age_ticks });
        timeline
    }

    /// The newest final tick.
    pub(super) fn tick(&self) -> Tick {
        self.log.tick()
    }

    /// The epoch of the newest final step.
    pub(super) fn epoch(&self) -> &Arc<Epoch> {
        &self.log.last().step.epoch
    }

    pub(super) fn checkpoint(&self, tick: Tick) -> Option<&Checkpoint<G>> {
        self.checkpoints
            .iter()
            .find(|checkpoint| checkpoint.tick == tick)
    }

    /// The state that a step leads to from the newest one, predicted or final.
    pub(super) fn run(&mut self, game: &G, step: &Step) -> Arc<G::State> {
        let unused = (self.retired.iter()).position(|state| Arc::strong_count(state) == 1);
        let spare = unused.and_then(|index| self.retired.remove(index));
        let (before, state) = self
            .predicted
            .back()
            .map_or((self.epoch(), &self.state), |(step, state)| {
                (&step.epoch, state)
            });
        let mut next = match spare {
            Some(mut spare) => {
                Arc::make_mut(&mut spare).clone_from(state);
                spare
            }
            None => Arc::clone(state),
        };
        game.step(
            &self.loaded.content,
            Arc::make_mut(&mut next),
            &step.inputs(before),
        );
        next
    }

    fn retire(&mut self, state: Arc<G::State>) {
        if self.retired.len() == MAX_RETIRED_STATES {
            self.retired.pop_front();
        }
        self.retired.push_back(state);
    }

    /// Makes the predicted ticks those of `steps`, running again from the first step that has changed.
    pub(super) fn predict(&mut self, context: &mut Context<G>, steps: impl Iterator<Item = Step>) {
        for (index, step) in steps.enumerate() {
            if self
                .predicted
                .get(index)
                .is_some_and(|(guess, _)| *guess == step)
            {
                continue;
            }
            if index < self.predicted.len() {
                let depth = self.predicted.len() - index;
                context.stats.rollbacks += 1;
                context.stats.resimulated_ticks += depth as u64;
                context.stats.rollback_depth_ticks = depth as Tick;
                for _ in 0..depth {
                    if let Some((_, state)) = self.predicted.pop_back() {
                        self.retire(state);
                    }
                }
            }
            let state = self.run(&context.game, &step);
            context.show(self.shown(self.tick() + index as Tick + 1, &state));
            self.predicted.push_back((step, state));
        }
    }

    pub(super) fn drop_predictions(&mut self) {
        self.predicted.clear();
    }

    /// Makes the oldest predicted tick final. The caller has predicted it from confirmed inputs.
    pub(super) fn settle_prediction(&mut self, context: &mut Context<G>, witnesses: Vec<Seat>) {
        if let Some((step, state)) = self.predicted.pop_front() {
            let checksum = context.game.checksum(&state);
            self.settle(
                context,
                step,
                state,
                checksum,
                Warrant::Witnesses(witnesses),
            );
        }
    }

    pub(super) fn settle(
        &mut self,
        context: &mut Context<G>,
        step: Step,
        state: Arc<G::State>,
        checksum: u64,
        warrant: Warrant,
    ) {
        let inputs = step.inputs(self.epoch());
        self.log.push(step, checksum);
        let before = std::mem::replace(&mut self.state, state);
        self.retire(before);
        if self.tick().is_multiple_of(CHECKPOINT_TICKS) {
            if self.checkpoints.len() == KEPT_CHECKPOINTS {
                self.checkpoints.pop_front();
            }
            let checkpoint = Checkpoint {
                tick: self.tick(),
                state: Arc::clone(&self.state),
                blob: None,
            };
            self.checkpoints.push_back(checkpoint);
        }
        self.put_out(context, Some(inputs), warrant);
    }

    fn put_out(&self, context: &mut Context<G>, inputs: Option<TickInputs>, warrant: Warrant) {
        let (witnesses, age_ticks) = match warrant {
            Warrant::Witnesses(witnesses) => (witnesses, self.predicted.len() as Tick),
            Warrant::Log { age_ticks } => {
                if age_ticks <= MAX_SHOWN_AGE_TICKS {
                    context.show(self.shown(self.tick(), &self.state));
                }
                (Vec::new(), age_ticks)
            }
        };
        let PredictedTick {
            tick,
            state,
            content,
        } = self.shown(self.tick(), &self.state);
        let checksum = self.log.last().checksum;
        context.keep(
            FinalTick {
                tick,
                checksum,
                state,
                content,
                inputs,
                witnesses,
                age_ticks,
                evidence: Evidence {
                    history: self.log.last().history,
                    ..Evidence::default()
                },
            },
            self.epoch(),
        );
    }

    fn shown(&self, tick: Tick, state: &Arc<G::State>) -> PredictedTick<G> {
        PredictedTick {
            tick,
            state: Arc::clone(state),
            content: Arc::clone(&self.loaded.content),
        }
    }

    /// The inputs of up to ten seconds of steps that led to a final tick.
    pub(super) fn inputs_before(&self, tick: Tick) -> Vec<TickInputs> {
        let entries = self.log.after(tick.saturating_sub(10 * TICKS_PER_SECOND));
        let mut inputs: Vec<_> = entries
            .map(|(entry, before)| entry.step.inputs(before))
            .collect();
        inputs.truncate(
            inputs
                .len()
                .saturating_sub(self.tick().saturating_sub(tick) as usize),
        );
        inputs
    }
}
