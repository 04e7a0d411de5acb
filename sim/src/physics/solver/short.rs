//! The coefficients of a row, in a form that a 64-bit product can use.
//!
//! A full product of two [`Fx`] takes 128 bits and twice the instructions. A coefficient needs only six
//! decimals, which leaves room for a speed at its full precision. The arithmetic wraps, so only a
//! finished sum has to fit.

use crate::math::{Fx, Vec3};

const FRACTION_BITS: u32 = 20;

/// A vector with components under 2,048.
#[derive(Clone, Copy, Default)]
pub(super) struct Short([i32; 3]);

/// A sum of products that comes to under 2,048.
#[derive(Clone, Copy, Default)]
pub(super) struct Total(i64);

/// A power of two, from one to two times some number.
#[derive(Clone, Copy)]
pub(super) struct Unit {
    bits: u32,
}

impl Unit {
    const ONE: Self = Self {
        bits: Fx::FRAC_NBITS,
    };
    const MOST_BITS: u32 = Fx::FRAC_NBITS + FRACTION_BITS;

    #[inline(always)]
    pub(super) fn above(size: Fx) -> Self {
        Self {
            bits: (i64::BITS - size.to_bits().leading_zeros()).min(Self::MOST_BITS),
        }
    }

    #[inline(always)]
    pub(super) fn size(self) -> Fx {
        Fx::from_bits(1 << self.bits)
    }

    /// A vector, counted in this unit.
    #[inline(always)]
    pub(super) fn measure(self, vector: Vec3) -> Short {
        let factor = 1 << (Self::MOST_BITS - self.bits);
        let short =
            |part: Fx| (part.to_bits().wrapping_mul(factor).wrapping_add(1 << 31) >> 32) as i32;
        Short([short(vector.x), short(vector.y), short(vector.z)])
    }
}

impl Short {
    #[inline(always)]
    pub(super) fn new(vector: Vec3) -> Self {
        Unit::ONE.measure(vector)
    }

    pub(super) fn widened(self) -> Vec3 {
        self.times(Fx::ONE)
    }

    /// The result must be under 32,768.
    #[inline(always)]
    pub(super) fn times(self, factor: Fx) -> Vec3 {
        const DROPPED_BITS: u32 = 4;
        let factor = factor.to_bits() >> DROPPED_BITS;
        Vec3::from_fn(|axis| {
            Fx::from_bits(
                factor.wrapping_mul(self.0[axis].into()) >> (FRACTION_BITS - DROPPED_BITS),
            )
        })
    }
}

impl Total {
    #[inline(always)]
    pub(super) fn plus(self, short: Short, vector: Vec3) -> Self {
        let term = |axis: usize| vector[axis].to_bits().wrapping_mul(short.0[axis].into());
        Self(
            self.0
                .wrapping_add(term(0))
                .wrapping_add(term(1))
                .wrapping_add(term(2)),
        )
    }

    #[inline(always)]
    pub(super) fn value(self) -> Fx {
        Fx::from_bits(self.0 >> FRACTION_BITS)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::math::fx;

    #[test]
    fn short_products_keep_six_decimals_even_where_a_term_wraps() {
        let (arm, spin) = (
            Vec3::new(fx!(20), fx!(-20), fx!(0.3)),
            Vec3::new(fx!(300), fx!(299), fx!(1)),
        );
        assert!(
            Total::default()
                .plus(Short::new(arm), spin)
                .value()
                .dist(fx!(20.3))
                < fx!(0.000001)
        );
        let (unit, response) = (
            Unit::above(fx!(0.0007)),
            Vec3::new(fx!(0.0001), fx!(-0.0006), Fx::ZERO),
        );
        let change = unit.measure(response).times(fx!(5000) * unit.size());
        assert!((change - response * fx!(5000)).fits(fx!(0.00001)));
    }
}
