//! The coarse boxes of the broad phase.

use std::ops::RangeInclusive;

use super::{Bounds, Fx};

/// A box in the world, rounded outward to 1/256 m: half the size of [`Bounds`], and quicker to compare.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Reach {
    min: [i32; 3],
    max: [i32; 3],
}

impl Reach {
    #[inline]
    pub(crate) fn new(bounds: &Bounds) -> Self {
        let coarse = |value: Fx| (value.to_bits() >> 24) as i32;
        Self {
            min: [0, 1, 2].map(|axis| coarse(bounds.min[axis])),
            max: [0, 1, 2].map(|axis| coarse(bounds.max[axis]) + 1),
        }
    }

    #[inline]
    pub(crate) fn meets(&self, other: &Self) -> bool {
        self.overlap_sign(other) >= 0
    }

    /// Negative if they are apart. The compiler would turn six comparisons into branches, and a processor can
    /// predict none of them.
    #[inline(always)]
    pub(crate) fn overlap_sign(&self, other: &Self) -> i64 {
        let past = |max: i32, min: i32| i64::from(max) - i64::from(min);
        (0..3).fold(0, |sign, axis| {
            sign | past(other.max[axis], self.min[axis]) | past(self.max[axis], other.min[axis])
        })
    }

    /// The strips, 4 m wide, that it covers along an axis.
    #[inline]
    pub(crate) fn strips(&self, axis: usize) -> RangeInclusive<i32> {
        self.min[axis] >> 10..=self.max[axis] >> 10
    }

    pub(super) fn longest_axis(&self) -> usize {
        (0..3)
            .max_by_key(|&axis| self.max[axis] - self.min[axis])
            .unwrap_or_default()
    }

    pub(super) fn middle(&self, axis: usize) -> i32 {
        self.min[axis].midpoint(self.max[axis])
    }

    #[inline]
    pub(crate) fn joined(self, other: Self) -> Self {
        Self {
            min: [0, 1, 2].map(|axis| self.min[axis].min(other.min[axis])),
            max: [0, 1, 2].map(|axis| self.max[axis].max(other.max[axis])),
        }
    }
}

/// Eight boxes, laid out so that vector instructions compare four at a time.
pub(super) struct EightReaches {
    min: [[i32; 8]; 3],
    max: [[i32; 8]; 3],
}

impl EightReaches {
    pub(super) const EMPTY: Self = Self {
        min: [[0; 8]; 3],
        max: [[0; 8]; 3],
    };

    pub(super) fn set(&mut self, place: usize, reach: Reach) {
        for axis in 0..3 {
            (self.min[axis][place], self.max[axis][place]) = (reach.min[axis], reach.max[axis]);
        }
    }

    /// A bit for each that meets `reach`.
    #[inline]
    pub(super) fn meeting(&self, reach: &Reach) -> u8 {
        let mut apart = [false; 8];
        for axis in 0..3 {
            for (place, apart) in apart.iter_mut().enumerate() {
                *apart |= (self.min[axis][place] > reach.max[axis])
                    | (reach.min[axis] > self.max[axis][place]);
            }
        }
        !(0..8).fold(0, |bits, place| bits | u8::from(apart[place]) << place)
    }
}
