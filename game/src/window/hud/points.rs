//! The points that the followed car has just won, above it.

use std::time::Duration;

use bevy::prelude::*;
use crumple_sim::SeatId;

use crate::window::element::Element;
use crate::window::link::Latest;
use crate::window::style::{self, AMBER, Pop};
use crate::window::watching::Watching;

/// Points won within this time of each other add up.
const STREAK_GAP: Duration = Duration::from_millis(1_600);

/// It is a difference of scores, not a sum of hits, so it corrects itself after a rollback.
pub(super) struct Streak {
    seat: SeatId,
    score_before: u32,
    score: u32,
    until: Duration,
}

pub(super) fn points(
    latest: Res<Latest>,
    watching: Res<Watching>,
    time: Res<Time<Real>>,
    mut streak: Local<Option<Streak>>,
    mut pop: Local<Pop>,
) -> Option<Element> {
    let now = time.elapsed();
    streak.take_if(|streak| latest.has_jumped || Some(streak.seat) != watching.seat());
    let (seat, _) = latest.seat_and_car(watching.seat()?)?;
    let streak = streak.get_or_insert(Streak {
        seat: seat.id,
        score_before: seat.score,
        score: seat.score,
        until: now,
    });
    if now > streak.until || seat.score < streak.score_before {
        streak.score_before = streak.score;
    }
    if seat.score > streak.score {
        streak.until = now + STREAK_GAP;
    }
    streak.score = seat.score;
    let won = streak.score.saturating_sub(streak.score_before);
    let is_running = seat.respawn_in_ticks.is_none() && seat.standing.out.is_none();
    let words = format!("+{won}");
    let scale = pop.scale(&words, now);
    (won > 0 && is_running && latest.round_in_play().is_some()).then(|| {
        let points = style::shadowed(style::display(words, 46.0, AMBER), 2.0).scaled(scale);
        style::centred(0.0)
            .with(|node| node.top = percent(35))
            .child(points)
    })
}
