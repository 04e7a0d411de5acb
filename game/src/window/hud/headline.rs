//! The big words in the middle of the screen: the countdown, and how a round has gone for the player.

use bevy::prelude::*;
use crumple_sim::TICKS_PER_SECOND;
use crumple_sim::view::{Frame, OutReason, SeatView};

use crate::window::element::Element;
use crate::window::link::{Confirmation, Latest};
use crate::window::style::{self, AMBER, GREEN, RED, WHITE};
use crate::window::watching::{Manner, Watching};
use crate::window::words::{ordinal, seconds};

/// The goal stays this long into the round, for whoever missed the countdown.
const GOAL_TICKS: u32 = 4 * TICKS_PER_SECOND;

pub(super) fn headline(
    latest: Res<Latest>,
    watching: Res<Watching>,
    mut fate: Local<Confirmation>,
) -> Option<Element> {
    let own = latest
        .own_seat()
        .filter(|_| watching.manner == Manner::Driving);
    let own = own
        .and_then(|seat| latest.seat_and_car(seat))
        .map(|(seat, _)| seat);
    let seen = own.and_then(fate_of);
    let is_final = fate.holds(seen.is_some(), &latest);
    let frame = latest.frame.as_ref()?;
    let (words, colour, detail) = match seen {
        _ if latest.over_for.is_some() => ("ROUND OVER".into(), WHITE, None),
        Some((words, colour, detail)) if is_final => (words.into(), colour, Some(detail)),
        _ => start_of(frame)?,
    };
    let detail = detail
        .map(|it| style::card(style::row(0.0), [16.0, 8.0]).child(style::body(it, 19.0, WHITE)));
    let words = style::shadowed(style::display(words, 76.0, colour), 3.0);
    let place = style::centred(4.0).with(|node| node.top = percent(14));
    Some(
        place
            .child(style::row(0.0).height(92.0).child(words))
            .children(detail),
    )
}

fn start_of(frame: &Frame) -> Option<(String, Color, Option<String>)> {
    let round = &frame.round;
    let has_had_countdown = frame.tick > round.elapsed_ticks;
    let (words, colour) = match round.elapsed_ticks {
        _ if round.countdown_ticks > 0 => (seconds(round.countdown_ticks).to_string(), AMBER),
        ..TICKS_PER_SECOND if has_had_countdown => ("GO!".into(), GREEN),
        ..GOAL_TICKS => (String::new(), GREEN),
        _ => return None,
    };
    Some((words, colour, Some(frame.mode.goal().to_owned())))
}

fn fate_of(seat: &SeatView) -> Option<(&'static str, Color, String)> {
    let place = format!("You came {}", ordinal(seat.place));
    Some(match seat.standing.out.map(|out| out.reason) {
        Some(OutReason::Finished) => ("FINISHED", GREEN, place),
        Some(OutReason::CountedOut) => ("COUNTED OUT", RED, place),
        Some(_) => ("WRECKED", RED, place),
        None => (
            "WRECKED",
            RED,
            format!("A new car in {}", seconds(seat.respawn_in_ticks?)),
        ),
    })
}
