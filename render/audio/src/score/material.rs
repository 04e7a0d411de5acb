//! What things sound like when they are struck or broken, by what they are made of.

use bevy::math::Vec3;
use crumple_assets::look::RollingSound;
use crumple_sim::view::{LooseKind, LooseView, PropKindView};
use crumple_sim::{Material, Piece, PropPhase};

use super::{Layer, Place, Role, Scene, Score, pitch_of, ramp};
use crate::synth::Hit;

/// Metal that is heavier than this clangs like a girder, and lighter booms like a drum.
const HEAVY_STEEL_KG: f32 = 150.0;
/// Glass that is lighter than this is a bottle, and not a pane.
const SMALL_GLASS_KG: f32 = 5.0;
/// Gravity and friction change a body's speed no faster than this. Only a blow does.
const STEADY_MPS2: f32 = 13.0;

/// Anything that is not a car.
#[derive(Clone, Copy)]
pub(super) struct Thing {
    material: Material,
    mass_kg: f32,
}

impl From<&PropKindView> for Thing {
    fn from(kind: &PropKindView) -> Self {
        Self {
            material: kind.material,
            mass_kg: kind.mass_kg,
        }
    }
}

impl Thing {
    /// A blow at this speed, which leaves it whole.
    pub(super) fn struck(self, speed_mps: f32) -> Layer {
        let (hit, gain, recorded_kg) = match self.material {
            Material::Wood => (Hit::Plank, 0.65, 25.0),
            Material::Metal if self.mass_kg > HEAVY_STEEL_KG => (Hit::Clang, 0.6, 600.0),
            Material::Metal => (Hit::Drum, 0.55, 40.0),
            Material::Stone => (Hit::Stone, 0.65, 150.0),
            Material::Glass => (Hit::Crack, 0.15, 10.0),
            Material::Rubber => (Hit::Rubber, 0.5, 20.0),
            Material::Straw => (Hit::Straw, 0.45, 60.0),
            _ => (Hit::Plastic, 0.45, 4.0),
        };
        let force = ramp(speed_mps, 0.5, 14.0).sqrt();
        hit.at(gain * force)
            .pitched(pitch_of(self.mass_kg, recorded_kg))
    }

    /// Its end, or at a lesser `share` that of a piece of it.
    pub(super) fn broken(self, share: f32) -> Layer {
        let (hit, gain) = match self.material {
            Material::Wood => (Hit::Splinter, 0.85),
            Material::Metal => (Hit::Tear, 0.45),
            Material::Stone => (Hit::Rubble, 0.9),
            Material::Glass if self.mass_kg < SMALL_GLASS_KG => (Hit::Tinkle, 0.35),
            Material::Glass => (Hit::Shatter, 0.6),
            Material::Rubber => (Hit::Rubber, 0.55),
            Material::Straw => (Hit::Straw, 0.6),
            _ => (Hit::Plastic, 0.45),
        };
        hit.at(gain * share)
    }
}

/// What the ground adds to a blow on it, whose `force` is from 0 to 1.
pub(super) fn ground(sound: Option<RollingSound>, force: f32) -> Option<Layer> {
    Some(match sound? {
        RollingSound::Asphalt => Hit::Stone.at(0.3 * force),
        RollingSound::Dirt | RollingSound::Grass => Hit::Earth.at(0.5 * force),
        RollingSound::Snow => Hit::Straw.at(0.4 * force).pitched(0.7),
        RollingSound::Mud => Hit::Splash.at(0.4 * force).pitched(0.6),
        RollingSound::Swamp | RollingSound::Water => Hit::Splash.at(0.6 * force),
    })
}

/// Props and wreckage that land or knock together. These make no event, so their speeds tell of them.
pub(super) fn write_bounces(score: &mut Score, scene: &Scene) {
    let Some(before) = scene.before.filter(|_| scene.is_new) else {
        return;
    };
    let mut bounce =
        |position: [f32; 3], from: [f32; 3], to: [f32; 3], sound: &dyn Fn(f32) -> Option<Layer>| {
            let blow_mps = Vec3::from(from).distance(to.into()) - STEADY_MPS2 * scene.gap_s();
            if blow_mps > 1.0 {
                let softer = |layer: Layer| Layer {
                    gain: 0.6 * layer.gain,
                    ..layer
                };
                score.strike(
                    Role::Crash,
                    Place::Point(position.into()),
                    sound(blow_mps).map(softer),
                );
            }
        };
    for body in scene.frame.loose.iter().filter(|body| !body.asleep) {
        let found = before.loose.binary_search_by_key(&body.id, |was| was.id);
        let was = found.ok().map(|index| &before.loose[index]);
        if let Some(was) = was.filter(|was| was.kind == body.kind) {
            let sound = |blow_mps| wreckage(scene, body, blow_mps);
            bounce(
                body.pose.position,
                was.velocity_mps,
                body.velocity_mps,
                &sound,
            );
        }
    }
    for prop in &scene.frame.props {
        let was = before.prop(prop.id).filter(|was| was.phase == prop.phase);
        if let Some(was) = was.filter(|was| was.phase != PropPhase::Destroyed) {
            let kind = scene.stage.arena.kind_of(prop.id);
            let sound = |blow_mps| Some(Thing::from(kind?).struck(blow_mps));
            bounce(
                prop.pose.position,
                was.velocity_mps,
                prop.velocity_mps,
                &sound,
            );
        }
    }
}

fn wreckage(scene: &Scene, body: &LooseView, blow_mps: f32) -> Option<Layer> {
    let material = match body.kind {
        LooseKind::Rubble { prop, .. } => scene.stage.arena.kind_of(prop)?.material,
        LooseKind::Debris {
            piece: Piece::Wheel(_),
            ..
        } => Material::Rubber,
        _ => {
            return Some(Hit::Clatter.at(0.6 * ramp(blow_mps, 0.5, 8.0).sqrt()));
        }
    };
    let mass_kg = body.mass_kg;
    Some(Thing { material, mass_kg }.struck(blow_mps))
}
