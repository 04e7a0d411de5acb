//! Lists the pieces of every car for drawing.

use bevy::prelude::*;
use crumple_sim::view::{CarView, ModelView, PaneMount, PaneView, PartMount};
use crumple_sim::{PanePhase, PartPhase};

use super::body::PanePlane;
use super::hub::wheel_place;
use super::pen::{Pen, Setting};
use super::tyres::Tyres;
use crate::bodywork::{BodyMaterial, Conditions, Dirt, Ripples, tags};
use crate::camera::Aboard;
use crate::draw_list::{DrawList, Member};
use crate::motion::{Mover, ShownCars};
use crate::{Feed, lattice};

/// How much further the steering wheel turns than the road wheels.
const STEERING_RATIO: f32 = 3.5;
/// The last mark on a speedometer.
const DIAL_MPS: f32 = 160.0 / 3.6;
/// A driver's own loose bonnet is drawn no further open than this, so that they can see past it.
const SEE_OVER_RAD: f32 = 0.09;

/// Works the dials of the car that the camera is on. Nobody can read any others.
pub(super) fn move_needles(
    feed: Res<Feed>,
    aboard: Res<Aboard>,
    mut conditions: ResMut<Conditions>,
) {
    if let Some(car) = aboard.car.and_then(|id| feed.frame()?.car(id))
        && let Some([_, top_rpm]) = feed
            .stage()
            .and_then(|stage| stage.model(car.model)?.rpm_range)
    {
        let needles = vec2(
            Vec3::from(car.velocity_mps).length() / DIAL_MPS,
            car.engine.rpm / top_rpm,
        );
        conditions.of(Mover::Car(car.id)).needles = needles.min(Vec2::ONE);
    }
}

pub(super) fn draw_cars(
    setting: Setting,
    (shown, aboard): (Res<ShownCars>, Res<Aboard>),
    (tyres, dirt, ripples): (Res<Tyres>, Res<Dirt>, Res<Ripples>),
    mut list: ResMut<DrawList<BodyMaterial>>,
) {
    let (Some(stage), Some(frame)) = (setting.feed.stage(), setting.feed.frame()) else {
        return;
    };
    for car in &frame.cars {
        let found = (
            stage.model(car.model),
            setting.models.get(car.model),
            shown.get(car.id),
        );
        let (Some(view), Some(model), Some(place)) = found else {
            continue;
        };
        let mover = Mover::Car(car.id);
        let mut pen = Pen {
            list: &mut list,
            mover,
            model,
            reach_m: setting.reach_m(mover, view) + ripples.reach_m(mover),
        };
        let posing = Posing {
            feed: &setting.feed,
            car,
            view,
            is_dented: setting.atlas.shows(mover),
            is_ridden: aboard.car == Some(car.id),
        };
        let meshes = model.meshes(setting.detail(place.translation, view));
        let row = setting.conditions.tag(mover);
        let tag = tags::car(&row, car, view);
        pen.draw(Member::Body, &meshes.fixed, place, tag.clone());
        if !(posing.is_ridden && aboard.in_cabin) {
            pen.draw(Member::Driver, &meshes.driver, place, tag.clone());
        }
        let steering = place * posing.steering(meshes.column);
        pen.draw(
            Member::SteeringWheel,
            &meshes.steering_wheel,
            steering,
            tags::car(&default(), car, view),
        );

        let part_place = |part: u8| Some(place * posing.swing(part)?);
        for (part, mesh) in (0..).zip(&meshes.parts) {
            if let Some(place) = part_place(part) {
                pen.draw(Member::Part(part), mesh, place, tag.clone());
            }
        }
        for (index, ((mesh, mount), pane)) in
            (0..).zip(meshes.panes.iter().zip(&view.panes).zip(&car.panes))
        {
            if let Some(place) = mount.part.map_or(Some(place), part_place) {
                let seed = model.presentation.look.glass.seed.unwrap_or(pane.seed);
                let tag = tags::glass(&row, pane.phase, hit_on_pane(pane, mount, view), seed);
                pen.draw(Member::Pane(index), mesh, place, tag);
            }
        }
        for (wheel, mesh) in (0..).zip(&meshes.wheels) {
            if let Some(hub) = wheel_place(&setting.feed, car, view, wheel, posing.is_dented) {
                let tag = tags::wheel(tyres.row(car.id, wheel), dirt.on_wheel(car.id, wheel));
                pen.draw(Member::Wheel(wheel), mesh, place * hub, tag);
            }
        }
    }
}

/// Places the moving pieces of one car in its model space.
struct Posing<'a> {
    feed: &'a Feed,
    car: &'a CarView,
    view: &'a ModelView,
    is_dented: bool,
    /// Whether the camera is on it.
    is_ridden: bool,
}

impl Posing<'_> {
    fn dent_at(&self, point: Vec3) -> Vec3 {
        if self.is_dented {
            lattice::offset_at(self.view, &self.car.lattice, point)
        } else {
            Vec3::ZERO
        }
    }

    /// How a part has turned about its hinge, which goes where the dents take it. A part that is gone has no place.
    fn swing(&self, part: u8) -> Option<Transform> {
        let index = usize::from(part);
        let (mount, now) = (self.view.parts.get(index)?, self.car.parts.get(index)?);
        match now.phase {
            PartPhase::Latched => Some(Transform::IDENTITY),
            PartPhase::Detached => None,
            PartPhase::Swinging => {
                let (earlier, blend) = self.feed.earlier(self.car);
                let before = earlier.parts.get(index).unwrap_or(now);
                let mut angle_rad = before.angle_rad.lerp(now.angle_rad, blend);
                if self.is_ridden && is_across_the_nose(mount) {
                    angle_rad = angle_rad.min(SEE_OVER_RAD);
                }
                let (hinge, axis) = (Vec3::from(mount.hinge), Vec3::from(mount.axis));
                let mut place = Transform::IDENTITY;
                place.rotate_around(
                    hinge + self.dent_at(hinge),
                    Quat::from_axis_angle(axis.normalize_or(Vec3::Y), angle_rad),
                );
                Some(place)
            }
        }
    }

    fn steering(&self, column: Transform) -> Transform {
        let angles = self.car.wheels.iter().map(|wheel| wheel.steer_rad);
        let steer_rad = angles
            .max_by(|a, b| a.abs().total_cmp(&b.abs()))
            .unwrap_or_default();
        let turn = Quat::from_axis_angle(*column.local_z(), STEERING_RATIO * steer_rad);
        let mut place = Transform::IDENTITY;
        place.rotate_around(column.translation, turn);
        place.translation += self.dent_at(column.translation);
        place
    }
}

fn is_across_the_nose(part: &PartMount) -> bool {
    part.bounds.max[2] < 0.0 && (part.bounds.min[0]..part.bounds.max[0]).contains(&0.0)
}

/// Where a pane's cracks start: at the hit, or as near to it as the glass goes.
fn hit_on_pane(pane: &PaneView, mount: &PaneMount, view: &ModelView) -> Vec2 {
    if pane.phase != PanePhase::Cracked {
        return Vec2::ZERO;
    }
    let plane = PanePlane::new(mount, view);
    let half = mount
        .corners
        .iter()
        .map(|&corner| plane.chart(corner.into()).abs())
        .fold(Vec2::MAX, Vec2::min)
        * 0.7;
    plane.chart(pane.hit_point.into()).clamp(-half, half)
}
