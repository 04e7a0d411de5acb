//! Decides, for a peer that is not playing, whether to wait, to create a match or to give up.
//!
//! Each limit counts only the time spent in that kind of waiting, so neither a long download nor a
//! pause of our own uses it up.

use std::time::Duration;

use crate::session::MAX_PLAYING_ROUND_TRIP;
use crate::webrtc::RoomStatus;

/// Long enough for a server that was started at the same moment to begin listening.
const SERVER_PATIENCE: Duration = Duration::from_secs(5);
/// Long enough for two handshakes, and for the server to notice a peer that has vanished.
const LINK_PATIENCE: Duration = Duration::from_secs(20);
/// Long enough for a server to restart.
const STRANDED_PATIENCE: Duration = Duration::from_secs(15);
/// Long enough for a few requests and their answers, at any round trip that can be watched over.
const DISTANT_PATIENCE: Duration = Duration::from_secs(15);

/// Why a peer has no match.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum JoinError {
    /// The signalling server could not be reached, or turned this peer away.
    #[error("{0}")]
    Room(String),
    /// The room has peers, but no link to any of them opened.
    #[error("timed out linking with the others in the room: {0}")]
    Links(String),
    /// There are links, but nothing that this peer understands comes over them.
    #[error("the others in the room offer no match; they may run another version of the game")]
    NoOffer,
    /// Every request for the match times out before its answer comes, over this round trip.
    #[error("the connection is too slow to fetch the match: a round trip takes {:.1} s", .0.as_secs_f32())]
    Slow(Duration),
    /// This peer has no seat to play on from, nobody to follow, and no way to find anybody.
    #[error("no player is left, and signalling is away ({0})")]
    Stranded(String),
}

#[derive(Debug, PartialEq, Eq)]
pub(super) enum Verdict {
    Wait,
    Create,
}

/// How far a peer in a lobby has come with fetching its match.
#[derive(Clone, Copy, Debug)]
pub(super) enum Fetching {
    /// It has all that there is to have.
    Done,
    /// A download ends by itself once no piece comes.
    Downloading,
    /// It waits for a snapshot or the log. This is the shortest round trip to anyone.
    Asking(Option<Duration>),
}

/// How long this peer has spent in each kind of waiting.
#[derive(Debug, Default)]
pub(super) struct Doorstep {
    outside: Duration,
    unlinked: Duration,
    linked: Duration,
    stranded: Duration,
    distant: Duration,
}

/// Adds `step` to `waited`, and returns whether that is now too long.
fn runs_out(waited: &mut Duration, step: Duration, patience: Duration) -> bool {
    *waited += step;
    *waited > patience
}

impl Doorstep {
    /// For a peer that has spent `step` longer with no match.
    pub(super) fn consider(
        &mut self,
        room: &RoomStatus,
        step: Duration,
    ) -> Result<Verdict, JoinError> {
        match room {
            RoomStatus::Entering => {}
            RoomStatus::Outside { reason, refused } => {
                if *refused || runs_out(&mut self.outside, step, SERVER_PATIENCE) {
                    return Err(JoinError::Room(reason.clone()));
                }
            }
            RoomStatus::Inside {
                came_first, others, ..
            } if *came_first || *others == 0 => return Ok(Verdict::Create),
            RoomStatus::Inside {
                linked: 0,
                link_trouble,
                ..
            } => {
                if runs_out(&mut self.unlinked, step, LINK_PATIENCE)
                    && let Some(reason) = link_trouble
                {
                    return Err(JoinError::Links(reason.clone()));
                }
            }
            RoomStatus::Inside { .. } => {
                if runs_out(&mut self.linked, step, LINK_PATIENCE) {
                    return Err(JoinError::NoOffer);
                }
            }
        }
        Ok(Verdict::Wait)
    }

    /// For a peer in a lobby. Pieces and snapshots win it no time back: they come even over a round
    /// trip at which it never gets the log.
    pub(super) fn await_match(
        &mut self,
        fetching: Fetching,
        step: Duration,
    ) -> Result<(), JoinError> {
        match fetching {
            Fetching::Done => self.distant = Duration::ZERO,
            Fetching::Asking(Some(round_trip)) if round_trip > MAX_PLAYING_ROUND_TRIP => {
                if runs_out(&mut self.distant, step, DISTANT_PATIENCE) {
                    return Err(JoinError::Slow(round_trip));
                }
            }
            Fetching::Asking(_) | Fetching::Downloading => {}
        }
        Ok(())
    }

    /// For a peer that has a match. `is_idle` if it has no seat, and nothing new came in `step`.
    pub(super) fn endure(
        &mut self,
        is_idle: bool,
        room: &RoomStatus,
        step: Duration,
    ) -> Result<(), JoinError> {
        match room {
            RoomStatus::Outside { reason, .. } if is_idle => {
                if runs_out(&mut self.stranded, step, STRANDED_PATIENCE) {
                    return Err(JoinError::Stranded(reason.clone()));
                }
            }
            _ => self.stranded = Duration::ZERO,
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const SECOND: Duration = Duration::from_secs(1);

    fn verdict(room: &RoomStatus, seconds: u32) -> Result<Verdict, JoinError> {
        Doorstep::default().consider(room, SECOND * seconds)
    }

    fn inside(came_first: bool, others: usize, linked: usize) -> RoomStatus {
        RoomStatus::Inside {
            came_first,
            watch_only: false,
            others,
            linked,
            link_trouble: Some("no route".into()),
        }
    }

    fn outside(refused: bool) -> RoomStatus {
        RoomStatus::Outside {
            reason: "why".into(),
            refused,
        }
    }

    #[test]
    fn only_the_first_peer_creates_the_match_even_if_others_enter_before_it_looks() {
        assert_eq!(verdict(&RoomStatus::Entering, 0), Ok(Verdict::Wait));
        assert_eq!(verdict(&inside(true, 2, 0), 0), Ok(Verdict::Create));
        assert_eq!(verdict(&inside(false, 1, 0), 0), Ok(Verdict::Wait));
        assert_eq!(verdict(&inside(false, 0, 0), 0), Ok(Verdict::Create));
    }

    #[test]
    fn a_missing_server_gets_a_few_seconds_and_a_refusal_none() {
        let gave_up = Err(JoinError::Room("why".into()));
        assert_eq!(verdict(&outside(false), 4), Ok(Verdict::Wait));
        assert_eq!(verdict(&outside(false), 6), gave_up);
        assert_eq!(verdict(&outside(true), 0), gave_up);
    }

    #[test]
    fn it_gives_up_when_no_link_opens_or_none_brings_a_match() {
        let no_route = Err(JoinError::Links("no route".into()));
        assert_eq!(verdict(&inside(false, 2, 0), 21), no_route);
        assert_eq!(verdict(&inside(false, 2, 1), 20), Ok(Verdict::Wait));
        assert_eq!(verdict(&inside(false, 2, 1), 21), Err(JoinError::NoOffer));
    }

    #[test]
    fn a_host_that_dies_during_a_long_download_leaves_time_to_ask_another_peer() {
        let mut doorstep = Doorstep::default();
        let room = inside(false, 2, 2);
        assert_eq!(doorstep.consider(&room, SECOND), Ok(Verdict::Wait));
        assert_eq!(doorstep.endure(false, &room, SECOND * 60), Ok(()));
        assert_eq!(
            doorstep.consider(&outside(false), SECOND),
            Ok(Verdict::Wait)
        );
    }

    #[test]
    fn a_distant_joiner_gives_up_unless_it_gets_the_log_however_much_it_downloads() {
        let mut doorstep = Doorstep::default();
        let mut wait = |fetching| doorstep.await_match(fetching, SECOND * 10);
        let [near, far] = [1, 3].map(|seconds| Fetching::Asking(Some(SECOND * seconds)));
        let download = Fetching::Downloading;
        for fetching in [near, near, far, Fetching::Done, far, download, download] {
            assert_eq!(wait(fetching), Ok(()));
        }
        assert_eq!(wait(far), Err(JoinError::Slow(SECOND * 3)));
    }

    #[test]
    fn a_watcher_gives_up_without_signalling_only_once_nothing_comes() {
        let mut doorstep = Doorstep::default();
        let mut wait = |is_idle| doorstep.endure(is_idle, &outside(false), SECOND * 10);
        assert_eq!(
            [wait(true), wait(false), wait(true)],
            [Ok(()), Ok(()), Ok(())]
        );
        assert_eq!(wait(true), Err(JoinError::Stranded("why".into())));
    }
}
