//! What each command does.

mod check;
mod diff;
mod new;
mod packs;
mod play;
mod replay;
mod signal;
mod simulate;
mod verify;

use crate::catalogue;
use crate::cli::{Cli, Command, Garage};
use crate::console::Console;
use crate::data_dir::DataDir;
use crate::failure::Failure;

pub(crate) fn run(cli: Cli, console: &mut Console) -> Result<(), Failure> {
    let data_dir = DataDir::new(cli.data_dir);
    catalogue::find_packs(&data_dir);
    let Some(command) = cli.command else {
        return crate::window::open_menu(data_dir, None);
    };
    match command {
        Command::Play(options) => play::offline(options, data_dir, console),
        Command::Host(options) => play::host(options, data_dir, console),
        Command::Join(options) => play::join(options, data_dir, console),
        Command::Signal(options) => signal::run(&options, console),
        Command::Replay(options) => replay::run(options, data_dir, console),
        Command::Verify(options) => verify::run(&options, &data_dir, console),
        Command::Simulate(options) => simulate::run(&options, console),
        Command::Check(options) => check::run(&options, console),
        Command::Garage(Garage { vehicle }) => {
            crate::new_match::load_vehicle(&vehicle)?;
            crate::window::open_menu(data_dir, Some(vehicle))
        }
        Command::New(what) => new::run(&what, &data_dir, console),
        Command::Packs => {
            packs::run(console);
            Ok(())
        }
        Command::Diff(options) => diff::run(&options, console),
    }
}
