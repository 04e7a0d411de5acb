//! A file's text, and the way from a field's path back to its line.

use std::ops::Range;
use std::path::{Path, PathBuf};

use crumple_sim::DataError;
use toml::de::{DeTable, DeValue};
use toml::{Spanned, Table};

use super::{Reads, bulk};
use crate::stock::Shelf;
use crate::{Catalogue, Error};

/// The largest content file.
const MAX_FILE_BYTES: u64 = 2 << 20;

pub(crate) struct Source {
    name: String,
    text: String,
    /// Paths in the file start from here. Text that never was a file has none.
    pub(crate) folder: Option<PathBuf>,
    /// What the names in the file mean.
    pub(crate) catalogue: Catalogue,
}

impl Source {
    pub(crate) fn new(name: &str, text: &str, catalogue: Catalogue) -> Self {
        Self {
            name: name.to_owned(),
            text: text.trim_start_matches('\u{feff}').to_owned(),
            folder: None,
            catalogue,
        }
    }

    pub(crate) fn read(path: &Path, catalogue: Catalogue) -> Result<Self, Error> {
        Self::read_noting(path, &catalogue.reads().clone(), catalogue)
    }

    pub(crate) fn read_noting(
        path: &Path,
        reads: &Reads,
        catalogue: Catalogue,
    ) -> Result<Self, Error> {
        let text = String::from_utf8(reads.read(path, MAX_FILE_BYTES)?)
            .map_err(|_| Error::unreadable(path, "it is not UTF-8 text; save it as UTF-8"))?;
        Ok(Self {
            folder: Some(path.parent().unwrap_or(Path::new("")).to_owned()),
            ..Self::new(&path.display().to_string(), &text, catalogue)
        })
    }

    /// The vehicle that this file names, or gives the path of.
    pub(crate) fn open_vehicle(&self, name_or_path: &str) -> Result<Self, Error> {
        (self.catalogue).open(&Shelf::VEHICLES, name_or_path, self.folder.as_deref())
    }

    pub(crate) fn table(&self) -> Result<Table, Error> {
        if self.text.trim().is_empty() {
            return Err(self.error_at(None, "the file is empty"));
        }
        let table = (self.text.parse())
            .map_err(|error: toml::de::Error| self.error_at(error.span(), error.message()))?;
        bulk::check(&table).map_err(|cause| self.error_at(None, &cause))?;
        Ok(table)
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
            let by_index = || value.get_ref().get(step.parse::<usize>().ok()?);
            value.get_ref().get(step).or_else(by_index)
        });
        found.skip(1).last().map(Spanned::span)
    }
}
