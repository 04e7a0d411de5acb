//! The car from above, nose up: how crushed each side is, and which wheels are left.

use bevy::prelude::*;
use crumple_sim::view::{CarView, ModelView};

use crate::window::element::Element;
use crate::window::style::{self, AMBER, GREEN, MUTED, RED, TRACK};

const BODY_PX: Vec2 = Vec2::new(46.0, 104.0);
const END_PX: f32 = 25.0;
const FLANK_PX: f32 = 9.0;
const GAP_PX: f32 = 2.0;
const WHEEL_PX: Vec2 = Vec2::new(6.0, 16.0);
/// Shallower than this is a scratch.
const MIN_DENT_M: f32 = 0.02;

pub(super) fn diagram(car: &CarView, model: &ModelView) -> Element {
    let (crush, limit_m) = (&car.crush, model.max_displacement_m);
    let piece = |depth_m, limit_m| {
        Element::default()
            .round(2.0)
            .background(colour(depth_m, limit_m))
    };
    // A crushed end is drawn shorter, so the diagram reads without its colours too.
    let end = |depth_m: f32, radius: BorderRadius| {
        let kept = 1.0 - 0.5 * (depth_m / limit_m).clamp(0.0, 1.0);
        let end = piece(depth_m, limit_m).height((kept * END_PX).round());
        end.with(|node| node.border_radius = radius)
    };
    let room = |justify| style::column(0.0).height(END_PX).justify(justify);
    // The sides and the roof have less room to give than the ends.
    let side = |depth_m| piece(depth_m, 0.6 * limit_m);
    let cabin = style::row(GAP_PX)
        .align(AlignItems::Stretch)
        .grow()
        .children([
            side(crush.left).width(FLANK_PX),
            side(crush.roof).grow(),
            side(crush.right).width(FLANK_PX),
        ]);
    let body = style::column(GAP_PX).size(BODY_PX.x, BODY_PX.y).children([
        room(JustifyContent::End).child(end(crush.front, BorderRadius::px(16.0, 16.0, 2.0, 2.0))),
        cabin,
        room(JustifyContent::Start).child(end(crush.rear, BorderRadius::px(2.0, 2.0, 7.0, 7.0))),
    ]);
    let wheels = model.wheels.iter().zip(&car.wheels).map(|(mount, wheel)| {
        let along = f32::inverse_lerp(model.bounds.min[2], model.bounds.max[2], mount.hub[2]);
        let across_px = if mount.hub[0] < 0.0 {
            -WHEEL_PX.x - GAP_PX
        } else {
            BODY_PX.x + GAP_PX
        };
        let corner = Vec2::new(across_px, along * BODY_PX.y - 0.5 * WHEEL_PX.y);
        let tyre = Element::default()
            .size(WHEEL_PX.x, WHEEL_PX.y)
            .round(2.0)
            .at(corner);
        if wheel.attached {
            tyre.background(MUTED).turned(-wheel.steer_rad)
        } else {
            tyre.border(1.0, RED)
        }
    });
    style::card(style::row(0.0), [17.0, 10.0]).child(body.children(wheels))
}

fn colour(depth_m: f32, limit_m: f32) -> Color {
    match 2.4 * depth_m / limit_m {
        _ if depth_m < MIN_DENT_M => TRACK.mix(&GREEN, 0.3),
        share @ ..1.0 => GREEN.mix(&AMBER, share.sqrt()),
        share => AMBER.mix(&RED, (share - 1.0).min(1.0)),
    }
}
