//! Keeps the keys, buttons and clicks that are meant for a menu in the order in which they came, so that
//! none is lost or misplaced however slowly the window draws.

use std::collections::VecDeque;
use std::time::Duration;

use bevy::input::keyboard::KeyboardInput;
use bevy::prelude::*;
use bevy::window::WindowEvent;

use super::Attention;

const MAX_WAITING: usize = 256;
/// A stick counts as pushed beyond this, which no worn one reaches by itself.
const STICK_PUSH: f32 = 0.6;
const FIRST_REPEAT: Duration = Duration::from_millis(400);
const REPEAT: Duration = Duration::from_millis(110);

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Press {
    /// With the text that it types.
    Key(KeyCode, Option<String>),
    Button(GamepadButton),
    Click(Vec2),
    Paste(String),
    SelectAll,
    /// Shift and Tab.
    BackTab,
    /// A stick, or a direction that is held down.
    Push(Vec2),
}

#[derive(Resource, Default)]
pub(in crate::window) struct Presses {
    waiting: VecDeque<Press>,
    pub moved_to_px: Option<Vec2>,
    pub is_mouse_down: bool,
    cursor_px: Vec2,
    modifiers: ButtonInput<KeyCode>,
    /// The way in which a gamepad is held, and when that next counts.
    held: Option<(Vec2, Duration)>,
}

impl Presses {
    /// Letters that were typed one after another come as one.
    pub(super) fn next(&mut self) -> Option<Press> {
        let mut press = self.waiting.pop_front()?;
        while let Press::Key(_, Some(text)) = &mut press
            && let Some(Press::Key(_, Some(more))) = self.waiting.front()
        {
            text.push_str(more);
            self.waiting.pop_front();
        }
        Some(press)
    }

    pub(super) fn add(&mut self, press: Press) {
        if self.waiting.len() < MAX_WAITING {
            self.waiting.push_back(press);
        }
    }

    /// A repeat never queues up, or the focus would run on after the player has let go.
    fn repeat(&mut self, press: Press) {
        if self.waiting.is_empty() {
            self.add(press);
        }
    }

    fn key(&mut self, input: &KeyboardInput, clipboard: &mut Clipboard) {
        use KeyCode::*;
        self.modifiers.clear();
        if !input.state.is_pressed() {
            return self.modifiers.release(input.key_code);
        }
        self.modifiers.press(input.key_code);
        let is_held = |keys: &[KeyCode]| self.modifiers.any_pressed(keys.iter().copied());
        // Windows reports AltGr, which types letters, as Ctrl with Alt.
        let is_command =
            is_held(&[ControlLeft, ControlRight, SuperLeft, SuperRight]) && !is_held(&[AltRight]);
        let text = input.text.as_deref();
        let text = text.filter(|text| !is_command && !text.contains(char::is_control));
        let press = match input.key_code {
            KeyV if is_command => match clipboard.fetch_text().poll_result() {
                Some(Ok(text)) => Press::Paste(text.trim().to_owned()),
                _ => return,
            },
            KeyA if is_command => Press::SelectAll,
            Tab if is_held(&[ShiftLeft, ShiftRight]) => Press::BackTab,
            key => Press::Key(key, text.map(str::to_owned)),
        };
        match input.key_code {
            _ if !input.repeat => self.add(press),
            Enter | NumpadEnter | Escape | Space => {}
            _ => self.repeat(press),
        }
    }

    pub(super) fn gamepads<'a>(&mut self, pads: impl Iterator<Item = &'a Gamepad>, now: Duration) {
        let (mut stick, mut cross) = (Vec2::ZERO, Vec2::ZERO);
        for pad in pads {
            pad.get_just_pressed()
                .for_each(|&button| self.add(Press::Button(button)));
            stick += pad.left_stick();
            cross += pad.dpad();
        }
        let lean = (stick + cross) * Vec2::new(1.0, -1.0);
        let way = if lean.x.abs() > lean.y.abs() {
            Vec2::X * lean.x.signum()
        } else {
            Vec2::Y * lean.y.signum()
        };
        self.held = match self.held {
            _ if lean.abs().max_element() < STICK_PUSH => None,
            Some((held, due)) if held == way && now < due => self.held,
            Some((held, _)) if held == way => {
                self.repeat(Press::Push(way));
                Some((way, now + REPEAT))
            }
            _ => {
                // The first press of the cross has come as a button.
                if cross == Vec2::ZERO {
                    self.add(Press::Push(way));
                }
                Some((way, now + FIRST_REPEAT))
            }
        };
    }
}

pub(super) fn gather(
    mut events: MessageReader<WindowEvent>,
    pads: Query<&Gamepad>,
    (attention, scale, time): (Res<Attention>, Res<UiScale>, Res<Time<Real>>),
    mut clipboard: ResMut<Clipboard>,
    mut presses: ResMut<Presses>,
) {
    for event in events.read() {
        match event {
            WindowEvent::CursorMoved(moved) => {
                presses.cursor_px = moved.position / scale.0;
                presses.moved_to_px = Some(presses.cursor_px);
            }
            WindowEvent::MouseButtonInput(input) if input.button == MouseButton::Left => {
                presses.is_mouse_down = input.state.is_pressed();
                if presses.is_mouse_down {
                    let at_px = presses.cursor_px;
                    presses.moved_to_px = None;
                    presses.add(Press::Click(at_px));
                }
            }
            WindowEvent::KeyboardInput(input) => presses.key(input, &mut clipboard),
            WindowEvent::KeyboardFocusLost(_) => presses.modifiers.reset_all(),
            _ => {}
        }
    }
    presses.gamepads(pads.iter(), time.elapsed());
    if !attention.is_taken() {
        presses.waiting.clear();
        presses.moved_to_px = None;
    }
}
