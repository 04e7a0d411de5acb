//! Checks a state from outside: every id names something, and every number is one that a step can take.

use super::World;
use crate::definition::Checker;
use crate::physics::{Body, BodyKind, MAX_BODIES};
use crate::props::Place;
use crate::step::Crash;
use crate::vehicle::{Car, MAX_DEBRIS};
use crate::{BodyId, CarId, Content, DataError, MAX_SEATS, Piece, clean_name};

impl World {
    pub(super) fn validate(&self, content: &Content) -> Result<(), DataError> {
        let require = |section, holds| {
            Checker::default().require(section, holds, "cannot be part of this match")
        };
        require("setup", self.setup.check(content.arena()).is_ok())?;
        let most_cars = usize::from(MAX_SEATS) * 2;
        require("seats", self.seats.capacity() <= usize::from(MAX_SEATS))?;
        require(
            "cars",
            self.cars.capacity() <= most_cars && self.shells.capacity() == self.cars.capacity(),
        )?;

        require(
            "bodies",
            self.bodies
                .iter()
                .all(|(id, body)| self.is_valid_body(content, id, body)),
        )?;
        require(
            "cars",
            self.cars
                .iter()
                .all(|(id, car)| self.is_valid_car(content, id, car)),
        )?;
        require(
            "seats",
            self.seats.iter().all(|(id, seat)| {
                clean_name(&seat.name) == *seat.name
                    && self.cars.get(seat.car).is_some_and(|car| car.seat == id)
                    && seat.standing.is_valid()
                    && seat.mind.is_valid()
            }),
        )?;
        let is_debris = |body: &Body| matches!(body.kind, BodyKind::Debris { .. });
        require(
            "debris",
            self.debris.len() <= MAX_DEBRIS && self.bodies.are_listed(&self.debris, is_debris),
        )?;
        require("props", self.has_valid_props(content.arena().data()))?;
        require("touches", self.touches.is_valid())?;
        let crashes = &self.crashes;
        require(
            "crashes",
            crashes.len() <= MAX_BODIES && Crash::are_valid(crashes),
        )
    }

    fn is_valid_body(&self, content: &Content, id: BodyId, body: &Body) -> bool {
        match body.kind {
            BodyKind::Car(car) => self.cars.get(car).is_some_and(|car| car.body == id),
            BodyKind::Prop(prop) => self.props.place(prop) == Place::Body(id),
            BodyKind::Rubble { prop, piece, .. } => {
                let arena = content.arena().data();
                arena.has_prop(prop) && usize::from(piece) < arena.kind_of(prop).piece.len()
            }
            BodyKind::Hazard => false,
            BodyKind::Debris { model, piece, .. } => {
                content.find_model(model).is_some_and(|model| match piece {
                    Piece::Part(part) => usize::from(part) < model.definition.parts.len(),
                    Piece::Wheel(wheel) => usize::from(wheel) < model.wheels.len(),
                })
            }
        }
    }

    fn is_valid_car(&self, content: &Content, id: CarId, car: &Car) -> bool {
        let Some(model) = content.find_model(car.model) else {
            return false;
        };
        let is_hitched_both_ways = |tow_car: CarId, trailer: CarId| {
            tow_car != trailer
                && self
                    .cars
                    .get(tow_car)
                    .is_some_and(|car| car.trailer == Some(trailer))
                && self
                    .cars
                    .get(trailer)
                    .and_then(|car| car.tow)
                    .is_some_and(|tow| tow.car == tow_car)
        };
        let surfaces = content.arena().data().definition.surfaces.len();
        let mut footings = car.wheels.iter().filter_map(|wheel| wheel.footing);
        car.is_valid_for(model)
            && footings.all(|footing| usize::from(footing.surface) < surfaces)
            && self.seats.get(car.seat).is_some()
            && self
                .cars
                .iter()
                .filter(|(_, other)| other.seat == car.seat)
                .count()
                <= 2
            && self
                .bodies
                .find(car.body)
                .is_some_and(|body| body.car() == Some(id))
            && self
                .shells
                .get(id)
                .is_some_and(|shell| shell.is_valid_for(&model.profile))
            && car.tow.is_none_or(|tow| is_hitched_both_ways(tow.car, id))
            && car
                .trailer
                .is_none_or(|trailer| is_hitched_both_ways(id, trailer))
    }
}
