//! The one thing that the player most needs to know now, low in the middle of the screen.

use bevy::prelude::*;
use crumple_net::Status;
use crumple_sim::view::{CarView, SeatView};

use crate::window::devices::Devices;
use crate::window::element::Element;
use crate::window::link::Latest;
use crate::window::settings::Action;
use crate::window::style::{self, RED, WHITE};
use crate::window::watching::{Manner, Watching};
use crate::window::words::{seconds, sentence};

const HIDING_WARNING_S: u32 = 15;

pub(super) fn hint(
    latest: Res<Latest>,
    watching: Res<Watching>,
    devices: Devices,
) -> Option<Element> {
    latest.round_in_play()?;
    let followed = watching.seat().and_then(|seat| latest.seat_and_car(seat));
    let card = match (watching.manner, followed) {
        (Manner::Driving, Some((seat, car))) => {
            for_driver(seat, car, devices.label(Action::Reset))?
        }
        _ if latest.status() == Status::WaitingForSeat => {
            plain(&sentence(&latest.connection.as_ref()?.description))
        }
        (Manner::Flying, _) => plain("Flying freely"),
        (Manner::Directed, Some((seat, _))) => {
            plain(&format!("Following the action: {}", seat.name))
        }
        (_, followed) => plain(&format!("Watching {}", followed?.0.name)),
    };
    // A replay has its timeline down there.
    let bottom = px(if latest.connection.is_some() { 40 } else { 120 });
    Some(
        style::centred(0.0)
            .with(|node| node.bottom = bottom)
            .child(card),
    )
}

fn plain(words: &str) -> Element {
    let card = style::card(style::row(10.0), [16.0, 8.0]).with(|node| node.max_width = px(440));
    card.child(style::clipped(style::body(words, 19.0, WHITE)))
}

fn for_driver(seat: &SeatView, car: &CarView, reset_key: Option<String>) -> Option<Element> {
    let standing = &seat.standing;
    let alarm = |words: &str| plain(words).background(RED.darker(0.15));
    let hide_s = standing.hide_ticks_left.map(seconds);
    Some(match (car.reset_in_ticks, hide_s) {
        _ if car.health <= 0.0 || standing.out.is_some() => return None,
        (Some(ticks), _) => plain(&format!("Back on your wheels in {}", seconds(ticks))),
        _ if car.stuck => plain("Stuck? Reset your car").children(reset_key.map(style::keycap)),
        (_, Some(left_s @ ..=HIDING_WARNING_S)) => alarm(&format!("Hit someone! Out in {left_s}")),
        _ if standing.race?.wrong_way => alarm("Wrong way"),
        _ => return None,
    })
}

#[cfg(test)]
mod tests {
    use crumple_assets::Scenario;
    use crumple_sim::view::Frame;
    use crumple_sim::{Inputs, step};

    use super::*;

    #[test]
    fn a_car_on_its_roof_is_shown_the_reset_key() {
        let cars = "ticks = 300\n[[car]]\n[[car]]\nat = [9, 0]\nroll = 180";
        let scenario = Scenario::parse("roof", cars).unwrap();
        let mut state = scenario.start();
        (0..300).for_each(|_| step(scenario.content(), &mut state, &Inputs::default()));
        let frame = Frame::new(scenario.content(), &state);
        let hint =
            |index: usize| for_driver(&frame.seats[index], &frame.cars[index], Some("R".into()));
        assert!(hint(0).is_none());
        assert_eq!(hint(1).unwrap().texts(), ["Stuck? Reset your car", "R"]);
    }
}
