//! When ticks are due. Peers keep in step by stretching their ticks a little, never by skipping one.

use std::time::Duration;

use crate::game::{TICKS_PER_SECOND, Tick};

pub(super) const TICK: Duration = Duration::from_nanos(1_000_000_000 / TICKS_PER_SECOND as u64);

/// After a late update, at most this many ticks are made up for.
const MAX_TICKS_DUE: Tick = 16;

/// The share by which a tick is stretched for each tick that we are ahead, and its limit.
const STRETCH_PER_TICK: f32 = 0.015;
const MAX_STRETCH: f32 = 0.08;

/// The weight of each new measure of our lead, which jitter makes noisy.
const SMOOTHING: f32 = 0.1;

#[derive(Debug, Default)]
pub(super) struct Clock {
    next_tick_at: Duration,
    lead_ticks: f32,
}

impl Clock {
    pub(super) fn next_tick_at(&self) -> Duration {
        self.next_tick_at
    }

    /// Takes the ticks that have come due.
    pub(super) fn take_due(&mut self, now: Duration) -> Tick {
        let period = TICK
            .mul_f32(1.0 + (self.lead_ticks * STRETCH_PER_TICK).clamp(-MAX_STRETCH, MAX_STRETCH));
        let mut due = 0;
        while self.next_tick_at <= now && due < MAX_TICKS_DUE {
            self.next_tick_at += period;
            due += 1;
        }
        if self.next_tick_at <= now {
            self.next_tick_at = now + period;
        }
        due
    }

    /// Tells the clock how far ahead of where it should be we are now.
    pub(super) fn steer(&mut self, lead_ticks: f32) {
        self.lead_ticks += (lead_ticks - self.lead_ticks) * SMOOTHING;
    }
}

/// Keeps `since` at the time when the condition began to hold, and returns whether that is long ago.
pub(super) fn has_lasted(
    since: &mut Option<Duration>,
    holds: bool,
    patience: Duration,
    now: Duration,
) -> bool {
    *since = holds.then(|| since.unwrap_or(now));
    since.is_some_and(|since| now >= since + patience)
}
