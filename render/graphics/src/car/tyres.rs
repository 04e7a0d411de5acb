//! How the ground presses tyres out of round.
//!
//! A moulded tyre has a row in a small table: for each of its spokes, how far the ground reaches into the
//! tread at the inner and at the outer shoulder. The vertex shader pulls the rubber in by that much.

use std::f32::consts::TAU;

use bevy::platform::collections::HashMap;
use bevy::prelude::*;
use bevy::render::render_resource::TextureFormat;
use crumple_sim::view::{Frame, Stage, TyreContact, WheelMount};
use crumple_sim::{CarId, PropPhase};

use super::hub::wheel_place;
use super::models::Models;
use crate::arena::{Ground, Nearby};
use crate::atlas::Atlas;
use crate::bodywork::Table;
use crate::camera::Eye;
use crate::motion::Mover;
use crate::{Feed, Quality, ShownCars, Viewpoint};

/// Directions round a tyre in which the ground is probed.
pub(super) const SPOKES: usize = 32;
/// Rows in the table.
const ROWS: usize = 32;
/// The ground never reaches deeper than this share of a tyre's radius.
const MAX_PRESS: f32 = 0.3;

/// Millimetres pressed in, for each spoke and shoulder.
type Imprint = [[u8; 2]; SPOKES];

#[derive(Resource)]
pub(super) struct Tyres {
    table: Table,
    moulded: HashMap<(CarId, u8), Moulded>,
}

struct Moulded {
    row: u8,
    /// Where the wheel was when it was probed.
    place: Transform,
    imprint: Imprint,
}

impl FromWorld for Tyres {
    fn from_world(world: &mut World) -> Self {
        Self {
            table: Table::new(world, [SPOKES, ROWS], TextureFormat::Rg8Unorm),
            moulded: default(),
        }
    }
}

impl Tyres {
    pub(super) fn image(&self) -> Handle<Image> {
        self.table.image()
    }

    pub(super) fn row(&self, car: CarId, wheel: u8) -> Option<u8> {
        self.moulded.get(&(car, wheel)).map(|tyre| tyre.row)
    }
}

/// Spends the budget of moulded tyres on the watched car first, and then on the nearest.
pub(super) fn mould_tyres(
    (feed, shown, models, ground): (Res<Feed>, Res<ShownCars>, Res<Models>, Res<Ground>),
    (eye, viewpoint, quality, atlas): (Res<Eye>, Res<Viewpoint>, Res<Quality>, Res<Atlas>),
    mut tyres: ResMut<Tyres>,
    mut images: ResMut<Assets<Image>>,
) {
    let (Some(stage), Some(frame)) = (feed.stage(), feed.frame()) else {
        return;
    };
    let mut previous = std::mem::take(&mut tyres.moulded);
    let mut table = Vec::with_capacity(size_of::<[Imprint; ROWS]>());
    for (car, place) in shown.by_importance(frame, viewpoint.watched(), eye.0) {
        let soft = models
            .switches(car.model)
            .is_some_and(|switches| switches.tyre_deformation);
        let Some(view) = stage.model(car.model).filter(|_| soft) else {
            continue;
        };
        let is_dented = atlas.shows(Mover::Car(car.id));
        for (wheel, (mount, state)) in (0..).zip(view.wheels.iter().zip(&car.wheels)) {
            if tyres.moulded.len() >= quality.tyre_budget().min(ROWS) {
                break;
            }
            let (Some(contact), Some(hub)) = (
                state.contact,
                wheel_place(&feed, car, view, wheel, is_dented),
            ) else {
                continue;
            };
            let place = place * hub;
            let parked = previous
                .remove(&(car.id, wheel))
                .filter(|tyre| tyre.place == place);
            let imprint = parked.map_or_else(
                || {
                    probe(
                        &underfoot(&ground, stage, frame, place.translation, mount),
                        place,
                        mount,
                        contact,
                    )
                },
                |tyre| tyre.imprint,
            );
            table.extend(imprint.as_flattened());
            let row = tyres.moulded.len() as u8;
            tyres.moulded.insert(
                (car.id, wheel),
                Moulded {
                    row,
                    place,
                    imprint,
                },
            );
        }
    }
    tyres.table.show(table, &mut images);
}

/// What a wheel may touch: the arena, and whatever has been knocked over or off, such as a log.
fn underfoot<'a>(
    ground: &'a Ground,
    stage: &Stage,
    frame: &Frame,
    hub: Vec3,
    mount: &WheelMount,
) -> Nearby<'a> {
    let mut nearby = ground.near(hub, mount.radius_m + mount.width_m);
    for prop in &frame.props {
        if let Some(kind) = stage
            .arena
            .kind_of(prop.id)
            .filter(|_| prop.phase != PropPhase::Destroyed)
        {
            nearby.add(prop.pose, kind.size, kind.round);
        }
    }
    for loose in &frame.loose {
        nearby.add(loose.pose, loose.size, false);
    }
    nearby
}

fn probe(ground: &Nearby, place: Transform, mount: &WheelMount, contact: TyreContact) -> Imprint {
    let pressed = imprint(place, mount.radius_m, mount.width_m, |point| {
        ground.clearance(point) < 0.0
    });
    if pressed != [[0; 2]; SPOKES] {
        return pressed;
    }
    // The tyre stands on another car. The plane of its contact stands in for that.
    let depth_m = mount.radius_m - contact.flattening_m;
    imprint(place, mount.radius_m, mount.width_m, |point| {
        (place.translation - point).dot(contact.normal.into()) > depth_m
    })
}

fn imprint(place: Transform, radius_m: f32, width_m: f32, solid: impl Fn(Vec3) -> bool) -> Imprint {
    std::array::from_fn(|spoke| {
        let (sin, cos) = (spoke as f32 / SPOKES as f32 * TAU).sin_cos();
        [-0.4 * width_m, 0.4 * width_m].map(|shoulder_m| {
            let blocked = |press_m: f32| {
                solid(place.transform_point(
                    vec3(0.0, cos, sin) * (radius_m - press_m) + Vec3::X * shoulder_m,
                ))
            };
            if !blocked(0.0) {
                return 0;
            }
            let (mut shallow_m, mut deep_m) = (0.0, MAX_PRESS * radius_m);
            for _ in 0..7 {
                let middle_m = f32::midpoint(shallow_m, deep_m);
                *if blocked(middle_m) {
                    &mut shallow_m
                } else {
                    &mut deep_m
                } = middle_m;
            }
            (deep_m * 1000.0).round() as u8
        })
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    const BOTTOM: usize = SPOKES / 2;

    #[test]
    fn level_ground_flattens_only_the_bottom_of_a_tyre() {
        let pressed = imprint(Transform::from_xyz(0.0, 0.313, 0.0), 0.33, 0.2, |point| {
            point.y < 0.0
        });
        assert!(
            pressed[BOTTOM].iter().all(|&mm| (17..=18).contains(&mm)),
            "{pressed:?}"
        );
        assert_eq!(pressed.iter().filter(|&&spoke| spoke != [0, 0]).count(), 3);
    }

    #[test]
    fn a_log_presses_a_round_hollow_where_it_meets_the_tread() {
        let (ground, hub) = (Ground::default(), Transform::from_xyz(0.0, 0.7, 0.0));
        let mut nearby = ground.near(hub.translation, 0.5);
        let lying = crumple_sim::view::Pose {
            position: [0.0, 0.2, 0.0],
            rotation: Quat::from_rotation_z(TAU / 4.0).to_array(),
        };
        nearby.add(lying, [0.4, 6.0, 0.4], true);
        let pressed = imprint(hub, 0.33, 0.2, |point| nearby.clearance(point) < 0.0);
        let depths_mm = [0, 1, 2].map(|aside| pressed[BOTTOM + aside][0]);
        assert!(matches!(depths_mm, [30..=31, 13..=16, 0]), "{pressed:?}");
    }

    #[test]
    fn a_kerb_under_one_shoulder_presses_only_that_shoulder() {
        let pressed = imprint(Transform::from_xyz(0.0, 0.33, 0.0), 0.33, 0.2, |point| {
            point.x > 0.0 && point.y < 0.05
        });
        assert_eq!(pressed[BOTTOM][0], 0);
        assert!((50..=51).contains(&pressed[BOTTOM][1]), "{pressed:?}");
    }
}
