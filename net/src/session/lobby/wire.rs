//! What the members of a room say to each other, apart from their match.

use std::sync::Arc;

use crumple_sim::MAX_MATCH_SEATS;
use serde::{Deserialize, Serialize};

use super::chat::is_clean_line;
use super::lanes::MAX_MARK;
use crate::config::MAX_PLAYERS;
use crate::game::{BlobHash, Seat};
use crate::session::door::Door;
use crate::session::fragments::Reliable;
use crate::session::seats::{PeerId, PlayerId, is_clean_name};
use crate::session::wire::MAX_LINKS;

pub(super) const MAX_OPTIONS_BYTES: usize = 1024;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(in crate::session) enum Message {
    /// Sent on each new link, and whenever it changes.
    Presence(Presence),
    Chat(String),
}

/// All that a member says of itself. Each replaces the one before, so none can be missed.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(in crate::session) struct Presence {
    pub(super) profile: Profile,
    /// Its copy, once it has founded a lobby or found one.
    pub(super) agenda: Option<Arc<Agenda>>,
    /// It is the organiser, or hears the organiser.
    pub(super) is_first_hand: bool,
    /// Only while it is an organiser that sees another.
    pub(super) standing: Option<Standing>,
    pub(super) attendance: Option<Attendance>,
    pub(super) is_leaving: bool,
}

/// What a member chooses for itself.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Profile {
    pub vehicle_name: String,
    pub vehicle: BlobHash,
    pub wanted_seat: Option<Seat>,
    pub is_ready: bool,
    pub is_spectating: bool,
}

/// What the organiser decides for everyone.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Agenda {
    pub organiser: PeerId,
    /// Gets the role back on returning.
    pub founder: PlayerId,
    /// Rises with every change.
    pub revision: u32,
    /// The members, longest there first. The role passes down this list.
    pub order: Vec<PeerId>,
    pub options: Vec<u8>,
    pub door: Door,
    /// The match that everyone should be in.
    pub fixture: Option<Fixture>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Fixture {
    /// Random, so that no two matches share it.
    pub id: u64,
    /// How many players it waits for, if no seats are reserved.
    pub players: u8,
}

/// The match for which a member is running a session.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Attendance {
    pub fixture: u64,
    /// Marks that session's packets. It is never 0, and differs from the one before.
    pub mark: u8,
}

/// Of two organisers, the one whose standing is greater keeps the role.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(super) struct Standing {
    pub followers: u8,
    /// How long it had been in a lobby when it saw the other.
    pub tenure_ms: u64,
}

impl Presence {
    pub(super) fn new(profile: Profile) -> Self {
        Self {
            profile,
            agenda: None,
            is_first_hand: false,
            standing: None,
            attendance: None,
            is_leaving: false,
        }
    }

    pub(super) fn organiser(&self) -> Option<PeerId> {
        self.agenda.as_ref().map(|agenda| agenda.organiser)
    }

    fn is_within_limits(&self) -> bool {
        is_clean_name(&self.profile.vehicle_name)
            && (self.profile.wanted_seat).is_none_or(|seat| seat.0 < MAX_MATCH_SEATS)
            && self
                .attendance
                .is_none_or(|it| (1..=MAX_MARK).contains(&it.mark))
            && self.agenda.as_ref().is_none_or(|it| it.is_within_limits())
    }
}

impl Agenda {
    fn is_within_limits(&self) -> bool {
        self.order.len() <= MAX_LINKS + 1
            && self.options.len() <= MAX_OPTIONS_BYTES
            && self.door.is_within_limits()
            && (self.fixture).is_none_or(|it| (1..=MAX_PLAYERS).contains(&usize::from(it.players)))
    }
}

impl Reliable for Message {
    fn is_within_limits(&self) -> bool {
        match self {
            Self::Presence(presence) => presence.is_within_limits(),
            Self::Chat(text) => is_clean_line(text),
        }
    }
}

#[cfg(test)]
impl Message {
    /// One of each kind, with every part filled in.
    pub(in crate::session) fn samples(claim: &crate::session::seats::Claim) -> [Self; 2] {
        let door = Door {
            removed: vec![crate::session::door::Removed {
                name: claim.name.clone(),
                key: claim.key,
                instance: Some(3),
            }],
            guest_list: Some(vec![claim.player()]),
            vehicles: vec![("van".to_owned(), claim.vehicle)],
            reserved: vec![(claim.player(), Seat(4))],
        };
        let agenda = Agenda {
            organiser: claim.peer(),
            founder: claim.player(),
            revision: 7,
            order: vec![claim.peer()],
            options: vec![1, 2, 3],
            door,
            fixture: Some(Fixture { id: 9, players: 2 }),
        };
        let presence = Presence {
            agenda: Some(Arc::new(agenda)),
            standing: Some(Standing {
                followers: 2,
                tenure_ms: 5000,
            }),
            attendance: Some(Attendance {
                fixture: 9,
                mark: 1,
            }),
            ..Presence::new(Profile {
                vehicle_name: "van".to_owned(),
                vehicle: claim.vehicle,
                wanted_seat: Some(Seat(4)),
                is_ready: true,
                is_spectating: false,
            })
        };
        [Self::Presence(presence), Self::Chat("hello".to_owned())]
    }
}
