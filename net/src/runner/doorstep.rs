//! Decides, for a peer that is not playing, whether to wait, to create a match or to give up.

use std::time::Duration;

use crate::webrtc::RoomStatus;

/// Long enough for a server that was started at the same moment to begin listening.
const SERVER_PATIENCE: Duration = Duration::from_secs(5);
/// Long enough for two handshakes, and for the server to notice a peer that has vanished.
const LINK_PATIENCE: Duration = Duration::from_secs(20);
/// Long enough for a server to restart.
const STRANDED_PATIENCE: Duration = Duration::from_secs(15);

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
    /// This peer has no seat to play on from, no other peer, and no way to find one.
    #[error("everyone else is gone, and so is signalling ({0})")]
    Stranded(String),
}

#[derive(Debug, PartialEq, Eq)]
pub(super) enum Verdict {
    Wait,
    Create,
}

#[derive(Debug, Default)]
pub(super) struct Doorstep {
    last_inside: Duration,
    last_linked: Duration,
    linked_since: Option<Duration>,
    stranded_since: Option<Duration>,
}

impl Doorstep {
    /// For a peer that has a match. `is_idle_and_alone` if it has neither a seat nor a peer.
    pub(super) fn endure(
        &mut self,
        is_idle_and_alone: bool,
        room: &RoomStatus,
        now: Duration,
    ) -> Result<(), JoinError> {
        match room {
            RoomStatus::Outside { reason, .. } if is_idle_and_alone => {
                if now - *self.stranded_since.get_or_insert(now) > STRANDED_PATIENCE {
                    return Err(JoinError::Stranded(reason.clone()));
                }
            }
            _ => self.stranded_since = None,
        }
        Ok(())
    }

    /// For a peer that has no match yet.
    pub(super) fn consider(
        &mut self,
        room: &RoomStatus,
        now: Duration,
    ) -> Result<Verdict, JoinError> {
        match room {
            RoomStatus::Entering => {}
            RoomStatus::Outside { reason, refused } => {
                if *refused || now - self.last_inside > SERVER_PATIENCE {
                    return Err(JoinError::Room(reason.clone()));
                }
            }
            RoomStatus::Inside {
                came_first: true, ..
            }
            | RoomStatus::Inside { others: 0, .. } => return Ok(Verdict::Create),
            RoomStatus::Inside {
                linked,
                link_trouble,
                ..
            } => {
                self.last_inside = now;
                if *linked > 0 {
                    self.last_linked = now;
                    if now - *self.linked_since.get_or_insert(now) > LINK_PATIENCE {
                        return Err(JoinError::NoOffer);
                    }
                } else if let Some(reason) = link_trouble
                    && now - self.last_linked > LINK_PATIENCE
                {
                    return Err(JoinError::Links(reason.clone()));
                }
            }
        }
        Ok(Verdict::Wait)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn verdict(room: &RoomStatus, seconds: u64) -> Result<Verdict, JoinError> {
        Doorstep::default().consider(room, Duration::from_secs(seconds))
    }

    fn inside(others: usize, linked: usize) -> RoomStatus {
        RoomStatus::Inside {
            came_first: false,
            others,
            linked,
            link_trouble: Some("no route".into()),
        }
    }

    #[test]
    fn only_the_first_peer_in_a_room_creates_the_match() {
        assert_eq!(verdict(&RoomStatus::Entering, 0), Ok(Verdict::Wait));
        assert_eq!(verdict(&inside(0, 0), 0), Ok(Verdict::Create));
        assert_eq!(verdict(&inside(1, 0), 0), Ok(Verdict::Wait));
    }

    #[test]
    fn the_first_peer_creates_it_even_if_others_enter_before_it_looks() {
        let room = RoomStatus::Inside {
            came_first: true,
            others: 2,
            linked: 0,
            link_trouble: None,
        };
        assert_eq!(verdict(&room, 0), Ok(Verdict::Create));
    }

    #[test]
    fn it_gives_up_on_peers_that_link_but_never_offer_a_match() {
        let mut doorstep = Doorstep::default();
        let mut at = |seconds| doorstep.consider(&inside(1, 1), Duration::from_secs(seconds));
        assert_eq!(at(5), Ok(Verdict::Wait));
        assert_eq!(at(25), Ok(Verdict::Wait));
        assert_eq!(at(26), Err(JoinError::NoOffer));
    }

    #[test]
    fn a_missing_server_gets_a_few_seconds_and_a_refusal_none() {
        let outside = |refused| RoomStatus::Outside {
            reason: "why".into(),
            refused,
        };
        let gave_up = Err(JoinError::Room("why".into()));
        assert_eq!(verdict(&outside(false), 4), Ok(Verdict::Wait));
        assert_eq!(verdict(&outside(false), 6), gave_up);
        assert_eq!(verdict(&outside(true), 0), gave_up);
    }

    #[test]
    fn it_gives_up_on_links_only_when_none_opens() {
        let gave_up = Err(JoinError::Links("no route".into()));
        assert_eq!(verdict(&inside(2, 0), 21), gave_up);
        assert_eq!(verdict(&inside(2, 1), 21), Ok(Verdict::Wait));
    }
}
