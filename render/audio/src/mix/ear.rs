//! What becomes of a sound between its source and the listener.

use bevy::math::Vec3;
use crumple_sim::view::Frame;

use super::{Source, Voice, VoiceId};
use crate::Listener;

const SPEED_OF_SOUND_MPS: f32 = 343.0;
/// A source this far away is half as loud as one at the ear.
const HALVING_DISTANCE_M: f32 = 12.0;
/// Nearer sources drift to the middle, so that they do not jump from side to side.
const FULL_PAN_DISTANCE_M: f32 = 6.0;
/// Sound in one ear only is unpleasant in headphones.
const MAX_PAN: f32 = 0.8;

pub(super) struct Ear {
    position: Vec3,
    velocity_mps: Vec3,
    right: Vec3,
}

/// The way from one source to the ear.
#[derive(Clone, Copy)]
pub(super) struct Path {
    gain: f32,
    doppler: f32,
    pan: f32,
}

impl Ear {
    pub(super) fn new(listener: &Listener, frame: &Frame) -> Self {
        let car = listener.car.and_then(|id| frame.car(id));
        Self {
            position: car.map_or(listener.camera.translation, |car| car.centre_of_mass.into()),
            velocity_mps: car.map_or(Vec3::ZERO, |car| car.velocity_mps.into()),
            right: listener.camera.rotation * Vec3::X,
        }
    }

    pub(super) fn path_from(&self, position: Vec3, velocity_mps: Vec3) -> Path {
        let offset = position - self.position;
        let distance_m = offset.length();
        let receding_mps = (velocity_mps - self.velocity_mps).dot(offset.normalize_or_zero());
        Path {
            gain: HALVING_DISTANCE_M / (HALVING_DISTANCE_M + distance_m),
            doppler: (1.0 - receding_mps / SPEED_OF_SOUND_MPS).clamp(0.7, 1.3),
            pan: MAX_PAN * self.right.dot(offset) / distance_m.max(FULL_PAN_DISTANCE_M),
        }
    }

    /// For a hit, whose pitch must not bend as the listener drives through it.
    pub(super) fn path_from_rest(&self, position: Vec3) -> Path {
        self.path_from(position, self.velocity_mps)
    }
}

impl Path {
    pub(super) fn voice(self, id: VoiceId, source: Source) -> Voice {
        Voice {
            id,
            clip: source.clip,
            gain: source.gain * self.gain,
            rate: source.rate * self.doppler,
            pan: self.pan,
        }
    }
}
