//! The shapes that pages share.

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;

use super::{Page, Pages};
use crate::window::devices::LastUsed;
use crate::window::element::Element;
use crate::window::style::{self, AMBER, INK, MUTED, WHITE};
use crate::window::ui::Ui;

pub(super) const EDGE_PX: f32 = 44.0;
/// Between the rows of a form.
pub(super) const GAP_PX: f32 = 4.0;
/// A form of one column.
pub(super) const FORM_PX: f32 = 480.0;
/// Blending is linear, so only a nearly opaque shade looks dark.
const SHADE_ALPHA: f32 = 0.97;

/// What every page needs.
#[derive(SystemParam)]
pub(super) struct Menu<'w> {
    pub ui: ResMut<'w, Ui>,
    pub pages: ResMut<'w, Pages>,
    last_used: Res<'w, LastUsed>,
}

impl Menu<'_> {
    /// A column down the left, over a shade that fades into the scene.
    pub(super) fn side<T>(
        &mut self,
        width_px: f32,
        fill: impl FnOnce(&mut Ui, &mut Pages) -> T,
    ) -> T {
        let stop = |alpha, at_px| ColorStop::px(INK.with_alpha(alpha), at_px);
        let shade = LinearGradient::to_right(vec![
            stop(SHADE_ALPHA, 0.0),
            stop(0.93, width_px),
            stop(0.75, width_px + 130.0),
            stop(0.0, width_px + 380.0),
        ]);
        let column = style::column(GAP_PX).width(width_px);
        let (hints, pages) = (self.hints(), &mut *self.pages);
        let screen = style::everywhere(Element::gradient(shade)).pad(EDGE_PX, 26.0);
        self.ui.group(screen, |ui| {
            ui.add(hints);
            ui.group(column, |ui| fill(ui, pages))
        })
    }

    /// A titled page that Esc or its Back button closes. `fill` adds its rows and `finish` its own buttons.
    pub(super) fn form<T>(
        &mut self,
        (title, width_px): (&str, f32),
        fill: impl FnOnce(&mut Ui),
        finish: impl FnOnce(&mut Ui) -> T,
    ) -> T {
        self.side(width_px, |ui, pages| {
            ui.add(title_of(title));
            fill(ui);
            ui.add(style::spacer());
            ui.group(style::row(8.0), |ui| {
                let result = finish(ui);
                if ui.button("Back") || ui.backs_out() {
                    pages.back();
                }
                result
            })
        })
    }

    /// A card in the middle of the window.
    pub(super) fn dialog<T>(&mut self, fill: impl FnOnce(&mut Ui, &mut Pages) -> T) -> T {
        let screen = style::everywhere(style::centred(0.0)).justify(JustifyContent::Center);
        let card = style::card(style::column(10.0), [30.0, 18.0]).align(AlignItems::Center);
        let pages = &mut *self.pages;
        self.ui.group(screen.background(INK.with_alpha(0.5)), |ui| {
            ui.group(card.background(INK.with_alpha(SHADE_ALPHA)), |ui| {
                fill(ui, pages)
            })
        })
    }

    fn hints(&self) -> Element {
        let [choose, back] = match *self.last_used {
            LastUsed::Keyboard => ["Enter", "Esc"],
            LastUsed::Gamepad => ["A", "B"],
        };
        let hint = |key, what| [style::keycap(key), style::body(what, 14.0, WHITE)];
        let hints = style::card(style::row(8.0), [10.0, 6.0]).children(hint(choose, "Choose"));
        let can_go_back = !matches!(self.pages.top(), Some(Page::Home | Page::Results));
        let hints = hints.children(hint(back, "Back").into_iter().filter(|_| can_go_back));
        style::corner(style::Corner::BottomRight, 0.0).child(hints)
    }
}

pub(super) fn title_of(title: &str) -> Element {
    let rule = Element::default().size(56.0, 4.0).background(AMBER);
    let title = style::display(title.to_uppercase(), 40.0, WHITE);
    let block = style::column(2.0).rigid().children([title, rule]);
    block.with(|node| node.margin.bottom = px(12))
}

/// Names the rows that follow it.
pub(super) fn heading(words: &str) -> Element {
    let heading = style::body(words.to_uppercase(), 12.0, AMBER).rigid();
    heading.with(|node| node.margin = UiRect::px(2.0, 0.0, 8.0, 0.0))
}

/// Explains the rows above it.
pub(super) fn note(words: &str) -> Element {
    let note = style::body(words, 14.0, MUTED)
        .wrapped(Justify::Left)
        .rigid();
    note.with(|node| node.margin = UiRect::axes(px(2), px(5)))
}

/// The part of a long list that fits, and under it, if there are other parts, a row that turns to them.
pub(super) fn paged<T>(
    ui: &mut Ui,
    (list, rows): (&[T], usize),
    page: &mut usize,
    mut row: impl FnMut(&mut Ui, &T),
) {
    let pages = list.len().div_ceil(rows);
    *page = (*page).min(pages.saturating_sub(1));
    (list.iter().skip(*page * rows).take(rows)).for_each(|item| row(ui, item));
    if pages > 1 {
        ui.choice("Page", page, 0..pages, |page| {
            format!("{} of {pages}", page + 1)
        });
    }
}
