//! `crumple play`, `host` and `join`: a match in real time.

use crumple_net::signalling::{RoomAddress, Server};
use crumple_net::webrtc::{RoomConfig, WebRtcTransport};
use crumple_net::{Config, Identity, NewMatch};
use crumple_sim::State;

use super::signal;
use crate::cli::{Host, Join, Online, Play, RoomOptions};
use crate::console::Console;
use crate::data_dir::DataDir;
use crate::failure::Failure;
use crate::files::{Recorder, summarise};
use crate::interrupt::Interrupt;
use crate::live::{Ending, Network, Plan};
use crate::new_match::{self, Lineup};
use crate::window;

/// This player and the match that they would create, with every file that those name loaded.
struct Entrant {
    config: Config,
    new_match: NewMatch<State>,
    seed: u64,
}

impl Entrant {
    fn new(
        play: &Play,
        identity: Identity,
        players: usize,
        default_bots: u8,
    ) -> Result<Self, Failure> {
        let vehicle = new_match::load_vehicle(&play.player.vehicle)?;
        let config = Config::new(identity, &play.player.name, vehicle.to_bytes().to_vec());
        let mut config = config.map_err(Failure::run)?;
        config.players = players;
        config.stop_at = play.run.ticks;
        let lineup = Lineup {
            players: players as u8,
            default_bots,
            seed: (play.rules.seed.map_or_else(getrandom::u64, Ok)).map_err(Failure::run)?,
            bot_vehicle: None,
        };
        let (content, state) = new_match::set_up(&play.rules, &lineup)?;
        let vehicles = content.vehicles().iter();
        let new_match = NewMatch {
            arena: content.arena().to_bytes().to_vec(),
            vehicles: vehicles.map(|it| it.to_bytes().to_vec()).collect(),
            state,
        };
        Ok(Self {
            config,
            new_match,
            seed: lineup.seed,
        })
    }

    fn online(options: &Online, data_dir: &DataDir) -> Result<Self, Failure> {
        let mut entrant = Self::new(&options.play, data_dir.identity()?, options.players, 0)?;
        entrant.config.spectate = options.spectate;
        Ok(entrant)
    }
}

pub(super) fn offline(
    options: Play,
    data_dir: DataDir,
    console: &mut Console,
) -> Result<(), Failure> {
    let identity = Identity::generate().map_err(Failure::run)?;
    let entrant = Entrant::new(&options, identity, 1, 7)?;
    run(entrant, options, None, data_dir, console)
}

pub(super) fn host(options: Host, data_dir: DataDir, console: &mut Console) -> Result<(), Failure> {
    let Host { at, online } = options;
    let entrant = Entrant::online(&online, &data_dir)?;
    let mut room = room_config(RoomAddress::local(at.listen), &online.room);
    let mut config = signal::server_config(&online.room);
    config.limits.rooms = 1;
    config.host = Some(room.ticket.clone());
    let server = Server::start(at.listen, config).map_err(Failure::run)?;
    room.address = RoomAddress::local(server.address());

    let mut network = connect(room, &online)?;
    network.invitation = Some(signal::invitation(server.address(), "", &online.room));
    run(entrant, online.play, Some(network), data_dir, console)
}

pub(super) fn join(options: Join, data_dir: DataDir, console: &mut Console) -> Result<(), Failure> {
    let Join { address, online } = options;
    let entrant = Entrant::online(&online, &data_dir)?;
    let network = connect(room_config(address, &online.room), &online)?;
    run(entrant, online.play, Some(network), data_dir, console)
}

fn room_config(address: RoomAddress, options: &RoomOptions) -> RoomConfig {
    let mut room = RoomConfig::new(address);
    room.password.clone_from(&options.password);
    room.ice = options.ice();
    room
}

fn connect(room: RoomConfig, options: &Online) -> Result<Network, Failure> {
    Ok(Network {
        address: room.address.clone(),
        transport: WebRtcTransport::start(room).map_err(Failure::run)?,
        impairment: options.link.impairment(),
        invitation: None,
    })
}

fn run(
    entrant: Entrant,
    options: Play,
    network: Option<Network>,
    data_dir: DataDir,
    console: &mut Console,
) -> Result<(), Failure> {
    let interrupt = Interrupt::listen()?;
    let recorder = Recorder::create(&options.run)?;
    if let Some(invitation) = network.as_ref().and_then(|it| it.invitation.as_ref()) {
        console.say(format_args!(
            "Hosting. Friends on your network join with:\n    {invitation}"
        ));
    }
    let plan = Plan {
        config: entrant.config,
        new_match: entrant.new_match,
        network,
        autopilot_seed: options.player.autopilot.then_some(entrant.seed),
        recorder,
        data_dir,
        interrupt,
    };
    let ending = if options.player.headless {
        plan.run_headless()
    } else {
        run_in_window(plan, options.player.window)
    };
    if let Some(last) = &ending.last {
        summarise(&last.content, &last.state, &ending.stats, console);
    }
    ending.outcome
}

#[cfg(feature = "window")]
fn run_in_window(plan: Plan, options: window::Options) -> Ending {
    plan.run_watched(|handle| window::run(handle, options))
}

#[cfg(not(feature = "window"))]
fn run_in_window(plan: Plan, _: window::Options) -> Ending {
    tracing::info!("this build has no window, so the match runs headless");
    plan.run_headless()
}
