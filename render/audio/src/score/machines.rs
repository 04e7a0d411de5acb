//! Hazards, which are heard before they are met.

use bevy::math::{Quat, Vec3};
use crumple_sim::HazardKind;
use crumple_sim::view::{HazardMount, Pose};

use super::{Maker, Place, Role, Scene, Score, ramp};
use crate::synth::{Drone, Hit};

/// A ram that is slower than this has stopped.
const RESTING_MPS: f32 = 0.15;

/// What each hazard was last heard doing, if it has a ram.
#[derive(Default)]
pub(super) struct Machines(Vec<Option<Stroke>>);

#[derive(Clone, Copy, PartialEq)]
enum Stroke {
    Resting,
    Out,
    Back,
}

impl Machines {
    pub(super) fn write(&mut self, score: &mut Score, scene: &Scene) {
        let Some(before) = scene.before else {
            return self.0.clear();
        };
        let mounts = &scene.stage.arena.hazards;
        self.0.resize(mounts.len(), None);
        let moves = before.hazards.iter().zip(&scene.frame.hazards);
        for (index, (mount, (was, now))) in mounts.iter().zip(moves).enumerate() {
            let hazard = Hazard {
                maker: Maker::Hazard(index),
                mount,
                poses: [was, now],
                gap_s: scene.gap_s(),
            };
            match mount.kind {
                HazardKind::Press | HazardKind::Piston => hazard.ram(score, &mut self.0[index]),
                HazardKind::Ball => hazard.ball(score),
                HazardKind::Arm => hazard.arm(score),
                _ => {}
            }
        }
    }
}

struct Hazard<'a> {
    maker: Maker,
    mount: &'a HazardMount,
    /// Before, and now.
    poses: [&'a Pose; 2],
    gap_s: f32,
}

impl Hazard<'_> {
    /// A valve opens, the pump strains, and steel meets its stop.
    fn ram(&self, score: &mut Score, last: &mut Option<Stroke>) {
        let [was_m, now_m] = self.positions().map(|at| at.distance(self.anchor()));
        let outward_mps = (now_m - was_m) / self.gap_s;
        let stroke = match outward_mps {
            speed if speed.abs() < RESTING_MPS => Stroke::Resting,
            0.0.. => Stroke::Out,
            _ => Stroke::Back,
        };
        let (place, effort) = (
            Place::Point(self.positions()[1]),
            ramp(outward_mps.abs(), 0.0, 3.0),
        );
        let pump = Drone::Hydraulics.at(0.015 + 0.13 * effort, 0.7 + 0.4 * effort);
        score.hold(self.maker, place, pump);
        let layers: &[_] = match last.replace(stroke).filter(|&last| last != stroke) {
            Some(Stroke::Resting) => &[Hit::Vent.at(0.22)],
            Some(Stroke::Out) => &[Hit::Clang.at(0.4).pitched(0.7), Hit::Thud.at(0.4)],
            Some(Stroke::Back) => &[Hit::Shift.at(0.3).pitched(0.7)],
            None => &[],
        };
        score.strike(Role::Ambience, place, layers.iter().copied());
    }

    /// The air that it parts, and its shackle.
    fn ball(&self, score: &mut Score) {
        let [was, now] = self.positions();
        let speed = ramp(was.distance(now) / self.gap_s, 0.0, 10.0);
        let rush = Drone::Wind.at(0.35 * speed * speed, 0.6 + 0.9 * speed);
        let shackle = Drone::Creak.at(0.05 * speed.sqrt(), 0.35 + 0.25 * speed);
        score.hold(self.maker, Place::Point(now), rush);
        score.hold(self.maker, Place::Point(self.anchor()), shackle);
    }

    fn arm(&self, score: &mut Score) {
        let [was, now] = self.poses.map(|pose| Quat::from_array(pose.rotation));
        let speed = ramp(
            (was * Vec3::X).distance(now * Vec3::X) / self.gap_s,
            0.0,
            2.5,
        );
        let motor = Drone::Motor.at(0.2 * speed.sqrt(), 0.7 + 0.7 * speed);
        score.hold(self.maker, Place::Point(self.anchor()), motor);
    }

    fn positions(&self) -> [Vec3; 2] {
        self.poses.map(|pose| pose.position.into())
    }

    fn anchor(&self) -> Vec3 {
        self.mount.anchor.position.into()
    }
}
