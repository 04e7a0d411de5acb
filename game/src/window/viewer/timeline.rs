//! The card low in the middle of the screen: a track with the replay's marks, and a row of buttons.
//!
//! Everything on it has a fixed place, in pixels from its top left corner, which the pointer goes by too.

use bevy::prelude::*;
use crumple_net::replay::{Ending, HighlightKind};

use super::playhead::{Motion, Playhead};
use super::pointer::Pointer;
use super::{Order, Viewer};
use crate::replays::fine_clock;
use crate::window::element::Element;
use crate::window::menu::Pages;
use crate::window::settings::Settings;
use crate::window::style::{self, AMBER, INK, MUTED, RED, SLATE, SMOKE, TRACK, WHITE};
use crate::window::words::for_audience;

const CARD_PX: Vec2 = Vec2::new(620.0, 88.0);
const BOTTOM_PX: f32 = 18.0;
const INSET_PX: f32 = 14.0;
const TRACK_PX: Vec2 = Vec2::new(CARD_PX.x - 2.0 * INSET_PX, 6.0);
const TRACK_TOP_PX: f32 = 28.0;
const KNOB_PX: f32 = 14.0;
const ROW_TOP_PX: f32 = 48.0;
const ROW_PX: f32 = 30.0;
const ORANGE: Color = Color::srgb(1.0, 0.56, 0.12);

/// Each with its left edge and its width.
const BUTTONS: [(Order, f32, f32); 8] = [
    (Order::PreviousMark, 14.0, 34.0),
    (Order::Move(Motion::Reverse), 52.0, 34.0),
    (Order::Move(Motion::TogglePause), 90.0, 46.0),
    (Order::NextMark, 140.0, 34.0),
    (Order::Move(Motion::Slower), 352.0, 28.0),
    (Order::Move(Motion::Faster), 440.0, 28.0),
    (Order::SavePicture, 482.0, 68.0),
    (Order::ToggleHud, 554.0, 52.0),
];

/// Where the card is in a window of this size.
pub(super) fn corner_px(window_px: Vec2) -> Vec2 {
    (window_px - CARD_PX) * Vec2::new(0.5, 1.0) - Vec2::Y * BOTTOM_PX
}

pub(super) fn is_on_card(at_px: Vec2) -> bool {
    Rect::from_corners(Vec2::ZERO, CARD_PX).contains(at_px)
}

pub(super) fn is_on_track(at_px: Vec2) -> bool {
    is_on_card(at_px) && at_px.y < ROW_TOP_PX - 2.0
}

pub(super) fn share_at(at_px: Vec2) -> f32 {
    ((at_px.x - INSET_PX) / TRACK_PX.x).clamp(0.0, 1.0)
}

pub(super) fn button_at(at_px: Vec2) -> Option<Order> {
    let is_hit = |&(_, left_px, width_px): &(Order, f32, f32)| {
        Rect::new(left_px, ROW_TOP_PX, left_px + width_px, ROW_TOP_PX + ROW_PX).contains(at_px)
    };
    BUTTONS.into_iter().find(is_hit).map(|(order, ..)| order)
}

pub(super) fn timeline(
    viewer: Option<Res<Viewer>>,
    pointer: Res<Pointer>,
    pages: Res<Pages>,
) -> Option<Element> {
    let viewer = viewer.filter(|it| it.has_panels() && pages.shown().is_none())?;
    let playhead = &viewer.playhead;
    let pointed = pointer.at_px.and_then(button_at);
    let buttons = BUTTONS.map(|(order, left_px, width_px)| {
        let is_lit = pointed == Some(order)
            || (order == Order::Move(Motion::Reverse) && playhead.is_reversed());
        let (plate, ink) = if is_lit { (AMBER, INK) } else { (SLATE, WHITE) };
        let button = slot(left_px, width_px).round(5.0).background(plate);
        button.children(face(order, playhead, ink))
    });
    let length = match viewer.replay.ending() {
        Ending::CutShort { .. } => format!("/ {} cut", fine_clock(playhead.last_tick())),
        _ => format!("/ {}", fine_clock(playhead.last_tick())),
    };
    let time = slot(186.0, 160.0).justify(JustifyContent::Start).children([
        style::display(fine_clock(playhead.tick()), 20.0, WHITE).with(|it| it.min_width = px(68)),
        style::body(length, 14.0, MUTED),
    ]);
    let pace = if playhead.speed() == 1.0 {
        WHITE
    } else {
        AMBER
    };
    let speed = style::display(format!("{}×", playhead.speed()), 18.0, pace);
    let aim = pointer
        .at_px
        .filter(|&it| is_on_track(it) || pointer.is_scrubbing);
    let card = Element::default().size(CARD_PX.x, CARD_PX.y).round(8.0);
    let card = (card.background(SMOKE).children(buttons))
        .children([time, slot(380.0, 60.0).child(speed), track(&viewer)])
        .children(aim.map(|at_px| tooltip(playhead, share_at(at_px))));
    let place = style::centred(0.0).with(|node| node.bottom = px(BOTTOM_PX));
    Some(place.child(card))
}

/// The viewer's latest sentence, which shows even while the HUD is hidden.
pub(super) fn notice(viewer: Option<Res<Viewer>>, settings: Res<Settings>) -> Option<Element> {
    let viewer = viewer.filter(|viewer| !viewer.is_posing)?;
    let words = for_audience(&viewer.notice.as_ref()?.0, settings.interface.streaming);
    let text = style::body(words, 15.0, WHITE).wrapped(Justify::Center);
    let text = text.with(|node| node.max_width = px(CARD_PX.x));
    let place = style::centred(0.0).with(|node| node.bottom = px(170));
    Some(place.child(style::card(style::row(0.0), [14.0, 7.0]).child(text)))
}

/// A place in the row under the track.
fn slot(left_px: f32, width_px: f32) -> Element {
    let slot = style::row(2.0).size(width_px, ROW_PX);
    (slot.justify(JustifyContent::Center)).at(Vec2::new(left_px, ROW_TOP_PX))
}

fn face(order: Order, playhead: &Playhead, ink: Color) -> Vec<Element> {
    let bar = |width_px, height_px| Element::default().size(width_px, height_px).background(ink);
    let sign = |text, size_px| style::body(text, size_px, ink);
    match order {
        Order::PreviousMark => vec![bar(2.0, 11.0), sign("◀", 13.0)],
        Order::NextMark => vec![sign("▶", 13.0), bar(2.0, 11.0)],
        Order::SavePicture => vec![sign("Picture", 14.0)],
        Order::ToggleHud => vec![sign("Hide", 14.0)],
        Order::Move(Motion::Reverse) => vec![sign("◀◀", 13.0)],
        Order::Move(Motion::Slower) => vec![sign("−", 16.0)],
        Order::Move(Motion::Faster) => vec![sign("+", 16.0)],
        Order::Move(_) if playhead.is_paused() => vec![sign("▶", 20.0)],
        Order::Move(_) => vec![bar(5.0, 16.0), bar(0.0, 0.0), bar(5.0, 16.0)],
    }
}

/// The marks stand on the track, the most notable tallest and in front.
fn track(viewer: &Viewer) -> Element {
    let playhead = &viewer.playhead;
    let along_px = |tick| playhead.share_at(tick) * TRACK_PX.x;
    let mut marks = viewer.replay.highlights().to_vec();
    marks.sort_by_key(|mark| mark.kind);
    let marks = marks.into_iter().map(|mark| {
        let (width_px, height_px, colour) = match mark.kind {
            HighlightKind::Wreck => (3.0, 17.0, RED),
            HighlightKind::Explosion => (3.0, 13.0, ORANGE),
            _ => (2.0, 8.0, MUTED),
        };
        let corner = Vec2::new(along_px(mark.event.tick) - 0.5 * width_px, -2.0 - height_px);
        let stroke = Element::default().size(width_px, height_px);
        stroke.round(1.0).background(colour).at(corner)
    });
    let piece = |size: Vec2, colour| {
        let piece = Element::default().size(size.x, size.y);
        piece.round(size.y).background(colour)
    };
    let seen_px = along_px(playhead.tick());
    let knob_corner = Vec2::new(seen_px, 0.5 * TRACK_PX.y) - 0.5 * KNOB_PX;
    (piece(TRACK_PX, TRACK).at(Vec2::new(INSET_PX, TRACK_TOP_PX)))
        .child(piece(TRACK_PX.with_x(seen_px), AMBER))
        .children(marks)
        .child(piece(Vec2::splat(KNOB_PX), WHITE).at(knob_corner))
}

/// The time under the pointer.
fn tooltip(playhead: &Playhead, share: f32) -> Element {
    const WIDTH_PX: f32 = 60.0;
    let plate = style::row(0.0).size(WIDTH_PX, 20.0).round(4.0);
    let corner = Vec2::new(INSET_PX + share * TRACK_PX.x - 0.5 * WIDTH_PX, -14.0);
    (plate.justify(JustifyContent::Center).background(WHITE))
        .child(style::body(fine_clock(playhead.tick_at(share)), 13.0, INK))
        .at(corner)
}
