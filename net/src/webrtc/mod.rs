//! The real transport: a link to every other peer in a room, over WebRTC or else through the relay.
//!
//! All of its I/O runs on one background thread, as a task for the room and a task for each peer.

mod background;
mod dialler;
pub(crate) mod guess;
mod inbox;
mod link;
mod neighbour;
mod outlet;
mod seal;
mod signaller;
mod switchboard;
mod tunnel;

use std::collections::BTreeMap;
use std::io;
use std::net::{Ipv4Addr, UdpSocket};
use std::sync::Arc;
use std::time::Duration;

use matchbox_socket::Packet;

use crate::signalling::client::Entry;
use crate::signalling::{IceServers, Password, RoomAddress, Ticket};
use crate::{Channel, LinkEvent, LinkId, Transport};
pub(crate) use background::Background;
use inbox::{Arrival, Inbox};
use outlet::Outlet;

/// Time for the last messages, and then for each link's goodbye, to leave the machine.
const PARTING_TIME: Duration = Duration::from_millis(60);

/// Which room to enter, and how.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct RoomConfig {
    /// The room.
    pub address: RoomAddress,
    /// This peer's name to the signalling server.
    pub ticket: Ticket,
    /// The room's password.
    pub password: Option<Password>,
    /// Should this peer open the room: a second password, with which others may only watch.
    pub spectator_password: Option<Password>,
    /// Used before any that the server hands out.
    pub ice: IceServers,
}

impl RoomConfig {
    /// With a new ticket, no password and no ICE servers.
    pub fn new(address: RoomAddress) -> Self {
        Self {
            address,
            ticket: Ticket::random(),
            password: None,
            spectator_password: None,
            ice: IceServers::default(),
        }
    }
}

/// How things stand with a room.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum RoomStatus {
    /// The first try to enter it has not ended.
    Entering,
    /// In the room.
    #[non_exhaustive]
    Inside {
        /// Whether it was empty when this peer entered.
        came_first: bool,
        /// Whether this peer's password was the spectators'.
        watch_only: bool,
        /// The other peers in it now.
        others: usize,
        /// How many of them there is a link to.
        linked: usize,
        /// Why the last try failed, for one of the rest.
        link_trouble: Option<String>,
    },
    /// Signalling is away, so nobody new can link with this peer. Only links through its relay
    /// are lost, and the transport keeps trying.
    #[non_exhaustive]
    Outside {
        /// Why, as a phrase.
        reason: String,
        /// The server has answered, and will most likely answer the same next time.
        refused: bool,
    },
}

/// Why the transport could not start.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum TransportError {
    /// WebRTC ignores loopback, even between two games on one machine.
    #[error("this machine is not connected to a network, and playing with others needs one")]
    NoNetwork,
    /// The system refused a socket or a thread.
    #[error("cannot start networking: {0}")]
    System(#[from] io::Error),
}

/// A view of a [`WebRtcTransport`]'s room that can be kept apart from it.
#[derive(Clone, Debug)]
pub struct RoomWatch(Arc<Inbox>);

impl RoomWatch {
    /// How things stand now.
    pub fn status(&self) -> RoomStatus {
        self.0.room_status()
    }
}

/// Links to the other peers of a room. Dropping it closes them and leaves the room.
#[derive(Debug)]
pub struct WebRtcTransport {
    inbox: Arc<Inbox>,
    outlets: BTreeMap<LinkId, Outlet>,
    thread: Option<Background>,
}

impl WebRtcTransport {
    /// Starts entering the room, and returns at once.
    pub fn start(config: RoomConfig) -> Result<Self, TransportError> {
        check_network()?;
        let entry = Entry {
            address: config.address,
            ticket: config.ticket,
            password: config.password,
            spectator_lock: config.spectator_password.as_ref().map(Password::lock),
            watch_only: false,
        };
        let inbox = Arc::new(Inbox::default());
        let work = switchboard::run(entry, config.ice, Arc::clone(&inbox));
        Ok(Self {
            inbox,
            outlets: BTreeMap::new(),
            thread: Some(Background::spawn("links", || Ok(work))?),
        })
    }

    /// A view of the room.
    pub fn room(&self) -> RoomWatch {
        RoomWatch(Arc::clone(&self.inbox))
    }
}

/// Every WebRTC connection joins the mDNS group, and matchbox panics if no interface can.
fn check_network() -> Result<(), TransportError> {
    const MDNS_GROUP: Ipv4Addr = Ipv4Addr::new(224, 0, 0, 251);
    UdpSocket::bind((Ipv4Addr::UNSPECIFIED, 0))?
        .join_multicast_v4(&MDNS_GROUP, &Ipv4Addr::UNSPECIFIED)
        .map_err(|_| TransportError::NoNetwork)
}

impl Transport for WebRtcTransport {
    fn poll(&mut self) -> Option<LinkEvent> {
        Some(match self.inbox.pop()? {
            Arrival::Up(link, outlet, facts) => {
                self.outlets.insert(link, outlet);
                LinkEvent::Up(link, facts)
            }
            Arrival::Rerouted(link, route) => LinkEvent::Rerouted(link, route),
            Arrival::Message(link, channel, bytes) => LinkEvent::Message(link, channel, bytes),
            Arrival::Down(link) => {
                self.outlets.remove(&link);
                LinkEvent::Down(link)
            }
        })
    }

    fn send(&mut self, link: LinkId, channel: Channel, message: &[u8]) {
        if let Some(outlet) = self.outlets.get(&link) {
            outlet.send(channel, Packet::copy_from_slice(message));
        }
    }

    fn close(&mut self, link: LinkId) {
        self.outlets.remove(&link);
    }
}

impl Drop for WebRtcTransport {
    fn drop(&mut self) {
        // matchbox neither flushes nor tells us when a connection has closed.
        if !self.outlets.is_empty() {
            std::thread::sleep(PARTING_TIME);
            self.thread = None;
            std::thread::sleep(PARTING_TIME);
        }
    }
}
