//! A line of text to fill in.

use bevy::prelude::*;

use super::focus::Kind;
use super::spelling::Spelling;
use super::widgets::{CONTROL_PX, ROW_PX};
use super::{Gesture, Ui};
use crate::window::element::Element;
use crate::window::style::{self, AMBER, INK, MUTED, WHITE};

/// A longer text may not fit its box, so only a few letters after the caret are shown.
const ROOMY_CHARS: usize = 28;
const CHARS_AHEAD: usize = 10;

#[derive(Clone, Copy, Default)]
pub(in crate::window) struct Field<'a> {
    pub label: &'a str,
    /// Shown while it is empty.
    pub hint: &'a str,
    pub max_chars: usize,
    /// Whether to show dots in place of the letters.
    pub is_secret: bool,
    /// Whether it has the whole row, with no label beside it.
    pub is_bare: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Edit {
    Type(String),
    EraseBack,
    EraseAhead,
    /// By this many letters, or as far as the text goes.
    Move(isize),
    SelectAll,
}

/// Of the field with the focus.
#[derive(Clone, Copy, Default)]
pub(super) struct Caret {
    chars_after: usize,
    selects_all: bool,
}

impl Caret {
    fn edit(&mut self, edit: &Edit, text: &mut String, max_chars: usize) {
        let mut letters: Vec<char> = text.chars().collect();
        self.chars_after = self.chars_after.min(letters.len());
        let at = letters.len() - self.chars_after;
        let had_all = std::mem::replace(&mut self.selects_all, *edit == Edit::SelectAll);
        let (gone, typed) = match edit {
            Edit::SelectAll => return self.chars_after = 0,
            Edit::Move(step) => {
                self.chars_after = letters
                    .len()
                    .saturating_sub(at.saturating_add_signed(*step));
                return;
            }
            Edit::Type(typed) => (at..at, typed.as_str()),
            Edit::EraseBack => (at.saturating_sub(1)..at, ""),
            Edit::EraseAhead => (at..letters.len().min(at + 1), ""),
        };
        let gone = if had_all { 0..letters.len() } else { gone };
        let room = max_chars.saturating_sub(letters.len() - gone.len());
        self.chars_after = letters.len() - gone.end;
        letters.splice(gone, typed.chars().filter(|it| !it.is_control()).take(room));
        *text = letters.into_iter().collect();
    }

    /// It fills its box while it fits. Once it is longer, the caret stays in view.
    fn line(self, text: &str, hint: &str, has_focus: bool) -> Element {
        let length = text.chars().count();
        let at = length.saturating_sub(self.chars_after);
        let ahead = if length > ROOMY_CHARS {
            CHARS_AHEAD
        } else {
            length
        };
        let before: String = text.chars().take(at).collect();
        let after: String = text.chars().skip(at).take(ahead).collect();
        let [ink, paper] = if self.selects_all {
            [INK, WHITE]
        } else {
            [WHITE, Color::NONE]
        };
        let caret = Element::default().size(2.0, 18.0);
        let line = style::row(0.0).rigid();
        line.with(|node| node.min_width = percent(100)).children([
            style::body(before, 16.0, ink).background(paper),
            caret.background(if has_focus { AMBER } else { Color::NONE }),
            style::body(after, 16.0, WHITE),
            style::body(
                if length == 0 { hint } else { "" },
                15.0,
                MUTED.with_alpha(0.35),
            ),
        ])
    }
}

impl Ui {
    /// Says whether Enter was pressed in it.
    pub(in crate::window) fn field(&mut self, field: Field, text: &mut String) -> bool {
        let widget = self.name(field.label, Kind::Field);
        let is_mine = |spelling: &&mut Spelling| spelling.field == widget.target.id;
        let spelt = (self.spelling.as_mut().filter(is_mine)).and_then(|it| it.typed.take());
        match (&widget.gesture, &spelt) {
            // With no text to move through, the arrows move the focus.
            (Some(Gesture::Edit(Edit::Move(step @ (-1 | 1)))), _) if text.is_empty() => {
                self.push(Vec2::X * *step as f32);
            }
            (Some(Gesture::Edit(edit)), _) | (_, Some(edit)) => {
                self.caret.edit(edit, text, field.max_chars);
            }
            _ => {}
        }
        let shown = if field.is_secret {
            "•".repeat(text.chars().count())
        } else {
            text.clone()
        };
        let caret = if widget.has_focus {
            self.caret
        } else {
            default()
        };
        let line = caret.line(&shown, field.hint, widget.has_focus);
        if let Some(spelling) = self.spelling.as_mut().filter(is_mine) {
            spelling.shown = shown;
        }

        let window = style::clipped(line).grow().justify(JustifyContent::End);
        let well = style::row(0.0).height(28.0).pad(8.0, 0.0).round(4.0);
        let well = well.background(INK).child(window);
        self.add(if field.is_bare {
            let [background, ..] = widget.colours();
            let row = style::row(0.0).height(ROW_PX).pad(4.0, 0.0).round(5.0);
            row.background(background)
                .child(well.grow())
                .target(widget.target.clone())
        } else {
            widget.row(field.label).child(well.width(CONTROL_PX + 60.0))
        });
        // A form has a button to press next, but a line that stands alone has none.
        let is_spelt = widget.has_focus && std::mem::take(&mut self.has_spelt);
        widget.gesture == Some(Gesture::Accept) || (is_spelt && field.is_bare)
    }
}

#[cfg(test)]
mod tests {
    use super::Edit::*;
    use super::*;

    fn edited(text: &str, edits: &[Edit]) -> String {
        let (mut text, mut caret) = (text.to_owned(), Caret::default());
        edits.iter().for_each(|it| caret.edit(it, &mut text, 6));
        text
    }

    #[test]
    fn a_mistake_is_mended_where_it_is() {
        let typed = |text: &str| Type(text.into());
        assert_eq!(
            edited("Федор", &[Move(-1), Move(-2), EraseBack, typed("ё")]),
            "Фёдор"
        );
        assert_eq!(
            edited("xab", &[Move(isize::MIN), EraseBack, EraseAhead]),
            "ab"
        );
        assert_eq!(
            edited("ab", &[Move(-1), Move(isize::MAX), EraseAhead, typed("c")]),
            "abc"
        );
        assert_eq!(edited("abcd", &[Move(-2), typed("1\n234")]), "ab12cd");
        assert_eq!(
            edited("abcdef", &[Move(-2), SelectAll, typed("x"), typed("y")]),
            "xy"
        );
    }
}
