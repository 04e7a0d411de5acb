//! Where things are drawn: between two ticks, and on the way from a wrong guess to the truth.

use bevy::platform::collections::HashMap;
use bevy::prelude::*;
use crumple_sim::view::{CarView, Frame, LooseView, Pose, PropView};
use crumple_sim::{BodyId, CarId, PropId};

use crate::{Feed, Step};

/// The rate at which a correction fades: a twentieth is left after 0.2 s.
const FADE_PER_S: f32 = 15.0;
/// Gliding further than this would look stranger than a jump.
const MAX_GLIDE_M: f32 = 4.0;

pub(crate) fn plugin(app: &mut App) {
    app.init_resource::<ShownCars>()
        .add_systems(PostUpdate, place_cars.in_set(Step::Move));
}

/// Where each car is drawn in this picture.
#[derive(Resource, Default)]
pub struct ShownCars(HashMap<CarId, Transform>);

impl ShownCars {
    /// What takes the car's model space to the world, if the car is in the frame.
    pub fn get(&self, car: CarId) -> Option<Transform> {
        self.0.get(&car).copied()
    }

    /// The cars in the order that budgets serve them: the watched one, then from nearest to furthest.
    pub(crate) fn by_importance<'a>(
        &self,
        frame: &'a Frame,
        watched: Option<CarId>,
        eye: Vec3,
    ) -> Vec<(&'a CarView, Transform)> {
        let mut cars: Vec<_> = frame
            .cars
            .iter()
            .filter_map(|car| Some((car, self.get(car.id)?)))
            .collect();
        let rank = |(car, place): &(&CarView, Transform)| {
            if Some(car.id) == watched {
                -1.0
            } else {
                place.translation.distance(eye)
            }
        };
        cars.sort_by(|a, b| rank(a).total_cmp(&rank(b)));
        cars
    }
}

fn place_cars(feed: Res<Feed>, mut shown: ResMut<ShownCars>) {
    shown.0.clear();
    shown.0.extend(
        feed.frame()
            .iter()
            .flat_map(|frame| &frame.cars)
            .map(|car| (car.id, feed.place(car))),
    );
}

/// Something with a pose of its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Mover {
    Car(CarId),
    Loose(BodyId),
    Prop(PropId),
    /// By its index in the arena.
    Hazard(u8),
}

/// What a frame says of a [`Mover`].
pub(crate) trait Tracked {
    fn mover(&self) -> Mover;
    fn pose(&self) -> Pose;
    /// Itself in another frame, unless it has been made anew or put somewhere new in between.
    fn same_in<'a>(&self, frame: &'a Frame) -> Option<&'a Self>;
}

impl Tracked for CarView {
    fn mover(&self) -> Mover {
        Mover::Car(self.id)
    }

    fn pose(&self) -> Pose {
        self.pose
    }

    fn same_in<'a>(&self, frame: &'a Frame) -> Option<&'a Self> {
        let is_same =
            |other: &&Self| other.placements == self.placements && other.model == self.model;
        frame.car(self.id).filter(is_same)
    }
}

impl Tracked for PropView {
    fn mover(&self) -> Mover {
        Mover::Prop(self.id)
    }

    fn pose(&self) -> Pose {
        self.pose
    }

    fn same_in<'a>(&self, frame: &'a Frame) -> Option<&'a Self> {
        let is_same =
            |other: &&Self| !self.phase.is_standing() || other.since_tick == self.since_tick;
        frame.prop(self.id).filter(is_same)
    }
}

impl Tracked for LooseView {
    fn mover(&self) -> Mover {
        Mover::Loose(self.id)
    }

    fn pose(&self) -> Pose {
        self.pose
    }

    fn same_in<'a>(&self, frame: &'a Frame) -> Option<&'a Self> {
        let index = frame.loose.binary_search_by_key(&self.id, |other| other.id);
        Some(&frame.loose[index.ok()?]).filter(|other| other.kind == self.kind)
    }
}

pub(crate) fn transform(pose: Pose) -> Transform {
    Transform::from_translation(pose.position.into())
        .with_rotation(Quat::from_array(pose.rotation).normalize())
}

pub(crate) fn blended(earlier: Pose, later: Pose, blend: f32) -> Transform {
    let (earlier, later) = (transform(earlier), transform(later));
    if earlier == later {
        return later;
    }
    Transform::from_translation(earlier.translation.lerp(later.translation, blend))
        .with_rotation(earlier.rotation.slerp(later.rotation, blend))
}

/// How far from its true place each corrected thing is still drawn.
#[derive(Default)]
pub(crate) struct Easing(HashMap<Mover, (Vec3, Quat)>);

impl Easing {
    /// Keeps a thing where it was drawn, although its true place has jumped.
    pub(crate) fn absorb(&mut self, mover: Mover, mistaken: Transform, corrected: Transform) {
        if mistaken == corrected {
            return;
        }
        let drawn = self.eased(mover, mistaken);
        let shift = drawn.translation - corrected.translation;
        if shift.length() < MAX_GLIDE_M {
            self.0.insert(
                mover,
                (
                    shift,
                    (drawn.rotation * corrected.rotation.inverse()).normalize(),
                ),
            );
        } else {
            self.0.remove(&mover);
        }
    }

    pub(crate) fn eased(&self, mover: Mover, place: Transform) -> Transform {
        let Some(&(shift, turn)) = self.0.get(&mover) else {
            return place;
        };
        Transform::from_translation(place.translation + shift).with_rotation(turn * place.rotation)
    }

    pub(crate) fn fade(&mut self, elapsed_s: f32) {
        let left = (-FADE_PER_S * elapsed_s).exp();
        self.0.retain(|_, (shift, turn)| {
            (*shift, *turn) = (*shift * left, Quat::IDENTITY.slerp(*turn, left));
            shift.length() > 1e-4 || turn.xyz().length() > 1e-4
        });
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const CAR: Mover = Mover::Car(CarId(0));

    #[test]
    fn corrections_never_move_the_picture_and_are_gone_within_a_second() {
        let places = [0.0, 0.5, -0.3]
            .map(|x| Transform::from_xyz(x, 0.0, 1.0).with_rotation(Quat::from_rotation_y(x)));
        let mut easing = Easing::default();
        easing.absorb(CAR, places[0], places[1]);
        easing.absorb(CAR, places[1], places[2]);
        let drawn = easing.eased(CAR, places[2]);
        assert!(drawn.translation.abs_diff_eq(places[0].translation, 1e-5));
        assert!(drawn.rotation.abs_diff_eq(places[0].rotation, 1e-5));

        easing.fade(0.2);
        assert!(
            easing
                .eased(CAR, places[2])
                .translation
                .distance(places[2].translation)
                < 0.02
        );
        easing.fade(0.8);
        assert_eq!(easing.eased(CAR, places[2]), places[2]);
    }

    #[test]
    fn a_correction_across_the_arena_is_a_jump() {
        let mut easing = Easing::default();
        let far = Transform::from_xyz(30.0, 0.0, 0.0);
        easing.absorb(CAR, Transform::IDENTITY, far);
        assert_eq!(easing.eased(CAR, far), far);
    }
}
