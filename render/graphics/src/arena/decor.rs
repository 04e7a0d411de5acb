//! What stands round the arena, out of the cars' reach. Each piece is built facing -Z, toward the middle.

use std::f32::consts::{FRAC_PI_2, FRAC_PI_4, TAU};

use bevy::prelude::*;
use crumple_assets::look::{ArenaLook, Decor, DecorKind};
use fastrand::Rng;

use super::materials::Pattern;
use super::terrain::Land;
use crate::mesh::{Assembly, Coat, Point, Triangle, shapes};
use crate::palette::{linear, rgb};

/// The decor is split into this many meshes round the circle, so that those out of sight are culled.
const SECTORS: usize = 12;
const STEEL: u32 = 0x8d949c;
const BARK: u32 = 0x65482f;
const SHIRTS: [u32; 8] = [
    0xe2452f, 0xf4f1e8, 0x2f78d0, 0xf5c02a, 0x3aa655, 0x30333b, 0xf08a3a, 0xe87fb0,
];
const SKINS: [u32; 4] = [0xf0c4a0, 0xd9a074, 0xa06c44, 0x6b452c];

/// `share` thins out trees and crowds.
pub(super) fn build(
    look: &ArenaLook,
    land: &Land,
    share: f32,
) -> impl Iterator<Item = Assembly> + use<> {
    let mut sectors: [Assembly; SECTORS] = default();
    for (row, decor) in (0..).zip(&look.decor) {
        for index in 0..decor.count {
            let mut random = Rng::with_seed(row << 16 | u64::from(index));
            let (heading_rad, at) = spot(decor, index, &mut random);
            let place = Transform::from_xyz(at.x, land.height(at), at.y)
                .with_rotation(Quat::from_rotation_y(heading_rad + TAU / 2.0));
            let assembly = &mut sectors
                [((heading_rad / TAU).rem_euclid(1.0) * SECTORS as f32) as usize % SECTORS];
            let mut site = Site {
                assembly,
                place,
                random,
                paint: linear(look.colour(index.into())),
            };
            let gap_m = 2.0 * decor.radius * (step_rad(decor).abs().min(1.0) / 2.0).tan();
            match decor.kind {
                DecorKind::Tree | DecorKind::Pine if site.random.f32() > share => {}
                DecorKind::Tree => site.tree(),
                DecorKind::Pine => site.pine(),
                DecorKind::Stand => site.stand(share),
                DecorKind::Floodlight => site.floodlight(),
                DecorKind::Flag => site.flag(),
                DecorKind::Tent => site.tent(),
                DecorKind::Fence => site.fence(gap_m),
                _ => {}
            }
        }
    }
    sectors.into_iter()
}

fn step_rad(decor: &Decor) -> f32 {
    (decor.arc[1] - decor.arc[0]).to_radians() / f32::from(decor.count)
}

/// The heading from the middle of the arena at which a piece stands, and its (x, z).
fn spot(decor: &Decor, index: u16, random: &mut Rng) -> (f32, Vec2) {
    let along = f32::from(index)
        + if decor.spread > 0.0 {
            random.f32()
        } else {
            0.5
        };
    let heading_rad = decor.arc[0].to_radians() + along * step_rad(decor);
    (
        heading_rad,
        -Vec2::from_angle(heading_rad).yx() * (decor.radius + decor.spread * random.f32()),
    )
}

/// Where one piece is being built.
struct Site<'a> {
    assembly: &'a mut Assembly,
    place: Transform,
    random: Rng,
    paint: LinearRgba,
}

fn plain(colour: u32) -> Coat {
    Pattern::Plain.coat(rgb(colour))
}

impl Site<'_> {
    fn put(&mut self, shape: &[Triangle], at: Vec3, coat: Coat) {
        self.put_turned(shape, at, Quat::IDENTITY, coat);
    }

    fn put_turned(&mut self, shape: &[Triangle], at: Vec3, turn: Quat, coat: Coat) {
        self.assembly.add(
            shape,
            self.place * Transform::from_translation(at).with_rotation(turn),
            coat,
        );
    }

    fn bar(&mut self, from: Vec3, to: Vec3, thickness_m: f32) {
        self.put(
            &shapes::bar(from, to, thickness_m),
            Vec3::ZERO,
            plain(STEEL),
        );
    }

    fn between(&mut self, least: f32, most: f32) -> f32 {
        least.lerp(most, self.random.f32())
    }

    fn foliage(&mut self, shape: Vec<Triangle>, at: Vec3, colour: LinearRgba) {
        let (phase, shade) = (self.between(0.0, TAU), self.between(0.8, 1.2));
        let lumpy = |point: Point| {
            let swell = 1.0 + 0.13 * (point.position.dot(vec3(2.3, 1.7, 3.1)) + phase).sin();
            Point {
                position: point.position * swell,
                ..point
            }
        };
        let shape: Vec<_> = shape
            .into_iter()
            .map(|triangle| shapes::faceted(triangle.map(lumpy)))
            .collect();
        self.put_turned(
            &shape,
            at,
            Quat::from_rotation_y(phase),
            Pattern::Plain.coat(colour * shade),
        );
    }

    fn trunk(&mut self, height_m: f32) {
        self.place.scale = Vec3::splat(self.between(0.8, 1.5));
        self.put(
            &shapes::lathe(&[vec2(0.42, -2.0), vec2(0.2, height_m)], 5),
            Vec3::ZERO,
            plain(BARK),
        );
    }

    fn tree(&mut self) {
        self.trunk(4.5);
        let leaves = rgb(0x3f8232).mix(&rgb(0x93ad38), self.random.f32().powi(2));
        self.foliage(shapes::ball(2.7, 8), Vec3::Y * 6.2, leaves);
        for bough in 0..3 {
            let way = Vec2::from_angle(bough as f32 * 2.1 + self.between(0.0, 1.0)) * 1.9;
            let at = vec3(way.x, self.between(4.0, 5.4), way.y);
            self.foliage(shapes::ball(1.9, 6), at, leaves);
        }
    }

    fn pine(&mut self) {
        self.trunk(3.0);
        let needles = rgb(0x24603c).mix(&rgb(0x3f7a3a), self.random.f32());
        for (radius_m, foot_m) in [(2.8, 1.8), (2.2, 4.0), (1.5, 6.2)] {
            self.foliage(
                shapes::turned(&[vec2(0.0, 0.4), vec2(radius_m, 0.0), vec2(0.0, 4.0)], 7),
                Vec3::Y * foot_m,
                needles,
            );
        }
    }

    /// A grandstand 14 m wide, with its front at the piece's place.
    fn stand(&mut self, share: f32) {
        for tier in 0..7 {
            let (floor_m, back_m) = (2.4 + 0.6 * tier as f32, 0.5 + tier as f32);
            let step = shapes::cuboid(vec3(14.0, floor_m + 2.0, 1.0));
            self.put(
                &step,
                vec3(0.0, floor_m / 2.0 - 1.0, back_m),
                Pattern::Concrete.coat(rgb(0xaaa69e)),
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
        for x in [-6.9, 0.0, 6.9] {
            self.bar(vec3(x, -2.0, 7.1), vec3(x, 9.1, 7.1), 0.22);
            self.bar(vec3(x, 6.6, 7.1), vec3(x, 9.7, 2.8), 0.14);
        }
    }

    fn spectator(&mut self, feet: Vec3) {
        let (height_m, shift) = (self.between(0.6, 1.0), Vec3::X * self.between(-0.1, 0.1));
        let (shirt, skin) = (
            SHIRTS[self.random.usize(..SHIRTS.len())],
            SKINS[self.random.usize(..SKINS.len())],
        );
        let body = shapes::lathe(
            &[
                vec2(0.2, 0.0),
                vec2(0.26, height_m - 0.1),
                vec2(0.0, height_m + 0.03),
            ],
            4,
        );
        self.put(&body, feet + shift, plain(shirt));
        self.put(
            &shapes::lathe(&[vec2(0.08, -0.14), vec2(0.16, 0.04), vec2(0.0, 0.16)], 4),
            feet + shift + Vec3::Y * (height_m + 0.12),
            plain(skin),
        );
    }

    fn floodlight(&mut self) {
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

    /// A pennant. They all fly in the same wind.
    fn flag(&mut self) {
        self.place.rotation = Quat::from_rotation_y(self.between(0.5, 0.8));
        self.bar(Vec3::Y * -2.0, Vec3::Y * 8.0, 0.09);
        let phase = self.between(0.0, TAU);
        let cloth = shapes::sheet(7, 2, |column, row| {
            let along = column as f32 / 6.0;
            let drop_m =
                0.75 + 0.3 * along * along + (0.5 - row as f32) * 1.4 * (1.0 - 0.9 * along);
            Point::new(
                vec3(
                    2.8 * along,
                    8.0 - drop_m,
                    0.35 * along * (7.0 * along + phase).sin(),
                ),
                Vec3::Z,
            )
        });
        let both_sides: Vec<_> = cloth
            .into_iter()
            .flat_map(|[a, b, c]| [[a, b, c], [c, b, a]])
            .map(shapes::faceted)
            .collect();
        self.put(&both_sides, Vec3::ZERO, Pattern::Plain.coat(self.paint));
    }

    fn tent(&mut self) {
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
    }

    /// One bay of a catch fence, whose top leans toward the arena.
    fn fence(&mut self, width_m: f32) {
        let (knee, tip) = (vec3(0.0, 4.4, 0.0), vec3(0.0, 5.2, -0.6));
        self.bar(Vec3::Y * -2.0, knee, 0.12);
        self.bar(knee, tip, 0.1);
        for wire in [2.9, 3.4, 3.9]
            .map(|height_m| Vec3::Y * height_m)
            .into_iter()
            .chain([knee, tip])
        {
            self.bar(
                wire - Vec3::X * width_m / 2.0,
                wire + Vec3::X * width_m / 2.0,
                0.035,
            );
        }
    }
}
