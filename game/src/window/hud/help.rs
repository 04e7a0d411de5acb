//! The controls, down the left: the first time that they apply, and whenever the player asks.

use std::time::Duration;

use bevy::prelude::*;

use crate::window::crib::{self, row};
use crate::window::devices::Devices;
use crate::window::element::Element;
use crate::window::link::{Latest, Match};
use crate::window::settings::{Action, Settings};
use crate::window::style::{self, AMBER, Corner, MUTED};
use crate::window::watching::{Manner, Watching};

const TIME_TO_READ: Duration = Duration::from_secs(14);
/// Beside the minimap.
const LEFT_PX: f32 = 194.0;

/// What it does, the actions that do it, and the stick that a gamepad has for it.
type Control = (&'static str, &'static [Action], Option<&'static str>);

const DRIVING: &[Control] = &[
    ("Accelerate", &[Action::Forward], None),
    ("Brake, reverse", &[Action::Back], None),
    ("Steer", &[Action::Left, Action::Right], Some("Left stick")),
    ("Handbrake", &[Action::Handbrake], None),
    ("Reset when stuck", &[Action::Reset], None),
    ("Camera", &[Action::Camera], None),
    ("Look back", &[Action::LookBack], None),
    ("All scores", &[Action::Scores], None),
];
const FOLLOWING: &[Control] = &[
    ("Another car", &[Action::PreviousCar, Action::NextCar], None),
    ("Follow the action", &[Action::FollowAction], None),
    ("Camera", &[Action::Camera], None),
    ("Fly freely", &[Action::Fly], None),
    ("All scores", &[Action::Scores], None),
    ("Take a free seat", &[Action::TakeSeat], None),
];
const FLYING: &[Control] = &[
    (
        "Fly",
        &[Action::Forward, Action::Left, Action::Back, Action::Right],
        Some("Left stick"),
    ),
    ("Down, up", &[Action::Sink, Action::Rise], None),
    ("Faster", &[Action::Hurry], None),
    ("Follow a car", &[Action::Fly], None),
];
const CHAT: Control = ("Chat", &[Action::Chat], None);
const THIS_CARD: Control = ("Controls", &[Action::Help], None);

#[derive(Default)]
pub(super) struct Showing {
    /// The lists that have had their turn.
    seen: Vec<&'static [Control]>,
    time_left: Duration,
}

pub(super) fn help(
    (latest, watching, settings): (Res<Latest>, Res<Watching>, Res<Settings>),
    (handle, time): (Option<Res<Match>>, Res<Time<Real>>),
    devices: Devices,
    mut showing: Local<Showing>,
) -> Option<Element> {
    let (handle, frame) = (handle?, latest.round_in_play()?);
    let controls = match watching.manner {
        Manner::Driving => DRIVING,
        Manner::Flying => FLYING,
        _ => watching.seat().map(|_| FOLLOWING)?,
    };
    if !showing.seen.contains(&controls) {
        showing.seen.push(controls);
        showing.time_left = TIME_TO_READ;
    }
    let passed = time.delta() * u32::from(frame.round.countdown_ticks == 0);
    showing.time_left = crib::time_left(showing.time_left, passed, &devices);
    let mut card = style::card(style::column(4.0), [8.0, 5.0]);
    if !showing.time_left.is_zero() {
        let goal = style::display(frame.mode.goal(), 15.0, AMBER).wrapped(Justify::Left);
        let controls = controls.iter().chain(handle.is_online().then_some(&CHAT));
        let menu_key = if devices.has_gamepad() {
            "Start"
        } else {
            "Esc"
        };
        let way_in = match handle.address() {
            _ if handle.invite().is_some() => Some(format!("The invite is under {menu_key}, Room")),
            Some(address) if !settings.interface.streaming => {
                Some(format!("Friends join at {address}"))
            }
            _ => None,
        };
        card = (card.pad(12.0, 10.0).width(226.0).child(goal))
            .children(way_in.map(|it| style::body(it, 12.0, MUTED).wrapped(Justify::Left)))
            .children(controls.map(|&control| control_row(control, &devices)))
            .child(row("Menu", [menu_key]));
    }
    let mut place = style::corner(Corner::BottomLeft, 0.0);
    if settings.interface.minimap {
        place = place.with(|node| node.left = px(LEFT_PX));
    }
    Some(place.child(card.child(control_row(THIS_CARD, &devices))))
}

fn control_row((what, actions, stick): Control, devices: &Devices) -> Element {
    let labels = match (stick, actions) {
        (Some(stick), _) if devices.has_gamepad() => vec![stick.to_owned()],
        (_, &[action]) => devices.labels(action),
        _ => actions.iter().filter_map(|&it| devices.label(it)).collect(),
    };
    row(what, labels)
}
