//! Things with words on them.

use std::f32::consts::{FRAC_PI_2, PI};

use bevy::prelude::*;

use super::letters;
use super::site::{CHARCOAL, FOOTING_M, STEEL, Site, WHITE, plain};
use crate::arena::markings::LIFT_M;
use crate::arena::materials::Pattern;
use crate::mesh::shapes::warped;
use crate::mesh::{Point, shapes};
use crate::palette::rgb;

/// The underside of a gantry's sign, which a bus in the air should still clear.
const HEADROOM_M: f32 = 6.4;

impl Site {
    /// A painted board facing -Z, with chequered ends, whose face is at `centre`.
    pub(super) fn board(&mut self, size: Vec2, centre: Vec3, text: &str) {
        self.within(centre, Quat::from_rotation_y(PI), |site| {
            let face = Pattern::Sign.coat(site.paint);
            let frame = shapes::bevelled((size + 0.3).extend(0.2), 0.05);
            site.put(&frame, Vec3::Z * -0.14, plain(WHITE));
            site.block(size.extend(0.1), Vec3::Z * -0.05, face);
            let square_m = size.y / 4.0;
            for (column, row) in (0..2).flat_map(|column| (0..4).map(move |row| (column, row))) {
                let colour = [WHITE, CHARCOAL][(column + row) % 2];
                let inset = vec2(column as f32 + 0.5, row as f32 + 0.5) * square_m;
                for end in [-1.0, 1.0] {
                    let at = (end * (size / 2.0 - inset)).extend(0.02);
                    site.block(
                        vec3(square_m, square_m, 0.04),
                        at,
                        Pattern::Sign.coat(rgb(colour)),
                    );
                }
            }
            let ink = if site.paint.luminance() > 0.4 {
                CHARCOAL
            } else {
                WHITE
            };
            let room = vec2(size.x - 5.5 * square_m, 0.66 * size.y);
            site.put(
                &letters::text(text, room),
                Vec3::Z * 0.04,
                Pattern::Sign.coat(rgb(ink)),
            );
        });
    }

    pub(super) fn gantry(&mut self, width_m: f32, text: &str) {
        let height_m = (0.12 * width_m).clamp(0.6, 2.2);
        let beam = vec3(width_m / 2.0, HEADROOM_M + height_m / 2.0, 0.0);
        self.truss(beam.with_x(-beam.x), beam, [0.7; 2], plain(STEEL));
        for side in [-1.0, 1.0] {
            let top = vec3(side * beam.x, beam.y + 0.5, 0.0);
            self.truss(top.with_y(-FOOTING_M), top, [0.7; 2], plain(STEEL));
            self.pennant(top, 2.6, 0.6);
            let turn = Quat::from_rotation_y(FRAC_PI_2 * (1.0 + side));
            self.within(Vec3::ZERO, turn, |site| {
                let size = vec2(0.78 * width_m, height_m);
                site.board(size, vec3(0.0, beam.y, -0.64), text);
            });
        }
    }

    pub(super) fn billboard(&mut self, width_m: f32, text: &str) {
        let size = vec2(width_m, 0.24 * width_m);
        let centre = Vec3::Y * (3.2 + size.y / 2.0);
        self.board(size, centre, text);
        for x in [-0.36 * width_m, 0.0, 0.36 * width_m] {
            let top = vec3(x, centre.y + 0.4 * size.y, 0.34);
            self.bar(top.with_y(-FOOTING_M), top, 0.22, plain(STEEL));
            self.bar(vec3(x, -FOOTING_M, 3.2), top, 0.12, plain(STEEL));
        }
    }

    /// It reads the right way up to a driver with its heading.
    pub(super) fn lettering(&mut self, width_m: f32, text: &str) {
        // Drawn out, as on a road, because it is seen at a slant.
        let tall = |point: Point| Point {
            position: point.position * vec3(1.0, 2.0, 1.0),
            ..point
        };
        let words = warped(letters::text(text, vec2(width_m, 0.2 * width_m)), tall);
        let (lying, paint) = (
            Quat::from_rotation_x(-FRAC_PI_2),
            Pattern::Paint.coat(self.paint),
        );
        self.put_turned(&words, Vec3::Y * LIFT_M, lying, paint);
    }
}
