//! Beside the results: who stood out in the match, and who has won most since the player came.

use std::cmp::Reverse;

use bevy::prelude::*;
use crumple_sim::view::{Frame, SeatView};

use super::results::winner;
use crate::window::element::Element;
use crate::window::style::{self, AMBER, Corner, MUTED, WHITE};

const WIDTH_PX: f32 = 330.0;
const MAX_WINNERS_SHOWN: usize = 3;

/// A title, and the count that earns it.
type Honour = (&'static str, fn(&SeatView) -> u32);

const HONOURS: [Honour; 4] = [
    ("Most wrecks", |seat| seat.wrecks),
    ("Most hard hits", |seat| seat.standing.hard_hits),
    ("Most spins", |seat| seat.standing.spins),
    ("Crash-test dummy", |seat| seat.standing.times_wrecked),
];

/// The matches that this window has seen end in one room.
#[derive(Resource, Default)]
pub(super) struct Tally {
    last_match: Option<u64>,
    matches: u32,
    /// Most first.
    wins: Vec<(String, u32)>,
}

pub(super) fn forget(mut tally: ResMut<Tally>) {
    *tally = default();
}

impl Tally {
    /// A match counts once, however often it is given.
    pub(super) fn count(&mut self, frame: &Frame) {
        let id = frame.round.match_id;
        if self.last_match.replace(id) == Some(id) {
            return;
        }
        self.matches += 1;
        let Some((name, _)) = winner(frame) else {
            return;
        };
        match self.wins.iter_mut().find(|(known, _)| *known == name) {
            Some((_, wins)) => *wins += 1,
            None => self.wins.push((name, 1)),
        }
        self.wins.sort_by_key(|&(_, wins)| Reverse(wins));
    }
}

pub(super) fn cards(frame: &Frame, tally: &Tally) -> Element {
    let honours = HONOURS.iter().filter_map(|&(title, count)| {
        let seat = sole_best(frame, count)?;
        let title = style::body(title, 13.0, MUTED);
        let holder = [
            style::cell(118.0, JustifyContent::Start, title),
            style::seat_badge(seat.id, seat.standing.team),
        ];
        Some(line(holder, &seat.name, count(seat)))
    });
    let wins = tally.wins.iter().filter(|_| tally.matches > 1);
    let wins = (wins.take(MAX_WINNERS_SHOWN)).map(|(name, wins)| line([], name, *wins));
    let corner = style::corner(Corner::BottomRight, 6.0).with(|node| node.bottom = px(62));
    corner
        .children(card("HONOURS", honours.collect()))
        .children(card(
            &format!("WINS IN {} MATCHES", tally.matches),
            wins.collect(),
        ))
}

/// Nobody is honoured for what another did as often, or for doing nothing.
fn sole_best(frame: &Frame, count: fn(&SeatView) -> u32) -> Option<&SeatView> {
    let best = frame.seats.iter().max_by_key(|seat| count(seat))?;
    let equals = frame.seats.iter().filter(|it| count(it) == count(best));
    (count(best) > 0 && equals.count() == 1).then_some(best)
}

fn card(heading: &str, lines: Vec<Element>) -> Option<Element> {
    let card = style::card(style::column(3.0), [12.0, 8.0]).width(WIDTH_PX);
    (!lines.is_empty()).then(|| {
        card.child(style::body(heading, 11.0, AMBER))
            .children(lines)
    })
}

fn line<const N: usize>(start: [Element; N], name: &str, count: u32) -> Element {
    style::row(6.0).children(start).children([
        style::clipped(style::body(name, 15.0, WHITE)).grow(),
        style::display(count.to_string(), 17.0, AMBER),
    ])
}

#[cfg(test)]
mod tests {
    use crumple_assets::Scenario;
    use crumple_sim::Mode;

    use super::*;

    #[test]
    fn each_match_counts_once_and_a_shared_feat_is_no_honour() {
        let scenario = Scenario::parse("two", "ticks = 1\n[[car]]\n[[car]]\nat = [9, 0]").unwrap();
        let mut frame = Frame::new(scenario.content(), &scenario.start());
        frame.mode = Mode::Deathmatch;
        (frame.seats[0].place, frame.seats[1].place) = (2, 1);
        (frame.seats[0].wrecks, frame.seats[1].wrecks) = (3, 3);
        frame.seats[0].standing.spins = 4;
        let mut tally = Tally::default();
        for match_id in [1, 1, 2] {
            frame.round.match_id = match_id;
            tally.count(&frame);
        }
        assert_eq!(
            cards(&frame, &tally).texts().join("|"),
            "HONOURS|Most spins|1|Car 0|4|WINS IN 2 MATCHES|Car 1|2"
        );
    }
}
