//! The dust, mud, snow and wet that cars gather from the surfaces they roll on.

use bevy::platform::collections::HashMap;
use bevy::prelude::*;
use crumple_assets::look::{ArenaLook, Soiling};
use crumple_sim::CarId;
use crumple_sim::view::CarView;

use super::Conditions;
use crate::Feed;
use crate::arena::Look;
use crate::motion::Mover;

/// A step of the match's time outside this range is a seek, after which cars are clean, as for a joiner.
const UNBROKEN_S: std::ops::RangeInclusive<f64> = -0.25..=2.0;
/// A wheel is in the stuff, so it gathers and sheds it this much faster than the body.
const WHEEL_PACE: f32 = 4.0;
/// Rates rise with speed up to this many times a surface's reference speed.
const MAX_PACE: f32 = 3.0;

#[derive(Resource, Default)]
pub(crate) struct Dirt {
    cars: HashMap<CarId, Coats>,
    time_s: f64,
}

/// Dust, mud, snow and wet, each from 0 to 1.
#[derive(Default)]
struct Coats {
    wash_count: u32,
    body: Vec4,
    wheels: Vec<Vec4>,
}

impl Dirt {
    pub(crate) fn on_body(&self, car: CarId) -> Vec4 {
        self.cars.get(&car).map_or(Vec4::ZERO, |coats| coats.body)
    }

    pub(crate) fn on_wheel(&self, car: CarId, wheel: u8) -> Vec4 {
        let coat = || self.cars.get(&car)?.wheels.get(usize::from(wheel)).copied();
        coat().unwrap_or_default()
    }

    fn advance(&mut self, cars: &[CarView], look: &ArenaLook, now_s: f64) {
        let gap_s = now_s - std::mem::replace(&mut self.time_s, now_s);
        let mut before = std::mem::take(&mut self.cars);
        if !UNBROKEN_S.contains(&gap_s) {
            before.clear();
        }
        for car in cars {
            let unwashed = before
                .remove(&car.id)
                .filter(|coats| coats.wash_count == car.wash_count);
            let coats = unwashed.map_or_else(
                || Coats {
                    wash_count: car.wash_count,
                    ..default()
                },
                |coats| coats.after(car, look, gap_s.max(0.0) as f32),
            );
            self.cars.insert(car.id, coats);
        }
    }
}

impl Coats {
    fn after(mut self, car: &CarView, look: &ArenaLook, elapsed_s: f32) -> Self {
        self.wheels.resize(car.wheels.len(), Vec4::ZERO);
        let speed_mps = Vec3::from(car.velocity_mps).length();
        let mut thrown = Vec4::ZERO;
        for (coat, wheel) in self.wheels.iter_mut().zip(&car.wheels) {
            if let Some(contact) = wheel.contact
                && let Some(soiling) = look.surface(contact.surface).dirt
            {
                // A wheel that spins on the spot throws as much as one that rolls.
                let change = change_per_s(soiling, speed_mps.max(contact.slip_mps)) * elapsed_s;
                *coat = (*coat + WHEEL_PACE * change).clamp(Vec4::ZERO, Vec4::ONE);
                thrown += change / car.wheels.len() as f32;
            }
        }
        self.body = (self.body + thrown).clamp(Vec4::ZERO, Vec4::ONE);
        self
    }
}

fn change_per_s(soiling: Soiling, speed_mps: f32) -> Vec4 {
    let net = Vec4::from(soiling.add.to_array()) - Vec4::from(soiling.remove.to_array());
    net * (speed_mps / soiling.speed).min(MAX_PACE)
}

pub(super) fn gather(
    feed: Res<Feed>,
    look: Res<Look>,
    mut dirt: ResMut<Dirt>,
    mut conditions: ResMut<Conditions>,
) {
    let cars = feed.frame().map_or(&[][..], |frame| &frame.cars);
    dirt.advance(cars, &look, feed.time_s());
    for car in cars {
        let coat = dirt.on_body(car.id);
        if coat != Vec4::ZERO {
            conditions.of(Mover::Car(car.id)).dirt = coat;
        }
    }
}

#[cfg(test)]
mod tests {
    use crumple_assets::Scenario;
    use crumple_sim::view::{Frame, Stage};
    use crumple_sim::{Inputs, step};

    use super::*;

    const CAR: CarId = CarId(0);
    const ROWS: &str = "
        [[surface]]
        name = 'bog'
        grip = 0.5
        drag = 0
        dirt = { speed = 10, add = { mud = 0.1 } }
        [[surface]]
        name = 'ford'
        grip = 0.5
        drag = 0
        dirt = { speed = 10, add = { wet = 0.2 }, remove = { mud = 0.05 } }
        [[surface]]
        name = 'bare'
        grip = 0.5
        drag = 0";

    /// Lets a car roll on a surface, and returns it.
    fn roll(dirt: &mut Dirt, surface: &str, speed_kmh: u32, seconds: u32) -> (Frame, ArenaLook) {
        let text =
            format!("[ground]\nsurface = '{surface}'\n[[car]]\nspeed_kmh = {speed_kmh}\n{ROWS}");
        let scenario = Scenario::parse("roll", &text).unwrap();
        let (content, mut state) = (scenario.content(), scenario.start());
        step(content, &mut state, &Inputs::default());
        let look = ArenaLook::decode(&Stage::new(content).arena.look).unwrap();
        let (frame, start_s) = (Frame::new(content, &state), dirt.time_s);
        for second in 0..=seconds {
            dirt.advance(&frame.cars, &look, start_s + f64::from(second));
        }
        (frame, look)
    }

    fn assert_near(coat: Vec4, expected: [f32; 4]) {
        assert!(coat.abs_diff_eq(expected.into(), 0.01), "{coat}");
    }

    #[test]
    fn a_row_adds_its_rate_at_its_speed_and_in_proportion_at_others() {
        for (speed_kmh, mud) in [(0, 0.0), (18, 0.1), (36, 0.2)] {
            let mut dirt = Dirt::default();
            roll(&mut dirt, "bog", speed_kmh, 2);
            assert_near(dirt.on_body(CAR), [0.0, mud, 0.0, 0.0]);
            assert_near(dirt.on_wheel(CAR, 0), [0.0, WHEEL_PACE * mud, 0.0, 0.0]);
        }
    }

    #[test]
    fn one_row_removes_what_another_added_and_a_row_without_dirt_does_nothing() {
        let mut dirt = Dirt::default();
        roll(&mut dirt, "bog", 36, 30);
        roll(&mut dirt, "bare", 36, 30);
        assert_near(dirt.on_body(CAR), [0.0, 1.0, 0.0, 0.0]);
        roll(&mut dirt, "ford", 36, 4);
        assert_near(dirt.on_body(CAR), [0.0, 0.8, 0.0, 0.8]);
    }

    #[test]
    fn a_wash_or_a_seek_leaves_body_and_wheels_clean() {
        for (washes, gap_s) in [(1, 0.1), (0, 30.0), (0, -1.0)] {
            let mut dirt = Dirt::default();
            let (mut frame, look) = roll(&mut dirt, "bog", 36, 5);
            frame.cars[0].wash_count += washes;
            dirt.advance(&frame.cars, &look, dirt.time_s + gap_s);
            assert_eq!([dirt.on_body(CAR), dirt.on_wheel(CAR, 0)], [Vec4::ZERO; 2]);
        }
    }
}
