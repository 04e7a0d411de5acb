//! The viewer's keys and buttons.

use bevy::input::keyboard::KeyboardInput;
use bevy::prelude::*;

use super::playhead::Motion::*;
use super::{Order, Viewer};
use crate::window::settings::{Action, Bindings, Input, Settings};
use crate::window::ui::Attention;
use crate::window::watching::{Manner, Watching};

const ALWAYS: &[Action] = {
    use Action::*;
    &[LookBack, Camera, Scores, Help, Mute, Fly]
};
const FOLLOWING: &[Action] = &[Action::PreviousCar, Action::NextCar, Action::FollowAction];
const FLYING: &[Action] = {
    use Action::*;
    &[Forward, Back, Left, Right, Rise, Sink, Hurry]
};

/// Keys are taken in the order in which they came, so that a slow window loses none.
pub(super) fn listen(
    mut keys: MessageReader<KeyboardInput>,
    pads: Query<&Gamepad>,
    (viewer, settings): (Res<Viewer>, Res<Settings>),
    (attention, watching): (Res<Attention>, Res<Watching>),
    mut orders: MessageWriter<Order>,
) {
    // The press that chose the replay is not for it.
    if attention.is_taken() {
        return keys.clear();
    }
    let manner = watching.manner;
    let pressed = keys.read().filter(|key| key.state.is_pressed());
    for key in pressed.filter(|key| is_free(key.key_code, &settings.keys, manner)) {
        orders.write_batch(of_key(key.key_code).filter(|&it| !key.repeat || repeats(it)));
    }
    let buttons = pads.iter().flat_map(Gamepad::get_just_pressed);
    let buttons = buttons.filter(|&&button| is_free(button, &settings.buttons, manner));
    let is_paused = viewer.playhead.is_paused();
    orders.write_batch(buttons.filter_map(|&button| of_button(button, is_paused)));
}

/// Whatever the player has bound to the camera stays the camera's.
fn is_free<T: Input>(input: T, bindings: &Bindings<T>, manner: Manner) -> bool {
    let camera = match manner {
        Manner::Flying => FLYING,
        _ => FOLLOWING,
    };
    !(ALWAYS.iter().chain(camera)).any(|&action| bindings.of(action).contains(&input))
}

fn repeats(order: Order) -> bool {
    matches!(order, Order::Move(Step(_) | Skip(_)))
}

fn of_key(key: KeyCode) -> Option<Order> {
    use KeyCode::*;
    Some(Order::Move(match key {
        Space | KeyK => TogglePause,
        KeyR => Reverse,
        Comma => Step(-1),
        Period => Step(1),
        Minus | NumpadSubtract | ArrowDown => Slower,
        Equal | NumpadAdd | ArrowUp => Faster,
        KeyJ | ArrowLeft => Skip(-1),
        KeyL | ArrowRight => Skip(1),
        Home => Seek(0.0),
        End => Seek(1.0),
        PageUp | BracketLeft => return Some(Order::PreviousMark),
        PageDown | BracketRight => return Some(Order::NextMark),
        KeyH => return Some(Order::ToggleHud),
        KeyP => return Some(Order::SavePicture),
        _ => return None,
    }))
}

fn of_button(button: GamepadButton, is_paused: bool) -> Option<Order> {
    use GamepadButton::*;
    let sideways = if is_paused { Step } else { Skip };
    Some(Order::Move(match button {
        North => TogglePause,
        South => Reverse,
        LeftTrigger2 => Slower,
        RightTrigger2 => Faster,
        DPadLeft => sideways(-1),
        DPadRight => sideways(1),
        DPadDown => return Some(Order::NextMark),
        _ => return None,
    }))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_arrows_skip_unless_they_fly_the_camera() {
        let keys = Bindings::default();
        assert!(is_free(KeyCode::ArrowLeft, &keys, Manner::Following));
        assert!(!is_free(KeyCode::ArrowLeft, &keys, Manner::Flying));
        assert!(is_free(KeyCode::Space, &keys, Manner::Flying));
    }
}
