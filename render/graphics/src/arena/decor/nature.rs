//! Trees, shrubs, mountains and clouds.

use std::f32::consts::TAU;

use bevy::prelude::*;

use super::site::{FOOTING_M, Site, plain};
use crate::arena::materials::Pattern;
use crate::mesh::shapes::warped;
use crate::mesh::{Point, Triangle, area_normal, shapes};
use crate::palette::rgb;

const BARK: u32 = 0x6b4a30;
const LEAVES: [u32; 5] = [0x4f9a35, 0x63a838, 0x7db43e, 0x9cc04a, 0x458f3c];
const NEEDLES: [u32; 3] = [0x2a6e44, 0x357d45, 0x438748];

impl Site {
    /// A lumpy mass of leaves. Its shading is half way between round and faceted.
    fn foliage(&mut self, shape: Vec<Triangle>, at: Vec3, colour: LinearRgba) {
        let (phase, shade) = (self.between(0.0, TAU), self.between(0.85, 1.15));
        let lumpy = |point: Point| {
            let swell = 1.0 + 0.11 * (point.position.dot(vec3(2.3, 1.7, 3.1)) + phase).sin();
            Point {
                position: point.position * swell,
                ..point
            }
        };
        let softly_faceted = |corners: Triangle| {
            let facet = area_normal(&corners).normalize_or_zero();
            corners.map(|point| Point {
                normal: point.normal + facet,
                ..point
            })
        };
        let shape: Vec<_> = warped(shape, lumpy)
            .into_iter()
            .map(softly_faceted)
            .collect();
        let (turn, coat) = (
            Quat::from_rotation_y(phase),
            Pattern::Foliage.coat(colour * shade),
        );
        self.put_turned(&shape, at, turn, coat);
    }

    fn trunk(&mut self, height_m: f32) {
        let profile = [vec2(0.7, -FOOTING_M), vec2(0.34, 0.8), vec2(0.2, height_m)];
        self.put(&shapes::lathe(&profile, 6), Vec3::ZERO, plain(BARK));
    }

    pub(super) fn tree(&mut self) {
        self.trunk(5.0);
        let leaves = self.one_of(&LEAVES);
        self.foliage(shapes::ball(2.7, 8), Vec3::Y * 6.6, leaves);
        for bough in 0..5 {
            let way = Vec2::from_angle(bough as f32 * TAU / 5.0 + self.between(0.0, 0.7)) * 2.3;
            let (at, radius_m) = (
                vec3(way.x, self.between(4.0, 5.8), way.y),
                self.between(1.5, 2.1),
            );
            self.foliage(shapes::ball(radius_m, 7), at, leaves);
        }
    }

    pub(super) fn pine(&mut self) {
        self.trunk(3.0);
        let needles = self.one_of(&NEEDLES);
        for (radius_m, foot_m) in [(3.0, 1.6), (2.5, 3.6), (1.9, 5.6), (1.2, 7.6)] {
            let skirt = [vec2(0.0, 0.5), vec2(radius_m, 0.0), vec2(0.0, 3.8)];
            let lighter = needles * (0.85 + 0.05 * foot_m);
            self.foliage(shapes::turned(&skirt, 7), Vec3::Y * foot_m, lighter);
        }
    }

    pub(super) fn poplar(&mut self) {
        self.trunk(3.0);
        let leaves = self.one_of(&LEAVES);
        let spindle = [
            (0.0, -5.5),
            (1.5, -4.2),
            (1.9, -1.8),
            (1.6, 1.5),
            (0.9, 4.6),
            (0.0, 6.5),
        ];
        let crown = shapes::lathe(&spindle.map(Vec2::from), 7);
        self.foliage(crown, Vec3::Y * 7.4, leaves);
    }

    pub(super) fn bush(&mut self) {
        let leaves = self.one_of(&LEAVES) * 0.8;
        for lump in 0..3 {
            let way = Vec2::from_angle(lump as f32 * TAU / 3.0) * 1.1;
            let radius_m = self.between(1.3, 1.9);
            let at = vec3(way.x, 0.6 * radius_m, way.y);
            self.foliage(shapes::ball(radius_m, 7), at, leaves);
        }
    }

    /// Ridges run down from the peak. Each facet is forest, rock or snow, by its height.
    pub(super) fn mountain(&mut self) {
        const SECTORS: usize = 22;
        const RINGS: usize = 9;
        let ridges = [(); SECTORS].map(|()| self.between(0.72, 1.2));
        let knolls = [[(); SECTORS]; RINGS].map(|ring| ring.map(|()| self.between(-1.0, 1.0)));
        let slopes = shapes::sheet(SECTORS + 1, RINGS, |column, ring| {
            let (sector, down) = (column % SECTORS, 1.0 - ring as f32 / (RINGS - 1) as f32);
            let (knoll, rough) = (knolls[ring][sector], (4.0 * down).min(1.0));
            let way = Vec2::from_angle((sector as f32 + 0.35 * knoll) * TAU / SECTORS as f32);
            let at = way.yx() * 640.0 * down * ridges[sector];
            let height_m = 500.0 * (1.0 - down).powf(1.25) - 100.0 + 26.0 * knoll * rough;
            Point::new(vec3(at.x, height_m, at.y), Vec3::Y)
        });
        for facet in slopes {
            let height_m = facet.iter().map(|point| point.position.y).sum::<f32>() / 3.0;
            let colour = match height_m + self.between(-35.0, 35.0) {
                ..70.0 => 0x3d7a4c,
                70.0..190.0 => 0x7c8496,
                _ => 0xf6f9ff,
            };
            let coat = Pattern::Plain.coat(rgb(colour));
            self.put(&[shapes::faceted(facet)], Vec3::ZERO, coat);
        }
    }

    /// Heaped puffs on a flat base, about 5 m long.
    pub(super) fn cloud(&mut self) {
        for puff in 0..9 {
            let along = (puff as f32 - 4.0) / 4.0;
            let radius_m = (1.1 - 0.75 * along.abs()) * self.between(0.65, 1.15);
            let at = vec3(
                2.3 * along,
                radius_m * self.between(0.1, 0.6),
                self.between(-0.6, 0.6),
            );
            let flattened = |point: Point| {
                let position = point.position + at;
                Point::new(
                    position.with_y(position.y.max(0.2 * position.y)),
                    point.normal,
                )
            };
            let shape = warped(shapes::ball(radius_m, 12), flattened);
            self.put(&shape, Vec3::ZERO, Pattern::Cloud.coat(self.paint));
        }
    }
}
