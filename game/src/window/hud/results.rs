//! The final standings, once the round's end is final.

use bevy::prelude::*;

use super::standings::{self, Row};
use super::style::{self, AMBER, MUTED, WHITE};
use super::{Confirmation, Panel};
use crate::window::link::Latest;

const MAX_ROWS: usize = 12;
const TEXT_PX: f32 = 19.0;

#[derive(PartialEq)]
pub(super) struct Results(Vec<Row>);

pub(super) fn results(latest: Res<Latest>, mut ending: Local<Confirmation>) -> Option<Results> {
    let frame = latest.frame.as_ref()?;
    let is_over = ending.holds(frame.ticks_left == Some(0), &latest);
    is_over.then(|| Results(standings::rows(frame, latest.own_seat(), MAX_ROWS)))
}

impl Results {
    fn verdict(&self) -> String {
        match self.0.as_slice() {
            [first, second, ..] if first.place == second.place => "It's a draw".into(),
            [winner, ..] if winner.is_followed => "You win!".into(),
            [winner, ..] => format!("{} wins", winner.name),
            [] => String::new(),
        }
    }
}

impl Panel for Results {
    fn place(&self) -> Node {
        Node {
            height: percent(100),
            justify_content: JustifyContent::Center,
            ..style::centred(0.0)
        }
    }

    fn fill(&self, panel: &mut ChildSpawnerCommands) {
        let layout = Node {
            align_items: AlignItems::Center,
            ..style::column(3.0)
        };
        panel
            .spawn(style::card(layout, [24.0, 20.0]))
            .with_children(|card| {
                card.spawn(style::body("ROUND OVER", 15.0, MUTED));
                card.spawn(style::display(self.verdict(), 42.0, AMBER));
                let headings = Node {
                    align_self: AlignSelf::End,
                    margin: UiRect::px(0.0, 8.0, 8.0, 0.0),
                    ..style::row(7.0)
                };
                card.spawn(headings).with_children(|headings| {
                    for heading in ["WRECKS", "POINTS"] {
                        headings.spawn(style::cell(
                            3.3 * TEXT_PX,
                            JustifyContent::End,
                            style::body(heading, 12.0, MUTED),
                        ));
                    }
                });
                for row in &self.0 {
                    row.spawn(card, TEXT_PX, 260.0, &[row.wrecks, row.score]);
                }
                let footer = Node {
                    margin: UiRect::top(px(12)),
                    ..style::row(8.0)
                };
                card.spawn((
                    footer,
                    children![style::keycap("Esc"), style::body("Leave", 15.0, WHITE)],
                ));
            });
    }
}
