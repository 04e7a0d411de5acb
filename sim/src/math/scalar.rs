//! The number type, and what `fixed` lacks or does slowly.

/// 32 whole bits and 32 fraction bits. Sixteen fraction bits would round a bus's inverse inertia to zero.
pub type Fx = fixed::types::I32F32;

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
/// Dropping low bits until the sum fits a `u64` is several times faster than `fixed`'s exact root.
#[inline]
pub(super) fn sqrt_wide(sum: i128) -> Fx {
    let sum = sum.max(0) as u128;
    let half_shift = 65u32.saturating_sub(sum.leading_zeros()) / 2;
    let root = ((sum >> (2 * half_shift)) as u64).isqrt();
    Fx::from_bits((root << half_shift) as i64)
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

/// `value`, moved toward `target` by at most `step`.
pub(crate) fn approach(value: Fx, target: Fx, step: Fx) -> Fx {
    value + (target - value).min(step).max(-step)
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
    match quarter_turns.to_num::<i64>() & 3 {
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
            let (ours, exact) = (sqrt(value), value.sqrt());
            assert!(
                ours.dist(exact) <= Fx::DELTA + (exact >> 30),
                "root of {value}"
            );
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
