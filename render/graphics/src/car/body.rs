//! Builds a body from its recipe: shells or a model, then the patches, arches, panes and parts that are cut out of them.

use bevy::prelude::*;
use crumple_assets::look::{Finish, Fitting, Patch, Shape, Side, VehicleLook};
use crumple_assets::model::{Geometry, Member};
use crumple_sim::view::{Box3, ModelView, PaneMount, PartMount, WheelMount};

use super::shell::Form;
use super::{Detail, fittings, imported};
use crate::bodywork::{coat, shadow_line};
use crate::mesh::{Assembly, Coat, Face, Point, Region, Skin};

const PANEL_GAP_M: f32 = 0.011;
const PANEL_SLACK_M: f32 = 0.05;
const PANE_FRAME_M: f32 = 0.022;
const PANE_CORNER_M: f32 = 0.045;
/// How far from the plane of its corners a pane is looked for.
const PANE_REACH_M: f32 = 0.13;
const ARCH_LIP_M: f32 = 0.05;
const ARCH_FLARE_M: f32 = 0.018;

/// The meshes of one model, all in model space.
#[derive(Default)]
pub(super) struct Body {
    pub fixed: Assembly,
    /// Apart, as the cabin camera is in their head.
    pub driver: Assembly,
    pub steering_wheel: Assembly,
    /// The steering wheel turns about this Z axis.
    pub column: Transform,
    pub parts: Vec<Assembly>,
    pub panes: Vec<Assembly>,
}

#[derive(Clone, Copy)]
pub(super) struct Label {
    pub coat: Coat,
    pub layer: Layer,
    pub part: Option<u8>,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Layer {
    /// The outer surface of a shell.
    Panel,
    /// The side of something raised or sunk.
    Wall,
    /// The inside of a wheel arch.
    Lining,
}

/// The flat frame of a pane, in which its cracks are laid out.
#[derive(Clone, Copy)]
pub(super) struct PanePlane {
    centre: Vec3,
    normal: Vec3,
}

impl PanePlane {
    pub(super) fn new(pane: &PaneMount, model: &ModelView) -> Self {
        let [a, b, c, d] = pane.corners.map(Vec3::from);
        let centre = (a + b + c + d) / 4.0;
        let normal = (c - a).cross(d - b).normalize_or(Vec3::Y);
        // Out of the cabin is away from the middle of the panes, as a rear window may be ahead of the car's middle.
        let corners = model
            .panes
            .iter()
            .flat_map(|pane| pane.corners.map(Vec3::from));
        let inside = (corners.sum::<Vec3>() + Vec3::from(model.centre_of_mass))
            / (4 * model.panes.len() + 1) as f32;
        Self {
            centre,
            normal: normal * normal.dot(centre - inside).signum(),
        }
    }

    /// Metres across and up the pane from its centre.
    pub(super) fn chart(&self, point: Vec3) -> Vec2 {
        let right = Vec3::Y.cross(self.normal).normalize_or(Vec3::X);
        vec2(
            right.dot(point - self.centre),
            self.normal.cross(right).dot(point - self.centre),
        )
    }
}

pub(super) fn build(
    model: &ModelView,
    look: &VehicleLook,
    geometry: Option<&Geometry>,
    detail: Detail,
) -> Body {
    let mut body = Body {
        parts: model.parts.iter().map(|_| default()).collect(),
        panes: model.panes.iter().map(|_| default()).collect(),
        ..default()
    };
    let mut skin = match geometry {
        Some(geometry) => imported::build(geometry, model, detail, &mut body),
        None => shells(model, look, detail),
    };
    for patch in &look.patches {
        for mirror in mirrors(patch.from, patch.mirror) {
            apply_patch(&mut skin, patch, mirror);
        }
    }
    for wheel in model.wheels.iter().filter(|_| geometry.is_none()) {
        cut_arch(&mut skin, wheel, coat(look.wheels.arch, None));
    }
    let anchor = |tag: &str| (!look.bend.bends(&[tag])).then_some(Vec3::from(model.centre_of_mass));
    // A pane or a part that a model has no object for is cut out of it, as out of a shell.
    for (pane, glass) in model.panes.iter().zip(&mut body.panes) {
        if glass.is_empty() {
            *glass = cut_pane(&mut skin, pane, model, anchor("glass"));
        }
    }
    for (index, part) in (0..).zip(&model.parts) {
        let mut meshes = geometry.iter().flat_map(|geometry| &geometry.meshes);
        if !meshes.any(|mesh| mesh.member == Member::Part(index)) {
            cut_part(&mut skin, index, part.bounds, model.bounds);
        }
    }
    let skin_anchor = anchor("body");
    for Face { points, label } in skin.faces {
        body.piece(label.part.map(usize::from))
            .push(points, label.coat, skin_anchor);
    }
    for fitting in &look.fittings {
        for mirror in mirrors(fitting.from, fitting.mirror) {
            body.fit(fitting, mirror, model, look, detail);
        }
    }
    body
}

impl Body {
    fn fit(
        &mut self,
        fitting: &Fitting,
        mirror: Vec3,
        model: &ModelView,
        look: &VehicleLook,
        detail: Detail,
    ) {
        let named = |part: &PartMount| fitting.is_on(&part.name);
        let (part, bends) = (
            model.parts.iter().position(named),
            look.bend.bends(&fitting.tags()),
        );
        let assembly = match (fitting.shape, part) {
            (Shape::Driver, None) => &mut self.driver,
            // Only one wheel steers.
            (Shape::SteeringWheel, None) if !bends && self.steering_wheel.is_empty() => {
                self.column = fittings::place(fitting, mirror);
                &mut self.steering_wheel
            }
            _ => self.piece(part),
        };
        fittings::add(assembly, fitting, mirror, bends, &look.wheels, detail);
    }

    pub(super) fn piece(&mut self, part: Option<usize>) -> &mut Assembly {
        part.and_then(|part| self.parts.get_mut(part))
            .unwrap_or(&mut self.fixed)
    }
}

/// What to multiply by for each copy of a box: one that lies wholly on the right has a twin on the left.
fn mirrors(from: [f32; 3], mirror: bool) -> impl Iterator<Item = Vec3> {
    [Vec3::ONE, vec3(-1.0, 1.0, 1.0)]
        .into_iter()
        .take(if mirror && from[0] > 0.0 { 2 } else { 1 })
}

fn shells(model: &ModelView, look: &VehicleLook, detail: Detail) -> Skin<Label> {
    let shells = look.shells_or(model.hulls.iter().map(|hull| (hull.min, hull.max)));
    let area_m2: f32 = shells.iter().map(|shell| Form::new(shell).area_m2()).sum();
    let spacing_m = (area_m2 / detail.pick(7000.0, 900.0)).sqrt();
    let mut skin = Skin::new(spacing_m);
    for shell in shells.iter() {
        let form = Form::new(shell);
        if shell.canopy {
            skin.take(&form.opening(), |_| true);
        }
        let label = Label {
            coat: coat(shell.finish, shell.colour),
            layer: Layer::Panel,
            part: None,
        };
        skin.add(form.triangles(spacing_m, detail.pick(2, 1)), label);
    }
    skin
}

fn apply_patch(skin: &mut Skin<Label>, patch: &Patch, mirror: Vec3) {
    let (from, to) = (
        Vec3::from(patch.from) * mirror,
        Vec3::from(patch.to) * mirror,
    );
    let (out, up) = match patch.face {
        Side::Front => (Vec3::NEG_Z, Vec3::Y),
        Side::Rear => (Vec3::Z, Vec3::Y),
        Side::Side => (Vec3::X * (from.x + to.x).signum(), Vec3::Y),
        Side::Top => (Vec3::Y, Vec3::NEG_Z),
        Side::Bottom => (Vec3::NEG_Y, Vec3::NEG_Z),
    };
    let region = Region::cuboid(from.min(to), from.max(to), out, patch.round);
    let mut faces = skin.take(&region, |face| {
        patch.raise == 0.0 || face.label.layer == Layer::Panel
    });
    // The chart is in half heights of the patch from its middle, and last comes the patch's half width.
    let (right, half) = (up.cross(out), (to - from).abs() / 2.0);
    for face in &mut faces {
        face.label.coat = coat(patch.finish, patch.colour);
        for point in &mut face.points {
            let offset = point.position - from.midpoint(to);
            point.chart =
                vec3(offset.dot(right), offset.dot(up), half.dot(right.abs())) / half.dot(up.abs());
        }
    }
    if patch.raise == 0.0 {
        skin.faces.append(&mut faces);
    } else {
        let moved = |point: &Point| {
            point.position + if patch.raise > 0.0 { point.swell } else { out } * patch.raise
        };
        skin.emboss(faces, moved, |label| Label {
            layer: Layer::Wall,
            ..label
        });
    }
}

fn cut_arch(skin: &mut Skin<Label>, wheel: &WheelMount, lip: Coat) {
    let hub = Vec3::from(wheel.hub);
    let out = Vec3::X * hub.x.signum();
    let inner_m = (hub.x.abs() - wheel.width_m / 2.0 - 0.45 * wheel.radius_m).max(0.0);
    let radius_m = 1.15 * wheel.radius_m + 0.015;
    let corners = [
        vec3(inner_m, -3.0 * radius_m, -radius_m),
        vec3(inner_m + 2.0, radius_m, radius_m),
    ];
    let [from, to] = corners.map(|corner| corner * vec3(out.x, 1.0, 1.0) + hub.with_x(0.0));
    let arch = Region::cuboid(from.min(to), from.max(to), out, radius_m);

    let mut flare = skin.take(&arch.grown(ARCH_LIP_M), |face| {
        face.points.iter().all(|point| point.swell.dot(out) > 0.35)
    });
    flare.iter_mut().for_each(|face| face.label.coat = lip);
    skin.emboss(
        flare,
        |point| point.position + out * ARCH_FLARE_M,
        |label| Label {
            layer: Layer::Wall,
            ..label
        },
    );

    let mut well = skin.take(&arch, |_| true);
    well.iter_mut().for_each(|face| {
        face.label = Label {
            coat: shadow_line(),
            layer: Layer::Lining,
            part: None,
        }
    });
    skin.emboss(
        well,
        |point| point.position.with_x(out.x * inner_m),
        |label| label,
    );
}

/// Takes the glass out of the skin, and frames the hole. The glass is charted in its plane, then by its
/// distance from the frame.
fn cut_pane(
    skin: &mut Skin<Label>,
    pane: &PaneMount,
    model: &ModelView,
    anchor: Option<Vec3>,
) -> Assembly {
    let plane = PanePlane::new(pane, model);
    let region = Region::prism(
        &pane.corners.map(Vec3::from),
        plane.normal,
        PANE_REACH_M,
        PANE_CORNER_M,
    );
    let facing = |face: &Face<Label>| {
        face.normal().dot(plane.normal) > 0.3 && face.label.layer != Layer::Lining
    };
    let frame = Label {
        coat: coat(Finish::Plastic, None),
        layer: Layer::Panel,
        part: pane.part,
    };
    let mut glass = Assembly::default();
    for face in skin.take(&region, facing) {
        let chart = |point: Point| {
            plane
                .chart(point.position)
                .extend(region.inset(point.position))
        };
        glass.push(
            face.points.map(|point| Point {
                chart: chart(point),
                ..point
            }),
            frame.coat,
            anchor,
        );
    }
    let border = skin.take(&region.grown(PANE_FRAME_M), facing);
    skin.faces.extend(border.into_iter().map(|face| Face {
        label: frame,
        ..face
    }));
    glass
}

/// Gives the bodywork in a part's box to that part, with a dark gap round it.
fn cut_part(skin: &mut Skin<Label>, index: u8, part: Box3, model: Box3) {
    let (min, max) = (Vec3::from(part.min), Vec3::from(part.max));
    // The panel lies along the box's broad sides. Grazing one of them would smear the gap over it.
    let slack = Vec3::AXES[(max - min).min_position()] * PANEL_SLACK_M;
    let (min, max) = (min - slack, max + slack);
    // Where the box reaches the outside of the car it goes on, to take in whatever stands proud there.
    let min = Vec3::select(min.cmplt(Vec3::from(model.min) + 0.03), min - 0.2, min);
    let max = Vec3::select(max.cmpgt(Vec3::from(model.max) - 0.03), max + 0.2, max);
    let region = Region::cuboid(min, max, Vec3::Y, 0.0);
    let free = |face: &Face<Label>| face.label.part.is_none() && face.label.layer != Layer::Lining;
    let panel = skin.take(&region.grown(-PANEL_GAP_M), free);
    let gap = skin.take(&region, free);
    skin.faces.extend(panel.into_iter().map(|face| Face {
        label: Label {
            part: Some(index),
            ..face.label
        },
        ..face
    }));
    skin.faces.extend(gap.into_iter().map(|face| Face {
        label: Label {
            coat: shadow_line(),
            ..face.label
        },
        ..face
    }));
}

#[cfg(test)]
mod tests {
    use crumple_assets::look::Presentation;
    use crumple_assets::{DEFAULT_ARENA, load_arena, load_vehicle, stock_vehicles};
    use crumple_sim::Content;
    use crumple_sim::view::Stage;

    use super::*;

    fn stock_models() -> Vec<ModelView> {
        let mut content = Content::new(load_arena(DEFAULT_ARENA).unwrap());
        for name in stock_vehicles() {
            content.add_vehicle(load_vehicle(name).unwrap()).unwrap();
        }
        Stage::new(&content).models
    }

    fn area_m2(assembly: Assembly) -> f32 {
        let area = |mesh: Mesh| {
            mesh.triangles()
                .unwrap()
                .map(|triangle| triangle.area())
                .sum()
        };
        assembly.finish().map_or(0.0, area)
    }

    #[test]
    fn every_stock_pane_is_glazed_and_every_part_has_bodywork() {
        for model in stock_models() {
            let look = Presentation::decode(&model.look).unwrap().look;
            for detail in [Detail::Near, Detail::Far] {
                let body = build(&model, &look, None, detail);
                for (pane, glass) in model.panes.iter().zip(body.panes) {
                    let [a, b, c, d] = pane.corners.map(Vec3::from);
                    let share = area_m2(glass) / ((c - a).cross(d - b).length() / 2.0);
                    assert!(
                        (0.85..1.15).contains(&share),
                        "{} {}: {share}",
                        model.name,
                        pane.name
                    );
                }
                for (part, panel) in model.parts.iter().zip(body.parts) {
                    assert!(area_m2(panel) > 0.2, "{} {}", model.name, part.name);
                }
            }
        }
    }

    #[test]
    fn a_vehicle_with_no_look_is_drawn_as_its_hulls() {
        for model in stock_models() {
            let size = Vec3::from(model.hulls[0].max) - Vec3::from(model.hulls[0].min);
            let body = build(&model, &VehicleLook::default(), None, Detail::Far);
            assert!(area_m2(body.fixed) > size.dot(size.yzx()), "{}", model.name);
        }
    }
}
