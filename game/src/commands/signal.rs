//! `crumple signal`, and the server inside `crumple host`.

use std::time::Duration;

use crumple_net::signalling::Server;
use serde_json::json;

use crate::cli::Signal;
use crate::console::Console;
use crate::failure::Failure;
use crate::interrupt::Interrupt;
use crate::live::{invitation, server_config};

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
