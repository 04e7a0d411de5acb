//! The card in the middle of the screen while there is no match to play yet, or no more.

use bevy::prelude::*;
use crumple_net::Status;

use super::style::{self, AMBER, INK, MUTED, RED, WHITE};
use super::{Panel, sentence};
use crate::window::closing::Closing;
use crate::window::link::{Latest, Match};
use crate::window::watching::Watching;

#[derive(PartialEq)]
pub(super) struct Banner {
    title: &'static str,
    colour: Color,
    detail: String,
    progress_percent: Option<u8>,
    /// The command with which friends join.
    invitation: Option<String>,
}

pub(super) fn banner(
    latest: Res<Latest>,
    handle: Res<Match>,
    closing: Res<Closing>,
    watching: Res<Watching>,
) -> Option<Banner> {
    if let Some(reason) = handle
        .failure()
        .filter(|_| !matches!(*closing, Closing::No))
    {
        return Some(Banner {
            title: "Cannot go on",
            colour: RED,
            detail: sentence(&reason),
            progress_percent: None,
            invitation: None,
        });
    }
    let status = latest.status();
    let title = match status {
        // A spectator who falls behind for a moment is not joining again.
        Status::CatchingUp { .. } if watching.flying || watching.seat().is_some() => return None,
        Status::WaitingForPlayers { .. } => "The match starts soon",
        Status::Searching | Status::Downloading { .. } | Status::CatchingUp { .. } => "Joining",
        _ => return None,
    };
    Some(Banner {
        title,
        colour: AMBER,
        detail: latest
            .connection
            .as_ref()
            .map(|connection| sentence(&connection.description))
            .unwrap_or_default(),
        progress_percent: Some(progress_percent(status)),
        invitation: handle.invitation().map(str::to_owned),
    })
}

/// A join is one bar: finding the match, fetching it, and running its log.
fn progress_percent(status: Status) -> u8 {
    let share = |part: f32, whole: f32| (part / whole.max(1.0)).min(1.0);
    let percent = match status {
        Status::WaitingForPlayers { present, needed } => {
            100.0 * share(present as f32, needed as f32)
        }
        Status::Downloading {
            received_bytes,
            total_bytes,
        } => 15.0 + 60.0 * share(received_bytes as f32, total_bytes as f32),
        Status::CatchingUp { behind_ticks } => 100.0 - 25.0 * share(behind_ticks as f32, 120.0),
        _ => 8.0,
    };
    percent as u8
}

impl Panel for Banner {
    fn place(&self) -> Node {
        Node {
            top: percent(32),
            ..style::centred(0.0)
        }
    }

    fn fill(&self, panel: &mut ChildSpawnerCommands) {
        let layout = Node {
            align_items: AlignItems::Center,
            max_width: px(640),
            ..style::column(12.0)
        };
        panel
            .spawn(style::card(layout, [36.0, 24.0]))
            .with_children(|card| {
                card.spawn(style::display(self.title, 36.0, self.colour));
                card.spawn((
                    style::body(&self.detail, 17.0, WHITE),
                    TextLayout::justify(Justify::Center),
                ));
                if let Some(percent) = self.progress_percent {
                    card.spawn(style::bar(Vec2::new(380.0, 10.0), percent, AMBER));
                }
                if let Some(command) = &self.invitation {
                    card.spawn((
                        style::body("Tell your friends to run", 15.0, MUTED),
                        Node {
                            margin: UiRect::top(px(8)),
                            ..default()
                        },
                    ));
                    let (node, _) = style::card(style::row(0.0), [14.0, 7.0]);
                    card.spawn((
                        node,
                        BackgroundColor(WHITE),
                        children![style::code(command, 20.0, INK)],
                    ));
                }
            });
    }
}
