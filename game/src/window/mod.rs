//! The game's window.

use crate::failure::Failure;
use crate::live::MatchHandle;

#[derive(clap::Args)]
pub(crate) struct Options {}

pub(crate) fn run(_: MatchHandle, _: Options) -> Result<(), Failure> {
    Err(Failure::run(
        "this build cannot open a window; use --headless",
    ))
}
