//! The sedan as a ray-cast vehicle: one box of its size and mass, with its springs, grip and pull.

use std::f32::consts::TAU;

use crumple_sim::Controls;
use crumple_sim::view::CarView;
use rapier3d::control::{DynamicRayCastVehicleController, WheelTuning};
use rapier3d::prelude::*;

use super::{GROUND_FRICTION, block};
use crate::scene::{self, CAR_MASS_KG};

const BODY_FRICTION: f32 = 0.4;
const WHEEL_RADIUS_M: f32 = 0.33;
const SPRING_LENGTH_M: f32 = 0.3;
const BOUNCE_RADPS: f32 = 1.5 * TAU;
const DAMPING_RATIO: f32 = 0.45;

/// What the sedan's rear tyres can put down, which is also about the pull of its second gear.
const DRIVE_N: f32 = 6500.0;
/// The sedan's peak power.
const POWER_W: f32 = 160_000.0;
const BRAKE_N: f32 = CAR_MASS_KG * 9.81 * GROUND_FRICTION;

/// Full lock narrows with speed, as the sedan's does.
const PARKED_LOCK_DEG: f32 = 38.0;
const LOCK_LOST_DEG_PER_MPS: f32 = 1.4;
const LEAST_LOCK_DEG: f32 = 6.5;

/// Adds a car like `view`, where that one stands.
pub(super) fn add(physics: &mut PhysicsWorld, view: &CarView) -> DynamicRayCastVehicleController {
    let pose = scene::pose(view.pose);
    let corners = view.cells.iter().flat_map(|cell| [cell.min, cell.max]);
    let outline = Aabb::from_points(corners.map(Vector::from));
    let mut mass = block(outline.extents(), 0.0)
        .mass(CAR_MASS_KG)
        .build()
        .mass_properties();
    mass.local_com = pose.inverse_transform_point(view.centre_of_mass.into()) - outline.center();
    let shape = block(outline.extents(), BODY_FRICTION)
        .translation(outline.center())
        .mass_properties(mass);
    let (chassis, _) = physics.insert(RigidBodyBuilder::dynamic().pose(pose), shape);

    let mut vehicle = DynamicRayCastVehicleController::new(chassis);
    let sag_m = -physics.gravity.y / BOUNCE_RADPS.powi(2);
    for wheel in &view.wheels {
        vehicle.add_wheel(
            Vector::from(wheel.hub) + Vector::Y * (SPRING_LENGTH_M - sag_m),
            -Vector::Y,
            Vector::X,
            SPRING_LENGTH_M,
            WHEEL_RADIUS_M,
            &tuning(),
        );
    }
    vehicle
}

/// Rapier multiplies each of the four springs and dampers by the whole car's mass.
fn tuning() -> WheelTuning {
    let damping = 2.0 * DAMPING_RATIO * BOUNCE_RADPS / 4.0;
    WheelTuning {
        suspension_stiffness: BOUNCE_RADPS.powi(2) / 4.0,
        suspension_compression: damping,
        suspension_damping: damping,
        max_suspension_travel: SPRING_LENGTH_M,
        max_suspension_force: f32::MAX,
        friction_slip: GROUND_FRICTION,
        ..WheelTuning::default()
    }
}

/// One tick of a car's wheels. As in our game, throttle against the direction of travel brakes first.
pub(super) fn drive(
    physics: &mut PhysicsWorld,
    vehicle: &mut DynamicRayCastVehicleController,
    controls: Controls,
) {
    let share = |control: i8| f32::from(control) / f32::from(i8::MAX);
    let (throttle, tick_s) = (share(controls.throttle), physics.integration_parameters.dt);
    let body = &physics.bodies[vehicle.chassis];
    let forward_mps = body.linvel().dot(*body.rotation() * -Vector::Z);
    let is_braking = forward_mps * throttle < -1.0;
    let pull_n = throttle * DRIVE_N.min(POWER_W / forward_mps.abs());
    let lock_deg =
        (PARKED_LOCK_DEG - LOCK_LOST_DEG_PER_MPS * forward_mps.abs()).max(LEAST_LOCK_DEG);

    for wheel in vehicle.wheels_mut() {
        let is_front = wheel.chassis_connection_point_cs.z < 0.0;
        (wheel.engine_force, wheel.brake) = match (is_braking, is_front) {
            (true, _) => (0.0, BRAKE_N / 4.0 * tick_s),
            (false, true) => (0.0, 0.0),
            (false, false) => (pull_n / 2.0, 0.0),
        };
        if is_front {
            wheel.steering = -share(controls.steer) * lock_deg.to_radians();
        }
    }
    let queries = physics.broad_phase.as_query_pipeline_mut(
        physics.narrow_phase.query_dispatcher(),
        &mut physics.bodies,
        &mut physics.colliders,
        QueryFilter::default().exclude_rigid_body(vehicle.chassis),
    );
    vehicle.update_vehicle(tick_s, queries);
}
