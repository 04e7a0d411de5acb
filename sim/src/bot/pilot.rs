//! Turns a place to go into steering and pedals, around whatever is in the way.

use serde::{Deserialize, Serialize};

use super::obstacles::{Menace, Obstacles};
use super::sight::Sight;
use crate::Controls;
use crate::math::{Fx, RADIANS_PER_DEGREE, Vec3, fx, ramp, ratio, signed_like, sqrt};

/// Steering comes in steps this coarse, so that "same as last tick" is a good guess.
const STEER_STEP: i64 = 21;

/// No turn is taken slower than this, and no obstacle crept up to slower than that.
const TURNING_MPS: Fx = fx!(8.5);
const CREEPING_MPS: Fx = fx!(3.5);

/// The sine and cosine of each detour that it tries, to either side: 12, 25, 45, 70 and 100 degrees.
const DETOURS: [(Fx, Fx); 5] = [
    (fx!(0.208), fx!(0.978)),
    (fx!(0.423), fx!(0.906)),
    (fx!(0.707), fx!(0.707)),
    (fx!(0.94), fx!(0.342)),
    (fx!(0.985), fx!(-0.174)),
];

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(super) enum Gear {
    #[default]
    Forward,
    Reverse,
}

/// Where a bot wants to go.
pub(super) struct Intent {
    pub(super) goal: Vec3,
    pub(super) gear: Gear,
    pub(super) speed_mps: Fx,
    /// Whether it means to hit what is at the goal. It then steers round no rival, and brakes for nothing beyond.
    pub(super) is_charge: bool,
}

impl Gear {
    pub(super) fn sign(self) -> Fx {
        match self {
            Self::Forward => Fx::ONE,
            Self::Reverse => Fx::NEG_ONE,
        }
    }

    pub(super) fn opposite(self) -> Self {
        match self {
            Self::Forward => Self::Reverse,
            Self::Reverse => Self::Forward,
        }
    }

    pub(super) fn full_throttle(self) -> i8 {
        match self {
            Self::Forward => i8::MAX,
            Self::Reverse => -i8::MAX,
        }
    }
}

pub(super) fn follow(sight: &Sight<'_>, intent: &Intent) -> Controls {
    let (heading, speed_mps) = (sight.heading(intent.gear), sight.speed_mps(intent.gear));
    let stopping_m = ratio(speed_mps * speed_mps, sight.grip_mps2 * 2);
    let range_m = (stopping_m + sight.length_m() + fx!(7)).min(fx!(70));
    let obstacles = Obstacles::around(sight, range_m);

    let offset = intent.goal - sight.position;
    let (straight, goal_m) = (offset.direction().unwrap_or(heading), offset.length());
    let is_careless = sight.skill.cunning == Fx::ZERO;
    let minded = if intent.is_charge || is_careless {
        Menace::Solid
    } else {
        Menace::Traffic
    };
    let way = open_way(&obstacles, minded, straight, heading, goal_m.min(range_m));

    // The car's path bends from where it points to where it is going.
    let alignment = heading.dot(way);
    let path = ((heading + way).direction().filter(|_| alignment > Fx::ZERO)).unwrap_or(heading);
    let watched_m = if intent.is_charge && alignment > fx!(0.85) {
        goal_m.min(range_m)
    } else {
        range_m
    };
    let clear_m = obstacles.clear_run_m(path, watched_m, Menace::Solid);
    let mut wanted_mps = (intent.speed_mps).min(turning_speed_mps(sight, heading, way, goal_m));
    if clear_m < watched_m {
        let room_m = clear_m - sight.length_m() / 2;
        wanted_mps = wanted_mps.min(sqrt(sight.grip_mps2 * room_m * 2).max(CREEPING_MPS));
    }
    let rolling = if speed_mps < fx!(-1) {
        intent.gear.opposite()
    } else {
        intent.gear
    };
    Controls {
        steer: steer_toward(sight, intent.gear, rolling, way),
        ..pedals(sight, intent.gear, wanted_mps)
    }
}

/// The direction nearest to `straight` that is clear for `need_m`, or else the one that is most nearly so.
fn open_way(
    obstacles: &Obstacles,
    minded: Menace,
    straight: Vec3,
    heading: Vec3,
    need_m: Fx,
) -> Vec3 {
    // Trying first the side that it already points to keeps it from dithering.
    let aside = straight.cross(Vec3::Y);
    let aside = aside * signed_like(Fx::ONE, aside.dot(heading));
    let detours = (DETOURS.iter())
        .flat_map(|&(sin, cos)| [sin, -sin].map(|sin| straight * cos + aside * sin));
    let mut best = (Fx::NEG_ONE, straight);
    for way in [straight].into_iter().chain(detours) {
        let clear_m = obstacles.clear_run_m(way, need_m, minded);
        if clear_m == need_m {
            return way;
        }
        if clear_m > best.0 {
            best = (clear_m, way);
        }
    }
    best.1
}

/// The fastest that it can take the arc which leaves along `heading` and ends `distance_m` along `way`.
pub(super) fn turning_speed_mps(sight: &Sight<'_>, heading: Vec3, way: Vec3, distance_m: Fx) -> Fx {
    let sine = if heading.dot(way) > Fx::ZERO {
        heading.cross(way).y.abs().max(fx!(0.01))
    } else {
        Fx::ONE
    };
    let radius_m = distance_m.min(fx!(40)) / (sine * 2);
    sqrt(sight.grip_mps2 * radius_m).max(TURNING_MPS)
}

fn pedals(sight: &Sight<'_>, gear: Gear, wanted_mps: Fx) -> Controls {
    let excess_mps = sight.speed_mps(gear) - wanted_mps;
    let (throttle, brake) = match excess_mps {
        excess if excess > fx!(1.5) => (0, u8::MAX),
        excess if excess > Fx::ZERO => (0, 0),
        // More power would turn a slide into a spin.
        _ if sight.is_sliding() => (gear.full_throttle() / 2, 0),
        _ => (gear.full_throttle(), 0),
    };
    Controls {
        throttle,
        brake,
        ..Controls::default()
    }
}

/// Swings the end that leads in `gear` toward `way`, while the car rolls as it would in `rolling`.
pub(super) fn steer_toward(sight: &Sight<'_>, gear: Gear, rolling: Gear, way: Vec3) -> i8 {
    const GAIN: Fx = fx!(3);
    const DAMPING_S: Fx = fx!(0.45);
    let (aside, swing_radps) = (way.dot(sight.right()), -sight.body.spin.y * gear.sign());
    let error = if way.dot(sight.heading(gear)) > Fx::ZERO {
        aside
    } else {
        // With the goal behind it, it keeps to the turn that it has begun.
        signed_like(Fx::ONE, aside + swing_radps / 2)
    };
    let most = useful_lock_share(sight);
    let mut share = (error * GAIN - swing_radps * DAMPING_S).clamp(-most, most);
    let speed_mps = sight.speed_mps(gear);
    if rolling != gear {
        share = -share;
    } else if gear == Gear::Reverse {
        // Steered from behind, a fast car swaps ends at full lock.
        share *= Fx::ONE - ramp(speed_mps, fx!(6), fx!(14)) / 2;
    }
    ((share * (i64::from(i8::MAX) / STEER_STEP)).round() * STEER_STEP).to_num()
}

/// Beyond this share of the lock the front tyres would slide, and the car turn less.
fn useful_lock_share(sight: &Sight<'_>) -> Fx {
    const BEST_SLIP_RAD: Fx = fx!(0.18);
    let speed_mps = sight.velocity.length().max(Fx::ONE);
    let wheelbase_m = sight.model.wheelbase_m();
    let useful_rad = wheelbase_m * sight.grip_mps2 / (speed_mps * speed_mps) + BEST_SLIP_RAD;
    let lock_deg = sight
        .model
        .definition
        .steering
        .lock
        .at(speed_mps * fx!(3.6));
    if sight.is_sliding() {
        Fx::ONE
    } else {
        ratio(useful_rad, lock_deg * RADIANS_PER_DEGREE).min(Fx::ONE)
    }
}
