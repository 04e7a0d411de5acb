//! The stats debug view, which takes the place of the standings.

use std::time::Duration;

use bevy::prelude::*;
use crumple_graphics::AtlasStats;

use crate::live::Connection;
use crate::window::debug::ShowStats;
use crate::window::element::Element;
use crate::window::link::Latest;
use crate::window::style::{self, Corner, WHITE};

/// Slow enough to read.
const REFRESH: Duration = Duration::from_millis(250);
/// Longer lists would leave the screen.
const MAX_LISTED: usize = 24;

pub(super) fn stats(
    show: Res<ShowStats>,
    latest: Res<Latest>,
    atlas: Res<AtlasStats>,
    time: Res<Time<Real>>,
    mut last: Local<Option<(Duration, Element)>>,
) -> Option<Element> {
    let shown_tick = latest.frame.as_ref().filter(|_| show.0)?.tick;
    last.take_if(|(written, _)| time.elapsed() - *written > REFRESH);
    let (_, stats) = last.get_or_insert_with(|| {
        let columns = [
            match &latest.connection {
                Some(connection) => session_lines(connection, shown_tick, time.delta()),
                None => vec![format!("tick {shown_tick}, {:.0?} a frame", time.delta())],
            },
            atlas_lines(&atlas),
        ];
        let columns = columns.map(|lines| {
            style::column(0.0).children(lines.iter().map(|line| style::code(line, 12.0, WHITE)))
        });
        let card = style::card(style::row(20.0), [10.0, 8.0]).align(AlignItems::Start);
        let place = style::corner(Corner::TopLeft, 0.0).layer(1);
        (time.elapsed(), place.child(card.children(columns)))
    });
    Some(stats.clone())
}

fn session_lines(connection: &Connection, shown_tick: u32, frame_time: Duration) -> Vec<String> {
    let stats = &connection.stats;
    let mut lines = vec![
        format!("tick       {shown_tick} shown, {} final", stats.final_tick),
        format!("checksum   {:016x}", stats.checksum),
        format!(
            "cost       {:.2?} a tick, {frame_time:.0?} a frame",
            connection.tick_cost
        ),
        format!(
            "rollback   {} deep, {} so far",
            stats.rollback_depth_ticks, stats.rollbacks
        ),
        format!("delay      {} ticks", stats.input_delay_ticks),
        format!(
            "stalled    {} ticks, longest {} ms",
            stats.stalled_ticks,
            stats.longest_stall.as_millis()
        ),
        format!("desyncs    {}", stats.desyncs),
        format!(
            "snapshot   {} pieces received, {} bad",
            stats.pieces_received, stats.pieces_bad
        ),
        format!(
            "packets    {} bad, {} stale",
            stats.bad_packets, stats.stale_packets
        ),
    ];
    let peers = connection.peers.iter().take(MAX_LISTED);
    lines.extend(
        peers.map(|peer| format!("ping       {} ms to {}", peer.ping.as_millis(), peer.name)),
    );
    lines
}

fn atlas_lines(atlas: &AtlasStats) -> Vec<String> {
    let mut lines = vec![
        format!("atlas {} of {} slots", atlas.slots_in_use(), atlas.slots),
        format!("{} chunks uploaded", atlas.uploaded_chunks),
        "car slot gen. damaged".to_owned(),
    ];
    lines.extend(atlas.bodies.iter().take(MAX_LISTED).map(|body| {
        let slot = body.slot.map_or("-".into(), |slot| slot.to_string());
        format!(
            "{:>3} {slot:>4} {:>4} {:>4}/{}",
            body.car.0, body.repair_generation, body.damaged_chunks, body.chunks
        )
    }));
    lines
}
