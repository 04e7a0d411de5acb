//! The signalling server: matchbox_signaling with our own topology, behind a gate.

mod allowance;
mod gate;
mod rooms;
#[cfg(test)]
mod tests;
mod topology;

use std::io;
use std::net::SocketAddr;

use axum::Router;
use axum::serve::ListenerExt;
use matchbox_signaling::SignalingServerBuilder;
use tokio::net::TcpListener;

use super::{IceServers, Password, Ticket};
use crate::webrtc::Background;
use gate::Gate;
use rooms::Rooms;
use topology::{CappedRooms, SharedRooms};

/// How much a server holds.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Limits {
    /// Rooms with anybody in them.
    pub rooms: usize,
    /// Players and spectators in one room.
    pub peers_per_room: usize,
}

impl Limits {
    /// The most that `peers_per_room` may be. Every member of a room links with every other.
    pub const MAX_PEERS_PER_ROOM: usize = 32;

    /// Connections that have yet to enter a room, on top of a full house.
    const WAITING_CONNECTIONS: usize = 64;

    fn connections(self) -> usize {
        let seated = self.rooms.saturating_mul(self.peers_per_room);
        seated.saturating_add(Self::WAITING_CONNECTIONS)
    }
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            rooms: 256,
            peers_per_room: Self::MAX_PEERS_PER_ROOM,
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
    /// The password of every room. Without it, the first peer in a room sets the room's.
    pub password: Option<Password>,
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
        let connections = config.limits.connections();
        let service = routes(address, config).into_make_service_with_connect_info::<SocketAddr>();
        let thread = Background::spawn("signalling", move || {
            let gate = Gate::new(TcpListener::from_std(listener)?, connections);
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

/// matchbox's routes, without its listener: that one accepts any number of connections and
/// buffers 64 MB of a message before a topology sees any of it.
fn routes(address: SocketAddr, config: ServerConfig) -> Router {
    let mut routes = Router::new();
    SignalingServerBuilder::new(address, CappedRooms, SharedRooms::new(Rooms::new(config)))
        .build_with(|built| std::mem::replace(&mut routes, built));
    routes
}
