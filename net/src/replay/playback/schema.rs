//! The columns of every type in the view. `docs/replay-format.md` lists the same.
//!
//! Every replay ever saved depends on this: add a field at the end of its list and a variant with a new number,
//! and change nothing else. An older file reads as zero there. Then raise `header::REVISION`.

use crumple_sim::view::*;
use crumple_sim::{
    CarId, Driver, EnginePhase, HazardKind, Material, Mode, ModelId, PanePhase, PartPhase, Piece,
    PropId, PropPhase, SeatId, Service,
};

use super::field::{Columns, Field, Precision, choice, record, variants, wrappers};

wrappers!(SeatId, CarId, PropId);
record! { ModelId { vehicle, tow_car } }

// The stage.

record! { ArenaView { hash, name, look, terrain, surfaces, solids, bays, prop_kinds, props, hazards, checkpoints } }
record! { SolidView { pose, size, round, surface } }
record! { BayView { service, centre, radius_m } }
choice! { Service { 0 Repair, 1 Wash } }
record! { PropKindView { model, colour, material, size, mass_kg, fixed, round, stages, pieces, lattice } }
choice! { Material { 0 Wood, 1 Metal, 2 Stone, 3 Glass, 4 Plastic, 5 Rubber, 6 Straw } }
record! { PieceMount { bounds, solid } }
record! { LatticeShape { resolution, max_displacement_m } }
record! { PropMount { kind, pose } }
record! { HazardMount { kind, size, anchor, zone } }
choice! { HazardKind { 0 Press, 1 Ball, 2 Arm, 3 Piston } }
record! { CheckpointView { centre, forward, radius_m } }

record! {
    ModelView {
        id, name, look, mass_kg, inertia_kgm2, centre_of_mass, bounds, hulls, resolution, max_displacement_m,
        zones, wheels, parts, panes, rpm_range, hitch, coupling,
    }
}
record! { ZoneView { bounds, stiffness } }
record! { WheelMount { hub, radius_m, width_m, sag_m, spring_npm, inertia_kgm2 } }
record! { PartMount { name, bounds, hinge, axis } }
record! { PaneMount { name, corners, part } }

// A frame. A field that is not listed has a table of its own, is its row's key, or follows from the rest.

record! { Frame { mode, ticks_left, round, hazards / 512.0 } }
choice! { Mode { 0 Free, 1 Deathmatch, 2 Scenario, 3 Derby, 4 Race } }
record! { RoundView { match_id, countdown_ticks, elapsed_ticks, laps, teams } }
record! { TeamView { score, place } }

record! { SeatView { name, driver, car, score, place, wrecks, respawn_in_ticks, standing } }
choice! { Driver { 0 Player, 1 Bot } }
record! {
    StandingView {
        team, hard_hits, spins, times_wrecked, protected, hide_ticks_left, out, race, bot_ticks, autopilot_ticks,
    }
}
record! { Out { reason, elapsed_ticks } }
choice! { OutReason { 0 Wrecked, 1 CountedOut, 2 Finished } }
record! { RaceView { lap, next_checkpoint, lap_ticks, best_lap_ticks, wrong_way } }

record! {
    CarView {
        seat, model, pose / 512.0, placements, velocity_mps / 32.0, spin_radps / 16.0, asleep, health, crush,
        cells / 64.0, repair_generation, wash_count, engine, wheels, parts, panes, towed_by, scrape, stuck,
        reset_in_ticks,
    }
}
record! { CrushDepths { front / 1024.0, rear / 1024.0, left / 1024.0, right / 1024.0, roof / 1024.0 } }
record! { EngineView { phase, rpm / 0.0625, gear, throttle / 16.0, brake / 16.0, power / 64.0 } }
choice! { EnginePhase { 0 Off, 1 Cranking, 2 Running } }
record! { WheelView { attached, hub / 256.0, steer_rad / 64.0, roll_rad / 16.0, spin_radps / 0.5, contact } }
record! { TyreContact { normal / 16.0, load_n / 0.001953125, flattening_m / 256.0, slip_mps / 2.0, surface } }
record! { PartView { phase, angle_rad / 64.0 } }
choice! { PartPhase { 0 Latched, 1 Swinging, 2 Detached } }
record! { PaneView { phase, hit_point, hit_direction, seed } }
choice! { PanePhase { 0 Whole, 1 Cracked, 2 Broken } }
record! { ScrapeView { point / 16.0, speed_mps / 2.0, force_n / 0.00390625 } }

record! { LooseView { kind, pose / 256.0, size, mass_kg, velocity_mps / 4.0, spin_radps / 2.0, asleep } }
variants! { LooseKind { 0 Debris { seat, model, piece, since_tick }, 1 Rubble { prop, piece, since_tick } } }
variants! { Piece { 0 Part(index), 1 Wheel(index) } }

record! {
    PropView {
        phase, since_tick, pose / 256.0, velocity_mps / 4.0, spin_radps / 2.0, asleep, health, stage, lost_pieces, hit,
    }
}
choice! { PropPhase { 0 Standing, 1 Yielded, 2 Settled, 3 Destroyed, 4 Respawned } }
record! { PropHit { tick, point, velocity_mps, seed } }

// Events.

record! { Event { tick, kind, position, normal, strength } }
variants! {
    EventKind {
        0 Impact { car, other },
        1 PartSwinging { car, part },
        2 PartDetached { car, part },
        3 WheelDetached { car, wheel },
        4 GlassCracked { car, pane },
        5 GlassBroken { car, pane },
        6 HitchBroken { car },
        7 Wrecked { seat, by },
        8 Respawned { seat },
        9 Reset { car },
        10 Repaired { car },
        11 Washed { car },
        12 PlayerJoined { seat },
        13 PlayerLeft { seat },
        14 RoundOver,
        15 PropCreated { prop },
        16 PropChanged { prop },
        17 PropRefused { prop },
        18 PropDestroyed { prop },
        19 PieceDetached { prop, piece },
        20 Explosion { prop },
        21 LinkBroken { prop, other },
        22 NodeFell { prop },
        23 PaneCracked { prop },
        24 PaneBroken { prop },
        25 TreeHit { prop },
        26 TreeYielded { prop },
        27 TreeLanded { prop },
        28 TreeSettled { prop },
        29 TreeRespawned { prop },
        30 Countdown { seconds },
        31 RoundStarted,
        32 Awarded { seat, victim, award },
        33 CountedOut { seat },
        34 CheckpointPassed { seat, checkpoint },
        35 LapCompleted { seat, lap },
        36 Finished { seat, place },
    }
}
variants! { Obstacle { 0 Car(car), 1 Ground, 2 Scenery, 3 Loose, 4 Prop(prop), 5 Hazard(index) } }
choice! { Award { 0 Hit, 1 HardHit, 2 Spin, 3 Wreck } }
