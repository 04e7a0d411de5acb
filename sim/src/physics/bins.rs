//! The broad phase: for each strip of ground along X and along Z, a bit for each body that reaches it.
//!
//! The bodies near a place are then a few ORs and one AND away, and come out by rising id.

use crate::math::Reach;

/// How many bodies one set of bins holds.
pub(super) const GROUP_SIZE: usize = u64::BITS as usize;

/// Strips repeat, so that the ground needs no end.
const STRIPS: usize = 32;
const LEVEL_AXES: [usize; 2] = [0, 2];

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Bins([[u64; STRIPS]; 2]);

impl Bins {
    /// Enters a body, or takes it out again.
    #[inline]
    pub(super) fn toggle(&mut self, place: usize, reach: &Reach) {
        for (bins, axis) in self.0.iter_mut().zip(LEVEL_AXES) {
            strips(reach, axis).for_each(|strip| bins[strip] ^= 1 << place);
        }
    }

    /// A bit for each body that may meet `reach`.
    #[inline]
    pub(super) fn near(&self, reach: &Reach) -> u64 {
        let along = |bins: &[u64; STRIPS], axis| {
            strips(reach, axis).fold(0, |found, strip| found | bins[strip])
        };
        along(&self.0[0], LEVEL_AXES[0]) & along(&self.0[1], LEVEL_AXES[1])
    }
}

#[inline]
fn strips(reach: &Reach, axis: usize) -> impl Iterator<Item = usize> {
    let (first, last) = reach.strips(axis);
    (first..(last + 1).min(first + STRIPS as i32)).map(|strip| strip as usize % STRIPS)
}

/// The places of the bits that are set, lowest first.
#[inline]
pub(super) fn places_in(mut bits: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let place = (bits != 0).then(|| bits.trailing_zeros() as usize)?;
        bits &= bits - 1;
        Some(place)
    })
}
