//! Entering a room, as its host or as a guest.

use std::net::{IpAddr, Ipv4Addr, SocketAddr, SocketAddrV4, UdpSocket};
use std::sync::Arc;

use crumple_net::Impairment;
use crumple_net::signalling::{DEFAULT_PORT, InviteSecret, PortMapping, RoomAddress, Server};
use crumple_net::webrtc::{RoomConfig, WebRtcTransport};

use super::invite::{Destination, Inviter, WayIn};
use crate::cli::{RoomOptions, ServerOptions};
use crate::failure::Failure;

/// Dropping it leaves the room, stops the server and closes the router's port.
pub(crate) struct Network {
    pub address: RoomAddress,
    pub transport: WebRtcTransport,
    pub impairment: Impairment,
    pub host: Option<Host>,
    /// Only if the room is by invite.
    pub inviter: Option<Inviter>,
}

/// What only a host has.
pub(crate) struct Host {
    /// The command with which friends on its network join, unless the room is by invite.
    pub command: String,
    /// The address in that command.
    pub address: String,
    server: Server,
    mapping: Option<Arc<PortMapping>>,
}

impl Network {
    pub(crate) fn host(at: &ServerOptions, options: &RoomOptions) -> Result<Self, Failure> {
        let mut room = room_config(RoomAddress::local(at.listen), options);
        let mut config = at.config(options)?;
        config.limits.rooms = 1;
        config.host = Some(room.ticket.clone());
        let server = Server::start(at.listen, config).map_err(Failure::run)?;
        room.address = RoomAddress::local(server.address());
        let host = Host {
            command: join_command(server.address(), "", options),
            address: address_for_others(server.address()),
            server,
            mapping: None,
        };
        Self::enter(room, Some(host))
    }

    /// Hosts a room that takes only its invite, and starts asking the router for a port.
    pub(crate) fn host_on_internet(
        at: &ServerOptions,
        options: &RoomOptions,
    ) -> Result<Self, Failure> {
        let (secret, mut options) = (InviteSecret::random(), options.clone());
        options.password = Some(secret.password());
        let mut network = Self::host(at, &options)?;
        if let Some(host) = &mut network.host {
            let local = address_for_router(host.server.address())?;
            let owned = Arc::new(PortMapping::request(local).map_err(Failure::run)?);
            let mapping = Arc::downgrade(host.mapping.insert(owned));
            let way_in = WayIn::Router { local, mapping };
            network.inviter = Some(Inviter { secret, way_in });
        }
        Ok(network)
    }

    /// An invite takes the place of any password.
    pub(crate) fn join(to: Destination, options: &RoomOptions) -> Result<Self, Failure> {
        options.check(false)?;
        let mut room = room_config(to.address.clone(), options);
        room.password = (to.secret.as_ref().map(InviteSecret::password)).or(room.password);
        let way_in = WayIn::Known(to.address);
        Ok(Self {
            inviter: to.secret.map(|secret| Inviter { secret, way_in }),
            ..Self::enter(room, None)?
        })
    }

    fn enter(room: RoomConfig, host: Option<Host>) -> Result<Self, Failure> {
        Ok(Self {
            address: room.address.clone(),
            transport: WebRtcTransport::start(room).map_err(Failure::run)?,
            impairment: Impairment::default(),
            host,
            inviter: None,
        })
    }
}

fn room_config(address: RoomAddress, options: &RoomOptions) -> RoomConfig {
    let mut room = RoomConfig::new(address);
    room.password.clone_from(&options.password);
    (room.spectator_password).clone_from(&options.spectator_password);
    room.ice = options.ice();
    room
}

/// The command that reaches a server on this machine from another. It never shows the password.
pub(crate) fn join_command(listening: SocketAddr, path: &str, room: &RoomOptions) -> String {
    let password = (room.password.as_ref()).map_or("", |_| " --password PASSWORD");
    format!(
        "crumple join {}{path}{password}",
        address_for_others(listening)
    )
}

fn as_seen_by_others(mut listening: SocketAddr) -> SocketAddr {
    if listening.ip().is_unspecified() {
        listening.set_ip(lan_address().map_or(Ipv4Addr::LOCALHOST.into(), |lan| lan.ip()));
    }
    listening
}

fn address_for_router(listening: SocketAddr) -> Result<SocketAddrV4, Failure> {
    match as_seen_by_others(listening).ip() {
        IpAddr::V4(ip) if !ip.is_loopback() => Ok(SocketAddrV4::new(ip, listening.port())),
        _ => Err(Failure::Usage(format!(
            "a router cannot pass a port on to {listening}; listen on an IPv4 address of your network"
        ))),
    }
}

fn address_for_others(listening: SocketAddr) -> String {
    let address = as_seen_by_others(listening).to_string();
    let short = address.strip_suffix(&format!(":{DEFAULT_PORT}"));
    short.unwrap_or(&address).to_owned()
}

/// The address from which this machine would speak to its local network. Connecting a UDP socket
/// only looks up a route: nothing is sent.
fn lan_address() -> std::io::Result<SocketAddr> {
    const ALL_LOCAL_HOSTS: Ipv4Addr = Ipv4Addr::new(224, 0, 0, 1);
    let socket = UdpSocket::bind((Ipv4Addr::UNSPECIFIED, 0))?;
    socket.connect((ALL_LOCAL_HOSTS, DEFAULT_PORT))?;
    socket.local_addr()
}
