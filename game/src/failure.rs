//! How a command fails: one message, and an exit status that says whose fault it was.

use std::fmt::{self, Display};
use std::io;
use std::path::Path;
use std::process::ExitCode;

#[derive(Debug)]
pub(crate) enum Failure {
    /// A run or a check failed.
    Run(String),
    /// The command line, or a file that it names, is unusable.
    Usage(String),
    /// A content file is unusable, and the report points at the place.
    Content(miette::Report),
}

impl Failure {
    pub(crate) fn run(message: impl Display) -> Self {
        Self::Run(message.to_string())
    }

    pub(crate) fn unreadable(path: &Path, cause: &impl Display) -> Self {
        Self::Usage(format!("cannot read {}: {cause}", path.display()))
    }

    pub(crate) fn unwritable(path: &Path, cause: &io::Error) -> Self {
        Self::Usage(format!("cannot write {}: {cause}", path.display()))
    }

    pub(crate) fn content(diagnostic: impl miette::Diagnostic + Send + Sync + 'static) -> Self {
        Self::Content(miette::Report::new(diagnostic))
    }

    pub(crate) fn exit_code(&self) -> ExitCode {
        match self {
            Self::Run(_) => ExitCode::from(1),
            Self::Usage(_) | Self::Content(_) => ExitCode::from(2),
        }
    }

    /// The message as a terminal shows it.
    pub(crate) fn in_full(&self) -> String {
        match self {
            Self::Content(report) => format!("{report:?}").trim_end().to_owned(),
            _ => format!("error: {self}"),
        }
    }
}

impl Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Run(message) | Self::Usage(message) => f.write_str(message),
            Self::Content(report) => write!(f, "{report:#}"),
        }
    }
}
