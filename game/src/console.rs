//! What the program prints. Results go to standard output, as text or as one JSON object at exit;
//! logs and errors go to standard error. A closed pipe is never an error.

use std::fmt::Display;
use std::io::{self, IsTerminal, Write};
use std::process::ExitCode;
use std::time::Instant;

use serde::Serialize;
use serde_json::{Map, Value, json};
use tracing_subscriber::EnvFilter;
use tracing_subscriber::fmt::format::Writer;
use tracing_subscriber::fmt::time::FormatTime;

use crate::desktop;
use crate::failure::Failure;

/// Overrides which logs are shown, in the syntax of `RUST_LOG`.
const LOG_VARIABLE: &str = "CRUMPLE_LOG";
/// Our own news, and the faults of the libraries that draw. The network's libraries report much
/// that is routine as an error; what matters of it comes back through our own messages.
const DEFAULT_LOGS: &str = "off,crumple=info,bevy=error,wgpu=error";
/// Whatever is asked for. Its finer logs print every message, with the tickets and TURN logins in them.
const DISCRETION: &str = "tungstenite=off";

pub(crate) struct Console {
    /// The object to print at exit, under `--json`.
    json: Option<Map<String, Value>>,
}

impl Console {
    pub(crate) fn start(json: bool) -> Self {
        let asked = std::env::var(LOG_VARIABLE).ok();
        let filter = asked.and_then(|it| EnvFilter::try_new(format!("{it},{DISCRETION}")).ok());
        tracing_subscriber::fmt()
            .with_target(filter.is_some())
            .with_env_filter(filter.unwrap_or_else(|| EnvFilter::new(DEFAULT_LOGS)))
            .with_timer(Stopwatch(Instant::now()))
            .with_ansi(io::stderr().is_terminal())
            .with_writer(io::stderr)
            .log_internal_errors(false)
            .init();
        hush_caught_panics();
        // Wrapped lines would cut a path or a name in two, for whoever copies it or searches for it.
        let _only_the_first_counts = miette::set_hook(Box::new(|_| {
            Box::new(miette::MietteHandlerOpts::new().wrap_lines(false).build())
        }));
        Self {
            json: json.then(Map::new),
        }
    }

    /// Text for a person. Under `--json` it goes to standard error instead.
    pub(crate) fn say(&self, text: impl Display) {
        let _ = match self.json {
            None => writeln!(io::stdout(), "{text}"),
            Some(_) => writeln!(io::stderr(), "{text}"),
        };
    }

    /// Shows a failure that is not the command's last word.
    pub(crate) fn complain(&self, failure: &Failure) {
        let _ = writeln!(io::stderr(), "{}", failure.in_full());
    }

    /// Adds the fields of a struct or map to the JSON object.
    pub(crate) fn report(&mut self, fields: impl Serialize) {
        if let (Some(json), Ok(Value::Object(fields))) =
            (&mut self.json, serde_json::to_value(fields))
        {
            json.extend(fields);
        }
    }

    pub(crate) fn finish(mut self, outcome: Result<(), Failure>) -> ExitCode {
        if let Err(failure) = &outcome {
            self.complain(failure);
            desktop::alert(&failure.to_string());
            self.report(json!({ "error": failure.to_string() }));
        }
        if let Some(json) = self.json {
            let _ = writeln!(io::stdout(), "{}", Value::Object(json));
        }
        outcome.map_or_else(|failure| failure.exit_code(), |()| ExitCode::SUCCESS)
    }
}

/// Stamps each log with the seconds since the start.
struct Stopwatch(Instant);

impl FormatTime for Stopwatch {
    fn format_time(&self, line: &mut Writer<'_>) -> std::fmt::Result {
        write!(line, "{:7.2}s", self.0.elapsed().as_secs_f64())
    }
}

/// Prints help, the version or a mistake in the command line.
pub(crate) fn explain_usage(error: &clap::Error) -> ExitCode {
    let _ = error.print();
    if !error.use_stderr() {
        return ExitCode::SUCCESS;
    }
    let text = error.to_string();
    let sentence = text
        .lines()
        .take_while(|line| !line.is_empty())
        .map(str::trim);
    let sentence = sentence.collect::<Vec<_>>().join(" ");
    let failure = Failure::Usage(sentence.trim_start_matches("error: ").to_owned());
    desktop::alert(&failure.to_string());
    if std::env::args_os().any(|argument| argument == "--json") {
        let _ = writeln!(io::stdout(), "{}", json!({ "error": failure.to_string() }));
    }
    failure.exit_code()
}

/// matchbox answers a bad handshake with a panic. The transport catches it and tries the link
/// again, so it is no crash and must not read as one.
fn hush_caught_panics() {
    let usual = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| {
        if (panic.location()).is_some_and(|at| at.file().contains("matchbox_socket")) {
            tracing::debug!("{panic}");
        } else {
            usual(panic);
        }
    }));
}
