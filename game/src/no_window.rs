//! Stands in for the window in a build without one.

/// The window's flags, known here only so that using one gets a clear answer.
#[derive(clap::Args)]
pub(crate) struct Options {
    #[arg(long, hide = true, value_name = "FILE", value_parser = needs_window)]
    pub screenshot: Option<String>,
    #[arg(long, hide = true, value_name = "VIEW", value_parser = needs_window)]
    debug: Option<String>,
}

fn needs_window(_: &str) -> Result<String, &'static str> {
    Err("this build of crumple has no window")
}
