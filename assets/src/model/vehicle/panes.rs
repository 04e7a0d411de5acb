//! Finds the windows: each connected piece of glass, or each side of one that wraps round.

use std::collections::BTreeMap;

use crumple_sim::definition::MAX_PANES;
use glam::Vec3;

use super::parts::Part;
use super::{Role, VehicleImport, numbered};
use crate::model::extent::Extent;
use crate::model::facet::{Facet, area_m2, centre, positions};
use crate::model::outline::{Outline, Plane};
use crate::model::{Coating, pieces};

/// Less glass than this is a lens or a dial.
const SMALLEST_M2: f32 = 0.03;
/// A lens with less alpha than this is left out, as it would hide the lamp behind it.
const CLEAR_ALPHA: f32 = 0.6;
/// Glass wraps round if, seen from where it mostly faces, it shows less than this share of its area.
const FLAT_SHARE: f32 = 0.8;
/// A window is a door's if its middle is in the door's box, grown by this much to each side and upward.
const DOOR_REACH_M: Vec3 = Vec3::new(0.35, 0.6, 0.0);

/// The ways that a window faces, and its name for each. Only a nearly level one is in the roof.
const SIDES: [(Vec3, &str); 5] = [
    (Vec3::NEG_Z, "windscreen"),
    (Vec3::Z, "rear window"),
    (Vec3::NEG_X, "left window"),
    (Vec3::X, "right window"),
    (Vec3::new(0.0, 0.2, 0.0), "roof window"),
];

pub(super) struct Pane {
    pub name: String,
    pub corners: [Vec3; 4],
    pub facets: Vec<Facet>,
    /// That of the objects that it is made of.
    role: Role,
}

impl Pane {
    /// The nearest part of the kind that it is named with, or else the door under it.
    pub(super) fn carrier<'a>(&self, parts: &'a [Part]) -> Option<&'a Part> {
        let middle = centre(&self.facets);
        let is_over = |door: &Extent| {
            let reach = Extent {
                min: door.min - DOOR_REACH_M.with_y(0.0),
                max: door.max + DOOR_REACH_M,
            };
            reach.distance(middle) == 0.0 && side_of(facing(&self.facets)).0.x != 0.0
        };
        let may_carry = |part: &&Part| {
            part.role == self.role || (part.role == Role::Door && is_over(&part.bounds))
        };
        let gap_m = |part: &Part| part.bounds.distance(middle);
        (parts.iter().filter(may_carry)).min_by(|a, b| gap_m(a).total_cmp(&gap_m(b)))
    }
}

impl VehicleImport {
    /// From the nose. If there are too many, the largest.
    pub(super) fn find_panes(&mut self, body: Extent) -> Vec<Pane> {
        let is_window = |facet: &mut Facet| {
            facet.coating == Coating::Glass && !self.roles[facet.object].is_inside()
        };
        let glass: Vec<Facet> = self.scene.facets.extract_if(.., is_window).collect();
        let inside = Vec3::new(0.0, body.centre().y, centre(&glass).z);
        let sheets = pieces(&glass).into_iter();
        let sheets = sheets.flat_map(|piece| unwrapped(outer_skin(piece, inside)));
        let mut sheets: Vec<_> = sheets.map(|sheet| (area_m2(&sheet), sheet)).collect();
        sheets.sort_by(|a, b| b.0.total_cmp(&a.0));
        let mut found = Vec::new();
        for (area_m2, sheet) in sheets {
            let is_wanted = area_m2 >= SMALLEST_M2 && found.len() < MAX_PANES;
            match is_wanted.then(|| corners(&sheet)).flatten() {
                Some(corners) => found.push((corners, sheet)),
                None if area_m2 >= SMALLEST_M2 => self.reject(sheet, "has a window too many"),
                None if self.scene.materials[sheet[0].material].alpha < CLEAR_ALPHA => {}
                None => self.scene.facets.extend(sheet),
            }
        }
        // Parts are told apart within each object.
        self.scene.facets.sort_by_key(|facet| facet.object);
        found.sort_by(|a, b| centre(&a.1).z.total_cmp(&centre(&b.1).z));
        let mut counts = BTreeMap::new();
        let pane = |(corners, facets): (_, Vec<Facet>)| Pane {
            name: numbered(side_of(facing(&facets)).1.to_owned(), &mut counts),
            corners,
            role: self.role(&facets[0]),
            facets,
        };
        found.into_iter().map(pane).collect()
    }
}

fn facing(facets: &[Facet]) -> Vec3 {
    facets.iter().map(|facet| facet.face.area_normal()).sum()
}

fn side_of(normal: Vec3) -> (Vec3, &'static str) {
    let nearer = |a: (Vec3, _), b: (Vec3, _)| {
        if b.0.dot(normal) > a.0.dot(normal) {
            b
        } else {
            a
        }
    };
    SIDES.into_iter().fold(SIDES[0], nearer)
}

/// One skin of thick glass is enough. Glass that has only an inner one was modelled inside out.
fn outer_skin(piece: Vec<Facet>, inside: Vec3) -> Vec<Facet> {
    let faces_out = |it: &Facet| it.face.area_normal().dot(it.face.centre() - inside) > 0.0;
    let (outer, mut inner): (Vec<_>, Vec<_>) = piece.into_iter().partition(faces_out);
    if area_m2(&outer) >= area_m2(&inner) / 2.0 {
        return outer;
    }
    inner.iter_mut().for_each(|it| it.face = it.face.reversed());
    inner
}

fn unwrapped(sheet: Vec<Facet>) -> Vec<Vec<Facet>> {
    if facing(&sheet).length() >= FLAT_SHARE * area_m2(&sheet) {
        return vec![sheet];
    }
    let mut sides = BTreeMap::<_, Vec<Facet>>::new();
    for facet in sheet {
        let (_, side) = side_of(facet.face.area_normal());
        sides.entry(side).or_default().push(facet);
    }
    sides.into_values().collect()
}

/// The flat outline that stands for a sheet in the simulation, and that its shards are cut from.
fn corners(sheet: &[Facet]) -> Option<[Vec3; 4]> {
    let plane = Plane::facing(facing(sheet));
    let out_m = centre(sheet).dot(plane.normal);
    let outline = Outline::around(positions(sheet).map(|at| plane.flat(at)));
    Some(outline.quadrilateral()?.map(|at| plane.raised(at, out_m)))
}
