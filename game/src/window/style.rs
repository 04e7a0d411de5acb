//! The colours, lettering and small pieces that the HUD and the menus share.

use std::time::Duration;

use bevy::asset::uuid_handle;
use bevy::prelude::*;
use crumple_graphics::seat_colour;
use crumple_sim::{MAX_TEAMS, SeatId};

use super::element::Element;
use super::words::harmless;
use crate::live::ChatLine;

pub(super) const WHITE: Color = Color::srgb(0.98, 0.97, 0.94);
pub(super) const MUTED: Color = Color::srgb(0.74, 0.76, 0.8);
pub(super) const INK: Color = Color::srgb(0.06, 0.07, 0.09);
pub(super) const AMBER: Color = Color::srgb(1.0, 0.76, 0.16);
pub(super) const RED: Color = Color::srgb(1.0, 0.3, 0.22);
pub(super) const GREEN: Color = Color::srgb(0.42, 0.88, 0.42);
/// Behind text. Blending is linear, so this is more see-through than its alpha suggests.
pub(super) const SMOKE: Color = Color::srgba(0.05, 0.06, 0.08, 0.86);
/// Behind a row of a menu.
pub(super) const SLATE: Color = Color::srgba(0.13, 0.14, 0.17, 0.96);
/// The unlit part of a gauge.
pub(super) const TRACK: Color = Color::srgb(0.27, 0.28, 0.32);

/// Between a panel and the edge of the window.
pub(super) const MARGIN: Val = Val::Px(18.0);

/// Sizes are pixels of a window this large, and scale with the real one.
const DESIGN_SIZE_PX: Vec2 = Vec2::new(1180.0, 720.0);
/// Each scale has its own pictures of every letter, so a window that is being dragged gets only a few.
const SCALE_STEPS: f32 = 20.0;

const BODY_FONT: Handle<Font> = uuid_handle!("7b0f6c1e-52a4-4d0b-9a55-3c1d8e6f2a01");
const DISPLAY_FONT: Handle<Font> = uuid_handle!("7b0f6c1e-52a4-4d0b-9a55-3c1d8e6f2a02");
const CODE_FONT: Handle<Font> = uuid_handle!("7b0f6c1e-52a4-4d0b-9a55-3c1d8e6f2a03");

pub(super) fn plugin(app: &mut App) {
    app.add_systems(PreStartup, add_fonts)
        .add_systems(PreUpdate, fit_window);
}

fn fonts() -> [(Handle<Font>, &'static [u8]); 3] {
    [
        (BODY_FONT, dejavu::sans_condensed::bold()),
        (DISPLAY_FONT, dejavu::sans_condensed::bold_oblique()),
        (CODE_FONT, dejavu::sans_mono::regular()),
    ]
}

fn add_fonts(mut assets: ResMut<Assets<Font>>) -> Result {
    for (handle, bytes) in fonts() {
        assets.insert(&handle, Font::from_bytes(bytes.to_vec()))?;
    }
    Ok(())
}

fn fit_window(window: Single<&Window>, mut scale: ResMut<UiScale>) {
    let fitting = (window.size() / DESIGN_SIZE_PX).min_element();
    let fitting = (fitting * SCALE_STEPS).floor().max(1.0) / SCALE_STEPS;
    if scale.0 != fitting {
        scale.0 = fitting;
    }
}

/// Names and sentences.
pub(super) fn body(words: impl AsRef<str>, size_px: f32, colour: Color) -> Element {
    lettering(BODY_FONT, words.as_ref(), size_px, colour)
}

/// Headlines and big numbers.
pub(super) fn display(words: impl AsRef<str>, size_px: f32, colour: Color) -> Element {
    lettering(DISPLAY_FONT, words.as_ref(), size_px, colour)
}

/// Addresses and tables.
pub(super) fn code(words: impl AsRef<str>, size_px: f32, colour: Color) -> Element {
    lettering(CODE_FONT, words.as_ref(), size_px, colour)
}

/// All text comes through here, so none can misbehave, whoever wrote it.
fn lettering(font: Handle<Font>, words: &str, size_px: f32, colour: Color) -> Element {
    let font = TextFont {
        font: font.into(),
        font_size: FontSize::Px(size_px),
        ..default()
    };
    Element::label(harmless(words), font, colour)
}

/// For text that has no card behind it.
pub(super) fn shadowed(text: Element, offset_px: f32) -> Element {
    text.text_shadow(TextShadow {
        offset: Vec2::splat(offset_px),
        color: INK,
    })
}

/// Makes words land with a bump whenever they change.
#[derive(Default)]
pub(super) struct Pop {
    words: String,
    since: Duration,
}

impl Pop {
    pub(super) fn scale(&mut self, words: &str, now: Duration) -> f32 {
        const LANDING: Duration = Duration::from_millis(220);
        if self.words != words {
            (self.words, self.since) = (words.to_owned(), now);
        }
        let to_go = 1.0 - (now - self.since).div_duration_f32(LANDING).min(1.0);
        1.0 + 0.45 * to_go * to_go
    }
}

pub(super) fn row(gap_px: f32) -> Element {
    Element::from(Node {
        align_items: AlignItems::Center,
        column_gap: px(gap_px),
        ..default()
    })
}

pub(super) fn column(gap_px: f32) -> Element {
    Element::from(Node {
        flex_direction: FlexDirection::Column,
        row_gap: px(gap_px),
        ..default()
    })
}

/// Pushes its siblings apart.
pub(super) fn spacer() -> Element {
    Element::default().grow()
}

#[derive(Clone, Copy)]
pub(super) enum Corner {
    TopLeft,
    TopRight,
    BottomLeft,
    BottomRight,
}

/// A column in a corner of the window.
pub(super) fn corner(corner: Corner, gap_px: f32) -> Element {
    use {AlignItems::*, Corner::*};
    column(gap_px).with(|node| {
        node.position_type = PositionType::Absolute;
        match corner {
            TopLeft | TopRight => node.top = MARGIN,
            BottomLeft | BottomRight => node.bottom = MARGIN,
        }
        match corner {
            TopLeft | BottomLeft => (node.left, node.align_items) = (MARGIN, Start),
            TopRight | BottomRight => (node.right, node.align_items) = (MARGIN, End),
        }
    })
}

/// A column down the middle of the window, for which the caller sets `top` or `bottom`.
pub(super) fn centred(gap_px: f32) -> Element {
    column(gap_px).align(AlignItems::Center).with(|node| {
        node.position_type = PositionType::Absolute;
        node.width = percent(100);
    })
}

/// Stretches a layout over the whole window.
pub(super) fn everywhere(layout: Element) -> Element {
    layout.with(|node| {
        node.position_type = PositionType::Absolute;
        (node.left, node.top) = (px(0), px(0));
        (node.width, node.height) = (percent(100), percent(100));
    })
}

/// Puts a dark card with rounded corners behind a layout.
pub(super) fn card(layout: Element, [side_px, top_px]: [f32; 2]) -> Element {
    layout.pad(side_px, top_px).round(6.0).background(SMOKE)
}

/// Cuts off whatever part of a text does not fit the room that it is given.
pub(super) fn clipped(text: Element) -> Element {
    let frame = row(0.0).clip().with(|node| node.min_width = px(0));
    frame.child(text.rigid())
}

/// A table cell.
pub(super) fn cell(width_px: f32, justify: JustifyContent, text: Element) -> Element {
    clipped(text).width(width_px).justify(justify)
}

pub(super) fn team_colour(team: u8) -> Color {
    const BLUE: Color = Color::srgb(0.3, 0.6, 1.0);
    const YELLOW: Color = Color::srgb(1.0, 0.9, 0.2);
    [RED, BLUE, GREEN, YELLOW][usize::from(team % MAX_TEAMS)]
}

/// What tells a seat apart at a glance: its team's colour, or else its car's.
pub(super) fn colour_of(seat: SeatId, team: Option<u8>) -> Color {
    team.map_or(seat_colour(seat), team_colour)
}

/// The number on a car's roof.
pub(super) fn seat_badge(seat: SeatId, team: Option<u8>) -> Element {
    badge(u16::from(seat.0) + 1, colour_of(seat, team))
}

/// Who wrote a line of chat. The name stands apart, so that no line can pass for another's.
pub(super) fn speaker(line: &ChatLine) -> Element {
    let badge = line.seat.map(|seat| seat_badge(seat, None));
    row(5.0)
        .children(badge)
        .child(clipped(body(&line.name, 13.0, MUTED)))
}

pub(super) fn badge(number: impl ToString, paint: Color) -> Element {
    let is_light = paint.to_linear().luminance() > 0.22;
    let plate = row(0.0).size(22.0, 17.0).round(3.0).background(paint);
    let ink = if is_light { INK } else { WHITE };
    (plate.justify(JustifyContent::Center)).child(body(number.to_string(), 12.0, ink))
}

/// The picture of a key or a button.
pub(super) fn keycap(label: impl AsRef<str>) -> Element {
    let cap = row(0.0).pad(6.0, 2.0).round(4.0).background(WHITE).rigid();
    cap.with(|node| node.min_width = px(22))
        .justify(JustifyContent::Center)
        .child(body(label, 13.0, INK))
}

/// A bar that is filled from the left.
pub(super) fn bar(size_px: Vec2, filled_percent: u8, colour: Color) -> Element {
    let piece = |colour| Element::default().round(size_px.y).background(colour);
    let fill = piece(colour).with(|node| node.width = percent(filled_percent.min(100)));
    piece(TRACK).size(size_px.x, size_px.y).child(fill)
}

/// Rounded up, so that only a wreck has none.
pub(super) fn health_percent(health: f32) -> u8 {
    (100.0 * health).ceil() as u8
}

pub(super) fn health_colour(percent: u8) -> Color {
    match percent {
        0..=25 => RED,
        26..=55 => AMBER,
        _ => GREEN,
    }
}

/// Four rising bars, and the round trip that they stand for.
pub(super) fn signal(ping: Duration) -> Element {
    /// The figure is rounded to this, so that it does not flicker.
    const STEP_MS: u128 = 5;
    let ping_ms = ping.as_millis().max(1).next_multiple_of(STEP_MS);
    let (lit, colour) = match ping_ms {
        0..=60 => (4, GREEN),
        61..=120 => (3, GREEN),
        121..=250 => (2, AMBER),
        _ => (1, RED),
    };
    let bars = (1..=4_u8).map(|step| {
        let bar = Element::default().size(3.0, 3.0 * f32::from(step));
        bar.background(if step <= lit { colour } else { TRACK })
    });
    row(6.0)
        .child(row(1.0).align(AlignItems::End).children(bars))
        .child(body(format!("{ping_ms} ms"), 12.0, MUTED))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_fonts_for_names_have_accented_latin_greek_and_cyrillic() {
        let alphabets = ['À'..='ž', 'Ạ'..='ỹ', 'Α'..='Ρ', 'Σ'..='ώ', 'Ѐ'..='џ'];
        // Only addresses and figures are set in the last.
        for (_, bytes) in &fonts()[..2] {
            let face = ttf_parser::Face::parse(bytes, 0).unwrap();
            let letters = alphabets.iter().cloned().flatten();
            let missing: String = letters
                .filter(|&it| face.glyph_index(it).is_none())
                .collect();
            assert_eq!(missing, "");
        }
    }
}
