//! The box round some points.

use glam::Vec3;

use super::Face;

#[derive(Clone, Copy, Debug)]
pub(super) struct Extent {
    pub min: Vec3,
    pub max: Vec3,
}

impl Extent {
    /// Round no points it is inside out, and holds nothing.
    pub(super) fn around(points: impl IntoIterator<Item = Vec3>) -> Self {
        let nothing = Self {
            min: Vec3::INFINITY,
            max: Vec3::NEG_INFINITY,
        };
        points.into_iter().fold(nothing, |all, point| Self {
            min: all.min.min(point),
            max: all.max.max(point),
        })
    }

    pub(super) fn of<'a, T: AsRef<Face> + 'a>(faces: impl IntoIterator<Item = &'a T>) -> Self {
        Self::around(faces.into_iter().flat_map(|face| face.as_ref().positions()))
    }

    pub(super) fn size(&self) -> Vec3 {
        self.max - self.min
    }

    pub(super) fn centre(&self) -> Vec3 {
        self.min.midpoint(self.max)
    }

    pub(super) fn joined(&self, other: &Self) -> Self {
        Self::around([self.min, self.max, other.min, other.max])
    }

    /// How far outside it a point is.
    pub(super) fn distance(&self, point: Vec3) -> f32 {
        point.max(self.min).min(self.max).distance(point)
    }

    /// Widened about its centre wherever it is thinner than this.
    pub(super) fn at_least(&self, thickness_m: f32) -> Self {
        let growth = (thickness_m - self.size()).max(Vec3::ZERO) / 2.0;
        Self {
            min: self.min - growth,
            max: self.max + growth,
        }
    }
}
