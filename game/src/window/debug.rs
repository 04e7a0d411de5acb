//! Turns the debug views on and off.

use bevy::prelude::*;
use crumple_graphics::DebugView;

use super::link::Announcement;
use super::options::View;
use super::{Options, Phase};

/// In the order in which the key steps through them.
const VIEWS: [(DebugView, Option<View>, &str); 6] = [
    (DebugView::Off, None, "off"),
    (DebugView::Lattice, Some(View::Lattice), "damaged nodes"),
    (
        DebugView::LatticeAll,
        Some(View::LatticeAll),
        "all nodes and beams",
    ),
    (
        DebugView::Zones,
        Some(View::Zones),
        "zones, from blue (soft) to red (stiff)",
    ),
    (DebugView::Parts, Some(View::Parts), "parts and panes"),
    (
        DebugView::Collision,
        Some(View::Collision),
        "collision shapes",
    ),
];

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<ShowStats>()
        .add_systems(Startup, open)
        .add_systems(Update, switch.in_set(Phase::Act));
}

#[derive(Resource, Default)]
pub(super) struct ShowStats(pub bool);

fn open(options: Res<Options>, mut view: ResMut<DebugView>, mut stats: ResMut<ShowStats>) {
    for &flag in &options.debug {
        match VIEWS
            .iter()
            .find(|(_, named_by, _)| *named_by == Some(flag))
        {
            Some(&(named, ..)) => *view = named,
            None => stats.0 = true,
        }
    }
}

fn switch(
    keys: Res<ButtonInput<KeyCode>>,
    mut view: ResMut<DebugView>,
    mut stats: ResMut<ShowStats>,
    mut announcements: MessageWriter<Announcement>,
) {
    stats.0 ^= keys.just_pressed(KeyCode::F3);
    if keys.just_pressed(KeyCode::F4) {
        let index = VIEWS
            .iter()
            .position(|(listed, ..)| *listed == *view)
            .unwrap_or(0);
        let (next, _, name) = VIEWS[(index + 1) % VIEWS.len()];
        *view = next;
        announcements.write(Announcement::Sentence(format!("Debug view: {name}")));
    }
}
