//! The relay: binary websocket messages that the server passes, unread, from one member of a room
//! to another. Both the client and the server count them against one rate.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Instant;

use serde::{Deserialize, Serialize};

use super::allowance::Allowance;
use super::protocol::{PeerId, SILENCE_LIMIT};

/// A session's largest message, with room for its seal and its address.
pub(crate) const MAX_FRAME_BYTES: usize = crate::MAX_MESSAGE_BYTES + 64;
/// Charged for each frame on top of its bytes: about what its address, TCP and IP add.
const HEADER_BYTES: usize = 64;
const BURST_BYTES: u32 = 64 * 1024;
/// Reliable messages leave this much of the allowance, so that a download never starves a match.
const RESERVED_BYTES: usize = 16 * 1024;

/// How fast a server relays for each client, over all of its links and headers included.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "u32", into = "u32")]
pub struct RelayRate(u32);

impl RelayRate {
    /// The rates in kbit/s that a server may have. The least carries a full match and no more.
    pub const KBIT_PER_S: std::ops::RangeInclusive<u32> = 400..=100_000;

    /// `None` outside [`RelayRate::KBIT_PER_S`].
    pub fn from_kbit_per_s(rate: u32) -> Option<Self> {
        Self::KBIT_PER_S.contains(&rate).then_some(Self(rate))
    }

    /// The rate in kbit/s.
    pub fn kbit_per_s(self) -> u32 {
        self.0
    }

    pub(crate) fn bytes_per_s(self) -> u32 {
        self.0 * 125
    }

    /// What a client that keeps to the rate can deliver at once, after its connection has stalled.
    pub(crate) fn backlog_bytes(self) -> u32 {
        BURST_BYTES + self.bytes_per_s() * SILENCE_LIMIT.as_secs() as u32
    }
}

impl Default for RelayRate {
    fn default() -> Self {
        Self(1000)
    }
}

impl TryFrom<u32> for RelayRate {
    type Error = &'static str;

    fn try_from(rate: u32) -> Result<Self, &'static str> {
        Self::from_kbit_per_s(rate).ok_or("no relay has that rate")
    }
}

impl From<RelayRate> for u32 {
    fn from(rate: RelayRate) -> Self {
        rate.0
    }
}

/// What a frame with this many bytes after its address takes from an allowance.
pub(crate) fn cost(bytes: usize) -> usize {
    bytes + HEADER_BYTES
}

/// A frame names its receiver on the way to the server, and its sender on the way from it.
pub(crate) fn join(peer: PeerId, bytes: &[u8]) -> Vec<u8> {
    [&peer.0.to_le_bytes(), bytes].concat()
}

pub(crate) fn split(frame: &[u8]) -> Option<(PeerId, &[u8])> {
    let (peer, bytes) = frame.split_first_chunk()?;
    Some((PeerId(u64::from_le_bytes(*peer)), bytes))
}

/// Keeps all of a client's relayed links together within the server's rate.
#[derive(Clone, Debug)]
pub(crate) struct Pacer(Arc<Mutex<Allowance>>);

impl Pacer {
    pub(crate) fn new(rate: RelayRate, now: Instant) -> Self {
        let allowance = Allowance::new(BURST_BYTES, rate.bytes_per_s(), now);
        Self(Arc::new(Mutex::new(allowance)))
    }

    fn lock(&self) -> MutexGuard<'_, Allowance> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Pays for a frame that is dropped if it cannot go now.
    pub(crate) fn pay_now(&self, bytes: usize, now: Instant) -> bool {
        self.lock().spend_leaving(cost(bytes), 0, now).is_ok()
    }

    /// Pays for a frame that can wait, or says when to try again.
    pub(crate) fn pay_or_wait(&self, bytes: usize, now: Instant) -> Result<(), Instant> {
        self.lock().spend_leaving(cost(bytes), RESERVED_BYTES, now)
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;

    #[test]
    fn a_download_gets_what_a_full_match_leaves_of_the_rate_and_costs_it_no_packet() {
        const SECONDS: u64 = 60;
        const PULSE_BYTES: usize = 80;
        let (start, rate) = (Instant::now(), RelayRate::default());
        let pacer = Pacer::new(rate, start);
        let mut sent = 0;
        for ms in 0..SECONDS * 1000 {
            let now = start + Duration::from_millis(ms);
            while pacer.pay_or_wait(16_000, now).is_ok() {
                sent += cost(16_000);
            }
            for _ in (0..7).filter(|_| ms % 33 == 0) {
                assert!(pacer.pay_now(PULSE_BYTES, now), "dropped at {ms} ms");
                sent += cost(PULSE_BYTES);
            }
        }
        let kbit_per_s = sent as u64 * 8 / 1000 / SECONDS;
        assert!((990..=1010).contains(&kbit_per_s), "{kbit_per_s}");
    }
}
