//! Makes a [`Stage`] from content.

use super::*;
use crate::content::Model;
use crate::definition::{HEIGHT_STEPS_PER_METRE, Terrain};
use crate::{Arena, Content, ModelId};

impl Stage {
    /// Describes everything that the content holds.
    pub fn new(content: &Content) -> Self {
        let ids = content.vehicles().iter().flat_map(|vehicle| {
            [false, true].map(|tow_car| ModelId {
                vehicle: vehicle.hash(),
                tow_car,
            })
        });
        let models = ids
            .filter_map(|id| Some(model(id, content.find_model(id)?)))
            .collect();
        Self {
            arena: arena(content.arena()),
            models,
        }
    }
}

fn arena(arena: &Arena) -> ArenaView {
    let definition = &arena.data().definition;
    let solids = definition.solids.iter().map(|solid| SolidView {
        pose: pose(solid.centre, solid.rotation),
        size: floats(solid.size),
        round: solid.round,
        surface: solid.surface,
    });
    let bays = definition.bays.iter().map(|bay| BayView {
        service: bay.service,
        centre: [bay.at[0], definition.terrain.height(bay.at), bay.at[1]].map(float),
        radius_m: float(bay.radius),
    });
    ArenaView {
        hash: arena.hash(),
        name: definition.name.clone(),
        look: definition.look[..].into(),
        terrain: terrain(&definition.terrain),
        surfaces: definition
            .surfaces
            .iter()
            .map(|surface| surface.name.clone())
            .collect(),
        solids: solids.collect(),
        prop_kinds: definition
            .prop_kinds
            .iter()
            .map(capture_props::kind)
            .collect(),
        props: definition
            .props
            .iter()
            .map(|prop| PropMount {
                kind: prop.kind,
                pose: pose(prop.centre, prop.rotation),
            })
            .collect(),
        hazards: definition
            .hazards
            .iter()
            .map(capture_props::hazard)
            .collect(),
        bays: bays.collect(),
        checkpoints: round::checkpoints(arena),
    }
}

fn terrain(terrain: &Terrain) -> TerrainView {
    match terrain {
        &Terrain::Plane { gradient, surface } => TerrainView::Plane {
            gradient: float(gradient),
            surface,
        },
        Terrain::Heightfield {
            points,
            spacing,
            heights,
            surfaces,
        } => TerrainView::Heightfield {
            points: *points,
            spacing_m: float(*spacing),
            heights_m: heights
                .iter()
                .map(|&steps| steps as f32 / HEIGHT_STEPS_PER_METRE as f32)
                .collect(),
            surfaces: surfaces.clone(),
        },
    }
}

fn model(id: ModelId, model: &Model) -> ModelView {
    let definition = &model.definition;
    let zones = definition.crush.zones.iter().map(|zone| ZoneView {
        bounds: box3(&zone.bounds),
        stiffness: floats(zone.stiffness)
            .map(|stiffness| stiffness / float(model.profile.nose_stiffness)),
    });
    let wheels = model.wheels.iter().map(|wheel| WheelMount {
        hub: floats(model.to_model_space(wheel.hub)),
        radius_m: float(wheel.axle.radius),
        width_m: float(wheel.axle.width),
        sag_m: float(wheel.sag_m),
        spring_npm: float(wheel.spring_npm),
        inertia_kgm2: float(wheel.rim_mass_kg * wheel.axle.radius * wheel.axle.radius),
    });
    let parts = definition.parts.iter().map(|part| PartMount {
        name: part.name.clone(),
        bounds: box3(&part.bounds),
        hinge: floats(part.hinge),
        axis: floats(part.axis.direction().unwrap_or_default()),
    });
    let panes = definition.panes.iter().map(|pane| PaneMount {
        name: pane.name.clone(),
        corners: pane.corners.map(floats),
        part: pane.part,
    });
    ModelView {
        id,
        name: definition.name.clone(),
        look: definition.look[..].into(),
        mass_kg: float(model.mass_kg()),
        inertia_kgm2: floats(model.inertia),
        centre_of_mass: floats(definition.body.centre_of_mass),
        bounds: box3(&definition.bounds()),
        hulls: definition
            .hulls
            .iter()
            .map(|hull| box3(&hull.bounds))
            .collect(),
        resolution: definition.crush.resolution,
        max_displacement_m: float(definition.crush.max_displacement),
        zones: zones.collect(),
        wheels: wheels.collect(),
        parts: parts.collect(),
        panes: panes.collect(),
        rpm_range: definition
            .engine
            .as_ref()
            .map(|engine| [engine.idle_rpm, engine.top_rpm].map(float)),
        hitch: definition.body.hitch.map(floats),
        coupling: definition.coupling.map(|coupling| floats(coupling.at)),
    }
}
