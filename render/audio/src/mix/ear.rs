//! What becomes of a sound between its source and the listener.

use bevy::math::Vec3;
use crumple_sim::PanePhase;
use crumple_sim::view::Frame;

use crate::Listener;
use crate::score::{Place, Role, Side};
use crate::synth::Air;

const SPEED_OF_SOUND_MPS: f32 = 343.0;
/// A source this far away is half as loud as one at the ear.
const HALVING_DISTANCE_M: f32 = 12.0;
/// An echo comes from all the walls, and so fades far more slowly.
const ECHO_HALVING_DISTANCE_M: f32 = 60.0;
/// A source turns dull beyond the second distance, and clear again within the first.
const DULLING_DISTANCES_M: [f32; 2] = [30.0, 38.0];
/// Nearer sources drift to the middle, so that they do not jump from side to side.
const FULL_PAN_DISTANCE_M: f32 = 6.0;
/// Sound in one ear only is unpleasant in headphones.
const MAX_PAN: f32 = 0.8;
/// What happens this near to the listener's car happens to it, and comes through its frame.
const OWN_REACH_M: f32 = 3.5;
/// How much more the listener's own car counts for when voices are short.
const OWN_PRIORITY: f32 = 4.0;
/// Everything else is held this far down, to leave a crash somewhere to go.
const DRIVING_GAIN: f32 = 0.6;

pub(super) struct Ear<'a> {
    listener: &'a Listener,
    frame: &'a Frame,
    position: Vec3,
    velocity_mps: Vec3,
    /// The air and the gain that a car's body gives the outside, to someone in it.
    cabin: Option<(Air, f32)>,
}

/// The way from one source to the ear.
#[derive(Clone, Copy)]
pub(super) struct Path {
    pub gain: f32,
    pub doppler: f32,
    pub pan: f32,
    /// What its loudness is multiplied by in the contest for voices.
    pub priority: f32,
    distance_m: f32,
    muffling: Option<Air>,
}

impl<'a> Ear<'a> {
    pub(super) fn new(listener: &'a Listener, frame: &'a Frame) -> Self {
        let car = listener.car.and_then(|id| frame.car(id));
        let cabin = car.filter(|_| listener.in_cabin).map(|car| {
            let is_open = car.panes.iter().any(|pane| pane.phase == PanePhase::Broken);
            if is_open {
                (Air::Distant, 0.8)
            } else {
                (Air::Cabin, 0.55)
            }
        });
        Self {
            listener,
            frame,
            position: car.map_or(listener.camera.translation, |car| car.centre_of_mass.into()),
            velocity_mps: car.map_or(Vec3::ZERO, |car| car.velocity_mps.into()),
            cabin,
        }
    }

    /// There is none from a car that is gone.
    pub(super) fn path(&self, place: Place, role: Role) -> Option<Path> {
        let right = self.listener.camera.rotation * Vec3::X;
        let (offset, velocity_mps) = match place {
            Place::Point(point) => (point - self.position, Vec3::ZERO),
            Place::Car(id) => {
                let car = self.frame.car(id)?;
                (
                    Vec3::from(car.centre_of_mass) - self.position,
                    car.velocity_mps.into(),
                )
            }
            Place::Around(_) => (Vec3::ZERO, self.velocity_mps),
        };
        let distance_m = offset.length();
        let receding_mps = (velocity_mps - self.velocity_mps).dot(offset.normalize_or_zero());
        let (pan, is_own) = match place {
            Place::Around(Side::Left) => (-1.0, false),
            Place::Around(Side::Right) => (1.0, false),
            _ => {
                let pan = right.dot(offset) / distance_m.max(FULL_PAN_DISTANCE_M);
                let is_near = matches!(place, Place::Point(_)) && distance_m < OWN_REACH_M;
                (
                    pan,
                    is_near || self.listener.car.map(Place::Car) == Some(place),
                )
            }
        };
        let cabin = self.cabin.map(|(air, gain)| match (is_own, role) {
            (true, Role::Crash) => (Air::Distant, 1.0),
            (true, _) => (air, 1.1),
            (false, _) => (air, gain),
        });
        let falloff = HALVING_DISTANCE_M / (HALVING_DISTANCE_M + distance_m);
        Some(Path {
            gain: falloff * cabin.map_or(1.0, |(_, gain)| gain) * self.balance(role),
            doppler: (1.0 - receding_mps / SPEED_OF_SOUND_MPS).clamp(0.7, 1.3),
            pan: MAX_PAN * pan,
            priority: if is_own { OWN_PRIORITY } else { 1.0 },
            distance_m,
            muffling: cabin.map(|(air, _)| air),
        })
    }

    fn balance(&self, role: Role) -> f32 {
        let balance = self.listener.balance;
        let (gain, trim) = match role {
            Role::Engine => (balance.engines, DRIVING_GAIN),
            Role::Tyres => (balance.tyres, DRIVING_GAIN),
            Role::Ambience => (balance.ambience, DRIVING_GAIN),
            Role::Crash => (balance.crashes, 1.0),
        };
        gain.clamp(0.0, 1.0) * trim
    }
}

impl Path {
    /// `was_distant` keeps a source on the border from going back and forth.
    pub(super) fn air(&self, was_distant: bool) -> Air {
        let is_distant = self.distance_m > DULLING_DISTANCES_M[usize::from(!was_distant)];
        (self.muffling).unwrap_or(if is_distant { Air::Distant } else { Air::Clear })
    }

    /// How long a sound is on its way. What is near is never kept waiting.
    pub(super) fn delay_s(&self) -> f32 {
        (self.distance_m - HALVING_DISTANCE_M).max(0.0) / SPEED_OF_SOUND_MPS
    }

    pub(super) fn echo_gain(&self) -> f32 {
        ECHO_HALVING_DISTANCE_M / (ECHO_HALVING_DISTANCE_M + self.distance_m)
    }
}
