//! `crumple play`, `host` and `join`: a match in real time.

use crumple_net::{Config, Identity};

use crate::cli::{Host, Join, Offline, Online, Play};
use crate::console::Console;
use crate::data_dir::DataDir;
use crate::failure::Failure;
use crate::files::{Recorder, summarise};
use crate::interrupt::Interrupt;
use crate::live::{Ending, Network, OFFLINE_BOTS, Plan, Programme, Watch, label};
use crate::new_match::load_vehicle;
use crate::window;

/// This player and the match that they would create, with every file that those name checked.
struct Entrant {
    config: Config,
    programme: Programme,
    watch: Option<Watch>,
}

impl Entrant {
    /// With no number of players to wait for, the room opens in the lobby.
    fn new(
        play: &Play,
        identity: Identity,
        players: Option<usize>,
        default_bots: u8,
    ) -> Result<Self, Failure> {
        let vehicle = load_vehicle(&play.player.vehicle)?;
        let config = Config::new(identity, &play.player.name, vehicle.to_bytes().to_vec());
        let mut config = config.map_err(Failure::run)?;
        config.stop_at = play.run.ticks;
        let mut programme = Programme::new(play.rules.clone(), default_bots);
        match players {
            Some(players) => programme.open_when_in(players)?,
            None => programme.check()?,
        }
        Ok(Self {
            config,
            programme,
            watch: None,
        })
    }

    fn online(options: &Online, data_dir: &DataDir) -> Result<Self, Failure> {
        let play = &options.play;
        let has_window = cfg!(feature = "window") && !play.player.headless;
        let has_lobby = has_window && play.run.ticks.is_none();
        let players = options.players.or((!has_lobby).then_some(1));
        let mut entrant = Self::new(play, data_dir.identity()?, players, 0)?;
        entrant.config.spectate = options.spectate;
        Ok(entrant)
    }
}

pub(super) fn offline(
    Offline { watch, mut play }: Offline,
    data_dir: DataDir,
    console: &mut Console,
) -> Result<(), Failure> {
    let identity = data_dir.identity_or_new()?;
    if watch {
        play.rules.countdown.get_or_insert(0);
    }
    let mut entrant = Entrant::new(&play, identity, Some(1), OFFLINE_BOTS)?;
    entrant.watch = watch.then(|| Watch::new(&play.player.vehicle));
    run(entrant, play, None, data_dir, console)
}

pub(super) fn host(options: Host, data_dir: DataDir, console: &mut Console) -> Result<(), Failure> {
    let Host { at, online } = options;
    let entrant = Entrant::online(&online, &data_dir)?;
    let mut network = Network::host(at.listen, &online.room)?;
    network.impairment = online.link.impairment();
    run(entrant, online.play, Some(network), data_dir, console)
}

pub(super) fn join(options: Join, data_dir: DataDir, console: &mut Console) -> Result<(), Failure> {
    let Join { address, online } = options;
    let entrant = Entrant::online(&online, &data_dir)?;
    let mut network = Network::join(address, &online.room)?;
    network.impairment = online.link.impairment();
    run(entrant, online.play, Some(network), data_dir, console)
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
    if let Some(host) = network.as_ref().and_then(|it| it.host.as_ref()) {
        console.say(format_args!(
            "Hosting. Friends on your network join with:\n    {}",
            host.invitation
        ));
    }
    let plan = Plan {
        config: entrant.config,
        vehicle_name: label(&options.player.vehicle),
        colour: None,
        programme: entrant.programme,
        watch: entrant.watch,
        network,
        has_autopilot: options.player.autopilot,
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
    let (data_dir, interrupt) = (plan.data_dir.clone(), plan.interrupt.clone());
    plan.run_watched(|handle| {
        window::run(window::Opening::Match(handle), options, data_dir, interrupt)
    })
}

#[cfg(not(feature = "window"))]
fn run_in_window(plan: Plan, _: window::Options) -> Ending {
    tracing::info!("this build has no window, so the match runs headless");
    plan.run_headless()
}
