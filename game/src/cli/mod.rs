//! The command line. Scripts depend on these names, so they never change.

mod content;
mod network;
mod options;
mod replays;
mod values;

use std::path::PathBuf;
use std::str::FromStr;

use clap::builder::RangedU64ValueParser;
use clap::{Args, Parser, Subcommand};
use crumple_net::MAX_PLAYERS;
use crumple_net::signalling::Limits;

use crate::live::Destination;
pub(crate) use content::{Check, Garage, New};
use network::Discreet;
pub(crate) use network::{RoomOptions, ServerOptions};
pub(crate) use options::{LinkOptions, MatchOptions, PlayerOptions, RunOptions};
pub(crate) use replays::{Replay, Verify, Viewing};

/// A peer-to-peer demolition driving game. With no command, opens the menu.
#[derive(Parser)]
#[command(name = "crumple", version, max_term_width = 110)]
pub(crate) struct Cli {
    #[command(subcommand)]
    pub command: Option<Command>,
    /// Where your settings, identity, packs, replays and desync reports are kept [default: the platform's usual place]
    #[arg(long, global = true, value_name = "DIR", help_heading = "General")]
    pub data_dir: Option<PathBuf>,
    /// Print one JSON object on standard output at exit
    #[arg(long, global = true, help_heading = "General")]
    pub json: bool,
}

#[derive(Subcommand)]
pub(crate) enum Command {
    /// Play an offline match against bots
    Play(Offline),
    /// Start a match that friends can join
    Host(Host),
    /// Join a room's match, or start one if the room is empty
    Join(Join),
    /// Run a signalling server for many rooms, without playing
    Signal(Signal),
    /// Watch a replay, or export it
    Replay(Replay),
    /// Simulate replays again, and say whether they are true and who has signed them
    Verify(Verify),
    /// Run a scenario or a match of bots, with no window, as fast as possible
    Simulate(Simulate),
    /// Check vehicle, arena and scenario files, and packs
    Check(Check),
    /// Look at a vehicle's zones, lattice and parts, and crash it
    Garage(Garage),
    /// Start a vehicle, an arena or a pack of your own from a commented copy
    #[command(subcommand)]
    New(New),
    /// List the vehicles, the arenas and the installed packs
    Packs,
    /// Name the fields in which two desync reports differ
    Diff(Diff),
}

#[derive(Args)]
pub(crate) struct Play {
    #[command(flatten)]
    pub player: PlayerOptions,
    #[command(flatten)]
    pub rules: MatchOptions,
    #[command(flatten)]
    pub run: RunOptions,
}

#[derive(Args)]
pub(crate) struct Offline {
    /// Start again whenever a file of the vehicle or the arena is saved
    #[arg(long)]
    pub watch: bool,
    #[command(flatten)]
    pub play: Play,
}

/// What `host` and `join` add to `play`.
#[derive(Args)]
pub(crate) struct Online {
    /// Start without the lobby once this many players are in, yourself included [default when headless: 1]
    #[arg(long, value_name = "N", value_parser = count_up_to(MAX_PLAYERS))]
    pub players: Option<usize>,
    /// Watch without a car
    #[arg(long, conflicts_with = "autopilot")]
    pub spectate: bool,
    #[command(flatten)]
    pub play: Play,
    #[command(flatten)]
    pub room: RoomOptions,
    #[command(flatten)]
    pub link: LinkOptions,
}

#[derive(Args)]
pub(crate) struct Host {
    /// Ask your router to open the port until you leave, and let in only those who have the invite
    #[arg(long, conflicts_with = "password")]
    pub internet: bool,
    #[command(flatten)]
    pub at: ServerOptions,
    #[command(flatten)]
    pub online: Online,
}

#[derive(Args)]
pub(crate) struct Join {
    #[arg(value_name = "ROOM", value_parser = Discreet(Destination::from_str))]
    #[arg(help = "An invite, host[:port][/room], or a ws:// or wss:// URL")]
    pub destination: Destination,
    #[command(flatten)]
    pub online: Online,
}

#[derive(Args)]
pub(crate) struct Signal {
    #[command(flatten)]
    pub at: ServerOptions,
    /// The most rooms at once
    #[arg(long, value_name = "N", default_value_t = Limits::default().rooms, value_parser = count_up_to(100_000))]
    pub max_rooms: usize,
    /// The most players and spectators in one room
    #[arg(long, value_name = "N", default_value_t = Limits::default().peers_per_room)]
    #[arg(value_parser = count_up_to(Limits::MAX_PEERS_PER_ROOM))]
    pub max_peers: usize,
    #[command(flatten)]
    pub room: RoomOptions,
}

#[derive(Args)]
pub(crate) struct Simulate {
    /// A scenario file [default: a match of bots]
    #[arg(conflicts_with_all = ["arena", "mode", "bots", "seed", "duration", "damage", "vehicle"])]
    #[arg(conflicts_with_all = ["teams", "laps", "bot_level", "countdown"])]
    pub scenario: Option<PathBuf>,
    /// Roll back and run again before every tick, and fail if anything differs
    #[arg(long)]
    pub sync_test: bool,
    /// Give every bot this vehicle: a name from `crumple packs`, or a file [default: each built-in one in turn]
    #[arg(long, value_name = "NAME|FILE")]
    pub vehicle: Option<String>,
    #[command(flatten)]
    pub rules: MatchOptions,
    #[command(flatten)]
    pub run: RunOptions,
}

#[derive(Args)]
pub(crate) struct Diff {
    /// One peer's report
    #[arg(value_name = "A")]
    pub first: PathBuf,
    /// Another peer's report of the same tick [default: the other side's state in A]
    #[arg(value_name = "B")]
    pub second: Option<PathBuf>,
}

fn count_up_to(most: usize) -> RangedU64ValueParser<usize> {
    RangedU64ValueParser::new().range(1..=most as u64)
}

#[cfg(test)]
mod tests {
    use clap::CommandFactory;

    use super::*;

    #[test]
    fn the_definition_is_consistent() {
        Cli::command().debug_assert();
    }

    #[test]
    fn the_manual_names_every_command_and_option() {
        let manual = include_str!("../../../docs/command-line.md");
        let cli = Cli::command();
        for command in cli.get_subcommands() {
            assert!(manual.contains(&format!("`crumple {}", command.get_name())));
            let arguments = command.get_arguments().chain(cli.get_arguments());
            for flag in arguments.filter_map(|argument| argument.get_long()) {
                assert!(manual.contains(&format!("`--{flag}")), "--{flag}");
            }
        }
    }
}
