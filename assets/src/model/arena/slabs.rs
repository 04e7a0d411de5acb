//! Lines a piece of any shape with thin boxes, one or more behind each of its flat faces.

use std::collections::BTreeMap;

use crumple_sim::definition::MAX_SOLIDS;
use glam::{Vec2, Vec3Swizzles};

use super::blocks::{Block, FLUSH_M, Ground, is_flush};
use crate::model::facet::{Facet, centre, positions};
use crate::model::outline::{Outline, Plane};
use crate::model::pieces;

const THICKNESS_M: f32 = 0.12;
/// Faces are in one plane if their normals and their distances agree in steps of these.
const NORMAL_STEP: f32 = 0.02;
const DISTANCE_STEP_M: f32 = 0.05;
/// A face is cut in two while the rectangle round it covers this much more than it does.
const MAX_EXCESS_M2: f32 = 0.5;
const MAX_CUTS: u8 = 16;
/// Less than this is a bevel, or a sliver left by a cut.
const SMALLEST_M2: f32 = 0.005;

/// A convex polygon.
type Polygon = Vec<Vec2>;

/// It stops once it has more than an arena may.
pub(super) fn line(piece: &[Facet], ground: Ground) -> Vec<Block> {
    let (mut planes, origin) = (BTreeMap::<_, Vec<Facet>>::new(), centre(piece));
    for facet in piece {
        let normal = facet.face.area_normal().normalize_or_zero();
        let steps = (normal / NORMAL_STEP)
            .extend((facet.face.centre() - origin).dot(normal) / DISTANCE_STEP_M);
        let key = steps.round().as_ivec4().to_array();
        planes.entry(key).or_default().push(*facet);
    }
    let mut slabs = Vec::new();
    for face in planes.values().flat_map(|facets| pieces(facets)) {
        let plane = Plane::facing(face.iter().map(|it| it.face.area_normal()).sum());
        let is_an_underside =
            plane.normal.y < -0.99 && positions(&face).any(|at| at.y < ground(at.xz()) + FLUSH_M);
        if is_an_underside || is_flush(&face, ground) {
            continue;
        }
        let front_m = centre(&face).dot(plane.normal);
        let polygon = |it: &Facet| it.face.positions().map(|at| plane.flat(at)).to_vec();
        let mut waiting = vec![(face.iter().map(polygon).collect::<Vec<_>>(), MAX_CUTS)];
        while let Some((polygons, cuts)) = waiting.pop().filter(|_| slabs.len() <= MAX_SOLIDS) {
            let area_m2: f32 = polygons.iter().map(|it| area_m2(it)).sum();
            if area_m2 < SMALLEST_M2 {
                continue;
            }
            let mut around = Outline::around(polygons.iter().flatten().copied()).rectangle();
            if around.size.element_product() - area_m2 <= MAX_EXCESS_M2 || cuts == 0 {
                // Shrunk to the face's own area, it stands out as little as it falls short.
                around.size *= (area_m2 / around.size.element_product()).sqrt().min(1.0);
                let depths_m = [front_m - THICKNESS_M, front_m];
                slabs.push(Block::on(plane, around, depths_m, face[0].material));
                continue;
            }
            let longer = if around.size.x > around.size.y {
                around.way
            } else {
                around.way.perp()
            };
            for way in [longer, -longer] {
                let half = polygons.iter().map(|it| beyond(it, around.centre, way));
                waiting.push((half.filter(|it| it.len() > 2).collect(), cuts - 1));
            }
        }
    }
    slabs
}

fn area_m2(polygon: &[Vec2]) -> f32 {
    let fan = |side: &[Vec2]| (side[0] - polygon[0]).perp_dot(side[1] - polygon[0]) / 2.0;
    polygon.windows(2).map(fan).sum()
}

/// The part of a polygon that lies from a point in a direction.
fn beyond(polygon: &[Vec2], point: Vec2, way: Vec2) -> Polygon {
    let mut kept = Vec::new();
    for (&from, &to) in polygon.iter().zip(polygon.iter().cycle().skip(1)) {
        let [before, after] = [from, to].map(|corner| (corner - point).dot(way));
        if before >= 0.0 {
            kept.push(from);
        }
        if before * after < 0.0 {
            kept.push(from.lerp(to, before / (before - after)));
        }
    }
    kept
}
