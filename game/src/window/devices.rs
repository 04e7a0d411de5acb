//! Which keys and buttons do what. Keys go by their place, so WASD is ZQSD on a French keyboard.

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;

use super::Options;

const DEFAULT_DEAD_ZONE_PERCENT: u8 = 12;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Action {
    Forward,
    Back,
    Left,
    Right,
    Handbrake,
    Reset,
    PreviousCar,
    NextCar,
    Fly,
    Rise,
    Sink,
    Hurry,
    TakeSeat,
    Help,
    Stats,
    NextDebugView,
    Mute,
    Fullscreen,
    Quit,
}

impl Action {
    fn bindings(self) -> (&'static [KeyCode], Option<GamepadButton>) {
        use {GamepadButton as Pad, KeyCode as Key};
        match self {
            Self::Forward => (&[Key::KeyW, Key::ArrowUp], Some(Pad::RightTrigger2)),
            Self::Back => (&[Key::KeyS, Key::ArrowDown], Some(Pad::LeftTrigger2)),
            Self::Left => (&[Key::KeyA, Key::ArrowLeft], Some(Pad::DPadLeft)),
            Self::Right => (&[Key::KeyD, Key::ArrowRight], Some(Pad::DPadRight)),
            Self::Handbrake => (&[Key::Space], Some(Pad::South)),
            Self::Reset => (&[Key::KeyR], Some(Pad::North)),
            Self::PreviousCar => (&[Key::KeyA, Key::ArrowLeft], Some(Pad::LeftTrigger)),
            Self::NextCar => (&[Key::KeyD, Key::ArrowRight], Some(Pad::RightTrigger)),
            Self::Fly => (&[Key::KeyF], Some(Pad::West)),
            Self::Rise => (&[Key::KeyE], Some(Pad::RightTrigger)),
            Self::Sink => (&[Key::KeyQ], Some(Pad::LeftTrigger)),
            Self::Hurry => (&[Key::ShiftLeft, Key::ShiftRight], Some(Pad::South)),
            Self::TakeSeat => (&[Key::Enter, Key::NumpadEnter], Some(Pad::North)),
            Self::Help => (&[Key::F1], Some(Pad::Select)),
            Self::Stats => (&[Key::F3], None),
            Self::NextDebugView => (&[Key::F4], None),
            Self::Mute => (&[Key::KeyM], None),
            Self::Fullscreen => (&[Key::F11], None),
            Self::Quit => (&[Key::Escape], Some(Pad::Start)),
        }
    }
}

/// The keyboard and every gamepad, read as one.
#[derive(SystemParam)]
pub(super) struct Devices<'w, 's> {
    keys: Res<'w, ButtonInput<KeyCode>>,
    pads: Query<'w, 's, &'static Gamepad>,
    options: Res<'w, Options>,
}

impl Devices<'_, '_> {
    pub(super) fn has_gamepad(&self) -> bool {
        !self.pads.is_empty()
    }

    /// Whether it went down since the last drawn frame.
    pub(super) fn pressed(&self, action: Action) -> bool {
        let (keys, button) = action.bindings();
        self.keys.any_just_pressed(keys.iter().copied())
            || self.pads.iter().any(|pad| pad.any_just_pressed(button))
    }

    /// From 0 to 1. A tap that began and ended between two drawn frames still counts.
    pub(super) fn amount(&self, action: Action) -> f32 {
        let (keys, button) = action.bindings();
        let key_down = keys
            .iter()
            .any(|&key| self.keys.pressed(key) || self.keys.just_pressed(key));
        let pushes = self.pads.iter().filter_map(|pad| {
            let button = button?;
            let is_trigger = matches!(
                button,
                GamepadButton::LeftTrigger2 | GamepadButton::RightTrigger2
            );
            if is_trigger {
                pad.get(button)
            } else {
                Some(f32::from(pad.pressed(button) || pad.just_pressed(button)))
            }
        });
        pushes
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

    pub(super) fn left_stick(&self) -> Vec2 {
        self.stick(Gamepad::left_stick)
    }

    pub(super) fn right_stick(&self) -> Vec2 {
        self.stick(Gamepad::right_stick)
    }

    fn stick(&self, read: fn(&Gamepad) -> Vec2) -> Vec2 {
        self.pads
            .iter()
            .map(|pad| read(pad).map(|axis| self.past_dead_zone(axis)))
            .sum()
    }

    /// Zero inside the dead zone, and from there smoothly up to 1.
    fn past_dead_zone(&self, value: f32) -> f32 {
        let dead_zone =
            f32::from(self.options.dead_zone.unwrap_or(DEFAULT_DEAD_ZONE_PERCENT)) / 100.0;
        ((value.abs() - dead_zone) / (1.0 - dead_zone))
            .clamp(0.0, 1.0)
            .copysign(value)
    }
}
