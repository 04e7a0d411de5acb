//! The running order, in the top left corner.

use std::sync::Arc;

use bevy::prelude::*;
use crumple_sim::view::Frame;
use crumple_sim::{Driver, Mode, SeatId};

use super::Panel;
use super::style::{self, AMBER, INK, MARGIN, MUTED, WHITE};
use crate::window::debug::ShowStats;
use crate::window::link::Latest;
use crate::window::watching::Watching;

const MAX_ROWS: usize = 8;

#[derive(PartialEq)]
pub(super) struct Standings(Vec<Row>);

#[derive(Clone, PartialEq)]
pub(super) struct Row {
    pub seat: SeatId,
    pub place: u8,
    pub name: Arc<str>,
    pub is_bot: bool,
    pub score: u32,
    pub wrecks: u32,
    pub is_followed: bool,
}

/// The best `most` seats, best first. The one that is followed is always among them.
pub(super) fn rows(frame: &Frame, followed: Option<SeatId>, most: usize) -> Vec<Row> {
    let rows = frame.seats.iter().map(|seat| Row {
        seat: seat.id,
        place: seat.place,
        name: Arc::clone(&seat.name),
        is_bot: seat.driver == Driver::Bot,
        score: seat.score,
        wrecks: seat.wrecks,
        is_followed: Some(seat.id) == followed,
    });
    shortlist(rows.collect(), most)
}

fn shortlist(mut rows: Vec<Row>, most: usize) -> Vec<Row> {
    rows.sort_by_key(|row| row.place);
    if let Some(followed) = rows
        .iter()
        .position(|row| row.is_followed)
        .filter(|&index| index >= most)
    {
        rows.swap(most - 1, followed);
    }
    rows.truncate(most);
    rows
}

pub(super) fn standings(
    latest: Res<Latest>,
    watching: Res<Watching>,
    stats: Res<ShowStats>,
) -> Option<Standings> {
    let frame = latest
        .round_in_play()
        .filter(|frame| frame.mode == Mode::Deathmatch && !stats.0)?;
    Some(Standings(rows(frame, watching.seat(), MAX_ROWS)))
}

impl Panel for Standings {
    fn place(&self) -> Node {
        Node {
            left: MARGIN,
            top: MARGIN,
            ..style::floating(2.0, AlignItems::Start)
        }
    }

    fn fill(&self, panel: &mut ChildSpawnerCommands) {
        for row in &self.0 {
            row.spawn(panel, 15.0, 112.0, &[row.score]);
        }
    }
}

impl Row {
    /// Place, badge and name, then a cell for each figure.
    pub(super) fn spawn(
        &self,
        table: &mut ChildSpawnerCommands,
        size_px: f32,
        name_width_px: f32,
        figures: &[u32],
    ) {
        let (node, smoke) = style::card(style::row(7.0), [8.0, 0.2 * size_px]);
        let (background, strong, faint) = if self.is_followed {
            (AMBER.into(), INK, INK)
        } else {
            (smoke, WHITE, MUTED)
        };
        table.spawn((node, background)).with_children(|row| {
            row.spawn(style::cell(
                1.3 * size_px,
                JustifyContent::End,
                style::display(self.place.to_string(), size_px, faint),
            ));
            row.spawn(style::badge(self.seat));
            let name = style::body(
                &*self.name,
                size_px,
                if self.is_bot { faint } else { strong },
            );
            row.spawn(style::cell(name_width_px, JustifyContent::Start, name));
            for figure in figures {
                row.spawn(style::cell(
                    3.3 * size_px,
                    JustifyContent::End,
                    style::body(figure.to_string(), size_px, strong),
                ));
            }
        });
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_player_far_down_the_order_takes_the_last_row() {
        let row = |place| Row {
            seat: SeatId(place),
            place,
            name: "".into(),
            is_bot: false,
            score: 0,
            wrecks: 0,
            is_followed: place == 17,
        };
        let rows = shortlist((1..=24).rev().map(row).collect(), 4);
        assert_eq!(
            rows.iter().map(|row| row.place).collect::<Vec<_>>(),
            [1, 2, 3, 17]
        );
    }
}
