//! The match's time, handed out so that no part of it throws particles twice.

use bevy::prelude::*;

/// A longer step than this is a seek. After one forward, nothing is thrown for most of it.
const MAX_STEP_S: f64 = 0.5;

#[derive(Resource, Default)]
pub(super) struct Clock {
    pub now_s: f64,
    /// How much of the time up to now has not been shown before.
    pub fresh_s: f32,
    /// Whether this picture follows a seek backward, or the start of a new match.
    pub was_rewound: bool,
    latest_s: f64,
}

impl Clock {
    pub(super) fn advance(&mut self, now_s: f64) {
        self.was_rewound = now_s < self.latest_s - MAX_STEP_S;
        self.fresh_s = (now_s - self.latest_s).clamp(0.0, MAX_STEP_S) as f32;
        self.now_s = now_s;
        if self.was_rewound || now_s > self.latest_s {
            self.latest_s = now_s;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn time_that_is_shown_again_is_fresh_only_after_a_seek() {
        let mut clock = Clock::default();
        let shown = [0.25, 0.5, 0.25, 0.5, 0.75, 0.0, 0.25].map(|now_s| {
            clock.advance(now_s);
            (clock.fresh_s, clock.was_rewound)
        });
        assert_eq!(
            shown.map(|step| step.0),
            [0.25, 0.25, 0.0, 0.0, 0.25, 0.0, 0.25]
        );
        assert_eq!(shown.iter().position(|step| step.1), Some(5));
    }
}
