//! Cars: how they drive, break, and are put into the world.

mod damage;
mod debris;
mod drive;
mod drivetrain;
mod parts;
mod placement;
mod service;
mod spawn;
mod towing;
mod trail;
mod wheel;

use arrayvec::ArrayVec;
pub(crate) use damage::{Dent, Harm, Pane};
pub(crate) use debris::MAX_DEBRIS;
pub(crate) use drivetrain::Drivetrain;
pub(crate) use parts::Part;
pub use placement::Start;
use serde::{Deserialize, Serialize};
pub(crate) use towing::Tow;
use trail::Trail;
pub(crate) use wheel::{Landing, Support, Wheel};

use crate::content::{MAX_WHEELS, Model};
use crate::definition::{MAX_PANES, MAX_PARTS};
use crate::math::{Fx, Vec3, fx};
use crate::physics::Other;
use crate::{BodyId, CarId, Controls, ModelId, SeatId};

/// Everything about a car but its rigid body and its shell.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Car {
    pub(crate) seat: SeatId,
    pub(crate) model: ModelId,
    pub(crate) body: BodyId,
    controls: Controls,
    /// -1 to 1, on its way to what the controls ask.
    steering: Fx,
    pub(crate) drivetrain: Drivetrain,
    pub(crate) wheels: ArrayVec<Wheel, MAX_WHEELS>,
    pub(crate) parts: ArrayVec<Part, MAX_PARTS>,
    pub(crate) panes: ArrayVec<Pane, MAX_PANES>,
    pub(crate) health: Fx,
    pub(crate) harm: Harm,
    /// Denting that parts, panes and wheels have not yet answered.
    pub(crate) dent: Option<Dent>,
    pub(crate) hits: ArrayVec<RecentHit, 6>,
    pub(crate) scrape: Option<Scrape>,
    pub(crate) tow: Option<Tow>,
    pub(crate) trailer: Option<CarId>,
    stuck_ticks: u8,
    trail: Trail,
    pub(crate) reset_in_ticks: Option<u8>,
    pub(crate) bay_ticks: u8,
    pub(crate) counts: Counts,
}

/// Counters that tell presentation when to start afresh. They outlive a respawn.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Counts {
    pub(crate) placements: u32,
    pub(crate) repairs: u32,
    pub(crate) washes: u32,
}

/// A contact that is still the same hit if it comes again soon, in the same place.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct RecentHit {
    pub(crate) other: Other,
    /// In body space.
    pub(crate) point: Vec3,
    pub(crate) tick: u32,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Scrape {
    pub(crate) point: Vec3,
    pub(crate) speed_mps: Fx,
    pub(crate) force_n: Fx,
}

impl Car {
    fn new(seat: SeatId, id: ModelId, model: &Model, body: BodyId, counts: Counts) -> Self {
        let definition = &model.definition;
        Self {
            seat,
            model: id,
            body,
            controls: Controls::default(),
            steering: Fx::ZERO,
            drivetrain: Drivetrain::cold(model),
            wheels: model.wheels.iter().map(Wheel::new).collect(),
            parts: definition.parts.iter().map(|_| Part::LATCHED).collect(),
            panes: definition.panes.iter().map(|_| Pane::WHOLE).collect(),
            health: Fx::ONE,
            harm: Harm::NONE,
            dent: None,
            hits: ArrayVec::new(),
            scrape: None,
            tow: None,
            trailer: None,
            stuck_ticks: 0,
            trail: Trail::default(),
            reset_in_ticks: None,
            bay_ticks: 0,
            counts,
        }
    }

    pub(crate) fn is_valid_for(&self, model: &Model) -> bool {
        let definition = &model.definition;
        (self.wheels.len(), self.parts.len(), self.panes.len())
            == (
                model.wheels.len(),
                definition.parts.len(),
                definition.panes.len(),
            )
            && (Fx::NEG_ONE..=Fx::ONE).contains(&self.steering)
            && (Fx::ZERO..=Fx::ONE).contains(&self.health)
            && self.drivetrain.is_valid_for(model)
            && self.wheels.iter().all(Wheel::is_valid)
            && self.parts.iter().all(Part::is_valid)
            && self.panes.iter().all(|pane| pane.point.fits(fx!(50)))
            && self.harm.is_valid()
            && self.trail.is_valid()
            && self
                .dent
                .is_none_or(|dent| dent.point.fits(fx!(50)) && dent.direction.fits(fx!(2)))
            && self.hits.iter().all(|hit| hit.point.fits(fx!(100)))
            && self.tow.is_none_or(|tow| tow.impulse.fits(fx!(20000000)))
    }
}

/// By hand, because a derived `clone_from` would move the room for every wheel, part and pane that a car
/// could have, three times over.
impl Clone for Car {
    fn clone(&self) -> Self {
        Self {
            wheels: self.wheels.clone(),
            parts: self.parts.clone(),
            panes: self.panes.clone(),
            hits: self.hits.clone(),
            trail: self.trail.clone(),
            ..*self
        }
    }

    fn clone_from(&mut self, source: &Self) {
        // No `..`: a new field does not compile until it is copied.
        let Self {
            seat,
            model,
            body,
            controls,
            steering,
            drivetrain,
            wheels,
            parts,
            panes,
            health,
            harm,
            dent,
            hits,
            scrape,
            tow,
            trailer,
            stuck_ticks,
            trail,
            reset_in_ticks,
            bay_ticks,
            counts,
        } = self;
        (*seat, *model, *body) = (source.seat, source.model, source.body);
        (*controls, *steering) = (source.controls, source.steering);
        (*drivetrain, *counts) = (source.drivetrain, source.counts);
        (*health, *harm, *dent) = (source.health, source.harm, source.dent);
        (*scrape, *tow, *trailer) = (source.scrape, source.tow, source.trailer);
        (*stuck_ticks, *bay_ticks) = (source.stuck_ticks, source.bay_ticks);
        *reset_in_ticks = source.reset_in_ticks;
        wheels.clone_from(&source.wheels);
        parts.clone_from(&source.parts);
        panes.clone_from(&source.panes);
        hits.clone_from(&source.hits);
        trail.clone_from(&source.trail);
    }
}
