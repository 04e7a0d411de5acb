//! A content pack: a folder with a `pack.toml`, and files in `vehicles` and `arenas`.

mod manifest;
mod sort;

use std::path::{Path, PathBuf};
use std::{fs, io};

use crumple_sim::{MAX_NAME_CHARS, clean_name};
pub(crate) use sort::Sort;
use toml::Table;

use crate::file::{Reads, Source};
use crate::{Catalogue, Error};

const MANIFEST: &str = "pack.toml";

/// The most entries of one sort in a pack.
const MAX_ENTRIES: usize = 256;

/// The most files and folders that are looked at in one folder.
const MAX_LISTED: usize = 4096;

/// A folder of content that a [`Catalogue`] can add.
#[derive(Clone, Debug, Default)]
pub struct Pack {
    id: String,
    name: String,
    author: String,
    description: String,
    folder: PathBuf,
    /// By sort, then by name in lower case: a preset's fields, or a file's name.
    entries: [Table; Sort::ALL.len()],
}

impl Pack {
    /// Its folder's name in lower case, as in `id:name`.
    pub fn id(&self) -> &str {
        &self.id
    }

    /// The name to show.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Who made it. It may be empty.
    pub fn author(&self) -> &str {
        &self.author
    }

    /// One line of plain text. It may be empty.
    pub fn description(&self) -> &str {
        &self.description
    }

    /// Where it is.
    pub fn folder(&self) -> &Path {
        &self.folder
    }

    /// The sort and name of each thing that it adds, such as `("surface", "ice")`, sort by sort.
    pub fn contents(&self) -> impl Iterator<Item = (&'static str, &str)> {
        Sort::ALL.into_iter().flat_map(|sort| {
            let names = self.entries(sort).keys();
            names.map(move |name| (sort.name(), name.as_str()))
        })
    }

    pub(crate) fn read(folder: &Path, reads: &Reads) -> Result<Self, Error> {
        let path = folder.join(MANIFEST);
        if path.exists() && !path.is_file() {
            return Err(Error::unreadable(&path, "it is not a file"));
        }
        let source = Source::read_noting(&path, reads, Catalogue::default())?;
        // `.` and `..` have no name until they are resolved.
        let resolved = || Some(fs::canonicalize(folder).ok()?.file_name()?.to_owned());
        let id = folder.file_name().map(ToOwned::to_owned).or_else(resolved);
        let mut pack = Self {
            id: clean_name(&id.unwrap_or_default().to_string_lossy().to_lowercase())
                .replace(':', "-"),
            folder: folder.to_owned(),
            ..Self::default()
        };
        (pack.define(source.table()?)).map_err(|fault| source.error(&fault))?;
        for sort in [Sort::Vehicle, Sort::Arena] {
            pack.entries[sort as usize] = files_in(&folder.join(sort.key()))?;
        }
        Ok(pack)
    }

    /// The pack's folder, if a path is that of a folder or of a `pack.toml`.
    pub(crate) fn folder_named_by(path: &Path) -> Option<&Path> {
        if path.is_dir() {
            return Some(path);
        }
        let folder = path.parent().filter(|_| path.ends_with(MANIFEST))?;
        Some(if folder == "" { Path::new(".") } else { folder })
    }

    /// The folder of the pack that a file is in, or is one folder down in.
    pub(crate) fn folder_around(file: &Path) -> Option<PathBuf> {
        let whole = fs::canonicalize(Path::new(".").join(file.parent()?)).ok()?;
        // The path as it was given makes for shorter messages, where it reaches far enough up.
        let given = file
            .ancestors()
            .skip(1)
            .take_while(|folder| folder.file_name().is_some());
        let mut folders = given.take(2).chain(whole.ancestors().take(2));
        let found = folders.find(|folder| folder.join(MANIFEST).is_file());
        found.map(Path::to_owned)
    }

    pub(crate) fn entries(&self, sort: Sort) -> &Table {
        &self.entries[sort as usize]
    }

    pub(crate) fn path_of(&self, sort: Sort, file: &str) -> PathBuf {
        self.folder.join(sort.key()).join(file)
    }

    pub(crate) fn files(&self, sort: Sort) -> impl Iterator<Item = PathBuf> {
        let names = self.entries(sort).values();
        names.filter_map(move |file| Some(self.path_of(sort, file.as_str()?)))
    }
}

/// Adds an entry under its name in lower case, or says what is wrong with the name.
fn enter(entries: &mut Table, name: &str, entry: toml::Value) -> Result<(), String> {
    if name.is_empty() || clean_name(name) != name || name.contains([':', '/', '\\']) {
        Err(format!(
            "must have a name of 1 to {MAX_NAME_CHARS} plain characters, with no colon or slash"
        ))
    } else if entries.len() == MAX_ENTRIES {
        Err(format!(
            "is one more than the {MAX_ENTRIES} that a pack may have"
        ))
    } else if entries.insert(name.to_lowercase(), entry).is_some() {
        Err("has the same name as another, but for letter case".to_owned())
    } else {
        Ok(())
    }
}

/// The TOML files of a folder, by their names.
fn files_in(folder: &Path) -> Result<Table, Error> {
    let mut files = Table::new();
    for path in entries_of(folder)? {
        let is_toml = (path.extension()).is_some_and(|it| it.eq_ignore_ascii_case("toml"));
        if is_toml && path.is_file() {
            let [name, file] = [path.file_stem(), path.file_name()]
                .map(|part| part.and_then(|it| it.to_str()).unwrap_or_default());
            enter(&mut files, name, file.into())
                .map_err(|problem| Error::plain(format!("{path:?} {problem}")))?;
        }
    }
    Ok(files)
}

/// What is in a folder, in order, less what editors and archivers hide there.
pub(crate) fn entries_of(folder: &Path) -> Result<Vec<PathBuf>, Error> {
    let listed = fs::read_dir(folder)
        .and_then(|entries| entries.take(MAX_LISTED + 1).collect::<io::Result<Vec<_>>>());
    let listed = match listed {
        Ok(listed) if listed.len() > MAX_LISTED => {
            let cause = format_args!("it has more than {MAX_LISTED} entries");
            return Err(Error::unreadable(folder, cause));
        }
        Ok(listed) => listed,
        Err(cause) if cause.kind() == io::ErrorKind::NotFound => Vec::new(),
        Err(cause) => return Err(Error::unreadable(folder, cause)),
    };
    let is_shown = |entry: &&fs::DirEntry| {
        let name = entry.file_name();
        name != "__MACOSX" && !name.as_encoded_bytes().starts_with(b".")
    };
    let mut paths = Vec::from_iter(listed.iter().filter(is_shown).map(fs::DirEntry::path));
    paths.sort();
    Ok(paths)
}
