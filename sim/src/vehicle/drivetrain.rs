//! The engine and its automatic gearbox.

use serde::{Deserialize, Serialize};

use super::Wheel;
use crate::content::Model;
use crate::definition::Engine;
use crate::math::{Fx, approach, fx, lerp, ramp, ratio};
use crate::physics::{TICK_HZ, ticks_in};
use crate::{Controls, EnginePhase};

const EFFICIENCY: Fx = fx!(0.88);
const RPM_PER_RADPS: Fx = fx!(9.549297);
const REVERSE: i8 = -1;

/// Above this speed, throttle against the direction of travel is a brake.
const TURNAROUND_MPS: Fx = fx!(1.5);

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Drivetrain {
    pub(crate) phase: EnginePhase,
    pub(crate) gear: i8,
    pub(crate) rpm: Fx,
    pub(crate) throttle: Fx,
    pub(crate) brake: Fx,
    /// At each driven wheel.
    pub(super) torque_nm: Fx,
    /// Until the engine catches, or the next gear is in.
    wait_ticks: u8,
}

impl Drivetrain {
    pub(super) fn cold(model: &Model) -> Self {
        let engine = model.definition.engine.as_ref();
        Self {
            phase: engine.map_or(EnginePhase::Off, |_| EnginePhase::Cranking),
            gear: 1,
            rpm: Fx::ZERO,
            throttle: Fx::ZERO,
            brake: Fx::ZERO,
            torque_nm: Fx::ZERO,
            wait_ticks: engine.map_or(0, |engine| ticks_in(engine.crank_time) as u8),
        }
    }

    /// Running, in the gear for a speed.
    pub(super) fn warm(model: &Model, speed_mps: Fx) -> Self {
        let mut drivetrain = Self::cold(model);
        if let Some(engine) = &model.definition.engine {
            let axle_rpm = axle_rpm(model, |_| speed_mps);
            let too_low = engine
                .gears
                .iter()
                .filter(|&&gear| axle_rpm * gear > shift_up_rpm(engine, fx!(0.5)));
            let gear = (too_low.count() + 1).min(engine.gears.len()) as i8;
            drivetrain.gear = if speed_mps < -TURNAROUND_MPS {
                REVERSE
            } else {
                gear
            };
            drivetrain.rpm =
                (axle_rpm * drivetrain.ratio(engine)).clamp(engine.idle_rpm, engine.top_rpm);
            (drivetrain.phase, drivetrain.wait_ticks) = (EnginePhase::Running, 0);
        }
        drivetrain
    }

    pub(super) fn update(
        &mut self,
        model: &Model,
        controls: Controls,
        speed_mps: Fx,
        wheels: &[Wheel],
        alive: bool,
        power: Fx,
    ) {
        let asked = controls.throttle_share();
        let is_turning_around = asked * speed_mps < Fx::ZERO && speed_mps.abs() > TURNAROUND_MPS;
        let pedal = if is_turning_around {
            Fx::ZERO
        } else {
            asked.abs()
        };
        self.brake = controls.brake_share().max(asked.abs() - pedal);
        (self.throttle, self.torque_nm) = (Fx::ZERO, Fx::ZERO);
        let Some(engine) = &model.definition.engine else {
            return;
        };

        self.wait_ticks = self.wait_ticks.saturating_sub(1);
        let wanted_rpm = match self.phase {
            _ if !alive => {
                self.phase = EnginePhase::Off;
                Fx::ZERO
            }
            EnginePhase::Off => {
                *self = Self::cold(model);
                Fx::ZERO
            }
            EnginePhase::Cranking if self.wait_ticks > 0 => engine.idle_rpm / 4,
            EnginePhase::Cranking | EnginePhase::Running => {
                self.phase = EnginePhase::Running;
                if pedal > Fx::ZERO && (asked < Fx::ZERO) != (self.gear == REVERSE) {
                    self.gear = if asked < Fx::ZERO { REVERSE } else { 1 };
                }
                self.shift(engine, axle_rpm(model, |_| speed_mps), pedal);
                self.pull(model, engine, wheels, pedal, power)
            }
        };
        self.rpm = approach(self.rpm, wanted_rpm, engine.top_rpm * 3 / TICK_HZ);
    }

    /// It goes by the speed of the car and not of the wheels, so that wheelspin does not make it hunt.
    fn shift(&mut self, engine: &Engine, axle_rpm: Fx, pedal: Fx) {
        let Ok(index) = usize::try_from(self.gear - 1) else {
            return;
        };
        let up_rpm = shift_up_rpm(engine, pedal);
        if self.wait_ticks == 0
            && index + 1 < engine.gears.len()
            && axle_rpm * engine.gears[index] > up_rpm
        {
            (self.gear, self.wait_ticks) = (self.gear + 1, ticks_in(engine.shift_time) as u8);
        } else if index > 0 && axle_rpm * engine.gears[index - 1] < up_rpm * fx!(0.8) {
            self.gear -= 1;
        }
    }

    /// Sets the torque, and gives the speed that the engine is heading for.
    fn pull(
        &mut self,
        model: &Model,
        engine: &Engine,
        wheels: &[Wheel],
        pedal: Fx,
        power: Fx,
    ) -> Fx {
        let gear_ratio = self.ratio(engine);
        let geared_rpm = axle_rpm(model, |index| wheels[index].rim_mps) * gear_ratio;
        self.throttle = if self.wait_ticks == 0 {
            pedal
        } else {
            Fx::ZERO
        };
        // Below this the clutch slips.
        let launch_rpm = lerp(engine.idle_rpm, engine.top_rpm / 2, self.throttle);
        let limiter = Fx::ONE - ramp(geared_rpm, engine.top_rpm * fx!(0.97), engine.top_rpm);
        let rpm = geared_rpm.max(launch_rpm).min(engine.top_rpm);
        let driven = model
            .wheels
            .iter()
            .filter(|wheel| wheel.axle.driven)
            .count()
            .max(1) as i64;
        self.torque_nm =
            engine.torque.at(rpm) * self.throttle * limiter * power * gear_ratio * EFFICIENCY
                / driven;
        rpm
    }

    /// Negative in reverse.
    fn ratio(&self, engine: &Engine) -> Fx {
        usize::try_from(self.gear - 1).map_or(-engine.reverse, |index| engine.gears[index])
    }

    pub(super) fn is_valid_for(&self, model: &Model) -> bool {
        let gears = model
            .definition
            .engine
            .as_ref()
            .map_or(1, |engine| engine.gears.len()) as i8;
        (self.gear == REVERSE || (1..=gears).contains(&self.gear))
            && (Fx::ZERO..=fx!(20000)).contains(&self.rpm)
            && (Fx::ZERO..=Fx::ONE).contains(&self.brake)
    }
}

fn shift_up_rpm(engine: &Engine, pedal: Fx) -> Fx {
    engine.top_rpm * lerp(fx!(0.6), fx!(0.93), pedal)
}

/// The mean turning speed of the driven wheels, from the speed of each one's rim.
fn axle_rpm(model: &Model, rim_mps: impl Fn(usize) -> Fx) -> Fx {
    let driven = model
        .wheels
        .iter()
        .enumerate()
        .filter(|(_, wheel)| wheel.axle.driven);
    let (rims, radii) = driven.fold((Fx::ZERO, Fx::ZERO), |(rims, radii), (index, wheel)| {
        (rims + rim_mps(index), radii + wheel.axle.radius)
    });
    ratio(rims, radii) * RPM_PER_RADPS
}
