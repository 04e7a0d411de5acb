//! Reads TOML into typed values. Every fault is a field's path, which [`Source`] turns into a line.

mod beside;
mod bulk;
mod reader;
mod reads;
mod source;

use std::borrow::Borrow;

use crumple_sim::DataError;
use crumple_sim::definition::Checker;
pub(crate) use reader::{read, read_rest, read_within};
pub(crate) use reads::Reads;
pub(crate) use source::Source;
use toml::{Table, Value};

/// The version of the file formats that this release writes and reads.
pub(crate) const FORMAT_VERSION: i64 = 1;

/// Takes `version` out of a file's table. A file without one is of the first version.
pub(crate) fn take_version(table: &mut Table) -> Result<(), DataError> {
    let problem = match table.remove("version").map(|version| read::<i64>(&version)) {
        None | Some(Ok(1..=FORMAT_VERSION)) => return Ok(()),
        Some(Ok(newer)) if newer > FORMAT_VERSION => {
            format!("is {newer}, and this release reads up to {FORMAT_VERSION}: update Crumple")
        }
        Some(_) => format!("must be {FORMAT_VERSION}"),
    };
    Err(Checker::default().error("version", problem))
}

/// Fills in what a table leaves out. Tables merge; a list is kept whole.
pub(crate) fn underlay(table: &mut Table, defaults: &Table) {
    for (key, default) in defaults {
        match (table.get_mut(key), default) {
            (None, _) => drop(table.insert(key.clone(), default.clone())),
            (Some(Value::Table(inner)), Value::Table(defaults)) => underlay(inner, defaults),
            (Some(_), _) => {}
        }
    }
}

/// The table under a key, or each table of the list there.
pub(crate) fn tables_at<'a>(
    table: &'a mut Table,
    key: &str,
) -> impl Iterator<Item = &'a mut Table> + use<'a> {
    let values = match table.get_mut(key) {
        Some(Value::Array(list)) => &mut list[..],
        Some(single) => std::slice::from_mut(single),
        None => &mut [],
    };
    values.iter_mut().filter_map(Value::as_table_mut)
}

/// Fills in each table of a list from the preset that its `key` names, and removes that key.
pub(crate) fn apply_presets(
    table: &mut Table,
    list: &str,
    key: &str,
    presets: &Table,
    check: &Checker,
) -> Result<(), DataError> {
    for (index, entry) in tables_at(table, list).enumerate() {
        if let Some(name) = entry.remove(key) {
            let check = check.table(&format!("{list}[{index}]"));
            let name = name_in(&check, key, &name)?;
            let found = choose(&check, key, name, presets.keys().map(String::as_str))?;
            if let Some(Value::Table(preset)) = presets.values().nth(found) {
                underlay(entry, preset);
            }
        }
    }
    Ok(())
}

/// The name that a field gives.
pub(crate) fn name_in<'a>(
    check: &Checker,
    field: &str,
    value: &'a Value,
) -> Result<&'a str, DataError> {
    let problem = || format!("is {value}, and must be a name in quotes");
    value.as_str().ok_or_else(|| check.error(field, problem()))
}

/// The index of a name among choices, in any letter case.
pub(crate) fn choose<'a>(
    check: &Checker,
    field: &str,
    name: &str,
    choices: impl Iterator<Item = &'a str>,
) -> Result<usize, DataError> {
    let choices: Vec<_> = choices.collect();
    let found = choices
        .iter()
        .position(|choice| choice.eq_ignore_ascii_case(name.trim()));
    found.ok_or_else(|| not_among(check, field, name, &choices))
}

/// The fault of a name that is none of its choices.
pub(crate) fn not_among(
    check: &Checker,
    field: &str,
    name: &str,
    choices: &[impl Borrow<str>],
) -> DataError {
    let problem = match choices {
        [] => format!("is {name:?}, and there is nothing here for it to name"),
        _ => format!("is {name:?}, and must be one of: {}", choices.join(", ")),
    };
    check.error(field, problem)
}

/// The choice that a word is most likely a misspelling of.
pub(crate) fn nearest<'a>(word: &str, choices: impl Iterator<Item = &'a str>) -> Option<&'a str> {
    let word = word.to_lowercase();
    choices
        .map(|choice| (strsim::jaro_winkler(&word, &choice.to_lowercase()), choice))
        .filter(|&(likeness, _)| likeness >= 0.8)
        .max_by(|a, b| a.0.total_cmp(&b.0))
        .map(|(_, choice)| choice)
}
