//! The hits that an event makes.

use bevy::math::Vec3;
use crumple_assets::look::RollingSound;
use crumple_sim::CarId;
use crumple_sim::view::{Event, EventKind, Obstacle};

use super::material::{Thing, ground};
use super::{Layer, Place, Role, Scene, Score, arena, ramp};
use crate::Cue;
use crate::synth::Hit;

/// The changes of speed from which panels fold, and from which the frame does.
const CRUNCH_MPS: f32 = 2.2;
const SMASH_MPS: f32 = 7.0;

pub(super) fn write(score: &mut Score, scene: &Scene, event: &Event, watched: Option<CarId>) {
    let layers = of_car(scene, event).or_else(|| of_prop(scene, event));
    let place = Place::Point(event.position.into());
    score.strike(Role::Crash, place, layers.into_iter().flatten());
    score.cues.extend(cue(scene, event, watched));
    arena::cheer(score, scene, excitement(event));
}

fn of_car(scene: &Scene, event: &Event) -> Option<Vec<Layer>> {
    use EventKind::*;
    let (car, layers) = match event.kind {
        Impact { car, other } => return impact(scene, event, car, other),
        GlassCracked { .. } => return Some(vec![Hit::Crack.at(0.3)]),
        GlassBroken { .. } => return Some(vec![Hit::Shatter.at(0.5)]),
        PartSwinging { car, .. } => (car, vec![Hit::Unlatch.at(0.25)]),
        PartDetached { car, .. } | HitchBroken { car } => (car, vec![Hit::Tear.at(0.4)]),
        WheelDetached { car, .. } => (car, vec![Hit::Tear.at(0.45), Hit::Debris.at(0.25)]),
        Repaired { car } => (car, vec![Hit::Ratchet.at(0.35)]),
        Washed { car } => (car, vec![Hit::Splash.at(0.35)]),
        Reset { car } => (car, vec![Hit::Springs.at(0.3)]),
        Wrecked { seat, .. } => {
            let layers = vec![Hit::Boom.at(0.5), Hit::Ignition.at(0.55), Hit::Vent.at(0.1)];
            (scene.frame.seat(seat)?.car, layers)
        }
        _ => return None,
    };
    let pitch = scene.car(car)?.pitch();
    Some(layers.into_iter().map(|it| it.pitched(pitch)).collect())
}

/// A nudge is a thud and a knock on a panel. With speed come folding metal, then lamps and trim, and at
/// last the frame. Whatever was hit adds its own voice.
fn impact(scene: &Scene, event: &Event, car: CarId, other: Obstacle) -> Option<Vec<Layer>> {
    // A collision sounds once, unless both cars have that switched off.
    let second = if let Obstacle::Car(id) = other {
        Some(id)
    } else {
        None
    };
    let mut cars = [Some(car), second]
        .into_iter()
        .filter_map(|id| scene.car(id?));
    let car = cars.find(|car| car.look.switches.impact_feedback)?;

    let delta_v_mps = event.strength;
    let force = ramp(delta_v_mps, 0.0, 12.0).sqrt();
    let (metal, answer) = match other {
        Obstacle::Car(_) => (1.0, Some(Hit::Clatter.at(0.2 * force))),
        Obstacle::Scenery => (1.0, Some(Hit::Stone.at(0.25 * force))),
        Obstacle::Hazard(_) => (1.0, Some(Hit::Clang.at(0.7 * force).pitched(0.8))),
        Obstacle::Ground => {
            let sound = scene.ground_at(Vec3::from(event.position).with_y(f32::MIN));
            let is_hard = sound == Some(RollingSound::Asphalt);
            (if is_hard { 0.85 } else { 0.55 }, ground(sound, force))
        }
        // A light prop hardly slows the car, but is itself hit at the car's speed.
        Obstacle::Prop(prop) => {
            let kind = scene.stage.arena.kind_of(prop);
            let speed_mps = delta_v_mps.max(car.speed_mps());
            (0.8, kind.map(|kind| Thing::from(kind).struck(speed_mps)))
        }
        _ => (0.8, None),
    };
    let beyond = |from_mps, to_mps| ramp(metal * delta_v_mps, from_mps, to_mps);
    let pitch = car.pitch() * (1.15 - 0.2 * force);
    let body = match metal * delta_v_mps {
        ..CRUNCH_MPS => vec![
            Hit::Thud.at(0.55 * force),
            Hit::Panel.at(0.5 * metal * force),
        ],
        CRUNCH_MPS..SMASH_MPS => vec![Hit::Crunch.at(0.4 + 0.35 * beyond(CRUNCH_MPS, SMASH_MPS))],
        _ => vec![Hit::Smash.at(0.75 + 0.55 * beyond(SMASH_MPS, 16.0))],
    };
    let trim = [
        Hit::Tinkle.at(0.14 * beyond(4.0, 9.0)),
        Hit::Debris.at(0.18 * beyond(5.0, 13.0)),
    ];
    let body = body.into_iter().map(|layer| layer.pitched(pitch));
    Some(body.chain(trim).chain(answer).collect())
}

fn of_prop(scene: &Scene, event: &Event) -> Option<Vec<Layer>> {
    use EventKind::*;
    let thing = |prop| scene.stage.arena.kind_of(prop).map(Thing::from);
    let force = ramp(event.strength, 0.0, 10.0).sqrt();
    Some(match event.kind {
        PropChanged { prop } => vec![thing(prop)?.struck(event.strength)],
        PropDestroyed { prop } | PaneBroken { prop } => vec![thing(prop)?.broken(1.0)],
        PieceDetached { prop, .. } | NodeFell { prop } => vec![thing(prop)?.broken(0.55)],
        LinkBroken { .. } => vec![Hit::Tear.at(0.3).pitched(0.75), Hit::Buckle.at(0.25)],
        PaneCracked { .. } => vec![Hit::Crack.at(0.4)],
        TreeHit { .. } => vec![
            Hit::Plank.at(0.6 * force).pitched(0.65),
            Hit::Leaves.at(0.3 * force),
        ],
        TreeYielded { .. } => vec![Hit::Timber.at(0.9), Hit::Leaves.at(0.3)],
        TreeLanded { .. } => vec![
            Hit::Thud.at(0.6).pitched(0.8),
            Hit::Splinter.at(0.4),
            Hit::Leaves.at(0.55),
        ],
        TreeSettled { .. } => vec![Hit::Leaves.at(0.04)],
        Explosion { .. } => {
            let size = ramp(event.strength, 0.0, 8.0);
            let blast = Hit::Blast.at(1.0 + size).pitched(1.2 - 0.35 * size);
            vec![
                blast,
                Hit::Boom.at(0.5 * size),
                Hit::Debris.at(0.3).pitched(0.8),
            ]
        }
        _ => return None,
    })
}

/// The countdown is for everyone, but only the watched car's points chime.
fn cue(scene: &Scene, event: &Event, watched: Option<CarId>) -> Option<Cue> {
    use EventKind::*;
    let (cue, seat) = match event.kind {
        Countdown { .. } => return Some(Cue::Count),
        RoundStarted => return Some(Cue::Go),
        RoundOver => return Some(Cue::Finish),
        Awarded { seat, .. } | CheckpointPassed { seat, .. } => (Cue::Score, seat),
        LapCompleted { seat, .. } => (Cue::Confirm, seat),
        Finished { seat, .. } => (Cue::Finish, seat),
        CountedOut { seat } => (Cue::Refuse, seat),
        _ => return None,
    };
    (scene.frame.seat(seat)?.car == watched?).then_some(cue)
}

/// How much a crowd likes it, from 0 to 1.
fn excitement(event: &Event) -> f32 {
    use EventKind::*;
    match event.kind {
        Impact { .. } => 0.7 * ramp(event.strength, 7.0, 14.0),
        Explosion { .. } | RoundStarted => 0.7,
        Wrecked { .. } | Finished { .. } | RoundOver => 1.0,
        _ => 0.0,
    }
}
