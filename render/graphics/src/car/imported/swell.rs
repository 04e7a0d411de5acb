//! The way that folds rise on an imported body.
//!
//! A model is many loose pieces, with sharp edges and two-sided panels, so its own normals would tear it apart. This is
//! its outward normals blurred over a grid. It depends on place alone, so whatever touches folds together.

use bevy::prelude::*;
use crumple_assets::model::Face;
use crumple_sim::view::ModelView;

const CELL_M: f32 = 0.16;
const MAX_CELLS_ALONG: f32 = 64.0;
/// Where less area than this agrees on a way, the folds fade out.
const FAINT_M2: f32 = 2e-4;

pub(super) struct Swell {
    origin: Vec3,
    cells: Vec3,
    cells_per_m: Vec3,
    normals: Vec<Vec3>,
}

impl Swell {
    pub(super) fn new<'a>(faces: impl Iterator<Item = &'a Face>, view: &ModelView) -> Self {
        let (min, max) = (Vec3::from(view.bounds.min), Vec3::from(view.bounds.max));
        let cells = ((max - min) / CELL_M)
            .ceil()
            .clamp(Vec3::ONE, Vec3::splat(MAX_CELLS_ALONG));
        let mut swell = Self {
            origin: min,
            cells,
            cells_per_m: cells / (max - min),
            normals: vec![Vec3::ZERO; (cells + 1.0).element_product() as usize],
        };
        // Outward is away from a line along the middle of the body.
        let half_m = ((max.z - min.z) - (max.x - min.x)).max(0.0) / 2.0;
        let middle = min.midpoint(max).with_y(view.centre_of_mass[1]);
        for face in faces {
            let (at, normal) = (face.centre(), face.area_normal());
            let spine = middle + Vec3::Z * (at.z - middle.z).max(-half_m).min(half_m);
            for (node, weight) in swell.nodes(at) {
                swell.normals[node] += weight * normal * normal.dot(at - spine).signum();
            }
        }
        swell
    }

    pub(super) fn at(&self, point: Vec3) -> Vec3 {
        let nodes = self.nodes(point).into_iter();
        let sum: Vec3 = nodes
            .map(|(node, weight)| self.normals[node] * weight)
            .sum();
        sum / (sum.length() + FAINT_M2)
    }

    /// The corners of the cell round a point, each with its share.
    fn nodes(&self, point: Vec3) -> [(usize, f32); 8] {
        let place = ((point - self.origin) * self.cells_per_m)
            .max(Vec3::ZERO)
            .min(self.cells);
        let first = place.floor().min(self.cells - 1.0);
        let strides = vec3(
            1.0,
            self.cells.x + 1.0,
            (self.cells.x + 1.0) * (self.cells.y + 1.0),
        );
        std::array::from_fn(|bits| {
            let node = first
                + vec3(
                    (bits & 1) as f32,
                    (bits >> 1 & 1) as f32,
                    (bits >> 2) as f32,
                );
            let weight = (1.0 - (node - place).abs()).element_product();
            (node.dot(strides) as usize, weight)
        })
    }
}
