//! Functions of numbers.

use super::Fx;

/// A decimal literal as an [`Fx`], parsed by the compiler with no float involved.
macro_rules! fx {
    ($number:literal) => {
        const { $crate::math::Fx::lit(stringify!($number)) }
    };
}
pub(crate) use fx;

pub(crate) const TAU: Fx = Fx::TAU;
pub(crate) const RADIANS_PER_DEGREE: Fx = fx!(0.017453292519943295);

/// A product at full width, with 64 fraction bits. Sum these, then [`narrow`] once.
#[inline(always)]
pub(super) fn wide(a: Fx, b: Fx) -> i128 {
    i128::from(a.to_bits()) * i128::from(b.to_bits())
}

/// Rounds a sum of [`wide`] products to the nearest [`Fx`].
#[inline(always)]
pub(super) fn narrow(sum: i128) -> Fx {
    let bits = (sum + (1 << 31)) >> 32;
    debug_assert!(i64::try_from(bits).is_ok(), "fixed-point overflow");
    Fx::from_bits(bits as i64)
}

/// The root of a sum of [`wide`] squares, good to 32 significant bits.
///
/// Keeping only the sum's top 64 bits is several times faster than an exact root.
#[inline]
pub(super) fn sqrt_wide(sum: i128) -> Fx {
    if sum <= 0 {
        return Fx::ZERO;
    }
    let half_shift = sum.leading_zeros() / 2;
    let root = root_of_large((sum << (2 * half_shift) >> 64) as u64);
    Fx::from_bits((root << 32 >> half_shift) as i64)
}

/// `u64::isqrt` from 2^62 up, with one division for its three: a table gives 16 bits, and Heron's step
/// doubles them.
#[inline(always)]
fn root_of_large(large: u64) -> u64 {
    /// The roots of each multiple of 2^56.
    static ROOTS: [u64; 257] = {
        let (mut roots, mut index) = ([0; 257], 0);
        while index < roots.len() {
            roots[index] = ((index as u128) << 56).isqrt() as u64;
            index += 1;
        }
        roots
    };
    let (row, beyond) = ((large >> 56) as usize, large >> 32 & 0xff_ffff);
    let guess = ROOTS[row] + (((ROOTS[row + 1] - ROOTS[row]) * beyond) >> 24);
    let root = ((guess + large / guess) / 2).min(u32::MAX.into());
    root - u64::from(root * root > large)
}

/// The square root; zero for a negative number.
pub(crate) fn sqrt(value: Fx) -> Fx {
    sqrt_wide(i128::from(value.to_bits()) << 32)
}

pub(crate) fn hypot(a: Fx, b: Fx) -> Fx {
    sqrt_wide(wide(a, a) + wide(b, b))
}

/// A quotient that cannot panic: zero for a zero divisor, and saturated where it would overflow.
#[inline]
pub(crate) fn ratio(top: Fx, bottom: Fx) -> Fx {
    if bottom == Fx::ZERO {
        Fx::ZERO
    } else {
        top.saturating_div(bottom)
    }
}

/// One over a number that is not negative; zero where that would overflow.
#[inline]
pub(crate) fn inverse(value: Fx) -> Fx {
    if value > Fx::DELTA * 2 {
        value.recip()
    } else {
        Fx::ZERO
    }
}

#[inline]
pub(crate) fn lerp(from: Fx, to: Fx, share: Fx) -> Fx {
    from + (to - from) * share
}

/// Zero up to `low`, one from `high`, and a straight line between.
#[inline]
pub(crate) fn ramp(value: Fx, low: Fx, high: Fx) -> Fx {
    if value <= low {
        Fx::ZERO
    } else if value >= high {
        Fx::ONE
    } else {
        (value - low) / (high - low)
    }
}

/// `value`, kept to a size. `clamp` would panic if a crafted state made that size fall below zero.
#[inline(always)]
pub(crate) fn within(value: Fx, most: Fx) -> Fx {
    value.min(most).max(-most)
}

/// `value`, moved toward `target` by at most `step`.
pub(crate) fn approach(value: Fx, target: Fx, step: Fx) -> Fx {
    value + within(target - value, step)
}

/// `size`, negated if `sign` is negative.
#[inline]
pub(crate) fn signed_like(size: Fx, sign: Fx) -> Fx {
    if sign < Fx::ZERO { -size } else { size }
}

/// Sine and cosine, to about eight decimals.
pub(crate) fn sin_cos(radians: Fx) -> (Fx, Fx) {
    let quarter_turns = (radians * Fx::FRAC_2_PI).round();
    let x = radians - quarter_turns * Fx::FRAC_PI_2;
    let square = x * x;
    // Taylor's series in Horner's form: each term is the last times -x^2 / (n (n + 1)).
    let series = |divisors: [i64; 4]| {
        divisors
            .iter()
            .fold(Fx::ONE, |sum, &divisor| Fx::ONE - square * sum / divisor)
    };
    let (sin, cos) = (x * series([72, 42, 20, 6]), series([56, 30, 12, 2]));
    match quarter_turns.to_bits() >> Fx::FRAC_NBITS & 3 {
        0 => (sin, cos),
        1 => (cos, -sin),
        2 => (-sin, -cos),
        _ => (-cos, sin),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn roots_agree_with_the_exact_ones_at_every_size() {
        for shift in 0..60 {
            let value = Fx::from_bits(7 << shift);
            let exact = Fx::from_bits((i128::from(value.to_bits()) << 32).isqrt() as i64);
            assert!(
                sqrt(value).dist(exact) <= Fx::DELTA + exact / (1 << 30),
                "root of {value}"
            );
        }
        for root in (0..1 << 32)
            .step_by(65_521)
            .chain([1, 2, 1 << 31, (1 << 32) - 1])
        {
            for square in [root * root, root * root + root * 2] {
                assert_eq!(sqrt_wide(square.into()).to_bits() as u64, root);
            }
        }
        assert_eq!(sqrt(fx!(-1)), 0);
    }

    #[test]
    fn sines_match_known_angles_in_every_quadrant() {
        let half_root_three = fx!(0.8660254038);
        for (degrees, sin, cos) in [
            (0, fx!(0), fx!(1)),
            (30, fx!(0.5), half_root_three),
            (120, half_root_three, fx!(-0.5)),
            (-150, fx!(-0.5), -half_root_three),
            (675, -Fx::FRAC_1_SQRT_2, Fx::FRAC_1_SQRT_2),
        ] {
            let ours = sin_cos(RADIANS_PER_DEGREE * degrees);
            assert!(
                ours.0.dist(sin) + ours.1.dist(cos) < fx!(0.0000003),
                "{degrees}: {ours:?}"
            );
        }
    }

    #[test]
    fn a_ratio_never_panics() {
        assert_eq!(ratio(fx!(3), Fx::ZERO), 0);
        assert_eq!(ratio(fx!(3), Fx::DELTA), Fx::MAX);
    }
}
