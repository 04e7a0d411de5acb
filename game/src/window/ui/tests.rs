//! One small page, worked by each kind of device.

use super::*;
use crate::window::style;

const ROW: Vec2 = Vec2::new(400.0, 40.0);

#[derive(Default)]
struct Desk {
    ui: Ui,
    name: String,
    volume: u8,
    is_on: bool,
    starts: u32,
}

impl Desk {
    fn new() -> Self {
        let mut desk = Self::default();
        desk.frame();
        desk
    }

    /// Lays the widgets out in one column, as wide as a row.
    fn frame(&mut self) {
        self.ui.group(style::column(0.0), |ui| {
            ui.field(
                Field {
                    label: "Name",
                    max_chars: 4,
                    ..default()
                },
                &mut self.name,
            );
            ui.slider("Volume", &mut self.volume, 0..=100, (5, "%"));
            ui.switch("Switch", &mut self.is_on);
            self.starts += u32::from(ui.primary("Start"));
        });
        self.ui.page = None;
        self.ui.keyboard();
        self.ui.settle_focus();
        let spots = (0..).zip(self.ui.named.drain(..)).map(|(row, target)| {
            let corner = Vec2::Y * ROW.y * row as f32;
            Spot {
                target,
                area_px: Rect::from_corners(corner, corner + ROW),
            }
        });
        self.ui.spots = spots.collect();
    }

    fn press(&mut self, presses: impl IntoIterator<Item = Press>) {
        for press in presses {
            self.ui.gesture = self.ui.interpret(press);
            self.frame();
        }
    }
}

fn key(code: KeyCode) -> Press {
    Press::Key(code, None)
}

#[test]
fn a_keyboard_reaches_every_widget() {
    use KeyCode::*;
    let mut desk = Desk::new();
    desk.press(
        [
            Enter, ArrowUp, ArrowLeft, ArrowUp, ArrowRight, ArrowRight, ArrowUp,
        ]
        .map(key),
    );
    desk.press([Press::Paste("Zo\u{7}ë and more".into()), key(Backspace)]);
    assert_eq!(
        (desk.starts, desk.is_on, desk.volume, &*desk.name),
        (1, true, 10, "Zoë")
    );
    desk.press([ArrowUp, Enter].map(key));
    assert_eq!(
        desk.starts, 2,
        "the focus comes round from the top to the bottom"
    );
}

#[test]
fn a_gamepad_reaches_every_widget_and_spells_a_name() {
    use GamepadButton::*;
    let mut desk = Desk::new();
    desk.press([South, DPadUp, South, DPadUp, DPadRight].map(Press::Button));
    desk.press([Press::Push(Vec2::NEG_Y)]);
    desk.press([South, South, DPadDown, South, South, DPadDown, West, East].map(Press::Button));
    assert_eq!(
        (desk.starts, desk.is_on, desk.volume, &*desk.name),
        (1, true, 5, "12")
    );
    assert_eq!(desk.ui.focus.as_deref(), Some("Name"));
}

#[test]
fn a_click_acts_on_what_is_under_it() {
    let mut desk = Desk::new();
    let clicks = [
        (238.0, 60.0),
        (20.0, 60.0),
        (20.0, 100.0),
        (20.0, 140.0),
        (500.0, 140.0),
    ];
    desk.press(clicks.map(|at_px| Press::Click(at_px.into())));
    assert_eq!((desk.starts, desk.is_on, desk.volume), (1, true, 50));
}

#[test]
fn a_page_that_is_returned_to_keeps_its_focus() {
    let mut desk = Desk::new();
    desk.press([key(KeyCode::ArrowUp)]);
    desk.ui.turn_to(1);
    assert_eq!(desk.ui.focus, None);
    desk.ui.turn_to(0);
    assert_eq!(desk.ui.focus.as_deref(), Some("Switch"));
}

#[test]
fn a_worn_stick_does_not_move_the_focus() {
    let (mut presses, mut pad) = (Presses::default(), Gamepad::default());
    for (lean, expected) in [
        (0.05, None),
        (0.9, Some(Press::Push(Vec2::NEG_Y))),
        (0.9, None),
    ] {
        pad.analog_mut().set(GamepadAxis::LeftStickY, lean);
        presses.gamepads([&pad].into_iter(), default());
        assert_eq!(presses.next(), expected);
    }
}

#[test]
fn a_button_that_asks_counts_only_its_second_press() {
    let mut ui = Ui::default();
    ui.focus_on("Remove");
    let mut press = || {
        ui.gesture = Some(Gesture::Accept);
        ui.twice(Ui::button, "Remove")
    };
    assert_eq!([press(), press(), press()], [false, true, false]);
}

#[test]
fn done_on_the_screens_keyboard_sends_a_line_of_chat() {
    let (mut ui, mut text) = (Ui::default(), "gg".to_owned());
    let field = Field {
        label: "Chat",
        max_chars: 9,
        is_bare: true,
        ..default()
    };
    ui.focus_on("Chat");
    ui.start_spelling();
    ui.focus_on("key/Done");
    ui.gesture = Some(Gesture::Accept);
    assert!(!ui.field(field, &mut text));
    ui.keyboard();
    assert_eq!([(); 2].map(|()| ui.field(field, &mut text)), [true, false]);
}
