//! What is wrong with a content file, and where.

use std::fmt::Display;
use std::ops::Range;
use std::path::Path;

use miette::{Diagnostic, NamedSource, SourceSpan};

/// A file that cannot be used. Its message names the file, the line and the cause; as a [`Diagnostic`]
/// it also shows the line.
#[derive(Debug, Diagnostic, thiserror::Error)]
#[error("{message}")]
pub struct Error {
    message: String,
    #[source_code]
    text: Option<NamedSource<String>>,
    #[label("here")]
    span: Option<SourceSpan>,
}

impl Error {
    pub(crate) fn plain(message: String) -> Self {
        Self {
            message: printable(message),
            text: None,
            span: None,
        }
    }

    pub(crate) fn unreadable(path: &Path, cause: impl Display) -> Self {
        Self::plain(format!("cannot read {}: {cause}", path.display()))
    }

    pub(crate) fn at(name: &str, text: &str, span: Range<usize>, cause: &str) -> Self {
        let line = 1 + text
            .bytes()
            .take(span.start)
            .filter(|&byte| byte == b'\n')
            .count();
        Self {
            message: printable(format!("{name}, line {line}: {cause}")),
            text: Some(NamedSource::new(name, text.to_owned())),
            span: Some(span.into()),
        }
    }
}

/// A message quotes a stranger's keys and file names, which must not command a terminal.
fn printable(message: String) -> String {
    message.replace(char::is_control, "\u{fffd}")
}
