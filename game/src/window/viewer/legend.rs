//! The viewer's controls, down the right: for a while at first, and whenever the player asks.

use std::time::Duration;

use bevy::prelude::*;

use super::Viewer;
use crate::window::crib::{self, row};
use crate::window::devices::Devices;
use crate::window::element::Element;
use crate::window::menu::Pages;
use crate::window::settings::Action;
use crate::window::style::{self, Corner};
use crate::window::watching::{Manner, Watching};

const TIME_TO_READ: Duration = Duration::from_secs(12);
/// Above the dial.
const BOTTOM_PX: f32 = 240.0;

/// What it does, its keys, and its buttons.
const OF_TIME: [(&str, &[&str], &[&str]); 8] = [
    ("Pause", &["Space"], &["Y"]),
    ("Slower, faster", &["−", "+"], &["LT", "RT"]),
    ("Reverse", &["R"], &["A"]),
    ("Skip 5 s", &["J", "L"], &["✚ ←", "✚ →"]),
    ("Step", &[",", "."], &[]),
    ("Go to a crash", &["[", "]"], &["✚ ↓"]),
    ("Hide the HUD", &["H"], &[]),
    ("Save a picture", &["P"], &[]),
];
const FOLLOWING: &[(&str, &[Action])] = &[
    ("Another car", &[Action::PreviousCar, Action::NextCar]),
    ("Follow the action", &[Action::FollowAction]),
    ("Camera", &[Action::Camera]),
    ("Fly freely", &[Action::Fly]),
];
const FLYING: &[(&str, &[Action])] = {
    use Action::*;
    &[
        ("Fly", &[Forward, Left, Back, Right]),
        ("Down, up", &[Sink, Rise]),
        ("Follow a car", &[Fly]),
    ]
};

pub(super) fn legend(
    (viewer, watching): (Option<Res<Viewer>>, Res<Watching>),
    (pages, time): (Res<Pages>, Res<Time<Real>>),
    devices: Devices,
    mut time_left: Local<Option<Duration>>,
) -> Option<Element> {
    let viewer = viewer.filter(|it| !it.is_scripted && pages.shown().is_none())?;
    let time_left = time_left.get_or_insert(TIME_TO_READ);
    let passed = time.delta() * u32::from(viewer.shown.is_live);
    *time_left = crib::time_left(*time_left, passed, &devices);
    let bound = |&(what, actions): &(&str, &[Action])| {
        row(what, actions.iter().filter_map(|&it| devices.label(it)))
    };
    let mut card = style::card(style::column(3.0), [8.0, 5.0]);
    if !time_left.is_zero() {
        let of_time = OF_TIME.into_iter().filter_map(|(what, keys, buttons)| {
            let labels = if devices.has_gamepad() { buttons } else { keys };
            (!labels.is_empty()).then(|| row(what, labels))
        });
        let of_camera = match watching.manner {
            Manner::Flying => FLYING,
            _ => FOLLOWING,
        };
        card = (card.pad(12.0, 10.0).width(226.0).children(of_time))
            .children(of_camera.iter().map(bound));
    }
    let card = card.child(bound(&("Controls", &[Action::Help])));
    let place = style::corner(Corner::BottomRight, 0.0).with(|node| node.bottom = px(BOTTOM_PX));
    viewer.has_panels().then(|| place.child(card))
}
