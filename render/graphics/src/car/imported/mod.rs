//! Makes a vehicle's imported model into the same meshes that a recipe gives.

mod charts;
mod swell;

use bevy::prelude::*;
use crumple_assets::look::Finish;
use crumple_assets::model::{self, Coating, Geometry, Member};
use crumple_sim::view::{ModelView, WheelMount};

use super::Detail;
use super::body::{Body, Label, Layer, PanePlane};
use crate::bodywork::{Pattern, coat, sheltered};
use crate::mesh::{Assembly, Coat, Face, Faces, Skin, imported};
use swell::Swell;

/// Glass that is no pane is drawn as a mirror of this colour.
const SMOKED_GLASS: [u8; 3] = [52, 60, 70];

/// Puts a model into a body. Its outer panels come back as a skin, which patches and boxes can still cut.
pub(super) fn build(
    geometry: &Geometry,
    view: &ModelView,
    detail: Detail,
    body: &mut Body,
) -> Skin<Label> {
    let edge_m = detail.pick(0.13, 0.35);
    let meshes = geometry.divided(edge_m);
    let is_panel = |mesh: &&model::Mesh| {
        let is_bodywork = matches!(
            mesh.member,
            Member::Body | Member::Part(_) | Member::Pane(_)
        );
        is_bodywork && !mesh.sheltered && mesh.anchor.is_none()
    };
    let panels = meshes.iter().filter(is_panel);
    let swell = Swell::new(panels.flat_map(|mesh| &mesh.faces), view);
    let mut skin = Skin::new(edge_m);
    for mesh in meshes
        .iter()
        .filter(|it| !matches!(it.member, Member::Wheel(_)))
    {
        let mut faces = faces(mesh, view);
        if is_panel(&mesh) {
            let points = faces.iter_mut().flat_map(|(points, _)| points);
            points.for_each(|point| point.swell = swell.at(point.position));
        }
        let part = match mesh.member {
            Member::Part(part) => Some(part),
            _ => None,
        };
        let (assembly, anchor) = match mesh.member {
            Member::Body | Member::Part(_) if is_panel(&mesh) => {
                let layer = Layer::Panel;
                skin.faces
                    .extend(faces.into_iter().map(|(points, coat)| Face {
                        points,
                        label: Label { coat, layer, part },
                    }));
                continue;
            }
            Member::Pane(pane) => (body.panes.get_mut(usize::from(pane)), mesh.anchor),
            Member::Driver => (Some(&mut body.driver), mesh.anchor),
            Member::SteeringWheel => {
                let turn = Quat::from_rotation_arc(Vec3::Z, geometry.column.normalize_or(Vec3::Z));
                body.column = Transform::from_translation(mesh.anchor.unwrap_or_default())
                    .with_rotation(turn);
                (Some(&mut body.steering_wheel), mesh.anchor)
            }
            _ => (Some(body.piece(part.map(usize::from))), mesh.anchor),
        };
        if let Some(assembly) = assembly {
            faces
                .into_iter()
                .for_each(|(points, coat)| assembly.push(points, coat, anchor));
        }
    }
    skin
}

/// The wheel with this index, if the model has it.
pub(super) fn wheel(geometry: &Geometry, index: u8, mount: &WheelMount) -> Option<Assembly> {
    let meshes = || (geometry.meshes.iter()).filter(|mesh| mesh.member == Member::Wheel(index));
    let tyre = meshes().filter(|mesh| mesh.coating == Coating::Tyre);
    let corners = tyre
        .flat_map(|mesh| &mesh.faces)
        .flat_map(model::Face::positions);
    let rim_m = corners
        .map(|at| at.yz().length())
        .fold(mount.radius_m, f32::min);
    let mut wheel = Assembly::default();
    for mesh in meshes() {
        let pattern = match mesh.coating {
            Coating::Tyre => Pattern::Tyre,
            Coating::Plastic | Coating::Fabric => Pattern::Matt,
            _ => Pattern::Steel,
        };
        for face in &mesh.faces {
            let (mut points, coat) =
                imported::face(face, mesh.picture, pattern.coat(face.colour.0));
            if mesh.coating == Coating::Tyre {
                charts::tyre(&mut points, rim_m, mount);
            }
            wheel.push(points, coat, None);
        }
    }
    (!wheel.is_empty()).then_some(wheel)
}

/// A mesh's triangles, charted as its pattern needs.
fn faces(mesh: &model::Mesh, view: &ModelView) -> Faces {
    let convert = |faces: &[model::Face]| -> Vec<_> {
        let convert = |face| imported::face(face, mesh.picture, coat_of(mesh, face));
        faces.iter().map(convert).collect()
    };
    let pane = match mesh.member {
        Member::Pane(pane) => view.panes.get(usize::from(pane)),
        _ => None,
    };
    if let Some(pane) = pane {
        charts::pane(convert(&mesh.faces), PanePlane::new(pane, view))
    } else if mesh.coating.is_lamp() {
        let lamps = model::pieces(&mesh.faces).into_iter();
        lamps
            .flat_map(|lamp| charts::lamp(convert(&lamp)))
            .collect()
    } else {
        convert(&mesh.faces)
    }
}

fn coat_of(mesh: &model::Mesh, face: &model::Face) -> Coat {
    let own = |finish| coat(finish, Some(face.colour));
    let coat = match mesh.coating {
        Coating::Paint => coat(Finish::Paint, None),
        Coating::Accent => coat(Finish::Accent, None),
        Coating::Enamel => own(Finish::Enamel),
        Coating::Plastic | Coating::Tyre => own(Finish::Plastic),
        Coating::Fabric => own(Finish::Fabric),
        Coating::Chrome => own(Finish::Chrome),
        Coating::Steel => own(Finish::Steel),
        Coating::Grille => own(Finish::Grille),
        Coating::Headlight => own(Finish::Headlight),
        Coating::Indicator => own(Finish::Indicator),
        Coating::BrakeLight => own(Finish::BrakeLight),
        Coating::ReverseLight => own(Finish::ReverseLight),
        Coating::Glass => Pattern::Chrome.coat(SMOKED_GLASS),
    };
    if mesh.sheltered {
        sheltered(coat)
    } else {
        coat
    }
}
