//! What the tests of props share.

pub(crate) use crate::lab::*;
use crumple_sim::view::{EventKind, Frame, LooseKind, PropView};
use crumple_sim::{Command, DamageKind, Hit, PropChange, PropId};

pub(crate) const FIRST: PropId = PropId(0);

/// A sedan that coasts into a prop 6 m ahead of it. `more` goes on with the prop's fields.
pub(crate) fn ram(kind: &str, speed_kmh: u32, more: &str) -> String {
    format!(
        "ticks = 300; [[car]]; speed_kmh = {speed_kmh}; [[prop]]; kind = '{kind}'; at = [0, -6]; {more}"
    )
}

pub(crate) fn at_tick(tick: u32, prop: u16, change: PropChange) -> (u32, Command) {
    (
        tick,
        Command::Prop {
            prop: PropId(prop),
            change,
        },
    )
}

pub(crate) fn impact(size: u32) -> PropChange {
    PropChange::Hit(Hit {
        size,
        kind: DamageKind::Impact,
    })
}

pub(crate) fn commanded(text: &str, commands: &[(u32, Command)]) -> Run {
    Run::of(&scenario(text), commands)
}

/// The first prop at a tick, which something must have disturbed by then.
pub(crate) fn first_prop(run: &Run, tick: usize) -> &PropView {
    run.frames[tick]
        .prop(FIRST)
        .expect("nothing disturbed the prop")
}

pub(crate) fn last_of_first(run: &Run) -> &PropView {
    first_prop(run, run.frames.len() - 1)
}

pub(crate) fn ticks_of(run: &Run, wanted: impl Fn(EventKind) -> bool) -> Vec<u32> {
    let events = run.events.iter().filter(|event| wanted(event.kind));
    events.map(|event| event.tick).collect()
}

/// The tick of an event that must happen exactly once.
#[track_caller]
pub(crate) fn tick_of(run: &Run, kind: EventKind) -> usize {
    let ticks = ticks_of(run, |other| other == kind);
    assert_eq!(ticks.len(), 1, "{kind:?} happened at {ticks:?}");
    ticks[0] as usize
}

pub(crate) fn rubble(frame: &Frame) -> usize {
    frame
        .loose
        .iter()
        .filter(|loose| matches!(loose.kind, LooseKind::Rubble { .. }))
        .count()
}
