//! The buildings of a farm and of an airfield.

use std::f32::consts::{FRAC_PI_2, PI};

use bevy::prelude::*;

use super::site::{CHARCOAL, FOOTING_M, STEEL, Site, WHITE, flat, plain};
use crate::arena::materials::Pattern;
use crate::mesh::{Coat, shapes};
use crate::palette::rgb;

const GLASS: u32 = 0x3c6284;
const EAVES_M: f32 = 0.5;
const CARGO: [u32; 5] = [0xc8452c, 0x2a6fb8, 0xe8a51e, 0x2f9468, 0xdcdcd4];

impl Site {
    /// Walls and a roof. The profile is the right half of the gable, as (x, y) from the eaves to the ridge.
    fn shed(&mut self, profile: &[Vec2], depth_m: f32, walls: Coat, roof: Coat) {
        let half = vec2(profile[0].x, depth_m / 2.0);
        let mirrored = |point: &Vec2| vec2(-point.x, point.y);
        let right = [vec2(half.x, -FOOTING_M)]
            .into_iter()
            .chain(profile.to_vec());
        let right: Vec<Vec2> = right.collect();
        let left = right.iter().rev().skip(1).map(mirrored);
        let gable = flat(&right.iter().copied().chain(left).collect::<Vec<_>>());
        let (low_m, high_m) = (-FOOTING_M, profile[0].y);
        let side = [
            (-half.y, low_m),
            (half.y, low_m),
            (half.y, high_m),
            (-half.y, high_m),
        ];
        let side = flat(&side.map(Vec2::from));
        for half_turn in [0.0, PI] {
            self.within(Vec3::ZERO, Quat::from_rotation_y(half_turn), |site| {
                site.put(&gable, Vec3::Z * half.y, walls);
                let outward = Quat::from_rotation_y(FRAC_PI_2);
                site.put_turned(&side, Vec3::X * half.x, outward, walls);
                for z in [-half.y, half.y] {
                    let corner = vec3(half.x, high_m - 0.1, z);
                    site.bar(corner.with_y(low_m), corner, 0.36, plain(WHITE));
                }
                site.roof_slope(profile, half.y + EAVES_M, roof);
            });
        }
        let plinth = vec3(2.0 * half.x + 0.16, FOOTING_M + 0.7, depth_m + 0.16);
        let stone = Pattern::Stone.coat(rgb(0xb9b0a0));
        self.block(plinth, Vec3::Y * (0.7 - FOOTING_M) / 2.0, stone);
    }

    /// The right half of a roof, with a board along each gable's edge.
    fn roof_slope(&mut self, profile: &[Vec2], half_depth_m: f32, roof: Coat) {
        for (index, pitch) in profile.windows(2).enumerate() {
            let up = (pitch[1] - pitch[0]).normalize().extend(0.0);
            let overhang_m = if index == 0 { EAVES_M } else { 0.05 };
            let from = pitch[0].extend(0.0) - up * overhang_m;
            let to = pitch[1].extend(0.0) + up * 0.05;
            let out = up.cross(Vec3::Z);
            let turn = Quat::from_mat3(&Mat3::from_cols(out.cross(up), out, up));
            let slab = shapes::cuboid(vec3(2.0 * half_depth_m, 0.22, from.distance(to)));
            self.put_turned(&slab, from.midpoint(to), turn, roof);
            for end in [-half_depth_m, half_depth_m] {
                self.bar(from.with_z(end), to.with_z(end), 0.34, plain(WHITE));
            }
        }
    }

    /// A window of four lights, in a wall that faces this heading.
    fn window(&mut self, centre: Vec3, heading_rad: f32, size: Vec2) {
        self.within(centre, Quat::from_rotation_y(heading_rad), |site| {
            let glass = Pattern::Glass.coat(rgb(GLASS));
            site.block((size + 0.3).extend(0.14), Vec3::ZERO, plain(WHITE));
            site.block(size.extend(0.2), Vec3::ZERO, glass);
            site.block(vec3(0.08, size.y, 0.26), Vec3::ZERO, plain(WHITE));
            site.block(vec3(size.x, 0.08, 0.26), Vec3::ZERO, plain(WHITE));
        });
    }

    /// A row of windows in each side wall, the right one of which has its middle at `middle`.
    fn side_windows(&mut self, middle: Vec2, places_m: &[f32], size: Vec2) {
        for &z in places_m {
            self.window(middle.extend(z), -FRAC_PI_2, size);
            self.window(vec3(-middle.x, middle.y, z), FRAC_PI_2, size);
        }
    }

    /// A cross-braced door in a wall that faces -Z.
    fn barn_door(&mut self, centre: Vec3, size: Vec2) {
        let boards = Pattern::Siding.coat(self.paint * 0.6);
        self.block(size.extend(0.3), centre, boards);
        let corner = |index: usize| {
            let (x, y) = [(-0.5, -0.5), (0.5, -0.5), (0.5, 0.5), (-0.5, 0.5)][index % 4];
            centre + (size * vec2(x, y)).extend(-0.14)
        };
        for index in 0..4 {
            self.bar(corner(index), corner(index + 1), 0.24, plain(WHITE));
        }
        for index in 0..2 {
            self.bar(corner(index), corner(index + 2), 0.18, plain(WHITE));
        }
    }

    pub(super) fn barn(&mut self) {
        let (boards, slates) = (
            Pattern::Siding.coat(self.paint),
            Pattern::Tiles.coat(rgb(0x66707e)),
        );
        let gambrel = [vec2(6.0, 4.8), vec2(4.1, 8.3), vec2(0.0, 10.3)];
        self.shed(&gambrel, 18.0, boards, slates);
        self.side_windows(vec2(6.0, 2.7), &[-6.0, -2.0, 2.0, 6.0], vec2(1.2, 1.2));
        for half_turn in [0.0, PI] {
            self.within(Vec3::ZERO, Quat::from_rotation_y(half_turn), |site| {
                site.barn_door(vec3(-1.5, 2.1, -9.0), vec2(3.0, 4.2));
                site.barn_door(vec3(1.5, 2.1, -9.0), vec2(3.0, 4.2));
                site.barn_door(vec3(0.0, 7.0, -9.0), vec2(2.0, 2.0));
            });
        }
        self.block(
            vec3(1.4, 1.8, 1.4),
            Vec3::Y * 10.6,
            Pattern::Siding.coat(rgb(WHITE)),
        );
        let cap = shapes::turned(&[vec2(0.0, 0.0), vec2(1.4, 0.0), vec2(0.0, 1.2)], 4);
        let cap: Vec<_> = cap.into_iter().map(shapes::faceted).collect();
        let square = Quat::from_rotation_y(PI / 4.0);
        self.put_turned(&cap, Vec3::Y * 11.5, square, plain(0x66707e));
    }

    pub(super) fn house(&mut self) {
        let (plaster, tiles) = (
            Pattern::Concrete.coat(rgb(0xf0e2c4)),
            Pattern::Tiles.coat(rgb(0xc2583a)),
        );
        self.shed(&[vec2(4.5, 5.6), vec2(0.0, 9.0)], 12.0, plaster, tiles);
        let size = vec2(1.1, 1.4);
        for y in [1.9, 4.3] {
            self.side_windows(vec2(4.5, y), &[-3.6, 0.0, 3.6], size);
            for x in [-2.5, 2.5] {
                self.window(vec3(x, y, -6.0), 0.0, size);
                self.window(vec3(x, y, 6.0), PI, size);
            }
        }
        self.window(vec3(0.0, 6.8, -6.0), 0.0, vec2(0.9, 0.9));
        let door = Pattern::Siding.coat(self.paint);
        self.block(vec3(1.3, 2.4, 0.3), vec3(0.0, 1.2, -6.0), door);
        let porch = shapes::cuboid(vec3(2.4, 0.16, 1.4));
        self.put_turned(
            &porch,
            vec3(0.0, 2.8, -6.5),
            Quat::from_rotation_x(-0.4),
            tiles,
        );
        let stack = Pattern::Stone.coat(rgb(0xb08a70));
        self.block(vec3(1.0, 3.0, 1.3), vec3(1.2, 8.8, 3.0), stack);
    }

    pub(super) fn silo(&mut self) {
        let drum = [vec2(2.5, -FOOTING_M), vec2(2.5, 13.0)];
        self.round(&drum, 16, 16.0, Pattern::Corrugated.coat(rgb(0xc9ced2)));
        let dome = [(2.65, 12.9), (2.4, 14.0), (1.5, 15.0), (0.0, 15.4)].map(Vec2::from);
        let paint = Pattern::Plain.coat(self.paint);
        self.put(&shapes::lathe(&dome, 16), Vec3::ZERO, paint);
        for hoop in 1..=5 {
            let at = Vec3::Y * 2.58 * hoop as f32;
            self.put(&shapes::torus(2.52, 0.11, 16), at, plain(0x7c858f));
        }
        let foot = vec3(0.0, -FOOTING_M, -2.85);
        self.truss(foot, foot.with_y(13.0), [0.6; 2], plain(CHARCOAL));
    }

    pub(super) fn hangar(&mut self, text: &str) {
        let arch: [Vec2; 6] = std::array::from_fn(|step| {
            let angle_rad = 0.35_f32.lerp(FRAC_PI_2, step as f32 / 5.0);
            vec2(0.0, 2.5) + Vec2::from_angle(angle_rad) * vec2(14.9, 10.0)
        });
        let (sheeting, paint) = (
            Pattern::Corrugated.coat(rgb(0xe4e0d4)),
            Pattern::Corrugated.coat(self.paint),
        );
        self.shed(&arch, 34.0, sheeting, paint);
        self.side_windows(
            vec2(14.0, 3.4),
            &[-12.0, -6.0, 0.0, 6.0, 12.0],
            vec2(3.4, 1.4),
        );
        self.block(vec3(20.0, 6.6, 0.3), vec3(0.0, 3.3, -17.0), plain(0x1c222b));
        self.block(vec3(23.0, 0.4, 0.9), vec3(0.0, 6.8, -17.2), plain(CHARCOAL));
        for x in [-8.0, 8.0] {
            self.block(vec3(6.4, 6.6, 0.3), vec3(x, 3.3, -17.4), paint);
            self.window(vec3(x, 4.4, -17.55), 0.0, vec2(4.6, 1.0));
        }
        self.board(vec2(12.0, 2.2), vec3(0.0, 8.9, -17.25), text);
    }

    pub(super) fn tower(&mut self) {
        let shaft = [vec2(3.0, -FOOTING_M), vec2(2.4, 13.0)];
        self.round(&shaft, 8, 16.0, Pattern::Concrete.coat(rgb(0xe8e4da)));
        let neck = [vec2(2.4, 13.0), vec2(2.4, 16.0)];
        self.round(&neck, 8, 4.8, Pattern::Awning.coat(self.paint));
        let deck = [(2.4, 16.0), (4.9, 17.0), (4.9, 18.0), (0.0, 18.0)].map(Vec2::from);
        self.round(&deck, 8, 1.0, plain(WHITE));
        let cab = [vec2(3.7, 18.0), vec2(4.4, 21.0)];
        self.round(&cab, 8, 1.0, Pattern::Glass.coat(rgb(GLASS)));
        let roof = [(0.0, 21.0), (5.0, 21.0), (5.0, 21.6), (0.0, 22.6)].map(Vec2::from);
        self.round(&roof, 8, 1.0, Pattern::Plain.coat(self.paint));
        for corner in 0..8 {
            let turn = Quat::from_rotation_y(corner as f32 * PI / 4.0);
            let [foot, head] = cab.map(|point| turn * point.extend(0.0));
            self.bar(foot, head, 0.22, plain(WHITE));
        }
        self.bar(Vec3::Y * 22.0, Vec3::Y * 27.0, 0.14, plain(STEEL));
        self.within(Vec3::X * 7.0, Quat::from_rotation_y(FRAC_PI_2), |site| {
            let walls = Pattern::Concrete.coat(rgb(0xe8e4da));
            let roof = Pattern::Corrugated.coat(site.paint);
            site.shed(&[vec2(3.6, 4.2), vec2(0.0, 5.8)], 12.0, walls, roof);
            site.side_windows(vec2(3.6, 2.5), &[-2.0, 1.0, 4.0], vec2(1.8, 1.4));
        });
    }

    pub(super) fn containers(&mut self) {
        let size = vec3(6.1, 2.6, 2.45);
        for level in 0..self.random.u8(1..=2) {
            let paint = self.one_of(&CARGO);
            let centre = Vec3::Y * size.y * (f32::from(level) + 0.5);
            let askew = Quat::from_rotation_y(self.between(-0.07, 0.07));
            self.within(centre, askew, |site| {
                let frame = Pattern::Plain.coat(paint * 0.6);
                site.block(size - 0.12, Vec3::ZERO, Pattern::Corrugated.coat(paint));
                for (a, b) in [(-1.0, -1.0), (-1.0, 1.0), (1.0, -1.0), (1.0, 1.0)] {
                    let edge = (size - 0.18) / 2.0;
                    site.block(vec3(0.18, size.y, 0.18), edge * vec3(a, 0.0, b), frame);
                    site.block(vec3(size.x, 0.18, 0.18), edge * vec3(0.0, a, b), frame);
                    site.block(vec3(0.18, 0.18, size.z), edge * vec3(a, b, 0.0), frame);
                }
            });
        }
    }
}
