//! Line drawings of what the simulation sees, laid over the picture.

use std::collections::VecDeque;

use bevy::prelude::*;
use crumple_sim::view::{Box3, CarView, EventKind, Frame, ModelView, Stage};
use crumple_sim::{CarId, PanePhase, PartPhase};

use crate::motion::transform;
use crate::{Feed, ShownCars, Step, boxes, lattice};

/// How long a hit stays marked, and how many are.
const HIT_LIFE_S: f64 = 3.0;
const MAX_HITS: usize = 64;
/// A node that has moved less than this counts as undamaged.
const STILL_M: f32 = 0.002;

pub(crate) fn plugin(app: &mut App) {
    let config = GizmoConfig {
        depth_bias: -1.0,
        line: GizmoLineConfig {
            width: 1.5,
            ..default()
        },
        ..default()
    };
    app.insert_gizmo_config(DefaultGizmoConfigGroup, config)
        .init_resource::<DebugView>()
        .init_resource::<RecentHits>()
        .add_systems(
            PostUpdate,
            (note_hits, draw_view).chain().in_set(Step::Draw),
        );
}

/// Which debug view is drawn.
#[derive(Resource, Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum DebugView {
    /// None.
    #[default]
    Off,
    /// The damaged nodes, from green to red, each with a line from where it was; and recent hits.
    Lattice,
    /// Every node and beam, grey where undamaged; and recent hits.
    LatticeAll,
    /// Stiffness zones, from blue (soft) to red (stiff).
    Zones,
    /// Everything that collides.
    Collision,
    /// Hinged parts with their hinges, and panes: green while whole, amber once loose or cracked, and red when gone.
    Parts,
}

#[derive(Resource, Default)]
struct RecentHits(VecDeque<Hit>);

/// An impact, in the model space of the car that felt it.
struct Hit {
    car: CarId,
    point: Vec3,
    blow: Vec3,
    time_s: f64,
}

fn note_hits(feed: Res<Feed>, shown: Res<ShownCars>, mut hits: ResMut<RecentHits>) {
    let time_s = feed.time_s();
    hits.0
        .retain(|hit| (time_s - hit.time_s).abs() < HIT_LIFE_S);
    for event in feed.events() {
        if let EventKind::Impact { car, .. } = event.kind
            && let Some(place) = shown.get(car)
        {
            let back = place.rotation.inverse();
            let point = back * (Vec3::from(event.position) - place.translation);
            let blow = back * Vec3::from(event.normal) * (0.4 + 0.08 * event.strength);
            hits.0.push_front(Hit {
                car,
                point,
                blow,
                time_s,
            });
            hits.0.truncate(MAX_HITS);
        }
    }
}

fn draw_view(
    view: Res<DebugView>,
    feed: Res<Feed>,
    shown: Res<ShownCars>,
    hits: Res<RecentHits>,
    mut lines: Gizmos,
) {
    let (Some(stage), Some(frame)) = (feed.stage(), feed.frame()) else {
        return;
    };
    for car in &frame.cars {
        let (Some(model), Some(place)) = (stage.model(car.model), shown.get(car.id)) else {
            continue;
        };
        match *view {
            DebugView::Off => return,
            DebugView::Lattice | DebugView::LatticeAll => {
                draw_lattice(
                    &mut lines,
                    car,
                    model,
                    place,
                    *view == DebugView::LatticeAll,
                );
                for hit in hits.0.iter().filter(|hit| hit.car == car.id) {
                    let colour = Color::srgba(
                        1.0,
                        0.2,
                        1.0,
                        1.0 - ((feed.time_s() - hit.time_s) / HIT_LIFE_S) as f32,
                    );
                    lines.sphere(place * hit.point, 0.12, colour);
                    lines.arrow(place * (hit.point - hit.blow), place * hit.point, colour);
                }
            }
            DebugView::Zones => draw_zones(&mut lines, model, place),
            DebugView::Parts => draw_parts(&mut lines, car, model, place),
            DebugView::Collision => draw_car_shapes(&mut lines, car, model, place),
        }
    }
    if *view == DebugView::Collision {
        draw_other_shapes(&mut lines, &feed, stage, frame);
    }
}

fn draw_lattice(lines: &mut Gizmos, car: &CarView, model: &ModelView, place: Transform, all: bool) {
    let node = |at: [u8; 3]| {
        let offset = Vec3::from(car.lattice.node(at).offset_m);
        let share = (offset.length() / model.max_displacement_m * 1.5).min(1.0);
        let moved = offset.length() > STILL_M;
        let colour = if moved {
            Color::hsl(120.0 * (1.0 - share), 1.0, 0.5)
        } else {
            Color::srgba(0.7, 0.7, 0.7, 0.3)
        };
        (
            place * (lattice::rest_position(model, at) + offset),
            colour,
            moved,
        )
    };
    let chunks = (0..car.lattice.chunk_count())
        .filter(|&chunk| all || car.lattice.chunk_hash(chunk).is_some());
    for (at, _) in chunks.flat_map(|chunk| car.lattice.chunk_nodes(chunk)) {
        let (position, colour, moved) = node(at);
        if all {
            for axis in (0..3).filter(|&axis| at[axis] + 1 < model.resolution[axis]) {
                let mut next = at;
                next[axis] += 1;
                let (end, end_colour, _) = node(next);
                lines.line_gradient(position, end, colour, end_colour);
            }
        } else if moved {
            lines.cross(position, 0.025, colour);
            lines.line_gradient(
                place * lattice::rest_position(model, at),
                position,
                colour.with_alpha(0.0),
                colour,
            );
        }
    }
}

fn draw_zones(lines: &mut Gizmos, model: &ModelView, place: Transform) {
    let stiffest = |stiffness: [f32; 3]| Vec3::from(stiffness).max_element();
    let zones = model
        .zones
        .iter()
        .map(|zone| (zone.bounds, stiffest(zone.stiffness)))
        .chain([(model.bounds, 1.0)]);
    let (least, most) = zones
        .clone()
        .fold((1.0_f32, 1.0_f32), |(least, most), (_, zone)| {
            (least.min(zone), most.max(zone))
        });
    for (bounds, stiffness) in zones {
        let share = (stiffness / least).ln() / (most / least).ln().max(1e-3);
        lines.cube(
            place * box_place(bounds),
            Color::hsl(225.0 + 135.0 * share, 1.0, 0.5),
        );
    }
}

fn draw_parts(lines: &mut Gizmos, car: &CarView, model: &ModelView, place: Transform) {
    let [whole, hurt, gone] = [140.0, 40.0, 0.0].map(|hue| Color::hsl(hue, 1.0, 0.5));
    for (mount, part) in model.parts.iter().zip(&car.parts) {
        let colour = match part.phase {
            PartPhase::Latched => whole,
            PartPhase::Swinging => hurt,
            PartPhase::Detached => gone,
        };
        let (shut, axis) = (box_place(mount.bounds), Vec3::from(mount.axis));
        lines.cube(place * shut, colour);
        let half = axis * (shut.scale.dot(axis.abs()) / 2.0 + 0.15);
        let [from, to] = [-half, half].map(|end| place * (Vec3::from(mount.hinge) + end));
        lines.arrow(from, to, Color::WHITE).with_tip_length(0.08);
    }
    for (mount, pane) in model.panes.iter().zip(&car.panes) {
        let colour = match pane.phase {
            PanePhase::Whole => whole,
            PanePhase::Cracked => hurt,
            PanePhase::Broken => gone,
        };
        let corners = [0, 1, 2, 3, 0].map(|corner| place * Vec3::from(mount.corners[corner]));
        lines.linestrip(corners, colour);
    }
}

fn draw_car_shapes(lines: &mut Gizmos, car: &CarView, model: &ModelView, place: Transform) {
    let colour = body_colour(car.asleep);
    for &cell in &car.cells {
        lines.cube(place * box_place(cell), colour);
    }
    for (wheel, mount) in car
        .wheels
        .iter()
        .zip(&model.wheels)
        .filter(|(wheel, _)| wheel.attached)
    {
        let turn =
            place.rotation * Quat::from_rotation_y(wheel.steer_rad + std::f32::consts::FRAC_PI_2);
        lines.circle(
            Isometry3d::new(place * Vec3::from(wheel.hub), turn),
            mount.radius_m,
            colour,
        );
    }
}

fn draw_other_shapes(lines: &mut Gizmos, feed: &Feed, stage: &Stage, frame: &Frame) {
    for loose in &frame.loose {
        lines.cube(
            feed.place(loose).with_scale(loose.size.into()),
            body_colour(loose.asleep),
        );
    }
    for solid in &stage.arena.solids {
        let (place, colour) = (transform(solid.pose), Color::srgb(1.0, 0.8, 0.1));
        if solid.round {
            lines.primitive_3d(
                &Cylinder::new(solid.size[0] / 2.0, solid.size[1]),
                place.to_isometry(),
                colour,
            );
        } else {
            lines.cube(place.with_scale(solid.size.into()), colour);
        }
    }
}

fn body_colour(asleep: bool) -> Color {
    if asleep {
        Color::srgb(0.3, 0.6, 1.0)
    } else {
        Color::srgb(0.2, 1.0, 0.3)
    }
}

/// What takes a unit cube to this box.
fn box_place(bounds: Box3) -> Transform {
    Transform::from_translation(boxes::middle(bounds)).with_scale(boxes::size(bounds))
}
