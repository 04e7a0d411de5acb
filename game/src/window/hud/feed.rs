//! The top right corner: the ping, and the latest wrecks, joins and leaves.

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::Duration;

use bevy::prelude::*;
use crumple_sim::SeatId;
use crumple_sim::view::{EventKind, Frame};

use super::Panel;
use super::style::{self, AMBER, GREEN, MARGIN, MUTED, RED, WHITE};
use crate::window::link::{Announcement, Latest};

const MAX_LINES: usize = 6;
const LINE_LIFE: Duration = Duration::from_secs(7);
const TEXT_PX: f32 = 14.0;
/// The ping is rounded to this, so that it does not flicker.
const PING_STEP_MS: u128 = 5;

#[derive(PartialEq)]
pub(super) struct Feed {
    /// To the furthest player.
    ping_ms: Option<u128>,
    lines: Vec<Line>,
}

#[derive(Clone, PartialEq)]
pub(super) enum Line {
    Wreck { victim: Who, by: Option<Who> },
    Sentence(String),
}

#[derive(Clone, PartialEq)]
pub(super) struct Who {
    seat: SeatId,
    name: Arc<str>,
    is_me: bool,
}

pub(super) fn feed(
    latest: Res<Latest>,
    time: Res<Time<Real>>,
    mut announcements: MessageReader<Announcement>,
    mut lines: Local<VecDeque<(Duration, Line)>>,
) -> Option<Feed> {
    let now = time.elapsed();
    let news = announcements
        .read()
        .filter_map(|announcement| match announcement {
            Announcement::Sentence(sentence) => Some(Line::Sentence(sentence.clone())),
            Announcement::Event(event) => {
                wreck(event.kind, latest.frame.as_ref()?, latest.own_seat())
            }
        });
    lines.extend(news.map(|line| (now, line)));
    while lines.len() > MAX_LINES
        || lines
            .front()
            .is_some_and(|(since, _)| now - *since > LINE_LIFE)
    {
        lines.pop_front();
    }
    let players = latest
        .connection
        .iter()
        .flat_map(|connection| &connection.peers)
        .filter(|peer| peer.seat.is_some());
    Some(Feed {
        ping_ms: players
            .map(|peer| peer.ping.as_millis().max(1).next_multiple_of(PING_STEP_MS))
            .max(),
        lines: lines.iter().map(|(_, line)| line.clone()).collect(),
    })
}

fn wreck(kind: EventKind, frame: &Frame, own_seat: Option<SeatId>) -> Option<Line> {
    let EventKind::Wrecked { seat, by } = kind else {
        return None;
    };
    let who = |seat| {
        Some(Who {
            seat,
            name: Arc::clone(&frame.seat(seat)?.name),
            is_me: Some(seat) == own_seat,
        })
    };
    Some(Line::Wreck {
        victim: who(seat)?,
        by: by.and_then(who),
    })
}

impl Panel for Feed {
    fn place(&self) -> Node {
        Node {
            right: MARGIN,
            top: MARGIN,
            ..style::floating(3.0, AlignItems::End)
        }
    }

    fn fill(&self, panel: &mut ChildSpawnerCommands) {
        let card = || {
            style::card(
                Node {
                    max_width: px(330),
                    ..style::row(6.0)
                },
                [9.0, 4.0],
            )
        };
        if let Some(ping_ms) = self.ping_ms {
            let colour = match ping_ms {
                0..=120 => GREEN,
                121..=250 => AMBER,
                _ => RED,
            };
            panel.spawn((
                card(),
                children![
                    style::body("●", 12.0, colour),
                    style::body(format!("{ping_ms} ms"), 12.0, MUTED)
                ],
            ));
        }
        for line in &self.lines {
            panel.spawn(card()).with_children(|card| line.fill(card));
        }
    }
}

impl Line {
    fn fill(&self, card: &mut ChildSpawnerCommands) {
        match self {
            Self::Sentence(sentence) => _ = card.spawn(style::body(sentence, TEXT_PX, WHITE)),
            Self::Wreck {
                victim,
                by: Some(by),
            } => {
                by.fill(card);
                card.spawn(style::display("wrecked", TEXT_PX, RED));
                victim.fill(card);
            }
            Self::Wreck { victim, by: None } => {
                victim.fill(card);
                card.spawn(style::display("crashed out", TEXT_PX, RED));
            }
        }
    }
}

impl Who {
    fn fill(&self, card: &mut ChildSpawnerCommands) {
        card.spawn(style::badge(self.seat));
        card.spawn(style::body(
            &*self.name,
            TEXT_PX,
            if self.is_me { AMBER } else { WHITE },
        ));
    }
}
