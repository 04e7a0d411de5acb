//! Which keys and buttons do what. Keys go by their place, so WASD is ZQSD on a French keyboard.

use std::collections::BTreeMap;

use bevy::prelude::*;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Deserializer, Serialize};

/// The names are those of the settings file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(in crate::window) enum Action {
    Forward,
    Back,
    Left,
    Right,
    Handbrake,
    Reset,
    LookBack,
    Camera,
    Scores,
    Chat,
    Help,
    Mute,
    PreviousCar,
    NextCar,
    #[expect(clippy::enum_variant_names, reason = "the action is that of the match")]
    FollowAction,
    Fly,
    Rise,
    Sink,
    Hurry,
    TakeSeat,
}

/// When an action applies. Two that never apply together may share a key.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Role {
    Driving,
    Following,
    Flying,
    Always,
}

type Row = (
    Action,
    Role,
    &'static str,
    &'static [KeyCode],
    &'static [GamepadButton],
);

/// In the order of [`Action`].
#[rustfmt::skip]
const DEFAULTS: [Row; 20] = {
    use {Action::*, GamepadButton as Pad, KeyCode as Key, Role::*};
    [
        (Forward, Driving, "Accelerate", &[Key::KeyW, Key::ArrowUp], &[Pad::RightTrigger2]),
        (Back, Driving, "Brake, reverse", &[Key::KeyS, Key::ArrowDown], &[Pad::LeftTrigger2]),
        (Left, Driving, "Steer left", &[Key::KeyA, Key::ArrowLeft], &[Pad::DPadLeft]),
        (Right, Driving, "Steer right", &[Key::KeyD, Key::ArrowRight], &[Pad::DPadRight]),
        (Handbrake, Driving, "Handbrake", &[Key::Space], &[Pad::South]),
        (Reset, Driving, "Reset when stuck", &[Key::KeyR], &[Pad::North]),
        (LookBack, Always, "Look back", &[Key::KeyB], &[Pad::East]),
        (Camera, Always, "Camera", &[Key::KeyC], &[Pad::RightThumb]),
        (Scores, Always, "All scores", &[Key::Tab], &[Pad::DPadUp]),
        (Chat, Always, "Chat", &[Key::KeyT], &[Pad::DPadDown]),
        (Help, Always, "Controls", &[Key::F1], &[Pad::Select]),
        (Mute, Always, "Sound off or on", &[Key::KeyM], &[]),
        (PreviousCar, Following, "Previous car", &[Key::KeyA], &[Pad::LeftTrigger]),
        (NextCar, Following, "Next car", &[Key::KeyD], &[Pad::RightTrigger]),
        (FollowAction, Following, "Follow the action", &[Key::KeyV], &[Pad::LeftThumb]),
        (Fly, Always, "Fly, or follow", &[Key::KeyF], &[Pad::West]),
        (Rise, Flying, "Fly up", &[Key::KeyE], &[Pad::RightTrigger]),
        (Sink, Flying, "Fly down", &[Key::KeyQ], &[Pad::LeftTrigger]),
        (Hurry, Flying, "Fly faster", &[Key::ShiftLeft, Key::ShiftRight], &[Pad::South]),
        (TakeSeat, Following, "Take a free seat", &[Key::Enter], &[Pad::North]),
    ]
};

impl Action {
    pub(in crate::window) fn all() -> impl Iterator<Item = Self> {
        DEFAULTS.iter().map(|row| row.0)
    }

    fn role(self) -> Role {
        DEFAULTS[self as usize].1
    }

    pub(in crate::window) fn label(self) -> &'static str {
        DEFAULTS[self as usize].2
    }

    fn applies_with(self, other: Self) -> bool {
        let roles = [self.role(), other.role()];
        roles[0] == roles[1] || roles.contains(&Role::Always) || (self.flies() && other.flies())
    }

    /// The keys that drive a car also move the free camera.
    fn flies(self) -> bool {
        self.role() == Role::Flying
            || matches!(self, Self::Forward | Self::Back | Self::Left | Self::Right)
    }
}

/// A key or a button.
pub(in crate::window) trait Input:
    Copy + PartialEq + Serialize + DeserializeOwned + 'static
{
    /// How many one action may have.
    const SLOTS: usize;

    fn usual(action: Action) -> &'static [Self];

    /// Whether it has a fixed job, or no name to be saved under.
    fn is_reserved(self) -> bool;

    fn label(self) -> String;
}

impl Input for KeyCode {
    const SLOTS: usize = 2;

    fn usual(action: Action) -> &'static [Self] {
        DEFAULTS[action as usize].3
    }

    fn is_reserved(self) -> bool {
        matches!(
            self,
            Self::Escape | Self::F3 | Self::F4 | Self::F11 | Self::Unidentified(_)
        )
    }

    fn label(self) -> String {
        match self {
            Self::ArrowUp => "↑".into(),
            Self::ArrowDown => "↓".into(),
            Self::ArrowLeft => "←".into(),
            Self::ArrowRight => "→".into(),
            Self::ShiftLeft => "Shift".into(),
            Self::ControlLeft => "Ctrl".into(),
            Self::AltLeft => "Alt".into(),
            key => {
                let name = format!("{key:?}");
                name.trim_start_matches("Key")
                    .trim_start_matches("Digit")
                    .to_owned()
            }
        }
    }
}

impl Input for GamepadButton {
    const SLOTS: usize = 1;

    fn usual(action: Action) -> &'static [Self] {
        DEFAULTS[action as usize].4
    }

    fn is_reserved(self) -> bool {
        self == Self::Start
    }

    fn label(self) -> String {
        let name = match self {
            Self::South => "A",
            Self::East => "B",
            Self::West => "X",
            Self::North => "Y",
            Self::LeftTrigger => "LB",
            Self::RightTrigger => "RB",
            Self::LeftTrigger2 => "LT",
            Self::RightTrigger2 => "RT",
            Self::LeftThumb => "LS",
            Self::RightThumb => "RS",
            Self::DPadUp => "✚ ↑",
            Self::DPadDown => "✚ ↓",
            Self::DPadLeft => "✚ ←",
            Self::DPadRight => "✚ →",
            button => return format!("{button:?}"),
        };
        name.to_owned()
    }
}

/// It has every action.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub(in crate::window) struct Bindings<T>(BTreeMap<Action, Vec<T>>);

impl<T: Input> Default for Bindings<T> {
    fn default() -> Self {
        Self(
            Action::all()
                .map(|it| (it, T::usual(it).to_vec()))
                .collect(),
        )
    }
}

impl<'de, T: Input> Deserialize<'de> for Bindings<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let named = BTreeMap::<Action, Vec<T>>::deserialize(deserializer)?;
        if let Some((action, _)) = named.iter().find(|(_, inputs)| inputs.len() > T::SLOTS) {
            let message = format!("\"{}\" can have {} at most", action.label(), T::SLOTS);
            return Err(serde::de::Error::custom(message));
        }
        let mut bindings = Self::default();
        bindings.0.extend(named);
        Ok(bindings)
    }
}

impl<T: Input> Bindings<T> {
    pub(in crate::window) fn of(&self, action: Action) -> &[T] {
        &self.0[&action]
    }

    /// Takes the input from any action that would be set off with this one. Binding an input to the slot
    /// that it has empties the slot.
    pub(in crate::window) fn bind(&mut self, action: Action, slot: usize, input: T) {
        if input.is_reserved() {
            return;
        }
        let replaced = self.of(action).get(slot).copied();
        for (&other, inputs) in &mut self.0 {
            if other.applies_with(action) {
                inputs.retain(|&it| it != input && (other != action || Some(it) != replaced));
            }
            if other == action && replaced != Some(input) {
                inputs.insert(slot.min(inputs.len()), input);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_defaults_are_in_order_and_never_clash() {
        for (index, action) in Action::all().enumerate() {
            assert_eq!(action as usize, index);
            for other in Action::all()
                .take(index)
                .filter(|it| it.applies_with(action))
            {
                let (ours, theirs) = (DEFAULTS[index], DEFAULTS[other as usize]);
                assert!(
                    !ours.3.iter().any(|key| theirs.3.contains(key)),
                    "{action:?}"
                );
                assert!(
                    !ours.4.iter().any(|pad| theirs.4.contains(pad)),
                    "{action:?}"
                );
            }
        }
    }

    #[test]
    fn one_key_never_flies_two_ways() {
        let mut keys = Bindings::<KeyCode>::default();
        keys.bind(Action::Left, 0, KeyCode::KeyQ);
        assert!(keys.of(Action::Sink).is_empty());
    }

    #[test]
    fn a_key_moves_to_its_new_action_and_keeps_its_job_in_another_role() {
        let mut keys = Bindings::<KeyCode>::default();
        keys.bind(Action::Forward, 0, KeyCode::KeyA);
        assert_eq!(keys.of(Action::Forward), [KeyCode::KeyA, KeyCode::ArrowUp]);
        assert_eq!(keys.of(Action::Left), [KeyCode::ArrowLeft]);
        assert_eq!(keys.of(Action::PreviousCar), [KeyCode::KeyA]);
        keys.bind(Action::Forward, 1, KeyCode::ArrowUp);
        keys.bind(Action::Forward, 1, KeyCode::F11);
        assert_eq!(keys.of(Action::Forward), [KeyCode::KeyA]);
    }
}
