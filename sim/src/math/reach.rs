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
        // No short cut: six comparisons cost less than one mispredicted branch.
        (0..3).fold(true, |meets, axis| {
            meets & (self.min[axis] <= other.max[axis]) & (other.min[axis] <= self.max[axis])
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
