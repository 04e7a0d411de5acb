//! The content that is built in.

use std::path::Path;
use std::sync::LazyLock;

use toml::{Table, Value};

use crate::Error;
use crate::file::Source;

include!(concat!(env!("OUT_DIR"), "/stock.rs"));

/// The vehicle of a player, a bot or a scenario that names none.
pub const DEFAULT_VEHICLE: &str = "sedan";

/// The arena of a match that names none.
pub const DEFAULT_ARENA: &str = "bowl";

static DEFAULTS: LazyLock<Table> = LazyLock::new(|| {
    include_str!("../stock/defaults.toml")
        .parse()
        .expect("the stock defaults are TOML")
});

/// The names of the built-in vehicles.
pub fn stock_vehicles() -> impl Iterator<Item = &'static str> {
    Shelf::VEHICLES.names()
}

/// The names of the built-in arenas.
pub fn stock_arenas() -> impl Iterator<Item = &'static str> {
    Shelf::ARENAS.names()
}

/// One entry of the stock defaults.
pub(crate) fn default_value(key: &str) -> &'static Value {
    &DEFAULTS[key]
}

pub(crate) fn defaults(key: &str) -> &'static Table {
    default_value(key)
        .as_table()
        .expect("the stock defaults have this table")
}

/// The stock files of one kind.
pub(crate) struct Shelf {
    kind: &'static str,
    files: &'static [(&'static str, &'static str)],
}

impl Shelf {
    pub(crate) const VEHICLES: Self = Self {
        kind: "vehicle",
        files: VEHICLES,
    };
    pub(crate) const ARENAS: Self = Self {
        kind: "arena",
        files: ARENAS,
    };

    fn names(&self) -> impl Iterator<Item = &'static str> + use<> {
        self.files.iter().map(|&(name, _)| name)
    }

    pub(crate) fn stock(&self, wanted: &str) -> Result<Source, Error> {
        let found = self
            .files
            .iter()
            .find(|(name, _)| name.eq_ignore_ascii_case(wanted.trim()));
        found
            .map(|(name, text)| Source::new(name, text))
            .ok_or_else(|| {
                let (kind, names) = (self.kind, self.names().collect::<Vec<_>>().join(", "));
                Error::plain(format!(
                    "there is no {kind} called {wanted:?}; the built-in ones are: {names}"
                ))
            })
    }

    /// A stock file by its name, or else a file by its path from `folder`.
    pub(crate) fn open(&self, name_or_path: &str, folder: &Path) -> Result<Source, Error> {
        self.stock(name_or_path).or_else(|unknown| {
            let path = folder.join(name_or_path);
            let is_a_path = path.exists() || name_or_path.contains(['/', '\\', '.']);
            if is_a_path {
                Source::read(&path)
            } else {
                Err(unknown)
            }
        })
    }
}
