//! The works: what a lost bonnet, a lost wheel or a rollover lays bare.

use bevy::prelude::*;
use crumple_assets::look::Finish;

use super::kit::{Kit, mirrored};
use crate::bodywork::{Pattern, coat};
use crate::mesh::{Coat, shapes};

fn rust() -> Coat {
    Pattern::Steel.coat([150, 96, 60])
}

fn alloy() -> Coat {
    Pattern::Steel.coat([176, 178, 182])
}

pub(super) fn engine(kit: &mut Kit, iron: Coat) {
    let plastic = coat(Finish::Plastic, None);
    kit.block(vec3(0.26, 0.0, 0.26), vec3(0.74, 0.72, 0.95), 0.03, iron);
    // The radiator, its hose and the fan.
    kit.block(
        vec3(0.06, 0.0, 0.0),
        vec3(0.94, 0.78, 0.07),
        0.01,
        coat(Finish::Grille, None),
    );
    kit.block(
        vec3(0.04, 0.76, 0.0),
        vec3(0.96, 0.86, 0.09),
        0.015,
        alloy(),
    );
    let hose = [
        vec3(0.66, 0.8, 0.06),
        vec3(0.64, 0.8, 0.2),
        vec3(0.52, 0.7, 0.3),
    ];
    kit.tube(&hose, 0.026, Pattern::Matt.coat([40, 90, 190]));
    kit.tube(
        &[vec3(0.5, 0.42, 0.12), vec3(0.5, 0.42, 0.26)],
        0.26 * kit.size.y,
        plastic,
    );
    // The battery and the header tank.
    kit.block(vec3(0.83, 0.4, 0.14), vec3(1.0, 0.8, 0.42), 0.01, plastic);
    kit.block(
        vec3(0.86, 0.8, 0.17),
        vec3(0.92, 0.86, 0.23),
        0.005,
        Pattern::Enamel.coat([220, 40, 24]),
    );
    kit.block(
        vec3(0.0, 0.45, 0.16),
        vec3(0.14, 0.82, 0.38),
        0.03,
        Pattern::Matt.coat([232, 222, 176]),
    );
    for side in [|point| point, mirrored] {
        let (a, b) = (side(vec3(0.23, 0.64, 0.3)), side(vec3(0.4, 0.88, 0.92)));
        kit.block(
            a.min(b),
            a.max(b),
            0.025,
            Pattern::Enamel.coat([226, 96, 22]),
        );
        for z in [0.46, 0.6, 0.74, 0.88] {
            let header = [
                vec3(0.28, 0.62, z),
                vec3(0.12, 0.6, z),
                vec3(0.1, 0.15, 0.9),
            ];
            kit.tube(&header.map(side), 0.022, rust());
        }
    }
    let (radius_m, segments) = (0.18 * kit.size.x.min(kit.size.z), kit.detail.pick(16, 8));
    let filter = shapes::cylinder(radius_m, 0.12 * kit.size.y, segments);
    kit.put(
        &filter,
        vec3(0.5, 0.93, 0.62),
        Quat::IDENTITY,
        coat(Finish::Chrome, None),
    );
    kit.block(vec3(0.42, 0.7, 0.4), vec3(0.58, 0.87, 0.85), 0.02, alloy());
}

/// The top of its box is against the floor.
pub(super) fn underbody(kit: &mut Kit, steel: Coat) {
    let radius_m = 0.5 * kit.size.y;
    for side in [|point| point, mirrored] {
        let (a, b) = (side(vec3(0.0, 0.4, 0.0)), side(vec3(0.08, 1.0, 1.0)));
        kit.block(a.min(b), a.max(b), 0.0, steel);
    }
    for z in [0.0, 0.36, 0.62, 0.98] {
        kit.block(vec3(0.08, 0.55, z), vec3(0.92, 1.0, z + 0.02), 0.0, steel);
    }
    kit.block(vec3(0.32, 0.1, 0.04), vec3(0.68, 1.0, 0.17), 0.03, alloy());
    kit.block(vec3(0.39, 0.2, 0.17), vec3(0.61, 1.0, 0.32), 0.03, alloy());
    kit.tube(
        &[vec3(0.5, 0.5, 0.32), vec3(0.5, 0.5, 0.84)],
        0.5 * radius_m,
        alloy(),
    );
    kit.block(
        vec3(0.13, 0.15, 0.66),
        vec3(0.42, 1.0, 0.79),
        0.03,
        Pattern::Enamel.coat([170, 50, 30]),
    );
    let exhaust = [
        vec3(0.76, 0.6, 0.1),
        vec3(0.7, 0.35, 0.28),
        vec3(0.7, 0.35, 0.78),
        vec3(0.84, 0.7, 0.9),
        vec3(0.84, 0.9, 1.0),
    ];
    kit.tube(&exhaust, 0.45 * radius_m, rust());
    kit.tube(
        &[vec3(0.7, 0.5, 0.43), vec3(0.7, 0.5, 0.58)],
        1.1 * radius_m,
        alloy(),
    );
}

/// The discs are as wide as the box is long, and stand in its bottom corners. The springs reach its top.
pub(super) fn axle(kit: &mut Kit, steel: Coat) {
    let (per_m, radius_m) = (kit.size.recip(), kit.size.z / 2.0);
    let at = |inset_m: f32| vec3(inset_m * per_m.x, radius_m * per_m.y, 0.5);
    kit.tube(&[at(0.0), mirrored(at(0.0))], 0.3 * radius_m, steel);
    let casing = shapes::ball(0.75 * radius_m, kit.detail.pick(10, 6));
    kit.put(&casing, at(0.0).with_x(0.5), Quat::IDENTITY, steel);
    for side in [|point| point, mirrored] {
        kit.tube(&[at(0.02), at(0.045)].map(side), radius_m, alloy());
        kit.tube(&[at(-0.02), at(0.02)].map(side), 0.45 * radius_m, rust());
        let (foot, head) = (side(at(0.12)), side(at(0.14).with_y(1.0)));
        kit.tube(&[foot, head], 0.16 * radius_m, alloy());
        let (coil, turns) = (
            shapes::torus(0.4 * radius_m, 0.1 * radius_m, 8),
            kit.detail.pick(5, 0),
        );
        for turn in 0..turns {
            let height = foot.lerp(head, (turn as f32 + 1.0) / turns as f32);
            kit.put(
                &coil,
                height,
                Quat::from_rotation_x(0.15),
                Pattern::Enamel.coat([240, 180, 20]),
            );
        }
    }
}

/// A ribbed case, which carries an intake with three butterflies, and the belt that drives it.
pub(super) fn supercharger(kit: &mut Kit, intake: Coat) {
    let (plastic, red) = (
        coat(Finish::Plastic, None),
        Pattern::Enamel.coat([214, 36, 24]),
    );
    kit.block(vec3(0.12, 0.0, 0.14), vec3(0.88, 0.55, 1.0), 0.03, alloy());
    for z in [0.3, 0.45, 0.6, 0.75, 0.9] {
        kit.block(
            vec3(0.08, 0.0, z),
            vec3(0.92, 0.6, z + 0.04),
            0.008,
            alloy(),
        );
    }
    kit.block(
        vec3(0.34, 0.0, 0.04),
        vec3(0.66, 0.48, 0.13),
        0.045,
        plastic,
    );
    for x in [0.2, 0.5, 0.8] {
        let radius_m = 0.15 * kit.size.x;
        let horn = [
            vec3(x, 0.78, 0.02),
            vec3(x, 0.78, 0.5),
            vec3(x.midpoint(0.5), 0.5, 0.7),
        ];
        kit.tube(&horn, radius_m, intake);
        kit.tube(&[horn[0].with_z(0.0), horn[0]], 0.78 * radius_m, red);
    }
}
