//! The top middle of the screen: the clock, how the round stands, and any trouble with the connection.

use std::time::Duration;

use bevy::prelude::*;
use crumple_net::Status;
use crumple_sim::view::{Frame, SeatView};
use crumple_sim::{Mode, TEAM_NAMES};

use crate::live::Connection;
use crate::replays::fine_clock;
use crate::window::element::Element;
use crate::window::link::Latest;
use crate::window::style::{self, AMBER, INK, MARGIN, MUTED, RED, WHITE};
use crate::window::watching::Watching;
use crate::window::words::{ROOM_IS_SHUT, clock, ordinal, seconds, sentence};

const HURRY_S: u32 = 10;
/// A race's time limit matters only this near its end.
const RACE_WARNING_S: u32 = 60;
/// Beyond this round trip, prediction cannot hide the delay.
const SLOW_PING: Duration = Duration::from_millis(250);

pub(super) fn header(latest: Res<Latest>, watching: Res<Watching>) -> Option<Element> {
    let frame = latest.round_in_play()?;
    let followed = watching.seat().and_then(|seat| frame.seat(seat));
    let warnings = latest.connection.iter().flat_map(warnings).map(|words| {
        let words = [
            style::body("⚠", 16.0, AMBER),
            style::body(words, 14.0, AMBER),
        ];
        style::card(style::row(8.0), [12.0, 5.0]).children(words)
    });
    let tiles = style::row(4.0)
        .align(AlignItems::Stretch)
        .children(tiles(frame, followed));
    Some(
        style::centred(6.0)
            .with(|node| node.top = MARGIN)
            .child(tiles)
            .children(warnings),
    )
}

fn tile(caption: &str, figure: &str, [faint, strong]: [Color; 2]) -> Element {
    let tile = style::card(style::column(0.0), [12.0, 3.0]).align(AlignItems::Center);
    let words = [
        style::body(caption, 11.0, faint),
        style::display(figure, 26.0, strong),
    ];
    tile.with(|node| node.min_width = px(84)).children(words)
}

fn tiles(frame: &Frame, followed: Option<&SeatView>) -> Vec<Element> {
    let plain = |caption, figure: String| tile(caption, &figure, [MUTED, WHITE]);
    let mut tiles = Vec::new();
    let teams = (0..).zip(frame.round.teams.iter().zip(TEAM_NAMES));
    tiles.extend(teams.map(|(number, (team, name))| {
        let is_own = followed.is_some_and(|seat| seat.standing.team == Some(number));
        let caption = name.to_uppercase() + if is_own { " ★" } else { "" };
        tile(&caption, &team.score.to_string(), [INK, INK]).background(style::team_colour(number))
    }));
    let race = followed.and_then(|seat| Some((seat.place, seat.standing.race?)));
    let left_s = frame.ticks_left.map(seconds);
    if let Some(left_s) = left_s.filter(|&left_s| race.is_none() || left_s <= RACE_WARNING_S) {
        let colour = if left_s > HURRY_S { WHITE } else { RED };
        tiles.insert(
            tiles.len() / 2,
            tile("TIME", &clock(left_s), [MUTED, colour]),
        );
    }
    if frame.mode == Mode::Derby {
        let running = frame.seats.iter().filter(|it| it.standing.out.is_none());
        tiles.push(plain(
            "RUNNING",
            format!("{}/{}", running.count(), frame.seats.len()),
        ));
    }
    if let Some(ticks) = followed.and_then(|seat| seat.standing.hide_ticks_left) {
        tiles.push(plain("HIT WITHIN", clock(seconds(ticks))));
    }
    if let (Some((place, race)), Some(laps)) = (race, frame.round.laps) {
        tiles.push(tile("PLACE", &ordinal(place), [MUTED, AMBER]));
        tiles.push(plain("LAP", format!("{}/{laps}", race.lap)));
        tiles.push(plain("THIS LAP", fine_clock(race.lap_ticks)));
        tiles.extend(
            race.best_lap_ticks
                .map(|ticks| plain("BEST", fine_clock(ticks))),
        );
    }
    tiles
}

fn warnings(connection: &Connection) -> impl Iterator<Item = String> {
    let slowest = connection
        .peers
        .iter()
        .filter(|peer| peer.seat.is_some())
        .max_by_key(|peer| peer.ping);
    let warnings = [
        (connection.status == Status::Recovering).then(|| sentence(&connection.description)),
        (connection.is_shut()).then(|| ROOM_IS_SHUT.into()),
        slowest
            .filter(|peer| peer.ping > SLOW_PING)
            .map(|peer| format!("Slow connection to {}", peer.name)),
    ];
    warnings.into_iter().flatten()
}
