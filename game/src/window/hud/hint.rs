//! The one thing that the player most needs to know now, low in the middle of the screen.

use bevy::prelude::*;
use crumple_net::Status;

use super::style::{self, RED, WHITE};
use super::{Confirmation, Panel, seconds, sentence};
use crate::window::closing::Closing;
use crate::window::devices::Devices;
use crate::window::link::Latest;
use crate::window::watching::Watching;

#[derive(PartialEq)]
pub(super) struct Hint {
    headline: Option<&'static str>,
    key: Option<&'static str>,
    words: String,
}

impl Hint {
    fn plain(words: impl Into<String>) -> Self {
        Self {
            headline: None,
            key: None,
            words: words.into(),
        }
    }
}

pub(super) fn hint(
    latest: Res<Latest>,
    watching: Res<Watching>,
    closing: Res<Closing>,
    devices: Devices,
    mut wreck: Local<Confirmation>,
) -> Option<Hint> {
    let key = |key, button| Some(if devices.has_gamepad() { button } else { key });
    if matches!(*closing, Closing::Asked { .. }) {
        return Some(Hint {
            key: key("Esc", "Start"),
            ..Hint::plain("Press again to leave the match")
        });
    }
    latest.round_in_play()?;
    let Some((seat, car)) = latest.own_seat().and_then(|seat| latest.seat_and_car(seat)) else {
        return spectator_hint(&latest, &watching);
    };
    if wreck.holds(seat.respawn_in_ticks.is_some(), &latest) {
        let words = format!("A new car in {}", seconds(seat.respawn_in_ticks?));
        return Some(Hint {
            headline: Some("WRECKED"),
            ..Hint::plain(words)
        });
    }
    match car.reset_in_ticks {
        Some(ticks) => Some(Hint::plain(format!(
            "Back on your wheels in {}",
            seconds(ticks)
        ))),
        None if car.stuck && car.health > 0.0 => Some(Hint {
            key: key("R", "Y"),
            ..Hint::plain("Stuck? Reset your car")
        }),
        None => None,
    }
}

fn spectator_hint(latest: &Latest, watching: &Watching) -> Option<Hint> {
    if latest.status() == Status::WaitingForSeat {
        return Some(Hint::plain(sentence(
            &latest.connection.as_ref()?.description,
        )));
    }
    if watching.flying {
        return Some(Hint::plain("Flying freely"));
    }
    let (seat, _) = latest.seat_and_car(watching.seat()?)?;
    Some(Hint::plain(format!("Watching {}", seat.name)))
}

impl Panel for Hint {
    fn place(&self) -> Node {
        let bottom = if self.headline.is_some() {
            percent(58)
        } else {
            px(40)
        };
        Node {
            bottom,
            ..style::centred(4.0)
        }
    }

    fn fill(&self, panel: &mut ChildSpawnerCommands) {
        if let Some(headline) = self.headline {
            panel.spawn((style::display(headline, 72.0, RED), style::shadow(3.0)));
        }
        panel
            .spawn(style::card(style::row(10.0), [16.0, 8.0]))
            .with_children(|card| {
                if let Some(key) = self.key {
                    card.spawn(style::keycap(key));
                }
                card.spawn(style::body(&self.words, 19.0, WHITE));
            });
    }
}
