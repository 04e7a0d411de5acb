//! Events, and the queue that tells each one once however often its tick is run.

use serde::Serialize;

use super::{EventKind, float, floats};
use crate::State;

/// The same kind and participants within this many ticks is the same event.
const SAME_WITHIN_TICKS: u32 = 3;

/// Something that happened in a step.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Event {
    /// The tick that the step led to.
    pub tick: u32,
    /// What happened, and to whom.
    #[serde(flatten)]
    pub kind: EventKind,
    /// Where, in the world.
    pub position: [f32; 3],
    /// For a hit or what it broke, the direction out of the car or prop toward the blow; otherwise up.
    pub normal: [f32; 3],
    /// For an impact, the change of speed that it gives the lighter car, in m/s. For what a blow does to a
    /// prop, the speed of the blow. For an explosion, its radius in metres. For an award, its points.
    pub strength: f32,
}

impl Event {
    /// The events of the step that made a state. A state read from bytes has none.
    pub fn of(state: &State) -> impl Iterator<Item = Self> {
        state.0.events.iter().map(|happening| Self {
            tick: state.tick(),
            kind: happening.kind,
            position: floats(happening.position),
            normal: floats(happening.normal),
            strength: float(happening.strength),
        })
    }

    fn is_same_as(&self, other: &Self) -> bool {
        self.kind == other.kind && self.tick.abs_diff(other.tick) <= SAME_WITHIN_TICKS
    }
}

/// How sure an event is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mark {
    /// It happened in a tick that a rollback may yet undo: play it, but announce nothing.
    Predicted,
    /// It happened, for everyone.
    Final,
    /// It was predicted, and did not happen.
    Retracted,
}

/// Gives every event once as [`Mark::Predicted`], and then once as final or retracted.
#[derive(Debug, Default)]
pub struct EventQueue {
    open: Vec<Event>,
    recently_final: Vec<Event>,
    told: Vec<(Mark, Event)>,
}

impl EventQueue {
    /// Call after every step, re-runs included.
    pub fn simulated(&mut self, state: &State) {
        Event::of(state).for_each(|event| self.predict(event));
    }

    /// Call for every final tick, in order.
    pub fn finalised(&mut self, state: &State) {
        self.settle(state.tick(), Event::of(state));
    }

    /// Takes everything that has not been told yet, oldest first.
    pub fn drain(&mut self) -> impl Iterator<Item = (Mark, Event)> {
        self.told.drain(..)
    }

    fn predict(&mut self, event: Event) {
        if !self
            .open
            .iter()
            .chain(&self.recently_final)
            .any(|known| known.is_same_as(&event))
        {
            self.open.push(event);
            self.told.push((Mark::Predicted, event));
        }
    }

    fn settle(&mut self, tick: u32, events: impl Iterator<Item = Event>) {
        for event in events {
            if self
                .recently_final
                .iter()
                .any(|told| told.is_same_as(&event))
            {
                continue;
            }
            self.predict(event);
            if let Some(place) = self.open.iter().position(|open| open.is_same_as(&event)) {
                self.open.remove(place);
            }
            self.recently_final.push(event);
            self.told.push((Mark::Final, event));
        }
        let is_past = |event: &mut Event| event.tick.saturating_add(SAME_WITHIN_TICKS) <= tick;
        self.told.extend(
            self.open
                .extract_if(.., is_past)
                .map(|event| (Mark::Retracted, event)),
        );
        self.recently_final.retain_mut(|event| !is_past(event));
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::CarId;

    fn event(tick: u32, car: u8) -> Event {
        let kind = EventKind::Reset { car: CarId(car) };
        Event {
            tick,
            kind,
            position: [0.0; 3],
            normal: [0.0; 3],
            strength: 0.0,
        }
    }

    fn told(queue: &mut EventQueue) -> Vec<(Mark, u32)> {
        queue
            .drain()
            .map(|(mark, event)| (mark, event.tick))
            .collect()
    }

    #[test]
    fn an_event_that_a_rollback_moves_is_predicted_once() {
        let mut queue = EventQueue::default();
        [10, 12, 9, 12]
            .into_iter()
            .for_each(|tick| queue.predict(event(tick, 0)));
        (0..20).for_each(|tick| queue.settle(tick, (tick == 12).then(|| event(12, 0)).into_iter()));
        assert_eq!(told(&mut queue), [(Mark::Predicted, 10), (Mark::Final, 12)]);
    }

    #[test]
    fn of_two_events_that_a_rollback_merges_one_is_retracted() {
        let mut queue = EventQueue::default();
        queue.predict(event(10, 0));
        queue.predict(event(14, 0));
        (0..20).for_each(|tick| queue.settle(tick, (tick == 12).then(|| event(12, 0)).into_iter()));
        assert_eq!(
            told(&mut queue)[2..],
            [(Mark::Final, 12), (Mark::Retracted, 14)]
        );
    }

    #[test]
    fn twins_in_one_tick_are_one_event() {
        let mut queue = EventQueue::default();
        queue.settle(10, [event(10, 0); 2].into_iter());
        assert_eq!(told(&mut queue), [(Mark::Predicted, 10), (Mark::Final, 10)]);
    }

    #[test]
    fn an_event_that_a_rollback_undoes_is_retracted() {
        let mut queue = EventQueue::default();
        queue.predict(event(10, 0));
        (0..20).for_each(|tick| queue.settle(tick, (tick == 10).then(|| event(10, 1)).into_iter()));
        let expected = [
            Mark::Predicted,
            Mark::Predicted,
            Mark::Final,
            Mark::Retracted,
        ];
        assert_eq!(told(&mut queue), expected.map(|mark| (mark, 10)));
    }
}
