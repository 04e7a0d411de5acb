//! Rotations: quaternions to store, matrices to compute with.

use std::ops::Mul;

use serde::{Deserialize, Serialize};

use super::{Fx, Vec3, fx, hypot, inverse, sin_cos};

/// A unit quaternion.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Quat {
    pub vector: Vec3,
    pub scalar: Fx,
}

impl Quat {
    pub const IDENTITY: Self = Self {
        vector: Vec3::ZERO,
        scalar: Fx::ONE,
    };

    /// A right-handed turn about a unit axis.
    pub(crate) fn about(axis: Vec3, radians: Fx) -> Self {
        let (sin, cos) = sin_cos(radians / 2);
        Self {
            vector: axis * sin,
            scalar: cos,
        }
    }

    /// Rolls to the left, pitches the nose up, then turns left, by so many degrees.
    pub fn from_degrees(heading: Fx, pitch: Fx, roll: Fx) -> Self {
        let turn = |axis, degrees| Self::about(axis, degrees * super::RADIANS_PER_DEGREE);
        (turn(Vec3::Y, heading) * turn(Vec3::X, pitch) * turn(Vec3::Z, roll)).normalised()
    }

    pub fn turn(self, vector: Vec3) -> Vec3 {
        self.basis().to_world(vector)
    }

    /// The shortest turn from one unit vector to another that is not its opposite.
    pub(crate) fn between(from: Vec3, to: Vec3) -> Self {
        Self {
            vector: from.cross(to),
            scalar: Fx::ONE + from.dot(to),
        }
        .normalised()
    }

    /// Upright, with the nose toward a direction as seen from above.
    pub(crate) fn facing(direction: Vec3) -> Self {
        match direction.level().direction() {
            Some(forward) if forward.z < Fx::ZERO => Self::between(-Vec3::Z, forward),
            Some(forward) => Self::between(Vec3::Z, forward) * Self::about(Vec3::Y, Fx::PI),
            None => Self::IDENTITY,
        }
    }

    /// This rotation followed by a turn of under a radian, given as axis times angle.
    pub(crate) fn turned(self, turn: Vec3) -> Self {
        // tan(a/2) = a/2 (1 + a^2/12 + ...). Without the second term fast spins would lag.
        let vector = turn * (fx!(0.5) + turn.dot(turn) / 24);
        (Self {
            vector,
            scalar: Fx::ONE,
        } * self)
            .normalised()
    }

    pub(crate) fn is_unit(self) -> bool {
        self.vector.fits(fx!(1.001))
            && (fx!(-1.001)..=fx!(1.001)).contains(&self.scalar)
            && self.length().dist(Fx::ONE) < fx!(0.001)
    }

    fn length(self) -> Fx {
        hypot(self.vector.length(), self.scalar)
    }

    fn normalised(self) -> Self {
        let square = self.vector.dot(self.vector) + self.scalar * self.scalar;
        let scale = inverse(super::sqrt(square));
        Self {
            vector: self.vector * scale,
            scalar: self.scalar * scale,
        }
    }

    #[inline]
    pub(crate) fn basis(self) -> Mat3 {
        let (Vec3 { x, y, z }, w) = (self.vector, self.scalar);
        let (x2, y2, z2) = (x + x, y + y, z + z);
        let (xx, yy, zz) = (x * x2, y * y2, z * z2);
        let (xy, xz, yz) = (x * y2, x * z2, y * z2);
        let (wx, wy, wz) = (w * x2, w * y2, w * z2);
        Mat3([
            Vec3::new(Fx::ONE - yy - zz, xy + wz, xz - wy),
            Vec3::new(xy - wz, Fx::ONE - xx - zz, yz + wx),
            Vec3::new(xz + wy, yz - wx, Fx::ONE - xx - yy),
        ])
    }
}

impl Mul for Quat {
    type Output = Self;

    #[inline]
    fn mul(self, other: Self) -> Self {
        Self {
            vector: other.vector * self.scalar
                + self.vector * other.scalar
                + self.vector.cross(other.vector),
            scalar: self.scalar * other.scalar - self.vector.dot(other.vector),
        }
    }
}

/// A matrix, as columns. Those of a rotation are the turned X, Y and Z axes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Mat3(pub(crate) [Vec3; 3]);

impl Mat3 {
    #[inline(always)]
    pub(crate) fn transposed(&self) -> Self {
        let [a, b, c] = self.0;
        Self([
            Vec3::new(a.x, b.x, c.x),
            Vec3::new(a.y, b.y, c.y),
            Vec3::new(a.z, b.z, c.z),
        ])
    }

    /// The transpose times a vector: for a rotation, a world direction in the turned frame.
    #[inline(always)]
    pub(crate) fn to_local(self, world: Vec3) -> Vec3 {
        Vec3::from_fn(|axis| self.0[axis].dot(world))
    }

    /// The matrix times a vector.
    #[inline(always)]
    pub(crate) fn to_world(self, local: Vec3) -> Vec3 {
        self.transposed().to_local(local)
    }

    /// Another frame's axes, seen from this one.
    #[inline]
    pub(crate) fn relative(&self, other: &Self) -> Self {
        let [x, y, z] = other.0;
        Self([self.to_local(x), self.to_local(y), self.to_local(z)])
    }

    #[inline]
    pub(crate) fn abs(&self) -> Self {
        let [x, y, z] = self.0;
        Self([x.abs(), y.abs(), z.abs()])
    }

    /// A tensor that is diagonal in this frame, in the world's.
    pub(crate) fn tensor(&self, diagonal: Vec3) -> Self {
        let rows = self.transposed();
        let column = |axis: usize| rows.to_local(rows.0[axis].scaled(diagonal));
        Self([column(0), column(1), column(2)])
    }

    pub(crate) fn right(&self) -> Vec3 {
        self.0[0]
    }

    pub(crate) fn up(&self) -> Vec3 {
        self.0[1]
    }

    pub(crate) fn forward(&self) -> Vec3 {
        -self.0[2]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_positive_heading_turns_left() {
        let basis = Quat::from_degrees(fx!(90), Fx::ZERO, Fx::ZERO).basis();
        assert!((basis.forward() + Vec3::X).fits(fx!(0.000001)));
    }

    #[test]
    fn small_turns_add_up_to_the_whole_turn() {
        let axis = Vec3::new(fx!(0.48), fx!(-0.6), fx!(0.64));
        let summed = (0..10).fold(Quat::IDENTITY, |sum, _| sum.turned(axis * fx!(0.2)));
        assert!((summed.vector - Quat::about(axis, fx!(2)).vector).fits(fx!(0.00002)));
    }
}
