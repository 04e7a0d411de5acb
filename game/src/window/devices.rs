//! The keyboard and every gamepad, read as one through the player's bindings.

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use bevy::window::CursorOptions;

use super::Phase;
use super::settings::{Action, Input, Settings};
use super::ui::Attention;
use super::watching::{Manner, Watching};

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<LastUsed>()
        .add_systems(Update, note_last_used.in_set(Phase::Listen))
        .add_systems(Update, hide_pointer.in_set(Phase::Show));
}

/// It would only be in a driver's way.
fn hide_pointer(
    (attention, watching): (Res<Attention>, Res<Watching>),
    mut pointer: Single<&mut CursorOptions>,
) {
    let is_wanted = attention.is_taken() || watching.manner != Manner::Driving;
    if pointer.visible != is_wanted {
        pointer.visible = is_wanted;
    }
}

/// Decides whether hints name keys or buttons.
#[derive(Resource, Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum LastUsed {
    #[default]
    Keyboard,
    Gamepad,
}

fn note_last_used(
    keys: Res<ButtonInput<KeyCode>>,
    mouse: Res<ButtonInput<MouseButton>>,
    pads: Query<&Gamepad>,
    mut last_used: ResMut<LastUsed>,
) {
    if pads
        .iter()
        .any(|pad| pad.get_just_pressed().next().is_some())
    {
        *last_used = LastUsed::Gamepad;
    } else if keys.get_just_pressed().len() + mouse.get_just_pressed().len() > 0 {
        *last_used = LastUsed::Keyboard;
    }
}

/// Everything reads as at rest while a menu is open.
#[derive(SystemParam)]
pub(super) struct Devices<'w, 's> {
    keys: Res<'w, ButtonInput<KeyCode>>,
    pads: Query<'w, 's, &'static Gamepad>,
    settings: Res<'w, Settings>,
    attention: Res<'w, Attention>,
    last_used: Res<'w, LastUsed>,
}

impl Devices<'_, '_> {
    pub(super) fn has_gamepad(&self) -> bool {
        *self.last_used == LastUsed::Gamepad
    }

    /// The name of each key or button that does it, on the device in use.
    pub(super) fn labels(&self, action: Action) -> Vec<String> {
        if self.has_gamepad() {
            (self.settings.buttons.of(action).iter())
                .map(|it| it.label())
                .collect()
        } else {
            (self.settings.keys.of(action).iter())
                .map(|it| it.label())
                .collect()
        }
    }

    pub(super) fn label(&self, action: Action) -> Option<String> {
        self.labels(action).into_iter().next()
    }

    fn bindings(&self, action: Action) -> (&[KeyCode], &[GamepadButton]) {
        if self.attention.is_taken() {
            return (&[], &[]);
        }
        (
            self.settings.keys.of(action),
            self.settings.buttons.of(action),
        )
    }

    /// Whether it went down since the last drawn frame.
    pub(super) fn pressed(&self, action: Action) -> bool {
        let (keys, buttons) = self.bindings(action);
        self.any_pressed(keys, buttons)
    }

    pub(super) fn asks_for_menu(&self) -> bool {
        !self.attention.is_taken() && self.any_pressed(&[KeyCode::Escape], &[GamepadButton::Start])
    }

    fn any_pressed(&self, keys: &[KeyCode], buttons: &[GamepadButton]) -> bool {
        self.keys.any_just_pressed(keys.iter().copied())
            || (self.pads.iter()).any(|pad| pad.any_just_pressed(buttons.iter().copied()))
    }

    /// From 0 to 1. A tap that began and ended between two drawn frames still counts.
    pub(super) fn amount(&self, action: Action) -> f32 {
        let (keys, buttons) = self.bindings(action);
        let key_down = keys
            .iter()
            .any(|&key| self.keys.pressed(key) || self.keys.just_pressed(key));
        let push = |pad: &Gamepad, button| match button {
            GamepadButton::LeftTrigger2 | GamepadButton::RightTrigger2 => {
                pad.get(button).unwrap_or(0.0)
            }
            _ => f32::from(pad.pressed(button) || pad.just_pressed(button)),
        };
        (self.pads.iter())
            .flat_map(|pad| buttons.iter().map(move |&button| push(pad, button)))
            .map(|push| self.past_dead_zone(push))
            .fold(f32::from(key_down), f32::max)
    }

    pub(super) fn held(&self, action: Action) -> bool {
        self.amount(action) > 0.0
    }

    /// From -1 to 1.
    pub(super) fn axis(&self, negative: Action, positive: Action) -> f32 {
        self.amount(positive) - self.amount(negative)
    }

    /// The left stick from side to side, along the player's response curve.
    pub(super) fn steering_stick(&self) -> f32 {
        let stick = self.left_stick().x;
        let curve = 3.0 - 2.0 * self.settings.gamepad.response.share();
        stick.abs().powf(curve).copysign(stick)
    }

    pub(super) fn left_stick(&self) -> Vec2 {
        self.stick(Gamepad::left_stick)
    }

    pub(super) fn right_stick(&self) -> Vec2 {
        self.stick(Gamepad::right_stick)
    }

    fn stick(&self, read: fn(&Gamepad) -> Vec2) -> Vec2 {
        let pads = self.pads.iter().filter(|_| !self.attention.is_taken());
        pads.map(|pad| read(pad).map(|axis| self.past_dead_zone(axis)))
            .sum()
    }

    /// Zero inside the dead zone, and from there smoothly up to 1.
    fn past_dead_zone(&self, value: f32) -> f32 {
        let dead_zone = self.settings.gamepad.dead_zone.share();
        ((value.abs() - dead_zone) / (1.0 - dead_zone))
            .clamp(0.0, 1.0)
            .copysign(value)
    }
}
