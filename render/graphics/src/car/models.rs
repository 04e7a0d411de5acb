//! The meshes and materials of each model on the stage, built once.

use bevy::platform::collections::HashMap;
use bevy::prelude::*;
use crumple_assets::look::{CrackLook, DirtLook, Presentation, Switches};
use crumple_assets::model::Geometry;
use crumple_sim::ModelId;
use crumple_sim::view::ModelView;

use super::tyres::Tyres;
use super::{Detail, Eyes, body, imported, wheel};
use crate::Feed;
use crate::arena::Look;
use crate::bodywork::{BodyMaterial, BodyMaterials, Role};
use crate::mesh::{self, Assembly, Bounded};

/// Up to this many models outlast their stage, so that the next round or the menu need not build them again.
const KEPT_MODELS: usize = 12;

/// Every model of the stage.
#[derive(Resource, Default)]
pub(crate) struct Models(HashMap<ModelId, Model>);

impl Models {
    pub(super) fn get(&self, id: ModelId) -> Option<&Model> {
        self.0.get(&id)
    }

    pub(crate) fn switches(&self, id: ModelId) -> Option<&Switches> {
        self.presentation(id).map(|shown| &shown.switches)
    }

    pub(crate) fn presentation(&self, id: ModelId) -> Option<&Presentation> {
        self.get(id).map(|model| &model.presentation)
    }

    pub(crate) fn eyes(&self, id: ModelId) -> Option<Eyes> {
        self.get(id).map(|model| model.eyes)
    }
}

pub(super) struct Model {
    near: Meshes,
    far: Meshes,
    pub body: Handle<BodyMaterial>,
    pub glass: Handle<BodyMaterial>,
    pub wheel: Handle<BodyMaterial>,
    eyes: Eyes,
    pub presentation: Presentation,
}

/// A model's meshes at one level of detail. A recipe may leave any of them empty.
pub(super) struct Meshes {
    pub fixed: Option<Bounded>,
    pub driver: Option<Bounded>,
    pub steering_wheel: Option<Bounded>,
    /// The steering wheel turns about this Z axis.
    pub column: Transform,
    pub parts: Vec<Option<Bounded>>,
    pub panes: Vec<Option<Bounded>>,
    pub wheels: Vec<Option<Bounded>>,
}

impl Model {
    pub(super) fn meshes(&self, detail: Detail) -> &Meshes {
        detail.pick(&self.near, &self.far)
    }
}

pub(super) fn build_models(
    feed: Res<Feed>,
    tyres: Res<Tyres>,
    arena: Res<Look>,
    mut built_with: Local<(Option<DirtLook>, Option<CrackLook>)>,
    mut models: ResMut<Models>,
    (mut meshes, mut images): (ResMut<Assets<Mesh>>, ResMut<Assets<Image>>),
    mut materials: BodyMaterials,
) {
    let Some(stage) = feed.stage() else { return };
    let marks = (arena.dirt, arena.cracks);
    if std::mem::replace(&mut *built_with, marks) != marks {
        models.0.clear();
    }
    if models.0.len() > KEPT_MODELS {
        models.0.retain(|&id, _| stage.model(id).is_some());
    }
    for view in &stage.models {
        models.0.entry(view.id).or_insert_with(|| {
            let mut presentation = presentation(view);
            let look = &mut presentation.look;
            look.dirt = arena.dirt.unwrap_or(look.dirt);
            look.cracks = arena.cracks.unwrap_or(look.cracks);
            let geometry = geometry(view);
            let pictures = (geometry.as_ref()).and_then(|it| mesh::imported::image(&it.pictures));
            let pictures = pictures.map(|image| images.add(image));
            let mut material = |role| {
                materials.vehicle(
                    role,
                    view,
                    &presentation.look,
                    tyres.image(),
                    pictures.clone(),
                )
            };
            let mut level =
                |detail| build_meshes(view, &presentation, geometry.as_ref(), detail, &mut meshes);
            Model {
                near: level(Detail::Near),
                far: level(Detail::Far),
                body: material(Role::Body),
                glass: material(Role::Glass),
                wheel: material(Role::Wheel),
                eyes: Eyes::new(view, &presentation.look),
                presentation,
            }
        });
    }
}

fn presentation(view: &ModelView) -> Presentation {
    Presentation::decode(&view.look).unwrap_or_else(|error| {
        warn!(
            "{:?} is drawn as plain boxes, as its look is unusable: {error}",
            view.name
        );
        Presentation::default()
    })
}

fn geometry(view: &ModelView) -> Option<Geometry> {
    let refuse = |error: &_| warn!("{:?} is drawn without its model: {error}", view.name);
    Geometry::of_vehicle(&view.look).inspect_err(refuse).ok()?
}

fn build_meshes(
    view: &ModelView,
    presentation: &Presentation,
    geometry: Option<&Geometry>,
    detail: Detail,
    meshes: &mut Assets<Mesh>,
) -> Meshes {
    let mut upload = |assembly: Assembly| assembly.upload(meshes);
    let look = &presentation.look;
    let body = body::build(view, look, geometry, detail);
    let wheel = |(index, mount)| {
        let own = geometry.and_then(|geometry| imported::wheel(geometry, index, mount));
        own.unwrap_or_else(|| wheel::build(mount, &look.wheels, detail))
    };
    Meshes {
        fixed: upload(body.fixed),
        driver: upload(body.driver),
        steering_wheel: upload(body.steering_wheel),
        column: body.column,
        parts: body.parts.into_iter().map(&mut upload).collect(),
        panes: body.panes.into_iter().map(&mut upload).collect(),
        wheels: (0..).zip(&view.wheels).map(wheel).map(upload).collect(),
    }
}
