//! The 32 bits by which each mesh tells its shader what state it is in. `model.wgsl` reads the same layouts.

use bevy::mesh::MeshTag;
use bevy::prelude::*;
use crumple_sim::view::{CarView, ModelView};
use crumple_sim::{EnginePhase, PanePhase, SeatId};

/// The size of a step in the place of a pane's hit.
const HIT_STEP_M: f32 = 0.025;
/// Soot gathers below this health.
const SOOT_HEALTH: f32 = 0.7;

/// The low byte of every tag: a row of the conditions or, for a wheel, of the tyre table, counted from 1.
pub(super) fn row(row: Option<u8>) -> MeshTag {
    MeshTag(row.map_or(0, |row| u32::from(row) + 1))
}

/// Bits 8 to 15 are the seat, then come four flags, then four bits of soot.
pub(crate) fn car(row: &MeshTag, car: &CarView, model: &ModelView) -> MeshTag {
    let alive = car.health > 0.0;
    let braking = alive && car.engine.brake > 0.05;
    let reversing = alive && car.engine.gear < 0;
    let lit = car.engine.phase != EnginePhase::Off;
    let soot = ((1.0 - car.health / SOOT_HEALTH).clamp(0.0, 1.0) * 15.0) as u32;
    // It comes from the engine, so a trailer has none.
    let soot = model.rpm_range.map_or(0, |_| soot);
    let flags = u32::from(braking) | u32::from(reversing) << 1 | u32::from(lit) << 2;
    MeshTag(row.0 | u32::from(car.seat.0) << 8 | flags << 16 | soot << 20)
}

/// A car's tag with only the fourth flag, which batters a part that has no dents of its own, and its seed.
pub(crate) fn torn_off(row: &MeshTag, seat: SeatId, seed: u8) -> MeshTag {
    MeshTag(row.0 | u32::from(seat.0) << 8 | 1 << 19 | u32::from(seed) << 24)
}

/// Bits 8 and 9 are the phase, then come seven bits for each coordinate of the hit, then eight of its seed.
pub(crate) fn glass(row: &MeshTag, phase: PanePhase, hit: Vec2, seed: u32) -> MeshTag {
    let phase: u32 = match phase {
        PanePhase::Whole => 0,
        PanePhase::Cracked => 1,
        PanePhase::Broken => 2,
    };
    let steps = (hit / HIT_STEP_M + 64.0)
        .round()
        .clamp(Vec2::ZERO, Vec2::splat(127.0))
        .as_uvec2();
    MeshTag(row.0 | phase << 8 | steps.x << 10 | steps.y << 17 | seed << 24)
}

/// After the row come six bits for each kind of dirt.
pub(crate) fn wheel(tyre_row: Option<u8>, dirt: Vec4) -> MeshTag {
    let steps = (dirt * 63.0).round().as_uvec4() << uvec4(8, 14, 20, 26);
    MeshTag(row(tyre_row).0 | steps.element_sum())
}
