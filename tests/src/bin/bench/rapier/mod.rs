//! The same scene in Rapier, set up to be as quick as we know how to make it.

mod car;

use crumple_assets::Scenario;
use crumple_sim::Controls;
use crumple_sim::view::{Frame, Stage};
use rapier3d::control::DynamicRayCastVehicleController;
use rapier3d::prelude::*;

use crate::rollback::{CarSight, Engine, Sight};
use crate::scene::{self, CRATE_FRICTION, CRATE_MASS_KG};

/// The grip of our asphalt.
const GROUND_FRICTION: f32 = 0.9;

const SETTLING_TICKS: u32 = 60;

pub(crate) struct Rapier(World);

pub(crate) struct World {
    physics: PhysicsWorld,
    cars: Vec<DynamicRayCastVehicleController>,
}

impl Rapier {
    pub(crate) fn new(scenario: &Scenario) -> Self {
        let start = Frame::new(scenario.content(), &scenario.start());
        let mut physics = PhysicsWorld::new();
        // Nothing here is fast enough to pass through a wall, so Rapier need not sweep for it.
        physics.integration_parameters.max_ccd_substeps = 0;

        let ground = ColliderBuilder::new(SharedShape::halfspace(Vector::Y));
        physics.insert_collider(ground.friction(GROUND_FRICTION), None);
        for ([x, z], size) in scene::walls() {
            let wall = block(size.into(), GROUND_FRICTION);
            physics.insert_collider(wall.translation(Vector::new(x, size[1] / 2.0, z)), None);
        }
        let arena = Stage::new(scenario.content()).arena;
        for prop in &arena.props {
            let body = RigidBodyBuilder::dynamic().pose(scene::pose(prop.pose));
            let size = arena.prop_kinds[usize::from(prop.kind)].size;
            physics.insert(
                body.sleeping(true),
                block(size.into(), CRATE_FRICTION).mass(CRATE_MASS_KG),
            );
        }
        // New contacts wake the crates. Ours start asleep, so Rapier's settle before the clock starts.
        (0..SETTLING_TICKS).for_each(|_| physics.step());
        let cars = start.cars.iter().map(|view| car::add(&mut physics, view));
        let cars = cars.collect();
        Self(World { physics, cars })
    }
}

/// A box whose contacts take the lower of two frictions, as ours do.
fn block(size: Vector, friction: f32) -> ColliderBuilder {
    ColliderBuilder::cuboid(size.x / 2.0, size.y / 2.0, size.z / 2.0)
        .friction(friction)
        .friction_combine_rule(CoefficientCombineRule::Min)
}

impl Engine for Rapier {
    const NAME: &str = "Rapier";
    type State = World;

    fn state(&mut self) -> &mut World {
        &mut self.0
    }

    fn step(&mut self, controls: &[Controls]) {
        let World { physics, cars } = &mut self.0;
        for (vehicle, &controls) in cars.iter_mut().zip(controls) {
            car::drive(physics, vehicle, controls);
        }
        physics.step();
    }

    fn look(&self) -> Sight {
        let bodies = &self.0.physics.bodies;
        let cars = self.0.cars.iter().map(|car| CarSight {
            pose: *bodies[car.chassis].position(),
            speed_mps: bodies[car.chassis].linvel().length(),
        });
        Sight {
            cars: cars.collect(),
            awake_bodies: bodies
                .iter()
                .filter(|(_, body)| !body.is_sleeping())
                .count(),
        }
    }
}

impl Clone for World {
    fn clone(&self) -> Self {
        let mut copy = Self {
            physics: PhysicsWorld::new(),
            cars: Vec::new(),
        };
        copy.clone_from(self);
        copy
    }

    /// Copies only what this scene changes. The pipeline keeps its working memory, and there are no joints.
    fn clone_from(&mut self, source: &Self) {
        let (to, from) = (&mut self.physics, &source.physics);
        to.islands.clone_from(&from.islands);
        to.broad_phase.clone_from(&from.broad_phase);
        to.narrow_phase.clone_from(&from.narrow_phase);
        to.bodies.clone_from(&from.bodies);
        to.colliders.clone_from(&from.colliders);
        self.cars.clone_from(&source.cars);
    }
}
