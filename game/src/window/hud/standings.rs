//! The running order: the leaders in the top left corner, or everyone in a table.

use bevy::prelude::*;
use crumple_sim::view::{Frame, OutReason, SeatView};
use crumple_sim::{Driver, Mode, SeatId, TEAM_NAMES, TICKS_PER_SECOND};

use crate::replays::fine_clock;
use crate::window::debug::ShowStats;
use crate::window::devices::Devices;
use crate::window::element::Element;
use crate::window::link::Latest;
use crate::window::settings::Action;
use crate::window::style::{self, AMBER, Corner, INK, MUTED, SLATE, WHITE};
use crate::window::watching::Watching;
use crate::window::words::clock;

const MAX_LEADERS: usize = 8;
/// A longer table is set smaller, so that it fits the screen.
const MAX_ROOMY_ROWS: usize = 12;
const FIGURE_PX: f32 = 68.0;

/// A heading, and what stands under it.
type Column = (&'static str, fn(&SeatView) -> String);

const POINTS: Column = ("POINTS", |seat| seat.score.to_string());
const WRECKS: Column = ("WRECKS", |seat| seat.wrecks.to_string());
const HARD_HITS: Column = ("HARD HITS", |seat| seat.standing.hard_hits.to_string());
const SPINS: Column = ("SPINS", |seat| seat.standing.spins.to_string());
const WRECKED: Column = ("WRECKED", |seat| seat.standing.times_wrecked.to_string());
const LASTED: Column = ("OUT AT", |seat| {
    let out = seat.standing.out;
    out.map_or("–".into(), |out| {
        clock(out.elapsed_ticks / TICKS_PER_SECOND)
    })
});
const BEST_LAP: Column = ("BEST LAP", |seat| {
    let best = seat.standing.race.and_then(|race| race.best_lap_ticks);
    best.map_or("–".into(), fine_clock)
});
const RACE_TIME: Column = ("TIME", |seat| {
    match (seat.standing.out, seat.standing.race) {
        (Some(out), _) if out.reason == OutReason::Finished => fine_clock(out.elapsed_ticks),
        (_, race) => format!("Lap {}", race.map_or(1, |race| race.lap)),
    }
});

pub(super) fn standings(
    (latest, watching, stats): (Res<Latest>, Res<Watching>, Res<ShowStats>),
    devices: Devices,
) -> Option<Element> {
    let (frame, followed) = (latest.frame.as_deref()?, watching.seat());
    if devices.held(Action::Scores) {
        let card = style::card(style::column(0.0), [20.0, 14.0]).background(INK.with_alpha(0.97));
        let screen = style::everywhere(style::centred(0.0)).justify(JustifyContent::Center);
        return Some(
            screen
                .layer(2)
                .child(card.child(scoreboard(frame, followed))),
        );
    }
    let (_, figure) = if frame.mode == Mode::Race {
        RACE_TIME
    } else {
        POINTS
    };
    let rows = shortlist(ranked(frame), |seat| Some(seat.id) == followed).into_iter();
    let rows = rows.map(|seat| {
        let is_out = seat
            .standing
            .out
            .is_some_and(|out| out.reason != OutReason::Finished);
        let figure = if is_out { "out".into() } else { figure(seat) };
        row(seat, followed, 15.0, 112.0, [(figure, 56.0)])
    });
    (frame.mode.has_points() && !stats.0)
        .then(|| style::corner(Corner::TopLeft, 2.0).children(rows))
}

/// Every seat, with all that its mode counts.
pub(in crate::window) fn scoreboard(frame: &Frame, followed: Option<SeatId>) -> Element {
    let columns: &[Column] = match frame.mode {
        Mode::Deathmatch => &[HARD_HITS, SPINS, WRECKS, WRECKED, POINTS],
        Mode::Derby => &[HARD_HITS, SPINS, WRECKS, POINTS, LASTED],
        Mode::Race => &[WRECKS, POINTS, BEST_LAP, RACE_TIME],
        _ => &[WRECKED],
    };
    let headings = columns.iter().map(|(heading, _)| {
        style::cell(
            FIGURE_PX,
            JustifyContent::End,
            style::body(heading, 11.0, MUTED),
        )
    });
    let teams = (0..).zip(frame.round.teams.iter().zip(TEAM_NAMES));
    let teams = teams.map(|(number, (team, name))| {
        style::display(
            format!("{name} {}", team.score),
            15.0,
            style::team_colour(number),
        )
    });
    let top = style::row(7.0)
        .pad(8.0, 2.0)
        .children(teams)
        .child(style::spacer());
    let (size_px, gap_px) = if frame.seats.len() > MAX_ROOMY_ROWS {
        (12.0, 1.0)
    } else {
        (18.0, 3.0)
    };
    let rows = ranked(frame).into_iter().map(|seat| {
        let figures = columns.iter().map(|(_, figure)| (figure(seat), FIGURE_PX));
        let row = row(seat, followed, size_px, 200.0, figures);
        if Some(seat.id) == followed {
            row
        } else {
            row.background(SLATE)
        }
    });
    style::column(gap_px)
        .child(top.children(headings))
        .children(rows)
}

fn ranked(frame: &Frame) -> Vec<&SeatView> {
    let mut seats: Vec<_> = frame.seats.iter().collect();
    seats.sort_by_key(|seat| seat.place);
    seats
}

/// The one that is followed is always among the leaders.
fn shortlist<T>(mut ranked: Vec<T>, is_followed: impl Fn(&T) -> bool) -> Vec<T> {
    if let Some(index @ MAX_LEADERS..) = ranked.iter().position(is_followed) {
        ranked.swap(MAX_LEADERS - 1, index);
    }
    ranked.truncate(MAX_LEADERS);
    ranked
}

/// Place, badge and name, then each figure in a cell of its width.
fn row(
    seat: &SeatView,
    followed: Option<SeatId>,
    size_px: f32,
    name_width_px: f32,
    figures: impl IntoIterator<Item = (String, f32)>,
) -> Element {
    let card = style::card(style::row(7.0), [8.0, 0.5 * (size_px - 9.0)]);
    let (card, strong, faint) = if Some(seat.id) == followed {
        (card.background(AMBER), INK, INK)
    } else {
        (card, WHITE, MUTED)
    };
    let place = style::display(seat.place.to_string(), size_px, faint);
    let name = style::body(
        &seat.name,
        size_px,
        if seat.driver == Driver::Bot {
            faint
        } else {
            strong
        },
    );
    let figures = figures.into_iter().map(|(figure, width_px)| {
        style::cell(
            width_px,
            JustifyContent::End,
            style::body(figure, size_px, strong),
        )
    });
    card.children([
        style::cell(1.4 * size_px, JustifyContent::End, place),
        style::seat_badge(seat.id, seat.standing.team),
        style::cell(name_width_px, JustifyContent::Start, name),
    ])
    .children(figures)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_player_far_down_the_order_takes_the_last_row() {
        let places = shortlist((1..=24).collect(), |&place| place == 17);
        assert_eq!(places, [1, 2, 3, 4, 5, 6, 7, 17]);
    }
}
