//! The hits that an event makes.

use crumple_assets::look::Switches;
use crumple_sim::CarId;
use crumple_sim::view::{Event, EventKind, Frame, ModelView, Obstacle};

use super::ramp;
use crate::synth::Hit;

/// Hits are recorded for a car of this mass; heavier ones sound deeper.
const RECORDED_MASS_KG: f32 = 1_450.0;

pub(super) struct Layer {
    pub hit: Hit,
    pub gain: f32,
    pub rate: f32,
}

/// The cars that may make the event's sound.
pub(super) fn cars_in(event: &Event, frame: &Frame) -> [Option<CarId>; 2] {
    match event.kind {
        EventKind::Impact {
            car,
            other: Obstacle::Car(other),
        } => [Some(car), Some(other)],
        EventKind::Impact { car, .. }
        | EventKind::PartSwinging { car, .. }
        | EventKind::PartDetached { car, .. }
        | EventKind::WheelDetached { car, .. }
        | EventKind::GlassCracked { car, .. }
        | EventKind::GlassBroken { car, .. }
        | EventKind::HitchBroken { car } => [Some(car), None],
        EventKind::Wrecked { seat, .. } => [frame.seat(seat).map(|seat| seat.car), None],
        _ => [None; 2],
    }
}

pub(super) fn layers(event: &Event, model: &ModelView, switches: &Switches) -> Vec<Layer> {
    let by_mass = (RECORDED_MASS_KG / model.mass_kg)
        .powf(0.15)
        .clamp(0.6, 1.4);
    let layer = |hit, gain| Layer {
        hit,
        gain,
        rate: by_mass,
    };
    let glass = |hit, gain| Layer {
        hit,
        gain,
        rate: 1.0,
    };
    match event.kind {
        EventKind::Impact { other, .. } if switches.impact_feedback => {
            impact(event.strength, other, by_mass)
        }
        EventKind::PartSwinging { .. } => vec![layer(Hit::Unlatch, 0.22)],
        EventKind::PartDetached { .. } | EventKind::HitchBroken { .. } => {
            vec![layer(Hit::Tear, 0.4)]
        }
        EventKind::WheelDetached { .. } => vec![layer(Hit::Tear, 0.45), layer(Hit::Debris, 0.2)],
        EventKind::GlassCracked { .. } => vec![glass(Hit::Crack, 0.25)],
        EventKind::GlassBroken { .. } => vec![glass(Hit::Shatter, 0.45)],
        EventKind::Wrecked { .. } => vec![layer(Hit::Wreck, 0.8)],
        _ => Vec::new(),
    }
}

/// A nudge is a thud and a knock on a panel. Folding metal joins in with speed, and debris after that.
fn impact(delta_v_mps: f32, other: Obstacle, by_mass: f32) -> Vec<Layer> {
    let force = ramp(delta_v_mps, 0.0, 12.0).sqrt();
    let (weight, metal) = match other {
        Obstacle::Ground => (1.0, 0.55),
        Obstacle::Loose => (0.6, 0.9),
        _ => (1.0, 1.0),
    };
    let gains = [
        (Hit::Thud, 0.7 * weight * force),
        (Hit::Panel, 0.4 * metal * force),
        (Hit::Crunch, 0.9 * metal * ramp(delta_v_mps, 2.0, 11.0)),
        (Hit::Debris, 0.16 * metal * ramp(delta_v_mps, 5.0, 13.0)),
    ];
    gains
        .map(|(hit, gain)| Layer {
            hit,
            gain,
            rate: by_mass * (1.2 - 0.3 * force),
        })
        .into()
}
