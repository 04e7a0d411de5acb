//! A name and a health bar over each car.

use std::collections::HashMap;
use std::sync::Arc;

use bevy::prelude::*;
use bevy::ui::UiSystems;
use crumple_graphics::{DrawSystems, MainCamera, ShownCars};
use crumple_sim::view::SeatView;
use crumple_sim::{Driver, SeatId};

use super::style::{self, MUTED, WHITE};
use crate::window::link::Latest;
use crate::window::watching::Watching;

const CLEARANCE_M: f32 = 0.55;
const MAX_DISTANCE_M: f32 = 70.0;
/// Further away, a bot's tag is only its health bar, which keeps a crowd readable.
const BOT_NAME_DISTANCE_M: f32 = 32.0;

pub(super) fn plugin(app: &mut App) {
    // After the cars and the camera have moved, or tags would trail them by a frame.
    app.add_systems(
        PostUpdate,
        find.pipe(show)
            .after(DrawSystems)
            .before(UiSystems::Prepare),
    );
}

#[derive(PartialEq)]
struct Tag {
    name: Option<Arc<str>>,
    is_bot: bool,
    health_percent: u8,
}

/// A tag, and the point on the screen at which it stands.
struct Sighting {
    seat: SeatId,
    tag: Tag,
    at_px: Vec2,
    distance_m: f32,
}

fn find(
    latest: Res<Latest>,
    watching: Res<Watching>,
    cars: Res<ShownCars>,
    camera: Query<(&Camera, &Transform), With<MainCamera>>,
    scale: Res<UiScale>,
) -> Vec<Sighting> {
    let (Ok((camera, eye)), Some(frame), Some(stage)) =
        (camera.single(), &latest.frame, &latest.stage)
    else {
        return Vec::new();
    };
    let sight = |seat: &SeatView| {
        let car = frame.car(seat.car).filter(|car| car.health > 0.0)?;
        let half_height_m = 0.5 * stage.model(car.model)?.bounds.max[1];
        let above = cars.get(car.id)?.transform_point(Vec3::Y * half_height_m)
            + Vec3::Y * (half_height_m + CLEARANCE_M);
        let distance_m = above.distance(eye.translation);
        let at_px = camera
            .world_to_viewport(&GlobalTransform::from(*eye), above)
            .ok()?
            / scale.0;
        let is_bot = seat.driver == Driver::Bot;
        let name = (!is_bot || distance_m < BOT_NAME_DISTANCE_M).then(|| Arc::clone(&seat.name));
        let tag = Tag {
            name,
            is_bot,
            health_percent: style::health_percent(car.health),
        };
        (distance_m < MAX_DISTANCE_M).then_some(Sighting {
            seat: seat.id,
            tag,
            at_px,
            distance_m,
        })
    };
    frame
        .seats
        .iter()
        .filter(|seat| Some(seat.id) != watching.seat())
        .filter_map(sight)
        .collect()
}

fn show(
    In(sightings): In<Vec<Sighting>>,
    mut shown: Local<HashMap<SeatId, (Tag, Entity)>>,
    mut commands: Commands,
) {
    shown.retain(|seat, (tag, root)| {
        let is_current = sightings
            .iter()
            .any(|sighting| sighting.seat == *seat && sighting.tag == *tag);
        if !is_current {
            commands.entity(*root).despawn();
        }
        is_current
    });
    for Sighting {
        seat,
        tag,
        at_px,
        distance_m,
    } in sightings
    {
        let (_, root) = shown.entry(seat).or_insert_with(|| {
            let root = commands
                .spawn(anchor())
                .with_children(|root| tag.fill(root))
                .id();
            (tag, root)
        });
        // Under the panels, and near tags over far ones.
        let depth = GlobalZIndex(-1 - distance_m as i32);
        commands.entity(*root).insert((
            UiTransform::from_translation(Val2::px(at_px.x, at_px.y)),
            depth,
        ));
    }
}

/// A node of no size, whose contents overflow upward and to both sides.
fn anchor() -> Node {
    Node {
        width: px(0),
        height: px(0),
        justify_content: JustifyContent::End,
        ..style::floating(2.0, AlignItems::Center)
    }
}

impl Tag {
    fn fill(&self, root: &mut ChildSpawnerCommands) {
        let rigid = || Node {
            flex_shrink: 0.0,
            ..default()
        };
        if let Some(name) = &self.name {
            let (size_px, colour) = if self.is_bot {
                (13.0, MUTED.mix(&WHITE, 0.6))
            } else {
                (16.0, WHITE)
            };
            root.spawn((
                style::body(&**name, size_px, colour),
                TextLayout::no_wrap(),
                style::shadow(1.0),
                rigid(),
            ));
        }
        let bar = style::bar(
            Vec2::new(38.0, 4.0),
            self.health_percent,
            style::health_colour(self.health_percent),
        );
        root.spawn((rigid(), children![bar]));
    }
}
