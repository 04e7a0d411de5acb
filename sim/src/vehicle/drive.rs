//! Turns a car's controls into pedals, steering and a request for a reset.

use super::Car;
use crate::content::Model;
use crate::math::{Fx, RADIANS_PER_DEGREE, Vec3, approach, fx, ratio};
use crate::physics::{Body, TICK_HZ};
use crate::state::World;
use crate::{CarId, Content, Controls};

const STUCK_TICKS: u8 = 150;
const RESET_TICKS: u8 = 75;

/// A wreck drags its brakes.
const WRECKED: Controls = Controls {
    throttle: 0,
    steer: 0,
    brake: 90,
    buttons: 0,
};

impl World {
    /// A car's part of a tick, before anything moves.
    pub(crate) fn drive(&mut self, content: &Content, id: CarId, asked: Controls) {
        let car = &mut self.cars[id];
        let (model, body) = (content.model(car.model), self.bodies.get(car.body));
        let controls = if car.health == Fx::ZERO && car.tow.is_none() {
            WRECKED
        } else {
            asked
        };
        let basis = body.rotation.basis();
        let velocity = basis.to_local(body.velocity);
        let is_active = controls != car.controls
            || controls.throttle != 0
            || car.parts.iter().any(|part| part.is_moving());
        (car.controls, car.scrape) = (controls, None);
        car.steer(model, velocity);
        car.drivetrain.update(
            model,
            controls,
            -velocity.z,
            &car.wheels,
            car.health > Fx::ZERO,
            car.harm.power,
        );
        car.trail
            .follow(self.tick, body.position, controls.throttle != 0);
        let is_due_for_reset = car.wait_for_reset(body);
        if is_active {
            self.bodies.wake(car.body);
        }
        if is_due_for_reset {
            self.reset(content, id);
        }
    }
}

impl Car {
    pub(crate) fn needs_reset(&self) -> bool {
        self.stuck_ticks >= STUCK_TICKS || self.trail.is_boxed_in()
    }

    /// What a trailer's brakes are told.
    pub(crate) fn trailer_controls(&self) -> Controls {
        Controls {
            brake: (self.drivetrain.brake * i64::from(u8::MAX)).to_num(),
            ..Controls::default()
        }
    }

    fn steer(&mut self, model: &Model, velocity: Vec3) {
        let steering = &model.definition.steering;
        self.steering = approach(
            self.steering,
            self.controls.steer_share(),
            (steering.time * TICK_HZ).recip(),
        );
        let lock_at = |speed_mps: Fx| steering.lock.at(speed_mps * fx!(3.6)) * RADIANS_PER_DEGREE;
        let mut lock = lock_at(velocity.z.abs());
        // The narrow lock of high speed would be too little to catch a slide, so it widens that way.
        if velocity.x * self.steering > Fx::ZERO && velocity.z < fx!(-3) {
            lock = (lock + ratio(velocity.x, velocity.z).abs()).min(lock_at(Fx::ZERO).max(lock));
        }
        let angle = self.harm.pull_rad - self.steering * lock;
        let wheelbase_m = model.wheelbase_m();
        for (wheel, mount) in self
            .wheels
            .iter_mut()
            .zip(&model.wheels)
            .filter(|(_, mount)| mount.axle.steers)
        {
            // Ackermann's geometry: the inner wheel turns further, so neither scrubs.
            let radius_share = (Fx::ONE + ratio(angle * mount.hub.x, wheelbase_m)).max(fx!(0.7));
            wheel.steer_rad = angle / radius_share;
        }
    }

    /// Counts down to a reset that the driver may have asked for, and says when it is due.
    fn wait_for_reset(&mut self, body: &Body) -> bool {
        let is_slow = !body.velocity.is_longer_than(fx!(1.5));
        let is_overturned = body.is_overturned();
        let is_held = self.controls.throttle != 0 && !body.velocity.is_longer_than(fx!(0.5));
        let is_stuck = self.health > Fx::ZERO && (is_held || (is_slow && is_overturned));
        let waited = if is_overturned { 3 } else { 1 };
        self.stuck_ticks = if is_stuck {
            self.stuck_ticks.saturating_add(waited)
        } else {
            0
        };

        let is_off_a_wheel = self
            .wheels
            .iter()
            .any(|wheel| wheel.attached && wheel.footing.is_none() && wheel.lift_m < Fx::ZERO);
        let is_boxed_in = self.trail.is_boxed_in();
        let may_reset =
            is_boxed_in || (is_slow && (is_overturned || is_off_a_wheel || self.needs_reset()));
        self.reset_in_ticks = match self.reset_in_ticks {
            None => (may_reset && self.controls.is_pressed(Controls::RESET)).then_some(RESET_TICKS),
            // A car that has got going again, or has been wrecked, no longer wants it.
            Some(_)
                if self.health == Fx::ZERO
                    || (!is_overturned && !is_boxed_in && body.velocity.is_longer_than(fx!(4))) =>
            {
                None
            }
            Some(ticks) => Some(ticks.saturating_sub(1)),
        };
        self.reset_in_ticks == Some(0)
    }
}
