//! The controls, in the bottom left corner: at the start, and whenever the player asks.

use std::time::Duration;

use bevy::prelude::*;
use crumple_sim::Mode;

use super::Panel;
use super::style::{self, AMBER, MARGIN, MUTED, WHITE};
use crate::window::devices::{Action, Devices};
use crate::window::link::{Latest, Match};
use crate::window::watching::Watching;

const TIME_TO_READ: Duration = Duration::from_secs(12);

/// What it does, its keys, and its gamepad buttons.
type Control = (
    &'static str,
    &'static [&'static str],
    &'static [&'static str],
);

const DRIVING: &[Control] = &[
    ("Accelerate", &["W", "↑"], &["RT"]),
    ("Brake, reverse", &["S", "↓"], &["LT"]),
    ("Steer", &["A", "D", "←", "→"], &["Left stick"]),
    ("Handbrake", &["Space"], &["A"]),
    ("Reset when stuck", &["R"], &["Y"]),
    ("Look around", &["Drag"], &["Right stick"]),
];
const FOLLOWING: &[Control] = &[
    ("Another car", &["←", "→"], &["LB", "RB"]),
    ("Look around", &["Drag"], &["Right stick"]),
    ("Fly freely", &["F"], &["X"]),
    ("Take a free seat", &["Enter"], &["Y"]),
];
const FLYING: &[Control] = &[
    ("Fly", &["W", "A", "S", "D"], &["Left stick"]),
    ("Down, up", &["Q", "E"], &["LB", "RB"]),
    ("Faster", &["Shift"], &["A"]),
    ("Turn", &["Drag"], &["Right stick"]),
    ("Follow a car", &["F"], &["X"]),
    ("Take a free seat", &["Enter"], &["Y"]),
];
const THIS_CARD: Control = ("Controls", &["F1"], &["Select"]);

#[derive(PartialEq)]
pub(super) struct Help {
    goal: Option<&'static str>,
    controls: &'static [Control],
    for_gamepad: bool,
    invitation: Option<String>,
}

/// The controls that apply, and until when they show.
#[derive(Default)]
pub(super) struct Showing {
    controls: &'static [Control],
    until: Duration,
}

pub(super) fn help(
    latest: Res<Latest>,
    watching: Res<Watching>,
    handle: Res<Match>,
    devices: Devices,
    time: Res<Time<Real>>,
    mut showing: Local<Showing>,
) -> Option<Help> {
    let frame = latest.round_in_play()?;
    let controls = match latest.own_seat() {
        Some(_) => DRIVING,
        None if watching.flying => FLYING,
        None => watching.seat().map(|_| FOLLOWING)?,
    };
    let now = time.elapsed();
    if showing.controls != controls {
        *showing = Showing {
            controls,
            until: now + TIME_TO_READ,
        };
    }
    if devices.pressed(Action::Help) {
        showing.until = if now < showing.until {
            now
        } else {
            Duration::MAX
        };
    }
    let is_open = now < showing.until;
    let has_goal = is_open && controls == DRIVING && frame.mode == Mode::Deathmatch;
    Some(Help {
        goal: has_goal.then_some("Ram the others. Damage and wrecks score."),
        controls: if is_open { controls } else { &[] },
        for_gamepad: devices.has_gamepad(),
        invitation: handle.invitation().filter(|_| is_open).map(str::to_owned),
    })
}

impl Panel for Help {
    fn place(&self) -> Node {
        Node {
            left: MARGIN,
            bottom: MARGIN,
            ..style::floating(0.0, AlignItems::Start)
        }
    }

    fn fill(&self, panel: &mut ChildSpawnerCommands) {
        let padding = if self.controls.is_empty() {
            [8.0, 5.0]
        } else {
            [14.0, 12.0]
        };
        panel
            .spawn(style::card(style::column(5.0), padding))
            .with_children(|card| {
                if let Some(goal) = self.goal {
                    card.spawn((
                        style::display(goal, 16.0, AMBER),
                        Node {
                            max_width: px(240),
                            margin: UiRect::bottom(px(4)),
                            ..default()
                        },
                    ));
                }
                for &control in self.controls.iter().chain([&THIS_CARD]) {
                    card.spawn(style::row(4.0))
                        .with_children(|row| self.fill_row(row, control));
                }
                if let Some(command) = &self.invitation {
                    card.spawn((
                        style::body("Friends join with", 12.0, MUTED),
                        Node {
                            margin: UiRect::top(px(6)),
                            ..default()
                        },
                    ));
                    card.spawn(style::code(command, 13.0, WHITE));
                }
            });
    }
}

impl Help {
    fn fill_row(&self, row: &mut ChildSpawnerCommands, (what, keys, buttons): Control) {
        row.spawn((
            style::body(what, 14.0, WHITE),
            Node {
                flex_grow: 1.0,
                margin: UiRect::right(px(6)),
                ..default()
            },
        ));
        for label in if self.for_gamepad { buttons } else { keys } {
            row.spawn(style::keycap(label));
        }
    }
}
