//! The room's chat, and the line for writing to it during a match.

use bevy::prelude::*;
use crumple_net::MAX_CHAT_CHARS;

use super::layout::{Menu, note};
use crate::live::{Ask, ChatLine};
use crate::window::element::Element;
use crate::window::link::{Latest, Match};
use crate::window::settings::Settings;
use crate::window::style::{self, INK, WHITE};
use crate::window::ui::{Field, Ui};

/// More than any box has room for.
const MAX_LINES: usize = 16;

pub(super) fn page(
    mut menu: Menu,
    (latest, handle, settings): (Res<Latest>, Res<Match>, Res<Settings>),
    mut draft: Local<String>,
) {
    let lines = latest.lobby.as_ref().map_or(&[][..], |lobby| &lobby.chat);
    let screen = style::everywhere(style::centred(0.0)).justify(JustifyContent::End);
    let is_done = menu.ui.group(screen.pad(0.0, 90.0), |ui| {
        ui.group(style::column(4.0).size(428.0, 200.0), |ui| {
            rows(ui, lines, &mut draft, &handle, settings.interface.streaming)
        })
    });
    if is_done || menu.ui.backs_out() {
        menu.pages.back();
    }
}

/// Fills a column with the latest lines and a field. Says whether Enter was pressed in that.
pub(super) fn rows(
    ui: &mut Ui,
    lines: &[ChatLine],
    draft: &mut String,
    handle: &Match,
    is_streaming: bool,
) -> bool {
    ui.add(history(lines, is_streaming));
    let field = Field {
        label: "Chat",
        hint: "Say something",
        max_chars: MAX_CHAT_CHARS,
        is_secret: is_streaming,
        is_bare: true,
    };
    let is_entered = ui.field(field, draft);
    if is_entered && !draft.trim().is_empty() {
        handle.ask(Ask::Say(std::mem::take(draft)));
    }
    is_entered
}

fn history(lines: &[ChatLine], is_streaming: bool) -> Element {
    let well = style::card(style::column(5.0), [10.0, 8.0]).background(INK.with_alpha(0.9));
    let well = well.grow().clip().justify(JustifyContent::End);
    let well = well.with(|node| node.min_height = px(0));
    if is_streaming {
        return well.child(note("Chat is hidden while you stream."));
    }
    let latest = &lines[lines.len().saturating_sub(MAX_LINES)..];
    well.children(latest.iter().map(|line| {
        let words = style::body(&line.text, 15.0, WHITE).wrapped(Justify::Left);
        style::column(1.0)
            .rigid()
            .children([style::speaker(line), words])
    }))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn chat_is_only_text_and_a_stream_shows_none_of_it() {
        let lines = [ChatLine {
            serial: 1,
            name: "Ω\u{202e}\nmega".into(),
            seat: None,
            text: "\u{1b}[2J=cmd|' /C calc'!A0".into(),
        }];
        assert_eq!(
            history(&lines, false).texts(),
            ["Ω mega", " [2J=cmd|' /C calc'!A0"]
        );
        assert_eq!(
            history(&lines, true).texts(),
            ["Chat is hidden while you stream."]
        );
    }
}
