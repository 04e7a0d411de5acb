//! Signs that stand in the world: a name and a health bar over each car, and a race's next checkpoint.

use bevy::prelude::*;
use crumple_graphics::{MainCamera, ShownCars};
use crumple_sim::Driver;
use crumple_sim::view::SeatView;

use crate::window::element::Element;
use crate::window::link::Latest;
use crate::window::settings::{Settings, Units};
use crate::window::style::{self, AMBER, MUTED, WHITE};
use crate::window::watching::Watching;

const CLEARANCE_M: f32 = 0.55;
const MAX_DISTANCE_M: f32 = 70.0;
/// Further away, a bot's tag is only its health bar, which keeps a crowd readable.
const BOT_NAME_DISTANCE_M: f32 = 32.0;
const MAX_NAME_PX: f32 = 220.0;
const CHECKPOINT_HEIGHT_M: f32 = 3.5;
/// A checkpoint that is out of sight is pointed at from this far inside the window's edges.
const POINTER_INSET_PX: Vec2 = Vec2::new(90.0, 170.0);

struct Eye<'a> {
    camera: &'a Camera,
    place: GlobalTransform,
    scale: f32,
}

impl Eye<'_> {
    fn project(&self, point: Vec3) -> Option<Vec2> {
        Some(self.camera.world_to_viewport(&self.place, point).ok()? / self.scale)
    }
}

pub(super) fn tags(
    (latest, watching, settings): (Res<Latest>, Res<Watching>, Res<Settings>),
    (cars, scale): (Res<ShownCars>, Res<UiScale>),
    camera: Query<(&Camera, &Transform), With<MainCamera>>,
) -> Option<Element> {
    let (frame, stage) = (latest.frame.as_ref()?, latest.stage.as_ref()?);
    let (camera, &place) = camera.single().ok()?;
    let eye = Eye {
        camera,
        place: place.into(),
        scale: scale.0,
    };
    let tag = |seat: &SeatView| {
        let car = frame.car(seat.car).filter(|car| car.health > 0.0)?;
        let half_height_m = 0.5 * stage.model(car.model)?.bounds.max[1];
        let above = cars.get(car.id)?.transform_point(Vec3::Y * half_height_m)
            + Vec3::Y * (half_height_m + CLEARANCE_M);
        let distance_m =
            Some(above.distance(place.translation)).filter(|&it| it < MAX_DISTANCE_M)?;
        let health = style::health_percent(car.health);
        let bar = style::bar(Vec2::new(38.0, 4.0), health, style::health_colour(health));
        let sign = anchor(eye.project(above)?)
            .children(name(seat, distance_m))
            .child(bar);
        // Under the panels, and near tags over far ones.
        Some(sign.layer(-2 - distance_m as i32))
    };
    let is_tagged =
        |seat: &&SeatView| settings.interface.name_tags && Some(seat.id) != watching.seat();
    // An empty place for each seat with no tag, so that the others keep their entities.
    let tags = (frame.seats.iter().filter(is_tagged))
        .map(|seat| style::everywhere(Element::default()).children(tag(seat)));
    let gate = || {
        let (seat, car) = latest.seat_and_car(watching.seat()?)?;
        let race = seat.standing.race.filter(|_| seat.standing.out.is_none())?;
        let gate = stage
            .arena
            .checkpoints
            .get(usize::from(race.next_checkpoint))?;
        checkpoint(
            &eye,
            gate.centre.into(),
            car.centre_of_mass.into(),
            settings.interface.units,
        )
    };
    Some(
        style::everywhere(Element::default())
            .layer(-1)
            .children(tags)
            .children(gate()),
    )
}

/// A node of no size, whose contents overflow upward and to both sides.
fn anchor(at_px: Vec2) -> Element {
    let anchor = style::column(2.0).size(0.0, 0.0).at(at_px);
    anchor
        .align(AlignItems::Center)
        .justify(JustifyContent::End)
}

fn name(seat: &SeatView, distance_m: f32) -> Option<Element> {
    let (size_px, colour) = match seat.driver {
        Driver::Bot if distance_m > BOT_NAME_DISTANCE_M && seat.standing.team.is_none() => {
            return None;
        }
        Driver::Bot => (13.0, MUTED.mix(&WHITE, 0.6)),
        _ => (16.0, WHITE),
    };
    let colour = seat
        .standing
        .team
        .map_or(colour, |team| style::team_colour(team).mix(&WHITE, 0.2));
    let name = style::shadowed(style::body(&seat.name, size_px, colour), 1.0);
    Some(
        style::clipped(name)
            .rigid()
            .with(|node| node.max_width = px(MAX_NAME_PX)),
    )
}

fn checkpoint(eye: &Eye, gate: Vec3, car: Vec3, units: Units) -> Option<Element> {
    let window = Rect::from_corners(Vec2::ZERO, eye.camera.logical_viewport_size()? / eye.scale);
    let (least, most) = (
        POINTER_INSET_PX,
        (window.max - POINTER_INSET_PX).max(POINTER_INSET_PX),
    );
    let seen_at = eye.project(gate + Vec3::Y * CHECKPOINT_HEIGHT_M);
    let is_to_the_right = (gate - eye.place.translation()).dot(*eye.place.right()) > 0.0;
    let (at_px, arrow) = match seen_at.filter(|at| (least.x..most.x).contains(&at.x)) {
        Some(at_px) => (at_px.clamp(least, most), "▼"),
        None if is_to_the_right => (Vec2::new(most.x, window.center().y), "▶"),
        None => (Vec2::new(least.x, window.center().y), "◀"),
    };
    let words = [
        style::body(units.distance(gate.distance(car)), 15.0, WHITE),
        style::body(arrow, 28.0, AMBER),
    ];
    Some(anchor(at_px).children(words.map(|it| style::shadowed(it, 1.5).rigid())))
}
