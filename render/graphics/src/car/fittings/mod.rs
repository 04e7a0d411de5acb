//! The solid things in and on a body: mirrors, seats, the engine, the driver.

mod cabin;
mod kit;
mod machinery;
mod outside;

use bevy::prelude::*;
use crumple_assets::look::{Fitting, Shape, WheelLook};

use super::Detail;
use crate::bodywork::coat;
use crate::mesh::Assembly;
pub(super) use cabin::EYES;
use kit::Kit;

/// Takes the middle of one copy of a fitting's box to model space. Its coordinates are multiplied by `mirror`.
pub(super) fn place(fitting: &Fitting, mirror: Vec3) -> Transform {
    let middle = Vec3::from(fitting.from).midpoint(fitting.to.into()) * mirror;
    let turn_rad = fitting.turn.to_radians() * mirror.x;
    let rotation = Quat::from_euler(EulerRot::YXZ, turn_rad, fitting.lean.to_radians(), 0.0);
    Transform::from_translation(middle).with_rotation(rotation)
}

pub(super) fn size(fitting: &Fitting) -> Vec3 {
    Vec3::from(fitting.to) - Vec3::from(fitting.from)
}

/// Adds one copy of a fitting.
pub(super) fn add(
    assembly: &mut Assembly,
    fitting: &Fitting,
    mirror: Vec3,
    bends: bool,
    wheels: &WheelLook,
    detail: Detail,
) {
    let place = place(fitting, mirror);
    let mut kit = Kit {
        assembly,
        place,
        size: size(fitting),
        anchor: (!bends).then_some(place.translation),
        sheltered: fitting
            .tags()
            .iter()
            .any(|tag| matches!(*tag, "interior" | "engine")),
        detail,
    };
    let main = coat(fitting.finish, fitting.colour);
    match fitting.shape {
        Shape::Drum => kit.drum(Vec3::ZERO, Vec3::ONE, main),
        Shape::Seat => cabin::seat(&mut kit, main),
        Shape::SteeringWheel => cabin::steering_wheel(&mut kit, main),
        Shape::Driver => cabin::driver(&mut kit, main),
        Shape::Dashboard => cabin::dashboard(&mut kit, main),
        Shape::WingMirror => outside::wing_mirror(&mut kit, main),
        Shape::Cage => cabin::cage(&mut kit, main),
        Shape::Engine => machinery::engine(&mut kit, main),
        Shape::Underbody => machinery::underbody(&mut kit, main),
        Shape::Axle => machinery::axle(&mut kit, main),
        Shape::Supercharger => machinery::supercharger(&mut kit, main),
        Shape::SpareWheel => outside::spare_wheel(&mut kit, wheels),
        Shape::Lamp => outside::lamp(&mut kit, main),
        Shape::Ladder => outside::ladder(&mut kit, main),
        _ => kit.block(Vec3::ZERO, Vec3::ONE, fitting.round, main),
    }
}
