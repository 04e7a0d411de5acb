//! What has a lattice: every car, and some props.

use super::World;
use crate::crush::{Blow, Mark, Metal, Moved, Profile, Shell, Skin};
use crate::math::{Fx, Mat3, Vec3};
use crate::physics::{Body, BodyKind, Collider};
use crate::props::Cause;
use crate::rules::Blame;
use crate::vehicle::Dent;
use crate::{BodyId, CarId, Content, PropId};

const HAS_A_SHELL: &str = "a prop that dents has a shell for as long as it has a body";

#[derive(Clone, Copy, Debug)]
pub(crate) enum Crushable {
    Car(CarId),
    Prop(PropId),
}

impl From<CarId> for Crushable {
    fn from(car: CarId) -> Self {
        Self::Car(car)
    }
}

impl World {
    /// Whose lattice a body has, if it has one, and how that crumples.
    pub(crate) fn crushable<'a>(
        &self,
        content: &'a Content,
        body: &Body,
    ) -> Option<(Crushable, &'a Profile)> {
        match body.kind {
            BodyKind::Car(car) => Some((car.into(), &content.model(self.cars[car].model).profile)),
            BodyKind::Prop(prop) => Some((
                Crushable::Prop(prop),
                content.arena().data().profile_of(prop)?,
            )),
            _ => None,
        }
    }

    pub(crate) fn skin<'a>(&'a self, content: &'a Content, car: CarId) -> Skin<'a> {
        self.skin_of(car.into(), &content.model(self.cars[car].model).profile)
    }

    pub(crate) fn skin_of<'a>(&'a self, owner: Crushable, profile: &'a Profile) -> Skin<'a> {
        let shell = match owner {
            Crushable::Car(car) => &self.shells[car],
            Crushable::Prop(prop) => self
                .props
                .get(prop)
                .and_then(|own| own.shell.as_ref())
                .expect(HAS_A_SHELL),
        };
        Skin { shell, profile }
    }

    pub(crate) fn shell_mut(&mut self, content: &Content, owner: Crushable) -> &mut Shell {
        match owner {
            Crushable::Car(car) => self.shells[car].edit(),
            Crushable::Prop(prop) => self
                .props
                .edit(content.arena().data(), prop)
                .shell
                .as_mut()
                .expect(HAS_A_SHELL)
                .edit(),
        }
    }

    pub(crate) fn collider<'a>(
        &'a self,
        content: &'a Content,
        body: &Body,
        basis: Mat3,
        swing_mps: Fx,
    ) -> Collider<'a> {
        let skin = self
            .crushable(content, body)
            .map(|(owner, profile)| self.skin_of(owner, profile));
        Collider::of_body(body, basis, swing_mps, skin)
    }

    /// Has a car's parts, panes and wheels answer a dent once the crash is over. It is in body space.
    pub(crate) fn note_dent(&mut self, owner: Crushable, point: Vec3, outward: Vec3) {
        if let Crushable::Car(car) = owner {
            let dent = &mut self.cars[car].dent;
            let first_tick = dent.map_or(self.tick, |dent| dent.first_tick);
            *dent = Some(Dent {
                point,
                direction: -outward,
                first_tick,
                last_tick: self.tick,
            });
        }
    }

    /// Puts energy into a body's metal at one place, all at once, as a blast or a breaking prop does. The
    /// dent is as deep as the crush law needs to take that up, and a car pays for it in health.
    pub(crate) fn punch(
        &mut self,
        content: &Content,
        id: BodyId,
        cause: &Cause,
        energy_kj: Fx,
        blame: Option<Blame>,
    ) {
        let Some(body) = self.bodies.find(id).copied() else {
            return;
        };
        let Some((owner, profile)) = self.crushable(content, &body) else {
            return;
        };
        let (skin, basis) = (self.skin_of(owner, profile), body.rotation.basis());
        let point = basis.to_local(cause.point - body.position);
        let outward = basis
            .to_local(-cause.velocity)
            .direction()
            .unwrap_or(Vec3::Y);
        let cell = skin.shell.cell_nearest(point);
        if let Some(metal) = Metal::new(
            skin,
            cell,
            point,
            outward,
            profile.smallest_patch_m2(outward),
            Fx::ZERO,
        ) {
            let marks = [Mark {
                skin: metal.skin,
                advance_m: metal.depth_for(energy_kj),
            }]
            .into_iter()
            .collect();
            let (shell, mut moved) = (self.shell_mut(content, owner), Moved::default());
            let blow = Blow {
                cell,
                outward,
                marks,
            };
            shell.lattice.press(profile, &blow, &mut moved);
            shell.refit(profile, &moved);
            self.note_dent(owner, metal.skin.rest, outward);
        }
        if let Crushable::Car(car) = owner {
            self.hurt(content, car, energy_kj, blame);
        }
    }
}
