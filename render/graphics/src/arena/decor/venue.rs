//! What a day at the races needs: stands, lights, flags, tents and fences.

use std::f32::consts::{FRAC_PI_2, FRAC_PI_4};

use bevy::prelude::*;

use super::site::{FOOTING_M, STEEL, Site, WHITE, flat, plain};
use crate::arena::materials::Pattern;
use crate::mesh::shapes::{two_sided, warped};
use crate::mesh::{Point, shapes};
use crate::palette::rgb;

const SHIRTS: [u32; 8] = [
    0xe2452f, 0xf4f1e8, 0x2f78d0, 0xf5c02a, 0x3aa655, 0x30333b, 0xf08a3a, 0xe87fb0,
];
const SKINS: [u32; 4] = [0xf0c4a0, 0xd9a074, 0xa06c44, 0x6b452c];

impl Site {
    /// A grandstand 14 m wide, with its front at the piece's place.
    pub(super) fn stand(&mut self, share: f32) {
        for tier in 0..7 {
            let (floor_m, back_m) = (2.4 + 0.6 * tier as f32, 0.5 + tier as f32);
            let step = shapes::cuboid(vec3(14.0, floor_m + 2.0, 1.0));
            self.put(
                &step,
                vec3(0.0, floor_m / 2.0 - 1.0, back_m),
                Pattern::Concrete.coat(rgb(0xcfc8ba)),
            );
            for seat in 0..20 {
                if self.random.f32() < 0.8 * share {
                    self.spectator(vec3(0.66 * (seat as f32 - 9.5), floor_m, back_m));
                }
            }
        }
        self.put(
            &shapes::cuboid(vec3(14.2, 0.8, 0.1)),
            vec3(0.0, 2.5, -0.06),
            Pattern::Chequer.coat(self.paint),
        );
        let awning = Pattern::Awning.coat(self.paint);
        self.put_turned(
            &shapes::cuboid(vec3(15.0, 0.12, 6.0)),
            vec3(0.0, 9.5, 4.6),
            Quat::from_rotation_x(0.16),
            awning,
        );
        self.put(
            &shapes::cuboid(vec3(15.0, 0.7, 0.1)),
            vec3(0.0, 9.7, 1.6),
            awning,
        );
        let back = Pattern::Siding.coat(self.paint);
        self.block(vec3(14.2, 9.2, 0.14), vec3(0.0, 2.6, 7.08), back);
        for x in [-7.05, 7.05] {
            let rail = [vec3(x, 3.3, 0.0), vec3(x, 7.3, 7.0)];
            self.bar(rail[0], rail[1], 0.12, plain(WHITE));
            for post in [0.0, 0.33, 0.66].map(|share| rail[0].lerp(rail[1], share)) {
                self.bar(post - Vec3::Y * 1.6, post, 0.09, plain(WHITE));
            }
            self.pennant(vec3(x, 9.9, 1.7), 2.4, 0.55);
        }
        for x in [-6.9, 0.0, 6.9] {
            self.bar(vec3(x, -2.0, 7.1), vec3(x, 9.1, 7.1), 0.22, plain(STEEL));
            self.bar(vec3(x, 6.6, 7.1), vec3(x, 9.7, 2.8), 0.14, plain(STEEL));
        }
    }

    /// Each bobs to a beat of their own, and some have their arms up.
    fn spectator(&mut self, seat: Vec3) {
        let height_m = self.between(0.6, 1.0);
        let feet = seat + Vec3::X * self.between(-0.1, 0.1);
        let (shirt, skin) = (self.one_of(&SHIRTS), self.one_of(&SKINS));
        let (beat, cheers) = (self.random.f32(), self.random.f32() < 0.3);
        let mut add = |shape, at: Vec3, colour| {
            let bobbing = |point: Point| Point {
                chart: vec3(beat, if cheers { 0.16 } else { 0.03 }, 0.0),
                ..point
            };
            self.put(&warped(shape, bobbing), at, Pattern::Crowd.coat(colour));
        };
        let body = [(0.2, -0.2), (0.27, height_m - 0.1), (0.0, height_m + 0.03)];
        add(shapes::lathe(&body.map(Vec2::from), 4), feet, shirt);
        let head = [(0.08, -0.14), (0.16, 0.04), (0.0, 0.16)].map(Vec2::from);
        add(
            shapes::lathe(&head, 4),
            feet + Vec3::Y * (height_m + 0.12),
            skin,
        );
        if cheers {
            for side in [-0.24, 0.24] {
                let arm = shapes::lathe(&[vec2(0.07, -0.2), vec2(0.05, 0.45)], 3);
                add(arm, feet + vec3(side, height_m, 0.0), skin);
            }
        }
    }

    pub(super) fn floodlight(&mut self) {
        self.put(
            &shapes::lathe(&[vec2(0.36, -2.0), vec2(0.16, 17.0)], 8),
            Vec3::ZERO,
            plain(STEEL),
        );
        let (head, tilt) = (vec3(0.0, 17.4, -0.2), Quat::from_rotation_x(-0.4));
        self.put_turned(
            &shapes::bevelled(vec3(4.0, 2.1, 0.35), 0.08),
            head,
            tilt,
            plain(0x3a3e46),
        );
        for lamp in 0..8 {
            let at = head
                + tilt
                    * vec3(
                        0.95 * ((lamp % 4) as f32 - 1.5),
                        0.95 * ((lamp / 4) as f32 - 0.5),
                        -0.2,
                    );
            self.put_turned(
                &shapes::cylinder(0.38, 0.1, 8),
                at,
                tilt * Quat::from_rotation_x(FRAC_PI_2),
                Pattern::Glow.coat(rgb(0xd8d2bc)),
            );
        }
    }

    pub(super) fn flag(&mut self) {
        self.bar(Vec3::Y * -FOOTING_M, Vec3::ZERO, 0.1, plain(STEEL));
        self.pennant(Vec3::ZERO, 8.0, 1.0);
    }

    /// A pole with a pennant, which is `scale` times 2.8 m long.
    pub(super) fn pennant(&mut self, foot: Vec3, height_m: f32, scale: f32) {
        let top = foot + Vec3::Y * height_m;
        self.bar(foot, top, 0.1, plain(STEEL));
        let cloth = shapes::sheet(7, 2, |column, row| {
            let along = column as f32 / 6.0;
            let drop_m =
                0.75 + 0.3 * along * along + (0.5 - row as f32) * 1.4 * (1.0 - 0.9 * along);
            Point {
                chart: Vec3::X * along * scale,
                ..Point::new(vec3(2.8 * along, -drop_m, 0.0) * scale, Vec3::Z)
            }
        });
        self.put(&two_sided(cloth), top, Pattern::Cloth.coat(self.paint));
    }

    /// A string that sags between two poles. The far pole is the next piece's too.
    pub(super) fn bunting(&mut self, width_m: f32) {
        let flags = (width_m / 0.9).clamp(2.0, 24.0) as usize;
        let string = |flag: f32| {
            let along = 2.0 * flag / flags as f32 - 1.0;
            vec3(along * width_m / 2.0, 4.4 + 0.9 * along * along, 0.0)
        };
        for end in [string(0.0), string(flags as f32)] {
            self.bar(end.with_y(-FOOTING_M), end, 0.12, plain(WHITE));
        }
        for flag in 0..flags {
            let [from, to] = [0.0, 1.0].map(|end| string(flag as f32 + end).xy());
            let cloth = flat(&[from, from.midpoint(to) - Vec2::Y * 0.85, to]);
            let colour = plain(SHIRTS[flag % 5]);
            self.put(&two_sided(cloth), Vec3::ZERO, colour);
        }
    }

    pub(super) fn tent(&mut self) {
        let striped = |point: Point| Point {
            chart: point.chart * vec3(24.0, 1.0, 1.0),
            ..point
        };
        let canvas = shapes::turned(
            &[
                vec2(4.0, -1.0),
                vec2(4.0, 2.8),
                vec2(4.4, 2.7),
                vec2(1.6, 4.6),
                vec2(0.0, 6.6),
            ],
            8,
        );
        let canvas: Vec<_> = canvas
            .into_iter()
            .map(|triangle| shapes::faceted(triangle.map(striped)))
            .collect();
        self.put_turned(
            &canvas,
            Vec3::ZERO,
            Quat::from_rotation_y(FRAC_PI_4 / 2.0),
            Pattern::Awning.coat(self.paint),
        );
        let door = [
            (1.2, -1.0),
            (0.9, 1.5),
            (0.0, 2.5),
            (-0.9, 1.5),
            (-1.2, -1.0),
        ];
        let door = two_sided(flat(&door.map(Vec2::from)));
        self.put(&door, Vec3::Z * -3.74, plain(0x3a2c28));
        self.pennant(Vec3::Y * 6.3, 1.8, 0.5);
    }

    /// One bay of a catch fence, whose top leans toward the arena.
    pub(super) fn fence(&mut self, width_m: f32) {
        let (knee, tip) = (vec3(0.0, 4.4, 0.0), vec3(0.0, 5.2, -0.6));
        self.bar(Vec3::Y * -2.0, knee, 0.12, plain(STEEL));
        self.bar(knee, tip, 0.1, plain(STEEL));
        for wire in [2.9, 3.4, 3.9]
            .map(|height_m| Vec3::Y * height_m)
            .into_iter()
            .chain([knee, tip])
        {
            self.bar(
                wire - Vec3::X * width_m / 2.0,
                wire + Vec3::X * width_m / 2.0,
                0.035,
                plain(STEEL),
            );
        }
    }
}
