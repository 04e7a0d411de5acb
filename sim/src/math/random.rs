//! Random numbers that are part of the state.

use serde::{Deserialize, Serialize};

use super::Fx;

/// The SplitMix64 generator. It is ours so that no library's update can change a match.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Random(u64);

impl Random {
    pub(crate) fn new(seed: u64) -> Self {
        Self(seed)
    }

    pub(crate) fn bits(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.0 ^ self.0 >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        mixed ^ mixed >> 31
    }

    /// At least 0 and below 1.
    pub(crate) fn share(&mut self) -> Fx {
        Fx::from_bits((self.bits() >> 32) as i64)
    }
}
