//! Things that turn or fly. `scenery.wgsl` does the turning, about the Z axis.

use std::f32::consts::{FRAC_PI_2, TAU};

use bevy::prelude::*;

use super::site::{CHARCOAL, FOOTING_M, STEEL, Site, WHITE, flat, plain};
use crate::arena::materials::Pattern;
use crate::mesh::shapes::{two_sided, warped};
use crate::mesh::{Point, Triangle, shapes};
use crate::palette::rgb;

const CABINS: [u32; 4] = [0xe2452f, 0xf5c02a, 0x2f78d0, 0x3aa655];

/// What turns, and how fast.
#[derive(Clone, Copy)]
struct Hub {
    at: Vec3,
    spin_radps: f32,
}

impl Site {
    /// Adds a shape, given about the hub, `count` times round it.
    fn spokes(&mut self, hub: Hub, shape: &[Triangle], count: u8, colour: LinearRgba) {
        let turning = |point: Point| Point {
            swell: point.position,
            chart: vec3(1.0, 0.0, hub.spin_radps),
            ..point
        };
        let shape = warped(shape.to_vec(), turning);
        for spoke in 0..count {
            let turn = Quat::from_rotation_z(f32::from(spoke) * TAU / f32::from(count));
            self.put_turned(&shape, hub.at, turn, Pattern::Rotor.coat(colour));
        }
    }

    /// Adds a shape that is carried round the hub by a point at `arm`, and stays upright.
    fn hung(&mut self, hub: Hub, arm: Vec3, shape: Vec<Triangle>, colour: u32) {
        let carried = |point: Point| Point {
            swell: arm,
            chart: Vec3::Z * hub.spin_radps,
            ..point
        };
        let coat = Pattern::Rotor.coat(rgb(colour));
        self.put(&warped(shape, carried), hub.at + arm, coat);
    }

    pub(super) fn turbine(&mut self) {
        let mast = [vec2(2.0, -6.0), vec2(1.0, 60.0)];
        self.round(&mast, 10, 1.0, plain(WHITE));
        let nacelle = shapes::bevelled(vec3(2.8, 2.8, 7.5), 1.0);
        self.put(&nacelle, vec3(0.0, 60.5, 0.5), plain(WHITE));
        let hub = Hub {
            at: vec3(0.0, 60.5, -4.0),
            spin_radps: self.between(0.6, 0.9),
        };
        let blade = [
            (0.5, 0.0),
            (1.9, 5.5),
            (0.2, 30.0),
            (-0.3, 30.0),
            (-0.6, 0.0),
        ];
        self.spokes(hub, &two_sided(flat(&blade.map(Vec2::from))), 3, rgb(WHITE));
        self.put(&shapes::ball(1.4, 8), hub.at, plain(WHITE));
    }

    pub(super) fn windpump(&mut self) {
        let top = Vec3::Y * 11.0;
        self.truss(Vec3::Y * -FOOTING_M, top, [2.6, 0.4], plain(STEEL));
        let planks = Pattern::Wood.coat(rgb(0xc99a5b));
        self.block(vec3(1.7, 0.12, 1.7), Vec3::Y * 8.6, planks);
        let hub = Hub {
            at: top - Vec3::Z,
            spin_radps: 1.6,
        };
        let sail = [(0.08, 0.3), (0.34, 2.2), (-0.34, 2.2), (-0.08, 0.3)].map(Vec2::from);
        self.spokes(hub, &two_sided(flat(&sail)), 14, rgb(0xdfe4e8));
        self.put(&shapes::ball(0.4, 8), hub.at, plain(CHARCOAL));
        self.bar(hub.at, top + Vec3::Z * 2.2, 0.16, plain(CHARCOAL));
        let vane = [(0.0, -0.3), (1.9, -0.8), (1.9, 0.8), (0.0, 0.3)].map(Vec2::from);
        let (aft, paint) = (
            Quat::from_rotation_y(-FRAC_PI_2),
            Pattern::Plain.coat(self.paint),
        );
        self.put_turned(&two_sided(flat(&vane)), top + Vec3::Z * 1.6, aft, paint);
    }

    pub(super) fn ferris_wheel(&mut self) {
        const CARS: u8 = 14;
        const RADIUS_M: f32 = 14.0;
        let hub = Hub {
            at: Vec3::Y * (RADIUS_M + 4.0),
            spin_radps: 0.08,
        };
        let rim = |car: u8| {
            (Vec2::from_angle(f32::from(car) * TAU / f32::from(CARS)) * RADIUS_M).extend(0.0)
        };
        for side in [Vec3::Z * -1.4, Vec3::Z * 1.4] {
            let spoke = shapes::bar(side, rim(0) + side, 0.2);
            self.spokes(hub, &spoke, CARS, rgb(WHITE));
            for (share, thickness_m) in [(1.0, 0.36), (0.6, 0.22)] {
                let felloe = shapes::bar(rim(0) * share + side, rim(1) * share + side, thickness_m);
                self.spokes(hub, &felloe, CARS, self.paint);
            }
            for x in [-8.0, 8.0] {
                let foot = vec3(x, -FOOTING_M, 3.0 * side.z);
                self.bar(foot, hub.at + 1.5 * side, 0.55, plain(WHITE));
            }
        }
        let (axle, paint) = (
            shapes::cylinder(1.1, 5.0, 10),
            Pattern::Plain.coat(self.paint),
        );
        self.put_turned(&axle, hub.at, Quat::from_rotation_x(FRAC_PI_2), paint);
        for car in 0..CARS {
            let tub = [(0.0, -2.6), (0.8, -2.6), (1.15, -1.6), (0.0, -1.6)].map(Vec2::from);
            let shade = [(0.0, -0.7), (1.2, -0.7), (0.0, 0.0)].map(Vec2::from);
            let cabin = [
                shapes::turned(&tub, 6),
                shapes::turned(&shade, 6),
                shapes::bar(Vec3::ZERO, Vec3::Y * -1.7, 0.14),
                shapes::bar(Vec3::Z * -1.4, Vec3::Z * 1.4, 0.14),
            ];
            let colour = CABINS[usize::from(car) % CABINS.len()];
            self.hung(hub, rim(car), cabin.concat(), colour);
        }
    }

    pub(super) fn balloon(&mut self) {
        let aloft = Vec3::Y * self.between(38.0, 85.0);
        self.within(aloft, Quat::IDENTITY, |site| {
            let envelope = [
                (0.0, 3.2),
                (1.4, 3.0),
                (4.6, 7.0),
                (7.2, 11.0),
                (7.8, 14.0),
                (6.8, 17.4),
                (4.0, 20.0),
                (0.0, 20.9),
            ];
            let gored = |point: Point| Point {
                chart: point.chart * vec3(16.0, 1.0, 1.0),
                ..point
            };
            let cloth = warped(shapes::lathe(&envelope.map(Vec2::from), 16), gored);
            site.put(&cloth, Vec3::ZERO, Pattern::Awning.coat(site.paint));
            let wicker = Pattern::Wood.coat(rgb(0xa87a44));
            site.block(vec3(1.6, 1.2, 1.6), Vec3::ZERO, wicker);
            for (x, z) in [(-1.0, -1.0), (-1.0, 1.0), (1.0, -1.0), (1.0, 1.0)] {
                let corner = vec3(x, 0.0, z);
                site.bar(0.7 * corner, corner.with_y(3.2), 0.09, plain(CHARCOAL));
            }
        });
    }
}
