//! Parts and wheels that have come off. Each keeps the dents and the dirt that it had then.

use bevy::platform::collections::HashMap;
use bevy::prelude::*;
use crumple_sim::view::{Box3, CarView, Frame, LatticeView, LooseKind, ModelView};
use crumple_sim::{BodyId, PartPhase, Piece};

use super::hub::facing_out;
use super::pen::{Pen, Setting};
use crate::atlas::Atlas;
use crate::bodywork::{BodyMaterial, Conditions, Dirt, Fatigue, tags};
use crate::boxes::{self, middle};
use crate::draw_list::{DrawList, Member};
use crate::motion::Mover;
use crate::{Feed, lattice};

#[derive(Resource, Default)]
pub(super) struct Debris(HashMap<(BodyId, LooseKind), Scars>);

/// A piece that a joiner or a seek finds after its car has been mended has none.
#[derive(Default)]
struct Scars {
    dirt: Vec4,
    fatigue: Fatigue,
    dents: Option<Dents>,
}

struct Dents {
    lattice: LatticeView,
    /// Points all over the part's box, about its middle, and how far each has moved.
    samples: Vec<[Vec3; 2]>,
}

impl Dents {
    fn new(lattice: &LatticeView, view: &ModelView, part: Box3) -> Self {
        let half = boxes::size(part) / 2.0;
        let sample = |index: i32| {
            let point = (ivec3(index % 3, index / 3 % 3, index / 9) - 1).as_vec3() * half;
            [
                point,
                lattice::offset_at(view, lattice, middle(part) + point),
            ]
        };
        Self {
            lattice: lattice.clone(),
            samples: (0..27).map(sample).collect(),
        }
    }

    /// The shift, in the world, that centres the bent part on the box that it collides with, and rests it as low.
    fn settling(&self, rotation: Quat) -> Vec3 {
        let offsets = self.samples.iter().map(|[_, offset]| offset);
        let mean = rotation * offsets.sum::<Vec3>() / self.samples.len() as f32;
        let lowest = |bend: f32| {
            let height = |&[point, offset]: &[Vec3; 2]| (rotation * (point + offset * bend)).y;
            self.samples.iter().map(height).fold(f32::MAX, f32::min)
        };
        (-mean).with_y(lowest(0.0) - lowest(1.0))
    }
}

/// What the car that lacks this piece shows where it was.
fn scars(kind: LooseKind, frame: &Frame, feed: &Feed, dirt: &Dirt) -> Option<Scars> {
    let LooseKind::Debris {
        seat, model, piece, ..
    } = kind
    else {
        return None;
    };
    let is_owner = |car: &&CarView| car.seat == seat && car.model == model;
    let (car, view) = (
        frame.cars.iter().find(is_owner)?,
        feed.stage()?.model(model)?,
    );
    Some(match piece {
        Piece::Wheel(wheel) => Scars {
            dirt: dirt.on_wheel(car.id, wheel),
            ..default()
        },
        Piece::Part(part) => {
            let (mount, now) = view.parts.iter().zip(&car.parts).nth(part.into())?;
            Scars {
                dirt: dirt.on_body(car.id),
                fatigue: Fatigue::of(car),
                dents: (now.phase == PartPhase::Detached)
                    .then(|| Dents::new(&car.lattice, view, mount.bounds)),
            }
        }
        _ => return None,
    })
}

pub(super) fn remember(
    (feed, dirt): (Res<Feed>, Res<Dirt>),
    mut debris: ResMut<Debris>,
    mut atlas: ResMut<Atlas>,
    mut conditions: ResMut<Conditions>,
) {
    let mut before = std::mem::take(&mut debris.0);
    let Some(frame) = feed.frame() else { return };
    for loose in &frame.loose {
        if !matches!(loose.kind, LooseKind::Debris { .. }) {
            continue;
        }
        let (key, mover) = ((loose.id, loose.kind), Mover::Loose(loose.id));
        let scars = before
            .remove(&key)
            .or_else(|| scars(loose.kind, frame, &feed, &dirt));
        let scars = scars.unwrap_or_default();
        if let Some(dents) = &scars.dents {
            atlas.offer(mover, loose.pose.position.into(), &dents.lattice);
        }
        let condition = conditions.of(mover);
        (condition.dirt, condition.fatigue) = (scars.dirt, scars.fatigue);
        debris.0.insert(key, scars);
    }
}

pub(super) fn draw_debris(
    setting: Setting,
    debris: Res<Debris>,
    mut list: ResMut<DrawList<BodyMaterial>>,
) {
    let (Some(stage), Some(frame)) = (setting.feed.stage(), setting.feed.frame()) else {
        return;
    };
    for loose in &frame.loose {
        let LooseKind::Debris {
            seat,
            model,
            piece,
            since_tick,
        } = loose.kind
        else {
            continue;
        };
        let found = (
            stage.model(model),
            setting.models.get(model),
            debris.0.get(&(loose.id, loose.kind)),
        );
        let (Some(view), Some(model), Some(scars)) = found else {
            continue;
        };
        let (mover, mut place) = (Mover::Loose(loose.id), setting.feed.place(loose));
        let meshes = model.meshes(setting.detail(place.translation, view));
        let mut pen = Pen {
            list: &mut list,
            mover,
            model,
            reach_m: setting.reach_m(mover, view),
        };
        if let Piece::Part(part) = piece
            && let Some((mount, mesh)) = view.parts.iter().zip(&meshes.parts).nth(part.into())
        {
            if let Some(dents) = scars.dents.as_ref().filter(|_| setting.atlas.shows(mover)) {
                place.translation += dents.settling(place.rotation);
            }
            let tag = tags::torn_off(&setting.conditions.tag(mover), seat, since_tick as u8);
            let centred = Transform::from_translation(-middle(mount.bounds));
            pen.draw(Member::Part(part), mesh, place * centred, tag);
        } else if let Piece::Wheel(wheel) = piece
            && let Some((mount, mesh)) = view.wheels.iter().zip(&meshes.wheels).nth(wheel.into())
        {
            let outward = Transform::from_rotation(facing_out(mount));
            pen.draw(
                Member::Wheel(wheel),
                mesh,
                place * outward,
                tags::wheel(None, scars.dirt),
            );
        }
    }
}
