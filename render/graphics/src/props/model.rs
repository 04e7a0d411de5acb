//! A prop as the planks, bricks and plates that it is made of.
//!
//! Every mesh of a prop is some of its parts: those that are left at a stage, those of a piece that has come off,
//! or one that flies alone. So what scatters is exactly what stood there.

use bevy::math::bounding::{Aabb3d, BoundingVolume};
use bevy::prelude::*;
use crumple_sim::view::PieceMount;
use fastrand::Rng;

use super::material::Pattern;
use super::shapes::{centre, chamfered, moved};
use crate::mesh::{Coat, Faces, Triangle, shapes};
use crate::strew::wobble;

/// A part with less than this share of its box inside a piece's flies off alone when the piece goes.
const HELD_SHARE: f32 = 0.6;
/// How far full damage shifts and turns a loose part. One over a metre long turns less.
const ASKEW_M: f32 = 0.03;
const ASKEW_RAD: f32 = 0.075;

/// What becomes of a part.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Fate {
    /// It stays in the ground when the rest has fallen or gone.
    Root,
    /// It keeps its place until the prop is destroyed, and then flies.
    Frame,
    /// Damage knocks it askew. It goes with the piece that it lies in, or else like the frame.
    Filling,
    /// Filling that is gone once the prop has this much damage, from 0 to 1.
    Frail(f32),
    /// A tree's branches and leaves, which give when it falls.
    Crown,
    /// It is no part of the picture until a blow knocks it off.
    Crumb,
}

pub(super) struct Part {
    pub fate: Fate,
    pub faces: Faces,
    /// The piece that it leaves with, and whether that piece holds it then.
    pub piece: Option<(u8, bool)>,
    /// Whether it is a shell, whose inside shows once it flies.
    pub hollow: bool,
}

#[derive(Default)]
pub(super) struct Model {
    pub parts: Vec<Part>,
}

impl Model {
    pub(super) fn part(&mut self, fate: Fate) -> &mut Part {
        self.parts.push_mut(Part {
            fate,
            faces: Vec::new(),
            piece: None,
            hollow: false,
        })
    }

    /// Cuts the last part, a shell, beforehand: each triangle goes with the nearest of some seeds.
    pub(super) fn precut(&mut self, seeds: &[Vec3]) {
        let Some(shell) = self.parts.pop() else {
            return;
        };
        let nearest = |triangle: &Triangle| {
            let distance = |seed: &usize| seeds[*seed].distance(centre(triangle));
            (0..seeds.len()).min_by(|a, b| distance(a).total_cmp(&distance(b)))
        };
        for seed in 0..seeds.len() {
            let own = shell
                .faces
                .iter()
                .filter(|face| nearest(&face.0) == Some(seed));
            let part = self.part(shell.fate);
            (part.faces, part.hollow) = (own.copied().collect(), true);
        }
        self.parts.retain(|part| !part.faces.is_empty());
    }

    /// Fits a model that stands on the origin and has the size `drawn` to a box about the origin.
    pub(super) fn fit(&mut self, drawn: Vec3, size: Vec3) {
        self.shift(Transform::from_xyz(0.0, -size.y / 2.0, 0.0).with_scale(size / drawn));
    }

    pub(super) fn shift(&mut self, place: Transform) {
        for (triangle, _) in self.parts.iter_mut().flat_map(|part| &mut part.faces) {
            *triangle = moved(&[*triangle], place)[0];
        }
    }

    /// Gives each part of the filling to the piece that has the most of it.
    pub(super) fn share_out(&mut self, pieces: &[PieceMount]) {
        for part in &mut self.parts {
            if !matches!(part.fate, Fate::Filling | Fate::Frail(_)) {
                continue;
            }
            let Aabb3d { min, max } = part.bounds();
            let share = |piece: &PieceMount| {
                let within = max.min(piece.bounds.max.into()) - min.max(piece.bounds.min.into());
                (within.max(Vec3A::ZERO) / (max - min).max(Vec3A::splat(1e-4))).element_product()
            };
            let shares = (0..u16::BITS as u8).zip(pieces.iter().map(share));
            part.piece = shares
                .filter(|&(_, share)| share > 0.1)
                .max_by(|a, b| a.1.total_cmp(&b.1))
                .map(|(piece, share)| (piece, share >= HELD_SHARE));
        }
    }

    pub(super) fn faces(&self, keep: impl Fn(&Part) -> bool) -> Faces {
        let parts = self.parts.iter().filter(|part| keep(part));
        parts.flat_map(|part| part.faces.iter().copied()).collect()
    }

    /// The frame and the filling, less what `damage` has taken and the pieces whose bits are set.
    pub(super) fn standing(&self, damage: f32, lost_pieces: u16) -> Faces {
        let mut faces = Vec::new();
        for (seed, part) in (0..).zip(&self.parts) {
            let lost = |(piece, _)| lost_pieces >> piece & 1 == 1;
            let looseness = match part.fate {
                Fate::Frame => 0.0,
                Fate::Filling => damage,
                Fate::Frail(limit) if damage < limit => damage,
                _ => continue,
            };
            if !part.piece.is_some_and(lost) {
                let place = part.askew(looseness, &mut Rng::with_seed(seed));
                let shift =
                    |&(triangle, coat): &(Triangle, Coat)| (shapes::placed(triangle, place), coat);
                faces.extend(part.faces.iter().map(shift));
            }
        }
        faces
    }
}

impl Part {
    pub(super) fn add(&mut self, shape: &[Triangle], place: Transform, coat: Coat) -> &mut Self {
        let shape = moved(shape, place).into_iter();
        self.faces.extend(shape.map(|triangle| (triangle, coat)));
        self
    }

    /// Adds a box whose edges are of another coat than its sides.
    pub(super) fn edged(
        &mut self,
        place: Transform,
        size: Vec3,
        edge_m: f32,
        coats: [Coat; 2],
    ) -> &mut Self {
        let [sides, rims] = chamfered(size, edge_m);
        self.add(&sides, place, coats[0])
            .add(&rims, place, coats[1])
    }

    /// Adds a box whose edges are worn a little paler.
    pub(super) fn block(&mut self, centre: Vec3, size: Vec3, coat: Coat) -> &mut Self {
        self.turned_block(Transform::from_translation(centre), size, coat)
    }

    pub(super) fn turned_block(&mut self, place: Transform, size: Vec3, coat: Coat) -> &mut Self {
        let worn = Coat {
            colour: coat.colour * 1.2,
            ..coat
        };
        let edge_m = (0.005 + 0.07 * size.min_element()).min(0.04);
        self.edged(place, size, edge_m, [coat, worn])
    }

    /// Adds a thin square bar.
    pub(super) fn bar(&mut self, from: Vec3, to: Vec3, thickness_m: f32, coat: Coat) -> &mut Self {
        self.add(
            &shapes::bar(from, to, thickness_m),
            Transform::IDENTITY,
            coat,
        )
    }

    /// Adds a profile of (radius, height), turned about Y, with a sharp edge at each of its points.
    pub(super) fn turned(
        &mut self,
        profile: &[[f32; 2]],
        segments: usize,
        coat: Coat,
    ) -> &mut Self {
        let profile: Vec<Vec2> = profile.iter().map(|&point| point.into()).collect();
        self.add(
            &shapes::turned(&profile, segments),
            Transform::IDENTITY,
            coat,
        )
    }

    pub(super) fn points(&self) -> impl Iterator<Item = Vec3> {
        self.faces
            .iter()
            .flat_map(|(triangle, _)| triangle.map(|point| point.position))
    }

    pub(super) fn bounds(&self) -> Aabb3d {
        Aabb3d::from_point_cloud(Isometry3d::IDENTITY, self.points())
    }

    pub(super) fn centre(&self) -> Vec3 {
        self.bounds().center().into()
    }

    /// Its faces as they are seen when it is alone, with any light in it out.
    pub(super) fn loose_faces(&self) -> Faces {
        let inside = |&(triangle, coat): &(Triangle, Coat)| {
            let colour = coat.colour * 0.45;
            (shapes::reversed(triangle), Coat { colour, ..coat })
        };
        let insides = self.faces.iter().filter(|_| self.hollow).map(inside);
        let put_out = |(triangle, coat): (Triangle, Coat)| match coat.pattern {
            lit if lit == Pattern::Glow as u8 => (triangle, Pattern::Gloss.coat(coat.colour)),
            _ => (triangle, coat),
        };
        self.faces
            .iter()
            .copied()
            .chain(insides)
            .map(put_out)
            .collect()
    }

    fn askew(&self, looseness: f32, random: &mut Rng) -> Transform {
        let length_m = 2.0 * self.bounds().half_size().max_element();
        let turn =
            Quat::from_scaled_axis(wobble(random) * ASKEW_RAD * looseness / length_m.max(1.0));
        let mut place = Transform::from_translation(wobble(random) * ASKEW_M * looseness);
        place.rotate_around(self.centre(), turn);
        place
    }
}
