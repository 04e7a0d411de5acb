//! Blocks, drums and tubes, laid out inside a fitting's box.

use bevy::prelude::*;

use crate::bodywork::sheltered;
use crate::car::Detail;
use crate::mesh::shapes::{self, Block};
use crate::mesh::{Assembly, Coat, Triangle};

/// Points are shares of the box, from its left, bottom and front.
pub(super) struct Kit<'a> {
    pub assembly: &'a mut Assembly,
    pub place: Transform,
    pub size: Vec3,
    pub anchor: Option<Vec3>,
    pub sheltered: bool,
    pub detail: Detail,
}

impl Kit<'_> {
    /// How long a cell may be, and still bend with the body.
    fn spacing_m(&self) -> f32 {
        self.detail
            .pick(0.16, 0.45_f32)
            .max(self.size.max_element() / 20.0)
    }

    pub(super) fn block(&mut self, from: Vec3, to: Vec3, round_m: f32, coat: Coat) {
        let is_plump = round_m > 0.04;
        let block = Block {
            size: (to - from) * self.size,
            round_m: self
                .detail
                .pick(round_m, if is_plump { round_m } else { 0.0 }),
            facets: self.detail.pick(1 + usize::from(is_plump), 1),
            spacing_m: self.spacing_m(),
        };
        self.put(&block.triangles(), from.midpoint(to), Quat::IDENTITY, coat);
    }

    /// A cylinder along the side whose length is least like the other two.
    pub(super) fn drum(&mut self, from: Vec3, to: Vec3, coat: Coat) {
        let size = (to - from) * self.size;
        let axis = Vec3::AXES[(size.yzx() - size.zxy()).abs().min_position()];
        let (middle, half) = (from.midpoint(to), (to - from) * axis / 2.0);
        let radius_m = size.dot(Vec3::ONE - axis) / 4.0;
        self.tube(&[middle - half, middle + half], radius_m, coat);
    }

    /// A pipe through these points, with a ball at each bend.
    pub(super) fn tube(&mut self, path: &[Vec3], radius_m: f32, coat: Coat) {
        let segments = if radius_m > 0.04 {
            self.detail.pick(14, 8)
        } else {
            self.detail.pick(8, 4)
        };
        for (index, ends) in path.windows(2).enumerate() {
            let along = (ends[1] - ends[0]) * self.size;
            let (top_m, cells) = (
                along.length() / 2.0,
                (along.length() / self.spacing_m()).ceil().max(1.0),
            );
            let ring = |cell: usize| vec2(radius_m, top_m * (2.0 * cell as f32 / cells - 1.0));
            let shape = [
                vec![vec2(0.0, -top_m), vec2(radius_m, -top_m)],
                (0..=cells as usize).map(ring).collect(),
                vec![vec2(radius_m, top_m), vec2(0.0, top_m)],
            ]
            .map(|profile| shapes::lathe(&profile, segments));
            let rotation = Quat::from_rotation_arc(Vec3::Y, along.normalize_or(Vec3::Y));
            self.put(&shape.concat(), ends[0].midpoint(ends[1]), rotation, coat);
            if index > 0 && self.detail == Detail::Near {
                self.put(&shapes::ball(radius_m, segments), ends[0], rotation, coat);
            }
        }
    }

    pub(super) fn put(&mut self, shape: &[Triangle], at: Vec3, rotation: Quat, coat: Coat) {
        let coat = if self.sheltered {
            sheltered(coat)
        } else {
            coat
        };
        let place = self.place
            * Transform::from_translation((at - 0.5) * self.size).with_rotation(rotation);
        for triangle in shape {
            self.assembly
                .push(shapes::placed(*triangle, place), coat, self.anchor);
        }
    }
}

/// A share of the box, reflected from left to right.
pub(super) fn mirrored(point: Vec3) -> Vec3 {
    point.with_x(1.0 - point.x)
}
