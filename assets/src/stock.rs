//! The content that is built in.

use std::sync::LazyLock;

use toml::{Table, Value};

use crate::file::Source;
use crate::pack::Sort;
use crate::{Catalogue, Error};

include!(concat!(env!("OUT_DIR"), "/stock.rs"));

/// The vehicle of a player, a bot or a scenario that names none.
pub const DEFAULT_VEHICLE: &str = "sedan";

/// The arena of a match that names none.
pub const DEFAULT_ARENA: &str = "bowl";

/// The tables of a vehicle that get their defaults only where its file has them.
pub(crate) const FILLED_IF_GIVEN: [&str; 5] = ["hull", "axle", "engine", "coupling", "pane"];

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
    pub(crate) sort: Sort,
    files: &'static [(&'static str, &'static str)],
}

impl Shelf {
    pub(crate) const VEHICLES: Self = Self {
        sort: Sort::Vehicle,
        files: VEHICLES,
    };
    pub(crate) const ARENAS: Self = Self {
        sort: Sort::Arena,
        files: ARENAS,
    };

    fn names(&self) -> impl Iterator<Item = &'static str> + use<> {
        self.files.iter().map(|&(name, _)| name)
    }

    pub(crate) fn stock(&self, wanted: &str) -> Result<Source, Error> {
        (self.text(wanted)).map(|(name, text)| Source::new(name, text, Catalogue::default()))
    }

    /// The name and the text of a stock file.
    pub(crate) fn text(&self, wanted: &str) -> Result<(&'static str, &'static str), Error> {
        let is_wanted = |(name, _): &&(&str, &str)| name.eq_ignore_ascii_case(wanted.trim());
        self.files.iter().find(is_wanted).copied().ok_or_else(|| {
            let (sort, names) = (self.sort.name(), Vec::from_iter(self.names()).join(", "));
            Error::plain(format!(
                "there is no {sort} called {wanted:?}; the built-in ones are: {names}"
            ))
        })
    }
}
