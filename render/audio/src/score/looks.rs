//! What the content says of its own sound.

use std::collections::HashMap;

use bevy::math::{Vec2, Vec3, Vec3Swizzles};
use crumple_assets::look::{ArenaLook, DecorKind, Presentation, RollingSound};
use crumple_sim::view::{CarView, ModelView, Stage, TerrainView};
use crumple_sim::{CarId, ModelId};

use super::{Scene, engine, pitch_of};
use crate::synth::{Clip, Tread};

/// Hits are recorded for a car of this mass.
const RECORDED_MASS_KG: f32 = 1_450.0;
/// A point this little above the terrain is taken to touch it.
const GROUND_REACH_M: f32 = 0.25;

/// The decoded looks of a stage. A vehicle whose look cannot be read is silent.
#[derive(Default)]
pub(crate) struct Looks {
    arena: ArenaLook,
    pub models: HashMap<ModelId, Presentation>,
}

impl Looks {
    pub(crate) fn new(stage: &Stage) -> Self {
        let decode = |model: &ModelView| Some((model.id, Presentation::decode(&model.look).ok()?));
        Self {
            arena: ArenaLook::decode(&stage.arena.look).unwrap_or_default(),
            models: stage.models.iter().filter_map(decode).collect(),
        }
    }

    /// Every recording that the stage has a recipe of its own for: its engines and its surfaces.
    pub(crate) fn own_clips(&self, stage: &Stage) -> impl Iterator<Item = Clip> {
        let clips = |model: &ModelView| {
            Some(engine::clips(
                model.rpm_range?,
                &self.models.get(&model.id)?.sound,
            ))
        };
        let treads = (0..=u8::MAX).filter_map(|surface| self.tread(surface));
        let tyres = treads.flat_map(Tread::clips);
        stage.models.iter().filter_map(clips).flatten().chain(tyres)
    }

    pub(super) fn tread(&self, index: u8) -> Option<Tread> {
        self.arena.surface(index).tyre_sound.map(Tread)
    }

    pub(super) fn surface(&self, index: u8) -> Option<RollingSound> {
        self.arena.surface(index).sound
    }

    pub(super) fn has_decor(&self, kinds: &[DecorKind]) -> bool {
        (self.arena.decor.iter()).any(|decor| kinds.contains(&decor.kind))
    }
}

/// A car, with all that is known of it.
pub(super) struct Car<'a> {
    pub view: &'a CarView,
    /// As it was in the scene's earlier frame, unless it has been put somewhere new since.
    pub before: Option<&'a CarView>,
    pub model: &'a ModelView,
    pub look: &'a Presentation,
}

impl Car<'_> {
    pub(super) fn pitch(&self) -> f32 {
        pitch_of(self.model.mass_kg, RECORDED_MASS_KG)
    }

    pub(super) fn speed_mps(&self) -> f32 {
        Vec3::from(self.view.velocity_mps).length()
    }
}

impl<'a> Scene<'a> {
    pub(super) fn car(&self, id: CarId) -> Option<Car<'a>> {
        let view = self.frame.car(id)?;
        let before = self.before.and_then(|frame| frame.car(id));
        Some(Car {
            view,
            before: before.filter(|it| (it.placements, it.model) == (view.placements, view.model)),
            model: self.stage.model(view.model)?,
            look: self.looks.models.get(&view.model)?,
        })
    }

    /// The sound of the terrain, if it is within reach of a point.
    pub(super) fn ground_at(&self, point: Vec3) -> Option<RollingSound> {
        let (height_m, surface) = match &self.stage.arena.terrain {
            TerrainView::Plane { gradient, surface } => (-gradient * point.z, *surface),
            TerrainView::Heightfield {
                points,
                spacing_m,
                heights_m,
                surfaces,
            } => {
                let last = Vec2::from(points.map(f32::from)) - 1.0;
                let nearest = (point.xz() / *spacing_m + last / 2.0).round().min(last);
                let index = nearest.y as usize * usize::from(points[0]) + nearest.x as usize;
                (*heights_m.get(index)?, *surfaces.get(index)?)
            }
            _ => return None,
        };
        (self.looks.surface(surface)).filter(|_| point.y < height_m + GROUND_REACH_M)
    }
}
