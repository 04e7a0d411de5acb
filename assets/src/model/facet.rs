//! A triangle while it is being sorted, and the meshes that sorted ones end in.

use std::collections::BTreeMap;

use glam::{Vec2, Vec3};

use super::{Coating, Face, Member, Mesh, Pictures, pieces};
use crate::look::Colour;

/// A face, and where in the model it comes from.
#[derive(Clone, Copy, Debug)]
pub(super) struct Facet {
    pub face: Face,
    pub object: usize,
    pub material: usize,
    pub picture: Option<u8>,
    pub coating: Coating,
}

impl Facet {
    /// Its colour with that of its picture.
    pub(super) fn colour(&self, pictures: &Pictures) -> Colour {
        let uv = self.face.corners.iter().map(|it| it.uv).sum::<Vec2>() / 3.0;
        let colour = self.face.colour;
        (self.picture).map_or(colour, |layer| pictures.tint(colour, layer, uv))
    }
}

impl AsRef<Face> for Facet {
    fn as_ref(&self) -> &Face {
        &self.face
    }
}

pub(super) fn area_m2(facets: &[Facet]) -> f32 {
    facets.iter().map(|facet| facet.face.area_m2()).sum()
}

pub(super) fn positions(facets: &[Facet]) -> impl Iterator<Item = Vec3> + Clone {
    facets.iter().flat_map(|facet| facet.face.positions())
}

/// The centre of their area.
pub(super) fn centre(facets: &[Facet]) -> Vec3 {
    let moments = facets.iter().map(|it| it.face.centre() * it.face.area_m2());
    moments.sum::<Vec3>() / area_m2(facets).max(f32::MIN_POSITIVE)
}

/// Objects that touch stay apart. The facets must be in the order of their objects.
pub(super) fn pieces_of_objects(facets: &[Facet]) -> Vec<Vec<Facet>> {
    let objects = facets.chunk_by(|a, b| a.object == b.object);
    objects.flat_map(pieces).collect()
}

/// How facets are held.
#[derive(Clone, Copy)]
pub(super) struct Mount {
    pub member: Member,
    pub sheltered: bool,
    pub anchor: Option<Vec3>,
}

impl Mount {
    pub(super) fn on(member: Member) -> Self {
        Self {
            member,
            sheltered: false,
            anchor: None,
        }
    }

    /// A mesh for each coating and picture among the facets.
    pub(super) fn meshes(self, facets: &[Facet], pictures: &Pictures) -> Vec<Mesh> {
        let mut sorted = BTreeMap::<_, Vec<Face>>::new();
        for facet in facets {
            let (mut face, mut picture) = (facet.face, facet.picture);
            if !facet.coating.takes_a_picture() {
                (face.colour, picture) = (facet.colour(pictures), None);
            }
            sorted
                .entry((facet.coating, picture))
                .or_default()
                .push(face);
        }
        let mesh = |((coating, picture), faces)| Mesh {
            member: self.member,
            coating,
            picture,
            sheltered: self.sheltered,
            anchor: self.anchor,
            faces,
        };
        sorted.into_iter().map(mesh).collect()
    }
}
