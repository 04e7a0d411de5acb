//! One tick, from controls to rules.

mod aftermath;
mod approach;
mod constrain;
mod crash;
mod gather;
mod prop_contacts;

use std::cell::Cell;
use std::ops::Range;

pub(crate) use crash::Crash;

use crate::math::{Fx, Reach, Vec3, fx};
use crate::physics::{
    Body, Ends, GRAVITY_MPS2, Manifold, Movers, PairKey, Solver, TICK_HZ, TouchIndex,
};
use crate::state::World;
use crate::vehicle::Landing;
use crate::{BodyId, CarId, Content, Controls, Driver, Inputs, State};

const HALF_AIR_DENSITY: Fx = fx!(0.6);

/// What every car does during the countdown, and once the round is over.
const PARKED: Controls = Controls {
    throttle: 0,
    steer: 0,
    brake: u8::MAX,
    buttons: 0,
};

/// Advances a match by one tick.
///
/// # Panics
/// If `content` lacks a vehicle that the state uses.
pub fn step(content: &Content, state: &mut State, inputs: &Inputs<'_>) {
    let world = &mut state.0;
    world.events.clear();
    inputs
        .commands
        .iter()
        .for_each(|command| world.apply(content, command));
    world.log_drivers(inputs.controls);
    world.drive_all(content, inputs.controls);
    world.tick = world.tick.wrapping_add(1);

    let mut scratch = SCRATCH.take().unwrap_or_default();
    scratch.approach(content, world);
    scratch.gather(content, world);
    scratch.constrain(content, world);
    scratch.drag(content, world);
    scratch
        .solver
        .solve(&mut scratch.movers, &scratch.manifolds);
    scratch.movers.finish(&mut world.bodies);
    scratch.update_cars(content, world);
    scratch.settle_contacts(content, world);
    scratch.damage_props(content, world);
    SCRATCH.set(Some(scratch));
    world.tend_props(content);

    for car in world.cars.ids() {
        if world.cars.get(car).is_some() {
            world.answer_dents(content, car);
        }
    }
    world.referee(content);
    state.consult_own_rules(content);
}

thread_local! {
    /// Kept only to spare the allocator. No result depends on what an earlier tick left in it.
    static SCRATCH: Cell<Option<Box<Scratch>>> = const { Cell::new(None) };
}

/// What a tick works out and then forgets.
#[derive(Default)]
struct Scratch {
    /// Each hazard at the start of the tick, and everywhere that it gets to in it.
    hazards: Vec<(Body, Reach)>,
    movers: Movers,
    solver: Solver,
    touch_index: TouchIndex,
    pairs: Vec<Pair>,
    /// One for each of the solver's contacts.
    manifolds: Vec<Manifold>,
    /// One for each of the solver's tyres.
    landings: Vec<Landing>,
    awake_cars: Vec<AwakeCar>,
    /// One for each of the solver's hitches.
    trailers: Vec<CarId>,
    /// The bodies that were awake at the start of the tick.
    awake: Vec<BodyId>,
    /// The bodies near one mover.
    neighbours: Vec<BodyId>,
    /// Near misses of an awake body and a sleeper. If something else wakes the sleeper, they count after all.
    left_asleep: Vec<[BodyId; 2]>,
}

/// Two things in contact.
struct Pair {
    key: PairKey,
    ends: Ends,
    friction: Fx,
    manifolds: Range<usize>,
    crash: Option<Crash>,
}

struct AwakeCar {
    id: CarId,
    mover: usize,
    tyres: Range<usize>,
}

impl World {
    fn drive_all(&mut self, content: &Content, controls: &[Controls]) {
        for id in self.cars.ids() {
            let Some(car) = self.cars.get(id) else {
                continue;
            };
            let (seat_id, seat) = (car.seat, &self.seats[car.seat]);
            let asked = match (car.tow, seat.driver) {
                _ if !self.is_under_way() => PARKED,
                (Some(tow), _) => self.cars[tow.car].trailer_controls(),
                _ if seat.car != id => Controls::default(),
                (None, Driver::Player) => controls
                    .get(usize::from(seat_id.0))
                    .copied()
                    .unwrap_or_default(),
                (None, Driver::Bot) => {
                    let mut mind = seat.mind.clone();
                    let asked = mind.controls(content, self, seat_id);
                    self.seats[seat_id].mind = mind;
                    asked
                }
            };
            self.drive(content, id, asked);
        }
    }
}

impl Scratch {
    fn drag(&mut self, content: &Content, world: &World) {
        for car in &self.awake_cars {
            let (model, body) = (
                content.model(world.cars[car.id].model),
                &self.movers.get(car.mover).body,
            );
            let rate = HALF_AIR_DENSITY
                * model.definition.body.drag_area
                * body.velocity.length()
                * body.inverse_mass;
            self.movers
                .change_velocity(car.mover, -body.velocity * (rate / TICK_HZ));
        }
    }

    /// Hands the solver's results to wheels, loose parts and hitches.
    fn update_cars(&self, content: &Content, world: &mut World) {
        for awake in &self.awake_cars {
            let (car, mover) = (&mut world.cars[awake.id], self.movers.get(awake.mover));
            let (model, tyres) = (content.model(car.model), awake.tyres.clone());
            car.update_wheels(
                model,
                &self.landings[tyres.clone()],
                &self.solver.tyres[tyres],
            );
            let velocity = self.movers.velocity(awake.mover);
            let acceleration = (velocity - mover.body.velocity) * Fx::from_num(TICK_HZ);
            let felt = mover.basis.to_local(-acceleration - Vec3::Y * GRAVITY_MPS2);
            for (part, definition) in car.parts.iter_mut().zip(&model.definition.parts) {
                part.swing(definition, felt, mover.basis.to_local(velocity));
            }
        }
        for (&trailer, hitch) in self.trailers.iter().zip(&self.solver.hitches) {
            world.strain_hitch(content, trailer, hitch);
        }
    }
}
