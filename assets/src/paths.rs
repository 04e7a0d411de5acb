//! Named paths. A file gives a path once, under `[paths]`, and any `along` in it may then name it.

use std::collections::BTreeMap;

use crumple_sim::DataError;
use crumple_sim::definition::{Checker, MAX_PROPS};
use serde::Deserialize;
use toml::{Table, Value};

use crate::file::{choose, name_in, read, underlay};
use crate::look::Path;

/// Each use copies its path, so a file of little else would take a gigabyte. This leaves one for every prop.
const MAX_USES: usize = 2 * MAX_PROPS;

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
    fill(table, paths.unwrap_or(&Table::new()), &check, &mut 0)
}

fn fill(
    table: &mut Table,
    paths: &Table,
    check: &Checker,
    uses: &mut usize,
) -> Result<(), DataError> {
    for (key, value) in table {
        match value {
            Value::Table(along) if key == "along" => {
                let Some(name) = along.remove("path") else {
                    continue;
                };
                *uses += 1;
                check.require(
                    "along.path",
                    *uses <= MAX_USES,
                    format_args!("brings the uses of named paths to more than {MAX_USES}"),
                )?;
                let (name, names) = (name_in(check, "along.path", &name)?, paths.keys());
                let found = choose(check, "along.path", name, names.map(String::as_str))?;
                if let Some(Value::Table(path)) = paths.values().nth(found) {
                    underlay(along, path);
                }
            }
            Value::Table(inner) => fill(inner, paths, &check.table(key), uses)?,
            Value::Array(list) => {
                for (index, entry) in list.iter_mut().enumerate() {
                    if let Value::Table(inner) = entry {
                        fill(inner, paths, &check.table(&format!("{key}[{index}]")), uses)?;
                    }
                }
            }
            _ => {}
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_path_is_copied_only_so_many_times() {
        let mut file: Table = "paths.a.through = [[0, 0], [9, 0]]".parse().unwrap();
        let row: Table = "along.path = 'a'".parse().unwrap();
        file.insert("prop".into(), vec![row; MAX_USES + 1].into());
        let fault = resolve(&mut file).unwrap_err().to_string();
        let start = format!("`prop[{MAX_USES}].along.path` brings the uses");
        assert!(fault.starts_with(&start), "{fault}");
    }
}
