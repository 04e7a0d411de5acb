//! How peers find each other: a small websocket server that keeps rooms and passes WebRTC
//! handshakes between their members, and the client that stays connected to it.
//!
//! It carries game traffic only for pairs that have no other route, so all other links outlive it.

mod address;
pub(crate) mod allowance;
pub(crate) mod client;
#[cfg(any(test, feature = "fuzzing"))]
pub(crate) mod decoder;
mod ice;
mod mapping;
pub(crate) mod protocol;
pub(crate) mod relay;
mod secrets;
mod server;
mod tls;
mod turn;

pub(crate) use address::is_public;
pub use address::{AddressError, DEFAULT_PORT, RoomAddress};
pub use ice::{IceError, IceServers, StunServer, TurnServer};
pub use mapping::{MappingError, PortMapping};
pub use protocol::Refusal;
pub use relay::RelayRate;
pub use secrets::{DamagedInvite, InviteSecret, Password, Ticket};
pub use server::{Limits, ListenError, Server, ServerConfig};
pub use turn::TurnIssuer;
