//! Our simulation, used as a session uses it.

use std::hint::black_box;

use crumple_assets::Scenario;
use crumple_sim::view::Frame;
use crumple_sim::{Content, Controls, Inputs, State, step};
use rapier3d::math::Vector;

use crate::rollback::{CarSight, Engine, Sight};
use crate::scene;

pub(crate) struct Ours {
    content: Content,
    state: State,
}

impl Ours {
    pub(crate) fn new(scenario: &Scenario) -> Self {
        Self::of(scenario.content().clone(), scenario.start())
    }

    pub(crate) fn of(content: Content, state: State) -> Self {
        Self { content, state }
    }
}

impl Engine for Ours {
    const NAME: &str = "Crumple";
    type State = State;

    fn state(&mut self) -> &mut State {
        &mut self.state
    }

    fn step(&mut self, controls: &[Controls]) {
        let inputs = Inputs {
            controls,
            commands: &[],
        };
        step(&self.content, &mut self.state, &inputs);
    }

    fn confirm(saved: &State) {
        black_box(saved.checksum());
    }

    fn look(&self) -> Sight {
        let Frame {
            cars, loose, props, ..
        } = Frame::new(&self.content, &self.state);
        let awake_cars = cars.iter().filter(|car| !car.asleep).count();
        let cars = cars.iter().map(|car| CarSight {
            pose: scene::pose(car.pose),
            speed_mps: Vector::from(car.velocity_mps).length(),
        });
        Sight {
            cars: cars.collect(),
            awake_bodies: awake_cars
                + loose.iter().filter(|body| !body.asleep).count()
                + props.iter().filter(|prop| !prop.asleep).count(),
        }
    }
}
