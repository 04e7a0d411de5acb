//! What a session puts out: ticks to show, ticks to keep, and news.

use std::fmt;
use std::sync::Arc;

use crate::game::{Game, Seat, Tick, TickInputs};
use crate::proof::{Endorsement, Evidence};
use crate::session::ChatLine;

/// One result of [`Session::update`](crate::Session::update). Handle them in order.
#[non_exhaustive]
pub enum Output<G: Game> {
    /// A tick to show, which may still be undone. Spectators get these too.
    ///
    /// A tick that is not above the one before replaces every predicted tick from there on.
    Predicted(PredictedTick<G>),
    /// A tick for files and announcements. Each follows the one before, unless it is a snapshot.
    Final(FinalTick<G>),
    /// Final ticks were wrong after all, because this peer lost a split or was out of sync. Cut files
    /// back; a snapshot comes next.
    Rewind {
        /// The last tick that still stands, or `None` if none does.
        keep_through: Option<Tick>,
    },
    /// A player's signature, for the replay.
    Signed(Endorsement),
    /// Peers disagree about a final tick.
    Desync(Box<DesyncReport<G>>),
    /// News for the player.
    Notice(Notice),
    /// From a [`Lobby`](crate::Lobby): the ticks that follow are those of another match.
    Began,
    /// From a lobby: this peer has left the match, and no more of its ticks will come.
    Ended,
    /// From a lobby: someone, maybe this peer, said something.
    Chat(ChatLine),
}

/// The best guess at a tick.
#[non_exhaustive]
pub struct PredictedTick<G: Game> {
    /// The tick's number.
    pub tick: Tick,
    /// The state at that tick.
    pub state: Arc<G::State>,
    /// Content that has everything the state uses.
    pub content: Arc<G::Content>,
}

impl<G: Game> Clone for PredictedTick<G> {
    fn clone(&self) -> Self {
        Self {
            tick: self.tick,
            state: Arc::clone(&self.state),
            content: Arc::clone(&self.content),
        }
    }
}

/// A tick whose inputs every player holds.
#[non_exhaustive]
pub struct FinalTick<G: Game> {
    /// The tick's number.
    pub tick: Tick,
    /// [`Game::checksum`] of the state.
    pub checksum: u64,
    /// The state at that tick.
    pub state: Arc<G::State>,
    /// Content that has everything the state uses.
    pub content: Arc<G::Content>,
    /// What drove the step to this tick. `None` marks a snapshot: tick 0, or where this peer joined or
    /// was healed. The events in a snapshot are old news.
    pub inputs: Option<TickInputs>,
    /// The players on whose word the tick became final here. Empty if another peer passed it on.
    pub witnesses: Vec<Seat>,
    /// How far the match had moved on by then. It is large while this peer catches up.
    pub age_ticks: Tick,
    pub(crate) evidence: Evidence,
}

/// Both sides of a disagreement about one tick.
#[non_exhaustive]
pub struct DesyncReport<G: Game> {
    /// The tick of both states.
    pub tick: Tick,
    /// This peer's state.
    pub ours: Arc<G::State>,
    /// The other side's state, if it could be fetched.
    pub theirs: Option<Arc<G::State>>,
    /// The name of the peer on the other side.
    pub peer: String,
    /// Whether this peer is the one that must take the other's state.
    pub outvoted: bool,
    /// The inputs of the steps that led to `tick`, oldest first.
    pub inputs: Vec<TickInputs>,
}

/// News for the player. Each displays as a plain sentence.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Notice {
    /// A player, maybe this one, has a seat.
    #[non_exhaustive]
    Joined {
        /// The first final tick with the player in it.
        tick: Tick,
        /// The seat.
        seat: Seat,
        /// The player's name in the match.
        name: String,
        /// Whether the seat was theirs before.
        returned: bool,
    },
    /// A player is gone, and a bot drives their car.
    #[non_exhaustive]
    Left {
        /// The first final tick without the player.
        tick: Tick,
        /// The seat.
        seat: Seat,
        /// The player's name in the match.
        name: String,
    },
    /// This peer cannot have a seat. Unless its version is wrong or it was removed, it watches and keeps asking.
    Refused(Refusal),
    /// Another peer cannot have a seat.
    TurnedAway(Refusal),
    /// The match had split, and this peer's part of it gave way to the other.
    SplitLost {
        /// The last tick that both parts share, or `None` if they were different matches.
        fork_tick: Option<Tick>,
    },
    /// This peer was out of sync, and took the state of the others.
    #[non_exhaustive]
    Healed {
        /// The tick of the state that it took.
        tick: Tick,
    },
    /// The role of organiser has passed to someone, maybe this peer.
    Organiser {
        /// Their name.
        name: String,
    },
    /// The organiser has removed someone else from the room.
    Removed {
        /// Their name.
        name: String,
    },
    /// Everyone who held the match left before passing it on.
    MatchLost,
}

impl fmt::Display for Notice {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Joined {
                name,
                returned: false,
                ..
            } => write!(out, "{name} joined"),
            Self::Joined { name, .. } => write!(out, "{name} is back"),
            Self::Left { name, .. } => write!(out, "{name} left, and a bot drives their car"),
            Self::Refused(refusal) => write!(out, "cannot join: {refusal}"),
            Self::TurnedAway(refusal) => write!(out, "someone cannot join: {refusal}"),
            Self::SplitLost {
                fork_tick: Some(tick),
            } => {
                write!(
                    out,
                    "the match split at tick {tick}; joining the part that won"
                )
            }
            Self::SplitLost { fork_tick: None } => {
                write!(out, "this room already has a match; joining that one")
            }
            Self::Organiser { name } => write!(out, "{name} is the organiser now"),
            Self::Removed { name } => write!(out, "the organiser removed {name}"),
            Self::MatchLost => write!(out, "nobody who had the match is left"),
            Self::Healed { tick } => {
                write!(
                    out,
                    "fell out of sync, and took the others' state at tick {tick}"
                )
            }
        }
    }
}

/// Why a peer cannot have a seat.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Refusal {
    /// The peer runs another version than the match.
    #[error("the match needs version {needed}, not version {found}")]
    Version {
        /// The match's version.
        needed: Version,
        /// The joiner's version.
        found: Version,
    },
    /// No seat is free.
    #[error("the match is full")]
    Full,
    /// The joiner has no link to one of the players.
    #[error("{joiner} cannot reach {player}")]
    Unreachable {
        /// The joiner's name.
        joiner: String,
        /// The player's name.
        player: String,
    },
    /// The round trip to one of the players is too long.
    #[error("the connection to {player} is too slow to play over")]
    Slow {
        /// The player's name.
        player: String,
    },
    /// The players found the joiner's vehicle unusable.
    #[error("the other players cannot use this vehicle")]
    Vehicle,
    /// The organiser has limited the vehicles.
    #[error("the organiser does not allow this vehicle")]
    VehicleNotAllowed,
    /// The organiser has locked the seats.
    #[error("the organiser has locked the seats")]
    Locked,
    /// The peer entered with the spectators' password.
    #[error("that password is for spectators, so you can only watch")]
    WatchOnly,
    /// The organiser has removed the peer, which leaves.
    #[error("the organiser removed you from the room")]
    Removed,
}

/// What must be equal for two peers to play together.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Version {
    /// The version of the messages.
    pub protocol: u16,
    /// [`Game::version`].
    pub game: u32,
}

impl fmt::Display for Version {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}.{}", self.protocol, self.game)
    }
}
