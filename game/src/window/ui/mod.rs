//! Menus in immediate mode: on every frame a page names its widgets, and each call says whether the player
//! has used that widget. Mouse, keyboard and gamepad all move one focus.

mod field;
mod focus;
mod presses;
mod spelling;
mod widgets;

use bevy::prelude::*;
use crumple_audio::{Cue, Soundtrack};

use super::Phase;
use super::element::{Element, show};
pub(super) use field::Field;
use field::{Caret, Edit};
pub(super) use focus::Target;
use focus::{Kind, Spot};
use presses::{Press, Presses};
pub(super) use widgets::{BINDING_PX, Entry};

/// Menus cover the HUD.
const LAYER: i32 = 10;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Ui>()
        .init_resource::<Attention>()
        .init_resource::<Presses>()
        .add_systems(
            Update,
            (
                (presses::gather, focus::survey).in_set(Phase::Listen),
                finish.pipe(show).in_set(Phase::Show),
            ),
        );
}

/// Whether a menu has the keyboard and the gamepads, so that nothing else may act on them.
#[derive(Resource, Default)]
pub(super) struct Attention(bool);

impl Attention {
    pub(super) fn is_taken(&self) -> bool {
        self.0
    }

    pub(super) fn set_taken(&mut self, is_taken: bool) {
        self.0 = is_taken;
    }
}

/// What the player does in this frame. Most are for the widget with the focus.
#[derive(Clone, Debug, PartialEq)]
enum Gesture {
    Accept,
    /// One step to the left or right.
    Adjust(isize),
    /// This far from the widget's right edge.
    Click(f32),
    Drag(f32),
    Edit(Edit),
    /// To the previous or next tab.
    Turn(isize),
    Back,
    Key(KeyCode),
    Button(GamepadButton),
}

#[derive(Resource, Default)]
pub(super) struct Ui {
    /// The groups that are being filled, outermost first.
    open: Vec<Element>,
    page: Option<Element>,
    /// The widgets named so far, in order.
    named: Vec<Target>,
    /// Sets apart widgets that have the same label.
    prefix: String,
    /// The widgets that are on the screen, in order.
    spots: Vec<Spot>,
    focus: Option<String>,
    /// The focus of each page under this one.
    focus_below: Vec<Option<String>>,
    gesture: Option<Gesture>,
    caret: Caret,
    /// The button that waits for its second press.
    asking: Option<String>,
    /// The slider on which the mouse button went down.
    dragged: Option<String>,
    /// The field that the keyboard on the screen types into.
    spelling: Option<spelling::Spelling>,
    /// Whether Done was pressed on that keyboard, and the field has yet to hear of it.
    has_spelt: bool,
    /// Whether the widget with the focus wants the next key or button, whichever it is.
    is_listening: bool,
    /// Whether the page has yet to be laid out.
    is_new: bool,
    cue: Option<Cue>,
}

impl Ui {
    /// Starts on another page, which is `depth` pages from the bottom. One that was left open keeps its focus.
    pub(super) fn turn_to(&mut self, depth: usize) {
        let mut below = std::mem::take(&mut self.focus_below);
        below.push(self.focus.take());
        let is_return = depth + 1 < below.len();
        below.resize(depth + 1, None);
        *self = Self {
            focus: below.pop().flatten().filter(|_| is_return),
            focus_below: below,
            is_new: true,
            ..default()
        };
    }

    pub(super) fn add(&mut self, element: Element) {
        match self.open.last_mut() {
            Some(group) => group.push(element),
            None => self.page = Some(element),
        }
    }

    /// Lays something that places itself over a page that is complete.
    pub(super) fn add_over(&mut self, element: Element) {
        if let Some(page) = &mut self.page {
            page.push(element);
        }
    }

    /// Puts whatever `fill` adds inside `layout`.
    pub(super) fn group<T>(&mut self, layout: Element, fill: impl FnOnce(&mut Self) -> T) -> T {
        self.open.push(layout);
        let result = fill(self);
        if let Some(filled) = self.open.pop() {
            self.add(filled);
        }
        result
    }

    /// For the rows of a list, whose widgets have the same labels.
    pub(super) fn keyed<T>(&mut self, key: impl ToString, fill: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.prefix, key.to_string() + "/");
        let result = fill(self);
        self.prefix = outer;
        result
    }

    /// Whether the player asks to leave the page.
    pub(super) fn backs_out(&mut self) -> bool {
        self.gesture.take_if(|it| *it == Gesture::Back).is_some()
    }

    pub(super) fn focus_on(&mut self, label: &str) {
        self.focus = Some(label.to_owned());
    }

    pub(super) fn sound(&mut self, cue: Cue) {
        self.cue = Some(cue);
    }

    fn id(&self, label: &str) -> String {
        format!("{}{label}", self.prefix)
    }

    fn name(&mut self, label: &str, kind: Kind) -> Widget {
        let id = self.id(label);
        let has_focus = self.focus.as_ref() == Some(&id);
        let is_spelt = self.spelling.as_ref().is_some_and(|it| it.field == id);
        let is_mine = |gesture: &mut Gesture| match gesture {
            Gesture::Turn(_) | Gesture::Back => false,
            Gesture::Edit(_) => kind == Kind::Field && (has_focus || is_spelt),
            _ => has_focus,
        };
        let target = Target { id, kind };
        self.named.push(target.clone());
        Widget {
            target,
            has_focus: has_focus || is_spelt,
            gesture: self.gesture.take_if(is_mine),
        }
    }

    /// Gives the focus to the widget in the place of one that has gone, or else to the page's main one.
    fn settle_focus(&mut self) {
        let has_focus = |target: &Target| Some(&target.id) == self.focus.as_ref();
        if self.named.iter().any(has_focus) {
            return;
        }
        let place = self.spots.iter().position(|spot| has_focus(&spot.target));
        let primary = self.named.iter().position(|it| it.kind == Kind::Primary);
        let heir = self.named.get(place.or(primary).unwrap_or(0));
        self.focus = heir.or(self.named.last()).map(|it| it.id.clone());
    }
}

/// A widget that has just been named.
struct Widget {
    target: Target,
    has_focus: bool,
    gesture: Option<Gesture>,
}

impl Widget {
    fn is_pressed(&self) -> bool {
        matches!(self.gesture, Some(Gesture::Accept | Gesture::Click(_)))
    }
}

/// One press for each frame, so that each meets the page that the one before it led to.
pub(super) fn read(mut ui: ResMut<Ui>, mut presses: ResMut<Presses>) {
    if std::mem::take(&mut ui.is_new) {
        return;
    }
    if !presses.is_mouse_down {
        ui.dragged = None;
    }
    let focus = ui.focus.clone();
    ui.gesture = match presses.next() {
        Some(press) if ui.is_listening => ui.overhear(press),
        Some(press) => ui.interpret(press),
        None => (presses.moved_to_px.take()).and_then(|at_px| ui.point(at_px)),
    };
    if ui.focus != focus {
        (ui.caret, ui.asking) = default();
    }
    ui.cue = match ui.gesture {
        Some(Gesture::Accept | Gesture::Click(_)) => Some(Cue::Confirm),
        Some(Gesture::Back) => Some(Cue::Back),
        Some(Gesture::Adjust(_) | Gesture::Turn(_)) => Some(Cue::Move),
        _ => (ui.focus != focus).then_some(Cue::Move),
    };
}

fn finish(mut ui: ResMut<Ui>, mut soundtrack: ResMut<Soundtrack>) -> Option<Element> {
    if let Some(cue) = ui.cue.take() {
        soundtrack.cue(cue);
    }
    let mut page = ui.page.take();
    if let Some(page) = &mut page
        && let Some(keyboard) = ui.keyboard()
    {
        page.disarm();
        page.push(keyboard);
    }
    ui.settle_focus();
    ui.named.clear();
    page.map(|page| page.layer(LAYER))
}

impl Ui {
    fn overhear(&mut self, press: Press) -> Option<Gesture> {
        self.is_listening = false;
        match press {
            Press::Key(KeyCode::Escape, _) | Press::Button(GamepadButton::Start) => None,
            Press::Key(key, _) => Some(Gesture::Key(key)),
            Press::Button(button) => Some(Gesture::Button(button)),
            _ => None,
        }
    }

    fn interpret(&mut self, press: Press) -> Option<Gesture> {
        use {GamepadButton as Pad, KeyCode as Code, Press::*};
        let is_in_field = self.focused_kind() == Some(Kind::Field);
        let edit = |edit| Some(Gesture::Edit(edit));
        match press {
            Click(at_px) => self.click(at_px),
            Paste(text) => edit(Edit::Type(text)),
            SelectAll => edit(Edit::SelectAll),
            Key(Code::ArrowLeft, _) if is_in_field => edit(Edit::Move(-1)),
            Key(Code::ArrowRight, _) if is_in_field => edit(Edit::Move(1)),
            Key(Code::Home, _) => edit(Edit::Move(isize::MIN)),
            Key(Code::End, _) => edit(Edit::Move(isize::MAX)),
            BackTab => self.step_focus(-1),
            Key(Code::Tab, _) => self.step_focus(1),
            Push(way) => self.push(way),
            Key(Code::ArrowUp, _) | Button(Pad::DPadUp) => self.push(Vec2::NEG_Y),
            Key(Code::ArrowDown, _) | Button(Pad::DPadDown) => self.push(Vec2::Y),
            Key(Code::ArrowLeft, _) | Button(Pad::DPadLeft) => self.push(Vec2::NEG_X),
            Key(Code::ArrowRight, _) | Button(Pad::DPadRight) => self.push(Vec2::X),
            Key(Code::PageUp, _) | Button(Pad::LeftTrigger) => Some(Gesture::Turn(-1)),
            Key(Code::PageDown, _) | Button(Pad::RightTrigger) => Some(Gesture::Turn(1)),
            Key(Code::Backspace, _) | Button(Pad::West) => edit(Edit::EraseBack),
            Key(Code::Delete, _) => edit(Edit::EraseAhead),
            Key(Code::Escape, _) | Button(Pad::East | Pad::Start) => {
                (!self.stop_spelling()).then_some(Gesture::Back)
            }
            Button(Pad::South) if is_in_field => {
                self.start_spelling();
                None
            }
            Key(Code::Enter | Code::NumpadEnter, _) | Button(Pad::South) => Some(Gesture::Accept),
            Key(Code::Space, _) if !is_in_field => Some(Gesture::Accept),
            Key(_, text) => text.map(Edit::Type).and_then(edit),
            Button(_) => None,
        }
    }
}

#[cfg(test)]
mod tests;
