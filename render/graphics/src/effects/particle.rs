//! The kinds of particle, and how one moves and fades.

use std::f32::consts::TAU;

use bevy::prelude::*;

use super::sheet::{CORNERS, Quad, Shape};

/// A spark or a drop is drawn out by the line that it travels in this time.
const STREAK_S: f32 = 0.013;
const WIND_MPS: Vec3 = vec3(0.5, 0.0, -0.35);

/// How particles of one kind behave.
pub(crate) struct Kind {
    pub shape: Shape,
    pub life_s: f32,
    /// Its radius when it is thrown, and when it is gone.
    pub radius_m: [f32; 2],
    /// The rate at which it loses the speed it was thrown with, and the speed at which it then rises.
    pub drag_per_s: f32,
    pub rise_mps: f32,
    pub opacity: f32,
    /// The random speed that is added when it is thrown.
    pub scatter_mps: f32,
}

pub(crate) const DUST: Kind = Kind {
    shape: Shape::Puff,
    life_s: 1.5,
    radius_m: [0.25, 1.25],
    drag_per_s: 2.5,
    rise_mps: 0.5,
    opacity: 0.5,
    scatter_mps: 1.2,
};
pub(crate) const SMOKE: Kind = Kind {
    shape: Shape::Puff,
    life_s: 2.8,
    radius_m: [0.18, 1.25],
    drag_per_s: 2.0,
    rise_mps: 2.1,
    opacity: 0.8,
    scatter_mps: 0.6,
};
pub(crate) const FLAME: Kind = Kind {
    shape: Shape::Flame,
    life_s: 0.7,
    radius_m: [0.68, 0.3],
    drag_per_s: 4.0,
    rise_mps: 3.0,
    opacity: 1.0,
    scatter_mps: 1.1,
};
pub(crate) const SPARK_COLOUR: LinearRgba = LinearRgba::rgb(2.4, 1.0, 0.12);
pub(crate) const SPARK: Kind = Kind {
    shape: Shape::Streak,
    life_s: 0.6,
    radius_m: [0.022, 0.01],
    drag_per_s: 1.2,
    rise_mps: -8.0,
    opacity: 1.0,
    scatter_mps: 5.5,
};
pub(crate) const CHIP: Kind = Kind {
    shape: Shape::Chip,
    life_s: 1.0,
    radius_m: [0.05, 0.035],
    drag_per_s: 0.7,
    rise_mps: -14.0,
    opacity: 1.0,
    scatter_mps: 2.4,
};
pub(crate) const DROP: Kind = Kind {
    shape: Shape::Drop,
    life_s: 0.75,
    radius_m: [0.05, 0.03],
    opacity: 0.85,
    scatter_mps: 1.8,
    ..CHIP
};

pub(super) struct Particle {
    pub kind: &'static Kind,
    pub born_s: f64,
    pub origin: Vec3,
    pub velocity_mps: Vec3,
    /// The height of the ground where it was thrown. It falls no lower.
    pub floor_m: f32,
    pub colour: LinearRgba,
    /// From 0 to 1: varies its life, size and turn.
    pub seed: f32,
}

impl Particle {
    pub(super) fn life_s(&self) -> f32 {
        self.kind.life_s * (0.6 + 0.6 * self.seed)
    }

    fn position(&self, age_s: f32) -> Vec3 {
        let Kind {
            drag_per_s,
            rise_mps,
            ..
        } = *self.kind;
        let drift = WIND_MPS + Vec3::Y * rise_mps;
        let at = self.origin
            + drift * age_s
            + (self.velocity_mps - drift) * (1.0 - (-drag_per_s * age_s).exp()) / drag_per_s;
        at.with_y(at.y.max(self.floor_m))
    }

    /// How it is drawn now, if it can be seen.
    pub(super) fn quad(&self, now_s: f64, camera: &Transform) -> Option<Quad> {
        let (kind, age_s) = (self.kind, (now_s - self.born_s) as f32);
        let spent = Some(age_s / self.life_s()).filter(|spent| (0.0..1.0).contains(spent))?;
        let centre = self.position(age_s);
        let radius_m =
            kind.radius_m[0].lerp(kind.radius_m[1], spent.sqrt()) * (0.6 + 0.7 * self.seed);
        // What is about to fill the screen fades, so that dust never blinds the player.
        let radii_away = camera.forward().dot(centre - camera.translation) / radius_m;
        let opacity =
            kind.opacity * (radii_away / 5.0 - 0.6).min(1.0) * (1.0 - spent * spent).powi(2);
        let right = match kind.shape {
            Shape::Streak | Shape::Drop => {
                let travel = self.position(age_s + STREAK_S) - centre;
                let seen = travel.reject_from_normalized(*camera.forward());
                seen + seen.normalize_or_zero() * radius_m
            }
            Shape::Chip => {
                let turn = Vec2::from_angle(TAU * (self.seed + 2.0 * age_s));
                camera.rotation * turn.extend(0.0) * radius_m
            }
            _ => camera.right() * radius_m,
        };
        let up = camera.back().cross(right).normalize_or_zero() * radius_m;
        (opacity > 0.0).then(|| Quad {
            corners: CORNERS.map(|at| centre + right * at.x + up * at.y),
            colours: [self.colour.with_alpha(opacity); 2],
            shape: kind.shape,
            seed: self.seed,
            spent,
            floor_m: self.floor_m,
        })
    }
}
