//! Who is listening, and how loud they like it.

use bevy::prelude::*;
use crumple_sim::CarId;

/// Who is listening.
#[derive(Resource, Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Listener {
    /// The camera, which decides what is left and what is right.
    pub camera: Transform,
    /// The car that the camera follows. Distance and Doppler shift are then measured from it.
    pub car: Option<CarId>,
    /// Whether the listener sits in that car, whose body then muffles the outside.
    pub in_cabin: bool,
    /// The gain of everything, from 0 to 1.
    pub volume: f32,
    /// The gain of each kind of sound.
    pub balance: Balance,
    /// An older event is history, such as a joiner runs through to catch up, and makes no sound.
    pub max_event_age_s: f32,
}

impl Default for Listener {
    fn default() -> Self {
        Self {
            camera: Transform::IDENTITY,
            car: None,
            in_cabin: false,
            volume: 1.0,
            balance: Balance::default(),
            max_event_age_s: 2.0,
        }
    }
}

/// A gain from 0 to 1 for each kind of sound.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Balance {
    /// Engines, starters and gears.
    pub engines: f32,
    /// Rolling and skidding.
    pub tyres: f32,
    /// Impacts, scrapes, blasts and whatever breaks.
    pub crashes: f32,
    /// Wind, birds, the crowd and the arena's machines.
    pub ambience: f32,
    /// Menus, the countdown and scoring.
    pub interface: f32,
}

impl Default for Balance {
    fn default() -> Self {
        Self {
            engines: 1.0,
            tyres: 1.0,
            crashes: 1.0,
            ambience: 1.0,
            interface: 1.0,
        }
    }
}
