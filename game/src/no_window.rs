//! Stands in for the window in a build without one.

use crate::data_dir::DataDir;
use crate::failure::Failure;

/// The window's flags, known here only so that using one gets a clear answer.
#[derive(clap::Args)]
pub(crate) struct Options {
    #[arg(long, hide = true, value_name = "FILE", value_parser = needs_window)]
    pub screenshot: Option<String>,
    #[arg(long, hide = true, value_name = "VIEW", value_parser = needs_window)]
    debug: Option<String>,
}

pub(crate) fn open_menu(_: DataDir, _: Option<String>) -> Result<(), Failure> {
    let advice = "this build of crumple has no window, and so no menu; see crumple --help";
    Err(Failure::Usage(advice.into()))
}

fn needs_window(_: &str) -> Result<String, &'static str> {
    Err("this build of crumple has no window")
}
