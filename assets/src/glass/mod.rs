//! Cuts a pane into shards. The cut is a pure function of the pane, the hit and the settings, so every peer
//! and every replay shows the same break.

mod cracks;
mod polygon;

use std::f32::consts::TAU;

use fastrand::Rng;
use glam::{Mat3, Quat, Vec2, Vec3, Vec3Swizzles};
use polygon::Polygon;

use crate::look::GlassLook;

/// A pane is nearly flat if no corner is further from its plane than this share of its width.
const MAX_WARP: f32 = 0.03;
const MIN_AREA_M2: f32 = 1e-4;

/// Why a pane cannot be cut.
#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Uncuttable {
    /// It is not nearly flat.
    #[error(
        "is not nearly flat (a corner is {off_m:.3} m off its plane, and may be {limit_m:.3} m)"
    )]
    Warped {
        /// How far its worst corner is from its plane.
        off_m: f32,
        /// How far a corner of a pane of this size may be.
        limit_m: f32,
    },
    /// Its outline turns both ways, or encloses next to nothing.
    #[error("does not go in order round a convex area")]
    Misshapen,
}

/// A flat, convex sheet of glass.
#[derive(Clone, Debug)]
pub struct Pane {
    centre: Vec3,
    rotation: Quat,
    outline: Polygon,
    thickness_m: f32,
}

/// What broke a pane, in the space of its corners.
#[derive(Clone, Copy, Debug)]
pub struct Hit {
    /// Where it landed. A point off the pane counts as the nearest one on it.
    pub point: Vec3,
    /// The way that it was going.
    pub direction: Vec3,
    /// Varies the pattern.
    pub seed: u32,
}

/// A convex piece of a pane as it leaves the frame, in the space of the pane's corners.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Shard {
    /// Its centre of mass.
    pub centre: Vec3,
    /// Turns the XY plane into the pane's.
    pub rotation: Quat,
    /// Its corners about its centre, anticlockwise in that plane.
    pub outline: Vec<Vec2>,
    /// Its thickness.
    pub thickness_m: f32,
    /// Its velocity, besides that of the pane.
    pub velocity_mps: Vec3,
    /// Its spin.
    pub spin_radps: Vec3,
    /// How long it lasts, unless it stays.
    pub life_s: Option<f32>,
}

impl Pane {
    /// The pane with these corners, in order round it. Give a thickness of zero if it has none of its own.
    ///
    /// # Errors
    /// If it is not nearly flat, or not convex.
    pub fn new(corners: &[Vec3], thickness_m: f32) -> Result<Self, Uncuttable> {
        let centre = corners.iter().sum::<Vec3>() / corners.len() as f32;
        let spokes = || corners.iter().map(|&corner| corner - centre);
        // Newell's normal, which favours no corner of a warped outline.
        let fan = spokes().zip(spokes().cycle().skip(1));
        let normal = fan.map(|(from, to)| from.cross(to)).sum::<Vec3>();
        let normal = normal.try_normalize().ok_or(Uncuttable::Misshapen)?;
        let (right, up) = normal.any_orthonormal_pair();
        let rotation = Quat::from_mat3(&Mat3::from_cols(right, up, normal));

        let most = |measure: &dyn Fn(Vec3) -> f32| spokes().map(measure).fold(0.0, f32::max);
        let off_m = most(&|spoke| spoke.dot(normal).abs());
        let limit_m = MAX_WARP * 2.0 * most(&Vec3::length);
        if off_m > limit_m {
            return Err(Uncuttable::Warped { off_m, limit_m });
        }
        let flat = spokes().map(|spoke| (rotation.inverse() * spoke).xy());
        let outline = Polygon(flat.collect());
        if outline.area() < MIN_AREA_M2 || !outline.is_convex() {
            return Err(Uncuttable::Misshapen);
        }
        Ok(Self {
            centre,
            rotation,
            outline,
            thickness_m,
        })
    }

    /// The shards that a hit makes. They add up to the whole pane.
    pub fn cut(&self, hit: &Hit, look: &GlassLook) -> Vec<Shard> {
        let mut random = Rng::with_seed(look.seed.unwrap_or(hit.seed).into());
        let aim = self.rotation.inverse() * (hit.point - self.centre);
        let origin = self.outline.nearest(aim.xy());
        let thickness_m = look
            .thickness
            .unwrap_or(if self.thickness_m < look.min_thickness {
                look.fallback_thickness
            } else {
                self.thickness_m
            });
        let cells = cracks::cut(&self.outline.shifted(-origin), look, &mut random);
        let shard = |cell: Polygon| {
            let from_hit = cell.centroid();
            let nearness = (1.0 - from_hit.length() / look.shattered_radius).max(0.0);
            let way = self.rotation * from_hit.normalize_or_zero().extend(0.0) * look.outward
                + hit.direction.normalize_or_zero() * look.along_blow
                + any_direction(&mut random) * look.noise;
            let spin_radps = between(look.spin, &mut random).to_radians();
            let life_s = between(look.life, &mut random);
            Shard {
                centre: self.centre + self.rotation * (origin + from_hit).extend(0.0),
                rotation: self.rotation,
                outline: cell.shifted(-from_hit).0,
                thickness_m,
                velocity_mps: way * look.impulse * (1.0 + (look.near_hit - 1.0) * nearness),
                spin_radps: any_direction(&mut random) * spin_radps,
                life_s: (!look.stay).then_some(life_s),
            }
        };
        cells.into_iter().map(shard).collect()
    }
}

fn between([least, most]: [f32; 2], random: &mut Rng) -> f32 {
    least + (most - least) * random.f32()
}

fn any_direction(random: &mut Rng) -> Vec3 {
    let height = between([-1.0, 1.0], random);
    (Vec2::from_angle(TAU * random.f32()) * (1.0 - height * height).sqrt()).extend(height)
}
