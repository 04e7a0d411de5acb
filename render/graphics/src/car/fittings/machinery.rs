//! What a lost bonnet or a rollover lays bare.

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
