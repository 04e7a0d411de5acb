//! The mouse on the timeline and its buttons.

use bevy::prelude::*;
use bevy::window::WindowEvent;
use crumple_graphics::FlyInput;

use super::playhead::Motion;
use super::{Order, Viewer, timeline};
use crate::window::ui::Attention;

#[derive(Resource, Default)]
pub(super) struct Pointer {
    /// From the top left corner of the timeline's card.
    pub at_px: Option<Vec2>,
    pub is_scrubbing: bool,
    /// Whether the button that is down went down on the card.
    is_on_card: bool,
}

/// Events are taken in order, so that a click lands where it was made however slowly the window draws.
pub(super) fn listen(
    mut events: MessageReader<WindowEvent>,
    (window, scale): (Single<&Window>, Res<UiScale>),
    (viewer, attention): (Res<Viewer>, Res<Attention>),
    mut pointer: ResMut<Pointer>,
    mut orders: MessageWriter<Order>,
) {
    let corner_px = timeline::corner_px(window.size() / scale.0);
    let is_within_reach = !viewer.hides_hud && !attention.is_taken();
    for event in events.read() {
        match event {
            WindowEvent::CursorMoved(moved) => {
                pointer.at_px = Some(moved.position / scale.0 - corner_px);
            }
            WindowEvent::CursorLeft(_) if !pointer.is_scrubbing => pointer.at_px = None,
            WindowEvent::MouseButtonInput(input) if input.button == MouseButton::Left => {
                let is_down = input.state.is_pressed() && is_within_reach;
                let press = pointer.at_px.filter(|_| is_down);
                pointer.is_on_card = press.is_some_and(timeline::is_on_card);
                pointer.is_scrubbing = press.is_some_and(timeline::is_on_track);
                orders.write_batch(press.and_then(timeline::button_at));
            }
            _ => continue,
        }
        if let Some(at_px) = pointer.at_px.filter(|_| pointer.is_scrubbing) {
            orders.write(Order::Move(Motion::Seek(timeline::share_at(at_px))));
        }
    }
}

/// A drag anywhere else turns the camera.
pub(super) fn steady_camera(pointer: Res<Pointer>, mut fly: ResMut<FlyInput>) {
    if pointer.is_on_card {
        fly.turn_rad = Vec2::ZERO;
    }
}
