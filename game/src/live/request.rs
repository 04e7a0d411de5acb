//! Playing, hosting or joining from a menu, as often as the player likes.

use std::net::SocketAddr;

use crumple_net::Config;
use crumple_net::signalling::Password;
use crumple_sim::SeatId;

use super::handle::MatchHandle;
use super::{Network, OFFLINE_BOTS, Plan, Programme, label};
use crate::cli::{MatchOptions, RoomOptions, RunOptions, ServerOptions};
use crate::data_dir::DataDir;
use crate::failure::Failure;
use crate::files::Recorder;
use crate::interrupt::Interrupt;
use crate::new_match::load_vehicle;

#[derive(Clone)]
pub(crate) struct Request {
    pub how: How,
    pub name: String,
    /// A built-in name or a file.
    pub vehicle: String,
    pub colour: Option<SeatId>,
    /// Empty for none.
    pub password: String,
    pub spectate: bool,
    /// They count only if this player opens the room.
    pub options: MatchOptions,
    /// Without it, a player who opens the room starts a match at once.
    pub use_lobby: bool,
    /// Offline, each match stands still until [`MatchHandle::picture_is_ready`].
    pub waits_for_picture: bool,
}

#[derive(Clone, PartialEq, Eq)]
pub(crate) enum How {
    Offline,
    Host {
        listen: SocketAddr,
    },
    /// `stun` is a server's address, or empty for none.
    HostOnInternet {
        listen: SocketAddr,
        stun: String,
    },
    /// `address` may be an invite.
    Join {
        address: String,
    },
}

/// Returns without waiting for the network. Whatever goes wrong later ends the handle.
pub(crate) fn start(
    request: Request,
    data_dir: &DataDir,
    interrupt: Interrupt,
) -> Result<MatchHandle, Failure> {
    let (identity, default_bots) = match request.how {
        How::Offline => (data_dir.identity_or_new()?, OFFLINE_BOTS),
        _ => (data_dir.identity()?, 0),
    };
    let vehicle = load_vehicle(&request.vehicle)?.to_bytes().to_vec();
    let mut config = Config::new(identity, &request.name, vehicle).map_err(Failure::run)?;
    config.spectate = request.spectate;
    let mut programme = Programme::new(request.options, default_bots);
    if !request.use_lobby {
        programme.open_at_once();
    }
    let mut room = RoomOptions::default();
    room.password = (!request.password.is_empty()).then(|| Password::new(&request.password));
    let network = match request.how {
        How::Offline => None,
        How::Host { listen } => Some(Network::host(&ServerOptions::at(listen), &room)?),
        How::HostOnInternet { listen, stun } => {
            let stun = Some(stun.trim())
                .filter(|it| !it.is_empty())
                .map(str::parse);
            let unreadable = |error| Failure::Run(format!("for the STUN server, {error}"));
            room.stun.extend(stun.transpose().map_err(unreadable)?);
            Some(Network::host_on_internet(
                &ServerOptions::at(listen),
                &room,
            )?)
        }
        How::Join { address } => {
            let misread = |cause| Failure::Run(format!("that is not an address: {cause}"));
            let address = address.trim().parse().map_err(misread)?;
            Some(Network::join(address, &room)?)
        }
    };
    let plan = Plan {
        config,
        vehicle_name: label(&request.vehicle),
        colour: request.colour,
        programme,
        watch: None,
        network,
        has_autopilot: false,
        recorder: Recorder::create(&RunOptions::default())?,
        data_dir: data_dir.clone(),
        interrupt,
    };
    let (handle, thread) = plan.spawn(request.waits_for_picture)?;
    Ok(handle.owning(thread))
}
