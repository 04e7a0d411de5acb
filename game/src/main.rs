//! Crumple, a peer-to-peer demolition driving game.

// No console window opens beside the game's own. See `desktop`.
#![cfg_attr(all(feature = "window", not(test)), windows_subsystem = "windows")]

mod catalogue;
mod cli;
mod commands;
mod console;
mod data_dir;
mod desktop;
mod failure;
mod files;
mod interrupt;
mod live;
mod new_match;
mod replays;
#[cfg_attr(not(feature = "window"), path = "no_window.rs")]
mod window;

use std::process::ExitCode;

use clap::Parser;

use cli::Cli;
use console::Console;

fn main() -> ExitCode {
    desktop::find_terminal();
    let cli = match Cli::try_parse() {
        Ok(cli) => cli,
        Err(error) => return console::explain_usage(&error),
    };
    let mut console = Console::start(cli.json);
    let outcome = commands::run(cli, &mut console);
    console.finish(outcome)
}
