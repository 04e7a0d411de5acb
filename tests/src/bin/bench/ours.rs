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
        drive(&self.content, &mut self.state, controls);
    }

    fn confirm(saved: &State) {
        black_box(saved.checksum());
    }

    fn look(&self) -> Sight {
        look(&self.content, &self.state)
    }
}

/// Several matches of one scene, which take turns tick by tick. Their cars are numbered through, and so are
/// driven as those of that many copies in one match are.
pub(crate) struct Apart {
    content: Content,
    states: Vec<State>,
}

impl Apart {
    pub(crate) fn new(scenario: &Scenario, copies: u8) -> Self {
        Self {
            content: scenario.content().clone(),
            states: (0..copies).map(|_| scenario.start()).collect(),
        }
    }
}

impl Engine for Apart {
    const NAME: &str = Ours::NAME;
    type State = Vec<State>;

    fn state(&mut self) -> &mut Vec<State> {
        &mut self.states
    }

    fn step(&mut self, controls: &[Controls]) {
        let shares = controls.chunks(controls.len() / self.states.len());
        for (state, controls) in self.states.iter_mut().zip(shares) {
            drive(&self.content, state, controls);
        }
    }

    fn confirm(saved: &Vec<State>) {
        saved.iter().for_each(Ours::confirm);
    }

    fn look(&self) -> Sight {
        let mut all = Sight {
            cars: Vec::new(),
            awake_bodies: 0,
        };
        for one in self.states.iter().map(|state| look(&self.content, state)) {
            all.cars.extend(one.cars);
            all.awake_bodies += one.awake_bodies;
        }
        all
    }
}

fn drive(content: &Content, state: &mut State, controls: &[Controls]) {
    let commands = &[];
    step(content, state, &Inputs { controls, commands });
}

fn look(content: &Content, state: &State) -> Sight {
    let Frame {
        cars, loose, props, ..
    } = Frame::new(content, state);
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
