//! A keyboard on the screen, for typing with a gamepad.

use bevy::prelude::*;

use super::focus::Kind;
use super::{Edit, Ui};
use crate::window::element::Element;
use crate::window::style::{self, INK, WHITE};

const ROWS: [&str; 4] = ["1234567890", "qwertyuiop", "asdfghjkl:", "zxcvbnm.-/"];
const SHIFTED_ROWS: [&str; 4] = ["!?@#$%&*+=", "QWERTYUIOP", "ASDFGHJKL'", "ZXCVBNM,_;"];
const KEY_PX: f32 = 44.0;
const GAP_PX: f32 = 4.0;

pub(super) struct Spelling {
    pub field: String,
    /// What the field showed last, as the keyboard may cover it.
    pub shown: String,
    /// A key that was pressed after the field had its turn.
    pub typed: Option<Edit>,
    is_shifted: bool,
}

impl Ui {
    pub(super) fn start_spelling(&mut self) {
        self.spelling = self.focus.take().map(|field| Spelling {
            field,
            shown: String::new(),
            typed: None,
            is_shifted: false,
        });
    }

    /// Whether the keyboard was there to put away.
    pub(super) fn stop_spelling(&mut self) -> bool {
        let Some(spelling) = self.spelling.take() else {
            return false;
        };
        self.focus = Some(spelling.field);
        true
    }

    /// The keyboard, if it is out. Its keys take the place of the page's widgets.
    pub(super) fn keyboard(&mut self) -> Option<Element> {
        let spelling = self.spelling.as_ref()?;
        let (shown, is_shifted) = (spelling.shown.clone(), spelling.is_shifted);
        let fields = std::mem::take(&mut self.named);
        let (mut typed, mut shifts, mut is_done) = (None, false, false);
        let card = style::card(style::column(GAP_PX), [16.0, 16.0]).background(INK);
        self.group(card, |ui| {
            let line = style::body(shown + "▏", 20.0, WHITE);
            ui.add(style::cell(10.0 * KEY_PX, JustifyContent::Start, line).height(KEY_PX));
            for letters in if is_shifted { SHIFTED_ROWS } else { ROWS } {
                ui.group(style::row(GAP_PX), |ui| {
                    for letter in letters.chars().map(String::from) {
                        if ui.key(&letter, 1.0) {
                            typed = Some(Edit::Type(letter));
                        }
                    }
                });
            }
            ui.group(style::row(GAP_PX), |ui| {
                shifts = ui.key("Shift", 2.0);
                if ui.key("Space", 4.0) {
                    typed = Some(Edit::Type(" ".into()));
                }
                if ui.key("Erase", 2.0) {
                    typed = Some(Edit::EraseBack);
                }
                is_done = ui.key("Done", 2.0);
            });
        });
        let spelling = self.spelling.as_mut()?;
        spelling.is_shifted ^= shifts;
        spelling.typed = typed;
        let keyboard = self.page.take()?;
        if is_done {
            self.stop_spelling();
            self.has_spelt = true;
            self.named = fields;
            return None;
        }
        let shade = style::everywhere(style::centred(0.0)).background(style::SMOKE);
        Some(shade.justify(JustifyContent::Center).child(keyboard))
    }

    fn key(&mut self, label: &str, keys_wide: f32) -> bool {
        let width_px = keys_wide * (KEY_PX + GAP_PX) - GAP_PX;
        let shape = style::row(0.0).size(width_px, KEY_PX);
        self.keyed("key", |ui| ui.plate(shape, label, 18.0, Kind::Button))
    }
}
