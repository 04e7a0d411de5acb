//! Everything that peers say to each other once they have shaken hands.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::codec;
use super::epoch::{Epoch, EpochId, Plan, RunTag};
use super::fragments::Reliable;
use super::log::{Lineage, MAX_LINEAGE, PackedStep, Position};
use super::seats::{PeerId, SeatSet, is_clean_name};
use crate::config::MAX_PLAYERS;
use crate::game::{BlobHash, ControlBytes, MAX_TICK, Seat, Tick};
use crate::proof::{RunningHash, Signature};

/// Raise this with any change to the messages or to what peers expect of each other.
pub(super) const PROTOCOL_VERSION: u16 = 2;

/// The most links that a session keeps.
pub(super) const MAX_LINKS: usize = 64;

/// The most peers between a player and a spectator, the player included.
pub(super) const MAX_FEED_DEPTH: usize = 6;

pub(super) const MAX_PULSE_INPUTS: usize = 64;

/// The most steps in one message.
pub(super) const MAX_STEPS: usize = 256;

/// The only kind of unreliable message. Every link carries at least two a second.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Datagram {
    /// Wraps after 65 s, which is longer than a silent link lasts.
    pub sent_ms: u16,
    /// The receiver's newest `sent_ms`, plus the time that the sender has held it.
    pub echo_ms: Option<u16>,
    pub final_tick: Tick,
    pub pulse: Option<Pulse>,
}

/// All that one player tells another, tick by tick. It names no seat: the inputs are the sender's own.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Pulse {
    pub run: RunTag,
    /// The tick of the first input: the first that the receiver has not acknowledged.
    pub first: Offset,
    pub inputs: Vec<ControlBytes>,
    /// The sender holds the receiver's inputs before this tick.
    pub ack: Offset,
    /// The sender holds everyone's inputs before this tick.
    pub confirmed: Offset,
    /// The tick that the sender is showing.
    pub head: Offset,
    /// The digest at the sender's newest checkpoint, while that is news.
    pub digest: Option<u64>,
    pub hears: SeatSet,
    /// Once the sender has given up on the run, the seat that it expects to begin the next.
    pub awaits: Option<Seat>,
    pub leaving: bool,
    pub plan: Option<Box<Plan>>,
}

/// A tick as its distance from the datagram's final tick, which takes one byte instead of five.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Offset(i16);

impl Offset {
    pub(super) fn new(tick: Tick, final_tick: Tick) -> Self {
        let distance = i64::from(tick) - i64::from(final_tick);
        Self(distance.clamp(i16::MIN.into(), i16::MAX.into()) as i16)
    }

    pub(super) fn tick(self, final_tick: Tick) -> Tick {
        final_tick.saturating_add_signed(self.0.into())
    }
}

impl Datagram {
    pub(super) fn decode(bytes: &[u8]) -> Option<Self> {
        codec::decode(bytes).filter(|datagram: &Self| {
            let inputs = datagram
                .pulse
                .as_ref()
                .map_or(0, |pulse| pulse.inputs.len());
            datagram.final_tick < MAX_TICK && inputs <= MAX_PULSE_INPUTS
        })
    }
}

/// A reliable message.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) enum Message {
    /// Sent whenever the beacon or the regard changes.
    Beacon {
        beacon: Beacon,
        regard: Regard,
        final_tick: Tick,
    },
    WantPiece {
        blob: BlobHash,
        index: u16,
    },
    Piece(Piece),
    NoSuchBlob(BlobHash),
    /// Asks for the snapshot at a checkpoint, or for the newest.
    WantSnapshot(Option<Tick>),
    Offer(Box<Offer>),
    /// Asks whether a snapshot is in the receiver's history.
    Check {
        position: Position,
        checksum: u64,
    },
    /// `None` if the sender cannot tell.
    Checked {
        position: Position,
        agrees: Option<bool>,
    },
    /// Asks for the log after a position. The answer is a feed, its end, or an offer.
    Follow {
        serial: u32,
        from: Position,
    },
    /// The next steps, each with the checksum that it leads to.
    Feed {
        serial: u32,
        steps: Vec<(PackedStep, u64)>,
        final_tick: Tick,
    },
    FeedEnded {
        serial: u32,
    },
    Unfollow,
    /// The sender played in this final tick, and vouches for the match up to it.
    Signed {
        tick: Tick,
        signature: Signature,
    },
    /// The receiver plays from this epoch's cut.
    Invite(Arc<Epoch>),
    /// The sender wants a seat, but has no link to this player.
    CannotReach(String),
    /// All that the sender confirmed before it gave up on a run.
    Report {
        tail: Tail,
        tip: Arc<Epoch>,
    },
    /// The longest report, and the epoch that begins at its end.
    Resume {
        tail: Tail,
        epoch: Arc<Epoch>,
    },
}

impl Reliable for Message {
    fn is_request(&self) -> bool {
        matches!(
            self,
            Self::WantSnapshot(_) | Self::Check { .. } | Self::Follow { .. } | Self::Signed { .. }
        )
    }

    fn is_within_limits(&self) -> bool {
        match self {
            Self::Beacon {
                beacon, final_tick, ..
            } => *final_tick < MAX_TICK && beacon.is_within_limits(),
            Self::Offer(offer) => {
                (offer.epoch.start..MAX_TICK).contains(&offer.tick)
                    && offer.lineage.len() <= MAX_LINEAGE
                    && offer.digests.len() <= MAX_STEPS
            }
            Self::CannotReach(name) => is_clean_name(name),
            Self::Follow { from, .. } => from.tick < MAX_TICK,
            Self::Feed {
                steps, final_tick, ..
            } => steps.len() <= MAX_STEPS && *final_tick < MAX_TICK,
            Self::Report { tail, .. } | Self::Resume { tail, .. } => {
                tail.first < MAX_TICK && tail.steps.len() <= MAX_STEPS
            }
            _ => true,
        }
    }
}

/// What a peer tells everyone about itself.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Beacon {
    pub stance: Stance,
    /// Live players in the branch that it plays or follows.
    pub players: u8,
    /// The peers through which its feed comes.
    pub path: Vec<PeerId>,
    pub has_room_for_spectator: bool,
    pub has_room_for_joiner: bool,
    pub wants_seat: bool,
    pub ready: Option<Ready>,
    pub gathering: Option<Gathering>,
    pub leaving: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) enum Stance {
    #[default]
    Matchless,
    Following {
        /// It would begin play as soon as it had the players.
        may_begin: bool,
    },
    Playing {
        lowest_seat: Seat,
        /// The peer in that seat.
        leader: PeerId,
    },
}

/// Nobody is playing, and the sender is collecting players to begin with.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Gathering {
    pub present: Vec<(PeerId, String)>,
    pub needed: u8,
}

impl Beacon {
    fn is_within_limits(&self) -> bool {
        let present = self
            .gathering
            .as_ref()
            .map_or(&[][..], |gathering| &gathering.present);
        usize::from(self.players).max(present.len()) <= MAX_PLAYERS
            && present.iter().all(|(_, name)| is_clean_name(name))
            && self.path.len() <= MAX_FEED_DEPTH
            && self
                .ready
                .iter()
                .all(|ready| ready.reaches.len() <= MAX_LINKS)
    }
}

/// A joiner has caught up and could take a seat.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Ready {
    pub epoch: EpochId,
    /// The peers that it hears, and that welcome it.
    pub reaches: Vec<PeerId>,
}

/// What a peer tells one other peer about that peer.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) enum Regard {
    #[default]
    Stranger,
    /// I hear you and hold your vehicle.
    Welcome,
    BadVehicle,
    /// You are a player in my roster.
    Teammate,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Piece {
    pub blob: BlobHash,
    pub index: u16,
    pub blob_bytes: u32,
    pub checksum: u64,
    pub bytes: Vec<u8>,
}

/// A snapshot, but for its state, which is fetched as a blob.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Offer {
    pub tick: Tick,
    pub epoch: Arc<Epoch>,
    pub checksum: u64,
    pub digest: u64,
    pub history: RunningHash,
    pub state: BlobHash,
    /// Up to the sender's newest final tick, which may be after the snapshot.
    pub lineage: Lineage,
    /// The sender's digest at each checkpoint in its log, and at the receiver's final tick, in
    /// order. They show a receiver that was out of sync where it went wrong.
    pub digests: Vec<(Tick, u64)>,
}

impl Offer {
    pub(super) fn position(&self) -> Position {
        Position {
            tick: self.tick,
            epoch: self.epoch.id,
            digest: self.digest,
        }
    }
}

/// The steps that a player has confirmed beyond its final tick.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Tail {
    pub first: Tick,
    /// The epoch of the step before the first.
    pub before: Arc<Epoch>,
    pub steps: Vec<PackedStep>,
}

impl Tail {
    pub(super) fn end(&self) -> Tick {
        self.first + self.steps.len() as Tick
    }
}
