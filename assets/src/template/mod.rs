//! Files for a modder to start from: commented copies of the stock, and the example pack.

use std::sync::LazyLock;

use crumple_sim::{MAX_NAME_CHARS, clean_name};
use toml::{Table, Value};

use crate::Error;
use crate::stock::{EXAMPLE_PACK, FILLED_IF_GIVEN, Shelf, default_value};

/// Comments start in this column, where the line leaves room.
const NOTE_COLUMN: usize = 36;

static NOTES: LazyLock<Table> =
    LazyLock::new(|| (include_str!("notes.toml").parse()).expect("the notes are TOML"));

/// The text of a stock vehicle under a new name, with each field's unit and range, and its defaults.
///
/// # Errors
/// If there is no such stock vehicle, or no vehicle can have that name.
pub fn vehicle(stock: &str, name: &str) -> Result<String, Error> {
    let mut text = commented_copy(&Shelf::VEHICLES, stock, name)?;
    for table in ["suspension", "steering", "brakes", "switches"] {
        let header = format!("[{table}]");
        if !text.lines().any(|line| line == header) {
            text += "\n";
            text += &Section::of(&Shelf::VEHICLES, table).annotate(&[&header]);
        }
    }
    Ok(text)
}

/// The text of a stock arena under a new name, with the units and ranges of its fields.
///
/// # Errors
/// If there is no such stock arena, or no arena can have that name.
pub fn arena(stock: &str, name: &str) -> Result<String, Error> {
    commented_copy(&Shelf::ARENAS, stock, name)
}

/// The path and the bytes of each file of the example pack, under a new name.
///
/// # Errors
/// If no pack can have that name.
pub fn pack(name: &str) -> Result<Vec<(&'static str, Vec<u8>)>, Error> {
    check_name(name)?;
    let file = |&(path, bytes): &(&'static str, &[u8])| match path {
        "pack.toml" => (path, renamed(&String::from_utf8_lossy(bytes), name).into()),
        _ => (path, bytes.to_vec()),
    };
    Ok(EXAMPLE_PACK.iter().map(file).collect())
}

fn check_name(name: &str) -> Result<(), Error> {
    if name.is_empty() || clean_name(name) != name {
        let rule = format_args!("a name has 1 to {MAX_NAME_CHARS} plain characters");
        return Err(Error::plain(format!("{name:?} will not do: {rule}")));
    }
    Ok(())
}

fn renamed(text: &str, name: &str) -> String {
    let old = text.lines().find(|line| line.starts_with("name = "));
    let new = format!("name = {}", Value::from(name));
    old.map_or_else(|| text.to_owned(), |old| text.replacen(old, &new, 1))
}

fn commented_copy(shelf: &Shelf, stock: &str, name: &str) -> Result<String, Error> {
    check_name(name)?;
    let ((stock, text), sort) = (shelf.text(stock)?, shelf.sort.name());
    let text = renamed(text, name);
    // The comment at the top is about the stock file.
    let lines = Vec::from_iter(text.lines().skip_while(|line| line.starts_with('#')));
    let mut copy = format!(
        "# A copy of the stock {stock}. `crumple check FILE` finds mistakes in it, and\n\
         # `crumple play --watch --{sort} FILE` starts again each time that you save it.\n"
    );
    let mut seen = Vec::new();
    for lines in lines.chunk_by(|_, next| !next.starts_with('[')) {
        let header = lines.first().filter(|line| line.starts_with('['));
        let table = header.map_or("", |header| header.trim_matches(['[', ']']));
        copy += &match seen.contains(&table) {
            true => lines.join("\n") + "\n",
            false => Section::of(shelf, table).annotate(lines),
        };
        seen.push(table);
    }
    Ok(copy)
}

/// What there is to say of one table.
struct Section {
    notes: Option<&'static Value>,
    defaults: Option<&'static Table>,
}

impl Section {
    fn of(shelf: &Shelf, table: &str) -> Self {
        let sort = shelf.sort.name();
        let defaults = match (sort, table) {
            ("vehicle", _) if FILLED_IF_GIVEN.contains(&table) => Some(default_value(table)),
            ("vehicle", _) => default_value(sort).get(table),
            _ => None,
        };
        Self {
            notes: NOTES.get(sort).and_then(|notes| notes.get(table)),
            defaults: defaults.and_then(Value::as_table),
        }
    }

    fn note(&self, key: &str) -> Option<&'static str> {
        self.notes?.get(key)?.as_str()
    }

    fn with_note(&self, key: &str, line: &str) -> String {
        match self.note(key) {
            Some(note) => format!("{line:NOTE_COLUMN$}  # {note}\n"),
            None => format!("{line}\n"),
        }
    }

    fn annotate(&self, lines: &[&str]) -> String {
        // Blank lines and comments at the end belong to the next table.
        let is_own = |line: &&str| !line.is_empty() && !line.starts_with('#');
        let (own, rest) = lines.split_at(lines.iter().rposition(is_own).map_or(0, |last| last + 1));
        let heading = self.note("_").into_iter().flat_map(str::lines);
        let given = own.iter().map(|line| self.with_note(key_of(line), line));
        let left_out = (self.defaults.into_iter().flatten())
            .filter(|(key, value)| !value.is_table() && own.iter().all(|line| key_of(line) != *key))
            .map(|(key, value)| self.with_note(key, &format!("# {key} = {value}")));
        (heading.map(|line| format!("# {line}\n")))
            .chain(given)
            .chain(left_out)
            .chain(rest.iter().map(|line| format!("{line}\n")))
            .collect()
    }
}

fn key_of(line: &str) -> &str {
    line.split_once(" = ").map_or("", |(key, _)| key)
}
