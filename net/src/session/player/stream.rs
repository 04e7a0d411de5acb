//! One player's inputs, tick after tick.

use std::collections::VecDeque;

use crate::game::{ControlBytes, Tick};

#[derive(Debug, Default)]
pub(super) struct Stream {
    start: Tick,
    inputs: VecDeque<ControlBytes>,
    /// The last input known, kept even when the stream is emptied.
    latest: ControlBytes,
}

impl Stream {
    /// A stream that is blank from `start` to `end`.
    pub(super) fn blank(start: Tick, end: Tick) -> Self {
        Self {
            start,
            inputs: (start..end).map(|_| ControlBytes::default()).collect(),
            ..Self::default()
        }
    }

    pub(super) fn start(&self) -> Tick {
        self.start
    }

    /// The first tick that has no input yet.
    pub(super) fn end(&self) -> Tick {
        self.start + self.inputs.len() as Tick
    }

    pub(super) fn get(&self, tick: Tick) -> Option<ControlBytes> {
        self.inputs
            .get(tick.checked_sub(self.start)? as usize)
            .copied()
    }

    /// The best guess at what the player held just before `tick`.
    pub(super) fn held_before(&self, tick: Tick) -> ControlBytes {
        tick.checked_sub(1)
            .and_then(|before| self.get(before))
            .unwrap_or(self.latest)
    }

    pub(super) fn push(&mut self, input: ControlBytes) {
        self.inputs.push_back(input);
        self.latest = input;
    }

    /// Takes what is new in a run of inputs that begins at `first`. A gap makes them useless.
    pub(super) fn merge(&mut self, first: Tick, inputs: &[ControlBytes]) {
        if let Some(known) = self.end().checked_sub(first) {
            inputs
                .iter()
                .skip(known as usize)
                .for_each(|&input| self.push(input));
        }
    }

    pub(super) fn forget_before(&mut self, tick: Tick) {
        while self.start < tick && self.inputs.pop_front().is_some() {
            self.start += 1;
        }
    }

    /// Forgets every input, and goes on from `tick`.
    pub(super) fn restart(&mut self, tick: Tick) {
        self.inputs.clear();
        self.start = tick;
    }
}
