//! Vectors in space.

use std::hint::select_unpredictable;
use std::ops::{Add, AddAssign, Div, Index, IndexMut, Mul, Neg, Sub, SubAssign};

use serde::{Deserialize, Serialize};

use super::Fx;
use super::scalar::{narrow, sqrt_wide, wide};

/// A point or a direction. Y is up.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Vec3 {
    pub x: Fx,
    pub y: Fx,
    pub z: Fx,
}

impl Vec3 {
    pub const ZERO: Self = Self::splat(Fx::ZERO);
    pub const X: Self = Self::new(Fx::ONE, Fx::ZERO, Fx::ZERO);
    pub const Y: Self = Self::new(Fx::ZERO, Fx::ONE, Fx::ZERO);
    pub const Z: Self = Self::new(Fx::ZERO, Fx::ZERO, Fx::ONE);

    #[inline(always)]
    pub const fn new(x: Fx, y: Fx, z: Fx) -> Self {
        Self { x, y, z }
    }

    pub const fn splat(value: Fx) -> Self {
        Self::new(value, value, value)
    }

    /// From millimetres, say, as programs give them.
    pub(crate) fn from_thousandths(parts: [i32; 3]) -> Self {
        Self::from_fn(|axis| Fx::from_num(parts[axis]) / 1000)
    }

    pub(crate) fn to_thousandths(self) -> [i32; 3] {
        [self.x, self.y, self.z].map(|part| {
            part.saturating_mul_int(1000)
                .saturating_add(Fx::ONE / 2)
                .to_num()
        })
    }

    #[inline(always)]
    pub(crate) fn from_fn(mut component: impl FnMut(usize) -> Fx) -> Self {
        Self::new(component(0), component(1), component(2))
    }

    /// The place `[x, z]`, at height zero.
    pub(crate) fn on_plan([x, z]: [Fx; 2]) -> Self {
        Self::new(x, Fx::ZERO, z)
    }

    /// As seen from above, with no height.
    #[inline]
    pub(crate) fn level(self) -> Self {
        Self::on_plan([self.x, self.z])
    }

    /// A vector of this signed length along one axis.
    #[inline]
    pub(crate) fn along(axis: usize, length: Fx) -> Self {
        Self::from_fn(|index| if index == axis { length } else { Fx::ZERO })
    }

    #[inline(always)]
    pub(crate) fn map(self, change: impl Fn(Fx) -> Fx) -> Self {
        Self::from_fn(|axis| change(self[axis]))
    }

    #[inline(always)]
    pub(crate) fn zip(self, other: Self, join: impl Fn(Fx, Fx) -> Fx) -> Self {
        Self::from_fn(|axis| join(self[axis], other[axis]))
    }

    #[inline(always)]
    fn dot_wide(self, other: Self) -> i128 {
        wide(self.x, other.x) + wide(self.y, other.y) + wide(self.z, other.z)
    }

    #[inline(always)]
    pub(crate) fn dot(self, other: Self) -> Fx {
        narrow(self.dot_wide(other))
    }

    #[inline(always)]
    pub(crate) fn cross(self, other: Self) -> Self {
        Self::new(
            narrow(wide(self.y, other.z) - wide(self.z, other.y)),
            narrow(wide(self.z, other.x) - wide(self.x, other.z)),
            narrow(wide(self.x, other.y) - wide(self.y, other.x)),
        )
    }

    /// The product, component by component.
    #[inline(always)]
    pub(crate) fn scaled(self, other: Self) -> Self {
        self.zip(other, Fx::mul)
    }

    #[inline(always)]
    pub(crate) fn abs(self) -> Self {
        self.map(Fx::abs)
    }

    #[inline]
    pub(crate) fn length(self) -> Fx {
        sqrt_wide(self.dot_wide(self))
    }

    /// Compares squares at full width: exact, with no root and no overflow.
    #[inline]
    pub(crate) fn is_longer_than(self, length: Fx) -> bool {
        self.dot_wide(self) > wide(length, length)
    }

    /// The unit vector, unless this one is too short to have a direction.
    #[inline]
    pub(crate) fn direction(self) -> Option<Self> {
        const SHORTEST: Fx = Fx::from_bits(1 << 16);
        let length = self.length();
        (length >= SHORTEST).then(|| self * length.recip())
    }

    #[inline(always)]
    pub(crate) fn capped(self, longest: Fx) -> Self {
        if self.is_longer_than(longest) {
            self * super::ratio(longest, self.length())
        } else {
            self
        }
    }

    /// What is left after removing the part along a unit vector.
    #[inline]
    pub(crate) fn flattened(self, unit: Self) -> Self {
        self - unit * self.dot(unit)
    }

    /// The axis of the largest component, by size.
    #[inline]
    pub(crate) fn dominant_axis(self) -> usize {
        let size = self.abs();
        if size.x > size.y && size.x > size.z {
            0
        } else {
            1 + usize::from(size.z > size.y)
        }
    }

    /// Two unit vectors at right angles to this unit vector and to each other.
    pub(crate) fn tangents(self) -> [Self; 2] {
        let helper = if self.y.abs() > Fx::FRAC_1_SQRT_2 {
            Self::Z
        } else {
            Self::Y
        };
        let first = self.cross(helper).direction().unwrap_or(Self::X);
        [first, self.cross(first)]
    }

    /// Whether no component is larger than `limit`.
    pub(crate) fn fits(self, limit: Fx) -> bool {
        (0..3).all(|axis| (-limit..=limit).contains(&self[axis]))
    }
}

/// Which axis collision wants follows no pattern, so neither of these branches on it.
impl Index<usize> for Vec3 {
    type Output = Fx;

    #[inline(always)]
    fn index(&self, axis: usize) -> &Fx {
        select_unpredictable(
            axis == 0,
            &self.x,
            select_unpredictable(axis == 1, &self.y, &self.z),
        )
    }
}

impl IndexMut<usize> for Vec3 {
    #[inline(always)]
    fn index_mut(&mut self, axis: usize) -> &mut Fx {
        let y_or_z = select_unpredictable(axis == 1, &mut self.y, &mut self.z);
        select_unpredictable(axis == 0, &mut self.x, y_or_z)
    }
}

impl Add for Vec3 {
    type Output = Self;

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        self.zip(other, Fx::add)
    }
}

impl Sub for Vec3 {
    type Output = Self;

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        self.zip(other, Fx::sub)
    }
}

impl AddAssign for Vec3 {
    #[inline(always)]
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

impl SubAssign for Vec3 {
    #[inline(always)]
    fn sub_assign(&mut self, other: Self) {
        *self = *self - other;
    }
}

impl Neg for Vec3 {
    type Output = Self;

    #[inline(always)]
    fn neg(self) -> Self {
        self.map(Fx::neg)
    }
}

impl Mul<Fx> for Vec3 {
    type Output = Self;

    #[inline(always)]
    fn mul(self, factor: Fx) -> Self {
        self.map(|component| component * factor)
    }
}

impl Div<i64> for Vec3 {
    type Output = Self;

    #[inline(always)]
    fn div(self, divisor: i64) -> Self {
        self.map(|component| component / divisor)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::math::fx;

    #[test]
    fn lengths_survive_very_small_and_very_large_vectors() {
        for scale in [fx!(0.000001), fx!(1), fx!(100000000)] {
            let length = (Vec3::new(fx!(2), fx!(3), fx!(6)) * scale).length();
            assert!(
                length.dist(scale * 7) <= Fx::DELTA + scale / (1 << 27),
                "{length}"
            );
        }
    }

    #[test]
    fn tangents_complete_a_right_handed_basis() {
        for normal in [
            Vec3::Y,
            -Vec3::Z,
            Vec3::new(fx!(0.48), fx!(-0.6), fx!(0.64)),
        ] {
            let [first, second] = normal.tangents();
            assert!((first.cross(second) - normal).fits(fx!(0.0000001)));
        }
    }
}
