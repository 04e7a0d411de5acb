//! The kinds of particle, and how one moves and fades.

use std::f32::consts::TAU;

use bevy::prelude::*;

/// A spark is drawn as the line that it travels in this time.
const STREAK_S: f32 = 0.022;
const WIND_MPS: Vec3 = vec3(0.5, 0.0, -0.35);

/// The shapes of `particle.wgsl`, in its order.
#[derive(Clone, Copy, PartialEq)]
enum Shape {
    Puff,
    Flame,
    Streak,
    Chip,
}

/// How particles of one kind behave.
pub(super) struct Kind {
    shape: Shape,
    life_s: f32,
    /// Its radius when it is thrown, and when it is gone.
    radius_m: [f32; 2],
    /// The rate at which it loses the speed it was thrown with, and the speed at which it then rises.
    drag_per_s: f32,
    rise_mps: f32,
    opacity: f32,
    /// The random speed that is added when it is thrown.
    pub scatter_mps: f32,
}

pub(super) const DUST: Kind = Kind {
    shape: Shape::Puff,
    life_s: 1.5,
    radius_m: [0.2, 1.1],
    drag_per_s: 2.5,
    rise_mps: 0.45,
    opacity: 0.4,
    scatter_mps: 1.2,
};
pub(super) const SMOKE: Kind = Kind {
    shape: Shape::Puff,
    life_s: 2.4,
    radius_m: [0.16, 1.0],
    drag_per_s: 2.0,
    rise_mps: 1.7,
    opacity: 0.65,
    scatter_mps: 0.6,
};
pub(super) const FLAME: Kind = Kind {
    shape: Shape::Flame,
    life_s: 0.55,
    radius_m: [0.34, 0.14],
    drag_per_s: 4.0,
    rise_mps: 2.8,
    opacity: 1.0,
    scatter_mps: 1.0,
};
pub(super) const SPARK: Kind = Kind {
    shape: Shape::Streak,
    life_s: 0.55,
    radius_m: [0.018, 0.008],
    drag_per_s: 1.2,
    rise_mps: -8.0,
    opacity: 1.0,
    scatter_mps: 5.5,
};
pub(super) const CHIP: Kind = Kind {
    shape: Shape::Chip,
    life_s: 1.1,
    radius_m: [0.04, 0.03],
    drag_per_s: 0.7,
    rise_mps: -14.0,
    opacity: 1.0,
    scatter_mps: 2.4,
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

/// A particle as it is drawn now.
#[derive(Default)]
pub(super) struct Sprite {
    pub centre: Vec3,
    pub right: Vec3,
    pub up: Vec3,
    pub colour: Vec4,
    /// Its shape, and its seed.
    pub texture: Vec2,
    pub distance_m: f32,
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

    pub(super) fn sprite(&self, now_s: f64, camera: &Transform) -> Option<Sprite> {
        let (kind, age_s) = (self.kind, (now_s - self.born_s) as f32);
        let (spent, centre) = (age_s / self.life_s(), self.position(age_s));
        let radius_m =
            kind.radius_m[0].lerp(kind.radius_m[1], spent.sqrt()) * (0.6 + 0.7 * self.seed);
        let distance_m = camera.forward().dot(centre - camera.translation);
        // What is about to fill the screen fades, so that dust never blinds the player.
        let opacity = kind.opacity
            * (distance_m / radius_m / 4.0 - 0.75).min(1.0)
            * (1.0 - spent * spent).powi(2);
        let turn_rad = if kind.shape == Shape::Chip {
            TAU * (self.seed + 2.0 * age_s)
        } else {
            0.0
        };
        let right = match kind.shape {
            Shape::Streak => {
                (self.position(age_s + STREAK_S) - centre).reject_from_normalized(*camera.forward())
            }
            _ => camera.rotation * Vec2::from_angle(turn_rad).extend(0.0) * radius_m,
        };
        let up = camera.back().cross(right).normalize_or_zero() * radius_m;
        let (colour, texture) = (
            self.colour.with_alpha(opacity).to_vec4(),
            vec2(f32::from(kind.shape as u8), self.seed + 0.03 * age_s),
        );
        ((0.0..1.0).contains(&spent) && opacity > 0.0).then_some(Sprite {
            centre,
            right,
            up,
            colour,
            texture,
            distance_m,
        })
    }
}
