//! The big words in the middle of the screen: the countdown, and how a round has gone for the player.

use bevy::prelude::*;
use crumple_sim::view::{Frame, OutReason, SeatView};
use crumple_sim::{SeatId, TICKS_PER_SECOND};

use crate::window::element::Element;
use crate::window::link::Latest;
use crate::window::style::{self, AMBER, GREEN, Pop, RED, WHITE};
use crate::window::watching::{Manner, Watching};
use crate::window::words::{ordinal, seconds};

/// The goal stays this long into the round, for whoever missed the countdown.
const GOAL_TICKS: u32 = 4 * TICKS_PER_SECOND;

/// The big words, their colour, and a line under them.
type Headline = (String, Color, Option<String>);

pub(super) fn headline(
    (latest, watching, time): (Res<Latest>, Res<Watching>, Res<Time<Real>>),
    mut pop: Local<Pop>,
) -> Option<Element> {
    let own = (latest.own_seat()).filter(|_| watching.manner == Manner::Driving);
    let (frame, final_frame) = (latest.frame.as_deref()?, latest.final_frame());
    let (words, colour, detail) = if latest.over_for.is_some() {
        ("ROUND OVER".into(), WHITE, None)
    } else {
        let fate = own.zip(final_frame);
        let fate = fate.and_then(|(seat, final_frame)| final_fate(seat, frame, final_frame));
        fate.or_else(|| start_of(frame))?
    };
    let detail = detail
        .map(|it| style::card(style::row(0.0), [16.0, 8.0]).child(style::body(it, 19.0, WHITE)));
    let scale = pop.scale(&words, time.elapsed());
    let words = style::shadowed(style::display(words, 76.0, colour), 3.0).scaled(scale);
    let place = style::centred(4.0).with(|node| node.top = percent(14));
    Some(
        place
            .child(style::row(0.0).height(92.0).child(words))
            .children(detail),
    )
}

fn start_of(frame: &Frame) -> Option<Headline> {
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

/// It comes once it is final, and goes as soon as the picture has a new car.
fn final_fate(seat: SeatId, shown: &Frame, final_frame: &Frame) -> Option<Headline> {
    fate_of(shown.seat(seat)?).and(fate_of(final_frame.seat(seat)?))
}

fn fate_of(seat: &SeatView) -> Option<Headline> {
    let place = format!("You came {}", ordinal(seat.place));
    let (words, colour, detail) = match seat.standing.out.map(|out| out.reason) {
        Some(OutReason::Finished) => ("FINISHED", GREEN, place),
        Some(OutReason::CountedOut) => ("COUNTED OUT", RED, place),
        Some(_) => ("WRECKED", RED, place),
        None => {
            let wait_s = seconds(seat.respawn_in_ticks?);
            ("WRECKED", RED, format!("A new car in {wait_s}"))
        }
    };
    Some((words.into(), colour, Some(detail)))
}

#[cfg(test)]
mod tests {
    use crumple_assets::Scenario;

    use super::*;

    #[test]
    fn a_player_is_told_of_their_wreck_only_once_it_is_final() {
        let scenario = Scenario::parse("one", "ticks = 1\n[[car]]").unwrap();
        let whole = Frame::new(scenario.content(), &scenario.start());
        let mut wrecked = whole.clone();
        wrecked.seats[0].respawn_in_ticks = Some(200);
        let words = |shown, settled| final_fate(SeatId(0), shown, settled).map(|it| it.0);
        assert_eq!(words(&wrecked, &whole), None);
        assert_eq!(words(&wrecked, &wrecked).as_deref(), Some("WRECKED"));
        assert_eq!(words(&whole, &wrecked), None, "the new car is there");
    }
}
