//! What we know of one other peer.

use std::collections::VecDeque;
use std::time::Duration;

use super::seats::Claim;
use super::wire::{Beacon, Datagram, Pulse, Regard, Stance};
use crate::game::{BlobHash, Tick};
use crate::transport::LinkId;

/// Every link carries a datagram at least this often.
const KEEPALIVE: Duration = Duration::from_millis(500);

/// A new link carries them more often, since the input delay may soon be chosen from their echoes.
const FIRST_KEEPALIVE: Duration = Duration::from_millis(30);
const FIRST_SAMPLES: u32 = 4;

/// Requests for a snapshot or the log have long answers, so each peer gets only so many a second.
const MAX_REQUESTS_PER_SECOND: u8 = 20;

/// A peer unheard for this long is passed over for everything.
const GONE_AFTER: Duration = Duration::from_millis(2100);

/// A peer unheard for this long is not one to start playing with.
const FAINT_AFTER: Duration = Duration::from_millis(1100);

/// A longer round trip says only that one end was paused.
const MAX_ROUND_TRIP: Duration = Duration::from_secs(3);

/// Over a longer round trip a player would be taken for silent, and lose its seat as soon as it had one.
pub(crate) const MAX_PLAYING_ROUND_TRIP: Duration = Duration::from_millis(1100);

/// A peer that has proved its key. All of this ends with its link.
#[derive(Debug)]
pub(super) struct Peer {
    pub link: LinkId,
    pub claim: Claim,
    pub beacon: Beacon,
    /// How it regards us.
    pub regard: Regard,
    pub final_tick: Tick,
    pub signed_tick: Tick,
    pub heard_at: Duration,
    pub round_trip: Duration,
    /// The number of the beacon that it last got from us, and our regard in that message.
    pub told: Option<(u64, Regard)>,
    /// Whether the game accepts its vehicle, once that has been fetched.
    pub vehicle_is_usable: Option<bool>,
    /// The snapshot that we last offered it.
    pub offered: Option<BlobHash>,
    /// The pieces that it has asked for, oldest first.
    pub wanted_pieces: VecDeque<(BlobHash, u16)>,
    pub pieces_served: usize,
    pub has_complained: bool,
    /// Its newest `sent_ms`, and when that came.
    newest_stamp: Option<(u16, Duration)>,
    round_trip_samples: u32,
    /// The second of its latest request, and how many it made in that second.
    requests: (u64, u8),
    sent_at: Option<Duration>,
}

/// Stamps wrap, so they are only ever subtracted.
fn stamp_ms(time: Duration) -> u16 {
    time.as_millis() as u16
}

impl Peer {
    pub(super) fn new(link: LinkId, claim: Claim, round_trip: Duration, now: Duration) -> Self {
        Self {
            link,
            claim,
            beacon: Beacon::default(),
            regard: Regard::default(),
            final_tick: 0,
            signed_tick: 0,
            heard_at: now,
            round_trip,
            told: None,
            vehicle_is_usable: None,
            offered: None,
            wanted_pieces: VecDeque::new(),
            pieces_served: 0,
            has_complained: false,
            newest_stamp: None,
            round_trip_samples: 0,
            requests: (0, 0),
            sent_at: None,
        }
    }

    pub(super) fn is_live(&self, now: Duration) -> bool {
        now < self.heard_at + GONE_AFTER
    }

    pub(super) fn is_clear(&self, now: Duration) -> bool {
        now < self.heard_at + FAINT_AFTER
    }

    pub(super) fn is_too_far_to_play(&self) -> bool {
        self.round_trip > MAX_PLAYING_ROUND_TRIP
    }

    pub(super) fn is_playing(&self) -> bool {
        matches!(self.beacon.stance, Stance::Playing { .. })
    }

    pub(super) fn has_match(&self) -> bool {
        self.beacon.stance != Stance::Matchless
    }

    /// Counts a request, and returns whether it is within the limit.
    pub(super) fn may_request(&mut self, now: Duration) -> bool {
        let earlier = if self.requests.0 == now.as_secs() {
            self.requests.1
        } else {
            0
        };
        self.requests = (now.as_secs(), earlier.saturating_add(1));
        earlier < MAX_REQUESTS_PER_SECOND
    }

    pub(super) fn needs_keepalive(&self, now: Duration) -> bool {
        let interval = if self.round_trip_samples < FIRST_SAMPLES {
            FIRST_KEEPALIVE
        } else {
            KEEPALIVE
        };
        self.sent_at.is_none_or(|sent_at| now >= sent_at + interval)
    }

    pub(super) fn stamp(
        &mut self,
        final_tick: Tick,
        pulse: Option<Pulse>,
        now: Duration,
    ) -> Datagram {
        self.sent_at = Some(now);
        let echo_ms = self
            .newest_stamp
            .map(|(stamp, came_at)| stamp.wrapping_add(stamp_ms(now - came_at)));
        Datagram {
            sent_ms: stamp_ms(now),
            echo_ms,
            final_tick,
            pulse,
        }
    }

    /// Returns false for a datagram that a newer one overtook, which has made it useless.
    pub(super) fn accept(&mut self, datagram: &Datagram, now: Duration) -> bool {
        let is_newer =
            |(newest, _): (u16, _)| datagram.sent_ms.wrapping_sub(newest).cast_signed() > 0;
        if !self.newest_stamp.is_none_or(is_newer) {
            return false;
        }
        self.newest_stamp = Some((datagram.sent_ms, now));
        self.final_tick = datagram.final_tick;
        let elapsed = |echo_ms| Duration::from_millis(stamp_ms(now).wrapping_sub(echo_ms).into());
        if let Some(sample) = datagram
            .echo_ms
            .map(elapsed)
            .filter(|&sample| sample < MAX_ROUND_TRIP)
        {
            // A plain mean at first, which turns into a moving one.
            self.round_trip_samples = (self.round_trip_samples + 1).min(16);
            self.round_trip = (self.round_trip * (self.round_trip_samples - 1) + sample)
                / self.round_trip_samples;
        }
        true
    }

    /// Our clock has skipped a pause, so an echo would be wrong by its length.
    pub(super) fn forget_stamp(&mut self) {
        self.newest_stamp = None;
    }
}
