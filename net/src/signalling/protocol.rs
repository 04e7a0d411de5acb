//! What a client and a signalling server say to each other: one JSON value a websocket message.

use std::fmt;
use std::time::Duration;

use matchbox_socket::PeerSignal;
use serde::{Deserialize, Serialize};

use super::IceServers;

/// Raised whenever a message below changes. `Hello`'s `protocol` field and
/// [`Refusal::Protocol`] never change, so that any two versions can tell that they differ.
pub(crate) const PROTOCOL: u32 = 1;

/// The largest message in either direction. An offer is under 1 KiB.
pub(crate) const MAX_MESSAGE_BYTES: usize = 8 * 1024;

/// How often the server pings. It drops a client that has not answered by the fourth ping, and a
/// client gives up on a server that it has not heard for as long.
pub(crate) const PING_INTERVAL: Duration = Duration::from_secs(3);
pub(crate) const SILENCE_LIMIT: Duration = Duration::from_secs(12);

/// One running game, as its room knows it. It comes from the game's [`Ticket`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) struct PeerId(pub u64);

#[derive(Debug, Serialize, Deserialize)]
pub(crate) enum ToServer {
    Hello {
        protocol: u32,
        #[serde(default)]
        ticket: Option<Ticket>,
        #[serde(default)]
        password: Option<Password>,
    },
    Relay {
        to: PeerId,
        signal: Signal,
    },
    Pong(u32),
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum ToClient {
    /// matchbox's greeting. Its id changes with every connection, so we have no use for it.
    IdAssigned(String),
    Welcome {
        others: Vec<PeerId>,
        ice: IceServers,
    },
    Refused(Refusal),
    Joined(PeerId),
    Left(PeerId),
    Relay {
        from: PeerId,
        signal: Signal,
    },
    Ping(u32),
}

/// What one member of a room says to another in order to link with it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Signal {
    /// "I have no link to you: send me an offer."
    CallMe,
    /// A step of a handshake. `attempt` keeps a late step out of the next handshake.
    Handshake { attempt: u32, step: PeerSignal },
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
    /// The server's own player has yet to enter.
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

/// A random secret that gives one running game the same id each time that it connects.
/// Others in the room see only the id, so they cannot pose as its holder.
#[derive(Clone, Serialize, Deserialize)]
pub struct Ticket([u8; 16]);

impl Ticket {
    /// A new ticket from the operating system's random numbers.
    pub fn random() -> Self {
        Self(uuid::Uuid::new_v4().into_bytes())
    }

    pub(crate) fn peer(&self) -> PeerId {
        let [a, b, c, d, e, f, g, h, ..] = blake3::derive_key("crumple peer id 1", &self.0);
        PeerId(u64::from_le_bytes([a, b, c, d, e, f, g, h]))
    }
}

impl fmt::Debug for Ticket {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Ticket({:?})", self.peer())
    }
}

/// A room's password. Only its hash is kept or sent.
#[derive(Clone, Serialize, Deserialize)]
pub struct Password([u8; 32]);

impl Password {
    /// The password with this text.
    pub fn new(text: &str) -> Self {
        Self(blake3::derive_key(
            "crumple room password 1",
            text.as_bytes(),
        ))
    }
}

impl PartialEq for Password {
    fn eq(&self, other: &Self) -> bool {
        // `Hash` compares in constant time.
        blake3::Hash::from_bytes(self.0) == other.0
    }
}

impl fmt::Debug for Password {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Password(..)")
    }
}
