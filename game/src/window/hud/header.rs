//! The top middle of the screen: the time left, and any trouble with the connection.

use std::time::Duration;

use bevy::prelude::*;
use crumple_net::Status;
use crumple_net::webrtc::RoomStatus;

use super::style::{self, AMBER, MARGIN, RED, WHITE};
use super::{Panel, seconds, sentence};
use crate::live::Connection;
use crate::window::link::Latest;

const HURRY_S: u32 = 10;
/// Beyond this round trip, prediction cannot hide the delay.
const SLOW_PING: Duration = Duration::from_millis(250);

#[derive(PartialEq)]
pub(super) struct Header {
    seconds_left: Option<u32>,
    warnings: Vec<String>,
}

pub(super) fn header(latest: Res<Latest>) -> Option<Header> {
    let frame = latest.frame.as_ref()?;
    Some(Header {
        seconds_left: frame.ticks_left.map(seconds).filter(|&left| left > 0),
        warnings: latest.connection.iter().flat_map(warnings).collect(),
    })
}

fn warnings(connection: &Connection) -> impl Iterator<Item = String> {
    let is_shut = matches!(connection.room, Some(RoomStatus::Outside { .. }))
        && connection.status != Status::Finished;
    let slowest = connection
        .peers
        .iter()
        .filter(|peer| peer.seat.is_some())
        .max_by_key(|peer| peer.ping);
    let warnings = [
        (connection.status == Status::Recovering).then(|| sentence(&connection.description)),
        is_shut
            .then(|| "Nobody can join: the signalling server is away. The match goes on.".into()),
        slowest
            .filter(|peer| peer.ping > SLOW_PING)
            .map(|peer| format!("Slow connection to {}", peer.name)),
    ];
    warnings.into_iter().flatten()
}

impl Panel for Header {
    fn place(&self) -> Node {
        Node {
            top: MARGIN,
            ..style::centred(6.0)
        }
    }

    fn fill(&self, panel: &mut ChildSpawnerCommands) {
        if let Some(left) = self.seconds_left {
            let clock = style::display(
                format!("{}:{:02}", left / 60, left % 60),
                32.0,
                if left > HURRY_S { WHITE } else { RED },
            );
            panel.spawn((style::card(style::row(0.0), [16.0, 3.0]), children![clock]));
        }
        for warning in &self.warnings {
            let words = children![
                style::body("⚠", 16.0, AMBER),
                style::body(warning, 14.0, AMBER)
            ];
            panel.spawn((style::card(style::row(8.0), [12.0, 5.0]), words));
        }
    }
}
