//! Checks a file of any kind, or a whole pack.

use std::fmt;

use toml::Table;

use crate::file::{Source, nearest};
use crate::pack::{Pack, Sort};
use crate::{Catalogue, Error, Scenario, arena, vehicle};

/// What a content file describes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum FileKind {
    /// Something to drive or tow.
    Vehicle,
    /// A place to play.
    Arena,
    /// A scripted test.
    Scenario,
    /// A folder of content.
    Pack,
}

/// The keys that only one kind of file has at its top.
const TELLING_KEYS: [(FileKind, &[&str]); 3] = [
    (FileKind::Vehicle, &["base", "body", "hull", "axle"]),
    (
        FileKind::Arena,
        &["terrain", "spawn", "spawn_ring", "model"],
    ),
    (FileKind::Scenario, &["ticks", "ground", "car"]),
];

impl fmt::Display for FileKind {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(match self {
            Self::Vehicle => "vehicle",
            Self::Arena => "arena",
            Self::Scenario => "scenario",
            Self::Pack => "pack",
        })
    }
}

/// What is known of a file that can be used.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Verdict {
    /// What it describes.
    pub kind: FileKind,
    /// What its author may not have meant, each with the file and the line.
    pub warnings: Vec<String>,
}

pub(crate) fn file(source: &Source) -> Result<Verdict, Error> {
    let kind = kind_of(&source.table()?);
    warnings(source, kind).map(|warnings| Verdict { kind, warnings })
}

pub(crate) fn pack(catalogue: &Catalogue, pack: &Pack) -> Result<Verdict, Error> {
    let mut verdict = Verdict {
        kind: FileKind::Pack,
        warnings: Vec::new(),
    };
    for (sort, kind) in [
        (Sort::Vehicle, FileKind::Vehicle),
        (Sort::Arena, FileKind::Arena),
    ] {
        for path in pack.files(sort) {
            (verdict.warnings).extend(warnings(&catalogue.read(&path)?, kind)?);
        }
    }
    Ok(verdict)
}

fn warnings(source: &Source, kind: FileKind) -> Result<Vec<String>, Error> {
    match kind {
        FileKind::Vehicle => vehicle::warnings(source),
        FileKind::Arena => arena::compile(source).map(|_| Vec::new()),
        _ => Scenario::compile(source).map(|_| Vec::new()),
    }
}

/// A misspelt key tells too, so that its hint comes from the right kind of file.
fn kind_of(table: &Table) -> FileKind {
    let exact = |keys: &[&str]| keys.iter().any(|&key| table.contains_key(key));
    let near = |keys: &[&str]| {
        let mut strange = table.keys().filter(|key| !Scenario::has_field(key));
        strange.any(|key| nearest(key, keys.iter().copied()).is_some())
    };
    (TELLING_KEYS.iter().find(|(_, keys)| exact(keys)))
        .or_else(|| TELLING_KEYS.iter().find(|(_, keys)| near(keys)))
        .map_or(FileKind::Scenario, |&(kind, _)| kind)
}
