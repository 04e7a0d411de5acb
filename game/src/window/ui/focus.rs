//! Where the widgets are on the screen, and how the focus moves among them.

use bevy::prelude::*;
use bevy::ui::ComputedStackIndex;

use super::{Gesture, Ui};

/// How many pixels ahead one pixel to the side is worth, so that the focus keeps to its row or column.
const SIDEWAYS_COST: f32 = 8.0;

/// Marks the node of a widget.
#[derive(Component, Clone, Debug, PartialEq)]
pub(in crate::window) struct Target {
    pub(super) id: String,
    pub(super) kind: Kind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    Button,
    /// The button that has the focus when its page opens.
    Primary,
    Choice,
    Slider,
    Field,
}

#[derive(PartialEq)]
pub(super) struct Spot {
    pub target: Target,
    pub area_px: Rect,
}

/// Notes where the last layout has put each widget.
pub(super) fn survey(
    mut ui: ResMut<Ui>,
    nodes: Query<(
        &Target,
        &ComputedNode,
        &UiGlobalTransform,
        &ComputedStackIndex,
    )>,
) {
    let mut nodes: Vec<_> = nodes.iter().collect();
    nodes.sort_by_key(|(.., order)| order.0);
    let spots = nodes.iter().map(|&(target, node, place, _)| {
        let scale = node.inverse_scale_factor();
        Spot {
            target: target.clone(),
            area_px: Rect::from_center_size(place.translation * scale, node.size() * scale),
        }
    });
    let spots: Vec<Spot> = spots.collect();
    if spots != ui.spots {
        // For whoever drives the menus from outside, as the tests do.
        let places = nodes.iter().map(|(target, _, place, _)| {
            format!(
                "{:?}@{:.0},{:.0};",
                target.id, place.translation.x, place.translation.y
            )
        });
        debug!("widgets: {}", places.collect::<String>());
        ui.spots = spots;
    }
}

impl Ui {
    fn focused(&self) -> Option<&Spot> {
        let focus = self.focus.as_ref()?;
        self.spots.iter().find(|spot| spot.target.id == *focus)
    }

    pub(super) fn focused_kind(&self) -> Option<Kind> {
        self.focused().map(|spot| spot.target.kind)
    }

    fn spot_at(&self, at_px: Vec2) -> Option<&Spot> {
        self.spots.iter().rfind(|spot| spot.area_px.contains(at_px))
    }

    pub(super) fn point(&mut self, at_px: Vec2) -> Option<Gesture> {
        if self.dragged.is_some() && self.dragged == self.focus {
            return Some(Gesture::Drag(self.focused()?.area_px.max.x - at_px.x));
        }
        // A mouse that is nudged must not take the typing away.
        if !self.is_listening && self.focused_kind() != Some(Kind::Field) {
            self.focus = Some(self.spot_at(at_px)?.target.id.clone());
        }
        None
    }

    pub(super) fn click(&mut self, at_px: Vec2) -> Option<Gesture> {
        let spot = self.spot_at(at_px)?;
        let (target, from_right_px) = (spot.target.clone(), spot.area_px.max.x - at_px.x);
        self.dragged = (target.kind == Kind::Slider).then(|| target.id.clone());
        self.focus = Some(target.id);
        Some(Gesture::Click(from_right_px))
    }

    pub(super) fn step_focus(&mut self, step: isize) -> Option<Gesture> {
        let focused = self.focused()?;
        let index = self.spots.iter().position(|spot| spot == focused)?;
        let next = (index + self.spots.len()).saturating_add_signed(step) % self.spots.len();
        self.focus = Some(self.spots[next].target.id.clone());
        None
    }

    /// `way` is along an axis, with Y down. At the edge of the page the focus comes round again.
    pub(super) fn push(&mut self, way: Vec2) -> Option<Gesture> {
        let from = self.focused()?;
        if way.x != 0.0 && matches!(from.target.kind, Kind::Choice | Kind::Slider) {
            return Some(Gesture::Adjust(way.x as isize));
        }
        let (here, across) = (from.area_px, way.perp().abs());
        let cost = |spot: &Spot| {
            let there = spot.area_px;
            let offset = there.center() - here.center();
            let gap = offset.abs() - here.half_size() - there.half_size();
            let is_clear = gap.dot(way.abs()) > -1.0;
            let ahead_px = offset.dot(way);
            // The offset only breaks ties among widgets that all overlap this one.
            let aside_px =
                gap.dot(across).max(0.0) + 0.001 * (there.min - here.min).abs().dot(across);
            is_clear.then_some((ahead_px < 0.0, ahead_px + SIDEWAYS_COST * aside_px))
        };
        let candidates = self
            .spots
            .iter()
            .filter_map(|spot| Some((cost(spot)?, spot)));
        let (_, nearest) =
            candidates.min_by(|(a, _), (b, _)| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1)))?;
        self.focus = Some(nearest.target.id.clone());
        None
    }
}
