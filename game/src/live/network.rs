//! Entering a room, as its host or as a guest.

use std::net::{Ipv4Addr, SocketAddr, UdpSocket};

use crumple_net::Impairment;
use crumple_net::signalling::{DEFAULT_PORT, RoomAddress, Server, ServerConfig};
use crumple_net::webrtc::{RoomConfig, WebRtcTransport};

use crate::cli::RoomOptions;
use crate::failure::Failure;

/// Dropping it leaves the room, and stops the server.
pub(crate) struct Network {
    pub address: RoomAddress,
    pub transport: WebRtcTransport,
    pub impairment: Impairment,
    pub host: Option<Host>,
}

/// What only a host has.
pub(crate) struct Host {
    /// The command with which friends join.
    pub invitation: String,
    /// The address in that command.
    pub address: String,
    _server: Server,
}

impl Network {
    pub(crate) fn host(listen: SocketAddr, options: &RoomOptions) -> Result<Self, Failure> {
        let mut room = room_config(RoomAddress::local(listen), options);
        let mut config = server_config(options);
        config.limits.rooms = 1;
        config.host = Some(room.ticket.clone());
        let server = Server::start(listen, config).map_err(Failure::run)?;
        room.address = RoomAddress::local(server.address());
        let host = Host {
            invitation: invitation(server.address(), "", options),
            address: address_for_others(server.address()),
            _server: server,
        };
        Self::enter(room, Some(host))
    }

    pub(crate) fn join(address: RoomAddress, options: &RoomOptions) -> Result<Self, Failure> {
        Self::enter(room_config(address, options), None)
    }

    fn enter(room: RoomConfig, host: Option<Host>) -> Result<Self, Failure> {
        Ok(Self {
            address: room.address.clone(),
            transport: WebRtcTransport::start(room).map_err(Failure::run)?,
            impairment: Impairment::default(),
            host,
        })
    }
}

fn room_config(address: RoomAddress, options: &RoomOptions) -> RoomConfig {
    let mut room = RoomConfig::new(address);
    room.password.clone_from(&options.password);
    room.ice = options.ice();
    room
}

pub(crate) fn server_config(room: &RoomOptions) -> ServerConfig {
    let mut config = ServerConfig::default();
    config.ice = room.ice();
    config.password.clone_from(&room.password);
    config
}

/// The command that reaches a server on this machine from another. It never shows the password.
pub(crate) fn invitation(listening: SocketAddr, path: &str, room: &RoomOptions) -> String {
    let password = (room.password.as_ref()).map_or("", |_| " --password PASSWORD");
    format!(
        "crumple join {}{path}{password}",
        address_for_others(listening)
    )
}

fn address_for_others(listening: SocketAddr) -> String {
    let mut address = listening;
    if listening.ip().is_unspecified() {
        address.set_ip(lan_address().map_or(Ipv4Addr::LOCALHOST.into(), |lan| lan.ip()));
    }
    let address = address.to_string();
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
