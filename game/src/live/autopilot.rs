//! Bot logic at this player's controls. Its mind is local, so its controls travel like a person's.

use crumple_net::{Derby, Session, Tick};
use crumple_sim::{Controls, Mind, SeatId};

/// For one match.
#[derive(Default)]
pub(super) struct Autopilot {
    mind: Option<Mind>,
    /// The tick that it last looked at, and what it chose.
    choice: Option<(Tick, Controls)>,
}

impl Autopilot {
    pub(super) fn controls(&mut self, session: &Session<Derby>) -> Controls {
        let (Some(now), Some(seat)) = (session.latest(), session.seat()) else {
            return Controls::default();
        };
        // Each seat has whims of its own.
        let seed = now.state.setup().seed.wrapping_add(seat.0.into());
        let mind = self.mind.get_or_insert_with(|| Mind::new(seed));
        self.choice.take_if(|(tick, _)| *tick != now.tick);
        let choose = || {
            (
                now.tick,
                mind.drive(&now.content, &now.state, SeatId(seat.0)),
            )
        };
        self.choice.get_or_insert_with(choose).1
    }
}
