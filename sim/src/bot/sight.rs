//! What a bot knows of its own car and of the others. It sees from above: every vector here is level.

use super::level::Skill;
use super::pilot::Gear;
use crate::content::Model;
use crate::math::{Face, Fx, Vec3, fx, ratio, sin_cos};
use crate::physics::{Body, GRAVITY_MPS2};
use crate::rules::HIDE_TICKS;
use crate::state::World;
use crate::vehicle::Car;
use crate::{Content, SeatId};

pub(super) struct Sight<'a> {
    pub(super) world: &'a World,
    pub(super) content: &'a Content,
    pub(super) skill: Skill,
    pub(super) seat: SeatId,
    pub(super) car: &'a Car,
    pub(super) model: &'a Model,
    pub(super) body: &'a Body,
    pub(super) position: Vec3,
    pub(super) velocity: Vec3,
    pub(super) forward: Vec3,
    /// How hard it dares to corner or brake where it is.
    pub(super) grip_mps2: Fx,
    /// About how hard it can speed up, as damaged as it is.
    pub(super) acceleration_mps2: Fx,
}

/// A car that is worth hitting.
pub(super) struct Rival<'a> {
    pub(super) seat: SeatId,
    pub(super) car: &'a Car,
    pub(super) mass_kg: Fx,
    pub(super) position: Vec3,
    pub(super) velocity: Vec3,
    /// To the left.
    turning_radps: Fx,
}

impl Rival<'_> {
    /// Its place and velocity after a while, if it keeps to its curve.
    pub(super) fn after(&self, seconds: Fx) -> (Vec3, Vec3) {
        let half_turn = (self.turning_radps * seconds / 2).clamp(fx!(-0.8), fx!(0.8));
        let (sin, cos) = sin_cos(half_turn);
        let turned = |vector: Vec3| vector * cos + Vec3::Y.cross(vector) * sin;
        let chord = turned(self.velocity);
        let shortening = Fx::ONE - half_turn * half_turn / 6;
        (
            self.position + chord * (seconds * shortening),
            turned(chord),
        )
    }
}

impl<'a> Sight<'a> {
    /// There is nothing to see for a seat that cannot drive now.
    pub(super) fn new(
        content: &'a Content,
        world: &'a World,
        seat: SeatId,
        skill: Skill,
    ) -> Option<Self> {
        let car = &world.cars[world.seats.get(seat)?.car];
        if car.health == Fx::ZERO || !world.is_under_way() {
            return None;
        }
        let body = world.bodies.get(car.body);
        let forward = body.rotation.basis().forward().level().direction();
        let mut sight = Self {
            world,
            content,
            skill,
            seat,
            car,
            model: content.model(car.model),
            body,
            position: body.position.level(),
            velocity: body.velocity.level(),
            forward: forward.unwrap_or(-Vec3::Z),
            grip_mps2: Fx::ZERO,
            acceleration_mps2: acceleration_mps2(content, world, car),
        };
        sight.grip_mps2 = sight.grip_at(sight.position);
        Some(sight)
    }

    pub(super) fn grip_at(&self, place: Vec3) -> Fx {
        let arena = self.content.arena().data();
        let ground = arena.surface(arena.definition.terrain.under(place).surface);
        let tyres = self.model.definition.axles.iter().map(|axle| axle.grip);
        let grip = ground.grip * tyres.min().unwrap_or(Fx::ONE);
        // The floor keeps stopping distances finite on ice.
        (grip * GRAVITY_MPS2 * self.skill.nerve).max(fx!(1.5))
    }

    /// The way that the car goes in a gear.
    pub(super) fn heading(&self, gear: Gear) -> Vec3 {
        self.forward * gear.sign()
    }

    pub(super) fn right(&self) -> Vec3 {
        self.forward.cross(Vec3::Y)
    }

    /// Negative while it still rolls the other way.
    pub(super) fn speed_mps(&self, gear: Gear) -> Fx {
        self.velocity.dot(self.heading(gear))
    }

    /// Whether it must land a hit soon, or be counted out.
    pub(super) fn is_desperate(&self) -> bool {
        self.world.seats[self.seat].standing.hiding_ticks > HIDE_TICKS / 2
    }

    pub(super) fn is_sliding(&self) -> bool {
        self.velocity.dot(self.right()).abs() > fx!(2.5)
    }

    pub(super) fn length_m(&self) -> Fx {
        self.model.outline.size().z
    }

    /// About the tightest circle that it can drive.
    pub(super) fn turning_radius_m(&self) -> Fx {
        self.model.wheelbase_m() + fx!(3)
    }

    /// How much deeper its nose is crushed than its tail.
    pub(super) fn nose_wear_m(&self) -> Fx {
        let crush_m = &self.world.shells[self.world.seats[self.seat].car].crush_m;
        crush_m[Face::FRONT.index()] - crush_m[Face::REAR.index()]
    }

    pub(super) fn rival(&self, seat: SeatId) -> Option<Rival<'a>> {
        let car = &self.world.cars[self.world.seats.get(seat)?.car];
        let is_friend = seat == self.seat || self.world.are_teammates(seat, self.seat);
        let body = self.world.bodies.get(car.body);
        (!is_friend && car.health > Fx::ZERO).then(|| Rival {
            seat,
            car,
            mass_kg: self.content.model(car.model).mass_kg(),
            position: body.position.level(),
            velocity: body.velocity.level(),
            turning_radps: body.spin.y,
        })
    }

    pub(super) fn rivals(&self) -> impl Iterator<Item = Rival<'a>> {
        self.world.seats.ids().filter_map(|seat| self.rival(seat))
    }
}

fn acceleration_mps2(content: &Content, world: &World, car: &Car) -> Fx {
    /// About what two driven wheels can put down on dirt.
    const TRACTION_MPS2: Fx = fx!(4);
    /// Losses, drag and gear changes leave about this much of the pull in first gear.
    const USEFUL_SHARE: Fx = fx!(0.55);
    let model = content.model(car.model);
    let (Some(engine), Some(wheel)) = (&model.definition.engine, model.wheels.first()) else {
        return Fx::ZERO;
    };
    let towed = (car.trailer).map(|trailer| content.model(world.cars[trailer].model));
    let mass_kg = model.mass_kg() + towed.map_or(Fx::ZERO, Model::mass_kg);
    let torque_nm = engine.torque.at(engine.top_rpm / 2) * car.harm.power.max(Fx::ZERO);
    let pull_mps2 = ratio(torque_nm * engine.gears[0], wheel.axle.radius * mass_kg);
    (pull_mps2 * USEFUL_SHARE).min(TRACTION_MPS2)
}
