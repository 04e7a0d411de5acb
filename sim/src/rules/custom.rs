//! A program's own rules, laid over those of the mode.

use std::fmt::Debug;

use crate::math::Fx;
use crate::state::World;
use crate::{Command, Content, MAX_DAMAGE_PERCENT, PropChange, PropId, SeatId, State};

/// Rules of your own. Give them to [`Content::with_rules`], and [`step`](crate::step) consults them.
///
/// They are part of the content, and so never change: every method must be a pure function of its
/// arguments, with no floats, clocks or randomness. Then a tick that is run again is judged the same.
/// They are neither hashed nor sent, so each peer must bring the same ones.
///
/// The mode's rules still apply. [`Mode::Free`](crate::Mode::Free) adds a time limit and
/// respawns, and [`Mode::Scenario`](crate::Mode::Scenario) nothing. An arena's bays work in both.
pub trait Rules: Debug + Send + Sync {
    /// The change to make to a prop in place of the one proposed, or `None` to refuse it.
    fn review_prop(&self, proposal: &Proposal) -> Option<PropChange> {
        Some(proposal.change)
    }

    /// How much of its usual cost in health some damage has, up to [`MAX_DAMAGE_PERCENT`]. The dent is as
    /// deep at any value. A crash does damage on each of several ticks.
    fn damage_percent(&self, _damage: &Damage) -> u16 {
        100
    }

    /// Looks at the result of a step and its events. The commands are carried out at once, in order.
    fn judge(&self, _content: &Content, _state: &State) -> Vec<Command> {
        Vec::new()
    }
}

/// A change to a prop that is about to be made.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Proposal {
    /// When.
    pub tick: u32,
    /// Which prop.
    pub prop: PropId,
    /// What would be done to it.
    pub change: PropChange,
    /// Whose car caused it, if one did.
    pub by: Option<SeatId>,
}

/// Damage that is about to cost a car health.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Damage {
    /// When.
    pub tick: u32,
    /// Whose car or trailer it is.
    pub victim: SeatId,
    /// Who else had a part in it.
    pub by: Option<SeatId>,
    /// The energy that the victim's metal has taken up.
    pub joules: u32,
}

impl World {
    /// The energy that a victim is to pay for.
    pub(super) fn charged_kj(
        &self,
        content: &Content,
        victim: SeatId,
        by: Option<SeatId>,
        energy_kj: Fx,
    ) -> Fx {
        let Some(rules) = content.rules() else {
            return energy_kj;
        };
        let percent = rules.damage_percent(&Damage {
            tick: self.tick,
            victim,
            by,
            joules: energy_kj.saturating_mul_int(1000).saturating_to_num(),
        });
        energy_kj.saturating_mul_int(percent.min(MAX_DAMAGE_PERCENT).into()) / 100
    }

    /// Adds to a score or takes from it.
    pub(crate) fn add_points(&mut self, seat: SeatId, points: i32) {
        if let Some(seat) = self.seats.get_mut(seat) {
            seat.standing.score = seat.standing.score.saturating_add_signed(points);
        }
    }

    pub(crate) fn end_round(&mut self) {
        self.end_within(1);
    }
}

impl State {
    pub(crate) fn consult_own_rules(&mut self, content: &Content) {
        if let Some(rules) = content.rules() {
            for command in rules.judge(content, self) {
                match command {
                    // The round's last step is judged too.
                    Command::Score { seat, points } if !self.0.is_after_the_end() => {
                        self.0.add_points(seat, points);
                    }
                    _ => self.apply(content, &command),
                }
            }
        }
    }
}
