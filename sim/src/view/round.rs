//! What the rules show: the round's clock, teams, each seat's standing, and a race's checkpoints.

use super::{float, floats};
use crate::math::{Vec3, fx};
pub use crate::rules::{Award, Out, OutReason};
use crate::rules::{Course, HIDE_TICKS};
use crate::state::World;
use crate::{Arena, Content, Mode, SeatId};

/// The round as a whole.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct RoundView {
    /// Names the match, alike on every peer and in a replay.
    pub match_id: u64,
    /// Ticks until the cars may move.
    pub countdown_ticks: u32,
    /// The round's clock, which runs from the end of the countdown to the end of the round.
    pub elapsed_ticks: u32,
    /// The length of a race.
    pub laps: Option<u8>,
    /// Each team, by its number; none if everyone is against everyone.
    pub teams: Vec<TeamView>,
}

/// How a team is doing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct TeamView {
    /// The sum of its seats' scores.
    pub score: u32,
    /// Rank by score, from 1; equal scores share a place.
    pub place: u8,
}

/// How a seat is doing, besides its score and place.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct StandingView {
    /// The number of its team.
    pub team: Option<u8>,
    /// How many hard hits it has landed.
    pub hard_hits: u32,
    /// How many others it has sent spinning.
    pub spins: u32,
    /// How often its own car has been wrecked.
    pub times_wrecked: u32,
    /// Whether its car is too new to lose health.
    pub protected: bool,
    /// In a derby, ticks until it is counted out unless it lands a hit.
    pub hide_ticks_left: Option<u32>,
    /// Set once its part in a derby or a race has ended.
    pub out: Option<Out>,
    /// In a race, how far round it is.
    pub race: Option<RaceView>,
    /// How much of its time in the round a bot has driven it.
    pub bot_ticks: u32,
    /// How much of that time its player's game has said that an autopilot drove.
    pub autopilot_ticks: u32,
}

/// A seat's race.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct RaceView {
    /// The lap that it is on, from 1. It stays at the last after the finish.
    pub lap: u8,
    /// Index of the checkpoint that it must pass next.
    pub next_checkpoint: u8,
    /// Time on this lap; zero after the finish.
    pub lap_ticks: u32,
    /// Its quickest whole lap.
    pub best_lap_ticks: Option<u32>,
    /// Whether it is driving away from its next checkpoint.
    pub wrong_way: bool,
}

/// A gate of the race course. The first is the start and the finish.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct CheckpointView {
    /// Its middle, on the ground.
    pub centre: [f32; 3],
    /// The way through it: level, and of unit length.
    pub forward: [f32; 3],
    /// Half its width.
    pub radius_m: f32,
}

pub(super) fn round(content: &Content, world: &World) -> RoundView {
    let setup = &world.setup;
    let scores = || (0..setup.teams).map(|team| world.team_score(team));
    let teams = scores().map(|score| TeamView {
        score,
        place: 1 + scores().filter(|&other| other > score).count() as u8,
    });
    RoundView {
        match_id: setup.match_id(content.arena()),
        countdown_ticks: setup.countdown_ticks.saturating_sub(world.tick),
        elapsed_ticks: world.elapsed_ticks(),
        laps: world.course(content).map(|_| setup.laps),
        teams: teams.collect(),
    }
}

/// The clock stands still during the countdown.
pub(super) fn ticks_left(world: &World) -> Option<u32> {
    let now = world.tick.max(world.setup.countdown_ticks);
    world.end_tick.map(|end| end.saturating_sub(now))
}

pub(super) fn standing(content: &Content, world: &World, seat: SeatId) -> StandingView {
    let standing = &world.seats[seat].standing;
    let is_in_a_derby = world.setup.mode == Mode::Derby && standing.out.is_none();
    StandingView {
        team: world.setup.team_of(seat),
        hard_hits: standing.hard_hits,
        spins: standing.spins,
        times_wrecked: standing.times_wrecked,
        protected: world.is_protected(seat),
        hide_ticks_left: is_in_a_derby.then(|| HIDE_TICKS.saturating_sub(standing.hiding_ticks)),
        out: standing.out,
        race: (world.course(content)).map(|course| race(course, world, seat)),
        bot_ticks: standing.bot_ticks,
        autopilot_ticks: standing.autopilot_ticks,
    }
}

fn race(course: Course<'_>, world: &World, seat: SeatId) -> RaceView {
    let seat = &world.seats[seat];
    let (progress, body) = (&seat.standing.progress, world.body_of(seat.car));
    let is_racing = seat.standing.out.is_none();
    let toward_next = (course.centre(progress.gates) - body.position.level()).direction();
    let lap = progress.laps_done(course).saturating_add(1);
    let lap_ticks = (world.elapsed_ticks()).saturating_sub(progress.lap_began_ticks);
    RaceView {
        lap: lap.min(world.setup.laps.into()) as u8,
        next_checkpoint: course.index(progress.gates),
        lap_ticks: if is_racing { lap_ticks } else { 0 },
        best_lap_ticks: progress.best_lap_ticks,
        wrong_way: is_racing && toward_next.is_some_and(|way| body.velocity.dot(way) < fx!(-5)),
    }
}

pub(super) fn checkpoints(arena: &Arena) -> Vec<CheckpointView> {
    let terrain = &arena.data().definition.terrain;
    let gates = (Course::of(arena).into_iter())
        .flat_map(|course| (0..course.gates_in_a_lap()).map(move |index| course.gate(index)));
    let views = gates.map(|gate| CheckpointView {
        centre: floats(gate.centre + Vec3::Y * terrain.height_under(gate.centre)),
        forward: floats(gate.forward()),
        radius_m: float(gate.radius_m),
    });
    views.collect()
}
