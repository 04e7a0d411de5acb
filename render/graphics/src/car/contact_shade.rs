//! The soft dark under each car. It holds a car to the ground in the shade, and beyond the shadow maps.

use bevy::camera::primitives::Aabb;
use bevy::mesh::MeshTag;
use bevy::prelude::*;
use bevy::render::render_resource::AsBindGroup;
use bevy::shader::ShaderRef;
use crumple_sim::view::{CarView, ModelView};

use crate::arena::Ground;
use crate::draw_list::{self, DrawList, Item, Member};
use crate::motion::Mover;
use crate::shaders::shader;
use crate::{Feed, Quality, ShownCars, Step};

/// How far it reaches beyond the body.
const MARGIN_M: f32 = 0.42;
/// It is gone when the car is this much higher than it stands.
const FADE_M: f32 = 1.5;

pub(super) fn plugin(app: &mut App) {
    app.add_plugins((
        MaterialPlugin::<ShadeMaterial>::default(),
        draw_list::plugin::<ShadeMaterial>,
    ));
    let square = app.world_mut().add_asset(Plane3d::new(Vec3::Y, Vec2::ONE));
    let material = app.world_mut().add_asset(ShadeMaterial {});
    app.insert_resource(Shade { square, material })
        .add_systems(PostUpdate, draw.in_set(Step::Draw));
}

#[derive(Resource)]
struct Shade {
    square: Handle<Mesh>,
    material: Handle<ShadeMaterial>,
}

#[derive(Asset, TypePath, AsBindGroup, Clone)]
struct ShadeMaterial {}

impl Material for ShadeMaterial {
    fn vertex_shader() -> ShaderRef {
        shader("body/contact_shade")
    }

    fn fragment_shader() -> ShaderRef {
        shader("body/contact_shade")
    }

    fn alpha_mode(&self) -> AlphaMode {
        AlphaMode::Premultiplied
    }

    /// It is on the ground, and so behind whatever else is seen through.
    fn depth_bias(&self) -> f32 {
        -1e6
    }

    fn enable_prepass() -> bool {
        false
    }

    fn enable_shadows() -> bool {
        false
    }
}

fn draw(
    (feed, shown, ground, quality): (Res<Feed>, Res<ShownCars>, Res<Ground>, Res<Quality>),
    shade: Res<Shade>,
    mut list: ResMut<DrawList<ShadeMaterial>>,
) {
    let (Some(stage), Some(frame)) = (feed.stage(), feed.frame()) else {
        return;
    };
    for car in &frame.cars {
        let (Some(view), Some(place)) = (stage.model(car.model), shown.get(car.id)) else {
            continue;
        };
        let corners = car
            .cells
            .iter()
            .flat_map(|cell| [cell.min, cell.max])
            .map(Vec3::from);
        let (min, max) = corners.fold((Vec3::ZERO, Vec3::ZERO), |(min, max), at| {
            (min.min(at), max.max(at))
        });
        let (middle, half) = (place * min.midpoint(max), (max - min) / 2.0);
        let (floor, up) = floor_under(car, view, place, &ground);
        let height_m = (middle - floor).dot(up);
        let darkness = if quality.has_shadows() { 0.6 } else { 0.78 }
            * (1.0 - (height_m - half.y) / FADE_M).clamp(0.0, 1.0);
        let along = place.forward().reject_from_normalized(up);
        let item = Item {
            mesh: shade.square.clone(),
            material: shade.material.clone(),
            place: Transform::from_translation(middle - up * height_m)
                .looking_to(along, up)
                .with_scale(vec3(
                    half.x + MARGIN_M,
                    1.0,
                    half.x.max(half.z * along.length()) + MARGIN_M,
                )),
            tag: MeshTag((255.0 * darkness) as u32),
            bounds: Aabb::from_min_max(Vec3::NEG_ONE, Vec3::ONE),
        };
        list.push(Mover::Car(car.id), Member::Body, item);
    }
}

/// A point and the normal of what the wheels stand on or, if too few are down, of the terrain.
fn floor_under(car: &CarView, view: &ModelView, place: Transform, ground: &Ground) -> (Vec3, Vec3) {
    let (mut points, mut normals, mut count) = (Vec3::ZERO, Vec3::ZERO, 0);
    for (wheel, mount) in car.wheels.iter().zip(&view.wheels) {
        if let Some(contact) = wheel.contact {
            let normal = Vec3::from(contact.normal);
            points +=
                place * Vec3::from(wheel.hub) - normal * (mount.radius_m - contact.flattening_m);
            (normals, count) = (normals + normal, count + 1);
        }
    }
    if 2 * count > car.wheels.len() {
        return (points / count as f32, normals.normalize_or(Vec3::Y));
    }
    let at = place.translation.xz();
    let fall = |way: Vec2| ground.height(at - way) - ground.height(at + way);
    (
        vec3(at.x, ground.height(at), at.y),
        vec3(fall(Vec2::X), 2.0, fall(Vec2::Y)).normalize(),
    )
}
