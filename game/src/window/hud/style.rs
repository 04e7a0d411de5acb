//! The HUD's colours, lettering and small shared pieces.

use bevy::asset::uuid_handle;
use bevy::prelude::*;
use crumple_graphics::seat_colour;
use crumple_sim::SeatId;

pub(super) const WHITE: Color = Color::srgb(0.98, 0.97, 0.94);
pub(super) const MUTED: Color = Color::srgb(0.74, 0.76, 0.8);
pub(super) const INK: Color = Color::srgb(0.06, 0.07, 0.09);
pub(super) const AMBER: Color = Color::srgb(1.0, 0.76, 0.16);
pub(super) const RED: Color = Color::srgb(1.0, 0.3, 0.22);
pub(super) const GREEN: Color = Color::srgb(0.42, 0.88, 0.42);
/// Behind text. Blending is linear, so this is more see-through than its alpha suggests.
pub(super) const SMOKE: Color = Color::srgba(0.05, 0.06, 0.08, 0.86);
/// The unlit part of a gauge.
pub(super) const TRACK: Color = Color::srgb(0.27, 0.28, 0.32);

/// Between a panel and the edge of the window.
pub(super) const MARGIN: Val = Val::Px(18.0);

const BODY_FONT: Handle<Font> = uuid_handle!("7b0f6c1e-52a4-4d0b-9a55-3c1d8e6f2a01");
const DISPLAY_FONT: Handle<Font> = uuid_handle!("7b0f6c1e-52a4-4d0b-9a55-3c1d8e6f2a02");
const CODE_FONT: Handle<Font> = uuid_handle!("7b0f6c1e-52a4-4d0b-9a55-3c1d8e6f2a03");

pub(super) fn plugin(app: &mut App) {
    app.add_systems(PreStartup, add_fonts);
}

fn add_fonts(mut fonts: ResMut<Assets<Font>>) -> Result {
    fonts.insert(
        &BODY_FONT,
        Font::from_bytes(dejavu::sans_condensed::bold().to_vec()),
    )?;
    fonts.insert(
        &DISPLAY_FONT,
        Font::from_bytes(dejavu::sans_condensed::bold_oblique().to_vec()),
    )?;
    fonts.insert(
        &CODE_FONT,
        Font::from_bytes(dejavu::sans_mono::regular().to_vec()),
    )?;
    Ok(())
}

/// Names and sentences.
pub(super) fn body(
    words: impl Into<String>,
    size_px: f32,
    colour: Color,
) -> (Text, TextFont, TextColor) {
    lettering(BODY_FONT, words.into(), size_px, colour)
}

/// Headlines and big numbers.
pub(super) fn display(
    words: impl Into<String>,
    size_px: f32,
    colour: Color,
) -> (Text, TextFont, TextColor) {
    lettering(DISPLAY_FONT, words.into(), size_px, colour)
}

/// Commands and tables.
pub(super) fn code(
    words: impl Into<String>,
    size_px: f32,
    colour: Color,
) -> (Text, TextFont, TextColor) {
    lettering(CODE_FONT, words.into(), size_px, colour)
}

fn lettering(
    font: Handle<Font>,
    words: String,
    size_px: f32,
    colour: Color,
) -> (Text, TextFont, TextColor) {
    (
        Text(words),
        TextFont {
            font: font.into(),
            font_size: FontSize::Px(size_px),
            ..default()
        },
        TextColor(colour),
    )
}

/// For text that has no card behind it.
pub(super) fn shadow(offset_px: f32) -> TextShadow {
    TextShadow {
        offset: Vec2::splat(offset_px),
        color: INK,
    }
}

pub(super) fn row(gap_px: f32) -> Node {
    Node {
        align_items: AlignItems::Center,
        column_gap: px(gap_px),
        ..default()
    }
}

pub(super) fn column(gap_px: f32) -> Node {
    Node {
        flex_direction: FlexDirection::Column,
        row_gap: px(gap_px),
        ..default()
    }
}

/// A column that is placed against the window, not after its siblings.
pub(super) fn floating(gap_px: f32, align_items: AlignItems) -> Node {
    Node {
        position_type: PositionType::Absolute,
        align_items,
        ..column(gap_px)
    }
}

/// A column down the middle of the window, for which the caller sets `top` or `bottom`.
pub(super) fn centred(gap_px: f32) -> Node {
    Node {
        width: percent(100),
        ..floating(gap_px, AlignItems::Center)
    }
}

/// Puts a dark card with rounded corners behind a layout.
pub(super) fn card(layout: Node, [side_px, top_px]: [f32; 2]) -> (Node, BackgroundColor) {
    let node = Node {
        padding: UiRect::axes(px(side_px), px(top_px)),
        border_radius: BorderRadius::all(px(6)),
        ..layout
    };
    (node, BackgroundColor(SMOKE))
}

/// A table cell. Text that is too long for it is cut off.
pub(super) fn cell(
    width_px: f32,
    justify_content: JustifyContent,
    text: impl Bundle,
) -> impl Bundle {
    let node = Node {
        width: px(width_px),
        justify_content,
        overflow: Overflow::clip_x(),
        flex_shrink: 0.0,
        ..default()
    };
    (
        node,
        children![(
            text,
            TextLayout::no_wrap(),
            Node {
                flex_shrink: 0.0,
                ..default()
            }
        )],
    )
}

/// The number on a car's roof, on its colour.
pub(super) fn badge(seat: SeatId) -> impl Bundle {
    let paint = seat_colour(seat);
    let number = body(
        (u16::from(seat.0) + 1).to_string(),
        12.0,
        if paint.to_linear().luminance() > 0.22 {
            INK
        } else {
            WHITE
        },
    );
    let node = Node {
        width: px(22),
        height: px(17),
        flex_shrink: 0.0,
        justify_content: JustifyContent::Center,
        border_radius: BorderRadius::all(px(3)),
        ..row(0.0)
    };
    (node, BackgroundColor(paint), children![number])
}

/// The picture of a key or a button.
pub(super) fn keycap(label: &'static str) -> impl Bundle {
    let node = Node {
        min_width: px(22),
        padding: UiRect::axes(px(6), px(2)),
        justify_content: JustifyContent::Center,
        border_radius: BorderRadius::all(px(4)),
        ..default()
    };
    (
        node,
        BackgroundColor(WHITE),
        children![body(label, 13.0, INK)],
    )
}

/// A bar that is filled from the left.
pub(super) fn bar(size_px: Vec2, filled_percent: u8, colour: Color) -> impl Bundle {
    let border_radius = BorderRadius::MAX;
    let fill = (
        Node {
            width: percent(filled_percent),
            border_radius,
            ..default()
        },
        BackgroundColor(colour),
    );
    (
        Node {
            width: px(size_px.x),
            height: px(size_px.y),
            border_radius,
            ..default()
        },
        BackgroundColor(TRACK),
        children![fill],
    )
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
