//! `crumple signal`, and the server inside `crumple host`.

use std::net::{Ipv4Addr, SocketAddr, UdpSocket};
use std::time::Duration;

use crumple_net::signalling::{DEFAULT_PORT, Server, ServerConfig};
use serde_json::json;

use crate::cli::{RoomOptions, Signal};
use crate::console::Console;
use crate::failure::Failure;
use crate::interrupt::Interrupt;

pub(super) fn run(options: &Signal, console: &mut Console) -> Result<(), Failure> {
    let interrupt = Interrupt::listen()?;
    let mut config = server_config(&options.room);
    config.limits.rooms = options.max_rooms;
    config.limits.peers_per_room = options.max_peers;
    let server = Server::start(options.at.listen, config).map_err(Failure::run)?;
    let address = server.address();
    console.say(format_args!(
        "Signalling on {address}, for up to {} rooms of {} peers. Players run:\n    {}",
        options.max_rooms,
        options.max_peers,
        invitation(address, "/ROOM", &options.room),
    ));
    console.report(json!({ "listen": address }));
    while !interrupt.is_raised() {
        std::thread::sleep(Duration::from_millis(100));
    }
    Ok(())
}

pub(super) fn server_config(room: &RoomOptions) -> ServerConfig {
    let mut config = ServerConfig::default();
    config.ice = room.ice();
    config.password.clone_from(&room.password);
    config
}

/// The command that reaches a server on this machine from another. It never shows the password.
pub(super) fn invitation(listening: SocketAddr, path: &str, room: &RoomOptions) -> String {
    let mut address = listening;
    if listening.ip().is_unspecified() {
        address.set_ip(lan_address().map_or(Ipv4Addr::LOCALHOST.into(), |lan| lan.ip()));
    }
    let address = address.to_string();
    let short = address.strip_suffix(&format!(":{DEFAULT_PORT}"));
    let password = room
        .password
        .as_ref()
        .map_or("", |_| " --password PASSWORD");
    format!("crumple join {}{path}{password}", short.unwrap_or(&address))
}

/// The address from which this machine would speak to its local network. Connecting a UDP socket
/// only looks up a route: nothing is sent.
fn lan_address() -> std::io::Result<SocketAddr> {
    const ALL_LOCAL_HOSTS: Ipv4Addr = Ipv4Addr::new(224, 0, 0, 1);
    let socket = UdpSocket::bind((Ipv4Addr::UNSPECIFIED, 0))?;
    socket.connect((ALL_LOCAL_HOSTS, DEFAULT_PORT))?;
    socket.local_addr()
}
