//! The signalling server: rooms behind a gate.

mod conversation;
mod gate;
mod outbox;
mod rooms;
mod routes;
#[cfg(test)]
mod tests;

use std::io;
use std::net::SocketAddr;

use axum::serve::ListenerExt;
use tokio::net::TcpListener;

use super::{IceServers, Password, RelayRate, Ticket, TurnIssuer};
use crate::webrtc::Background;
use gate::Gate;
use rooms::SharedRooms;
use routes::routes;

/// How much a server holds.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Limits {
    /// Rooms with anybody in them.
    pub rooms: usize,
    /// Players and spectators in one room.
    pub peers_per_room: usize,
    /// How fast it relays for pairs that have no other route. `None` if it does not.
    pub relay: Option<RelayRate>,
}

impl Limits {
    /// The most that `peers_per_room` may be. Every member of a room links with every other.
    pub const MAX_PEERS_PER_ROOM: usize = 32;

    /// Connections that have yet to enter a room, on top of a full house.
    const WAITING_CONNECTIONS: usize = 64;

    /// The most connections at once. Each takes a file descriptor.
    pub fn connections(self) -> usize {
        let seated = self.rooms.saturating_mul(self.peers_per_room);
        seated.saturating_add(Self::WAITING_CONNECTIONS)
    }
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            rooms: 256,
            peers_per_room: Self::MAX_PEERS_PER_ROOM,
            relay: Some(RelayRate::default()),
        }
    }
}

/// What a server's operator chooses.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct ServerConfig {
    /// How much it holds.
    pub limits: Limits,
    /// Handed to every client that enters a room.
    pub ice: IceServers,
    /// Gives each client a TURN login of its own, in place of any in `ice`.
    pub turn_issuer: Option<TurnIssuer>,
    /// The password of every room. Without it, the first peer in a room sets the room's.
    pub password: Option<Password>,
    /// Lets a peer into any open room, but only to watch. It counts only beside `password`.
    pub spectator_password: Option<Password>,
    /// Only this ticket may open a room, so that it is the host who creates the match.
    pub host: Option<Ticket>,
}

/// Why a server could not start.
#[derive(Debug, thiserror::Error)]
#[error("cannot listen on {address}: {}", explain(.cause))]
pub struct ListenError {
    address: SocketAddr,
    cause: io::Error,
}

fn explain(cause: &io::Error) -> String {
    match cause.kind() {
        io::ErrorKind::AddrInUse => "the port is in use".into(),
        io::ErrorKind::AddrNotAvailable => "that is not an address of this machine".into(),
        io::ErrorKind::PermissionDenied => "this user may not open that port".into(),
        _ => cause.to_string(),
    }
}

/// A signalling server on a thread of its own. It stops when dropped.
#[derive(Debug)]
pub struct Server {
    address: SocketAddr,
    _thread: Background,
}

impl Server {
    /// Starts serving at `address`. Port 0 takes any free port.
    pub fn start(address: SocketAddr, config: ServerConfig) -> Result<Self, ListenError> {
        Self::try_start(address, config).map_err(|cause| ListenError { address, cause })
    }

    fn try_start(address: SocketAddr, config: ServerConfig) -> io::Result<Self> {
        let listener = std::net::TcpListener::bind(address)?;
        listener.set_nonblocking(true)?;
        let address = listener.local_addr()?;
        let limits = config.limits;
        let service =
            routes(SharedRooms::new(config)).into_make_service_with_connect_info::<SocketAddr>();
        let thread = Background::spawn("signalling", move || {
            let gate = Gate::new(TcpListener::from_std(listener)?, limits);
            // A tapped listener is the only kind of ours that axum takes addresses from.
            let gate = gate.tap_io(|connection| connection.send_without_delay());
            Ok(async move {
                let _never_ends = axum::serve(gate, service).await;
            })
        })?;
        Ok(Self {
            address,
            _thread: thread,
        })
    }

    /// Where it listens.
    pub fn address(&self) -> SocketAddr {
        self.address
    }
}
