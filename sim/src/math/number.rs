//! The number type: `fixed`'s `I32F32`, with a faster product, quotient and order.
//!
//! `fixed` multiplies and divides in a way that serves any count of fraction bits, and takes about three
//! times the instructions. The results here are the same to the bit.

use std::cmp::Ordering;
use std::fmt;
use std::iter::Sum;
use std::ops::{Add, AddAssign, Div, Mul, MulAssign, Neg, Sub, SubAssign};

use fixed::traits::{FromFixed, ToFixed};
use fixed::types::I32F32;
use serde::{Deserialize, Serialize};

/// 32 whole bits and 32 fraction bits. Sixteen fraction bits would round a bus's inverse inertia to zero.
///
/// An overflow wraps, or panics under debug assertions.
#[derive(Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Fx(I32F32);

impl Fx {
    pub const FRAC_NBITS: u32 = I32F32::FRAC_NBITS;
    pub const ZERO: Self = Self(I32F32::ZERO);
    pub const ONE: Self = Self(I32F32::ONE);
    pub const NEG_ONE: Self = Self(I32F32::NEG_ONE);
    pub const DELTA: Self = Self(I32F32::DELTA);
    pub const MAX: Self = Self(I32F32::MAX);
    pub const PI: Self = Self(I32F32::PI);
    pub const TAU: Self = Self(I32F32::TAU);
    pub const FRAC_PI_2: Self = Self(I32F32::FRAC_PI_2);
    pub const FRAC_2_PI: Self = Self(I32F32::FRAC_2_PI);
    pub const FRAC_1_SQRT_2: Self = Self(I32F32::FRAC_1_SQRT_2);

    pub const fn lit(decimal: &str) -> Self {
        Self(I32F32::lit(decimal))
    }

    #[inline(always)]
    pub const fn from_bits(bits: i64) -> Self {
        Self(I32F32::from_bits(bits))
    }

    #[inline(always)]
    pub const fn to_bits(self) -> i64 {
        self.0.to_bits()
    }

    #[inline]
    pub fn from_num(number: impl ToFixed) -> Self {
        Self(I32F32::from_num(number))
    }

    #[inline]
    pub fn to_num<T: FromFixed>(self) -> T {
        self.0.to_num()
    }

    pub fn saturating_to_num<T: FromFixed>(self) -> T {
        self.0.saturating_to_num()
    }

    #[inline(always)]
    pub fn abs(self) -> Self {
        Self::from_bits(self.to_bits().abs())
    }

    #[inline]
    pub fn dist(self, other: Self) -> Self {
        Self(self.0.dist(other.0))
    }

    #[inline]
    pub fn signum(self) -> Self {
        Self(self.0.signum())
    }

    #[inline]
    pub fn round(self) -> Self {
        Self(self.0.round())
    }

    pub fn ceil(self) -> Self {
        Self(self.0.ceil())
    }

    #[inline]
    pub fn frac(self) -> Self {
        Self(self.0.frac())
    }

    #[inline]
    pub fn rem_euclid(self, divisor: Self) -> Self {
        Self(self.0.rem_euclid(divisor.0))
    }

    pub fn saturating_add(self, other: Self) -> Self {
        Self(self.0.saturating_add(other.0))
    }

    pub fn saturating_mul(self, other: Self) -> Self {
        Self(self.0.saturating_mul(other.0))
    }

    pub fn saturating_mul_int(self, factor: i64) -> Self {
        Self(self.0.saturating_mul_int(factor))
    }

    /// One over it, by a 64-bit division: 2^64 / n is (2^64 - n) / n + 1.
    #[inline]
    pub fn recip(self) -> Self {
        let size = self.to_bits().unsigned_abs();
        debug_assert!(size > 2, "fixed-point overflow");
        let bits = (size.wrapping_neg() / size).wrapping_add(1) as i64;
        Self::from_bits(bits.wrapping_mul(self.to_bits().signum()))
    }

    #[inline]
    pub fn saturating_div(self, divisor: Self) -> Self {
        let size = i64::try_from(self.quotient_size(divisor)).unwrap_or(i64::MAX);
        self.signed_as_quotient(divisor, size)
    }

    /// Dividing sizes spares the signed 128-bit routine, which costs more than the division.
    #[inline(always)]
    fn quotient_size(self, divisor: Self) -> u128 {
        (u128::from(self.to_bits().unsigned_abs()) << Self::FRAC_NBITS)
            / u128::from(divisor.to_bits().unsigned_abs())
    }

    #[inline(always)]
    fn signed_as_quotient(self, divisor: Self, size: i64) -> Self {
        let is_negative = (self.to_bits() ^ divisor.to_bits()) < 0;
        Self::from_bits(if is_negative {
            size.wrapping_neg()
        } else {
            size
        })
    }
}

impl Mul for Fx {
    type Output = Self;

    #[inline(always)]
    fn mul(self, other: Self) -> Self {
        let bits = (i128::from(self.to_bits()) * i128::from(other.to_bits())) >> Self::FRAC_NBITS;
        debug_assert!(i64::try_from(bits).is_ok(), "fixed-point overflow");
        Self::from_bits(bits as i64)
    }
}

impl Div for Fx {
    type Output = Self;

    #[inline]
    fn div(self, divisor: Self) -> Self {
        let size = self.quotient_size(divisor);
        debug_assert!(i64::try_from(size).is_ok(), "fixed-point overflow");
        self.signed_as_quotient(divisor, size as i64)
    }
}

/// An operator that works on the bits as they are.
macro_rules! on_bits {
    ($trait:ident, $method:ident, $other:ty, $bits:expr) => {
        impl $trait<$other> for Fx {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: $other) -> Self {
                Self::from_bits(self.to_bits().$method($bits(other)))
            }
        }
    };
}

on_bits!(Add, add, Fx, Fx::to_bits);
on_bits!(Sub, sub, Fx, Fx::to_bits);
on_bits!(Mul, mul, i64, i64::from);
on_bits!(Div, div, i64, i64::from);

macro_rules! assigning {
    ($trait:ident, $method:ident, $plain:ident) => {
        impl $trait for Fx {
            #[inline(always)]
            fn $method(&mut self, other: Self) {
                *self = self.$plain(other);
            }
        }
    };
}

assigning!(AddAssign, add_assign, add);
assigning!(SubAssign, sub_assign, sub);
assigning!(MulAssign, mul_assign, mul);

impl Neg for Fx {
    type Output = Self;

    #[inline(always)]
    fn neg(self) -> Self {
        Self::from_bits(-self.to_bits())
    }
}

impl Sum for Fx {
    #[inline]
    fn sum<I: Iterator<Item = Self>>(terms: I) -> Self {
        terms.fold(Self::ZERO, Add::add)
    }
}

impl Ord for Fx {
    #[inline(always)]
    fn cmp(&self, other: &Self) -> Ordering {
        self.to_bits().cmp(&other.to_bits())
    }
}

impl PartialOrd for Fx {
    #[inline(always)]
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq<i32> for Fx {
    #[inline]
    fn eq(&self, whole: &i32) -> bool {
        self.0 == *whole
    }
}

impl PartialOrd<i32> for Fx {
    #[inline]
    fn partial_cmp(&self, whole: &i32) -> Option<Ordering> {
        self.0.partial_cmp(whole)
    }
}

impl fmt::Display for Fx {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(&self.0, formatter)
    }
}

impl fmt::Debug for Fx {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, formatter)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::math::Random;

    #[test]
    fn products_and_quotients_have_the_same_bits_as_the_library_gives() {
        let mut random = Random::new(1);
        let mut of_any_size = |shift: u32| {
            let bits = (random.share().to_bits() << 32) ^ random.share().to_bits();
            Fx::from_bits(bits >> shift)
        };
        for turn in 0..20_000 {
            let (a, b) = (of_any_size(turn % 61 + 1), of_any_size(turn % 59 + 1));
            if let Some(product) = a.0.checked_mul(b.0) {
                assert_eq!(a * b, Fx(product), "{a} * {b}");
            }
            if let Some(quotient) = a.0.checked_div(b.0) {
                assert_eq!([a / b, a.saturating_div(b)], [Fx(quotient); 2], "{a} / {b}");
            }
            if b.abs() > Fx::DELTA * 2 {
                assert_eq!(b.recip(), Fx(b.0.recip()), "1 / {b}");
            }
        }
        assert_eq!(Fx::lit("-0.25").recip(), -4);
    }
}
