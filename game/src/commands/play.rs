//! `crumple play`, `host` and `join`: a match in real time.

use std::time::Duration;

use crumple_net::{Config, Identity};

use crate::cli::{Host, Join, Offline, Online, Play};
use crate::console::Console;
use crate::data_dir::DataDir;
use crate::failure::Failure;
use crate::files::{Recorder, summarise};
use crate::interrupt::Interrupt;
use crate::live::{Ending, Invite, Network, OFFLINE_BOTS, Plan, Programme, Watch, label};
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
    let Host {
        internet,
        at,
        online,
    } = options;
    let entrant = Entrant::online(&online, &data_dir)?;
    let mut network = if internet {
        Network::host_on_internet(&at, &online.room)?
    } else {
        Network::host(&at, &online.room)?
    };
    network.impairment = online.link.impairment();
    run(entrant, online.play, Some(network), data_dir, console)
}

pub(super) fn join(options: Join, data_dir: DataDir, console: &mut Console) -> Result<(), Failure> {
    let Join {
        destination,
        online,
    } = options;
    let entrant = Entrant::online(&online, &data_dir)?;
    let mut network = Network::join(destination, &online.room)?;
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
    if let Some(words) = network.as_ref().and_then(|it| how_to_join(it, &interrupt)) {
        console.say(words);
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

/// What a host tells friends, once the router has answered.
fn how_to_join(network: &Network, interrupt: &Interrupt) -> Option<String> {
    const NEARBY: &str = "Hosting. Friends on your network join with:\n   ";
    let host = network.host.as_ref()?;
    let Some(inviter) = &network.inviter else {
        return Some(format!("{NEARBY} {}", host.command));
    };
    while inviter.invite() == Invite::Awaited && !interrupt.is_raised() {
        std::thread::sleep(Duration::from_millis(20));
    }
    match inviter.invite() {
        Invite::Awaited => None,
        Invite::Ready(text) => Some(format!(
            "Hosting, open to the internet. Anyone who has this invite can join:\n    \
             crumple join {text}\n\
             On your own network, they may need {} in place of its address.",
            host.address
        )),
        Invite::Local { text, advice } => Some(format!("{NEARBY} crumple join {text}\n{advice}")),
    }
}

#[cfg(feature = "window")]
fn run_in_window(plan: Plan, options: window::Options) -> Ending {
    let (data_dir, interrupt) = (plan.data_dir.clone(), plan.interrupt.clone());
    plan.run_watched(|handle| {
        window::run(
            window::Opening::Match(Box::new(handle)),
            options,
            data_dir,
            interrupt,
        )
    })
}

#[cfg(not(feature = "window"))]
fn run_in_window(plan: Plan, _: window::Options) -> Ending {
    tracing::info!("this build has no window, so the match runs headless");
    plan.run_headless()
}
