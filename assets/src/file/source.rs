//! A file's text, and the way from a field's path back to its line.

use std::fs::File;
use std::io::Read;
use std::ops::Range;
use std::path::{Path, PathBuf};

use crumple_sim::DataError;
use toml::de::{DeTable, DeValue};
use toml::{Spanned, Table};

use crate::Error;

/// The largest content file.
const MAX_FILE_BYTES: u64 = 2 << 20;

pub(crate) struct Source {
    name: String,
    text: String,
    /// Paths in the file start from here.
    pub(crate) folder: PathBuf,
}

impl Source {
    pub(crate) fn new(name: &str, text: &str) -> Self {
        Self {
            name: name.to_owned(),
            text: text.trim_start_matches('\u{feff}').to_owned(),
            folder: PathBuf::new(),
        }
    }

    pub(crate) fn read(path: &Path) -> Result<Self, Error> {
        let name = path.display().to_string();
        let refuse =
            |cause: &dyn std::fmt::Display| Error::plain(format!("cannot read {name}: {cause}"));
        let mut bytes = Vec::new();
        File::open(path)
            .and_then(|file| file.take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes))
            .map_err(|error| refuse(&error))?;
        if bytes.len() as u64 > MAX_FILE_BYTES {
            return Err(refuse(&format_args!(
                "it is over {} MiB",
                MAX_FILE_BYTES >> 20
            )));
        }
        let text = String::from_utf8(bytes)
            .map_err(|_| refuse(&"it is not UTF-8 text; save it as UTF-8"))?;
        Ok(Self {
            folder: path.parent().unwrap_or(Path::new("")).to_owned(),
            ..Self::new(&name, &text)
        })
    }

    pub(crate) fn table(&self) -> Result<Table, Error> {
        if self.text.trim().is_empty() {
            return Err(self.error_at(None, "the file is empty"));
        }
        self.text
            .parse()
            .map_err(|error: toml::de::Error| self.error_at(error.span(), error.message()))
    }

    /// Places a fault in this file: at its field, or else at the nearest table that the file has.
    pub(crate) fn error(&self, fault: &DataError) -> Error {
        let span = match fault {
            DataError::Invalid { field, .. } => self.locate(field),
            _ => None,
        };
        self.error_at(span, &fault.to_string())
    }

    fn error_at(&self, span: Option<Range<usize>>, cause: &str) -> Error {
        match span {
            Some(span) => Error::at(&self.name, &self.text, span, cause),
            None => Error::plain(format!("{}: {cause}", self.name)),
        }
    }

    fn locate(&self, path: &str) -> Option<Range<usize>> {
        let root = DeTable::parse(&self.text).ok()?;
        let root = Spanned::new(root.span(), DeValue::Table(root.into_inner()));
        let mut steps = path.split(['.', '[', ']']).filter(|step| !step.is_empty());
        let found = std::iter::successors(Some(&root), |value| {
            let step = steps.next()?;
            step.parse::<usize>().map_or_else(
                |_| value.get_ref().get(step),
                |index| value.get_ref().get(index),
            )
        });
        found.skip(1).last().map(Spanned::span)
    }
}
