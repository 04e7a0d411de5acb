//! How peers find each other: a small websocket server that keeps rooms and passes WebRTC
//! handshakes between their members, and the client that stays connected to it.
//!
//! No game traffic goes through signalling, so a match outlives its server.

mod address;
pub(crate) mod client;
mod ice;
pub(crate) mod protocol;
mod server;

pub use address::{AddressError, DEFAULT_PORT, RoomAddress};
pub use ice::{IceError, IceServers, StunServer, TurnServer};
pub use protocol::{Password, Refusal, Ticket};
pub use server::{Limits, ListenError, Server, ServerConfig};
