//! What dents do to parts, glass, wheels and the drive.

use serde::{Deserialize, Serialize};

use super::Part;
use crate::content::Model;
use crate::crush::Skin;
use crate::event::{EventKind, Happening};
use crate::math::{Bounds, Fx, Vec3, fx, ramp};
use crate::state::World;
use crate::{CarId, Content, PanePhase, PartPhase, Piece};

/// Dents up to this deep never change how a car drives.
const LIGHT_KNOCK_M: Fx = fx!(0.12);
const PULL_RAD_PER_M: Fx = fx!(0.05);
const LEAST_POWER: Fx = fx!(0.4);

/// A crash takes several ticks. Things break when it is over, so that one hit that breaks a pane does not
/// first crack it, and a part is not set loose between two cars that are still closing. Under a press they
/// wait no longer than this.
const LONGEST_CRASH_TICKS: u32 = 12;

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Dent {
    /// In body space.
    pub(crate) point: Vec3,
    pub(crate) direction: Vec3,
    pub(crate) first_tick: u32,
    pub(crate) last_tick: u32,
}

/// How dents have changed the drive.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Harm {
    pub(crate) power: Fx,
    pub(super) pull_rad: Fx,
}

impl Harm {
    pub(super) const NONE: Self = Self {
        power: Fx::ONE,
        pull_rad: Fx::ZERO,
    };

    pub(super) fn is_valid(&self) -> bool {
        Vec3::new(self.power, self.pull_rad, Fx::ZERO).fits(Fx::ONE)
    }

    fn of(model: &Model, skin: Skin<'_>, scale: Fx) -> Self {
        let dented =
            |rest: Vec3| (skin.displacement(rest).length() - LIGHT_KNOCK_M).max(Fx::ZERO) * scale;
        let toward_nose = |point: Vec3| Vec3 {
            z: (point.z + model.outline.min.z) / 2,
            ..point
        };
        let steered = model.wheels.iter().filter(|wheel| wheel.axle.steers);
        let pull: Fx = steered
            .map(|wheel| -wheel.hub.x.signum() * dented(toward_nose(wheel.hub)))
            .sum();
        let engine = model
            .definition
            .engine
            .as_ref()
            .map(|engine| model.to_body_space(engine.at));
        let bay = engine.map(|at| if at.z < Fx::ZERO { toward_nose(at) } else { at });
        let lost = ramp(
            bay.map_or(Fx::ZERO, dented),
            Fx::ZERO,
            model.definition.crush.max_displacement / 2,
        );
        Self {
            power: Fx::ONE - lost * (Fx::ONE - LEAST_POWER),
            pull_rad: (pull * PULL_RAD_PER_M).clamp(fx!(-0.05), fx!(0.05)),
        }
    }
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Pane {
    pub(crate) phase: PanePhase,
    /// The last hit, in model space.
    pub(crate) point: Vec3,
    pub(crate) direction: Vec3,
    pub(crate) seed: u32,
}

impl Pane {
    pub(super) const WHOLE: Self = Self {
        phase: PanePhase::Whole,
        point: Vec3::ZERO,
        direction: Vec3::ZERO,
        seed: 0,
    };
}

impl World {
    /// Lets the rest of a car answer its dents, once the crash that made them is over.
    pub(crate) fn answer_dents(&mut self, content: &Content, id: CarId) {
        let tick = self.tick;
        let is_over = |dent: &mut Dent| {
            tick > dent.last_tick || tick.wrapping_sub(dent.first_tick) >= LONGEST_CRASH_TICKS
        };
        let Some(dent) = self.cars[id].dent.take_if(is_over) else {
            return;
        };
        let model = content.model(self.cars[id].model);
        if model.definition.switches.hinged_parts {
            (0..self.cars[id].parts.len() as u8)
                .for_each(|part| self.strain_part(content, id, part, &dent));
        }
        if model.definition.switches.glass {
            (0..self.cars[id].panes.len() as u8)
                .for_each(|pane| self.strain_pane(content, id, pane, &dent));
        }
        (0..self.cars[id].wheels.len() as u8)
            .for_each(|wheel| self.strain_wheel(content, id, wheel, &dent));
        self.cars[id].harm = Harm::of(model, self.skin(content, id), self.setup.damage_scale());
    }

    fn strain_part(&mut self, content: &Content, car: CarId, part: u8, dent: &Dent) {
        let (model, skin) = (content.model(self.cars[car].model), self.skin(content, car));
        let (definition, before) = (
            &model.definition.parts[usize::from(part)],
            self.cars[car].parts[usize::from(part)],
        );
        let bounds = definition
            .bounds
            .shifted(-model.definition.body.centre_of_mass);
        let moved = skin
            .shell
            .lattice
            .displacements(&skin.profile.grid, skin.profile.grid.block(&bounds));
        let strain_m = moved.map(Vec3::length).max().unwrap_or_default();
        let (after, kind) = if strain_m >= definition.tear && before.phase < PartPhase::Detached {
            let shut = definition.bounds.centre() - definition.hinge;
            let turn = before.turn(definition);
            let centre = model.to_body_space(definition.hinge + turn.basis().to_world(shut));
            let place = Bounds::around(centre + skin.displacement(bounds.centre()), bounds.half());
            self.shells[car].edit().open_gap(&model.profile, &bounds);
            self.shed(car, Piece::Part(part), &place, turn, definition.mass);
            (Part::DETACHED, EventKind::PartDetached { car, part })
        } else if strain_m >= definition.unlatch && before.phase == PartPhase::Latched {
            (Part::UNLATCHED, EventKind::PartSwinging { car, part })
        } else {
            return;
        };
        self.cars[car].parts[usize::from(part)] = after;
        self.announce(car, kind, bounds.centre(), dent);
    }

    fn strain_pane(&mut self, content: &Content, car: CarId, pane: u8, dent: &Dent) {
        let (model, skin) = (content.model(self.cars[car].model), self.skin(content, car));
        let definition = &model.definition.panes[usize::from(pane)];
        let [a, b, c, d] = definition.corners;
        let frame = [
            a,
            (a + b) / 2,
            b,
            (b + c) / 2,
            c,
            (c + d) / 2,
            d,
            (d + a) / 2,
        ];
        let strains = frame.map(|point| {
            (
                skin.displacement(model.to_body_space(point)).length(),
                point,
            )
        });
        let (strain_m, worst) = strains
            .into_iter()
            .max_by_key(|&(strain_m, _)| strain_m)
            .unwrap_or_default();
        let has_lost_its_part = definition.part.is_some_and(|part| {
            self.cars[car].parts[usize::from(part)].phase == PartPhase::Detached
        });
        let (phase, kind) = if strain_m >= definition.shatter || has_lost_its_part {
            (PanePhase::Broken, EventKind::GlassBroken { car, pane })
        } else if strain_m >= definition.crack {
            (PanePhase::Cracked, EventKind::GlassCracked { car, pane })
        } else {
            return;
        };
        if phase > self.cars[car].panes[usize::from(pane)].phase {
            let point = (worst + (a + b + c + d) / 4) / 2;
            let seed = self.random.bits() as u32;
            self.cars[car].panes[usize::from(pane)] = Pane {
                phase,
                point,
                direction: dent.direction,
                seed,
            };
            self.announce(car, kind, model.to_body_space(point), dent);
        }
    }

    fn strain_wheel(&mut self, content: &Content, car: CarId, index: u8, dent: &Dent) {
        let model = content.model(self.cars[car].model);
        let mount = &model.wheels[usize::from(index)];
        let moved = Vec3 {
            y: Fx::ZERO,
            ..self.skin(content, car).displacement(mount.hub)
        };
        let is_torn = moved.length() * self.setup.damage_scale().min(Fx::ONE)
            >= model.definition.crush.wheel_off;
        let wheel = &mut self.cars[car].wheels[usize::from(index)];
        wheel.hub = mount.hub + moved;
        if wheel.attached && is_torn {
            (wheel.attached, wheel.footing) = (false, None);
            let place = mount.bounds_at(wheel.hub + Vec3::Y * wheel.lift_m);
            self.shed(
                car,
                Piece::Wheel(index),
                &place,
                crate::math::Quat::IDENTITY,
                mount.rim_mass_kg.max(fx!(5)),
            );
            self.announce(
                car,
                EventKind::WheelDetached { car, wheel: index },
                place.centre(),
                dent,
            );
        }
    }

    fn announce(&mut self, car: CarId, kind: EventKind, body_point: Vec3, dent: &Dent) {
        let body = self.body_of(car);
        let basis = body.rotation.basis();
        let event = Happening::at(body.position + basis.to_world(body_point), kind);
        self.events.push(Happening {
            normal: basis.to_world(-dent.direction),
            ..event
        });
    }
}
