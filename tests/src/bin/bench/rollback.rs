//! The unit of work, the same for any engine: load a state, then step and save twelve times.

use std::array;
use std::time::Duration;

use crumple_sim::Controls;
use rapier3d::math::Pose;
use serde::Serialize;

use crate::{Fallible, clock, driver, percentile_99};

pub(crate) const ROLLBACK_TICKS: usize = 12;

/// A simulation that can be rolled back.
pub(crate) trait Engine {
    const NAME: &str;

    /// All that a later step reads. It is saved and loaded with `clone_from`.
    type State: Clone;

    fn state(&mut self) -> &mut Self::State;

    fn step(&mut self, controls: &[Controls]);

    /// Whatever else the engine pays once in each rollback.
    fn confirm(_saved: &Self::State) {}

    fn look(&self) -> Sight;
}

/// What the drivers and the statistics see of a tick.
#[derive(PartialEq)]
pub(crate) struct Sight {
    pub(crate) cars: Vec<CarSight>,
    pub(crate) awake_bodies: usize,
}

#[derive(PartialEq)]
pub(crate) struct CarSight {
    pub(crate) pose: Pose,
    pub(crate) speed_mps: f32,
}

/// What one engine did in one scene.
#[derive(Serialize)]
pub(crate) struct Figures {
    pub(crate) rollback_mean_ms: f64,
    pub(crate) rollback_p99_ms: f64,
    pub(crate) mean_speed_mps: f64,
    pub(crate) mean_awake_bodies: f64,
}

/// One engine's way through the scene.
pub(crate) struct Trial<E: Engine> {
    pub(crate) engine: E,
    /// The state that the next rollback loads, then room for its saves.
    ring: [E::State; ROLLBACK_TICKS + 1],
    costs: Vec<Duration>,
    ticks: usize,
    speed_sum_mps: f64,
    awake_sum: usize,
}

impl<E: Engine> Trial<E> {
    pub(crate) fn new(mut engine: E) -> Self {
        Self {
            ring: array::from_fn(|_| engine.state().clone()),
            engine,
            costs: Vec::new(),
            ticks: 0,
            speed_sum_mps: 0.0,
            awake_sum: 0,
        }
    }

    /// Plays twelve ticks off the clock to learn the drivers' controls, then times their rollback.
    ///
    /// Another program can only slow a rollback, by emptying the caches, so the quickest try counts.
    pub(crate) fn sample(&mut self, tries: u8) -> Fallible<()> {
        let log: [_; ROLLBACK_TICKS] = array::from_fn(|_| self.play());
        let played = self.engine.look();
        let costs = (0..tries).map(|_| clock::time(|| self.roll_back(&log)));
        let cost = costs.min().ok_or("a rollback needs at least one try")?;
        if self.engine.look() != played {
            let (name, tick) = (E::NAME, self.ticks);
            return Err(format!("{name}'s rollback to tick {tick} gave another result").into());
        }
        self.costs.push(cost);
        self.ring.rotate_right(1);
        Ok(())
    }

    fn play(&mut self) -> Vec<Controls> {
        let Sight { cars, awake_bodies } = self.engine.look();
        let drive =
            |(index, car): (usize, &CarSight)| driver::controls(self.ticks, index, &car.pose);
        let controls: Vec<_> = cars.iter().enumerate().map(drive).collect();
        self.engine.step(&controls);

        let speeds_mps = cars.iter().map(|car| f64::from(car.speed_mps));
        self.speed_sum_mps += speeds_mps.sum::<f64>() / cars.len() as f64;
        self.awake_sum += awake_bodies;
        self.ticks += 1;
        controls
    }

    fn roll_back(&mut self, log: &[Vec<Controls>]) {
        let [oldest, saves @ ..] = &mut self.ring;
        self.engine.state().clone_from(oldest);
        for (controls, save) in log.iter().zip(saves) {
            self.engine.step(controls);
            save.clone_from(self.engine.state());
        }
        E::confirm(&self.ring[ROLLBACK_TICKS]);
    }

    /// The result, after at least one sample.
    pub(crate) fn figures(self) -> Figures {
        let (samples, ticks) = (self.costs.len(), self.ticks as f64);
        let milliseconds = |cost: Duration| cost.as_secs_f64() * 1000.0;
        Figures {
            rollback_mean_ms: milliseconds(self.costs.iter().sum()) / samples as f64,
            rollback_p99_ms: milliseconds(percentile_99(self.costs)),
            mean_speed_mps: self.speed_sum_mps / ticks,
            mean_awake_bodies: self.awake_sum as f64 / ticks,
        }
    }
}
