//! Runs the workshop's scenario, and watches its car.

use std::ops::Range;
use std::sync::Arc;

use bevy::prelude::*;
use crumple_assets::Scenario;
use crumple_graphics::{Feed, Viewpoint};
use crumple_sim::view::{CarView, ModelView, Stage};
use crumple_sim::{Inputs, TICKS_PER_SECOND, step};

use super::crash::{self, Crash, RUN_UP_S};
use crate::catalogue;
use crate::window::reel::Reel;

/// A crash runs at this rate during these seconds of it.
const SLOW_RATE: f32 = 0.25;
const SLOW_S: Range<f32> = RUN_UP_S - 0.05..RUN_UP_S + 0.3;
/// Whatever the car hit is then no longer drawn, so that its dents can be seen.
const CLEARED_TICK: u32 = 2 * TICKS_PER_SECOND;
/// How far right of the middle the car stands, as a share of its distance: the menu is on the left.
const OFF_CENTRE: f32 = 0.2;
const TURN_PER_S: f32 = 5.0;

pub(super) struct Lab {
    scenario: Scenario,
    reel: Reel,
    stage: Arc<Stage>,
    /// The same with nothing to hit, if this is a crash.
    cleared: Option<Arc<Stage>>,
    is_fed: bool,
    /// From the car to the camera.
    bearing: Option<Dir2>,
}

impl Lab {
    pub(super) fn parked(vehicle: &str) -> Result<Self, String> {
        // Alone first, so that a fault is told as one of its own file.
        (catalogue::get().load_vehicle(vehicle)).map_err(|fault| fault.to_string())?;
        Self::new(&(crash::car(vehicle) + "input = [{ brake = 1 }]"))
    }

    pub(super) fn crashed(
        &self,
        vehicle: &str,
        crash: Crash,
        speed_kmh: u8,
    ) -> Result<Self, String> {
        Ok(Self {
            cleared: Some(Arc::clone(self.cleared.as_ref().unwrap_or(&self.stage))),
            bearing: self.bearing,
            ..Self::new(&crash.scenario(vehicle, self.model(), speed_kmh))?
        })
    }

    fn new(text: &str) -> Result<Self, String> {
        let scenario = catalogue::get().parse_scenario("the test", text);
        let scenario = scenario.map_err(|fault| fault.to_string())?;
        Ok(Self {
            stage: Arc::new(Stage::new(scenario.content())),
            reel: Reel::new(scenario.content(), scenario.start()),
            scenario,
            cleared: None,
            is_fed: false,
            bearing: None,
        })
    }

    /// A trailer comes before its tow car, and is tested alone.
    pub(super) fn model(&self) -> &ModelView {
        &self.stage.models[0]
    }

    pub(super) fn car(&self) -> &CarView {
        &self.reel.frames[1].cars[0]
    }

    pub(super) fn play(&mut self, passed_s: f32, feed: &mut Feed) {
        if !std::mem::replace(&mut self.is_fed, true) {
            *feed = Feed::default();
            feed.set_stage(Arc::clone(&self.stage));
        }
        let tick = self.reel.tick();
        let is_slow = SLOW_S.contains(&(tick as f32 / TICKS_PER_SECOND as f32));
        let (rate, content) = (
            if is_slow { SLOW_RATE } else { 1.0 },
            self.scenario.content(),
        );
        self.reel.play(content, rate * passed_s, feed, |state| {
            let (controls, commands) = (&self.scenario.controls(state.tick()), &[]);
            step(content, state, &Inputs { controls, commands });
        });
        if let Some(cleared) = &self.cleared
            && (tick + 1..=self.reel.tick()).contains(&CLEARED_TICK)
        {
            feed.set_stage(Arc::clone(cleared));
        }
    }

    /// From an angle to the left of the way that the car first faced.
    pub(super) fn viewpoint(&mut self, bearing_rad: f32, passed_s: f32) -> Viewpoint {
        let wanted = Rot2::radians(-bearing_rad) * Dir2::NEG_Y;
        let way = self.bearing.get_or_insert(wanted);
        way.smooth_nudge(&wanted, TURN_PER_S, passed_s);
        let (way, bounds) = (*way, self.model().bounds);
        let [earlier, later] =
            (self.reel.frames.each_ref()).map(|it| Vec3::from(it.cars[0].centre_of_mass));
        let focus = earlier.lerp(later, self.reel.blend);
        let distance_m = 2.0 + 1.9 * (bounds.max[2] - bounds.min[2]);
        Viewpoint::Fixed {
            eye: focus + distance_m * Vec3::new(way.x, 0.3, way.y),
            target: focus + OFF_CENTRE * distance_m * Vec3::new(-way.y, 0.0, way.x),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_crash_dents_the_face_that_it_is_named_for() {
        for vehicle in ["sedan", "bus"] {
            let parked = Lab::parked(vehicle).unwrap();
            for crash in Crash::ALL {
                let mut lab = parked.crashed(vehicle, crash, crash.usual_kmh()).unwrap();
                let mut feed = Feed::default();
                (0..30).for_each(|_| lab.play(1.0, &mut feed));
                let crush = lab.car().crush;
                let depth_m = match crash {
                    Crash::Wall | Crash::Corner | Crash::HeadOn => crush.front,
                    Crash::Pole => crush.left,
                    Crash::Tail => crush.rear,
                    Crash::Rollover => crush.roof.max(crush.left).max(crush.right),
                };
                assert!(depth_m > 0.02, "{vehicle}, {}: {crush:?}", crash.name());
                assert!(feed.stage().unwrap().arena.solids.is_empty());
            }
        }
    }

    #[test]
    fn a_vehicle_that_is_not_there_is_a_sentence() {
        let fault = Lab::parked("no \"such\" car").err().unwrap();
        assert!(fault.starts_with("there is no vehicle called"), "{fault}");
    }
}
