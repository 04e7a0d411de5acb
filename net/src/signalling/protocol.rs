//! What a client and a signalling server say to each other: one JSON value a text message.
//! Binary messages belong to the [relay](super::relay).

use std::net::Ipv4Addr;
use std::time::Duration;

use matchbox_socket::PeerSignal;
use serde::{Deserialize, Serialize};

use super::secrets::{Challenge, Lock, Proof};
use super::{IceServers, RelayRate, Ticket};

/// Raised whenever a message below changes. The challenge, `Hello`'s `protocol` field and
/// [`Refusal::Protocol`] never change, so that any two versions can tell that they differ.
pub(crate) const PROTOCOL: u32 = 1;

/// The largest text that a client may send. An offer is under 1 KiB.
pub(crate) const MAX_MESSAGE_BYTES: usize = 8 * 1024;

/// How often the server pings. It drops a client that has not answered by the fourth ping, and a
/// client gives up on a server that it has not heard for as long.
pub(crate) const PING_INTERVAL: Duration = Duration::from_secs(3);
pub(crate) const SILENCE_LIMIT: Duration = Duration::from_secs(12);

/// One running game, as its room knows it. It comes from the game's [`Ticket`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) struct PeerId(pub u64);

#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum ToServer {
    Hello(Hello),
    Signal { to: PeerId, signal: Signal },
    Pong(u32),
}

/// The answer to the challenge. Every field has a default, so that another version's can be read.
#[derive(Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Hello {
    pub protocol: u32,
    pub ticket: Option<Ticket>,
    pub proof: Option<Proof>,
    /// For the room, should this client open it.
    pub spectator_lock: Option<Lock>,
    /// Its password is known to be the spectators', so it must not become a new room's own.
    pub watch_only: bool,
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum ToClient {
    /// The first message on a connection.
    Challenge(Challenge),
    Welcome(Welcome),
    Refused(Refusal),
    Joined(Member),
    Left(PeerId),
    Signal {
        from: PeerId,
        signal: Signal,
    },
    /// In place of those in the welcome, whose login will expire.
    Ice(IceServers),
    Ping(u32),
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Welcome {
    pub others: Vec<Member>,
    pub ice: IceServers,
    /// `None` if the server does not relay.
    pub relay: Option<RelayRate>,
    /// This client gave the spectators' password.
    pub watch_only: bool,
    /// So that whoever is first back after a restart opens the room as it was.
    pub spectator_lock: Option<Lock>,
}

/// Someone in a room, as the server vouches for them.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Member {
    pub id: PeerId,
    /// They gave the spectators' password.
    pub watch_only: bool,
    pub home: Home,
}

/// Where on the internet a member's router is.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Home {
    Unknown,
    /// Wherever the listener reaches the server.
    BesideServer,
    At(Ipv4Addr),
}

/// What one member of a room says to another in order to link with it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Signal {
    /// "I have no link to you: send me an offer."
    CallMe,
    /// A step of a handshake. `attempt` keeps a late step out of the next handshake.
    Handshake { attempt: u32, step: PeerSignal },
    /// A step in the life of a link through the relay.
    Tunnel { number: u32, step: TunnelStep },
}

/// The first two carry their sender's X25519 key.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum TunnelStep {
    Offer([u8; 32]),
    Accept([u8; 32]),
    /// Declines an offer, or ends the tunnel.
    Close,
}

pub(crate) fn to_json(message: &impl Serialize) -> String {
    serde_json::to_string(message).expect("signalling messages hold nothing that JSON cannot")
}

/// Why a signalling server turned a client away or dropped it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, thiserror::Error)]
#[non_exhaustive]
pub enum Refusal {
    /// The two speak different versions of the signalling protocol.
    #[error("it needs a game that speaks signalling protocol {0}, and this one speaks {PROTOCOL}")]
    Protocol(u32),
    /// The room has a password and the client gave none.
    #[error("the room needs a password")]
    PasswordNeeded,
    /// The room has another password.
    #[error("the password is wrong")]
    WrongPassword,
    /// The room is by invite, and the client gave only its address.
    #[error("the room needs an invite")]
    InviteNeeded,
    /// The room is by invite, and the client has another's or a wrong password.
    #[error("the invite or password is wrong; a host has a new invite each time")]
    WrongInvite,
    /// The client gave a password, so it expects a private room, and this one is not.
    #[error("the room has no password, but one was given")]
    NoPassword,
    /// The room's name is too long or has other characters.
    #[error("that is not a room name")]
    RoomName,
    /// The room holds its limit of peers.
    #[error("the room is full (the limit is {0} peers)")]
    RoomFull(usize),
    /// The server holds its limit of rooms.
    #[error("the server is full (the limit is {0} rooms)")]
    ServerFull(usize),
    /// The server's own player has yet to enter, or the client may only watch and the room is empty.
    #[error("the host has not opened the room yet")]
    NotOpenYet,
    /// The server's own player is in another room, and nobody else may open one.
    #[error("the host has no room of that name; leave the name out")]
    NoSuchRoom,
    /// The client sent a message over the size limit.
    #[error("a message was over the limit of {0} bytes")]
    TooLarge(usize),
    /// The client sent messages or bytes faster than the limit.
    #[error("messages came faster than the limit")]
    TooFast,
    /// The client sent something that is not a message, or not at that point.
    #[error("a message could not be understood")]
    Unreadable,
    /// The client said no hello, or stopped answering pings.
    #[error("this game stopped answering")]
    Silent,
}
