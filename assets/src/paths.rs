//! Named paths. A file gives a path once, under `[paths]`, and any `along` in it may then name it.

use std::collections::BTreeMap;

use crumple_sim::DataError;
use crumple_sim::definition::Checker;
use serde::Deserialize;
use toml::{Table, Value};

use crate::file::{choose, read, underlay};
use crate::look::Path;

#[derive(Deserialize)]
struct Named {
    #[serde(default)]
    paths: BTreeMap<String, Path>,
}

/// Takes `[paths]` out of a file's table, and fills in each `along` that has a `path` from it.
pub(crate) fn resolve(table: &mut Table) -> Result<(), DataError> {
    // They are checked where they stand, so that a fault is given the line that has it.
    let own = Value::Table(table.remove_entry("paths").into_iter().collect());
    let check = Checker::default();
    for (name, path) in read::<Named>(&own)?.paths {
        path.validate_fields(&check.table("paths").table(&name))?;
    }
    let paths = own.get("paths").and_then(Value::as_table);
    fill(table, paths.unwrap_or(&Table::new()), &check)
}

fn fill(table: &mut Table, paths: &Table, check: &Checker) -> Result<(), DataError> {
    for (key, value) in table {
        match value {
            Value::Table(along) if key == "along" => {
                let Some(name) = along.remove("path") else {
                    continue;
                };
                let (name, names) = (name.as_str().unwrap_or_default(), paths.keys());
                let found = choose(check, "along.path", name, names.map(String::as_str))?;
                if let Some(Value::Table(path)) = paths.values().nth(found) {
                    underlay(along, path);
                }
            }
            Value::Table(inner) => fill(inner, paths, &check.table(key))?,
            Value::Array(list) => {
                for (index, entry) in list.iter_mut().enumerate() {
                    if let Value::Table(inner) = entry {
                        fill(inner, paths, &check.table(&format!("{key}[{index}]")))?;
                    }
                }
            }
            _ => {}
        }
    }
    Ok(())
}
