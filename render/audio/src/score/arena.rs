//! The sound of the place: wind everywhere, birds where there are trees, and a crowd where there are stands.

use crumple_assets::look::DecorKind;
use crumple_sim::CarId;

use super::{Maker, Place, Role, Scene, Score, Side, ramp};
use crate::synth::{Drone, Hit};

const STANDS: &[DecorKind] = &[DecorKind::Stand];
const TREES: &[DecorKind] = &[DecorKind::Tree, DecorKind::Pine, DecorKind::Poplar];

pub(super) fn write(score: &mut Score, scene: &Scene, watched: Option<CarId>) {
    let car = watched.and_then(|id| scene.car(id));
    let speed = ramp(car.map_or(0.0, |car| car.speed_mps()), 0.0, 45.0);
    let gain_with = |decor, gain| {
        if scene.looks.has_decor(decor) {
            gain
        } else {
            0.0
        }
    };
    // The sides run at different rates, so that they never repeat together.
    for (side, rate) in Side::BOTH.into_iter().zip([0.96, 1.04]) {
        let sources = [
            Drone::Wind.at(0.012 + 0.13 * speed * speed, rate * (0.7 + 0.9 * speed)),
            Drone::Birds.at(gain_with(TREES, 0.01), rate),
            Drone::Crowd.at(gain_with(STANDS, 0.03), rate),
        ];
        for source in sources {
            score.hold(Maker::Arena(side), Place::Around(side), source);
        }
    }
}

/// `excitement` is from 0 to 1.
pub(super) fn cheer(score: &mut Score, scene: &Scene, excitement: f32) {
    if scene.looks.has_decor(STANDS) {
        score.strike_around(Role::Ambience, Hit::Cheer.at(0.17 * excitement));
    }
}
