//! The bottom right corner: damage, revs, speed, gear and health of the car that is followed.

use std::f32::consts::PI;

use bevy::prelude::*;
use crumple_sim::EnginePhase;
use crumple_sim::view::{CarView, ModelView};

use super::damage;
use crate::window::element::Element;
use crate::window::link::Latest;
use crate::window::settings::{Settings, Units};
use crate::window::style::{self, AMBER, Corner, MUTED, RED, SMOKE, TRACK, WHITE};
use crate::window::watching::Watching;

const DIAMETER_PX: f32 = 168.0;
const SEGMENTS: u8 = 32;
const SEGMENT_SIZE_PX: Vec2 = Vec2::new(7.0, 14.0);
const SWEEP_RAD: f32 = 1.45 * PI;
const RED_LINE: f32 = 0.85;

pub(super) fn dial(
    latest: Res<Latest>,
    watching: Res<Watching>,
    settings: Res<Settings>,
) -> Option<Element> {
    let (_, car) = latest.seat_and_car(watching.seat()?)?;
    let model = latest.stage.as_ref()?.model(car.model)?;
    let gauges =
        style::column(8.0).children([face(car, model, settings.interface.units), health(car)]);
    let both = style::row(8.0)
        .align(AlignItems::End)
        .children([damage::diagram(car, model), gauges]);
    Some(style::corner(Corner::BottomRight, 0.0).child(both))
}

fn face(car: &CarView, model: &ModelView, units: Units) -> Element {
    let revs = (model.rpm_range).map_or(0.0, |[_, top_rpm]| car.engine.rpm / top_rpm);
    let shares = (0..SEGMENTS).map(|index| f32::from(index) / f32::from(SEGMENTS - 1));
    let (speed, unit) = units.speed(Vec3::from(car.velocity_mps).length());
    let gear = match car.engine.gear {
        _ if car.engine.phase != EnginePhase::Running => "N".into(),
        0 => "N".into(),
        ..0 => "R".into(),
        gear => gear.to_string(),
    };
    let face = style::column(0.0)
        .align(AlignItems::Center)
        .size(DIAMETER_PX, DIAMETER_PX);
    face.round(DIAMETER_PX)
        .background(SMOKE)
        .children(shares.map(|share| segment(share, revs)))
        .children([
            style::display(speed, 48.0, WHITE).with(|node| node.margin.top = px(44)),
            style::body(unit, 12.0, MUTED).with(|node| node.margin = UiRect::vertical(px(-4))),
            style::display(gear, 28.0, AMBER).with(|node| node.margin.top = px(12)),
        ])
}

/// It lights up at this share of top revs.
fn segment(share: f32, revs: f32) -> Element {
    let turn_rad = (share - 0.5) * SWEEP_RAD;
    let reach_px = 0.5 * DIAMETER_PX - SEGMENT_SIZE_PX.y;
    let centre = Vec2::splat(0.5 * DIAMETER_PX) + Rot2::radians(turn_rad) * Vec2::NEG_Y * reach_px;
    let lit = if share < RED_LINE { AMBER } else { RED };
    Element::default()
        .size(SEGMENT_SIZE_PX.x, SEGMENT_SIZE_PX.y)
        .round(2.0)
        .at(centre - 0.5 * SEGMENT_SIZE_PX)
        .turned(turn_rad)
        .background(if share < revs { lit } else { TRACK })
}

fn health(car: &CarView) -> Element {
    let percent = style::health_percent(car.health);
    let colour = style::health_colour(percent);
    style::card(style::row(6.0).width(DIAMETER_PX), [9.0, 6.0]).children([
        style::body("✚", 15.0, colour),
        style::bar(Vec2::new(94.0, 10.0), percent, colour),
        style::cell(
            31.0,
            JustifyContent::End,
            style::body(percent.to_string(), 15.0, WHITE),
        ),
    ])
}
