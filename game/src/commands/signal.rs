//! `crumple signal`: a server for many rooms.

use std::time::Duration;

use crumple_net::signalling::Server;
use serde_json::json;

use crate::cli::Signal;
use crate::console::Console;
use crate::failure::Failure;
use crate::interrupt::Interrupt;
use crate::live::join_command;

/// Those that the process needs besides its connections.
const OTHER_DESCRIPTORS: u64 = 32;

pub(super) fn run(options: &Signal, console: &mut Console) -> Result<(), Failure> {
    let interrupt = Interrupt::listen()?;
    let mut config = options.at.config(&options.room)?;
    config.limits.rooms = options.max_rooms;
    config.limits.peers_per_room = options.max_peers;
    make_room_for(config.limits.connections());
    let server = Server::start(options.at.listen, config).map_err(Failure::run)?;
    let address = server.address();
    console.say(format_args!(
        "Signalling on {address}, for up to {} rooms of {} peers. Players run:\n    {}",
        options.max_rooms,
        options.max_peers,
        join_command(address, "/ROOM", &options.room),
    ));
    console.report(json!({ "listen": address }));
    while !interrupt.is_raised() {
        std::thread::sleep(Duration::from_millis(100));
    }
    Ok(())
}

/// Most systems start a process with 1,024 file descriptors, and give it more if it asks.
fn make_room_for(connections: usize) {
    let wanted = connections as u64 + OTHER_DESCRIPTORS;
    if let Some(limit) = rlimit::increase_nofile_limit(wanted)
        .ok()
        .filter(|&it| it < wanted)
    {
        let most = limit.saturating_sub(OTHER_DESCRIPTORS);
        tracing::warn!("the system's limit on open files allows only {most} connections");
    }
}
