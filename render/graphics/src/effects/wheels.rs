//! What tyres throw up and leave behind, by their surface's row.

use bevy::prelude::*;
use crumple_assets::look::{EffectKind, RollingEffect};

use super::marks::{Marks, Tread};
use super::particle::{CHIP, DROP, DUST, Kind};
use super::thrower::{Nozzle, Thrower};
use crate::arena::{Ground, Look};
use crate::camera::Eye;
use crate::car::Models;
use crate::palette::rgb;
use crate::{Feed, ShownCars};

/// Wheels further than these from the camera throw nothing, and mark nothing by merely rolling.
const SPRAY_DISTANCE_M: f32 = 90.0;
const RUT_DISTANCE_M: f32 = 35.0;
/// A tyre that stands further than this from the terrain is on something else, and leaves no mark.
const ON_TERRAIN_M: f32 = 0.15;

const TYRE_SMOKE: Kind = Kind {
    life_s: 1.9,
    radius_m: [0.32, 1.3],
    opacity: 0.36,
    ..DUST
};
/// Water and snow, which are thrown high and come down again.
const PLUME: Kind = Kind {
    life_s: 0.8,
    radius_m: [0.2, 0.62],
    drag_per_s: 1.5,
    rise_mps: -2.5,
    opacity: 0.6,
    ..DUST
};
const CLOD: Kind = Kind {
    radius_m: [0.085, 0.06],
    ..CHIP
};

/// A colour, and how much of it there is from a tyre that rolls fast, and from one that slides.
struct Amount(u32, [f32; 2]);

/// Clouds and bits are counted for each second, and a mark is an opacity.
struct Recipe {
    cloud: (&'static Kind, Amount),
    bits: (&'static Kind, Amount),
    mark: Amount,
}

#[rustfmt::skip]
fn recipe(kind: EffectKind) -> Recipe {
    let (cloud, bits, mark) = match kind {
        EffectKind::Smoke => ((&TYRE_SMOKE, Amount(0xf0f0f2, [0.0, 34.0])), (&CHIP, Amount(0, [0.0, 0.0])), Amount(0x0c0c0e, [0.0, 0.75])),
        EffectKind::Dust => ((&DUST, Amount(0xe6c89a, [8.0, 12.0])), (&CHIP, Amount(0x96693e, [3.0, 12.0])), Amount(0x4a2c14, [0.2, 0.35])),
        EffectKind::Grass => ((&DUST, Amount(0xb4b474, [0.0, 7.0])), (&CHIP, Amount(0x5f9a30, [14.0, 45.0])), Amount(0x3c3414, [0.22, 0.55])),
        EffectKind::Mud => ((&PLUME, Amount(0x74502c, [6.0, 8.0])), (&CLOD, Amount(0x54361c, [36.0, 40.0])), Amount(0x20120a, [0.6, 0.2])),
        EffectKind::Slime => ((&PLUME, Amount(0x7c9454, [12.0, 8.0])), (&DROP, Amount(0x4c6a28, [40.0, 30.0])), Amount(0x101c10, [0.45, 0.15])),
        EffectKind::Snow => ((&PLUME, Amount(0xffffff, [18.0, 16.0])), (&CHIP, Amount(0xffffff, [12.0, 20.0])), Amount(0x3c5a96, [0.3, 0.12])),
        EffectKind::Spray => ((&PLUME, Amount(0xe2f6ff, [26.0, 8.0])), (&DROP, Amount(0xd2f0ff, [90.0, 25.0])), Amount(0, [0.0, 0.0])),
    };
    Recipe { cloud, bits, mark }
}

/// A tyre on the ground.
struct Tyre {
    tread: Tread,
    travel_mps: Vec3,
    /// The velocity, beside the car's, that its tread gives to what it picks up.
    fling_mps: Vec3,
    /// How fast it rolls and how hard it slides, each from 0 to 1.
    effort: Vec2,
}

pub(super) fn throw(
    (feed, shown, models): (Res<Feed>, Res<ShownCars>, Res<Models>),
    (look, ground, eye): (Res<Look>, Res<Ground>, Res<Eye>),
    (mut thrower, mut marks): (Thrower, ResMut<Marks>),
) {
    let (Some(stage), Some(frame)) = (feed.stage(), feed.frame()) else {
        return;
    };
    for car in &frame.cars {
        let switches = models.switches(car.model);
        let (Some(model), Some(place)) = (stage.model(car.model), shown.get(car.id)) else {
            continue;
        };
        let away_m = place.translation.distance(eye.0);
        if !switches.is_some_and(|switches| switches.rolling_effects) || away_m > SPRAY_DISTANCE_M {
            continue;
        }
        let travel_mps = Vec3::from(car.velocity_mps);
        for (index, (wheel, mount)) in (0..).zip(car.wheels.iter().zip(&model.wheels)) {
            let Some(contact) = wheel.contact else {
                continue;
            };
            let Some(effect) = look.surface(contact.surface).effect else {
                continue;
            };
            let rim_mps = (0.3 * wheel.spin_radps * mount.radius_m).clamp(-5.0, 5.0);
            let outward = place.right() * mount.hub[0].signum();
            let down = -Vec3::from(contact.normal) * (mount.radius_m - contact.flattening_m);
            let effort = vec2(
                travel_mps.length() / 14.0 - 0.1,
                contact.slip_mps / 5.0 - 0.4,
            );
            let tyre = Tyre {
                tread: Tread {
                    at: place * Vec3::from(wheel.hub) + down,
                    width_m: mount.width_m,
                },
                travel_mps,
                fling_mps: (*place.back() + 0.4 * outward) * rim_mps
                    + Vec3::Y * (1.5 + 0.4 * rim_mps.abs()),
                effort: effort.clamp(Vec2::ZERO, Vec2::ONE),
            };
            spray(&mut thrower, &tyre, effect);
            if (tyre.tread.at.y - ground.height(tyre.tread.at.xz())).abs() < ON_TERRAIN_M {
                let Amount(colour, opacities) = recipe(effect.kind).mark;
                let effort = tyre.effort.with_x(f32::from(away_m < RUT_DISTANCE_M));
                let opacity = effort.dot(opacities.into()) * effect.intensity.min(1.0);
                marks.roll(
                    (car.id, index),
                    tyre.tread,
                    rgb(colour).with_alpha(opacity),
                    &ground,
                );
            }
        }
    }
}

fn spray(thrower: &mut Thrower, tyre: &Tyre, effect: RollingEffect) {
    let Recipe { cloud, bits, .. } = recipe(effect.kind);
    // Only what falls again is thrown hard: dust and smoke just hang where they were raised.
    let vigour = if cloud.0.rise_mps < 0.0 { 1.0 } else { 0.25 };
    for ((kind, Amount(colour, per_s)), vigour) in [(cloud, vigour), (bits, 1.0)] {
        let nozzle = Nozzle {
            at: tyre.tread.at + Vec3::Y * 0.15,
            travel_mps: tyre.travel_mps,
            jet_mps: (0.25 + 0.3 * vigour) * tyre.travel_mps + vigour * tyre.fling_mps,
        };
        let per_s = effect.intensity * tyre.effort.dot(per_s.into());
        thrower.stream(kind, rgb(colour), nozzle, per_s);
    }
}
