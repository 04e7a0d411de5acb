//! What the cameras that watch a car have in common: the car, the player's glance, and the sense of speed.

use bevy::prelude::*;
use crumple_sim::CarId;
use crumple_sim::view::{CarView, Frame, ModelView, Stage};

use super::chase::{Chase, wrapped};
use super::obstacles::Obstacles;
use super::{Aboard, FlyInput, Viewpoint, onboard};
use crate::car::Eyes;

const GLANCE_RETURN_PER_S: f32 = 3.0;
/// The view widens with speed, up to a limit.
const WIDENING_DEG_PER_MPS: f32 = 0.35;
const MAX_WIDENING_DEG: f32 = 12.0;
const CABIN_WIDENING_DEG: f32 = 10.0;

/// The watched car.
pub(super) struct Subject<'a> {
    pub car: &'a CarView,
    pub model: &'a ModelView,
    pub place: Transform,
    pub eyes: Eyes,
    /// The length of what it tows.
    pub trailer_m: f32,
}

impl<'a> Subject<'a> {
    pub(super) fn new(
        stage: &'a Stage,
        frame: &'a Frame,
        id: CarId,
        place: Transform,
        eyes: Eyes,
    ) -> Option<Self> {
        let car = frame.car(id)?;
        let trailer = frame.cars.iter().find(|other| other.towed_by == Some(id));
        let trailer = trailer.and_then(|other| stage.model(other.model));
        Some(Self {
            car,
            model: stage.model(car.model)?,
            place,
            eyes,
            trailer_m: trailer.map_or(0.0, |model| model.bounds.max[2] - model.bounds.min[2]),
        })
    }

    pub(super) fn centre(&self) -> Vec3 {
        self.place * Vec3::from(self.model.centre_of_mass)
    }
}

pub(super) struct Shot {
    pub place: Transform,
    pub widening_deg: f32,
    pub aboard: Aboard,
}

#[derive(Default)]
pub(super) struct Rig {
    chase: Option<Chase>,
    /// How far the player has looked right and up.
    glance_rad: Vec2,
    speed_mps: f32,
}

impl Rig {
    pub(super) fn follow(
        &mut self,
        viewpoint: Viewpoint,
        subject: &Subject,
        obstacles: &Obstacles,
        input: &FlyInput,
        elapsed_s: f32,
    ) -> Shot {
        let glance_rad = self.glance_rad + input.turn_rad;
        self.glance_rad = vec2(wrapped(glance_rad.x), glance_rad.y.clamp(-1.0, 0.2));
        if input.turn_rad == Vec2::ZERO {
            self.glance_rad
                .smooth_nudge(&Vec2::ZERO, GLANCE_RETURN_PER_S, elapsed_s);
        }
        self.speed_mps.smooth_nudge(
            &Vec3::from(subject.car.velocity_mps).length(),
            2.0,
            elapsed_s,
        );
        let widening_deg = (WIDENING_DEG_PER_MPS * self.speed_mps).min(MAX_WIDENING_DEG);

        if input.look_back || matches!(viewpoint, Viewpoint::Chase(_)) {
            self.chase
                .take_if(|chase| !chase.follows(subject, input.look_back));
            let chase = self
                .chase
                .get_or_insert_with(|| Chase::new(subject, obstacles, input.look_back));
            return Shot {
                place: chase.follow(subject, obstacles, self.glance_rad, elapsed_s),
                widening_deg,
                aboard: default(),
            };
        }
        self.chase = None;
        let in_cabin = matches!(viewpoint, Viewpoint::Cabin(_));
        Shot {
            place: onboard::place(subject, obstacles, in_cabin, self.glance_rad),
            // A dashboard that shrank with speed would seem to slide away.
            widening_deg: if in_cabin {
                CABIN_WIDENING_DEG
            } else {
                widening_deg
            },
            aboard: Aboard {
                car: Some(subject.car.id),
                in_cabin,
            },
        }
    }
}
