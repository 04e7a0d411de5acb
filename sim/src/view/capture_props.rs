//! Describes props and hazards.

use super::*;
use crate::PropId;
use crate::content::ArenaData;
use crate::definition::{Hazard, PropKind};
use crate::props::{Place, Prop};
use crate::state::World;

pub(super) fn kind(kind: &PropKind) -> PropKindView {
    let pieces = kind.piece.iter().map(|piece| PieceMount {
        bounds: box3(&piece.bounds(kind)),
        solid: piece.solid_mass_kg(kind).is_some(),
    });
    PropKindView {
        model: kind.model.clone(),
        colour: kind.colour,
        material: kind.material,
        size: floats(kind.size),
        mass_kg: float(kind.mass),
        fixed: kind.fixed,
        round: kind.round,
        stages: kind.stages.len() as u8,
        pieces: pieces.collect(),
        lattice: kind.crush.map(|crush| LatticeShape {
            resolution: crush.resolution,
            max_displacement_m: float(crush.max_displacement),
        }),
    }
}

pub(super) fn hazard(hazard: &Hazard) -> HazardMount {
    HazardMount {
        kind: hazard.cycle.motion,
        size: floats(hazard.size),
        anchor: pose(hazard.anchor(), hazard.rotation),
        zone: box3(&hazard.zone()),
    }
}

pub(super) fn hazard_poses(arena: &ArenaData, tick: u32) -> Vec<Pose> {
    let poses = arena
        .definition
        .hazards
        .iter()
        .map(|hazard| hazard.pose(tick));
    poses
        .map(|(centre, rotation)| pose(centre, rotation))
        .collect()
}

pub(super) fn prop(arena: &ArenaData, world: &World, id: PropId, own: &Prop) -> PropView {
    let (kind, (centre, rotation)) = (arena.kind_of(id), world.pose_of(arena, id));
    let body = match own.place {
        Place::Body(body) => Some(world.bodies.get(body)),
        Place::Home | Place::Gone { .. } => None,
    };
    let lattice = own.shell.clone().zip(arena.profile_of(id));
    PropView {
        id,
        phase: own.phase,
        since_tick: own.since_tick,
        pose: pose(centre, rotation),
        velocity_mps: body.map_or([0.0; 3], |body| floats(body.velocity)),
        spin_radps: body.map_or([0.0; 3], |body| floats(body.spin)),
        asleep: body.is_none_or(|body| body.asleep),
        health: (kind.health > 0).then_some(own.health),
        stage: kind.stage(own.health),
        lost_pieces: own.lost_pieces,
        hit: own.scar.map(|scar| PropHit {
            tick: scar.tick,
            point: floats(scar.point),
            velocity_mps: floats(scar.velocity),
            seed: scar.seed,
        }),
        lattice: lattice.map(|(shell, profile)| LatticeView {
            shell,
            grid: profile.grid,
        }),
    }
}
