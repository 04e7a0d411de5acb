//! Buttons, choices, sliders and tabs.

use std::ops::RangeInclusive;

use bevy::prelude::*;

use super::focus::Kind;
use super::{Gesture, Ui, Widget};
use crate::window::element::Element;
use crate::window::style::{self, AMBER, INK, MUTED, RED, SLATE, TRACK, WHITE};

pub(super) const ROW_PX: f32 = 36.0;
const TEXT_PX: f32 = 17.0;
const PADDING_PX: f32 = 14.0;
/// The right part of a row, which holds its value.
pub(super) const CONTROL_PX: f32 = 220.0;
/// The part of that in which a slider shows its figure.
const FIGURE_PX: f32 = 76.0;
pub(in crate::window) const BINDING_PX: f32 = 124.0;

/// What a widget that waits for a key or a button was given.
pub(in crate::window) enum Entry {
    Key(KeyCode),
    Button(GamepadButton),
}

impl Widget {
    /// Background, strong ink and faint ink.
    pub(super) fn colours(&self) -> [Color; 3] {
        if self.has_focus {
            [AMBER, INK, INK]
        } else {
            [SLATE, WHITE, MUTED]
        }
    }

    pub(super) fn row(&self, label: &str) -> Element {
        let [background, _, faint] = self.colours();
        labelled(label, background, faint).target(self.target.clone())
    }
}

fn labelled(label: &str, background: Color, ink: Color) -> Element {
    let row = style::row(0.0).height(ROW_PX).pad(PADDING_PX, 0.0);
    let label = style::clipped(style::body(label, TEXT_PX, ink)).grow();
    row.round(5.0).background(background).child(label)
}

impl Ui {
    /// A button of the caller's own design, which is given its strong and its faint ink.
    pub(in crate::window) fn pressable(
        &mut self,
        id: &str,
        design: impl FnOnce(Color, Color) -> Element,
    ) -> bool {
        let widget = self.name(id, Kind::Button);
        let [background, strong, faint] = widget.colours();
        let element = design(strong, faint).round(5.0).background(background);
        self.add(element.target(widget.target.clone()));
        widget.is_pressed()
    }

    /// A line of a main menu, and what it is for.
    pub(in crate::window) fn headline(&mut self, label: &str, purpose: &str) -> bool {
        let widget = self.name(label, Kind::Button);
        let mut row = style::row(16.0).height(52.0).pad(18.0, 0.0).round(6.0);
        row = if widget.has_focus {
            row.background(AMBER).children([
                style::display(label, 31.0, INK),
                style::spacer(),
                style::body(purpose, 14.0, INK),
            ])
        } else {
            row.child(style::display(label, 31.0, WHITE))
        };
        self.add(row.target(widget.target.clone()));
        widget.is_pressed()
    }

    pub(in crate::window) fn button(&mut self, label: &str) -> bool {
        let shape = style::row(0.0).height(42.0).pad(20.0, 0.0);
        self.plate(shape, label, 18.0, Kind::Button)
    }

    /// The button that most players come to a page for.
    pub(in crate::window) fn primary(&mut self, label: &str) -> bool {
        let shape = style::row(0.0).height(42.0).pad(34.0, 0.0);
        self.plate(shape.border(2.0, AMBER), label, 21.0, Kind::Primary)
    }

    /// A button that fits in a row of a table.
    pub(in crate::window) fn small_button(&mut self, label: &str) -> bool {
        let shape = style::row(0.0).height(24.0).pad(8.0, 0.0);
        self.plate(shape.border(1.0, TRACK), label, 13.0, Kind::Button)
    }

    /// For a `button` whose work cannot be undone: it asks at the first press, and counts only the second.
    pub(in crate::window) fn twice(
        &mut self,
        button: fn(&mut Self, &str) -> bool,
        label: &str,
    ) -> bool {
        let id = self.id(label);
        let has_asked = self.asking.as_ref() == Some(&id);
        let is_pressed = button(self, label);
        if is_pressed {
            self.asking = (!has_asked).then_some(id);
        }
        is_pressed && has_asked
    }

    pub(super) fn plate(&mut self, shape: Element, label: &str, size_px: f32, kind: Kind) -> bool {
        let widget = self.name(label, kind);
        let is_asking = self.asking.as_ref() == Some(&widget.target.id);
        // The label keeps the button's size, so that a second click finds it where it was.
        let [background, ink, _] = if is_asking {
            [RED, Color::NONE, Color::NONE]
        } else {
            widget.colours()
        };
        let question = is_asking.then(|| {
            let cover = style::everywhere(style::row(0.0)).justify(JustifyContent::Center);
            cover.child(style::body("Sure?", size_px, INK))
        });
        let text = match kind {
            Kind::Primary => style::display(label, size_px, ink),
            _ => style::body(label, size_px, ink),
        };
        let plate = shape.round(5.0).background(background).child(text);
        let plate = plate
            .justify(JustifyContent::Center)
            .rigid()
            .children(question);
        self.add(plate.target(widget.target.clone()));
        widget.is_pressed()
    }

    /// A row that shows a value and cannot be changed.
    pub(in crate::window) fn fact(&mut self, label: &str, value: &str) {
        let value = style::body(value, TEXT_PX, WHITE);
        let value = style::cell(CONTROL_PX, JustifyContent::Center, value);
        self.add(labelled(label, SLATE.with_alpha(0.6), MUTED).child(value));
    }

    /// A row that shows a value, and leads to the page on which it is changed.
    pub(in crate::window) fn link(&mut self, label: &str, value: &str) -> bool {
        let widget = self.name(label, Kind::Button);
        let value = style::body(format!("{value} …"), TEXT_PX, widget.colours()[1]);
        self.add(
            widget
                .row(label)
                .child(style::cell(CONTROL_PX, JustifyContent::Center, value)),
        );
        widget.is_pressed()
    }

    /// Steps through `options`, and says whether it did. A value that is not among them is shown until then.
    pub(in crate::window) fn choice<T: PartialEq>(
        &mut self,
        label: &str,
        value: &mut T,
        options: impl IntoIterator<Item = T>,
        name: impl Fn(&T) -> String,
    ) -> bool {
        let widget = self.name(label, Kind::Choice);
        let left_arrow = PADDING_PX + 0.7 * CONTROL_PX..PADDING_PX + 1.1 * CONTROL_PX;
        let step = match widget.gesture {
            Some(Gesture::Adjust(step)) => step,
            Some(Gesture::Click(from_right_px)) if left_arrow.contains(&from_right_px) => -1,
            _ => widget.is_pressed().into(),
        };
        let has_stepped = step != 0 && step_through(value, options, step);
        let [_, strong, faint] = widget.colours();
        let shown = style::body(name(value), TEXT_PX, strong);
        let control = style::row(0.0).width(CONTROL_PX).children([
            style::body("◀", 13.0, faint),
            style::clipped(shown).grow().justify(JustifyContent::Center),
            style::body("▶", 13.0, faint),
        ]);
        self.add(widget.row(label).child(control));
        has_stepped
    }

    pub(in crate::window) fn switch(&mut self, label: &str, is_on: &mut bool) -> bool {
        let name = |&is_on: &bool| if is_on { "On" } else { "Off" }.to_owned();
        self.choice(label, is_on, [false, true], name)
    }

    pub(in crate::window) fn slider(
        &mut self,
        label: &str,
        value: &mut u8,
        range: RangeInclusive<u8>,
        (step, unit): (u8, &str),
    ) {
        const TRACK_PX: f32 = CONTROL_PX - FIGURE_PX;
        let widget = self.name(label, Kind::Slider);
        let (least, most, step) = (
            f32::from(*range.start()),
            f32::from(*range.end()),
            f32::from(step),
        );
        let along = |from_right_px: f32| {
            let share = (PADDING_PX + CONTROL_PX - from_right_px) / TRACK_PX;
            (least.lerp(most, share) / step).round() * step
        };
        let wanted = match widget.gesture {
            Some(Gesture::Adjust(steps)) => f32::from(*value) + step * steps as f32,
            Some(Gesture::Drag(at_px)) => along(at_px),
            Some(Gesture::Click(at_px)) if at_px < 2.0 * PADDING_PX + CONTROL_PX => along(at_px),
            _ => f32::from(*value),
        };
        let wanted = wanted.clamp(least, most);
        *value = wanted as u8;

        let [_, ink, _] = widget.colours();
        let (lit, unlit) = if widget.has_focus {
            (INK, INK.with_alpha(0.5))
        } else {
            (AMBER, TRACK)
        };
        let share = (wanted - least) / (most - least);
        let knob = Element::default()
            .size(14.0, 14.0)
            .round(7.0)
            .background(lit);
        let track = style::bar(Vec2::new(TRACK_PX, 6.0), (100.0 * share) as u8, lit)
            .background(unlit)
            .child(knob.at(Vec2::new(share * TRACK_PX - 7.0, -4.0)));
        let figure = style::body(format!("{value}{unit}"), TEXT_PX, ink);
        let figure = style::cell(FIGURE_PX, JustifyContent::End, figure);
        self.add(widget.row(label).children([track, figure]));
    }

    /// A row of tabs, which the shoulder buttons and the page keys step through.
    pub(in crate::window) fn tabs<T: Copy + PartialEq>(
        &mut self,
        open: &mut T,
        tabs: &[(T, &str)],
    ) {
        if let Some(Gesture::Turn(step)) = self.gesture {
            step_through(open, tabs.iter().map(|&(tab, _)| tab), step);
            // Left on the last tab, the focus would look like the open one.
            let opened = tabs.iter().find(|(tab, _)| tab == open);
            self.focus = opened.map(|(_, label)| format!("tab/{label}"));
        }
        self.group(style::row(4.0), |ui| {
            for &(tab, label) in tabs {
                let is_open = tab == *open;
                let design = |strong, faint| {
                    let mark = if is_open { AMBER } else { Color::NONE };
                    let text = style::body(label, 16.0, if is_open { strong } else { faint });
                    let tab = style::row(0.0).height(ROW_PX).grow().border(2.0, mark);
                    tab.justify(JustifyContent::Center).child(text)
                };
                if ui.keyed("tab", |ui| ui.pressable(label, design)) {
                    *open = tab;
                }
            }
        });
    }

    /// Shows a binding. Once pressed, it waits for any key or button but Esc and Start.
    pub(in crate::window) fn binding(&mut self, id: &str, bound: &str) -> Option<Entry> {
        let widget = self.name(id, Kind::Button);
        self.is_listening |= widget.is_pressed();
        let [background, ink, _] = widget.colours();
        let (background, label) = if widget.has_focus && self.is_listening {
            (WHITE, "Press one…")
        } else {
            (background, bound)
        };
        let cell = style::cell(
            BINDING_PX,
            JustifyContent::Center,
            style::body(label, 15.0, ink),
        );
        let cell = cell.height(28.0).round(5.0).background(background);
        self.add(cell.target(widget.target));
        match widget.gesture? {
            Gesture::Key(key) => Some(Entry::Key(key)),
            Gesture::Button(button) => Some(Entry::Button(button)),
            _ => None,
        }
    }
}

fn step_through<T: PartialEq>(
    value: &mut T,
    options: impl IntoIterator<Item = T>,
    step: isize,
) -> bool {
    let mut options: Vec<T> = options.into_iter().collect();
    let next = match options.iter().position(|option| option == value) {
        Some(index) => (index + options.len()).saturating_add_signed(step) % options.len(),
        None if options.is_empty() => return false,
        None => 0,
    };
    *value = options.swap_remove(next);
    true
}
