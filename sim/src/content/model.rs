//! A model's definition, with what follows from it worked out once.
//!
//! Positions here are in body space, which is model space with its origin at the centre of mass.

use crate::crush::{Casing, Profile};
use crate::definition::{Axle, MAX_AXLES, ModelDefinition};
use crate::math::{Bounds, Fx, TAU, Vec3, fx, ratio};
use crate::physics::{GRAVITY_MPS2, box_inertia};

pub(crate) const MAX_WHEELS: usize = MAX_AXLES * 2;

/// A vehicle's mass lies nearer to its middle than a solid box's. This gives a saloon about 2,500 kg m^2
/// in yaw, as measured on real ones.
const INERTIA_OVER_SOLID_BOX: Fx = fx!(0.82);

/// A wheel with its share of the drivetrain resists spinning up like this share of the vehicle's mass.
const RIM_MASS_SHARE: Fx = fx!(0.014);

pub(crate) struct Model {
    pub(crate) definition: ModelDefinition,
    pub(crate) inertia: Vec3,
    /// Holds the hulls, and the wheels at full droop.
    pub(crate) outline: Bounds,
    pub(crate) wheels: Vec<WheelModel>,
    pub(crate) profile: Profile,
}

#[derive(Clone, Copy)]
pub(crate) struct WheelModel {
    pub(crate) axle: Axle,
    /// Where the hub is when the car stands still on level ground.
    pub(crate) hub: Vec3,
    /// The other wheel of the axle.
    pub(crate) partner: Option<usize>,
    pub(crate) resting_load_n: Fx,
    /// How far the spring is compressed at rest, and so how far the wheel can droop.
    pub(crate) sag_m: Fx,
    pub(crate) spring_npm: Fx,
    pub(crate) damper_nspm: Fx,
    pub(crate) brake_n: Fx,
    pub(crate) rim_mass_kg: Fx,
}

impl WheelModel {
    pub(crate) fn bounds_at(&self, hub: Vec3) -> Bounds {
        let Axle { width, radius, .. } = self.axle;
        Bounds::around(hub, Vec3::new(width / 2, radius, radius))
    }
}

impl Model {
    pub(super) fn new(definition: ModelDefinition) -> Self {
        let body = definition.body;
        let bounds = definition.bounds().shifted(-body.centre_of_mass);
        let wheels = wheels(&definition);
        let outline = wheels.iter().fold(bounds, |outline, wheel| {
            outline.joined(&wheel.bounds_at(wheel.hub - Vec3::Y * wheel.sag_m))
        });
        Self {
            inertia: box_inertia(body.mass, bounds.size()) * INERTIA_OVER_SOLID_BOX,
            outline,
            wheels,
            profile: Profile::new(&Casing {
                crush: &definition.crush,
                hulls: &definition.hulls,
                bounds: definition.bounds(),
                mass_kg: body.mass,
                centre_of_mass: body.centre_of_mass,
                dents: definition.switches.dents,
                deform_collision: definition.switches.deform_collision,
            }),
            definition,
        }
    }

    pub(crate) fn to_body_space(&self, model_point: Vec3) -> Vec3 {
        model_point - self.definition.body.centre_of_mass
    }

    pub(crate) fn to_model_space(&self, body_point: Vec3) -> Vec3 {
        body_point + self.definition.body.centre_of_mass
    }

    /// The share of its health that this much crash energy takes, at realistic damage.
    pub(crate) fn health_cost(&self, energy_kj: Fx) -> Fx {
        let body = self.definition.body;
        ratio(energy_kj, body.mass / 1000 * body.toughness)
    }

    /// An estimate from its length, which serves for any number of axles.
    pub(crate) fn wheelbase_m(&self) -> Fx {
        self.outline.size().z * fx!(0.6)
    }

    pub(crate) fn mass_kg(&self) -> Fx {
        self.definition.body.mass
    }
}

fn wheels(definition: &ModelDefinition) -> Vec<WheelModel> {
    let (body, suspension) = (definition.body, definition.suspension);
    let angular_frequency = TAU * suspension.frequency;
    let mut wheels = Vec::new();
    for (axle, share) in definition.axles.iter().zip(weight_shares(definition)) {
        let sides: &[i64] = if axle.track == Fx::ZERO {
            &[0]
        } else {
            &[-1, 1]
        };
        let (first, count) = (wheels.len(), sides.len() as i64);
        let carried_kg = body.mass * share / count;
        wheels.extend(sides.iter().enumerate().map(|(index, &side)| WheelModel {
            axle: *axle,
            hub: Vec3::new(axle.track * side / 2, axle.radius, axle.z) - body.centre_of_mass,
            partner: (side != 0).then_some(first + 1 - index),
            resting_load_n: carried_kg * GRAVITY_MPS2,
            sag_m: GRAVITY_MPS2 / (angular_frequency * angular_frequency),
            spring_npm: carried_kg * angular_frequency * angular_frequency,
            damper_nspm: carried_kg * angular_frequency * suspension.damping * 2,
            brake_n: body.mass * GRAVITY_MPS2 * definition.brakes.strength * axle.brake / count,
            rim_mass_kg: body.mass * RIM_MASS_SHARE,
        }));
    }
    wheels
}

/// The most even split of the weight among the axles that balances about the centre of mass. Springs
/// are sized from it, so that every vehicle stands level at the height that its file draws.
fn weight_shares(definition: &ModelDefinition) -> impl Iterator<Item = Fx> {
    let positions = || definition.axles.iter().map(|axle| axle.z);
    let count = definition.axles.len().max(1) as i64;
    let mean = positions().sum::<Fx>() / count;
    let variance: Fx = positions().map(|z| (z - mean) * (z - mean)).sum();
    let lean = ratio(
        definition.body.centre_of_mass.z - mean,
        variance.max(fx!(0.25)),
    );
    positions().map(move |z| (Fx::ONE / count + (z - mean) * lean).clamp(fx!(0.05), Fx::ONE))
}
