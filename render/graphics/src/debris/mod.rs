//! Shards, splinters and scorch marks: what a break leaves that no car feels.
//!
//! Each piece remembers the event that made it, so that it goes if a rollback retracts that event or a replay is
//! wound back past it. Pieces fly on the match's time, a Rapier step for each tick. At rest they leave Rapier, and
//! cost nothing but their drawing.

mod scatter;
#[cfg(test)]
mod tests;

use std::collections::VecDeque;

use bevy::prelude::*;
use crumple_sim::view::Event;
use crumple_sim::{ContentHash, TICKS_PER_SECOND};

use crate::arena::{Ground, Look};
use crate::space::{Body, Launch, Space};
use crate::{Feed, Quality, Step};

/// After a longer gap between pictures, debris flies on from where it was.
const MAX_CATCH_UP_TICKS: u32 = 40;
/// A piece freezes once it has been still for the first time, or has rolled for the second.
const RESTING_TICKS: u32 = 10;
/// A thin shard can rock on one spot for ever. After this long, one that gets nowhere counts as still.
const SETTLING_TICKS: u32 = 3 * TICKS_PER_SECOND;
const ROCKING_M: Vec3 = Vec3::new(0.002, 0.015, 0.002);
const MAX_FLIGHT_TICKS: u32 = 12 * TICKS_PER_SECOND;
/// A piece this far under the ground has gone over the edge of the arena.
const LOST_M: f32 = 2.0;
/// A shard falls apart in flight. It is drawn this much larger after so long, with its splinters their old size.
const SPLINTER_SPREAD: f32 = 1.5;
const SPLINTERING_TICKS: f32 = 10.0;

pub(crate) fn plugin(app: &mut App) {
    app.init_resource::<Debris>()
        .init_resource::<Breaks>()
        .add_systems(
            PostUpdate,
            (gather_breaks, scatter::scatter, sweep, fly)
                .chain()
                .in_set(Step::Move),
        );
}

/// The events to show in this picture: those that are news, and that the frame has reached.
#[derive(Resource, Default)]
pub(crate) struct Breaks {
    pub due: Vec<Event>,
    early: Vec<Event>,
}

#[derive(Resource, Default)]
struct Debris {
    /// Oldest first.
    pieces: VecDeque<Piece>,
    /// The breaks of panes that have yet to be cut, oldest first.
    uncut: VecDeque<Event>,
    /// The tick that those in flight have reached.
    tick: u32,
    /// The arena and the match that they lie in.
    round: Option<(ContentHash, u64)>,
}

struct Piece {
    cause: Event,
    entity: Entity,
    phase: Phase,
    /// The tick at which it goes, unless it stays.
    until_tick: Option<u32>,
    /// How far above its body it is drawn. Pieces overlap, and this keeps their faces from coinciding.
    lift_m: f32,
    is_shard: bool,
}

enum Phase {
    /// The flight has yet to reach the tick of its cause.
    Waiting(Box<Launch>),
    Flying {
        body: Body,
        /// Where it was a tick ago, and where it is.
        places: [Transform; 2],
        flown_ticks: u32,
        still_ticks: u32,
    },
    Resting,
    Lost,
}

fn gather_breaks(feed: Res<Feed>, look: Res<Look>, mut breaks: ResMut<Breaks>) {
    let Breaks { due, early } = &mut *breaks;
    let now = feed.frame().map_or(0, |frame| frame.tick);
    early.extend(feed.events());
    early.retain(|event| is_news(event, &feed, &look));
    due.clear();
    due.extend(early.extract_if(.., |event| event.tick <= now));
}

fn is_news(event: &Event, feed: &Feed, look: &Look) -> bool {
    let now = feed.frame().map_or(0, |frame| frame.tick);
    let max_age_ticks = (look.debris.max_event_age * TICKS_PER_SECOND as f32) as u32;
    event.tick.abs_diff(now) <= max_age_ticks && !is_retracted(event, feed)
}

fn is_retracted(event: &Event, feed: &Feed) -> bool {
    (feed.retractions().iter()).any(|other| (other.kind, other.tick) == (event.kind, event.tick))
}

/// Removes what never happened in this round or has not yet, what has had its time, and what is over the budget.
fn sweep(
    mut commands: Commands,
    (feed, look, quality): (Res<Feed>, Res<Look>, Res<Quality>),
    (mut debris, mut space): (ResMut<Debris>, ResMut<Space>),
) {
    let (Some(stage), Some(frame)) = (feed.stage(), feed.frame()) else {
        return;
    };
    let budget = (f32::from(look.debris.budget) * quality.scenery_share()) as usize;
    let round = (stage.arena.hash, frame.round.match_id);
    let same_round = debris.round.replace(round).is_none_or(|was| was == round);
    let stays = |piece: &Piece| {
        same_round
            && (piece.cause.tick..piece.until_tick.unwrap_or(u32::MAX)).contains(&frame.tick)
            && !is_retracted(&piece.cause, &feed)
            && !matches!(piece.phase, Phase::Lost)
    };
    let mut excess = debris
        .pieces
        .iter()
        .filter(|piece| stays(piece))
        .count()
        .saturating_sub(budget);
    debris.pieces.retain(|piece| {
        match (stays(piece), excess) {
            (true, 0) => return true,
            (true, _) => excess -= 1,
            (false, _) => {}
        }
        if let Phase::Flying { body, .. } = piece.phase {
            space.remove(body);
        }
        commands.entity(piece.entity).despawn();
        false
    });
}

fn fly(
    (feed, ground): (Res<Feed>, Res<Ground>),
    (mut debris, mut space): (ResMut<Debris>, ResMut<Space>),
    mut transforms: Query<&mut Transform>,
) {
    // Rounding must not take a moment that is exactly on a tick to the next.
    let moment = feed.time_s() * f64::from(TICKS_PER_SECOND);
    let now = (moment - 1e-3).ceil() as u32;
    let Debris { pieces, tick, .. } = &mut *debris;
    let mut moving: Vec<_> = pieces.iter_mut().filter(|piece| piece.moves()).collect();
    let mut show = |piece: &Piece, place: Transform| {
        if let Ok(mut transform) = transforms.get_mut(piece.entity) {
            transform.set_if_neq(piece.drawn(place, moment));
        }
    };
    for reached in std::mem::replace(tick, now).max(now.saturating_sub(MAX_CATCH_UP_TICKS))..now {
        moving
            .iter_mut()
            .for_each(|piece| piece.take_off(reached, &mut space));
        if space.body_count() > 0 {
            space.step();
        }
        for piece in &mut moving {
            if let Some(place) = piece.follow(&mut space, &ground) {
                show(piece, place);
            }
        }
    }
    let blend = (moment - f64::from(now) + 1.0) as f32;
    for piece in moving {
        if let Phase::Flying {
            places: [earlier, later],
            ..
        } = piece.phase
        {
            let between =
                Transform::from_translation(earlier.translation.lerp(later.translation, blend));
            show(
                piece,
                between.with_rotation(earlier.rotation.slerp(later.rotation, blend)),
            );
        }
    }
}

impl Piece {
    fn moves(&self) -> bool {
        matches!(self.phase, Phase::Waiting(_) | Phase::Flying { .. })
    }

    /// Where it is drawn at a moment, in ticks, if its body is at `place`.
    fn drawn(&self, place: Transform, moment: f64) -> Transform {
        let age_ticks = (moment - f64::from(self.cause.tick)) as f32;
        let apart = f32::from(self.is_shard) * (age_ticks / SPLINTERING_TICKS).clamp(0.0, 1.0);
        Transform {
            translation: place.translation + Vec3::Y * self.lift_m,
            rotation: place.rotation,
            scale: Vec3::splat(1_f32.lerp(SPLINTER_SPREAD, apart)),
        }
    }

    fn take_off(&mut self, tick: u32, space: &mut Space) {
        if let Phase::Waiting(launch) = &self.phase
            && tick >= self.cause.tick
        {
            self.phase = Phase::Flying {
                body: space.launch(launch),
                places: [launch.place; 2],
                flown_ticks: 0,
                still_ticks: 0,
            };
        }
    }

    /// Takes note of a step. If that ends its flight, says where.
    fn follow(&mut self, space: &mut Space, ground: &Ground) -> Option<Transform> {
        let Phase::Flying {
            body,
            places,
            flown_ticks,
            still_ticks,
        } = &mut self.phase
        else {
            return None;
        };
        let above_ground = |(place, _): &(Transform, bool)| {
            place.translation.y > ground.height(place.translation.xz()) - LOST_M
        };
        let found = space.find(*body).filter(above_ground);
        if let Some((place, still)) = found {
            *places = [places[1], place];
            *flown_ticks += 1;
            let moved_m = (places[1].translation - places[0].translation).abs();
            let rocks = *flown_ticks > SETTLING_TICKS && moved_m.cmplt(ROCKING_M).all();
            *still_ticks = if still || rocks { *still_ticks + 1 } else { 0 };
            if *still_ticks < RESTING_TICKS && *flown_ticks < MAX_FLIGHT_TICKS {
                return None;
            }
        }
        space.remove(*body);
        self.phase = found.map_or(Phase::Lost, |_| Phase::Resting);
        found.map(|(place, _)| place)
    }
}
