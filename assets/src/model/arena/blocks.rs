//! What stands in for a piece of an arena's model, as the simulation knows only boxes and upright cylinders.
//!
//! A piece that is nearly one of those, or too small to matter, is one solid. Any other is lined with slabs.

use crumple_sim::definition::{self as def, Fx, Solid};
use glam::{Mat3, Quat, Vec2, Vec3, Vec3Swizzles, ivec3};

use super::slabs;
use crate::model::extent::Extent;
use crate::model::facet::{Facet, positions};
use crate::model::outline::{Outline, Plane, Rectangle};

/// What rises less than this above the ground is only drawn.
pub(super) const FLUSH_M: f32 = 0.05;
const THINNEST_M: f32 = 0.06;
/// A piece no longer than the first is only drawn, and one no longer than the second is a box whatever its shape.
const TRIFLE_M: f32 = 0.2;
const SMALL_M: f32 = 1.5;
/// A piece no wider than this is a box if it would take more slabs than that, such as a tree or a rock.
const NARROW_M: f32 = 6.0;
const MAX_SLABS_IF_NARROW: usize = 32;
/// A convex piece is a box if it fills this share of one, and leaves no more than this empty.
const BOX_FILL: f32 = 0.85;
const MAX_EMPTY_M3: f32 = 12.0;
/// No piece of more faces is tested for being convex.
const MAX_CONVEX_FACES: usize = 256;
const CONVEX_SLACK_M: f32 = 0.03;
/// A box is tried square to the ground, and to this many of a piece's largest faces.
const FACES_TRIED: usize = 4;
const SAMPLES_ALONG: i32 = 10;
const WIDEST_POLE_M: f32 = 5.0;

/// The height of the ground at `[x, z]`.
pub(super) type Ground<'a> = &'a dyn Fn(Vec2) -> f32;

#[derive(Clone, Copy)]
pub(super) struct Block {
    pub centre: Vec3,
    pub rotation: Quat,
    pub size: Vec3,
    pub round: bool,
    pub material: usize,
}

pub(super) fn fit(piece: &[Facet], ground: Ground) -> Vec<Block> {
    let size = Extent::of(piece).size();
    if size.max_element() <= TRIFLE_M || is_flush(piece, ground) {
        return Vec::new();
    }
    let level = Block::around(piece, Plane::facing(Vec3::Y));
    if let Some(block) = is_convex(piece)
        .then(|| simple(piece, level, ground))
        .flatten()
    {
        return vec![block];
    } else if size.max_element() <= SMALL_M {
        return vec![level];
    }
    let slabs = slabs::line(piece, ground);
    if size.xz().max_element() <= NARROW_M && slabs.len() > MAX_SLABS_IF_NARROW {
        vec![level]
    } else {
        slabs
    }
}

pub(super) fn is_flush(facets: &[Facet], ground: Ground) -> bool {
    positions(facets).all(|at| at.y < ground(at.xz()) + FLUSH_M)
}

fn is_convex(piece: &[Facet]) -> bool {
    let is_outermost = |facet: &Facet| {
        let (normal, centre) = (
            facet.face.area_normal().normalize_or_zero(),
            facet.face.centre(),
        );
        positions(piece).all(|at| (at - centre).dot(normal) < CONVEX_SLACK_M)
    };
    piece.len() <= MAX_CONVEX_FACES && piece.iter().all(is_outermost)
}

/// The one pole or box that a convex piece nearly is. A wedge is a tilted box, half of it under the ground.
fn simple(piece: &[Facet], level: Block, ground: Ground) -> Option<Block> {
    // Measured from its underside, which may have been left out.
    let foot = level.centre.with_y(Extent::of(piece).min.y);
    let cones = piece
        .iter()
        .map(|it| it.face.area_normal().dot(it.face.centre() - foot) / 3.0);
    let volume_m3: f32 = cones.sum();
    if let Some(pole) = pole(piece, level, volume_m3) {
        return Some(pole);
    }
    let mut largest: Vec<Vec3> = piece.iter().map(|it| it.face.area_normal()).collect();
    largest.sort_by(|a, b| b.length_squared().total_cmp(&a.length_squared()));
    let tilted = largest.iter().take(FACES_TRIED);
    let tilted = tilted.map(|&normal| Block::around(piece, Plane::facing(normal)));
    let is_open = |at: Vec3| at.y > foot.y.min(ground(at.xz()));
    [level].into_iter().chain(tilted).find(|block| {
        let shown_m3 = block.volume_m3_where(is_open);
        let is_full = volume_m3 >= BOX_FILL * shown_m3 && shown_m3 - volume_m3 <= MAX_EMPTY_M3;
        is_full && block.size.min_element() > CONVEX_SLACK_M
    })
}

fn pole(piece: &[Facet], level: Block, volume_m3: f32) -> Option<Block> {
    let (footprint, extent) = (
        Outline::around(positions(piece).map(Vec3::xz)),
        Extent::of(piece),
    );
    let (centre, height_m) = (extent.centre(), extent.size().y);
    let radii = || footprint.0.iter().map(|at| at.distance(centre.xz()));
    let diameter_m = 2.0 * radii().fold(0.0, f32::max);
    let is_round = footprint.0.len() >= 6 && radii().all(|radius_m| radius_m > 0.45 * diameter_m);
    let disc_m2 = std::f32::consts::FRAC_PI_4 * diameter_m * diameter_m;
    let is_full = volume_m3 >= 0.8 * disc_m2 * height_m;
    (is_round && is_full && diameter_m <= WIDEST_POLE_M).then_some(Block {
        centre,
        rotation: Quat::IDENTITY,
        size: Vec3::new(diameter_m, height_m, diameter_m),
        round: true,
        ..level
    })
}

impl Block {
    /// The least box round a piece that has a plane's normal for its Z axis.
    pub(super) fn around(piece: &[Facet], plane: Plane) -> Self {
        let outline = Outline::around(positions(piece).map(|at| plane.flat(at)));
        let depths = || positions(piece).map(|at| at.dot(plane.normal));
        let depths_m = [
            depths().fold(f32::MAX, f32::min),
            depths().fold(f32::MIN, f32::max),
        ];
        // What a car drives on gives the surface.
        let rise = |facet: &&Facet| facet.face.area_normal().y;
        let top = piece.iter().max_by(|a, b| rise(a).total_cmp(&rise(b)));
        Self::on(
            plane,
            outline.rectangle(),
            depths_m,
            top.map_or(0, |it| it.material),
        )
    }

    /// A rectangle of a plane, drawn out between two distances along its normal.
    pub(super) fn on(
        plane: Plane,
        face: Rectangle,
        [back_m, front_m]: [f32; 2],
        material: usize,
    ) -> Self {
        let [x, y] = [face.way, face.way.perp()].map(|way| plane.raised(way, 0.0));
        Self {
            centre: plane.raised(face.centre, back_m.midpoint(front_m)),
            rotation: Quat::from_mat3(&Mat3::from_cols(x, y, plane.normal)).normalize(),
            size: face.size.extend(front_m - back_m),
            round: false,
            material,
        }
    }

    /// A point of it, from -0.5 to 0.5 along each of its axes.
    fn point(&self, share: Vec3) -> Vec3 {
        self.centre + self.rotation * (share * self.size)
    }

    pub(super) fn corners(&self) -> impl Iterator<Item = Vec3> {
        (0..8).map(|bits| self.point(ivec3(bits & 1, bits >> 1 & 1, bits >> 2).as_vec3() - 0.5))
    }

    fn volume_m3_where(&self, counts: impl Fn(Vec3) -> bool) -> f32 {
        let (along, all) = (SAMPLES_ALONG, SAMPLES_ALONG.pow(3));
        let cell = |index: i32| ivec3(index % along, index / along % along, index / along / along);
        let samples = (0..all).map(|index| (cell(index).as_vec3() + 0.5) / along as f32 - 0.5);
        let counted = samples.filter(|&share| counts(self.point(share))).count();
        self.size.element_product() * counted as f32 / all as f32
    }

    /// Its own Y is whichever of its axes is nearest to upright, as in the solids of a file.
    pub(super) fn solid(&self, surface: u8) -> Solid {
        let axes = Mat3::from_quat(self.rotation);
        let up = axes.row(1).abs().max_position();
        let [x, y, z] = [2, 0, 1].map(|step| (up + step) % 3);
        let (right, up) = (axes.col(x), axes.col(y) * axes.col(y).y.signum());
        let turn = Quat::from_mat3(&Mat3::from_cols(right, up, right.cross(up))).normalize();
        let size = Vec3::new(self.size[x], self.size[y], self.size[z]);
        let fixed =
            |it: Vec3| def::Vec3::new(Fx::from_num(it.x), Fx::from_num(it.y), Fx::from_num(it.z));
        Solid {
            centre: fixed(self.centre),
            rotation: def::Quat {
                vector: fixed(turn.xyz()),
                scalar: Fx::from_num(turn.w),
            },
            size: fixed(size.max(Vec3::splat(THINNEST_M))),
            round: self.round,
            surface,
        }
    }
}
